//! Does units of work, here or in another process.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Study;
use super::pieces::{Content, Piece, Theory};
use super::plan::Plan;
use super::points::Point;
use super::shard::Unit;
use crate::analysis::Theories;
use crate::engine::growth::{Ensemble, grow_together};
use crate::job::options::{ModelJob, Work};
use crate::model::Scope;
use crate::{Distribution, Error, Monitor, Record, Result, Run};

/// In nanoseconds of one thread: the most work that a kill should cost, and the least that is worth a task.
const MOST_COST: u64 = 500_000_000;
const LEAST_COST: u64 = 5_000_000;
/// A GPU needs far more than a thread to be kept busy.
const GPU_COST: u64 = 2000 * MOST_COST;
const MOST_GPU_UNITS: usize = 4096;

impl Plan {
    /// Cuts and bundles units into tasks of about equal cost, enough for `workers` to end together.
    pub fn tasks(&self, mut units: Vec<Unit>, workers: u64) -> Vec<Vec<Unit>> {
        let total = units.iter().map(|unit| self.cost(unit)).fold(0, u64::saturating_add);
        // A study of years still has a bounded number of tasks.
        let most =
            if self.gpu { GPU_COST } else { (total / (16 * workers)).clamp(LEAST_COST, MOST_COST) }
                .max(total >> 20);
        units.sort_by_key(|unit| Reverse(self.cost(&Unit { replicas: 0..1, ..*unit }) / most));
        let (mut tasks, mut room) = (Vec::<Vec<Unit>>::new(), 0);
        for unit in units {
            let (all, each) = (unit.replicas.clone(), self.points[unit.point].replica_cost);
            let size = if unit.is_theory { all.end } else { (most / each).max(1) };
            for first in all.clone().step_by(size as usize) {
                let part = Unit { replicas: first..all.end.min(first + size), ..unit };
                if self.cost(&part) > room || tasks[tasks.len() - 1].len() == MOST_GPU_UNITS {
                    tasks.push(Vec::new());
                    room = most;
                }
                room = room.saturating_sub(self.cost(&part));
                tasks.last_mut().expect("one was begun").push(part);
            }
        }
        tasks
    }

    /// The time that one thread takes for a task.
    pub fn seconds(&self, task: &[Unit]) -> f64 {
        task.iter().map(|unit| self.cost(unit) as f64 / 1e9).sum()
    }

    /// The time that this many threads take for all the tasks. Only a continuum uses several threads
    /// at once. Any other task goes to the first worker that is free, so few tasks leave threads idle.
    pub fn wall_seconds(&self, tasks: &[Vec<Unit>], threads: u64) -> f64 {
        let workers = self.workers(threads);
        if self.command == "continuum" {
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

/// A unit as far as it gets before the GPU's share of its task.
enum Begun {
    Done(Content),
    Ensemble(Box<Ensemble>),
    Continuum(Box<ModelJob>),
}

impl Study {
    /// A point's own failure is a piece like any other. What is on a GPU shares its submissions.
    pub(super) fn work(&self, units: &[Unit], monitor: &dyn Monitor) -> Result<Vec<Piece>> {
        let begun: Vec<_> = units.iter().map(|unit| self.begin(unit, monitor)).try_collect()?;
        let (mut ensembles, mut continua) = (Vec::new(), Vec::new());
        for one in &begun {
            match one {
                Begun::Ensemble(ensemble) => ensembles.push(&**ensemble),
                Begun::Continuum(job) => {
                    if let Work::Continuum(how) = job.work {
                        continua.push((job.model.clone(), job.growth.nodes, how));
                    }
                }
                Begun::Done(_) => {}
            }
        }
        let mut harvests = grow_together(&ensembles, monitor)?.into_iter();
        let mut records = crate::continua(&continua, monitor)?.into_iter();
        let piece = |(unit, begun): (&Unit, Begun)| {
            let content = match begun {
                Begun::Done(content) => content,
                Begun::Ensemble(_) => {
                    or_failure(harvests.next().expect("each has one").map(Content::Growth))?
                }
                Begun::Continuum(_) => {
                    or_failure(records.next().expect("each has one").map(of_record))?
                }
            };
            Ok(Piece { key: unit.key, replicas: unit.replicas.clone(), content })
        };
        units.iter().zip(begun).map(piece).collect()
    }

    fn begin(&self, unit: &Unit, monitor: &dyn Monitor) -> Result<Begun> {
        monitor.tick(0)?;
        let Point { job, key, ensemble, .. } = self.point(unit.point, monitor)?;
        if key != unit.key {
            return Err(Error::Study(format!(
                "a file that the point ({}) reads has changed",
                self.grid.name(unit.point)
            )));
        }
        let ModelJob { model, growth, work } = &job;
        let content = match (work, ensemble) {
            (Work::Continuum(_), _) => return Ok(Begun::Continuum(job.into())),
            (Work::Theory(method), _) => {
                crate::theory(model, growth.nodes, *method, monitor).map(of_record)
            }
            (Work::Validate(how), _) if unit.is_theory => {
                let mut run = Run::new("validate", model, Scope::Continuum, growth.nodes);
                (run.seed, run.replicas) = (growth.seed, Some(growth.replicas));
                Theories::new(model, growth, how.backend, &mut run, monitor)
                    .map(|(theories, _)| of_theories(theories, &run))
            }
            (_, ensemble) => match ensemble
                .expect("the rest grow")
                .share(unit.replicas.clone(), matches!(work, Work::Validate(_)))
            {
                Ok(share) if share.on_gpu => return Ok(Begun::Ensemble(share.into())),
                share => share.and_then(|share| share.grow(None, monitor)).map(Content::Growth),
            },
        };
        or_failure(content).map(Begun::Done)
    }
}

fn or_failure(content: Result<Content>) -> Result<Content> {
    match content {
        Err(error) if !matches!(error, Error::Interrupted | Error::Gpu(_)) => {
            Ok(Content::Failure(error.to_string()))
        }
        other => other,
    }
}

fn of_record(Record { run, result, .. }: Record<Distribution>) -> Content {
    of_theories(Theories { continuum: Some(result), ..Theories::default() }, &run)
}

fn of_theories(mut distributions: Theories, run: &Run) -> Content {
    distributions.continuum = distributions.continuum.map(Distribution::without_derived);
    let resolved = run.auto.first().and_then(|name| run.parameter(name));
    Content::Theory(Theory { distributions, resolved, normaliser: run.normaliser }.into())
}
