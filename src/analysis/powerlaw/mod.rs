//! The discrete power-law fit of Clauset, Shalizi and Newman (2009), on a histogram.

mod alternatives;
mod resample;
mod scan;
mod sums;

pub use alternatives::AlternativeDistribution;
use rayon::prelude::*;
pub(crate) use scan::Tail;
use scan::Tails;
use serde::{Deserialize, Serialize};
use sums::power_sums;

use crate::data::histogram::Histogram;
use crate::engine::growth::StreamKey;
use crate::support::numeric::central_interval;
use crate::{Distribution, Error, Monitor, Result};

/// Under this many values, the exponent is biased and no test has power.
const SMALL_TAIL: u64 = 50;

/// The range of values that a power law is fitted to.
#[derive(Clone, Copy, Debug, Default)]
pub struct TailRange {
    /// The least value. With `None`, it is chosen to minimise the KS distance.
    pub xmin: Option<u64>,
    /// The greatest value, if any. Larger values are left out, and the power law ends there.
    pub xmax: Option<u64>,
}

/// P(k) ~ k^-alpha from xmin on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PowerLaw {
    /// The most likely exponent, and where the law holds.
    pub parameters: PowerLawParameters,
    /// The KS distance within the tail.
    pub ks: f64,
    /// The number of values in the tail.
    pub tail_size: u64,
    /// The share of resamples from the fitted law that are at least as far from their own fits.
    pub p_value: Option<f64>,
    /// 95% intervals.
    pub intervals: PowerLawIntervals,
    /// Other laws on the same tail.
    pub comparisons: Vec<AlternativeDistribution>,
}

/// The parameters of a [`PowerLaw`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PowerLawParameters {
    /// The exponent.
    pub alpha: f64,
    /// The least value of the tail.
    pub xmin: u64,
    /// The greatest value, if one was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xmax: Option<u64>,
}

/// 95% intervals from the bootstrap, or from the likelihood's curvature if there are no resamples.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PowerLawIntervals {
    /// The interval of the exponent.
    pub alpha: [f64; 2],
    /// The interval of xmin, if the bootstrap estimated it.
    pub xmin: Option<[u64; 2]>,
}

impl TailRange {
    fn end(self) -> f64 {
        self.xmax.map_or(f64::INFINITY, |xmax| xmax as f64)
    }

    pub(crate) fn check(self) -> Result<()> {
        let xmin = crate::Count::XMIN.check(self.xmin.unwrap_or(1))?;
        let above = crate::Count { least: xmin + 1, ..crate::Count::XMAX };
        self.xmax.map_or(Ok(()), |xmax| above.check(xmax).map(drop))
    }

    pub(crate) fn describe(self, run: &mut crate::Run) {
        run.add_list("xmin", self.xmin);
        run.add_list("xmax", self.xmax);
    }

    fn fit(self, bins: &[(f64, f64)], most_xmin: f64) -> Option<Tail> {
        Tails::new(bins, self.end()).fit(self.xmin.map(|xmin| xmin as f64), most_xmin)
    }

    /// The fit to a distribution's shares. A scan goes up to `most_xmin`.
    pub(crate) fn fit_shares(self, distribution: &Distribution, most_xmin: f64) -> Option<Tail> {
        let shares = std::iter::zip(&distribution.degree, &distribution.pk)
            .map(|(&k, &share)| (k as f64, share));
        self.fit(&shares.collect::<Vec<_>>(), most_xmin)
    }
}

