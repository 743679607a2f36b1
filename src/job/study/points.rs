//! A grid point's job, its key, and what it will cost.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::plan::Planned;
use super::{Study, inputs};
use crate::engine::growth::{Ensemble, StreamKey};
use crate::engine::theory::RateEquation;
use crate::job::options::{ModelJob, Options, Work};
use crate::model::Scope;
use crate::{Method, Monitor, Network, Result};

/// The start graphs that have been read, with digests of their edges, by their path and options.
#[derive(Default)]
pub(super) struct Starts(Mutex<HashMap<String, (Arc<Network>, u64)>>);

impl Starts {
    fn read(
        &self,
        path: &str,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<(Arc<Network>, u64)> {
        let (reading, mut known) =
            (options.reading()?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let key = format!("{path} {reading:?}");
        if !known.contains_key(&key) {
            let network = reading.network(path, monitor)?;
            let digest = inputs::digest(&network);
            known.insert(key.clone(), (network.into(), digest));
        }
        Ok(known[&key].clone())
    }

    /// About the most memory that reading and holding them takes.
    pub fn bytes(&self) -> f64 {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = |network: &Network| 100 * network.node_count() + 40 * network.edge_count();
        known.values().map(|(network, _)| bytes(network) as f64).sum()
    }
}

pub(super) struct Point {
    pub job: ModelJob,
    /// A hash of all that its rows depend on, but for the number of replicas.
    pub key: u64,
    /// For work that grows networks.
    pub ensemble: Option<Ensemble>,
    /// Whether it uses the study's drawn seed.
    pub takes_drawn_seed: bool,
}

impl Study {
    /// Makes every check that is quick and does not depend on the machine.
    pub(super) fn point(&self, index: usize, monitor: &dyn Monitor) -> Result<Point> {
        let options = self.options(index)?;
        let mut job = ModelJob::new(&self.model, &options)?;
        let mut start = 0;
        match options.text("start") {
            None => options.reading()?.check_unused()?,
            Some(path) => {
                let network;
                (network, start) = self.starts.read(path, &options, monitor)?;
                job.model = job.model.starting_from(network);
            }
        }
        let ModelJob { model, growth, work } = &mut job;
        let grows = matches!(work, Work::Ensemble | Work::Validate(_));
        let is_random =
            grows || matches!(work, Work::Continuum(_)) && model.definition.has_random_continuum();
        let takes_drawn_seed = is_random && growth.seed.is_none();
        growth.seed = is_random.then(|| growth.seed.unwrap_or(self.drawn_seed));
        match work {
            Work::Ensemble => model.check_for_growth()?,
            Work::Validate(how) => {
                how.tail.check().and(model.check_scope(Scope::Continuum, "validate"))?
            }
            Work::Continuum(how) => {
                how.seed = growth.seed;
                crate::engine::continuum::check(model, growth.nodes, *how, monitor)?;
            }
            Work::Theory(method) => {
                crate::engine::theory::check(model, growth.nodes, *method).map(drop)?
            }
            Work::Grow | Work::Samplers(_) => unreachable!("a study has none of these"),
        }
        let ensemble = grows.then(|| Ensemble::without_memory_check(model, growth)).transpose()?;

        let way = match (&ensemble, &*work) {
            (Some(ensemble), _) if ensemble.on_gpu => "gpu",
            (Some(ensemble), _) => ensemble.sampler().name(),
            (_, Work::Theory(method)) => method.name(),
            _ => "",
        };
        let beyond_process =
            model.parameters(Scope::ContinuumAlone).skip(model.parameters(Scope::Process).count());
        let replicas = if self.grid.0.iter().any(|axis| axis.name == "replicas") {
            growth.replicas
        } else {
            0
        };
        let identity = format!(
            "{} {} {} {way} {start} {replicas} {} {}",
            self.command,
            StreamKey::new(model, growth.seed.unwrap_or_default()).0,
            growth.nodes,
            beyond_process.map(|(name, value)| format!("{name}={value}")).join(","),
            growth.measures.iter().map(|measure| measure.key()).join(","),
        );
        Ok(Point { key: xxh3_64(identity.as_bytes()), job, ensemble, takes_drawn_seed })
    }
}

impl Point {
    pub fn planned(&self) -> Planned {
        let nanoseconds = |seconds: f64| (1e9 * seconds).ceil() as u64;
        let ModelJob { growth, work, .. } = &self.job;
        Planned {
            key: self.key,
            replicas: match work {
                Work::Continuum(how) => how.replicas.unwrap_or(1),
                Work::Theory(_) => 1,
                _ => growth.replicas,
            },
            replica_cost: nanoseconds(
                self.ensemble.as_ref().map_or(0.0, Ensemble::seconds_per_replica),
            ),
            theory_cost: nanoseconds(self.seconds_of_theory()),
            bytes: self.ensemble.as_ref().map_or(0.0, Ensemble::bytes) as u64,
            invalid: None,
        }
    }

    /// The work that grows no network, on one thread. It is a guess from the sizes alone.
    fn seconds_of_theory(&self) -> f64 {
        let ModelJob { model, growth, work } = &self.job;
        let (nodes, m) = (growth.nodes as f64, model.process.m().unwrap_or(1.0));
        let (solving, bins) = model.definition.theory_cost(m, nodes);
        let per_node = if model.definition.has_random_continuum() { 3e-9 } else { 0.6e-9 };
        let finite = (nodes * (bins + 64.0)).min(RateEquation::MOST_UPDATES) * 0.4e-9;
        match work {
            Work::Continuum(how) => solving + per_node * nodes * how.replicas.unwrap_or(1) as f64,
            Work::Theory(Method::Finite) => solving + finite,
            Work::Theory(_) => solving,
            Work::Validate(_) => {
                solving + per_node * nodes + if finite < 5.0 { finite } else { 0.0 }
            }
            _ => 0.0,
        }
    }
}
