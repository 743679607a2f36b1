//! A test of whether two samplers grow the same distribution, with no assumption of normality.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;

use crate::data::histogram::Histogram;

/// Replicas are summed into at most this many groups, which bounds the test's cost.
const MOST_GROUPS: u64 = 128;
const RESAMPLES: u32 = 9999;
/// Degrees 0 to 2^32, at four steps to a doubling.
const STEPS: usize = 129;

/// For each group of replicas: the largest degree, then the nodes at or above log-spaced degrees.
pub(super) struct Features {
    groups: Vec<[f64; STEPS + 1]>,
}

impl Features {
    pub fn new(replicas: u64) -> Self {
        Self { groups: vec![[0.0; STEPS + 1]; replicas.min(MOST_GROUPS) as usize] }
    }

    pub fn add(&mut self, replica: u64, histogram: &Histogram) {
        let group = &mut self.groups[(replica % MOST_GROUPS) as usize];
        group[0] += histogram.max_degree() as f64;
        for &(degree, count) in histogram.bins().iter().filter(|&&(degree, _)| degree > 0) {
            let steps = ((4.0 * libm::log2(degree as f64)) as usize).min(STEPS - 1);
            group[1..=steps + 1].iter_mut().for_each(|at_least| *at_least += count as f64);
        }
    }

    /// The probability of a difference this large in any feature, if both samplers have the same
    /// distribution.
    ///
    /// Then the groups of each pair may be swapped, so the observed difference is ranked among those
    /// of random swaps. The result is never too small, for any number of replicas.
    pub fn p_value(&self, other: &Self, seed: u64) -> f64 {
        let mut columns = Vec::new();
        for feature in 0..=STEPS {
            let pairs = std::iter::zip(&self.groups, &other.groups);
            let differences: Vec<_> =
                pairs.map(|(ours, theirs)| ours[feature] - theirs[feature]).collect();
            let norm =
                differences.iter().map(|difference| difference * difference).sum::<f64>().sqrt();
            columns.extend((norm > 0.0).then_some((differences, norm)));
        }
        let widest = |signs: &[f64]| {
            let score = |(differences, norm): &(Vec<f64>, f64)| {
                std::iter::zip(differences, signs).map(|(d, sign)| d * sign).sum::<f64>().abs()
                    / norm
            };
            columns.iter().map(score).fold(0.0, f64::max)
        };
        let (mut signs, mut rng) = (vec![1.0; self.groups.len()], Pcg64Dxsm::seed_from_u64(seed));
        let observed = widest(&signs);
        let as_wide = (0..RESAMPLES).filter(|_| {
            signs.fill_with(|| if rng.random() { 1.0 } else { -1.0 });
            widest(&signs) >= observed
        });
        (1 + as_wide.count()) as f64 / f64::from(1 + RESAMPLES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 100 geometric degrees, and a hub.
    fn sample(seed: u64, ratio: f64, hub: u32) -> Features {
        let (mut features, mut rng) = (Features::new(24), Pcg64Dxsm::seed_from_u64(seed));
        for replica in 0..24 {
            let geometric = |_| (rng.random::<f64>().ln() / ratio.ln()) as u32;
            let mut degrees: Vec<_> = (0..100).map(geometric).collect();
            degrees.push(rng.random_range(hub..2 * hub));
            features.add(replica, &Histogram::of_degrees(&degrees));
        }
        features
    }

    #[test]
    fn a_wrong_body_or_a_wrong_hub_is_found() {
        let right = sample(1, 0.5, 1000);
        assert!(right.p_value(&sample(2, 0.6, 1000), 1) < 1e-3);
        assert!(right.p_value(&sample(2, 0.5, 500), 1) < 1e-3);
    }

    /// The count is binomial with mean 25, and leaves this range 3 times in a million.
    #[test]
    fn under_one_law_a_quarter_of_the_p_values_are_under_a_quarter() {
        let p_value =
            |seed| sample(2 * seed, 0.5, 1000).p_value(&sample(2 * seed + 1, 0.5, 1000), seed);
        assert!((7..=46).contains(&(0..100).filter(|&seed| p_value(seed) <= 0.25).count()));
    }
}
