//! A tree of prefix sums whose nodes are cache lines, searched and updated with SIMD.

use fearless_simd::{Level, Simd, dispatch, i64x4, i64x8, prelude::*};
use prefetch_index::prefetch_index;
use rand::{Rng, RngExt};

use super::{WeightedIndex, doubled, tiers};
use crate::support::buffer::Buffer;

const FAN: usize = 8;
/// Searches that go in lockstep, so that their cache misses overlap.
const LANES: usize = 8;

/// Entry j is the weight of children 0 to j.
type Node = [i64; FAN];

/// From entry `FAN - j` on, a mask of the entries that include child j.
const INCLUDES: [i64; 2 * FAN] = [0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1];

/// An index with O(log n) draws and updates that touch one cache line for every three binary levels.
#[derive(Debug)]
pub struct WideTree {
    nodes: Buffer<Node>,
    /// The first node of each tier, from the items up.
    tiers: Vec<usize>,
    /// The tiers in use, which span every item.
    height: usize,
    len: usize,
    capacity: usize,
    total: u64,
    simd: Level,
}

impl WideTree {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, item: usize, change: i64) {
        self.total = self.total.wrapping_add_signed(change);
        let (nodes, mut position) = (&mut *self.nodes, item);
        for &tier in &self.tiers {
            let mask = i64x8::from_slice(simd, &INCLUDES[FAN - position % FAN..][..FAN]);
            position /= FAN;
            let node = &mut nodes[tier + position];
            *node = (i64x8::load_array(simd, *node) + (mask & change)).to_array();
        }
    }

    /// Turns points of the running sum into the items that hold them.
    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, points: &mut [i64], items: &mut [usize]) {
        let nodes = &*self.nodes;
        items.fill(0);
        for (tier, &start) in self.tiers[..self.height].iter().enumerate().rev() {
            // A lone search has no other to overlap with, so it fetches all children of its node.
            if let (&[position], 1..=2) = (&*items, tier) {
                let children = self.tiers[tier - 1] + FAN * position;
                (0..FAN).for_each(|child| prefetch_index(nodes, children + child));
            }
            for (point, position) in points.iter_mut().zip(&mut *items) {
                let node = &nodes[start + *position];
                // In halves, since joining them first is slower than adding two counts.
                let mut past_point = 0;
                for half in node.as_chunks::<4>().0 {
                    past_point +=
                        i64x4::load_array(simd, *half).simd_gt(*point).to_bitmask().count_ones();
                }
                let child = FAN - past_point as usize;
                *point -= before(node, child);
                *position = FAN * *position + child;
            }
        }
    }
}

/// The weight of the children before this one.
#[inline(always)]
fn before(node: &Node, child: usize) -> i64 {
    node[(child + FAN - 1) % FAN] & -i64::from(child != 0)
}

impl WeightedIndex for WideTree {
    const BYTES_PER_ITEM: f64 = 9.2;

    fn with_capacity(items: usize) -> Self {
        let capacity = items.max(1).next_multiple_of(FAN);
        let (tiers, nodes) = tiers(capacity / FAN, FAN);
        Self {
            nodes: Buffer::zeros(nodes),
            tiers,
            height: 1,
            len: 0,
            capacity,
            total: 0,
            simd: Level::new(),
        }
    }

    #[inline]
    fn push(&mut self, weight: u64) {
        if self.len == self.capacity {
            *self = doubled(self, self.len);
        }
        self.height += usize::from(self.len == 1 << (FAN.ilog2() as usize * self.height));
        self.len += 1;
        dispatch!(self.simd, simd => self.add(simd, self.len - 1, weight as i64));
    }

    #[inline]
    fn set(&mut self, item: usize, weight: u64) {
        assert!(item < self.len, "item {item} of {} does not exist", self.len);
        dispatch!(self.simd, simd => self.add(simd, item, weight as i64 - self.weight(item) as i64));
    }

    #[inline(always)]
    fn weight(&self, item: usize) -> u64 {
        let node = &self.nodes[item / FAN];
        (node[item % FAN] - before(node, item % FAN)) as u64
    }

    fn total(&self) -> u64 {
        self.total
    }

    #[inline]
    fn draw_many<R: Rng>(&mut self, rng: &mut R, items: &mut [usize]) {
        for batch in items.chunks_mut(LANES) {
            let points = &mut [0; LANES][..batch.len()];
            points.fill_with(|| rng.random_range(0..self.total) as i64);
            dispatch!(self.simd, simd => self.locate(simd, points, batch));
        }
    }

    fn bytes(&self) -> usize {
        self.nodes.bytes()
    }
}