impl PowerLaw {
    pub(crate) fn fit(
        histogram: &Histogram,
        range: TailRange,
        resamples: u64,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let bins: Vec<_> =
            histogram.bins().iter().map(|&(value, count)| (value as f64, count as f64)).collect();
        let tail = range.fit(&bins, f64::INFINITY).ok_or_else(|| no_fit(histogram, range))?;
        if (tail.size as u64) < SMALL_TAIL {
            monitor.note(&format!("the power law's tail has only {} values, a sample too small for a reliable exponent", tail.size));
        }

        monitor.begin("bootstrap", resamples);
        let (key, size) = (StreamKey::of_purpose("powerlaw", seed), histogram.nodes() as f64);
        let resample = |number| {
            let mut rng = key.stream(number);
            let synthetic =
                range.fit(&resample::from_fit(&bins, tail, range.end(), &mut rng), f64::INFINITY);
            let redrawn = range.fit(&resample::from_bins(&bins, size, &mut rng), f64::INFINITY);
            monitor.tick(1).map(|()| (synthetic.map(|tail| tail.ks), redrawn))
        };
        let (distances, refits): (Vec<_>, Vec<_>) =
            (0..resamples).into_par_iter().map(resample).collect::<Result<_>>()?;
        // A resample with one distinct value has no fit, just as such data would have none.
        let distances: Vec<_> = distances.into_iter().flatten().collect();
        let as_far = distances.iter().filter(|&&ks| ks >= tail.ks).count();
        let interval = |of: fn(&Tail) -> f64| {
            central_interval(refits.iter().flatten().map(of).collect(), of(&tail))
        };
        let (alpha, xmin) = (tail.alpha, tail.xmin as u64);
        Ok(Self {
            parameters: PowerLawParameters { alpha, xmin, xmax: range.xmax },
            ks: tail.ks,
            tail_size: tail.size as u64,
            p_value: (resamples > 0).then(|| (as_far + 1) as f64 / (distances.len() + 1) as f64),
            intervals: PowerLawIntervals {
                alpha: interval(|tail| tail.alpha)
                    .unwrap_or_else(|| by_curvature(tail, range.end())),
                xmin: interval(|tail| tail.xmin)
                    .filter(|_| range.xmin.is_none())
                    .map(|ends| ends.map(|xmin| xmin as u64)),
            },
            comparisons: alternatives::compare(&bins, tail, range.end()),
        })
    }

    /// P(K = k) and P(K >= k) within the tail, for a k in its range.
    #[cfg(feature = "plot")]
    pub(crate) fn shares(&self, k: u64) -> [f64; 2] {
        let PowerLawParameters { alpha, xmin, xmax } = self.parameters;
        let end = TailRange { xmin: None, xmax }.end();
        let share =
            libm::pow(k as f64 / xmin as f64, -alpha) / power_sums(alpha, xmin as f64, end)[0];
        [share, share * power_sums(alpha, k as f64, end)[0]]
    }
}

/// The Fisher information on alpha is the variance of ln k, which is minus the slope of its mean.
fn by_curvature(Tail { alpha, xmin, size, .. }: Tail, end: f64) -> [f64; 2] {
    let mean_log = |alpha| {
        let [total, logs] = power_sums(alpha, xmin, end);
        logs / total
    };
    let step = 1e-4 * if end.is_finite() { alpha.abs().max(1.0) } else { alpha - 1.0 };
    let variance = (mean_log(alpha - step) - mean_log(alpha + step)) / (2.0 * step);
    [-1.96, 1.96].map(|errors| alpha + errors / (size * variance).sqrt())
}

fn no_fit(histogram: &Histogram, range: TailRange) -> Error {
    let inside = range.xmin.unwrap_or(1)..=range.xmax.unwrap_or(u64::MAX);
    let values: Vec<_> =
        histogram.bins().iter().filter(|bin| inside.contains(&bin.0)).take(2).collect();
    let end = range.xmax.map_or(" up".into(), |xmax| format!(" to {xmax}"));
    let place = format!("from {}{end}", inside.start());
    Error::Fit(match values[..] {
        [] => format!("a power law cannot be fitted, as there is no value {place}"),
        [(value, _)] => {
            format!("a power law cannot be fitted, as all values {place} are equal, to {value}")
        }
        _ => format!("a power law cannot be fitted, as the counts {place} rise too steeply"),
    })
}
