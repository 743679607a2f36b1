//! Many replicas in parallel, with a result that does not depend on the threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rand::TryRng;
use rayon::prelude::*;

use super::process::{Nursery, Process, SamplerChoice};
use super::stream::{Stream, StreamKey};
use super::watch::Watch;
use crate::histogram::{Histogram, ReplicaHistograms};
use crate::model::Scope;
use crate::{Count, Distribution, Model, Monitor, Record, Result, Run, Timing};

/// Replicas are dealt out, and left out by the jackknife, in at most this many groups.
const MOST_GROUPS: u64 = 1024;
/// Steps and links between two reports of progress.
const WORK_PER_TICK: usize = 1 << 17;

/// The size and seed of an ensemble.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// Nodes in each network, the start graph included.
    pub nodes: u64,
    /// Networks to grow.
    pub replicas: u64,
    /// With `None`, one below 2^53 is drawn and reported.
    pub seed: Option<u64>,
    /// How targets are drawn.
    pub sampler: SamplerChoice,
}

impl Default for Growth {
    fn default() -> Self {
        Self { nodes: 100_000, replicas: 32, seed: None, sampler: SamplerChoice::Auto }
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
    let start = Instant::now();
    model.check_scope(Scope::Process, "exact growth")?;
    let ensemble = Ensemble::new(model, growth)?;
    let mut run = Run::new("ensemble", model, Scope::Process, growth.nodes);
    ensemble.describe(&mut run);
    let distribution = ensemble.grow(None, monitor)?.histograms.distribution();
    let timing = Timing::since(start);
    Ok(Record::new(
        run,
        distribution,
        Timing { growth_seconds: Some(timing.total_seconds), ..timing },
    ))
}

/// An ensemble that has passed its checks.
pub(crate) struct Ensemble {
    nursery: Nursery,
    key: StreamKey,
    seed: u64,
    nodes: u64,
    replicas: u64,
    /// The networks that grow at once.
    workers: usize,
}

/// What some or all of the replicas came to.
#[derive(Default)]
pub(crate) struct Harvest {
    pub histograms: ReplicaHistograms,
    pub watch: Watch,
    /// Each group's number and pooled histogram, kept only under a watch.
    groups: Vec<(u64, Histogram)>,
}

impl Harvest {
    pub fn take_groups(&mut self) -> Vec<Histogram> {
        self.groups.sort_unstable_by_key(|&(group, _)| group);
        self.groups.drain(..).map(|(_, histogram)| histogram).collect()
    }

    fn merge(mut self, other: Self) -> Self {
        self.histograms.merge(other.histograms);
        self.watch.merge(other.watch);
        self.groups.extend(other.groups);
        self
    }
}

impl Ensemble {
    pub fn new(model: &Model, growth: &Growth) -> Result<Self> {
        let replicas = Count::REPLICAS.check(growth.replicas)?;
        let nursery = Nursery::new(model, growth.nodes, growth.sampler)?;
        let workers = nursery.admit(rayon::current_num_threads().min(replicas as usize))?;
        let seed = growth.seed.unwrap_or_else(|| {
            rand::rngs::SysRng.try_next_u64().expect("the system has a source of randomness") >> 11
        });
        let key = StreamKey::new(model, seed);
        Ok(Self { nursery, key, seed, nodes: growth.nodes, replicas, workers })
    }

    pub fn describe(&self, run: &mut Run) {
        run.replicas = Some(self.replicas);
        run.seed = Some(self.seed);
        run.sampler = Some(self.nursery.sampler);
    }

    pub fn grow(&self, watch: Option<&Watch>, monitor: &dyn Monitor) -> Result<Harvest> {
        monitor.begin("exact growth", self.nodes * self.replicas);
        let groups = self.replicas.min(MOST_GROUPS);
        let next_group = AtomicU64::new(0);
        let work = |_| {
            let mut harvest =
                Harvest { watch: watch.cloned().unwrap_or_default(), ..Harvest::default() };
            let mut pace = Pace { monitor, nodes: 0, work: 0 };
            loop {
                let group = next_group.fetch_add(1, Relaxed);
                if group >= groups {
                    return monitor.tick(pace.nodes).map(|()| harvest);
                }
                let mut pooled = Histogram::default();
                for replica in (group..self.replicas).step_by(groups as usize) {
                    let histogram = self
                        .grow_one(replica, &mut harvest.watch, &mut pace)
                        .inspect_err(|_| next_group.store(groups, Relaxed))?;
                    harvest.histograms.add(&histogram);
                    if watch.is_some() {
                        pooled.merge(&histogram);
                    }
                }
                harvest.groups.push((group, pooled));
            }
        };
        let harvests = (0..self.workers).into_par_iter().with_max_len(1).map(work);
        harvests.try_reduce_with(|a, b| Ok(a.merge(b))).expect("at least one worker is admitted")
    }

    fn grow_one(&self, replica: u64, watch: &mut Watch, pace: &mut Pace) -> Result<Histogram> {
        let (mut process, mut rng) = (self.nursery.start(), self.key.stream(replica));
        let start = process.degrees().len();
        pace.add(start as u64, start)?;
        for index in 0..watch.times().len() {
            pace.grow_to(watch.times()[index], &mut *process, &mut rng)?;
            watch.observe(index, process.degrees());
        }
        pace.grow_to(self.nodes, &mut *process, &mut rng)?;
        Ok(Histogram::of_degrees(process.degrees()))
    }
}

/// Reports progress by the work done, since a step can make one link or a million.
struct Pace<'a> {
    monitor: &'a dyn Monitor,
    nodes: u64,
    work: usize,
}

impl Pace<'_> {
    fn grow_to(&mut self, nodes: u64, process: &mut dyn Process, rng: &mut Stream) -> Result<()> {
        (process.degrees().len() as u64..nodes).try_for_each(|_| {
            let links = process.step(rng)?.len();
            self.add(1, 1 + links)
        })
    }

    #[inline]
    fn add(&mut self, nodes: u64, work: usize) -> Result<()> {
        self.nodes += nodes;
        self.work += work;
        if self.work < WORK_PER_TICK {
            return Ok(());
        }
        self.work = 0;
        self.monitor.tick(std::mem::take(&mut self.nodes))
    }
}
