//! The Fenwick tree (binary indexed tree) as a sampler.

use std::hint::select_unpredictable;

use rand::{Rng, RngExt};

use super::Sampler;

/// A sampler with O(log n) draws and updates, O(1) amortised pushes, and 8 bytes an item.
///
/// ```
/// use netgrow::sampler::{Fenwick, Sampler};
/// use rand::SeedableRng;
///
/// let mut tree = Fenwick::with_capacity(2);
/// tree.push(5);
/// tree.push(1);
/// tree.set(0, 0);
/// assert_eq!(tree.draw(&mut rand_pcg::Pcg64Dxsm::seed_from_u64(1)), 1);
/// ```
#[derive(Clone, Debug)]
pub struct Fenwick {
    /// Node i, from 1, holds the weights of the last `lowest_bit(i)` items up to item i - 1. The
    /// node after the last one is a stop that no search passes.
    nodes: Vec<u64>,
    len: usize,
    total: u64,
}

const STOP: u64 = u64::MAX;

/// Where a node is stored. Without the holes, the nodes near the root lie a power of two apart and
/// evict each other from one cache set.
#[inline(always)]
fn slot(node: usize) -> usize {
    node + (node >> 7) + (node >> 14)
}

#[inline(always)]
fn lowest_bit(node: usize) -> usize {
    node & node.wrapping_neg()
}

impl Fenwick {
    /// The part of a node's sum that is not its own item.
    #[inline]
    fn children(&self, node: usize) -> u64 {
        (0..node.trailing_zeros()).map(|level| self.nodes[slot(node - (1 << level))]).sum()
    }

    /// Finds the items that hold these points of the running sum. The searches go in lockstep and
    /// without branches, so that their cache misses overlap.
    #[inline(always)]
    fn locate<const N: usize>(&self, mut points: [u64; N]) -> [usize; N] {
        let stop = self.len + 1;
        let mut passed = [0; N];
        let mut stride = 1 << self.len.ilog2();
        while stride > 0 {
            for (point, passed) in points.iter_mut().zip(&mut passed) {
                let next = *passed + stride;
                let sum = self.nodes[slot(next.min(stop))];
                let beyond = sum <= *point;
                *point = select_unpredictable(beyond, point.wrapping_sub(sum), *point);
                *passed = select_unpredictable(beyond, next, *passed);
            }
            stride /= 2;
        }
        passed
    }

    #[inline(always)]
    fn draw_array<const N: usize>(&self, rng: &mut impl Rng, items: &mut [usize]) {
        let points = std::array::from_fn(|_| rng.random_range(0..self.total));
        items.copy_from_slice(&self.locate::<N>(points));
    }
}

impl Sampler for Fenwick {
    const NAME: &'static str = "fenwick";

    fn with_capacity(items: usize) -> Self {
        let mut nodes = Vec::with_capacity(slot(items + 1) + 1);
        nodes.resize(slot(1) + 1, STOP);
        Self { nodes, len: 0, total: 0 }
    }

    fn bytes(items: u64) -> u64 {
        8 * (items + items / 126 + 2)
    }

    #[inline]
    fn push(&mut self, weight: u64) {
        self.len += 1;
        self.nodes[slot(self.len)] = weight + self.children(self.len);
        self.nodes.resize(slot(self.len + 1) + 1, STOP);
        self.total += weight;
    }

    #[inline]
    fn set(&mut self, item: usize, weight: u64) {
        assert!(item < self.len, "item {item} of {} does not exist", self.len);
        let mut node = item + 1;
        let change = weight.wrapping_sub(self.nodes[slot(node)] - self.children(node));
        self.total = self.total.wrapping_add(change);
        while node <= self.len {
            let sum = &mut self.nodes[slot(node)];
            *sum = sum.wrapping_add(change);
            node += lowest_bit(node);
        }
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
        assert!(Fenwick::bytes(40_000) >= 8 * tree.nodes.len() as u64);
    }

    #[test]
    fn a_huge_weight_leaves_no_trace() {
        let mut tree = Fenwick::with_capacity(3);
        [10u64.pow(16), 1, 1].into_iter().for_each(|weight| tree.push(weight));
        tree.set(0, 0);
        assert_matches(&tree, &[0, 1, 1]);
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
