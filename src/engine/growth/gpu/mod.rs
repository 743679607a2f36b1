//! Exact ensembles on a GPU, for weights that depend on degree alone.
//!
//! A replica is its counts of degrees, and one invocation grows it. Whole numbers make
//! every decision, and a random word depends only on the seed, the replica and a counter. So no adapter,
//! layout or way of cutting the work changes a result.

mod batch;
mod envelope;
mod handover;
mod layout;
mod moments;
mod pilot;
mod plan;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use batch::{Batch, Pace, Pending};
use itertools::Itertools;
use layout::Tuning;
use plan::Plan;
use rayon::prelude::*;

use super::{Ensemble, EnsembleAccumulator};
use crate::engine::gpu::Gpu;
use crate::support::locked;
use crate::{Monitor, Result};

/// Each of these batches has a thread, so that the device works on one while the host prepares or sums another.
const IN_FLIGHT: usize = 3;

/// Grows ensembles in shared submissions. A failure affects only its own ensemble, unless the
/// device failed.
pub(crate) fn grow_together(
    ensembles: &[&Ensemble],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    let mut by_device = HashMap::new();
    for (device, alike) in ensembles.iter().into_group_map_by(|ensemble| &ensemble.device) {
        let plans = || alike.par_iter().map(|ensemble| Plan::new(ensemble, monitor)).collect();
        let (gpu, plans) = rayon::join(|| Gpu::shared(device.as_deref()), plans);
        let gpu = gpu?;
        by_device.insert(device, grow(&gpu, plans, Tuning::of(&gpu)?, monitor)?.into_iter());
    }
    let next = |ensemble: &&Ensemble| by_device.get_mut(&ensemble.device)?.next();
    Ok(ensembles.iter().filter_map(next).collect())
}

fn grow(
    gpu: &Gpu,
    plans: Vec<Result<Plan>>,
    tuning: Tuning,
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    let (mut valid, mut accumulators) = (Vec::new(), Vec::new());
    for (job, plan) in plans.into_iter().enumerate() {
        accumulators.push(Mutex::new(plan.map(|plan| {
            let sums = plan.ensemble.empty_sums(Some(gpu.adapter.to_string()));
            valid.push((job, plan));
            sums
        })));
    }
    let sizes = valid.iter().map(|(_, plan)| plan.ensemble.nodes() * plan.replicas().len() as u64);
    monitor.begin("exact growth", sizes.fold(0, u64::saturating_add));
    let pending = valid.iter().map(|(job, plan)| (*job, plan, plan.replicas())).collect();
    let pending = Mutex::<Pending>::new(pending);
    let next_batch = || {
        let mut pending = locked(&pending);
        pending.retain(|(job, ..)| locked(&accumulators[*job]).is_ok());
        Batch::take(gpu, &mut pending, tuning)
    };
    (0..IN_FLIGHT).into_par_iter().with_max_len(1).try_for_each(|_| {
        let mut pace = Pace::default();
        std::iter::from_fn(next_batch)
            .try_for_each(|batch| {
                batch.run(&accumulators, &mut pace, monitor).and_then(|()| monitor.tick(0))
            })
            .inspect_err(|_| locked(&pending).clear())
    })?;
    let finished = |sums: Mutex<_>| sums.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(accumulators.into_iter().map(finished).collect())
}
