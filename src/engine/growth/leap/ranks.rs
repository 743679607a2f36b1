//! Puts the tracked ticks at random places among all of an epoch's ticks.

use rand::RngExt;
use rand::distr::{Distribution, Uniform};

use crate::engine::growth::stream::Stream;

const NODE_BITS: u32 = 26;
/// With most slots of the table empty, few ticks have to look past their own.
const SLOTS_PER_TICK: usize = 4;

/// A place in a sequence of ticks or picks, and the tracked node that it belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Event(u64);

impl Event {
    /// It is past every real place.
    pub const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(place: u64, node: usize) -> Self {
        Self(place << NODE_BITS | node as u64)
    }

    #[inline(always)]
    pub fn place(self) -> u64 {
        self.0 >> NODE_BITS
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        (self.0 & ((1 << NODE_BITS) - 1)) as usize
    }
}

#[derive(Default)]
pub(super) struct Ranks {
    /// The node of each tracked tick.
    owners: Vec<u32>,
    /// A hash table whose hash rises with the rank, so that it sorts. It is empty between calls.
    table: Vec<Event>,
    sorted: Vec<Event>,
}

impl Ranks {
    /// The tracked ticks so far.
    pub fn len(&self) -> usize {
        self.owners.len()
    }

    pub fn clear(&mut self) {
        self.owners.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, node: usize, ticks: usize) {
        // Writing a fixed number first saves a branch that could not be predicted.
        let len = self.owners.len() + ticks;
        self.owners.extend([node as u32; 8]);
        self.owners.resize(len, node as u32);
    }

    /// Gives each tick a rank of its own, among them and the `singles`. Returns them in that order.
    pub fn draw(&mut self, nodes: usize, singles: u64, rng: &mut Stream) -> &[Event] {
        let (ticks, all) = (self.len(), self.len() as u64 + singles);
        assert!(nodes < 1 << NODE_BITS && all < Event::NONE.place() / 2, "the epoch is too long");
        if self.table.len() <= (SLOTS_PER_TICK + 1) * ticks {
            self.table.resize((SLOTS_PER_TICK + 1) * ticks + 1, Event::NONE);
            self.sorted.resize(ticks + 1, Event::NONE);
        }
        // Where most ticks are tracked, most ranks that were drawn would be taken already.
        let end = if singles <= 2 * ticks as u64 {
            self.shuffle(all as usize, rng)
        } else {
            self.insert(all, rng)
        };
        let (sorted, mut found) = (self.sorted.as_mut_slice(), 0);
        for slot in &mut self.table[..end] {
            let tick = std::mem::replace(slot, Event::NONE);
            sorted[found] = tick;
            found += usize::from(tick != Event::NONE);
        }
        &sorted[..ticks]
    }

    /// Gives the table a slot for each of `all` ranks. Returns the slots that it used.
    fn shuffle(&mut self, all: usize, rng: &mut Stream) -> usize {
        let table = &mut self.table[..all];
        for (rank, &node) in (all - self.owners.len()..).zip(&self.owners) {
            table[rank] = Event::new(0, node as usize);
            table.swap(rank, rng.random_range(0..=rank as u32) as usize);
        }
        for (rank, slot) in (0..).zip(table) {
            slot.0 |= rank << NODE_BITS;
        }
        all
    }

    /// Draws each tick's rank until it finds a free one. Returns the slots that it used.
    fn insert(&mut self, all: u64, rng: &mut Stream) -> usize {
        let (uniform, slots) =
            (Uniform::new(0, all).expect("there are singles"), SLOTS_PER_TICK * self.len());
        let (table, scale) = (self.table.as_mut_slice(), slots as f64 / all as f64);
        let mut end = slots;
        for &node in &self.owners {
            loop {
                let rank = uniform.sample(rng);
                let mut slot = (rank as i64 as f64 * scale) as u32 as usize;
                let mut carried = Event::new(rank, node as usize);
                if table[slot] == Event::NONE {
                    table[slot] = carried;
                    break;
                }
                slot += table[slot..].iter().take_while(|tick| tick.place() < rank).count();
                if table[slot].place() != rank {
                    while carried != Event::NONE {
                        carried = std::mem::replace(&mut table[slot], carried);
                        slot += 1;
                    }
                    end = end.max(slot);
                    break;
                }
            }
        }
        end
    }

    pub fn bytes(&self) -> usize {
        4 * self.owners.capacity() + 8 * (self.table.capacity() + self.sorted.capacity())
    }
}
