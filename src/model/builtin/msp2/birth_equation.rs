//! MSP-2's birth degree k0(t), from the integral equation that ties it to all earlier nodes.
//!
//! With x = ln(t / 2), f the self-aging weight and K(k0, s) the mean field's solution,
//!
//! k0(x) = A + beta (e^-x f(K(1, x)) + integral over y from 0 to x of e^(y - x) f(K(k0(y), x - y))).

use super::{BirthTable, MeanField, Msp2};
use crate::support::numeric::root_of_falling;

/// Romberg's method on the trapezoid rule at three spacings. What error is left, a few parts in 1e8,
/// is mostly that of interpolating the table.
pub(super) fn birth_table(model: Msp2, nodes: u64) -> BirthTable {
    let (spacing, cells) = (BirthTable::SPACING, BirthTable::entries(nodes).div_ceil(2));
    let solve =
        |split: usize| by_trapezoids(model, 2.0 * spacing / split as f64, split * cells + 1);
    let ((coarse, middle), fine) = rayon::join(|| (solve(1), solve(2)), || solve(4));
    let fourth_order = |coarse: &[f64], fine: &[f64], entry: usize| {
        fine[2 * entry] + (fine[2 * entry] - coarse[entry]) / 3.0
    };
    let correction = |even: usize| {
        (fourth_order(&middle, &fine, even) - fourth_order(&coarse, &middle, even / 2)) / 15.0
    };
    // The coarse grid has only the even entries. The correction is small and smooth, so an odd
    // entry takes the mean of its neighbours'.
    let entry = |index: usize| {
        let (below, above) = (index - index % 2, index + index % 2);
        fourth_order(&middle, &fine, index) + (correction(below) + correction(above)) / 2.0
    };
    BirthTable::new((0..=2 * cells).map(entry).collect())
}

fn by_trapezoids(model: Msp2, spacing: f64, entries: usize) -> Vec<f64> {
    let field = MeanField::new(&model);
    let ages = (0..entries).map(|steps| steps as f64 * spacing);
    let shares: Vec<_> = ages.map(|age| (age, libm::exp(-age))).collect();
    let attraction = |start: f64, steps: usize| {
        let (age, share) = shares[steps];
        model.beta * share * model.attraction(field.degree(start, age))
    };
    let mut degrees = vec![model.local_links() + attraction(1.0, 0)];
    for now in 1..entries {
        let inner: f64 = (1..now).map(|born| attraction(degrees[born], now - born)).sum();
        let older = attraction(1.0, now) + spacing * (attraction(degrees[0], now) / 2.0 + inner);
        let known = model.local_links() + older;
        // The newborn's own half trapezoid makes the step implicit.
        let excess = |own: f64| (known - own) + spacing / 2.0 * attraction(own, 0);
        degrees.push(root_of_falling(excess, known, f64::MAX).unwrap_or(known));
    }
    degrees
}
