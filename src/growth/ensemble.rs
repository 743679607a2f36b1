//! Many replicas in parallel, with a result that does not depend on the threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::SamplerChoice;
use super::measured::Measured;
use super::nursery::Nursery;
use super::replica::{Pace, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use super::watch::Watch;
use crate::histogram::{Histogram, ReplicaHistograms};
use crate::model::Scope;
use crate::number::short_whole;
use crate::{
    Count, Distribution, Error, Measure, Model, Monitor, Record, Result, Run, Snapshot, Timing,
};

/// Replicas are dealt out, and left out by the jackknife, in at most this many groups.
const MOST_GROUPS: u64 = 1024;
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
    let start = Instant::now();
    model.check_scope(Scope::Process, "exact growth")?;
    let ensemble = Ensemble::new(model, growth)?;
    let mut run = Run::new("ensemble", model, Scope::Process, growth.nodes);
    ensemble.describe(&mut run);
    let distribution = ensemble.grow(None, monitor)?.distribution();
    Ok(Record::new(run, distribution, Timing::of_growth(start)))
}

/// An ensemble that has passed its checks.
pub(crate) struct Ensemble {
    nursery: Nursery,
    key: StreamKey,
    seed: u64,
    measures: Vec<Measure>,
    /// The sizes at which networks are counted, ascending. The last is the full one.
    sizes: Vec<u64>,
    replicas: u64,
    /// The networks that grow at once.
    workers: usize,
}

/// What some or all of the replicas came to.
pub(crate) struct Harvest {
    by_size: Vec<(u64, ReplicaHistograms)>,
    pub watch: Watch,
    /// Each group's number and pooled histogram, kept only under a watch.
    groups: Vec<(u64, Histogram)>,
    /// Each group's number and its measures by size, if there are any.
    measured: Vec<(u64, Vec<Measured>)>,
}

impl Harvest {
    pub fn distribution(&self) -> Distribution {
        let in_order = self.measured.iter().sorted_by_key(|(group, _)| group).collect_vec();
        let snapshot = |(index, (nodes, histograms)): (usize, &(u64, ReplicaHistograms))| {
            let groups = in_order.iter().map(|(_, by_size)| by_size[index].clone());
            let measures =
                groups.reduce(Measured::merge).map(|all| all.spreads()).unwrap_or_default();
            Snapshot {
                nodes: *nodes,
                distribution: Distribution { measures, ..histograms.distribution() },
            }
        };
        let mut snapshots: Vec<_> = self.by_size.iter().enumerate().map(snapshot).collect();
        let full = snapshots.pop().expect("the full size is counted").distribution;
        Distribution { snapshots, ..full }
    }

    pub fn take_groups(&mut self) -> Vec<Histogram> {
        self.groups.sort_unstable_by_key(|&(group, _)| group);
        self.groups.drain(..).map(|(_, histogram)| histogram).collect()
    }

    /// Grows a replica through its pauses, and returns its last histogram.
    fn gather(
        &mut self,
        mut replica: Replica,
        pauses: &[(u64, Pause)],
        measured: &mut [Measured],
        pace: &mut Pace,
    ) -> Result<Histogram> {
        let mut histogram = Histogram::default();
        for &(nodes, pause) in pauses {
            replica.grow_to(nodes, pace)?;
            match pause {
                Pause::Watch(index) => self.watch.observe(index, &mut *replica.process),
                Pause::Count(index) => {
                    histogram = replica.process.histogram();
                    self.by_size[index].1.add(&histogram);
                    if let Some(graph) = &replica.graph {
                        measured[index].add(graph, pace.monitor)?;
                    }
                }
            }
        }
        Ok(histogram)
    }

    fn merge(mut self, other: Self) -> Self {
        self.by_size
            .iter_mut()
            .zip(other.by_size)
            .for_each(|(ours, theirs)| ours.1.merge(theirs.1));
        self.watch.merge(other.watch);
        self.groups.extend(other.groups);
        self.measured.extend(other.measured);
        self
    }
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
        let nursery = Nursery::new(model, nodes, growth.sampler, graph)?;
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
            nursery,
            key: StreamKey::new(model, seed),
            seed,
            measures: growth.measures.iter().copied().sorted().dedup().collect(),
            sizes,
            replicas,
            workers,
        })
    }

    fn nodes(&self) -> u64 {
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
        monitor.begin("exact growth", self.nodes() * self.replicas);
        let no_watch = Watch::default();
        let (keep_groups, watch) = (watch.is_some(), watch.unwrap_or(&no_watch));
        let watched =
            watch.times().iter().enumerate().map(|(index, &time)| (time, Pause::Watch(index)));
        let counted =
            self.sizes.iter().enumerate().map(|(index, &size)| (size, Pause::Count(index)));
        let (pauses, followed) = (watched.merge(counted).collect_vec(), watch.followed());

        let groups = self.replicas.min(MOST_GROUPS);
        let next_group = AtomicU64::new(0);
        let work = || {
            let by_size =
                self.sizes.iter().map(|&size| (size, ReplicaHistograms::default())).collect();
            let (groups_grown, measured) = Default::default();
            let mut harvest =
                Harvest { by_size, watch: watch.clone(), groups: groups_grown, measured };
            let mut pace = Pace::new(monitor);
            loop {
                let group = next_group.fetch_add(1, Relaxed);
                if group >= groups {
                    return pace.report().map(|()| harvest);
                }
                let mut pooled = Histogram::default();
                let mut measured = vec![Measured::new(&self.measures); self.sizes.len()];
                for number in (group..self.replicas).step_by(groups as usize) {
                    let mut replica = self.start(number, &mut pace)?;
                    replica.process.follow(&followed);
                    let histogram = harvest.gather(replica, &pauses, &mut measured, &mut pace)?;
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
