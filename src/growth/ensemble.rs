//! Many replicas in parallel, with a result that does not depend on the threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::gpu::{Rule, grow_together};
use super::measured::Measured;
use super::nursery::Nursery;
use super::replica::{Pace, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use super::watch::Watch;
use super::{Harvest, SamplerChoice};
use crate::histogram::Histogram;
use crate::model::Scope;
use crate::number::short_whole;
use crate::{
    Backend, Count, Distribution, Error, Measure, Model, Monitor, Record, Result, Run, Timing,
};

/// Replicas are dealt out, and left out by the jackknife, in at most this many groups.
const MOST_GROUPS: u64 = 1024;
/// A GPU keeps no nodes, so a watch follows up to this many more replicas on the CPU.
const MOST_WATCHED: u64 = 128;
const MOST_SNAPSHOTS: usize = 1000;
/// About the most that a graph and its measuring take.
const MEASURING_BYTES_PER_EDGE: f64 = 100.0;

/// The size and seed of an ensemble.
#[derive(Clone, Debug)]
pub struct Growth {
    /// Nodes in each network, the start graph included.
    pub nodes: u64,
    /// Networks to grow.
    pub replicas: u64,
    /// With `None`, one below 2^53 is drawn and reported.
    pub seed: Option<u64>,
    /// How targets are drawn.
    pub sampler: SamplerChoice,
    /// Smaller sizes at which the same networks are also counted. They change no draw.
    pub snapshots: Vec<u64>,
    /// Measures to take of each network. With any, the sampler must keep a graph.
    pub measures: Vec<Measure>,
    /// Where to grow them. Only [`Backend::Gpu`] leaves the CPU, since it uses a seed in its own way.
    pub backend: Backend,
}

impl Default for Growth {
    fn default() -> Self {
        Self {
            nodes: 100_000,
            replicas: 32,
            seed: None,
            sampler: SamplerChoice::Auto,
            snapshots: Vec::new(),
            measures: Vec::new(),
            backend: Backend::Auto,
        }
    }
}

/// The degree distribution over many exactly grown networks, with its standard errors.
///
/// ```
/// use netgrow::{Growth, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let growth = Growth { nodes: 1000, replicas: 8, seed: Some(7), ..Growth::default() };
/// let exact = netgrow::ensemble(&model, &growth, &Silent)?.result;
/// assert_eq!(exact.count.unwrap().iter().sum::<u64>(), 8000);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn ensemble(
    model: &Model,
    growth: &Growth,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    ensembles(&[(model.clone(), growth.clone())], monitor)?.remove(0)
}

/// Many ensembles, each with the result that it has alone. Those on a GPU share its submissions, and
/// each reports the time of them all. A job that fails leaves the others. The call itself fails if
/// the GPU does, or on an interruption.
///
/// ```
/// use netgrow::{Growth, Model, Silent};
///
/// let growth = Growth { nodes: 1000, ..Growth::default() };
/// let job = |m| Ok((Model::new("ba", [("m", m)])?, growth.clone()));
/// let jobs = (1..=4).map(job).collect::<netgrow::Result<Vec<_>>>()?;
/// assert!(netgrow::ensembles(&jobs, &Silent)?.iter().all(Result::is_ok));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn ensembles(
    jobs: &[(Model, Growth)],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<Record<Distribution>>>> {
    let start = Instant::now();
    let check = |(model, growth): &(Model, Growth)| {
        model
            .check_scope(Scope::Process, "exact growth")
            .and_then(|()| Ensemble::new(model, growth))
    };
    let ensembles: Vec<_> = jobs.iter().map(check).collect();
    let on_gpu = ensembles.iter().flatten().filter(|ensemble| ensemble.on_gpu).collect_vec();
    let mut harvests = grow_together(&on_gpu, false, monitor)?.into_iter();
    let shared = Timing::of_growth(start);

    let mut finish = |ensemble: Ensemble| {
        let (harvest, timing) = if ensemble.on_gpu {
            (harvests.next().expect("each has a harvest")?, shared.clone())
        } else {
            let start = Instant::now();
            (ensemble.grow(None, monitor)?, Timing::of_growth(start))
        };
        let mut run = Run::new("ensemble", &ensemble.model, Scope::Process, ensemble.nodes());
        ensemble.describe(&mut run);
        let replicas_continued = harvest.describe(&mut run, monitor);
        Ok(Record::new(run, harvest.distribution(), Timing { replicas_continued, ..timing }))
    };
    ensembles
        .into_iter()
        .map(|ensemble| Error::unless_interrupted(ensemble.and_then(&mut finish)))
        .collect()
}

