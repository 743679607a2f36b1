//! The level at which to bound a weight that drifts, so that the bounds last a while.

use crate::model::{DegreeSums, Term, Weight};

/// A level with headroom above `level`, or `level` itself if it has not moved since the bounds were
/// last computed at `earlier`. `terms` yields each node's term.
pub(super) fn level_with_headroom(
    weight: &impl Weight,
    sums: &DegreeSums,
    [earlier, level]: [f64; 2],
    share: f64,
    terms: impl Iterator<Item = Term>,
) -> f64 {
    if weight.follows_size() {
        let doubled = DegreeSums { nodes: 2 * sums.nodes, degrees: 2 * sums.degrees, squares: 0 };
        return weight.level(&doubled);
    }
    if level == earlier || earlier.is_nan() {
        return level;
    }
    // A fluctuating level gets this share of the mean weight per link as headroom.
    let (weight, factor) =
        terms.fold((0.0, 0.0), |sums, term| (sums.0 + term.weight(level), sums.1 + term.factor));
    level + (share * weight / factor).max(0.0)
}
