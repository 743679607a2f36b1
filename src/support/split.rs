//! Splits work into tasks. Threads, executors and shards all get their work as these units.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::locked;
use crate::Result;

/// This bounds the size of one submission to a GPU.
const MOST_UNITS_IN_TASK: usize = 4096;

/// Some replicas of a grid point, or the point's theory. An ensemble by itself is one point.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub point: usize,
    /// A hash of the point's job, which shows whether a worker has read the same input.
    pub key: u64,
    pub is_theory: bool,
    /// Theory has all the replicas, because their number decides which rate equation is affordable.
    pub replicas: Range<u64>,
}

impl Unit {
    /// Replicas of an ensemble by itself.
    pub fn of_ensemble(key: u64, replicas: Range<u64>) -> Self {
        Self { point: 0, key, is_theory: false, replicas }
    }

    pub fn replica_count(&self) -> u64 {
        self.replicas.end - self.replicas.start
    }
}

/// Cuts and groups units into tasks that cost at most `most`, unless one replica or a theory costs
/// more by itself. Such long tasks come first, so that the workers end at about the same time.
pub(crate) fn split(
    mut units: Vec<Unit>,
    cost: impl Fn(&Unit) -> u64 + Copy,
    most: u64,
) -> impl Iterator<Item = Vec<Unit>> {
    let cost_of_one = move |unit: &Unit| cost(&Unit { replicas: 0..1, ..*unit });
    units.sort_by_key(|unit| Reverse(cost_of_one(unit) / most));
    let parts = units.into_iter().flat_map(move |unit| {
        let Range { start, end } = unit.replicas;
        let size = if unit.is_theory { end } else { (most / cost_of_one(&unit)).max(1) };
        let part = move |first| Unit { replicas: first..end.min(first + size), ..unit };
        (start..end).step_by(size as usize).map(part)
    });
    parts.peekable().batching(move |parts| {
        let mut task = vec![parts.next()?];
        let mut room = most.saturating_sub(cost(&task[0]));
        while let Some(part) =
            parts.next_if(|it| cost(it) <= room && task.len() < MOST_UNITS_IN_TASK)
        {
            room -= cost(&part);
            task.push(part);
        }
        Some(task)
    })
}

/// Has some threads of the current pool take the tasks in turn, until one fails. Each works on a
/// state of its own, and those are returned.
pub(crate) fn on_threads<S: Send>(
    tasks: impl Iterator<Item = Vec<Unit>> + Send,
    threads: usize,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &[Unit]) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let waiting = Mutex::new(Some(tasks));
    let next = || locked(&waiting).as_mut()?.next();
    let worker = |_| {
        let mut state = new_state();
        while let Some(task) = next() {
            work(&mut state, &task).inspect_err(|_| *locked(&waiting) = None)?;
        }
        Ok(state)
    };
    (0..threads).into_par_iter().with_max_len(1).map(worker).collect()
}