/// An ensemble that has passed its checks.
pub(crate) struct Ensemble {
    pub(super) model: Model,
    pub(super) nursery: Nursery,
    pub(super) key: StreamKey,
    seed: u64,
    measures: Vec<Measure>,
    /// The sizes at which networks are counted, ascending. The last is the full one.
    pub(super) sizes: Vec<u64>,
    pub(super) replicas: u64,
    /// The networks that grow at once on the CPU.
    workers: usize,
    on_gpu: bool,
}

/// Where a replica pauses, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    /// The watch's time of this index.
    Watch(usize),
    /// The size of this index.
    Count(usize),
}

impl Ensemble {
    pub fn new(model: &Model, growth: &Growth) -> Result<Self> {
        let (nodes, replicas) = (growth.nodes, Count::REPLICAS.check(growth.replicas)?);
        let graph = !growth.measures.is_empty();
        let on_gpu = growth.backend == Backend::Gpu;
        let sampler = if on_gpu {
            Rule::check(model, growth).map(|()| SamplerChoice::Classes)?
        } else {
            growth.sampler
        };
        let nursery = Nursery::new(model, nodes, sampler, graph)?;
        let per_edge = if graph { MEASURING_BYTES_PER_EDGE } else { 0.0 };
        let workers =
            nursery.admit(rayon::current_num_threads().min(replicas as usize), per_edge)?;
        Count { most: Count::MOST_NODES_IN_ALL / nodes, ..Count::REPLICAS }.check(replicas)?;

        let allowed = Count { name: "snapshots", least: model.start.nodes(), most: nodes };
        let sizes = growth.snapshots.iter().chain([&nodes]).sorted().dedup();
        let sizes: Vec<_> = sizes.map(|&size| allowed.check(size)).try_collect()?;
        if sizes.len() > MOST_SNAPSHOTS + 1 {
            let most = short_whole(MOST_SNAPSHOTS as u64);
            return Err(Error::Parameter(format!("--snapshots takes at most {most} sizes")));
        }
        let seed = seed_or_fresh(growth.seed);
        Ok(Self {
            model: model.clone(),
            on_gpu,
            nursery,
            key: StreamKey::new(model, seed),
            seed,
            measures: growth.measures.iter().copied().sorted().dedup().collect(),
            sizes,
            replicas,
            workers,
        })
    }

    pub(super) fn groups(&self) -> u64 {
        self.replicas.min(MOST_GROUPS)
    }

    pub(super) fn nodes(&self) -> u64 {
        self.sizes[self.sizes.len() - 1]
    }

    pub fn sampler(&self) -> SamplerChoice {
        self.nursery.order.sampler
    }

    pub fn describe(&self, run: &mut Run) {
        run.replicas = Some(self.replicas);
        run.snapshots = self.sizes[..self.sizes.len() - 1].to_vec();
        run.add_list("measures", self.measures.iter().map(|measure| measure.key()));
        run.seed = Some(self.seed);
        run.sampler = Some(self.nursery.order.sampler.name());
    }

