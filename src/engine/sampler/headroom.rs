//! The level at which to bound a weight that drifts, so that the bounds last a while.

use crate::model::{DegreeSums, Term, Weight};

/// Above `level`, unless that is where it stood when bounds were last taken. `terms` are the nodes'.
pub(super) fn level_with_room(
    weight: &impl Weight,
    sums: &DegreeSums,
    [earlier, level]: [f64; 2],
    share: f64,
    terms: impl Iterator<Item = Term>,
) -> f64 {
    if weight.follows_size() {
        return weight.level(&DegreeSums {
            nodes: 2 * sums.nodes,
            degrees: 2 * sums.degrees,
            squares: 0,
        });
    }
    if level == earlier || earlier.is_nan() {
        return level;
    }
    // A level that wanders gets this share of what an average link has of it.
    let (weight, factor) =
        terms.fold((0.0, 0.0), |sums, term| (sums.0 + term.weight(level), sums.1 + term.factor));
    level + (share * weight / factor).max(0.0)
}
