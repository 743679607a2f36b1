//! The rate equation at large N.

use super::listing;
use crate::model::stationary::{normaliser, rows};
use crate::model::{Constrained, Kernel, Links, Shape, Varied, Weight};
use crate::numeric::root_of_falling;
use crate::{Distribution, Error, Result};

/// A fixed weight's terms are summed up to this many, and integrated beyond.
const SUMMED_TERMS: usize = 20_000;

/// Of nodes in classes, each with its share, its weight and its mu. The mean degree must be 2m.
pub(super) fn distribution<W: Weight>(
    classes: impl IntoIterator<Item = (f64, W, f64)>,
    m: f64,
    nodes: u64,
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
    let mut distribution = listing::list(m as u64, std::iter::repeat_with(next), nodes)?;
    if distribution.unlisted.is_some() {
        // The listed bins alone would fall short of the mean that mu was chosen for.
        distribution.mean_degree = 2.0 * m;
    }
    Ok(distribution)
}

/// A fitness divides mu.
pub(super) fn of_varied(model: &Varied, delta: f64, nodes: u64) -> Result<Distribution> {
    let (m, classes) = (model.m, model.classes());
    if model.capacity.is_none() {
        let point = model.condensation_point();
        return distribution(
            classes
                .iter()
                .map(|class| (class.share, crate::model::Ba { m }, point / class.fitness)),
            m,
            nodes,
        );
    }
    let mu = normaliser(m, &classes, delta);
    let weight = |capacity| Constrained { m, capacity, delta: Some(delta) };
    distribution(
        classes.iter().map(|class| (class.share, weight(class.capacity), mu / class.fitness)),
        m,
        nodes,
    )
}

pub(super) fn of_kernel(kernel: &Kernel, nodes: u64) -> Result<Distribution> {
    let shape = kernel.steady_shape("large-N rate equation")?;
    let excess = |mu| 1.0 - 2.0 * kernel.m / mean_degree(kernel, mu);
    let mu = root_of_falling(excess, 1.01 * kernel.at(2.0 * kernel.m) / kernel.m, f64::MAX)
        .filter(|&mu| excess(mu).abs() < 1e-6);
    let mu = mu.ok_or_else(|| {
        Error::Undefined(
            "there is no large-N rate equation: no mu gives this weight the mean degree 2m".into(),
        )
    })?;
    let distribution = distribution([(1.0, kernel.clone(), mu)], kernel.m, nodes)?;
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
    // the weight is linear.
    const STEP: f64 = 1.0 / 256.0;
    let mut place = least + terms as f64 - 0.5;
    mean -= last / 2.0;
    while last * place > 1e-18 {
        let middle = place * libm::exp(STEP / 2.0);
        let power = middle * libm::log1p(mu / kernel.at(middle));
        if place > 1e18 {
            return mean + last * place / (power - 1.0).max(0.0);
        }
        let exponent = (1.0 - power) * STEP;
        mean += last
            * place
            * STEP
            * if exponent == 0.0 { 1.0 } else { libm::expm1(exponent) / exponent };
        (last, place) = (last * libm::exp(-power * STEP), place * libm::exp(STEP));
    }
    mean
}
