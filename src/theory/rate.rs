//! The rate equation at large N.

use super::conservation::check_links;
use super::listing::{self, Reach};
use crate::model::drawn::Class;
use crate::model::stationary::{normaliser, rows};
use crate::model::{Ba, Constrained, Degrees, Kernel, Links, Shape, Varied, Weight};
use crate::{Distribution, Error, Monitor, Result};

const NAME: &str = "large-N rate equation";
/// A fixed weight's terms are summed up to this many, and integrated beyond.
const SUMMED_TERMS: usize = 20_000;
/// The check of the links sums this many unlisted terms, and trusts the integral of the rest this far.
const CHECKED_TERMS: usize = 200;
const TAIL_ACCURACY: f64 = 0.01;

pub(super) fn of_ba(model: Ba, reach: Reach, monitor: &dyn Monitor) -> Result<Distribution> {
    distribution(&[(1.0, model, 2.0)], |_, degree| degree, model.m, reach, monitor)
}

/// A fitness divides mu.
pub(super) fn of_varied(
    model: &Varied,
    delta: f64,
    reach: Reach,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let (m, classes) = (model.m, model.fine_classes());
    if model.capacity.is_some() {
        return of_capacities(m, &classes, delta, reach, monitor);
    }
    let point = model.condensation_point();
    let class = |class: &Class| (class.share, Ba { m }, point / class.fitness);
    distribution(&Vec::from_iter(classes.iter().map(class)), |_, degree| degree, m, reach, monitor)
}

pub(super) fn of_capacities(
    m: f64,
    classes: &[Class],
    delta: f64,
    reach: Reach,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let mu = normaliser(m, classes, delta, monitor)?;
    let class = |&Class { share, fitness, capacity }: &Class| {
        (share, Constrained { m, capacity, delta: Some(delta) }, mu / fitness)
    };
    let weight_at = |model: &Constrained, degree| model.term(degree).weight(model.capacity + delta);
    distribution(&Vec::from_iter(classes.iter().map(class)), weight_at, m, reach, monitor)
}

pub(super) fn of_kernel(
    kernel: &Kernel,
    reach: Reach,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    kernel.vet(kernel.m.floor())?;
    let shape = kernel.steady_shape(Degrees::Whole)?;
    let mu = kernel.solve_mu(|mu| mean_degree(kernel, mu), monitor)?.ok_or_else(|| {
        Error::Undefined(
            "there is no large-N rate equation: no mu gives this weight the mean degree 2m".into(),
        )
    })?;
    let distribution =
        distribution(&[(1.0, kernel.clone(), mu)], Kernel::at, kernel.m, reach, monitor)?;
    if matches!(shape, Shape::Ceiling(_)) && distribution.unlisted.is_none() {
        kernel.vet(distribution.last_degree() as f64)?;
    }
    Ok(distribution)
}

/// Of nodes in classes, each with its share, its weight and its mu. `weight_at` gives a weight at a
/// real degree. Fails unless the mean degree is 2m.
fn distribution<W: Weight + Clone>(
    classes: &[(f64, W, f64)],
    weight_at: impl Fn(&W, f64) -> f64,
    m: f64,
    reach: Reach,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let mut open: Vec<_> = classes
        .iter()
        .map(|class @ (_, weight, mu)| (class, rows(weight.clone(), m, *mu)))
        .collect();
    // The first degree that no row has been taken of, and the mean degree as a sum of P(K >= k).
    let (mut next_degree, mut mean) = (m.floor(), m.floor() - 1.0);
    let next_row = || {
        let mut sum = (0.0, 0.0);
        // A class that has run out takes no more time.
        open.retain_mut(|((share, ..), rows)| {
            let (mass, at_least) = rows.next().unwrap_or_default();
            sum = (sum.0 + share * mass, sum.1 + share * at_least);
            at_least > 1e-200
        });
        (next_degree, mean) = (next_degree + 1.0, mean + sum.1);
        sum
    };
    let mut distribution =
        listing::list_theory(NAME, m as u64, std::iter::repeat_with(next_row), reach, monitor)?;

    let mut unlisted = 0.0;
    for ((share, weight, mu), rows) in open {
        let shares = rows.map(|(_, at_least)| share * at_least);
        unlisted += sum_of_ccdf(shares, next_degree, CHECKED_TERMS, |k| mu / weight_at(weight, k));
        monitor.tick(0)?;
    }
    check_links(NAME, mean + unlisted, 2.0 * m, TAIL_ACCURACY * unlisted)?;
    if distribution.unlisted.is_some() {
        // The listed bins alone would fall short of the mean that mu was chosen for.
        distribution.mean_degree = 2.0 * m;
    }
    Ok(distribution)
}

/// The least degree, plus P(K >= k) for each k above it.
fn mean_degree(kernel: &Kernel, mu: f64) -> f64 {
    let least = f64::from(Links::new(kernel.m).least);
    let shares = rows(kernel.clone(), kernel.m, mu).skip(1).map(|(_, at_least)| at_least);
    let terms = SUMMED_TERMS + 50 * least as usize;
    least + sum_of_ccdf(shares, least + 1.0, terms, |degree| mu / kernel.at(degree))
}

/// The sum of `shares`, which are P(K >= k) from the degree `first` on. So many `terms` are summed.
/// The rest are integrated, by the ratio of mu to the weight at each real degree.
fn sum_of_ccdf(
    shares: impl Iterator<Item = f64>,
    first: f64,
    terms: usize,
    mu_over_weight: impl Fn(f64) -> f64,
) -> f64 {
    let (mut sum, mut last) = (0.0, 0.0);
    for at_least in shares.take(terms) {
        (sum, last) = (sum + at_least, at_least);
        if at_least < 1e-40 {
            return sum;
        }
    }
    // From here P(K >= k) falls as a power of k - 1/2 over each short step, as it does for good if
    // the weight is linear. Steps lengthen as that power settles.
    let (mut place, mut step, mut earlier) = (first + terms as f64 - 1.5, 1.0 / 256.0, 0.0);
    sum -= last / 2.0;
    while last * place > 1e-18 {
        let middle = place * libm::exp(step / 2.0);
        let power = middle * libm::log1p(mu_over_weight(middle));
        if place > 1e18 {
            return sum + last * place / (power - 1.0).max(0.0);
        }
        let exponent = (1.0 - power) * step;
        sum += last
            * place
            * step
            * if exponent == 0.0 { 1.0 } else { libm::expm1(exponent) / exponent };
        (last, place) = (last * libm::exp(-power * step), place * libm::exp(step));
        let drift = (power - std::mem::replace(&mut earlier, power)).abs() * step;
        // Where the hubs that hold most links meet a cutoff, the shortest steps are needed.
        let shortest = if last * place * drift > 1e-8 * sum { 1.0 / 8192.0 } else { 1.0 / 256.0 };
        step = (step * if drift < 1e-8 { 1.5 } else { 0.5 }).clamp(shortest, 0.25);
    }
    sum
}
