//! What a study consists of. Its folder keeps this as `study.json`, so a merge needs no other input.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::definition::StudyCommand;
use super::grid::Grid;
use super::points::PlannedPoint;
use super::{STORED_VERSION, Shard, Study, abbreviated_list};
use crate::job::model_job::{ModelJob, Work};
use crate::job::options::commands::MeasureList;
use crate::{Backend, Error, Monitor, Result, SamplerChoice, TailRange};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub format_version: u32,
    pub command: StudyCommand,
    pub model: String,
    #[serde(default)]
    pub title: String,
    /// The seed that the study gives to all points, or else the one drawn for those that need one.
    pub seed: Option<u64>,
    pub seed_is_drawn: bool,
    pub measures: MeasureList,
    pub tail: [Option<u64>; 2],
    /// Whether any point's continuum is random, as it is when nodes draw a fitness.
    pub draws: bool,
    /// Whether any point asks for a GPU for its main work, and whether any does for the continuum of `validate`.
    pub gpu: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gpu_for_theory: bool,
    pub shard: Option<Shard>,
    pub grid: Grid,
    pub points: Vec<PlannedPoint>,
    /// Whether it was read from a file that does not match its checksum.
    #[serde(skip)]
    pub is_edited: bool,
}

impl Study {
    pub(super) fn plan(&self, shard: Option<Shard>, monitor: &dyn Monitor) -> Result<Plan> {
        let [seed_is_drawn, draws, gpu, gpu_for_theory] = [false; 4].map(AtomicBool::new);
        let plan_point = |index| match self.point(index, monitor) {
            Ok(point) => {
                let ModelJob { model, growth, work, .. } = &point.job;
                let flag = if matches!(work, Work::Validate(_)) { &gpu_for_theory } else { &gpu };
                flag.fetch_or(point.job.continuum_backend() == Some(Backend::Gpu), Relaxed);
                gpu.fetch_or(growth.backend == Backend::Gpu, Relaxed);
                draws.fetch_or(model.definition.has_random_continuum(), Relaxed);
                seed_is_drawn.fetch_or(point.takes_drawn_seed, Relaxed);
                monitor.tick(0).map(|()| point.planned())
            }
            Err(error @ (Error::Interrupted | Error::Input { .. })) => Err(error),
            Err(error) => Ok(PlannedPoint {
                invalid: Some(crate::Spelling::CommandLine.apply(error)),
                ..Default::default()
            }),
        };
        let points = (0..self.grid.len()).into_par_iter().map(plan_point).collect::<Result<_>>()?;
        let [seed_is_drawn, draws, gpu] = [seed_is_drawn, draws, gpu].map(AtomicBool::into_inner);
        // All points share these options, and the first point may not parse.
        let first = (0..self.grid.len()).find_map(|index| self.job(index).ok());
        let (growth, work) = first.map_or_default(|job| (job.growth, Some(job.work)));
        let given = growth.seed.filter(|_| !self.grid.has_axis("seed"));
        let tail = if let Some(Work::Validate(it)) = work { it.tail } else { TailRange::default() };
        Ok(Plan {
            format_version: STORED_VERSION,
            command: self.command,
            model: self.model.clone(),
            title: self.title(),
            seed: if seed_is_drawn { Some(self.drawn_seed) } else { given },
            seed_is_drawn,
            measures: MeasureList(growth.measures),
            tail: [tail.xmin, tail.xmax],
            draws,
            gpu,
            gpu_for_theory: gpu_for_theory.into_inner(),
            shard,
            grid: self.grid.clone(),
            points,
            is_edited: false,
        })
    }

    /// Lets each point that leaves its sampler to `auto` go on with the one that it has in the stored
    /// plan. Returns `plan` with that change.
    pub(super) fn keep_samplers(
        &mut self,
        plan: Plan,
        stored: Option<&Plan>,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        // A key depends on the sampler, so a point whose sampler would change has lost its key.
        let mut lost: HashSet<_> =
            stored.iter().flat_map(|it| it.valid()).map(|(_, it)| it.key).collect();
        let open = (0..).zip(&plan.points).filter(|(_, point)| !lost.remove(&point.key));
        let open: Vec<usize> = open.map(|(index, _)| index).collect();
        if lost.is_empty() {
            return Ok(plan);
        }
        let is_stored = |study: &Self, index| {
            study.point(index, monitor).is_ok_and(|point| lost.contains(&point.key))
        };
        for index in open {
            monitor.tick(0)?;
            let is_auto =
                self.job(index).is_ok_and(|job| job.growth.sampler == SamplerChoice::Auto);
            if !is_auto {
                continue;
            }
            let is_found = SamplerChoice::ALL.iter().any(|sampler| {
                self.kept_samplers.insert(index, *sampler);
                is_stored(self, index)
            });
            if !is_found {
                self.kept_samplers.remove(&index);
            }
        }
        self.plan(plan.shard, monitor)
    }
}

