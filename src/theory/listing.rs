//! How much of an endless tail theory lists.

use crate::{Distribution, Result, memory};

/// Degrees are listed as far as one node in N reaches. Past that, the list goes on to this length
/// or this share, whichever comes first.
const ROWS: usize = 100_000;
const LEAST_SHARE: f64 = 1e-30;

/// Lists a distribution from its `(P(K = k), P(K >= k))` for k = `first`, `first + 1`, and so on.
pub(super) fn list(
    first: u64,
    rows: impl Iterator<Item = (f64, f64)>,
    nodes: u64,
) -> Result<Distribution> {
    let mut masses = Vec::new();
    let mut beyond = 0.0;
    for (mass, at_least) in rows {
        let reached = at_least * nodes as f64 > 1.0;
        if !reached && (masses.len() >= ROWS || at_least < LEAST_SHARE) {
            beyond = at_least;
            break;
        }
        if masses.len().is_power_of_two() {
            require_rows(2.0 * masses.len() as f64)?;
        }
        masses.push(mass);
    }
    Ok(Distribution::of_masses(first, masses, beyond))
}

pub(super) fn require_rows(rows: f64) -> Result<()> {
    memory::require(rows * Distribution::BYTES_PER_BIN, || {
        format!("a distribution over {rows:.1e} degrees")
    })
}
