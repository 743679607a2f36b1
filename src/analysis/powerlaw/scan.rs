//! The most likely exponent of a tail, and the tail that is closest to its power law.

use super::sums::power_sums;
use crate::support::numeric::{root_between, root_of_falling};

/// With an upper end, the exponent is sought above this.
const LEAST_ALPHA: f64 = -16.0;

/// Positive values with their counts or shares, ascending, and none past the end of the range.
pub(super) struct Tails {
    bins: Vec<Bin>,
    /// The upper end of the range, which may be infinite.
    end: f64,
}

#[derive(Clone, Copy)]
struct Bin {
    value: f64,
    log: f64,
    /// The weight of this bin and all above it, and their sum of ln(x / value).
    at_least: f64,
    excess: f64,
}

/// A power law from `xmin` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tail {
    pub alpha: f64,
    pub xmin: f64,
    /// The weight of the values in it.
    pub size: f64,
    pub ks: f64,
}

impl Tails {
    pub fn new(weighted: &[(f64, f64)], end: f64) -> Self {
        let is_inside =
            |&&(value, weight): &&(f64, f64)| value > 0.0 && value <= end && weight > 0.0;
        let mut above: Option<Bin> = None;
        let mut bins =
            Vec::from_iter(weighted.iter().rev().filter(is_inside).map(|&(value, weight)| {
                let (at_least, excess) =
                    above.map_or((0.0, 0.0), |bin| (bin.at_least, bin.excess_over(value)));
                *above.insert(Bin {
                    value,
                    log: libm::log(value),
                    at_least: at_least + weight,
                    excess,
                })
            }));
        bins.reverse();
        Self { bins, end }
    }

    /// The fit from `xmin` if that is given, and else from the best one up to `most`.
    pub fn fit(&self, xmin: Option<f64>, most: f64) -> Option<Tail> {
        if let Some(xmin) = xmin {
            let first = self.bins.partition_point(|bin| bin.value < xmin);
            return self.fit_from(first, xmin, f64::INFINITY);
        }
        let mut best: Option<Tail> = None;
        // One exponent fits any two values of a range that ends at the second.
        let least_values = if self.end.is_finite() && self.bins.len() > 2 { 3 } else { 2 };
        let candidates = (self.bins.len() + 1).saturating_sub(least_values);
        for (first, bin) in self.bins.iter().enumerate().take(candidates) {
            if first == 0 || bin.value <= most {
                let limit = best.map_or(f64::INFINITY, |best| best.ks);
                best = self.fit_from(first, bin.value, limit).or(best);
            }
        }
        best
    }

    /// Returns `None` if no exponent fits, or as soon as the KS distance reaches `limit`.
    fn fit_from(&self, first: usize, xmin: f64, limit: f64) -> Option<Tail> {
        let bins = self.bins.get(first..).filter(|bins| bins.len() > 1)?;
        let (size, log_min) = (bins[0].at_least, libm::log(xmin));
        let alpha = exponent(bins[0].excess_over(xmin) / size, xmin, self.end)?;
        let (per_total, mut ks) = (1.0 / power_sums(alpha, xmin, self.end)[0], 0f64);
        // The data's CCDF steps only just past a value, so the largest gap is at one or just past it.
        for (index, bin) in bins.iter().enumerate() {
            let share = libm::exp(-alpha * (bin.log - log_min)) * per_total;
            let at_least = share * power_sums(alpha, bin.value, self.end)[0];
            let above = bins.get(index + 1).map_or(0.0, |next| next.at_least);
            ks = ks
                .max((at_least - bin.at_least / size).abs())
                .max((at_least - share - above / size).abs());
            if ks >= limit {
                return None;
            }
            // Both CCDFs only fall, so no later difference can be larger.
            if at_least.max(above / size) <= ks {
                break;
            }
        }
        Some(Tail { alpha, xmin, size, ks })
    }
}

impl Bin {
    fn excess_over(self, lower: f64) -> f64 {
        self.excess + self.at_least * libm::log1p((self.value - lower) / lower)
    }
}

/// The likelihood is greatest where the law's mean of ln(k / xmin) is the data's.
fn exponent(mean_log: f64, xmin: f64, end: f64) -> Option<f64> {
    let excess = |alpha: f64| {
        let [total, logs] = power_sums(alpha, xmin, end);
        logs / total - mean_log
    };
    let least = if end.is_finite() { LEAST_ALPHA } else { 1.0 };
    // The continuous estimate from xmin - 1/2 is close wherever the tail is not steep.
    let guess = 1.0 - least + 1.0 / (mean_log - libm::log1p(-0.5 / xmin));
    let near = root_between(|above| excess(least + above), 0.999 * guess, 1.01 * guess);
    near.or_else(|| root_of_falling(|above| excess(least + above), guess, 1e18))
        .map(|above| least + above)
}
