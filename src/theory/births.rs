//! MSP-2's birth degree k0(t), from the integral equation that ties it to all earlier nodes.
//!
//! With x = ln(t / 2), f the self-aging weight and K(k0, s) the mean field's solution,
//!
//! k0(x) = A + beta (e^-x f(K(1, x)) + integral over y from 0 to x of e^(y - x) f(K(k0(y), x - y))).

use crate::model::Msp2;
use crate::model::msp2::{BirthTable, MeanField};
use crate::numeric::root_of_falling;

/// The trapezoid rule at two spacings, extrapolated to an error of fourth order.
pub(super) fn birth_table(model: Msp2, nodes: u64) -> BirthTable {
    let entries = BirthTable::entries(nodes);
    let (coarse, fine) = rayon::join(
        || by_trapezoids(model, BirthTable::SPACING, entries),
        || by_trapezoids(model, BirthTable::SPACING / 2.0, 2 * entries - 1),
    );
    let pairs = std::iter::zip(coarse, fine.into_iter().step_by(2));
    BirthTable::new(pairs.map(|(coarse, fine)| fine + (fine - coarse) / 3.0).collect())
}

fn by_trapezoids(model: Msp2, spacing: f64, entries: usize) -> Vec<f64> {
    let field = MeanField::new(&model);
    let ages = (0..entries).map(|steps| steps as f64 * spacing);
    let shares: Vec<_> = ages.map(|age| (age, libm::exp(-age))).collect();
    let appeal = |start: f64, steps: usize| {
        let (age, share) = shares[steps];
        model.beta * share * model.appeal(field.degree(start, age))
    };
    let mut degrees = vec![model.local_links() + appeal(1.0, 0)];
    for now in 1..entries {
        let inner: f64 = (1..now).map(|born| appeal(degrees[born], now - born)).sum();
        let older = appeal(1.0, now) + spacing * (appeal(degrees[0], now) / 2.0 + inner);
        let known = model.local_links() + older;
        // The newborn's own half trapezoid makes the step implicit.
        let excess = |own: f64| (known - own) + spacing / 2.0 * appeal(own, 0);
        degrees.push(root_of_falling(excess, known, f64::MAX).unwrap_or(known));
    }
    degrees
}
