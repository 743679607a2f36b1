//! Exact ensembles on a GPU, for weights that depend on degree alone.
//!
//! A replica is its counts of degrees, and one invocation grows it. All arithmetic is on whole
//! numbers, and a random word depends only on the seed, the replica and a counter. So no adapter,
//! layout or way of cutting the work changes a result.

mod batch;
mod handover;
mod layout;
mod moments;
mod plan;
#[cfg(test)]
mod tests;

use batch::Batch;
use layout::Tuning;
use plan::Plan;
use rayon::prelude::*;

use super::{Ensemble, EnsembleAccumulator};
use crate::engine::gpu::Gpu;
use crate::{Error, Monitor, Result};

/// Grows ensembles in shared submissions. A failure affects only its own ensemble, unless the
/// device failed.
pub(crate) fn grow_together(
    ensembles: &[&Ensemble],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    if ensembles.is_empty() {
        return Ok(Vec::new());
    }
    let gpu = Gpu::shared()?;
    let tuning = Tuning::of(&gpu)?;
    let plans = ensembles.par_iter().map(|ensemble| Plan::new(ensemble, monitor));
    grow(&gpu, plans.collect(), tuning, monitor)
}

fn grow(
    gpu: &Gpu,
    plans: Vec<Result<Plan>>,
    tuning: Tuning,
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    let (mut valid, mut accumulators) = (Vec::new(), Vec::new());
    for (job, plan) in plans.into_iter().enumerate() {
        accumulators.push(plan.map(|plan| {
            let sums = plan.ensemble.empty_sums(Some(gpu.adapter.to_string()));
            valid.push((job, plan));
            sums
        }));
    }
    let sizes = valid.iter().map(|(_, plan)| plan.ensemble.nodes() * plan.replicas().len() as u64);
    monitor.begin("exact growth", sizes.fold(0, u64::saturating_add));
    let mut pending = valid.iter().map(|(job, plan)| (*job, plan, plan.replicas())).collect();
    while let Some(batch) = Batch::take(gpu, &mut pending, tuning) {
        batch.run(&mut accumulators, monitor)?;
        if monitor.interrupted() {
            return Err(Error::Interrupted);
        }
        pending.retain(|(job, ..)| accumulators[*job].is_ok());
    }
    Ok(accumulators)
}
