//! The rate equation at large N.

use super::listing::{self, Reach};
use crate::model::stationary::{normaliser, rows};
use crate::model::{Constrained, Degrees, Kernel, Links, Shape, Varied, Weight};
use crate::{Distribution, Error, Result};

/// A fixed weight's terms are summed up to this many, and integrated beyond.
const SUMMED_TERMS: usize = 20_000;

/// Of nodes in classes, each with its share, its weight and its mu. The mean degree must be 2m.
pub(super) fn distribution<W: Weight>(
    classes: impl IntoIterator<Item = (f64, W, f64)>,
    m: f64,
    reach: Reach,
) -> Result<Distribution> {
    let mut classes: Vec<_> =
        classes.into_iter().map(|(share, weight, mu)| (share, rows(weight, m, mu))).collect();
    let next = || {
        let mut sum = (0.0, 0.0);
        // A class that has run out takes no more time.
        classes.retain_mut(|(share, rows)| {
            let (mass, at_least) = rows.next().unwrap_or_default();
            sum = (sum.0 + *share * mass, sum.1 + *share * at_least);
            at_least > 1e-200
        });
        sum
    };
    let mut distribution = listing::list(m as u64, std::iter::repeat_with(next), reach)?;
    if distribution.unlisted.is_some() {
        // The listed bins alone would fall short of the mean that mu was chosen for.
        distribution.mean_degree = 2.0 * m;
    }
    Ok(distribution)
}

/// A fitness divides mu.
pub(super) fn of_varied(model: &Varied, delta: f64, reach: Reach) -> Result<Distribution> {
    let (m, classes) = (model.m, model.classes());
    if model.capacity.is_none() {
        let point = model.condensation_point();
        return distribution(
            classes
                .iter()
                .map(|class| (class.share, crate::model::Ba { m }, point / class.fitness)),
            m,
            reach,
        );
    }
    let mu = normaliser(m, &classes, delta);
    let weight = |capacity| Constrained { m, capacity, delta: Some(delta) };
    distribution(
        classes.iter().map(|class| (class.share, weight(class.capacity), mu / class.fitness)),
        m,
        reach,
    )
}

pub(super) fn of_kernel(kernel: &Kernel, reach: Reach) -> Result<Distribution> {
    let shape = kernel.steady_shape(Degrees::Whole)?;
    let mu = kernel.solve_mu(|mu| mean_degree(kernel, mu)).ok_or_else(|| {
        Error::Undefined(
            "there is no large-N rate equation: no mu gives this weight the mean degree 2m".into(),
        )
    })?;
    let distribution = distribution([(1.0, kernel.clone(), mu)], kernel.m, reach)?;
    if matches!(shape, Shape::Ceiling(_)) && distribution.unlisted.is_none() {
        kernel.vet(distribution.last_degree() as f64)?;
    }
    Ok(distribution)
}

/// The least degree, plus P(K >= k) for each k above it.
fn mean_degree(kernel: &Kernel, mu: f64) -> f64 {
    let least = f64::from(Links::new(kernel.m).least);
    let (mut mean, mut last, terms) = (least, 0.0, SUMMED_TERMS + 50 * least as usize);
    for (_, at_least) in rows(kernel.clone(), kernel.m, mu).skip(1).take(terms) {
        (mean, last) = (mean + at_least, at_least);
        if at_least < 1e-40 {
            return mean;
        }
    }
    // From here P(K >= k) falls as a power of k - 1/2 over each short step, as it does for good if
    // the weight is linear. Steps lengthen as that power settles.
    let (mut place, mut step, mut earlier) = (least + terms as f64 - 0.5, 1.0 / 256.0, 0.0);
    mean -= last / 2.0;
    while last * place > 1e-18 {
        let middle = place * libm::exp(step / 2.0);
        let power = middle * libm::log1p(mu / kernel.at(middle));
        if place > 1e18 {
            return mean + last * place / (power - 1.0).max(0.0);
        }
        let exponent = (1.0 - power) * step;
        mean += last
            * place
            * step
            * if exponent == 0.0 { 1.0 } else { libm::expm1(exponent) / exponent };
        (last, place) = (last * libm::exp(-power * step), place * libm::exp(step));
        let drift = (power - std::mem::replace(&mut earlier, power)).abs() * step;
        step = (step * if drift < 1e-8 { 1.5 } else { 0.5 }).clamp(1.0 / 256.0, 0.25);
    }
    mean
}
