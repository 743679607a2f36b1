//! Likelihood-ratio tests of the power law against other distributions on the same tail.
//!
//! With u = ln(k / xmin), each alternative is P(k) ~ exp(-alpha u - rate f(k)) on whole k. It is
//! most likely where its means of u and f equal the data's, and both fall with their parameters.

use serde::{Deserialize, Serialize};

use super::scan::Tail;
use super::sums::power_sums;
use crate::analysis::fit::SIGNIFICANT;
use crate::support::numeric::{quadrature, root_between};
use crate::support::pairs;

/// Terms that are summed one by one. The rest is integrated.
const SUMMED: u32 = 512;

/// Another distribution fitted to the power law's tail, and which of the two the data favour.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AlternativeDistribution {
    /// `exponential`, `lognormal` or `cutoff`.
    pub model: String,
    /// Its maximum-likelihood parameters. The list is empty if its best fit is the power law.
    #[serde(with = "pairs")]
    pub parameters: Vec<(String, f64)>,
    /// The logarithm of the likelihood ratio. It is positive if the power law is the more likely.
    pub log_likelihood_ratio: f64,
    /// The ratio over its standard deviation, for Vuong's test. The cut-off power law has none.
    pub normalized_ratio: Option<f64>,
    /// The chance of a ratio this far from 0, if neither law is better.
    pub p_value: f64,
}

impl AlternativeDistribution {
    /// Whether the data favour it over the power law, or `None` if the test is inconclusive.
    pub(crate) fn is_favoured(&self) -> Option<bool> {
        (self.p_value < SIGNIFICANT).then_some(self.log_likelihood_ratio <= 0.0)
    }
}

/// Each point is `[u, f, weight]`.
type Points = Vec<[f64; 3]>;

struct Family {
    /// Quadrature points whose weighted sum approximates the sum over all whole k.
    support: Points,
    data: Points,
}

pub(super) fn compare(bins: &[(f64, f64)], tail: Tail, end: f64) -> Vec<AlternativeDistribution> {
    let bins: Vec<_> =
        bins.iter().copied().filter(|&(value, _)| (tail.xmin..=end).contains(&value)).collect();
    let support = support(tail.xmin, end.min(1e12 * bins[bins.len() - 1].0));
    let family = |feature: &dyn Fn(f64, f64) -> f64| {
        let point = |&(k, weight): &(f64, f64)| {
            let u = libm::log1p((k - tail.xmin) / tail.xmin);
            [u, feature(k, u), weight]
        };
        let [support, data] = [&support, &bins].map(|all| all.iter().map(point).collect());
        Family { support, data }
    };
    let (linear, square) = (family(&|k, _| k - tail.xmin), family(&|_, u| u * u));
    let own = [tail.alpha, 0.0, libm::log(power_sums(tail.alpha, tail.xmin, end)[0])];

    let rate = real_root(|rate| linear.excess([0.0, rate])[1]);
    let exponential =
        linear.against(own, "exponential", Some([0.0, rate]), |[_, rate]| vec![("lambda", rate)]);
    let (curved, cut) = rayon::join(|| square.most_likely(), || linear.most_likely());
    let lognormal = square.against(own, "lognormal", curved, |[alpha, rate]| {
        let mu = libm::log(tail.xmin) + (1.0 - alpha) / (2.0 * rate);
        vec![("mu", mu), ("sigma", (0.5 / rate).sqrt())]
    });
    let cutoff = linear
        .against(own, "cutoff", cut, |[alpha, rate]| vec![("alpha", alpha), ("lambda", rate)]);
    // The power law is nested in it, so twice the ratio is chi-squared with one degree of freedom.
    let p_value = libm::erfc((-cutoff.log_likelihood_ratio).max(0.0).sqrt());
    let cutoff = AlternativeDistribution { normalized_ratio: None, p_value, ..cutoff };
    vec![exponential, lognormal, cutoff]
}

