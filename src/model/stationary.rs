//! The rate equation's steady state, and the constants that make it self-consistent under a capacity.
//!
//! P(k) = (w(k - 1) P(k - 1) + mu q_k) / (mu + w(k)), where q_k is the share of newcomers with k links.

use super::drawn::Class;
use super::{Constrained, DegreeSums, Links, Weight};
use crate::numeric::{quadrature, try_root_of_falling};
use crate::{Monitor, Result};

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
pub(crate) fn delta_of(model: Constrained, monitor: &dyn Monitor) -> Result<f64> {
    model.delta.map_or_else(|| stationary_delta(model.m, &model.classes(), monitor), Ok)
}

impl Constrained {
    pub fn classes(self) -> Vec<Class> {
        vec![Class { share: 1.0, fitness: 1.0, capacity: self.capacity }]
    }
}

/// The delta at which the rate equation's own variance over mean is delta.
pub(crate) fn stationary_delta(m: f64, classes: &[Class], monitor: &dyn Monitor) -> Result<f64> {
    let excess = |delta| -> Result<f64> {
        let mu = normaliser(m, classes, delta, monitor)?;
        let (mean, variance) = moments(m, classes, delta, mu, monitor)?;
        Ok(variance / mean - delta)
    };
    Ok(try_root_of_falling(excess, m, f64::MAX)?
        .expect("variance over mean is positive at delta = 0, and grows slower than delta"))
}

/// The mu at which the mean degree is 2m, for a fixed delta.
pub(crate) fn normaliser(
    m: f64,
    classes: &[Class],
    delta: f64,
    monitor: &dyn Monitor,
) -> Result<f64> {
    let excess = |mu| moments(m, classes, delta, mu, monitor).map(|(mean, _)| mean - 2.0 * m);
    let guess = classes
        .iter()
        .map(|class| 2.0 * class.share * class.fitness * (class.capacity + delta))
        .sum();
    Ok(try_root_of_falling(excess, guess, f64::MAX)?
        .expect("as mu rises, the mean falls from the ceiling, which is above 2m, to m"))
}

/// The mean and variance over all classes. A fitness divides mu.
fn moments(
    m: f64,
    classes: &[Class],
    delta: f64,
    mu: f64,
    monitor: &dyn Monitor,
) -> Result<(f64, f64)> {
    let own = |class: &Class| {
        let model = Constrained { m, capacity: class.capacity, delta: Some(delta) };
        monitor.tick(0).map(|()| (class.share, mean_and_variance(model, mu / class.fitness)))
    };
    let each: Vec<_> = classes.iter().map(own).collect::<Result<_>>()?;
    let mean: f64 = each.iter().map(|(share, (mean, _))| share * mean).sum();
    let spread =
        each.iter().map(|(share, (own, variance))| share * (variance + (own - mean).powi(2)));
    Ok((mean, spread.sum()))
}

/// Under a far ceiling, the terms that are more than this many from both ends are smooth enough to
/// be integrated.
const SUMMED_TERMS: usize = 2000;
/// The most terms that the moments of one class are summed from.
pub(super) const MOST_TERMS: usize = 4 * SUMMED_TERMS;
/// A share of the nodes that changes no moment.
const NEGLIGIBLE: f64 = 1e-60;

fn mean_and_variance(model: Constrained, mu: f64) -> (f64, f64) {
    let (m, ceiling) = (model.m.floor(), model.capacity + model.delta.unwrap_or_default());
    let all_terms = (ceiling - m).ceil();
    let far = all_terms > MOST_TERMS as f64;
    let terms = if far { SUMMED_TERMS } else { all_terms as usize };
    // Moments of the gain j = k - floor(m), as sums of P(K >= k) and (2j - 1) P(K >= k).
    let (mut gain, mut square, mut last) = (0.0, 0.0, 1.0);
    let mut add = |j: f64, at_least: f64| {
        (gain, square) = (gain + at_least, square + (2.0 * j - 1.0) * at_least);
    };
    for (j, (_, at_least)) in rows(model, model.m, mu).enumerate().skip(1).take(terms) {
        add(j as f64, at_least);
        last = at_least;
        if last < NEGLIGIBLE {
            break;
        }
    }
    if far && last >= NEGLIGIBLE {
        // mu + k(B - k) = (k + r)(B + r - k), so P(K >= k) is a product of two ratios of gamma functions.
        // With y = x + (r - 1) / 2, ln Gamma(x + r) / Gamma(x) is r ln y - r (r^2 - 1) / 24 y^2 to within y^-4.
        let r = 2.0 * mu / (ceiling + (ceiling * ceiling + 4.0 * mu).sqrt());
        let log_share = |j: f64| {
            let (left, taken) = (ceiling - m - j + (r + 1.0) / 2.0, m + j + (r - 1.0) / 2.0);
            r * (libm::log(left / taken) + (r * r - 1.0) / 24.0 * (taken.powi(-2) - left.powi(-2)))
        };
        let (edge, middle) = (SUMMED_TERMS as f64, all_terms / 2.0);
        let at_edge = log_share(edge);
        let at_least = |j: f64| last * libm::exp(log_share(j) - at_edge);
        // By Euler-Maclaurin, from each end to the middle: the integral and a 24th of the slope.
        let slope = [(edge + 1.0, 1.0 / 24.0), (edge, -1.0 / 24.0)];
        for (distance, weight) in quadrature(edge + 0.5, middle, 1.25).chain(slope) {
            for j in [distance, all_terms - distance] {
                add(j, weight * at_least(j));
            }
        }
        let mut share = at_least(all_terms - edge);
        for j in (0..=SUMMED_TERMS).map(|step| all_terms - edge + step as f64) {
            add(j, share);
            let weight = (m + j) * (ceiling - m - j);
            share *= weight / (mu + weight);
        }
    }
    (m + gain, square - gain * gain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_integrated_tail_equals_the_full_sum() {
        for (m, capacity) in [(3.0, 3e6), (1.5, 8100.0), (400.0, 6e4), (1e5, 200_001.0), (1e4, 3e4)]
        {
            let model = Constrained { m, capacity, delta: Some(0.5) };
            let mu = normaliser(m, &model.classes(), 0.5, &crate::Silent).unwrap();
            let (mut mean, mut square, mut spread) = (0.0, 0.0, 0.0);
            let all: Vec<_> = (m as u32..capacity as u32 + 2).zip(rows(model, m, mu)).collect();
            for (degree, (share, _)) in all.into_iter().rev() {
                mean += f64::from(degree) * share;
                square += f64::from(degree).powi(2) * share;
                spread += (f64::from(degree) - 2.0 * m).powi(2) * share;
            }
            assert!((mean / m - 2.0).abs() < 3e-12, "{mean}");
            let variance = mean_and_variance(model, mu).1;
            // A narrow distribution's variance is a small difference of two large sums.
            let tolerance = f64::max(1e-9 * variance, 1e-13 * square);
            assert!((variance - spread).abs() < tolerance, "{variance}");
        }
    }
}
