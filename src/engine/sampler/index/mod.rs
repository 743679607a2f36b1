//! Weighted sampling from a growing set of items whose weights change.

mod fenwick;
mod rejection;
mod wide_tree;

pub use fenwick::Fenwick;
use rand::Rng;
pub use rejection::Rejection;
pub use wide_tree::WideTree;

/// Draws items in proportion to whole-number weights.
///
/// Whole numbers make every sum exact, so no run of updates can bias a draw or revive an item of
/// weight 0. Real weights are served exactly by storing upper bounds and rejecting the excess.
/// The weights must sum to less than 2^63.
///
/// ```
/// use netgrow::sampler::{Fenwick, WeightedIndex};
/// use rand::SeedableRng;
///
/// let mut index = Fenwick::with_capacity(2);
/// index.push(5);
/// index.push(1);
/// index.set(0, 0);
/// assert_eq!(index.draw(&mut rand_pcg::Pcg64Dxsm::seed_from_u64(1)), 1);
/// ```
pub trait WeightedIndex {
    /// About the most memory that an item takes.
    const BYTES_PER_ITEM: f64;

    /// An empty index with room for `items`. It grows past that if need be.
    fn with_capacity(items: usize) -> Self;

    /// Adds an item, numbered from 0 in order of arrival.
    fn push(&mut self, weight: u64);

    /// Changes an item's weight.
    fn set(&mut self, item: usize, weight: u64);

    /// An item's weight.
    fn weight(&self, item: usize) -> u64;

    /// The sum of the weights.
    fn total(&self) -> u64;

    /// Fills `items` with independent draws. Panics if it is not empty and the total is 0.
    fn draw_many<R: Rng>(&mut self, rng: &mut R, items: &mut [usize]);

    /// One draw. Panics if the total is 0.
    fn draw<R: Rng>(&mut self, rng: &mut R) -> usize {
        let mut item = [0];
        self.draw_many(rng, &mut item);
        item[0]
    }

    /// The memory that its arrays take.
    fn bytes(&self) -> usize;
}

/// A copy of an index that is full at `len` items, with room for as many again.
#[cold]
fn doubled<I: WeightedIndex>(full: &I, len: usize) -> I {
    let mut larger = I::with_capacity(2 * len);
    (0..len).for_each(|item| larger.push(full.weight(item)));
    larger
}

/// Where each tier of a tree starts, from the leaves up, and the nodes of all tiers together.
fn tiers(leaves: usize, fan: usize) -> (Vec<usize>, usize) {
    let above = |&nodes: &usize| (nodes > 1).then(|| nodes.div_ceil(fan));
    let mut end = 0;
    let starts = std::iter::successors(Some(leaves), above).map(|nodes| {
        end += nodes;
        end - nodes
    });
    (starts.collect(), end)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Dxsm;
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;

    /// Pearson's test on 100 draws for each unit of weight, with a false-alarm rate of 1e-7. The
    /// tests here make it under 100 times in all.
    fn assert_law(index: &mut impl WeightedIndex, weights: &[u64], rng: &mut Pcg64Dxsm) {
        assert_eq!(index.total(), weights.iter().sum::<u64>());
        assert!(weights.iter().enumerate().all(|(item, &weight)| index.weight(item) == weight));
        let mut draws = vec![0; 100 * index.total() as usize];
        index.draw_many(rng, &mut draws);
        let mut excess: Vec<_> = weights.iter().map(|&weight| -100.0 * weight as f64).collect();
        for item in draws {
            assert!(weights[item] > 0);
            excess[item] += 1.0;
        }
        let live = std::iter::zip(excess, weights).filter(|&(_, &weight)| weight > 0);
        let terms: Vec<_> = live.map(|(excess, &w)| excess * excess / (100 * w) as f64).collect();
        let chance = ChiSquared::new(terms.len() as f64 - 1.0).unwrap().sf(terms.iter().sum());
        assert!(chance > 1e-7, "{chance} with {} items", weights.len());
    }

    fn follows_rising_and_falling_weights<I: WeightedIndex>() {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let (mut index, mut weights) = (I::with_capacity(0), vec![3, 1]);
        weights.iter().for_each(|&weight| index.push(weight));
        for (size, heaviest) in [(2, 9), (8, 9), (9, 300), (65, 3), (513, 40), (4097, 2), (5000, 9)]
        {
            while weights.len() < size {
                weights.push(rng.random_range(0..=heaviest));
                index.push(weights[weights.len() - 1]);
            }
            for round in 0..4 * size {
                let item = if round % 2 == 0 { index.draw(rng) } else { rng.random_range(0..size) };
                weights[item] = rng.random_range(u64::from(item < 2)..=heaviest);
                index.set(item, weights[item]);
            }
            assert_law(&mut index, &weights, rng);
        }
    }

    fn forgets_a_huge_weight<I: WeightedIndex>() {
        let (mut index, rng) = (I::with_capacity(3), &mut Pcg64Dxsm::seed_from_u64(1));
        [10u64.pow(16), 1, 1].into_iter().for_each(|weight| index.push(weight));
        for _ in 0..3 {
            assert_eq!(index.draw(rng), 0);
            index.set(0, 0);
            assert_law(&mut index, &[0, 1, 1], rng);
            index.set(0, 10u64.pow(16));
        }
    }

    #[test]
    fn every_index_follows_rising_and_falling_weights() {
        follows_rising_and_falling_weights::<Fenwick>();
        follows_rising_and_falling_weights::<WideTree>();
        follows_rising_and_falling_weights::<Rejection>();
    }

    #[test]
    fn every_index_forgets_a_huge_weight() {
        forgets_a_huge_weight::<Fenwick>();
        forgets_a_huge_weight::<WideTree>();
        forgets_a_huge_weight::<Rejection>();
    }

    /// Both invert the same running sum, which the Fenwick tree's own test checks point by point.
    #[test]
    fn the_wide_tree_draws_what_the_fenwick_tree_does() {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let (mut wide, mut fenwick) = (WideTree::with_capacity(70), Fenwick::with_capacity(0));
        for size in 1..6000 {
            let (item, weights) = (rng.random_range(0..size), [rng.random_range(0..3), 1]);
            wide.push(weights[0]);
            fenwick.push(weights[0]);
            wide.set(item, weights[1]);
            fenwick.set(item, weights[1]);
            let (mut ours, mut theirs) = (vec![0; size % 13], vec![0; size % 13]);
            wide.draw_many(&mut rng.clone(), &mut ours);
            fenwick.draw_many(rng, &mut theirs);
            assert_eq!(ours, theirs);
        }
    }
}
