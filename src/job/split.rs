//! Splits work into tasks. Executors, shards and the threads of a study all get their work as these units.

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// This bounds the size of one submission to a GPU.
const MOST_UNITS_IN_TASK: usize = 4096;

/// Some replicas of a grid point, or the point's theory. An ensemble by itself is one point.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Unit {
    pub point: usize,
    /// A hash of the point's job, which shows whether a worker has read the same input.
    pub key: u64,
    pub is_theory: bool,
    /// Theory has all the replicas, because their number decides which rate equation is affordable.
    pub replicas: Range<u64>,
}

/// Cuts and groups units into tasks that cost at most `most`, unless one replica or a theory costs
/// more by itself. Such long tasks come first, so that the workers end at about the same time.
pub(super) fn split(
    mut units: Vec<Unit>,
    cost: impl Fn(&Unit) -> u64,
    most: u64,
) -> Vec<Vec<Unit>> {
    let cost_of_one = |unit: &Unit| cost(&Unit { replicas: 0..1, ..*unit });
    units.sort_by_key(|unit| Reverse(cost_of_one(unit) / most));
    let (mut tasks, mut room) = (Vec::<Vec<Unit>>::new(), 0);
    for unit in units {
        let all = unit.replicas.clone();
        let size = if unit.is_theory { all.end } else { (most / cost_of_one(&unit)).max(1) };
        for first in all.clone().step_by(size as usize) {
            let part = Unit { replicas: first..all.end.min(first + size), ..unit };
            if cost(&part) > room || tasks[tasks.len() - 1].len() == MOST_UNITS_IN_TASK {
                tasks.push(Vec::new());
                room = most;
            }
            room = room.saturating_sub(cost(&part));
            tasks.last_mut().expect("a task was begun").push(part);
        }
    }
    tasks
}