/// Values with weights, by the Euler-Maclaurin formula in its midpoint form.
fn support(from: f64, to: f64) -> Vec<(f64, f64)> {
    let summed = f64::from(SUMMED);
    if to - from < 8.0 * summed {
        return (0..=(to - from) as u32).map(|step| (from + f64::from(step), 1.0)).collect();
    }
    let mut points = Vec::from_iter((0..SUMMED).map(|step| (from + f64::from(step), 1.0)));
    points.extend([(from + summed, 1.0 / 24.0), (from + summed - 1.0, -1.0 / 24.0)]);
    let rest = quadrature(summed - 0.5, to - from + 0.5, 1.1);
    points.extend(rest.map(|(step, weight)| (from + step, weight)));
    points
}

/// The root of a falling function, which may be of any size and sign.
fn real_root(f: impl Fn(f64) -> f64) -> f64 {
    const SCALE: f64 = 1e-18;
    let found = root_between(|z| f(SCALE * libm::sinh(z)), -75.0, 75.0);
    SCALE * libm::sinh(found.unwrap_or(75f64.copysign(f(0.0))))
}

impl Family {
    /// The law's means of u and f, and the logarithm of its normaliser.
    fn moments(points: &Points, [alpha, rate]: [f64; 2]) -> [f64; 3] {
        let exponents = points.iter().map(|&[u, f, _]| -alpha * u - rate * f);
        let (top, mut sums) = (exponents.clone().fold(f64::MIN, f64::max), [0.0; 3]);
        for (&[u, f, weight], exponent) in
            points.iter().zip(exponents).filter(|&(_, exponent)| exponent >= top - 200.0)
        {
            let mass = weight * libm::exp(exponent - top);
            sums = [sums[0] + mass * u, sums[1] + mass * f, sums[2] + mass];
        }
        [sums[0] / sums[2], sums[1] / sums[2], top + libm::log(sums[2])]
    }

    /// The logarithms of the distribution's means of u and f over those of the data.
    fn excess(&self, parameters: [f64; 2]) -> [f64; 2] {
        let (law, data) =
            (Self::moments(&self.support, parameters), Self::moments(&self.data, [0.0; 2]));
        [0, 1].map(|feature| libm::log(law[feature].max(1e-300) / data[feature]))
    }

    /// The maximum-likelihood alpha and rate, or `None` if the best rate is 0.
    fn most_likely(&self) -> Option<[f64; 2]> {
        let best_at = |log_rate: f64| {
            let rate = libm::exp(log_rate);
            let asinh = root_between(|z| self.excess([libm::sinh(z), rate])[0], -45.0, 45.0);
            [libm::sinh(asinh.unwrap_or(-45.0)), rate]
        };
        // Only rates near the inverse of the data's mean of f affect the likelihood.
        let middle = -libm::log(Self::moments(&self.data, [0.0; 2])[1]);
        let (low, high) = (middle - 25.0, middle + 12.0);
        let excess = |log_rate| self.excess(best_at(log_rate))[1];
        (excess(low) > 0.0).then(|| best_at(root_between(excess, low, high).unwrap_or(high)))
    }

    /// `own` is the power law's alpha, rate and log normaliser.
    fn against(
        &self,
        own: [f64; 3],
        model: &'static str,
        best: Option<[f64; 2]>,
        named: impl Fn([f64; 2]) -> Vec<(&'static str, f64)>,
    ) -> AlternativeDistribution {
        let theirs = best.map_or(own, |[alpha, rate]| {
            [alpha, rate, Self::moments(&self.support, [alpha, rate])[2]]
        });
        let ratio = |u: f64, f: f64| (theirs[0] - own[0]) * u + theirs[1] * f + theirs[2] - own[2];
        let total = |of: &dyn Fn(f64) -> f64| {
            self.data.iter().map(|&[u, f, count]| count * of(ratio(u, f))).sum::<f64>()
        };
        let (size, sum) = (total(&|_| 1.0), total(&|ratio| ratio));
        let spread = total(&|ratio| (ratio - sum / size).powi(2)).sqrt();
        let normalized = if spread > 0.0 { sum / spread } else { 0.0 };
        AlternativeDistribution {
            model: model.into(),
            parameters: pairs::owned(best.map_or_default(named)),
            log_likelihood_ratio: sum,
            normalized_ratio: Some(normalized),
            p_value: libm::erfc(normalized.abs() / std::f64::consts::SQRT_2),
        }
    }
}
