//! Grows ensembles, each on its backend.

use std::time::Instant;

use itertools::Itertools;

use super::gpu::grow_together;
use super::{Ensemble, EnsembleAccumulator, GrowthOptions, Observer};
use crate::{Distribution, Error, Model, Monitor, Record, Result, Timing};

/// A GPU keeps no nodes, so an observer follows up to this many more replicas on the CPU.
const MOST_OBSERVED: u64 = 128;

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

impl Ensemble {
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
}
