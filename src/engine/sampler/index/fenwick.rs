//! The Fenwick tree (binary indexed tree) as a weighted index.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use rand::{Rng, RngExt};

use super::{WeightedIndex, doubled, tiers};
use crate::support::buffer::Buffer;

/// An index with O(log n) draws and updates, and 8 bytes an item: the reference.
#[derive(Debug)]
pub struct Fenwick {
    /// A Fenwick tree's node holds the first half of a range of items. Stored by number, the nodes of
    /// one search would lie in twenty pages. So each [`Block`] of six levels is stored together, and
    /// a tier is the blocks of the same six levels.
    blocks: Buffer<Block>,
    /// The first block of each tier, from the items up.
    tiers: Vec<usize>,
    /// The levels in use, which span every item.
    height: usize,
    len: usize,
    capacity: usize,
    total: u64,
}

const LEVELS: usize = 6;
const FAN: usize = 1 << LEVELS;
/// Nodes in a cache line.
const LINE: usize = 8;

/// Entry 0 is the block's total and entry 1 its root. The halves of entry i are 2i and 2i + 1, so
/// that the block's leaves would be entries `FAN` and up.
type Block = [u64; FAN];

/// Takes each search down the lowest `levels` levels of its block, and returns the leaves.
#[inline(always)]
fn descend<const N: usize>(
    blocks: [&Block; N],
    points: &mut [u64; N],
    levels: usize,
) -> [usize; N] {
    let mut nodes = [FAN >> levels; N];
    for _ in 0..levels {
        for lane in 0..N {
            let (rest, within) = points[lane].overflowing_sub(blocks[lane][nodes[lane] % FAN]);
            points[lane] = select_unpredictable(within, points[lane], rest);
            nodes[lane] = 2 * nodes[lane] + usize::from(!within);
        }
    }
    nodes.map(|node| node - FAN)
}

impl Fenwick {
    /// Adds to every node that holds the item.
    #[inline(always)]
    fn add(&mut self, item: usize, change: u64) {
        self.total = self.total.wrapping_add(change);
        let blocks = &mut *self.blocks;
        let mut position = item;
        for &tier in &self.tiers {
            let block = &mut blocks[tier + position / FAN];
            block[0] = block[0].wrapping_add(change);
            let mut node = FAN + position % FAN;
            for _ in 0..LEVELS {
                let in_first_half = select_unpredictable(node.is_multiple_of(2), change, 0);
                node /= 2;
                block[node] = block[node].wrapping_add(in_first_half);
            }
            position /= FAN;
        }
    }

    /// Finds the items that hold these points of the running sum. The searches go in lockstep and
    /// without branches, so that their cache misses overlap.
    #[inline(always)]
    fn locate<const N: usize>(&self, mut points: [u64; N]) -> [usize; N] {
        let (blocks, top) = (&*self.blocks, (self.height - 1) / LEVELS);
        let root = &blocks[self.tiers[top]];
        let mut positions = descend([root; N], &mut points, self.height - top * LEVELS);
        for &tier in self.tiers[..top].iter().rev() {
            let below = positions.map(|position| &blocks[tier + position]);
            for block in below {
                (LINE..FAN).step_by(LINE).for_each(|node| prefetch_index(block, node));
            }
            let leaves = descend(below, &mut points, LEVELS);
            positions = std::array::from_fn(|lane| FAN * positions[lane] + leaves[lane]);
        }
        positions
    }

    #[inline(always)]
    fn draw_array<const N: usize>(&self, rng: &mut impl Rng, items: &mut [usize]) {
        let points = std::array::from_fn(|_| rng.random_range(0..self.total));
        items.copy_from_slice(&self.locate::<N>(points));
    }
}

impl WeightedIndex for Fenwick {
    const BYTES_PER_ITEM: f64 = 8.2;

    fn with_capacity(items: usize) -> Self {
        let capacity = items.max(1).next_multiple_of(FAN);
        let (tiers, blocks) = tiers(capacity / FAN, FAN);
        Self { blocks: Buffer::zeros(blocks), tiers, height: 1, len: 0, capacity, total: 0 }
    }

    fn bytes(&self) -> usize {
        self.blocks.bytes()
    }

    #[inline]
    fn push(&mut self, weight: u64) {
        if self.len == self.capacity {
            *self = doubled(self, self.len);
        }
        self.height += usize::from(self.len == 1 << self.height);
        self.add(self.len, weight);
        self.len += 1;
    }

    #[inline]
    fn set(&mut self, item: usize, weight: u64) {
        assert!(item < self.len, "item {item} of {} does not exist", self.len);
        self.add(item, weight.wrapping_sub(self.weight(item)));
    }

    #[inline(always)]
    fn weight(&self, item: usize) -> u64 {
        let (block, leaf) = (&self.blocks[item / FAN], FAN + item % FAN);
        (0..LEVELS).rev().fold(block[0], |range, level| {
            let first_half = block[leaf >> (level + 1)];
            select_unpredictable((leaf >> level) % 2 == 0, first_half, range - first_half)
        })
    }

    fn total(&self) -> u64 {
        self.total
    }

    #[inline]
    fn draw_many<R: Rng>(&mut self, rng: &mut R, items: &mut [usize]) {
        for batch in items.chunks_mut(5) {
            match batch.len() {
                1 => self.draw_array::<1>(rng, batch),
                2 => self.draw_array::<2>(rng, batch),
                3 => self.draw_array::<3>(rng, batch),
                4 => self.draw_array::<4>(rng, batch),
                _ => self.draw_array::<5>(rng, batch),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Dxsm;

    use super::*;

    /// Every point of the running sum, not a sample of them: the law is exact.
    fn assert_matches(tree: &Fenwick, weights: &[u64]) {
        let owners = weights.iter().enumerate().flat_map(|(item, &w)| (0..w).map(move |_| item));
        let found = (0..tree.total()).map(|point| tree.locate([point])[0]);
        assert!(found.eq(owners), "{weights:?}");
    }

    #[test]
    fn each_item_owns_as_many_points_as_its_weight() {
        let mut rng = Pcg64Dxsm::seed_from_u64(1);
        let (mut tree, mut weights) = (Fenwick::with_capacity(0), Vec::new());
        for size in 1..=40_000 {
            weights.push(rng.random_range(0..4));
            tree.push(weights[size - 1]);
            let item = rng.random_range(0..size);
            weights[item] = rng.random_range(0..4);
            tree.set(item, weights[item]);
            if size < 600 || size % 8192 < 2 {
                assert_matches(&tree, &weights);
            }
        }
        assert!(Fenwick::BYTES_PER_ITEM * tree.capacity as f64 >= tree.bytes() as f64);
    }

    #[test]
    fn a_batch_equals_single_draws() {
        let mut tree = Fenwick::with_capacity(100);
        (0..100).for_each(|weight| tree.push(weight));
        for size in 0..12 {
            let (mut rng, mut batch) = (Pcg64Dxsm::seed_from_u64(2), vec![0; size]);
            tree.draw_many(&mut rng.clone(), &mut batch);
            assert!(batch.into_iter().all(|item| item == tree.draw(&mut rng)));
        }
    }
}
