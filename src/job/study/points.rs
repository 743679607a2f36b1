//! A grid point's job, its key, and what it will cost.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Study;
use crate::engine::growth::{Ensemble, StreamKey};
use crate::engine::theory::RateEquation;
use crate::job::model_job::{ModelJob, Work};
use crate::model::Scope;
use crate::{Method, Model, Monitor, Result, SamplerChoice};

/// What a stored plan keeps of a point. Its costs are in nanoseconds of one thread.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PlannedPoint {
    pub key: u64,
    pub replicas: u64,
    /// This is 0 where no networks are grown.
    pub replica_cost: u64,
    /// The cost of the continuum and the rate equation, which are never split. It is 0 without them.
    pub theory_cost: u64,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid: Option<String>,
}

pub(super) struct Point {
    pub job: ModelJob,
    /// A hash of all that the point's rows depend on, except for the number of replicas.
    pub key: u64,
    /// This is present if the work grows networks.
    pub ensemble: Option<Ensemble>,
    /// Whether it uses the study's drawn seed.
    pub takes_drawn_seed: bool,
}

impl Study {
    /// Makes every check that is quick and does not depend on the machine.
    pub(super) fn point(&self, index: usize, monitor: &dyn Monitor) -> Result<Point> {
        let mut job = self.job(index)?;
        let mut start = 0;
        match &job.start {
            None => job.reading.check_unused()?,
            Some(path) => {
                let network;
                (network, start) = self.starts.read(path, &job.reading, monitor)?;
                job.model = job.model.starting_from(network);
            }
        }
        let ModelJob { model, growth, work, .. } = &mut job;
        let grows = matches!(work, Work::Ensemble | Work::Validate(_));
        let is_random =
            grows || matches!(work, Work::Continuum(_)) && model.definition.has_random_continuum();
        let takes_drawn_seed = is_random && growth.seed.is_none();
        growth.seed = is_random.then(|| growth.seed.unwrap_or(self.drawn_seed));
        match work {
            Work::Ensemble => model.check_for_growth()?,
            Work::Validate(options) => {
                options.tail.check().and(model.check_scope(Scope::Continuum, "validate"))?
            }
            Work::Continuum(options) => {
                options.seed = growth.seed;
                crate::engine::continuum::check(model, growth.nodes, options, monitor)?;
            }
            Work::Theory(method) => {
                crate::engine::theory::check(model, growth.nodes, *method).map(drop)?
            }
            Work::Grow(_) | Work::Samplers(_) => unreachable!("no StudyCommand does this work"),
        }
        let ensemble = grows.then(|| Ensemble::without_memory_check(model, growth)).transpose()?;

        let algorithm = match (&ensemble, &*work) {
            (Some(ensemble), _) if ensemble.on_gpu => "gpu",
            (Some(ensemble), _) => stored_sampler(ensemble.sampler(), model).name(),
            (_, Work::Theory(method)) => method.name(),
            _ => "",
        };
        let beyond_process =
            model.parameters(Scope::ContinuumAlone).skip(model.parameters(Scope::Process).count());
        let replicas = if self.grid.has_axis("replicas") { growth.replicas } else { 0 };
        // Stored studies hold the hash of this text, so it must not change.
        let identity = format!(
            "{} {} {} {algorithm} {start} {replicas} {} {}",
            self.command,
            StreamKey::new(model, growth.seed.unwrap_or_default()).0,
            growth.nodes,
            beyond_process.map(|(name, value)| format!("{name}={value}")).join(","),
            growth.measures.iter().map(|measure| measure.key()).join(","),
        );
        Ok(Point { key: xxh3_64(identity.as_bytes()), job, ensemble, takes_drawn_seed })
    }
}

/// `edge-array` hands some jobs to `age-blocks`. Those have the same draws as ever, and keep their keys.
fn stored_sampler(sampler: SamplerChoice, model: &Model) -> SamplerChoice {
    match sampler {
        SamplerChoice::AgeBlocks if SamplerChoice::EdgeArray.obstacle(model).is_some() => {
            SamplerChoice::EdgeArray
        }
        _ => sampler,
    }
}

impl Point {
    pub fn planned(&self) -> PlannedPoint {
        let nanoseconds = |seconds: f64| (1e9 * seconds).ceil() as u64;
        let (ModelJob { growth, work, .. }, ensemble) = (&self.job, self.ensemble.as_ref());
        PlannedPoint {
            key: self.key,
            replicas: match work {
                Work::Continuum(options) => options.replicas.unwrap_or(1),
                Work::Theory(_) => 1,
                _ => growth.replicas,
            },
            replica_cost: nanoseconds(ensemble.map_or(0.0, Ensemble::seconds_per_replica)),
            theory_cost: nanoseconds(self.seconds_of_theory()),
            bytes: ensemble.map_or(0.0, Ensemble::bytes) as u64,
            invalid: None,
        }
    }

    /// Estimates from the sizes alone how long the point's theory takes on one thread.
    fn seconds_of_theory(&self) -> f64 {
        let ModelJob { model, growth, work, .. } = &self.job;
        let (nodes, m) = (growth.nodes as f64, model.process.m().unwrap_or(1.0));
        let (solving, bins) = model.definition.theory_cost(m, nodes);
        let per_node = if model.definition.has_random_continuum() { 3e-9 } else { 0.6e-9 };
        let finite = (nodes * (bins + 64.0)).min(RateEquation::MOST_UPDATES) * 0.4e-9;
        match work {
            Work::Continuum(options) => {
                solving + per_node * nodes * options.replicas.unwrap_or(1) as f64
            }
            Work::Theory(Method::Finite) => solving + finite,
            Work::Theory(_) => solving,
            Work::Validate(_) => {
                solving + per_node * nodes + if finite < 5.0 { finite } else { 0.0 }
            }
            Work::Ensemble | Work::Grow(_) | Work::Samplers(_) => 0.0,
        }
    }
}
