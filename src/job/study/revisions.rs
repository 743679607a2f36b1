//! Keeps a point's replicas to one revision of its draws, when its folders hold several.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::plan::Plan;
use crate::Result;
use crate::job::pieces::{Piece, Pieces};
use crate::support::split::Unit;

/// A folder's stored pieces, and the units that it is to hold.
pub(super) type Holding<'a> = (Pieces, &'a [Unit]);

/// Drops each point's growth of all revisions but one. A point keeps the latest revision in which the
/// folders have all its replicas. For any other, `choose` gets its index and its stored revisions.
pub(super) fn keep_one(
    plan: &Plan,
    folders: &mut [Holding],
    mut choose: impl FnMut(usize, &BTreeSet<u32>) -> Result<u32>,
) -> Result<()> {
    let mut by_point = vec![Vec::new(); plan.points.len()];
    for (pieces, units) in &*folders {
        for unit in units.iter().filter(|unit| !unit.is_theory) {
            by_point[unit.point].push((pieces, unit));
        }
    }
    let mut kept = HashMap::new();
    for (index, (point, units)) in plan.points.iter().zip(by_point).enumerate() {
        let holders = units.iter().map(|&(pieces, _)| pieces).dedup_by(|a, b| std::ptr::eq(*a, *b));
        let stored: BTreeSet<_> =
            holders.flat_map(|pieces| pieces.of(point.key)).filter_map(Piece::revision).collect();
        let replicas: u64 = units.iter().map(|(_, unit)| unit.replica_count()).sum();
        let is_finished = |&revision: &u32| {
            replicas == point.replicas && units.iter().all(|(all, unit)| all.cover(unit, revision))
        };
        if !stored.is_empty() {
            let finished = stored.iter().copied().rfind(is_finished);
            kept.insert(point.key, finished.map_or_else(|| choose(index, &stored), Ok)?);
        }
    }
    for (pieces, _) in folders {
        pieces.retain(|it| it.revision().is_none_or(|own| kept.get(&it.key) == Some(&own)));
    }
    Ok(())
}
