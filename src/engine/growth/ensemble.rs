//! Many replicas in parallel, with a result that does not depend on the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::accumulator::GROUPS;
use super::factory::SimulationFactory;
use super::gpu::{self, grow_together};
use super::observer::Observer;
use super::replica::{ProgressReporter, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use super::{EnsembleAccumulator, SamplerChoice};
use crate::data::histogram::Histogram;
use crate::model::Scope;
use crate::support::number::short_whole;
use crate::{
    Backend, Count, Distribution, Error, Measure, Model, Monitor, Record, Result, Run, Timing,
};

/// A GPU keeps no nodes, so an observer follows up to this many more replicas on the CPU.
const MOST_OBSERVED: u64 = 128;
const MOST_SNAPSHOTS: usize = 1000;
/// About the most that a graph and its measuring take.
const MEASURING_BYTES_PER_EDGE: f64 = 100.0;

/// The size and seed of an ensemble.
#[derive(Clone, Debug)]
pub struct GrowthOptions {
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

impl Default for GrowthOptions {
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
/// use netgrow::{GrowthOptions, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let growth = GrowthOptions { nodes: 1000, replicas: 8, seed: Some(7), ..GrowthOptions::default() };
/// let exact = netgrow::ensemble(&model, &growth, &Silent)?.result;
/// assert_eq!(exact.count.unwrap().iter().sum::<u64>(), 8000);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn ensemble(
    model: &Model,
    growth: &GrowthOptions,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    ensembles(&[(model.clone(), growth.clone())], monitor)?.remove(0)
}

/// Grows many ensembles. Each result is the same as from a call of its own. Those on a GPU share
/// submissions, and each reports the total time. A job that fails does not affect the others. The
/// call itself fails if the GPU does, or on an interruption.
///
/// ```
/// use netgrow::{GrowthOptions, Model, Silent};
///
/// let growth = GrowthOptions { nodes: 1000, ..GrowthOptions::default() };
/// let job = |m| Ok((Model::new("ba", [("m", m)])?, growth.clone()));
/// let jobs = (1..=4).map(job).collect::<netgrow::Result<Vec<_>>>()?;
/// assert!(netgrow::ensembles(&jobs, &Silent)?.iter().all(Result::is_ok));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn ensembles(
    jobs: &[(Model, GrowthOptions)],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<Record<Distribution>>>> {
    let start = Instant::now();
    let check = |(model, growth): &(Model, GrowthOptions)| {
        model.check_for_growth().and_then(|()| Ensemble::new(model, growth))
    };
    let ensembles: Vec<_> = jobs.iter().map(check).collect();
    let on_gpu = ensembles.iter().flatten().filter(|ensemble| ensemble.on_gpu).collect_vec();
    let mut totals = grow_together(&on_gpu, monitor)?.into_iter();
    let shared = Timing::of_growth(start);

    let mut finish = |ensemble: Ensemble| {
        let (accumulator, timing) = if ensemble.on_gpu {
            (totals.next().expect("each has a result")?, shared.clone())
        } else {
            let start = Instant::now();
            (ensemble.grow(None, monitor)?, Timing::of_growth(start))
        };
        Ok(ensemble.record(&accumulator, timing, monitor))
    };
    let outcomes = ensembles.into_iter().map(|ensemble| ensemble.and_then(&mut finish));
    outcomes.map(Error::unless_interrupted).collect()
}

/// An ensemble that has passed its checks.
pub(crate) struct Ensemble {
    pub(super) model: Model,
    pub(super) factory: SimulationFactory,
    pub(super) key: StreamKey,
    pub seed: u64,
    pub measures: Vec<Measure>,
    /// The sizes at which networks are counted, ascending. The last is the full one.
    pub(super) sizes: Vec<u64>,
    /// The replicas to grow, and whether to keep their groups.
    pub numbers: Range<u64>,
    pub(super) grouped: bool,
    /// The networks that grow at once on the CPU.
    workers: usize,
    pub on_gpu: bool,
}

/// Where a replica pauses, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    /// For the observer, at its time of this index.
    Observer(usize),
    /// To count degrees, at the snapshot size of this index.
    Count(usize),
}

impl Ensemble {
    pub fn new(model: &Model, growth: &GrowthOptions) -> Result<Self> {
        Self::without_memory_check(model, growth)?.fit_in_memory(rayon::current_num_threads())
    }

    /// Restricts the ensemble to some of its replicas, which will grow on one thread.
    pub fn share(self, numbers: Range<u64>, grouped: bool) -> Result<Self> {
        Self { numbers, grouped, ..self }.fit_in_memory(1)
    }

    fn fit_in_memory(self, threads: usize) -> Result<Self> {
        let wanted = threads.min(self.numbers.clone().count());
        let workers = self.factory.fit_in_memory(wanted, self.bytes_per_edge())?;
        Ok(Self { workers, ..self })
    }

    fn bytes_per_edge(&self) -> f64 {
        if self.measures.is_empty() { 0.0 } else { MEASURING_BYTES_PER_EDGE }
    }

    /// The memory that one replica takes.
    pub fn bytes(&self) -> f64 {
        self.factory.bytes(self.bytes_per_edge())
    }

    /// The estimated time of one replica on one CPU thread.
    pub fn seconds_per_replica(&self) -> f64 {
        self.sampler().seconds_per_replica(&self.model, self.nodes(), self.measures.len())
    }

    /// Makes every check except whether the job fits in this machine's memory.
    pub fn without_memory_check(model: &Model, growth: &GrowthOptions) -> Result<Self> {
        let (nodes, replicas) = (growth.nodes, Count::REPLICAS.check(growth.replicas)?);
        let graph = !growth.measures.is_empty();
        let on_gpu = growth.backend == Backend::Gpu;
        let sampler = if on_gpu {
            gpu::check(model, growth).map(|()| SamplerChoice::Classes)?
        } else {
            growth.sampler
        };
        let factory = SimulationFactory::new(model, nodes, sampler, graph)?;
        Count { most: Count::MOST_NODES_IN_ALL / nodes, ..Count::REPLICAS }.check(replicas)?;

        let allowed = Count { name: "snapshots", least: model.start.nodes(), most: nodes };
        let sizes = growth.snapshots.iter().chain([&nodes]).sorted().dedup();
        let sizes: Vec<_> = sizes.map(|&size| allowed.check(size)).try_collect()?;
        if sizes.len() > MOST_SNAPSHOTS + 1 {
            let most = short_whole(MOST_SNAPSHOTS as u64);
            return Err(Error::Parameter(format!("‹snapshots› takes at most {most} sizes")));
        }
        let seed = seed_or_fresh(growth.seed);
        Ok(Self {
            model: model.clone(),
            on_gpu,
            factory,
            key: StreamKey::new(model, seed),
            seed,
            measures: growth.measures.iter().copied().sorted().dedup().collect(),
            sizes,
            numbers: 0..replicas,
            grouped: false,
            workers: 1,
        })
    }

    pub fn record(
        &self,
        accumulator: &EnsembleAccumulator,
        timing: Timing,
        monitor: &dyn Monitor,
    ) -> Record<Distribution> {
        let mut run = Run::new("ensemble", &self.model, Scope::Process, self.nodes());
        self.describe(&mut run);
        let replicas_continued = accumulator.describe(&mut run, monitor);
        let timing = Timing { replicas_continued, ..timing };
        Record::new(run, accumulator.distribution(&self.measures), timing)
    }

    pub(super) fn nodes(&self) -> u64 {
        self.sizes[self.sizes.len() - 1]
    }

    pub fn sampler(&self) -> SamplerChoice {
        self.factory.sampler
    }

    pub fn describe(&self, run: &mut Run) {
        run.replicas = Some(self.numbers.end);
        run.snapshots = self.sizes[..self.sizes.len() - 1].to_vec();
        run.add_list("measures", self.measures.iter().map(|measure| measure.key()));
        run.seed = Some(self.seed);
        run.sampler = Some(self.factory.sampler.name().into());
    }

    /// Keeps the groups of the jackknife.
    pub fn grouped(self) -> Self {
        Self { grouped: true, ..self }
    }

    pub fn grow(
        &self,
        observer: Option<&Observer>,
        monitor: &dyn Monitor,
    ) -> Result<EnsembleAccumulator> {
        if !self.on_gpu {
            let observer = observer.cloned().unwrap_or_default();
            return self.grow_on_cpu(self.numbers.clone(), &observer, monitor);
        }
        let mut sums = grow_together(&[self], monitor)?.remove(0)?;
        if let Some(observer) = observer {
            let seen =
                self.grow_on_cpu(0..self.numbers.end.min(MOST_OBSERVED), observer, monitor)?;
            (sums.observer, sums.observed) = (seen.observer, seen.observed);
        }
        Ok(sums)
    }

    /// Each worker takes one jackknife group of replicas at a time.
    fn grow_on_cpu(
        &self,
        numbers: Range<u64>,
        observer: &Observer,
        monitor: &dyn Monitor,
    ) -> Result<EnsembleAccumulator> {
        let replicas = numbers.end - numbers.start;
        monitor.begin("exact growth", self.nodes() * replicas);
        let observed = observer.times().iter().copied().zip((0..).map(Pause::Observer));
        let counted = self.sizes.iter().copied().zip((0..).map(Pause::Count));
        let (pauses, followed) = (observed.merge(counted).collect_vec(), observer.followed());

        let (groups, next_group) = (replicas.min(GROUPS), AtomicU64::new(0));
        let work = || {
            let (mut sums, mut progress) =
                (EnsembleAccumulator::empty(&self.sizes, None), ProgressReporter::new(monitor));
            (sums.observer, sums.observed) = (observer.clone(), replicas);
            loop {
                let group = next_group.fetch_add(1, Relaxed);
                if group >= groups {
                    return progress.report().map(|()| sums);
                }
                for number in (numbers.start + group..numbers.end).step_by(GROUPS as usize) {
                    let mut replica = Replica::new(&self.factory, self.key, number, &mut progress)?;
                    replica.process.follow(&followed);
                    self.gather(&mut sums, (number, replica), &pauses, &mut progress)?;
                }
            }
        };
        let until_one_fails = |_| work().inspect_err(|_| next_group.store(groups, Relaxed));
        let totals = (0..self.workers).into_par_iter().with_max_len(1).map(until_one_fails);
        totals.try_reduce_with(|a, b| Ok(a.merge(b))).expect("there is at least one worker")
    }

    /// Grows a replica through its pauses.
    fn gather(
        &self,
        sums: &mut EnsembleAccumulator,
        (number, mut replica): (u64, Replica),
        pauses: &[(u64, Pause)],
        progress: &mut ProgressReporter,
    ) -> Result<()> {
        for &(nodes, pause) in pauses {
            replica.grow_to(nodes, progress)?;
            match pause {
                Pause::Observer(index) => sums.observer.observe(index, &mut *replica.process),
                Pause::Count(index) => {
                    let (histogram, size) = (replica.process.histogram(), &mut sums.by_size[index]);
                    size.histograms.add(&histogram);
                    if let Some(graph) = &replica.graph {
                        size.measured.add(number, &self.measures, graph, progress.monitor)?;
                    }
                    if self.grouped && nodes == self.nodes() {
                        sums.pool(number, &histogram);
                    }
                }
            }
        }
        Ok(())
    }

    /// Grows the replica of any number on this thread. Returns its histogram and its memory.
    pub fn grow_one(&self, number: u64, monitor: &dyn Monitor) -> Result<(Histogram, usize)> {
        let mut progress = ProgressReporter::new(monitor);
        let mut replica = Replica::new(&self.factory, self.key, number, &mut progress)?;
        replica.grow_to(self.nodes(), &mut progress)?;
        progress.report()?;
        Ok((replica.process.histogram(), replica.process.bytes()))
    }
}