    pub fn grow(&self, watch: Option<&Watch>, monitor: &dyn Monitor) -> Result<Harvest> {
        if !self.on_gpu {
            return self.grow_on_cpu(self.replicas, watch, monitor);
        }
        let harvest = grow_together(&[self], watch.is_some(), monitor)?.remove(0)?;
        let Some(watch) = watch else { return Ok(harvest) };
        let seen = self.grow_on_cpu(self.replicas.min(MOST_WATCHED), Some(watch), monitor)?;
        Ok(Harvest { watch: seen.watch, watched: seen.watched, ..harvest })
    }

    fn grow_on_cpu(
        &self,
        replicas: u64,
        watch: Option<&Watch>,
        monitor: &dyn Monitor,
    ) -> Result<Harvest> {
        monitor.begin("exact growth", self.nodes() * replicas);
        let no_watch = Watch::default();
        let (keep_groups, watch) = (watch.is_some(), watch.unwrap_or(&no_watch));
        let watched =
            watch.times().iter().enumerate().map(|(index, &time)| (time, Pause::Watch(index)));
        let counted =
            self.sizes.iter().enumerate().map(|(index, &size)| (size, Pause::Count(index)));
        let (pauses, followed) = (watched.merge(counted).collect_vec(), watch.followed());

        let groups = self.groups().min(replicas);
        let next_group = AtomicU64::new(0);
        let work = || {
            let mut harvest =
                Harvest { watch: watch.clone(), watched: replicas, ..Harvest::empty(&self.sizes) };
            let mut pace = Pace::new(monitor);
            loop {
                let group = next_group.fetch_add(1, Relaxed);
                if group >= groups {
                    return pace.report().map(|()| harvest);
                }
                let mut pooled = Histogram::default();
                let mut measured = vec![Measured::new(&self.measures); self.sizes.len()];
                for number in (group..replicas).step_by(groups as usize) {
                    let mut replica = self.start(number, &mut pace)?;
                    replica.process.follow(&followed);
                    let histogram =
                        gather(&mut harvest, replica, &pauses, &mut measured, &mut pace)?;
                    if keep_groups {
                        pooled.merge(&histogram);
                    }
                }
                harvest.groups.push((group, pooled));
                harvest.measured.extend((!self.measures.is_empty()).then_some((group, measured)));
            }
        };
        let until_one_fails = |_| work().inspect_err(|_| next_group.store(groups, Relaxed));
        let harvests = (0..self.workers).into_par_iter().with_max_len(1).map(until_one_fails);
        harvests.try_reduce_with(|a, b| Ok(a.merge(b))).expect("at least one worker is admitted")
    }

    fn start(&self, number: u64, pace: &mut Pace) -> Result<Replica<'_>> {
        Replica::new(&self.nursery, self.key, number, pace)
    }

    /// Grows the replica of any number on this thread. Returns its histogram and its memory.
    pub fn grow_one(&self, number: u64, monitor: &dyn Monitor) -> Result<(Histogram, usize)> {
        let mut pace = Pace::new(monitor);
        let mut replica = self.start(number, &mut pace)?;
        replica.grow_to(self.nodes(), &mut pace)?;
        pace.report()?;
        Ok((replica.process.histogram(), replica.process.bytes()))
    }
}

/// Grows a replica through its pauses, and returns its last histogram.
fn gather(
    harvest: &mut Harvest,
    mut replica: Replica,
    pauses: &[(u64, Pause)],
    measured: &mut [Measured],
    pace: &mut Pace,
) -> Result<Histogram> {
    let mut histogram = Histogram::default();
    for &(nodes, pause) in pauses {
        replica.grow_to(nodes, pace)?;
        match pause {
            Pause::Watch(index) => harvest.watch.observe(index, &mut *replica.process),
            Pause::Count(index) => {
                histogram = replica.process.histogram();
                harvest.by_size[index].1.add(&histogram);
                if let Some(graph) = &replica.graph {
                    measured[index].add(graph, pace.monitor)?;
                }
            }
        }
    }
    Ok(histogram)
}
