//! The rate equation at large N: P(K > k) = P(K >= k) w(k) / (mu + w(k)).

use super::listing;
use crate::model::{DegreeSums, Weight};
use crate::{Distribution, Result};

/// `(P(K = k), P(K >= k))` from k = m on, without end, for a weight that is constant in time.
pub(super) fn rows(weight: &impl Weight, m: u32, mu: f64) -> impl Iterator<Item = (f64, f64)> {
    let level = weight.level(&DegreeSums::default());
    (u64::from(m)..).scan(1.0, move |at_least: &mut f64, degree| {
        let weight = weight.term(degree as f64).weight(level);
        let per_weight = 1.0 / (mu + weight);
        let row = (*at_least * mu * per_weight, *at_least);
        *at_least *= weight * per_weight;
        Some(row)
    })
}

/// `mu` must be the one that makes the mean degree 2m.
pub(super) fn distribution(
    weight: &impl Weight,
    m: u32,
    mu: f64,
    nodes: u64,
) -> Result<Distribution> {
    let mut distribution = listing::list(m.into(), rows(weight, m, mu), nodes)?;
    if distribution.unlisted.is_some() {
        // The listed bins alone would fall short of the mean that mu was chosen for.
        distribution.mean_degree = 2.0 * f64::from(m);
    }
    Ok(distribution)
}
