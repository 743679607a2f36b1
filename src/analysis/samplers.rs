//! Times every sampler on a model, and tests each one's distribution against the reference's.

use std::time::Instant;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::permutation::Features;
use crate::data::histogram::Moments;
use crate::engine::growth::{Ensemble, seed_or_fresh};
use crate::model::Scope;
use crate::{
    Count, Error, GrowthOptions, Model, Monitor, Record, Result, Run, SamplerChoice, Spread, Timing,
};

/// The samplers' costs on one model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SamplerBenchmark {
    /// The timings, ordered by size and then by sampler.
    pub samplers: Vec<SamplerTiming>,
    /// The samplers that did not run.
    #[serde(rename = "unserved")]
    pub skipped: Vec<SkippedSampler>,
}

/// One sampler at one size.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SamplerTiming {
    /// The name that `--sampler` takes.
    pub name: String,
    /// The size of each network.
    pub nodes: u64,
    /// The mean time on one thread, from starting a network to having its histogram.
    pub ns_per_edge: f64,
    /// Its standard deviation between two or more replicas.
    pub ns_per_edge_sd: Option<f64>,
    /// The most memory that one network's arrays took.
    pub bytes: u64,
    /// The Fenwick tree's time over this one's, if that ran.
    pub speed_over_fenwick: Option<f64>,
    /// The p-value of the test that its degrees are distributed as the Fenwick tree's are.
    pub p_value: Option<f64>,
    /// Whether `auto` picks it for an ensemble of this size.
    pub auto: bool,
}

/// A sampler that cannot serve the job.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedSampler {
    /// The name that `--sampler` takes.
    pub name: String,
    /// The size that it cannot serve, or none if it cannot serve the model.
    pub nodes: Option<u64>,
    /// The reason why it did not run.
    pub reason: String,
}

/// Grows `replicas` networks of each size with every sampler that serves the model, on one thread.
///
/// ```
/// let model = "ba --m 2".parse()?;
/// let timings = netgrow::samplers(&model, &[100, 1000], 4, Some(7), &netgrow::Silent)?.result.samplers;
/// assert_eq!((timings[0].name.as_str(), timings.len()), ("fenwick", 14));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn samplers(
    model: &Model,
    sizes: &[u64],
    replicas: u64,
    seed: Option<u64>,
    monitor: &dyn Monitor,
) -> Result<Record<SamplerBenchmark>> {
    let (start, seed) = (Instant::now(), seed_or_fresh(seed));
    model.check_for_growth()?;
    let sizes: Vec<_> = sizes.iter().copied().sorted().dedup().collect();
    let largest = Count::NODES.check(sizes.last().copied().unwrap_or(0))?;
    let ensemble = |nodes, sampler| {
        Ensemble::new(
            model,
            &GrowthOptions { sampler, ..super::seeded_growth(nodes, replicas, seed) },
        )
    };
    // Every size is checked before any is timed.
    let picks: Vec<_> =
        sizes.iter().map(|&nodes| ensemble(nodes, SamplerChoice::Auto)).try_collect()?;

    let mut benchmark = SamplerBenchmark { samplers: Vec::new(), skipped: Vec::new() };
    let mut serving = Vec::new();
    for &sampler in SamplerChoice::ALL {
        match sampler.obstacle(model) {
            Some(reason) => benchmark.skip(sampler, None, reason),
            None => serving.push(sampler),
        }
    }
    for (&nodes, pick) in std::iter::zip(&sizes, picks) {
        let mut reference: Option<SamplerRun> = None;
        for &sampler in &serving {
            let timed = ensemble(nodes, sampler).and_then(|ensemble| {
                monitor.begin(sampler.name(), nodes * replicas);
                // Each sampler has its own replica numbers, so that the samples are independent.
                let first = sampler as u64 * Count::REPLICAS.most;
                match SamplerRun::run(&ensemble, first, replicas, monitor) {
                    Err(Error::SamplerStalls) => Err(Error::SamplerStalls),
                    other => Ok(other),
                }
            });
            let timing = match timed {
                Ok(timing) => timing?,
                Err(refusal) => {
                    benchmark.skip(sampler, Some(nodes), refusal);
                    continue;
                }
            };
            let (cost, bytes) = (timing.ns_per_edge, timing.bytes as u64);
            let p_value =
                reference.as_ref().map(|fenwick| fenwick.features.p_value(&timing.features, seed));
            if sampler == SamplerChoice::Fenwick {
                reference = Some(timing);
            }
            let fenwick_cost = reference.as_ref().map(|fenwick| fenwick.ns_per_edge.mean);
            benchmark.samplers.push(SamplerTiming {
                name: sampler.name().into(),
                nodes,
                ns_per_edge: cost.mean,
                ns_per_edge_sd: cost.sd,
                bytes,
                speed_over_fenwick: fenwick_cost.map(|fenwick| fenwick / cost.mean),
                p_value,
                auto: pick.sampler() == sampler,
            });
        }
    }
    let mut run = Run::new("samplers", model, Scope::Process, largest);
    run.add_list("nodes", sizes.iter().map(|&size| crate::support::number::short_whole(size)));
    (run.replicas, run.seed) = (Some(replicas), Some(seed));
    Ok(Record::new(run, benchmark, Timing { threads: 1, ..Timing::of_growth(start) }))
}

impl SamplerBenchmark {
    fn skip(&mut self, sampler: SamplerChoice, nodes: Option<u64>, reason: impl ToString) {
        let (name, reason) = (sampler.name().into(), crate::Spelling::CommandLine.apply(reason));
        self.skipped.push(SkippedSampler { name, nodes, reason });
    }
}

/// One sampler's replicas at one size.
struct SamplerRun {
    ns_per_edge: Spread,
    bytes: usize,
    features: Features,
}

impl SamplerRun {
    fn run(ensemble: &Ensemble, first: u64, replicas: u64, monitor: &dyn Monitor) -> Result<Self> {
        const PARTS_OF_NS: f64 = 1024.0;
        let (mut cost, mut bytes, mut features) = (Moments::default(), 0, Features::new(replicas));
        for replica in 0..replicas {
            let start = Instant::now();
            let (histogram, taken) = ensemble.grow_one(first + replica, monitor)?;
            if histogram.degree_sum() == 0 {
                return Err(Error::Parameter(
                    "a network has no edge, so it has no time per edge; use more ‹nodes› or another ‹start›".into(),
                ));
            }
            let ns_per_edge =
                start.elapsed().as_nanos() as f64 / (histogram.degree_sum() as f64 / 2.0);
            cost += Moments::of((ns_per_edge * PARTS_OF_NS) as u64);
            bytes = bytes.max(taken);
            features.add(replica, &histogram);
        }
        Ok(Self { ns_per_edge: cost.spread(replicas, PARTS_OF_NS), bytes, features })
    }
}