impl Plan {
    pub fn valid(&self) -> impl Iterator<Item = (usize, &PlannedPoint)> {
        self.points.iter().enumerate().filter(|(_, point)| point.invalid.is_none())
    }

    pub fn keys(&self) -> Vec<u64> {
        self.points.iter().map(|point| point.key).collect()
    }

    pub fn needs_card(&self) -> bool {
        self.gpu || self.gpu_for_theory
    }

    /// How many tasks run at once on this many threads. A GPU takes one at a time.
    pub fn workers(&self, threads: u64) -> u64 {
        if self.gpu { 1 } else { threads }
    }

    /// Names each invalid point, with the reason.
    pub fn invalid(&self) -> impl Iterator<Item = String> {
        let named = |(index, point): (usize, &PlannedPoint)| {
            Some(format!("{}: {}", self.grid.name(index), point.invalid.as_ref()?))
        };
        self.points.iter().enumerate().filter_map(named)
    }

    /// Fails if the study must not start.
    pub fn check(&self, skip_invalid: bool, is_sharded: bool) -> Result<()> {
        let (invalid, all) = (self.invalid().count(), self.points.len());
        if invalid == all || invalid > 0 && !skip_invalid {
            let advice = "; skip_invalid = true in the study leaves them out";
            let advice = if invalid < all { advice } else { "" };
            return Err(Error::Parameter(format!(
                "{invalid} of the {all} points are invalid{advice}:\n  {}",
                abbreviated_list(self.invalid(), "\n  ")
            )));
        }
        let mut seen = HashMap::new();
        if let Some([a, b]) =
            self.valid().find_map(|(index, point)| Some([seen.insert(point.key, index)?, index]))
        {
            let [a, b] = [a, b].map(|point| self.grid.name(point));
            return Err(Error::Parameter(format!("two points are the same job: {a} and {b}")));
        }
        match is_sharded && self.seed_is_drawn {
            true => Err(Error::Parameter(
                "the shards must agree on a seed, so the study needs one, as in seed = 1".into(),
            )),
            false => Ok(()),
        }
    }

    /// Says why this plan cannot continue the `stored` one. It may only add points and replicas.
    pub fn conflict(&self, stored: &Self) -> Option<String> {
        let ours: HashMap<_, _> =
            self.valid().map(|(_, point)| (point.key, point.replicas)).collect();
        let share = |shard: Option<Shard>| {
            shard.map_or("the whole study".into(), |shard| format!("shard {shard}"))
        };
        if (&self.command, &self.model) != (&stored.command, &stored.model) {
            return Some(format!("another study, of {} {}", stored.command, stored.model));
        }
        if let Some(seed) = stored.seed.filter(|&seed| self.seed.is_some_and(|ours| ours != seed)) {
            return Some(format!("another study, with the seed {seed}"));
        }
        if self.shard != stored.shard {
            return Some(format!("{}, and this is {}", share(stored.shard), share(self.shard)));
        }
        let mut lost = stored.valid().filter(|(_, point)| {
            ours.get(&point.key).is_none_or(|&replicas| replicas < point.replicas)
        });
        lost.next().map(|(index, point)| match ours.contains_key(&point.key) {
            true => format!("a study with {} replicas, which can only be raised", point.replicas),
            false => format!("another study: since its point ({}) was run, that has left the grid, or an option or a file has changed", stored.grid.name(index)),
        })
    }

    /// Whether two shards are of one study.
    pub fn matches(&self, other: &Self) -> bool {
        let work = |point: &PlannedPoint| {
            let costs = (point.replica_cost, point.theory_cost);
            (point.key, point.replicas, costs, point.invalid.is_some())
        };
        (&self.command, &self.model, self.seed, self.draws)
            == (&other.command, &other.model, other.seed, other.draws)
            && self.measures == other.measures
            && self.grid == other.grid
            && self.tail == other.tail
            && self.points.iter().map(work).eq(other.points.iter().map(work))
            && self.shard.map(|shard| shard.count) == other.shard.map(|shard| shard.count)
    }
}
