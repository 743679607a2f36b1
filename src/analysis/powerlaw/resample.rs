//! Draws bootstrap histograms in time proportional to their distinct values, not their size.

use itertools::Itertools;
use rand::distr::OpenClosed01;
use rand::{Rng, RngExt};
use rand_distr::Binomial;

use super::scan::Tail;
use super::sums::power_sums;

/// Values are counted one by one while each expects at least this many draws.
const COMMON: f64 = 0.25;
/// Past here f64 no longer tells a whole number from the next.
const MOST_EXACT: f64 = 1e15;

fn binomial(trials: f64, chance: f64, rng: &mut impl Rng) -> f64 {
    rng.sample(Binomial::new(trials as u64, chance.min(1.0)).expect("the chance is from 0 to 1"))
        as f64
}

/// `draws` values, each from the bins in proportion to their counts.
pub(super) fn from_bins(
    bins: &[(f64, f64)],
    mut draws: f64,
    rng: &mut impl Rng,
) -> Vec<(f64, f64)> {
    let mut left: f64 = bins.iter().map(|&(_, count)| count).sum();
    let draw = |&(value, count): &(f64, f64)| {
        let drawn = binomial(draws, count / left, rng);
        (draws, left) = (draws - drawn, left - count);
        (value, drawn)
    };
    bins.iter().map(draw).collect()
}

/// A semi-parametric bootstrap sample of the data's size. Each value comes from the power law with
/// the probability of the data's tail, and otherwise from the bins below the tail.
pub(super) fn from_fit(
    bins: &[(f64, f64)],
    tail: Tail,
    end: f64,
    rng: &mut impl Rng,
) -> Vec<(f64, f64)> {
    let below = &bins[..bins.partition_point(|&(value, _)| value < tail.xmin)];
    let total = tail.size + below.iter().map(|&(_, count)| count).sum::<f64>();
    let mut left = binomial(total, tail.size / total, rng);
    let mut drawn = from_bins(below, total - left, rng);

    let mut value = tail.xmin;
    while left > 0.0 {
        let chance = 1.0 / power_sums(tail.alpha, value, end)[0];
        if left * chance < COMMON && value >= 4.0 * tail.alpha.abs() {
            break;
        }
        let count = binomial(left, chance, rng);
        drawn.push((value, count));
        (left, value) = (left - count, value + 1.0);
    }
    let rare = (0..left as u64).map(|_| quantile(tail.alpha, value, end, rng.sample(OpenClosed01)));
    let counted = rare.sorted_by(f64::total_cmp).dedup_with_count();
    drawn.extend(counted.map(|(count, value)| (value, count as f64)));
    drawn
}

/// The largest k with P(K >= k) at least `share`.
fn quantile(alpha: f64, from: f64, to: f64, share: f64) -> f64 {
    // The continuous law between half-integers is within a step or so of it.
    let (power, span) = (1.0 - alpha, libm::log((to + 0.5) / (from - 0.5)));
    let log = match power.abs() < 1e-12 {
        true => (1.0 - share) * span,
        false => libm::log1p((1.0 - share) * libm::expm1(power * span)) / power,
    };
    let mut k = ((from - 0.5) * libm::exp(log)).round().clamp(from, to.min(1e300));
    let wanted = share * power_sums(alpha, from, to)[0];
    let reaches = |k: f64| libm::pow(k / from, -alpha) * power_sums(alpha, k, to)[0] >= wanted;
    // For huge k one step is below the sums' rounding error, so the continuous value is kept.
    if k < MOST_EXACT.sqrt() {
        while k < to && reaches(k + 1.0) {
            k += 1.0;
        }
        while k > from && !reaches(k) {
            k -= 1.0;
        }
    }
    k
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Dxsm;

    use super::*;

    /// The 18 checks at 5 standard deviations fail by chance once in 100,000.
    #[test]
    fn drawn_values_follow_the_law_and_the_body() {
        const ROUNDS: usize = 20_000;
        for (alpha, end) in [(2.2, 1e6), (1.0, 3000.0), (-0.5, 400.0)] {
            let (bins, tail) = (
                [(1.0, 15.0), (2.0, 5.0), (3.0, 30.0)],
                Tail { alpha, xmin: 3.0, size: 30.0, ks: 0.0 },
            );
            let mut rng = Pcg64Dxsm::seed_from_u64(1);
            let drawn =
                (0..ROUNDS).flat_map(|_| from_fit(&bins, tail, end, &mut rng)).collect_vec();
            let from =
                |first: u32| (first..=end as u32).map(|k| f64::from(k).powf(-alpha)).sum::<f64>();
            let shares = [(1, 1.0), (2, 0.7), (3, 0.6)]
                .into_iter()
                .chain([4, 20, 300].map(|k| (k, 0.6 * from(k) / from(3))));
            for (least, share) in shares {
                let count: f64 =
                    drawn.iter().filter(|bin| bin.0 >= f64::from(least)).map(|bin| bin.1).sum();
                let mean = 50.0 * ROUNDS as f64 * share;
                assert!(
                    (count - mean).abs() <= 5.0 * (mean * (1.0 - share)).sqrt(),
                    "{alpha} {least}: {count} {mean}"
                );
            }
        }
    }
}
