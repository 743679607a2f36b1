//! An independent trial for every node, at a cost that follows the successes.
//!
//! Points of a Poisson process fall on a node at the rate -ln(1 - p), so that it gets at least one
//! with probability p exactly. They are proposed at a higher rate that is easy to draw, and thinned.

mod indexed;

pub(crate) use indexed::Indexed;
use itertools::Itertools;
use rand::distr::OpenClosed01;
use rand::{Rng, RngExt};

/// A node whose chance may pass this has its own trial, which costs at most 16 draws per success.
pub(super) const BERNOULLI_THRESHOLD: f64 = 1.0 / 16.0;
/// Bounds -ln(1 - p) / p for every p up to [`BERNOULLI_THRESHOLD`].
pub(super) const INFLATION: f64 = 1.033;

/// Whether a point at `height` is within the rate -ln(1 - chance), which is just over the chance.
#[inline(always)]
fn within_rate(height: f64, chance: f64) -> bool {
    let (surely, possibly) = (height < chance, height * (1.0 - chance) < chance);
    if surely == possibly { surely } else { height < -libm::log1p(-chance) }
}

/// Keeps one point on each node.
#[inline(always)]
fn add_distinct(points: &mut [usize], successes: &mut Vec<u32>) {
    let (before, mut bits) = (successes.len(), 0u128);
    successes
        .extend(points.iter().inspect(|&node| bits |= 1 << (node % 128)).map(|&node| node as u32));
    // Two points on one node are rare, and a bit for each node's last digits nearly always shows that.
    if (bits.count_ones() as usize) < points.len() {
        points.sort_unstable();
        successes.truncate(before);
        successes.extend(points.iter().dedup().map(|&node| node as u32));
    }
}

/// Counts the uniform factors that keep a product above e^-mean. `rand_distr` is not used, as its
/// arithmetic may differ between platforms.
#[derive(Debug, Default)]
pub(super) struct Poisson {
    /// The last mean, which often comes again, with its e^-mean.
    mean: f64,
    floor: f64,
}

impl Poisson {
    #[inline(always)]
    pub fn draw(&mut self, mean: f64, rng: &mut impl Rng) -> usize {
        // Poisson counts add up, and e^-500 is still far from underflow.
        const PART: f64 = 500.0;
        let (mut count, mut left) = (0, mean);
        while left > 0.0 {
            if left.min(PART) != self.mean {
                (self.mean, self.floor) = (left.min(PART), libm::exp(-left.min(PART)));
            }
            let mut product: f64 = rng.sample(OpenClosed01);
            while product > self.floor {
                count += 1;
                product *= rng.sample::<f64, _>(OpenClosed01);
            }
            left -= PART;
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Dxsm;

    use super::*;
    use crate::engine::sampler::{Fenwick, Rejection, WeightedIndex};
    use crate::model::SelfAging;

    const MODEL: SelfAging = SelfAging { b: 0.01 };

    /// Among 50 nodes, these have chances on both sides of LIKELY, and of 0. Treating a point's rate
    /// as its chance would put the second off by 10 standard deviations.
    fn assert_chances(mut trials: Indexed<SelfAging, impl WeightedIndex>) {
        const DEGREES: [u32; 6] = [1, 3, 3, 4, 49, 0];
        const RUNS: usize = 2_000_000;
        (0..50).for_each(|node| trials.add_node(DEGREES.get(node).map_or(0, |degree| degree / 2)));
        for (node, degree) in (0..).zip(DEGREES) {
            (degree / 2..degree).for_each(|_| trials.raise(node));
        }
        let mut rng = Pcg64Dxsm::seed_from_u64(1);
        let (mut wins, mut both, mut successes) = ([0; 6], 0, Vec::new());
        for _ in 0..RUNS {
            successes.clear();
            trials.run(&mut rng, &mut successes);
            successes.iter().for_each(|&node| wins[node as usize] += 1);
            both += usize::from(successes.contains(&1) && successes.contains(&2));
        }
        let chances = DEGREES.map(|degree| MODEL.at(degree.into()) / 50.0);
        for (wins, chance) in wins.into_iter().zip(chances).chain([(both, chances[1] * chances[2])])
        {
            let (mean, variance) = (RUNS as f64 * chance, RUNS as f64 * chance * (1.0 - chance));
            assert!((wins as f64 - mean).abs() <= 5.0 * variance.sqrt(), "{wins} for {chance}");
        }
    }

    #[test]
    fn a_chance_past_one_always_succeeds_and_only_once() {
        let mut trials = Indexed::<_, Fenwick>::new(MODEL, 3.0, 1000);
        [0, 200].into_iter().for_each(|degree| trials.add_node(degree));
        let (mut rng, mut successes) = (Pcg64Dxsm::seed_from_u64(1), Vec::new());
        (0..1000).for_each(|_| trials.run(&mut rng, &mut successes));
        assert_eq!(successes, [1; 1000]);
    }

    /// The 14 checks at 5 standard deviations fail by chance once in 100,000.
    #[test]
    fn each_node_succeeds_with_its_own_chance_and_independently() {
        assert_chances(Indexed::<_, Fenwick>::new(MODEL, 1.0, 1000));
        assert_chances(Indexed::<_, Rejection>::new(MODEL, 1.0, 1000));
    }
}
