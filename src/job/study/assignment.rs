//! Divides a plan's work among shards and into tasks, by its estimated cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::definition::StudyCommand;
use super::plan::Plan;
use super::points::PlannedPoint;
use crate::support::split::{Unit, split};

/// A block of replicas costs at most this, in nanoseconds, or a small share of the replicas before it.
const BLOCK_COST: u64 = 100_000_000;
/// The limits on a task, in nanoseconds of one thread. A killed run loses the tasks under way.
const MOST_COST: u64 = 500_000_000;
const LEAST_COST: u64 = 5_000_000;
/// A GPU needs far more than a thread to be kept busy.
const GPU_COST: u64 = 2000 * MOST_COST;

impl Plan {
    pub fn cost(&self, unit: &Unit) -> u64 {
        let point = &self.points[unit.point];
        if unit.is_theory {
            point.theory_cost
        } else {
            point.replica_cost.saturating_mul(unit.replica_count())
        }
    }

    /// Lists the units of each shard. With `None`, one list has the whole study.
    ///
    /// Blocks go to the least loaded shard, the earliest replicas first and among them the costliest. A
    /// point's last block counts as if it were full, so raising the replicas moves no block. A merge
    /// repeats this to find each stored shard's own blocks, so this is part of the stored format.
    pub fn assign_units(&self, shards: Option<u64>) -> Vec<Vec<Unit>> {
        let mut units = Vec::new();
        for (index, point) in self.valid() {
            let unit =
                |is_theory, replicas| Unit { point: index, key: point.key, is_theory, replicas };
            units.extend((point.theory_cost > 0).then(|| unit(true, 0..point.replicas)));
            match shards {
                _ if point.replica_cost == 0 => {}
                None => units.push(unit(false, 0..point.replicas)),
                Some(_) => units.extend(blocks(point).map(|block| unit(false, block))),
            }
        }
        let Some(shards) = shards else { return vec![units] };
        units.sort_by_key(|unit| {
            (unit.replicas.start, Reverse(self.cost(unit)), unit.key, unit.is_theory)
        });
        let mut loads: BinaryHeap<_> =
            (0..shards as usize).map(|shard| Reverse((0u128, shard))).collect();
        let mut assigned = vec![Vec::new(); shards as usize];
        for mut unit in units {
            let Reverse((load, shard)) = &mut *loads.peek_mut().expect("there is a shard");
            *load += u128::from(self.cost(&unit));
            unit.replicas.end = unit.replicas.end.min(self.points[unit.point].replicas);
            assigned[*shard].push(unit);
        }
        assigned
    }

    /// The units that this plan's folder is to hold.
    pub fn own_units(&self) -> Vec<Unit> {
        self.assign_units(self.shard.map(|shard| shard.count))
            .swap_remove(self.shard.map_or(0, |shard| shard.index as usize))
    }

    /// Cuts and bundles units into tasks of about equal cost, enough for `workers` to end together.
    pub fn tasks(&self, units: Vec<Unit>, workers: u64) -> Vec<Vec<Unit>> {
        let total = units.iter().map(|unit| self.cost(unit)).fold(0, u64::saturating_add);
        // A study of years still has a bounded number of tasks.
        let most =
            if self.gpu { GPU_COST } else { (total / (16 * workers)).clamp(LEAST_COST, MOST_COST) }
                .max(total >> 20);
        split(units, |unit| self.cost(unit), most).collect()
    }

    /// The time that one thread takes for a task.
    pub fn seconds(&self, task: &[Unit]) -> f64 {
        task.iter().map(|unit| self.cost(unit) as f64 / 1e9).sum()
    }

    /// The time that this many threads take for all the tasks. Only a continuum uses several threads
    /// at once. Any other task goes to the first worker that is free, so few tasks leave threads idle.
    pub fn wall_seconds(&self, tasks: &[Vec<Unit>], threads: u64) -> f64 {
        let workers = self.workers(threads);
        if self.command == StudyCommand::Continuum {
            return tasks.iter().map(|task| self.seconds(task)).sum::<f64>() / workers as f64;
        }
        let mut ends = BinaryHeap::from(vec![Reverse(0u128); workers as usize]);
        for task in tasks {
            let Reverse(end) = &mut *ends.peek_mut().expect("there is a worker");
            *end += task.iter().map(|unit| u128::from(self.cost(unit))).sum::<u128>();
        }
        ends.into_iter().map(|Reverse(end)| end as f64 / 1e9).fold(0.0, f64::max)
    }
}

/// Cuts the replicas into blocks of growing size, so that few replicas are split and many make few blocks.
fn blocks(point: &PlannedPoint) -> impl Iterator<Item = Range<u64>> {
    let affordable = (BLOCK_COST / point.replica_cost).max(1);
    let from = move |first: u64| {
        let size =
            (first / 8).max(affordable.div_ceil(64).min(8)).min(affordable.max(first / 1024));
        (first < point.replicas).then_some(first..first + size)
    };
    std::iter::successors(from(0), move |block| from(block.end))
}
