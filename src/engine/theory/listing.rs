//! How much of an endless tail theory lists.

use super::conservation::check_nodes;
use crate::support::memory;
use crate::{Distribution, Monitor, Result};

const LEAST_SHARE: f64 = 1e-30;

/// Degrees are listed as far as one node in `nodes` reaches. Past that, the list goes on to `rows` or to
/// the least share, whichever comes first.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub nodes: u64,
    pub rows: usize,
    /// Whether to check the links in the unlisted tail too, which takes far longer than a few rows.
    pub checks_tail: bool,
}

impl Reach {
    pub fn usual(nodes: u64) -> Self {
        Self { nodes, rows: 100_000, checks_tail: true }
    }
}

/// Lists a distribution from its `(P(K = k), P(K >= k))` for k = `first`, `first + 1`, and so on.
pub(crate) fn list(
    first: u64,
    rows: impl Iterator<Item = (f64, f64)>,
    reach: Reach,
) -> Result<Distribution> {
    let (masses, beyond) = take_rows(rows, reach)?;
    Ok(Distribution::of_masses(first, masses, beyond))
}

/// The same for a theory, whose rows may be slow to come and must account for every node.
pub(super) fn list_theory(
    theory: &str,
    first: u64,
    rows: impl Iterator<Item = (f64, f64)>,
    reach: Reach,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let (masses, beyond) = take_rows(rows.take_while(|_| !monitor.interrupted()), reach)?;
    monitor.tick(0)?;
    check_nodes(theory, masses.iter().sum::<f64>() + beyond)?;
    Ok(Distribution::of_masses(first, masses, beyond))
}

/// The P(K = k) that are listed, and the share of the nodes beyond them.
fn take_rows(rows: impl Iterator<Item = (f64, f64)>, reach: Reach) -> Result<(Vec<f64>, f64)> {
    let mut masses = Vec::new();
    let mut beyond = 0.0;
    for (mass, at_least) in rows {
        let reached = at_least * reach.nodes as f64 > 1.0;
        if !reached && (masses.len() >= reach.rows || at_least < LEAST_SHARE) {
            beyond = at_least;
            break;
        }
        if masses.len().is_power_of_two() {
            require_rows(2.0 * masses.len() as f64)?;
        }
        masses.push(mass);
    }
    Ok((masses, beyond))
}

pub(crate) fn require_rows(rows: f64) -> Result<()> {
    memory::require(rows * Distribution::BYTES_PER_BIN, || {
        format!("a distribution over {rows:.1e} degrees")
    })
}
