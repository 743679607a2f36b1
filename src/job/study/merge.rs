//! Joins the shards of a study.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::folder::{Folder, PLAN};
use super::plan::Plan;
use super::{StudyOutcome, abbreviated_list, results, revisions};
use crate::job::pieces::{Pieces, as_json};
use crate::{Error, Monitor, Result};

/// Writes into `output` the finished study that the folders of all its shards make up. If any is
/// missing, repeated, cut short or from another study, the error names them all and nothing is written.
pub fn merge(
    shards: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    monitor: &dyn Monitor,
) -> Result<StudyOutcome> {
    let (start, mut faults) = (Instant::now(), Vec::new());
    let mut open =
        |path| plan_of(path, monitor).map_err(|error| faults.push(error.to_string())).ok();
    // Shards of one study have one plan, so each distinct plan is kept once, with its shards.
    let mut studies: Vec<(Plan, Vec<(&Path, u64)>)> = Vec::new();
    for (path, plan) in shards.iter().filter_map(|path| Some((path.as_ref(), open(path.as_ref())?)))
    {
        let member = (path, plan.shard.map_or(0, |shard| shard.index));
        match studies.iter_mut().find(|(known, _)| known.matches(&plan)) {
            Some((_, members)) => members.push(member),
            None => studies.push((plan, vec![member])),
        }
    }
    studies.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    let mut pieces = Pieces::default();
    if let Some(((plan, members), others)) = studies.split_first() {
        let foreign = others.iter().flat_map(|(_, members)| members);
        faults.extend(foreign.map(|(path, _)| {
            format!(
                "{path:?} is from another study than {:?}, or has other points, replicas or shards",
                members[0].0
            )
        }));
        faults.extend(gather(plan, members, &mut pieces, monitor)?);
        if !plan.describes(&pieces) {
            faults.push(format!("{:?} does not describe the stored work", members[0].0.join(PLAN)));
        }
    }
    if !faults.is_empty() || studies.is_empty() {
        let faults = abbreviated_list(faults, "\n  ");
        return Err(Error::Study(format!("the shards cannot be merged:\n  {faults}")));
    }

    let plan = Plan { shard: None, ..studies.swap_remove(0).0 };
    let folder = Folder::to_write(output.as_ref(), monitor)?;
    folder.adopt(&plan, folder.plan()?.as_ref())?;
    let mut superseded = folder.parts();
    for batch in pieces.batches(&plan.keys()) {
        let json: Vec<_> = plan.points[batch]
            .par_iter()
            .flat_map_iter(|point| pieces.of(point.key).iter().map(as_json))
            .collect();
        let part = folder.save(&json)?;
        superseded.retain(|earlier| *earlier != part);
    }
    // A part that cannot be removed does no harm, since pieces that repeat are skipped.
    superseded.iter().for_each(|part| drop(std::fs::remove_file(part)));
    Ok(results::write(plan, pieces, &folder, monitor)?.timed(start))
}

/// A merge has no study file to compare a shard's plan with, so it takes only one that is unchanged.
fn plan_of(shard: &Path, monitor: &dyn Monitor) -> Result<Plan> {
    match Folder::to_read(shard, monitor)?.plan()? {
        None => Err(Error::Study(format!("{shard:?} holds no study"))),
        Some(Plan { is_edited: true, .. }) => Err(Error::Study(format!(
            "{:?} has been edited or damaged; undo that, or run the shard's sweep again",
            shard.join(PLAN)
        ))),
        Some(plan) => Ok(plan),
    }
}

/// Takes each shard's own pieces, and returns what is wrong with the set.
fn gather(
    plan: &Plan,
    members: &[(&Path, u64)],
    pieces: &mut Pieces,
    monitor: &dyn Monitor,
) -> Result<Vec<String>> {
    let (assigned, mut faults) =
        (plan.assign_units(plan.shard.map(|shard| shard.count)), Vec::new());
    let (count, mut by_index) = (assigned.len(), BTreeMap::<u64, Vec<&Path>>::new());
    members.iter().for_each(|&(path, index)| by_index.entry(index).or_default().push(path));
    let missing = (0..count as u64).filter(|index| !by_index.contains_key(index));
    let missing = missing.map(|index| format!("{index}/{count}")).collect_vec();
    match missing.len() {
        0 => {}
        1 => faults.push(format!("shard {} is missing", missing[0])),
        _ => faults.push(format!("shards {} are missing", abbreviated_list(missing, ", "))),
    }
    monitor.begin("merge", by_index.len() as u64);
    let mut holdings = Vec::new();
    for (&index, paths) in &by_index {
        if paths.len() > 1 {
            let paths = paths.iter().map(|path| format!("{path:?}")).join(" and ");
            faults.push(format!("shard {index}/{count} is repeated: it is given as {paths}"));
        }
        let stored = Folder::to_read(paths[0], monitor)?.pieces(monitor)?;
        holdings.push((stored, &assigned[index as usize][..]));
        monitor.tick(1)?;
    }
    let mut mixed = Vec::new();
    revisions::keep_one(plan, &mut holdings, |point, stored| {
        mixed.extend((stored.len() > 1).then(|| plan.grid.name(point)));
        Ok(stored.last().copied().unwrap_or_default())
    })?;
    for ((index, paths), (mut stored, units)) in by_index.iter().zip(holdings) {
        let keys = units.iter().map(|unit| unit.key);
        let failed = keys.filter(|&key| stored.failure(key).is_some()).collect_vec();
        let missing =
            stored.take(units, pieces).into_iter().filter(|unit| !failed.contains(&unit.key));
        let cost = |sum: f64, unit| sum + plan.cost(&unit) as f64;
        let share = missing.fold(0.0, cost) / units.iter().cloned().fold(0.0, cost);
        if share > 0.0 {
            let left = (100.0 * share).ceil();
            faults.push(format!("shard {index}/{count}, in {:?}, is cut short, with {left}% to go; run its sweep again", paths[0]));
        }
    }
    // The shards of the earlier revision have just been listed as cut short.
    if !faults.is_empty() && !mixed.is_empty() {
        let (why, points) =
            ("versions of netgrow with different seeded draws", abbreviated_list(mixed, "; "));
        faults.insert(
            0,
            format!("these points were grown by {why}, and only the latest counts: {points}"),
        );
    }
    Ok(faults)
}
