//! A proposal array: draw a slot uniformly, and keep it as far as its item's weight fills it.

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;
use rand::{Rng, RngExt};

use super::WeightedIndex;
use crate::support::buffer::Buffer;

/// Slots drawn before they are needed. Which slot comes up does not depend on the weights, so its
/// memory can be fetched while earlier draws and updates go on.
const AHEAD: usize = 32;

/// An index with O(1) amortised draws and updates, for up to 2^32 items.
///
/// An item owns enough slots of one size to hold its weight. A weight that falls leaves them part
/// empty, and the slots are reallocated once they are too empty or too many. That costs O(slots),
/// so swinging most of the total weight to and fro at every draw is slow.
#[derive(Debug)]
pub struct Rejection {
    items: Buffer<Item>,
    slots: Vec<Slot>,
    /// The weight that a slot holds.
    slot_weight: u64,
    total: u64,
    /// Slots are drawn from this many, which leaves room for new ones.
    range: usize,
    /// With more slots than this, the slot weight is too small.
    most_slots: usize,
    /// Some item lacks slots, until they are reallocated.
    stale: bool,
    upcoming: [usize; AHEAD],
    next: usize,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Item {
    weight: u64,
    slots: u64,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    item: u32,
    /// How many of the item's slots fill before this one.
    rank: u32,
}

impl Rejection {
    #[inline]
    fn add_slots(&mut self, item: usize) {
        let Item { weight, slots } = &mut self.items[item];
        // Even a stale item gets its first slot, by which it is found again.
        while *slots * self.slot_weight < *weight && !(self.stale && *slots > 0) {
            self.slots.push(Slot { item: item as u32, rank: *slots as u32 });
            *slots += 1;
            self.stale |= self.slots.len() > self.most_slots;
        }
    }

    /// Allocates slots of the mean weight. Items of weight 0 cost nothing here, however many they are.
    #[cold]
    fn reallocate(&mut self) {
        let items = &mut *self.items;
        self.slots.retain(|slot| {
            let item = &mut items[slot.item as usize];
            item.slots = u64::from(item.weight > 0);
            slot.rank == 0 && item.weight > 0
        });
        let live = self.slots.len();
        self.slot_weight = self.total.div_ceil(live as u64);
        (self.most_slots, self.stale) = (usize::MAX, false);
        (0..live).for_each(|slot| self.add_slots(self.slots[slot].item as usize));
        self.most_slots = 2 * self.slots.len() + 64;
    }

    /// The slots drawn ahead are dropped unseen, so dropping them biases nothing.
    #[cold]
    fn prepare(&mut self, rng: &mut impl Rng) {
        assert!(self.total > 0, "no item has any weight");
        if self.stale || self.too_empty() {
            self.reallocate();
        }
        self.range = self.slots.len() + self.slots.len() / 32 + 8;
        self.upcoming.fill_with(|| rng.random_range(0..self.range as u64) as usize);
    }

    /// Newly allocated slots are at least half full.
    #[inline]
    fn too_empty(&self) -> bool {
        self.slots.len() as u128 * u128::from(self.slot_weight) > 3 * u128::from(self.total)
    }

    #[inline(always)]
    fn draw_one(&mut self, rng: &mut impl Rng) -> usize {
        let items = &*self.items;
        loop {
            let drawn = rng.random_range(0..self.range as u64) as usize;
            prefetch_index(&self.slots, drawn);
            let due = std::mem::replace(&mut self.upcoming[self.next % AHEAD], drawn);
            self.next = (self.next + 1) % AHEAD;
            let halfway = self.upcoming[(self.next + AHEAD / 2) % AHEAD];
            prefetch_index(items, self.slots[halfway.min(self.slots.len() - 1)].item as usize);

            let height = rng.random_range(0..self.slot_weight);
            if let Some(&Slot { item, rank }) = self.slots.get(due)
                && u64::from(rank) * self.slot_weight + height < items[item as usize].weight
            {
                return item as usize;
            }
        }
    }
}

impl WeightedIndex for Rejection {
    const BYTES_PER_ITEM: f64 = 48.0;

    fn with_capacity(items: usize) -> Self {
        Self {
            items: Buffer::with_capacity(items),
            slots: Vec::with_capacity(items),
            slot_weight: 1,
            total: 0,
            range: 0,
            most_slots: 0,
            stale: true,
            upcoming: [0; AHEAD],
            next: 0,
        }
    }

    #[inline]
    fn push(&mut self, weight: u64) {
        assert!(self.items.len() <= u32::MAX as usize, "too many items");
        self.items.push(Item::zeroed());
        self.set(self.items.len() - 1, weight);
    }

    #[inline]
    fn set(&mut self, item: usize, weight: u64) {
        self.total = self.total - std::mem::replace(&mut self.items[item].weight, weight) + weight;
        self.add_slots(item);
    }

    #[inline]
    fn weight(&self, item: usize) -> u64 {
        self.items[item].weight
    }

    fn total(&self) -> u64 {
        self.total
    }

    #[inline]
    fn draw_many<R: Rng>(&mut self, rng: &mut R, items: &mut [usize]) {
        if !items.is_empty() && (self.stale || self.slots.len() > self.range || self.too_empty()) {
            self.prepare(rng);
        }
        items.fill_with(|| self.draw_one(rng));
    }

    fn bytes(&self) -> usize {
        self.items.bytes() + size_of_val(&*self.slots)
    }
}
