//! Grows ensembles, each on its backend.

use std::time::Instant;

use itertools::Itertools;

use super::gpu::grow_together;
use super::gpu_rule::refusal;
use super::{Ensemble, EnsembleAccumulator, GrowthOptions, Observer, ReplicaValues};
use crate::{Backend, Distribution, Error, Model, Monitor, Record, Result, Timing};

/// A GPU keeps no nodes, so an observer follows up to this many more replicas on the CPU.
const MOST_OBSERVED: u64 = 128;
/// A thread's share of the replicas that wait to be handed over in order: about this many histogram
/// rows, but enough replicas that the threads are seldom idle.
const WAITING_ROWS: u64 = 1 << 18;
const WAITING_REPLICAS: [u64; 2] = [4, 1024];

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

/// Like [`ensemble`], and gives `each` every replica in order, at each snapshot and then at the full size.
/// Memory does not grow with the number of replicas. An error from `each` ends the job.
///
/// ```
/// use netgrow::{GrowthOptions, Silent};
///
/// let growth = GrowthOptions { nodes: 1000, replicas: 8, ..GrowthOptions::default() };
/// let mut hubs = Vec::new();
/// netgrow::ensemble_by_replica(&"ba --m 2".parse()?, &growth, &Silent, |one| {
///     hubs.push(one.max_degree());
///     Ok(())
/// })?;
/// assert_eq!(hubs.len(), 8);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn ensemble_by_replica(
    model: &Model,
    growth: &GrowthOptions,
    monitor: &dyn Monitor,
    mut each: impl FnMut(&ReplicaValues) -> Result<()>,
) -> Result<Record<Distribution>> {
    let start = Instant::now();
    if growth.backend == Backend::Gpu {
        return Err(refusal("it returns only sums over replicas, and not each one's values"));
    }
    model.check_for_growth()?;
    let ensemble = Ensemble { keeps_replicas: true, ..Ensemble::new(model, growth)? };
    // A network of N nodes has at most about sqrt(N) distinct degrees.
    let rows: u64 = ensemble.sizes.iter().map(|nodes| nodes.isqrt()).sum();
    let per_thread = (WAITING_ROWS / rows).clamp(WAITING_REPLICAS[0], WAITING_REPLICAS[1]);
    let (all, round) = (ensemble.numbers.end, per_thread * ensemble.workers as u64);

    ensemble.begin(all, monitor);
    let mut total = ensemble.empty_sums(None);
    for first in (0..all).step_by(round as usize) {
        let numbers = first..all.min(first + round);
        total = total.merge(ensemble.grow_on_cpu(numbers, &Observer::default(), monitor)?);
        total.settle();
        total.kept.sort_unstable_by_key(|one| (one.replica, one.nodes));
        total.kept.drain(..).try_for_each(|one| each(&one))?;
    }
    Ok(ensemble.record(&total, Timing::of_growth(start), monitor))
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

impl Ensemble {
    fn begin(&self, replicas: u64, monitor: &dyn Monitor) {
        monitor.begin("exact growth", self.nodes() * replicas);
    }

    pub fn grow(
        &self,
        observer: Option<&Observer>,
        monitor: &dyn Monitor,
    ) -> Result<EnsembleAccumulator> {
        if !self.on_gpu {
            self.begin(self.numbers.end - self.numbers.start, monitor);
            let observer = observer.cloned().unwrap_or_default();
            return self.grow_on_cpu(self.numbers.clone(), &observer, monitor);
        }
        let mut sums = grow_together(&[self], monitor)?.remove(0)?;
        if let Some(observer) = observer {
            let replicas = self.numbers.end.min(MOST_OBSERVED);
            self.begin(replicas, monitor);
            let seen = self.grow_on_cpu(0..replicas, observer, monitor)?;
            (sums.observer, sums.observed) = (seen.observer, seen.observed);
        }
        Ok(sums)
    }
}
