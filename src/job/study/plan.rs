//! What a study consists of. Its folder keeps this as `study.json`, so a merge needs no other input.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{STORED_VERSION, Shard, Study, some_of};
use crate::job::options::Work;
use crate::{Backend, Error, Measure, Monitor, Result, SamplerChoice};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub format_version: u32,
    pub command: String,
    pub model: String,
    #[serde(default)]
    pub title: String,
    /// The seed that the study gives to all points, or else the one drawn for those that need one.
    pub seed: Option<u64>,
    pub seed_is_drawn: bool,
    pub measures: Option<String>,
    pub tail: [Option<u64>; 2],
    /// Whether a continuum's nodes draw something, and whether any point asks for a GPU.
    pub draws: bool,
    pub gpu: bool,
    pub shard: Option<Shard>,
    pub grid: Grid,
    pub points: Vec<Planned>,
    /// Whether it was read from a file that does not match its checksum.
    #[serde(skip)]
    pub is_edited: bool,
}

/// Costs are in nanoseconds of one thread.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Planned {
    pub key: u64,
    pub replicas: u64,
    /// 0 where no networks are grown.
    pub replica_cost: u64,
    /// Of the continuum and the rate equation, which are not cut. 0 where there are none.
    pub theory_cost: u64,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid: Option<String>,
}

impl Study {
    pub(super) fn plan(&self, shard: Option<Shard>, monitor: &dyn Monitor) -> Result<Plan> {
        let look = |index| match self.point(index, monitor) {
            Ok(point) => {
                let on_gpu = point.job.growth.backend == Backend::Gpu
                    || matches!(point.job.work, Work::Continuum(how) if how.backend == Backend::Gpu);
                monitor.tick(0).map(|()| {
                    (
                        point.planned(),
                        [
                            point.takes_drawn_seed,
                            point.job.model.definition.has_random_continuum(),
                            on_gpu,
                        ],
                    )
                })
            }
            Err(error @ (Error::Interrupted | Error::Input { .. })) => Err(error),
            Err(error) => {
                Ok((Planned { invalid: Some(error.to_string()), ..Planned::default() }, [false; 3]))
            }
        };
        let (points, traits): (Vec<_>, Vec<_>) =
            (0..self.grid.len()).into_par_iter().map(look).collect::<Result<_>>()?;
        let [seed_is_drawn, draws, gpu] =
            [0, 1, 2].map(|which| traits.iter().any(|traits| traits[which]));
        let options = self.options(0)?;
        let given = options
            .count(crate::Count::SEED)
            .unwrap_or_default()
            .filter(|_| self.grid.0.iter().all(|axis| axis.name != "seed"));
        let tail = options.tail()?;
        Ok(Plan {
            format_version: STORED_VERSION,
            command: self.command.clone(),
            model: self.model.clone(),
            title: self.title(),
            seed: if seed_is_drawn { Some(self.drawn_seed) } else { given },
            seed_is_drawn,
            measures: options.text("measures").map(String::from),
            tail: [tail.xmin, tail.xmax],
            draws,
            gpu,
            shard,
            grid: self.grid.clone(),
            points,
            is_edited: false,
        })
    }

    /// Lets each point that leaves its sampler to `auto` go on with the one that it was begun with.
    pub(super) fn keep_samplers(&mut self, stored: &Plan, monitor: &dyn Monitor) -> Result<()> {
        let keys: HashSet<_> = stored.valid().map(|(_, point)| point.key).collect();
        let is_stored = |study: &Self, index| {
            study.point(index, monitor).is_ok_and(|point| keys.contains(&point.key))
        };
        for index in 0..self.grid.len() {
            monitor.tick(0)?;
            if self.options(index)?.text("sampler").is_some_and(|name| name != "auto")
                || is_stored(self, index)
            {
                continue;
            }
            let is_found = SamplerChoice::ALL.iter().any(|sampler| {
                self.kept_samplers.insert(index, sampler.name().into());
                is_stored(self, index)
            });
            if !is_found {
                self.kept_samplers.remove(&index);
            }
        }
        Ok(())
    }
}

impl Plan {
    pub fn valid(&self) -> impl Iterator<Item = (usize, &Planned)> {
        self.points.iter().enumerate().filter(|(_, point)| point.invalid.is_none())
    }

    pub fn measures(&self) -> Result<Vec<Measure>> {
        self.measures.as_deref().map_or(Ok(Vec::new()), Measure::parse_list)
    }

    /// How many tasks run at once on this many threads. A GPU takes one at a time.
    pub fn workers(&self, threads: u64) -> u64 {
        if self.gpu { 1 } else { threads }
    }

    /// Each invalid point, with the reason.
    pub fn invalid(&self) -> impl Iterator<Item = String> {
        let named = |(index, point): (usize, &Planned)| {
            Some(format!("{}: {}", self.grid.name(index), point.invalid.as_ref()?))
        };
        self.points.iter().enumerate().filter_map(named)
    }

    /// Fails if the study must not start.
    pub fn check(&self, skip_invalid: bool, is_shared: bool) -> Result<()> {
        let (invalid, all) = (self.invalid().count(), self.points.len());
        if invalid == all || invalid > 0 && !skip_invalid {
            let advice = if invalid < all {
                "; skip_invalid = true in the study leaves them out"
            } else {
                ""
            };
            return Err(Error::Parameter(format!(
                "{invalid} of the {all} points are invalid{advice}:\n  {}",
                some_of(self.invalid(), "\n  ")
            )));
        }
        let mut seen = HashMap::new();
        if let Some([a, b]) =
            self.valid().find_map(|(index, point)| Some([seen.insert(point.key, index)?, index]))
        {
            return Err(Error::Parameter(format!(
                "two points are the same job: {} and {}",
                self.grid.name(a),
                self.grid.name(b)
            )));
        }
        match is_shared && self.seed_is_drawn {
            true => Err(Error::Parameter(
                "the shards must agree on a seed, so the study needs one, as in seed = 1".into(),
            )),
            false => Ok(()),
        }
    }

    /// Why a folder that holds `stored` cannot go on as this plan. It can gain points and replicas.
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
        let work = |plan: &Self| {
            plan.points
                .iter()
                .map(|point| {
                    let costs = [point.replica_cost, point.theory_cost];
                    (point.key, point.replicas, costs, point.invalid.is_some())
                })
                .collect_vec()
        };
        (&self.command, &self.model, self.seed, self.draws)
            == (&other.command, &other.model, other.seed, other.draws)
            && self.measures().ok() == other.measures().ok()
            && self.grid == other.grid
            && self.tail == other.tail
            && work(self) == work(other)
            && self.shard.map(|shard| shard.count) == other.shard.map(|shard| shard.count)
    }
}
