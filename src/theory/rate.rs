//! The rate equation at large N: P(k) = (w(k - 1) P(k - 1) + mu q_k) / (mu + w(k)), where q_k is the
//! share of newcomers that bring k links.

use super::listing;
use crate::model::{DegreeSums, Links, Weight};
use crate::{Distribution, Result};

/// `(P(K = k), P(K >= k))` from the least degree on, without end, for a weight that is constant in time.
pub(super) fn rows(weight: &impl Weight, m: f64, mu: f64) -> impl Iterator<Item = (f64, f64)> {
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

/// `mu` must be the one that makes the mean degree 2m.
pub(super) fn distribution(
    weight: &impl Weight,
    m: f64,
    mu: f64,
    nodes: u64,
) -> Result<Distribution> {
    let mut distribution = listing::list(m as u64, rows(weight, m, mu), nodes)?;
    if distribution.unlisted.is_some() {
        // The listed bins alone would fall short of the mean that mu was chosen for.
        distribution.mean_degree = 2.0 * m;
    }
    Ok(distribution)
}
