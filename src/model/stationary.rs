//! The rate equation's steady state, and the constants that make it self-consistent under a capacity.
//!
//! P(k) = (w(k - 1) P(k - 1) + mu q_k) / (mu + w(k)), where q_k is the share of newcomers with k links.

use super::drawn::Class;
use super::{Constrained, DegreeSums, Links, Weight};
use crate::numeric::{quadrature, root_of_falling};

/// `(P(K = k), P(K >= k))` from the least degree on, without end, for a weight that is constant in time.
pub(crate) fn rows<W: Weight>(weight: W, m: f64, mu: f64) -> impl Iterator<Item = (f64, f64)> {
    let (level, links) = (weight.level(&DegreeSums::default()), Links::new(m));
    (u64::from(links.least)..).scan(1.0, move |at_least: &mut f64, degree| {
        let weight = weight.term(degree as f64).weight(level);
        let per_weight = 1.0 / (mu + weight);
        let born_above = links.share(degree + 1);
        let passing = *at_least - born_above;
        let row = (passing * mu * per_weight, *at_least);
        *at_least = passing * (weight * per_weight) + born_above;
        Some(row)
    })
}

/// The constant that stands for delta: the fixed one, or else the stationary one.
pub(crate) fn delta_of(model: Constrained) -> f64 {
    model.delta.unwrap_or_else(|| stationary_delta(model.m, &model.classes()))
}

impl Constrained {
    pub fn classes(self) -> Vec<Class> {
        vec![Class { share: 1.0, fitness: 1.0, capacity: self.capacity }]
    }
}

/// The delta at which the rate equation's own variance over mean is delta.
pub(crate) fn stationary_delta(m: f64, classes: &[Class]) -> f64 {
    let excess = |delta| {
        let (mean, variance) = moments(m, classes, delta, normaliser(m, classes, delta));
        variance / mean - delta
    };
    root_of_falling(excess, m, f64::MAX)
        .expect("variance over mean is positive at delta = 0, and grows slower than delta")
}

/// The mu at which the mean degree is 2m, for a fixed delta.
pub(crate) fn normaliser(m: f64, classes: &[Class], delta: f64) -> f64 {
    let excess = |mu| moments(m, classes, delta, mu).0 - 2.0 * m;
    let guess = classes
        .iter()
        .map(|class| 2.0 * class.share * class.fitness * (class.capacity + delta))
        .sum();
    root_of_falling(excess, guess, f64::MAX)
        .expect("as mu rises, the mean falls from the ceiling, which is above 2m, to m")
}

/// The mean and variance over all classes. A fitness divides mu.
fn moments(m: f64, classes: &[Class], delta: f64, mu: f64) -> (f64, f64) {
    let own = |class: &Class| {
        (
            class.share,
            mean_and_variance(
                Constrained { m, capacity: class.capacity, delta: Some(delta) },
                mu / class.fitness,
            ),
        )
    };
    let each: Vec<_> = classes.iter().map(own).collect();
    let mean: f64 = each.iter().map(|(share, (mean, _))| share * mean).sum();
    (
        mean,
        each.iter().map(|(share, (own, variance))| share * (variance + (own - mean).powi(2))).sum(),
    )
}

fn ceiling(model: Constrained) -> f64 {
    model.capacity + model.delta.unwrap_or_default()
}

/// Under a far ceiling, terms past this many are smooth enough to be integrated.
const SUMMED_TERMS: usize = 2000;
/// A share of the nodes that changes no moment.
const NEGLIGIBLE: f64 = 1e-60;

fn mean_and_variance(model: Constrained, mu: f64) -> (f64, f64) {
    let (m, ceiling) = (model.m.floor(), ceiling(model));
    let far = ceiling > 16.0 * SUMMED_TERMS as f64 + 64.0 * m;
    let terms = if far { SUMMED_TERMS } else { (ceiling - m).ceil() as usize };
    // Moments of the gain j = k - floor(m), as sums of P(K >= k) and (2j - 1) P(K >= k).
    let (mut gain, mut square, mut last) = (0.0, 0.0, 1.0);
    for (j, (_, at_least)) in rows(model, model.m, mu).enumerate().skip(1).take(terms) {
        gain += at_least;
        square += (2 * j - 1) as f64 * at_least;
        last = at_least;
        if last < NEGLIGIBLE {
            break;
        }
    }
    if far && last >= NEGLIGIBLE {
        // mu + k(B - k) = (k + r)(B + r - k), so P(K >= k) is a product of two ratios of gamma functions.
        // With y = x + (r - 1) / 2, ln Gamma(x + r) / Gamma(x) is r ln y - r (r^2 - 1) / 24 y^2 to within y^-4.
        let r = 2.0 * mu / (ceiling + (ceiling * ceiling + 4.0 * mu).sqrt());
        let log_share = |k: f64| {
            let (left, taken) = (ceiling - k + (r + 1.0) / 2.0, k + (r - 1.0) / 2.0);
            r * (libm::log(left / taken) + (r * r - 1.0) / 24.0 * (taken.powi(-2) - left.powi(-2)))
        };
        let (reached, at_start) = (m + terms as f64, log_share(m + terms as f64));
        let mut add = |k: f64, weight: f64| {
            let at_least = weight * last * libm::exp(log_share(k) - at_start);
            (gain, square) = (gain + at_least, square + (2.0 * (k - m) - 1.0) * at_least);
        };
        // By Euler-Maclaurin, the sum is the integral and a 24th of the slope at its start.
        let slope = [(reached + 1.0, 1.0 / 24.0), (reached, -1.0 / 24.0)];
        quadrature(reached + 0.5, ceiling, 1.25)
            .chain(slope)
            .for_each(|(k, weight)| add(k, weight));
    }
    (m + gain, square - gain * gain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_integrated_tail_equals_the_full_sum() {
        for (m, capacity) in [(3.0, 3e6), (1.5, 33e3), (400.0, 6e4)] {
            let model = Constrained { m, capacity, delta: Some(0.5) };
            let mu = normaliser(m, &model.classes(), 0.5);
            let (mut mean, mut square) = (0.0, 0.0);
            let all: Vec<_> = (m as u32..capacity as u32 + 2).zip(rows(model, m, mu)).collect();
            for (degree, (share, _)) in all.into_iter().rev() {
                mean += f64::from(degree) * share;
                square += f64::from(degree).powi(2) * share;
            }
            assert!((mean / m - 2.0).abs() < 3e-12, "{mean}");
            let variance = mean_and_variance(model, mu).1;
            assert!((variance / (square - mean * mean) - 1.0).abs() < 1e-9, "{variance}");
        }
    }
}
