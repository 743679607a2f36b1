//! Exact ensembles on a GPU, for weights that depend on degree alone.
//!
//! A replica is its counts of degrees, and one invocation grows it. All arithmetic is on whole
//! numbers, and random words go by the seed, the replica and their count. So no adapter, layout or way
//! of cutting the work changes a result.

mod batch;
mod handover;
mod layout;
mod moments;
mod point;
#[cfg(test)]
mod tests;

use batch::Batch;
use layout::Tuning;
use point::Point;
pub(super) use point::Rule;
use rayon::prelude::*;

use super::{Ensemble, EnsembleAccumulator};
use crate::engine::gpu::Gpu;
use crate::{Error, Monitor, Result};

/// Grows ensembles in shared submissions. One that fails leaves the others, unless the device failed.
pub(crate) fn grow_together(
    ensembles: &[&Ensemble],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    if ensembles.is_empty() {
        return Ok(Vec::new());
    }
    let gpu = Gpu::shared()?;
    let tuning = Tuning::of(&gpu)?;
    let points = ensembles.par_iter().map(|ensemble| Point::new(ensemble, monitor));
    grow(&gpu, points.collect(), tuning, monitor)
}

fn grow(
    gpu: &Gpu,
    points: Vec<Result<Point>>,
    tuning: Tuning,
    monitor: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    let (mut sound, mut harvests) = (Vec::new(), Vec::new());
    for point in points {
        harvests.push(point.map(|point| {
            let harvest =
                EnsembleAccumulator::empty(&point.ensemble.sizes, Some(gpu.adapter.to_string()));
            sound.push((harvests.len(), point));
            harvest
        }));
    }
    let sizes =
        sound.iter().map(|(_, point)| point.ensemble.nodes() * point.replicas().len() as u64);
    monitor.begin("exact growth", sizes.fold(0, u64::saturating_add));
    let mut pending = sound.iter().map(|(job, point)| (*job, point, point.replicas())).collect();
    while let Some(batch) = Batch::take(gpu, &mut pending, tuning) {
        batch.run(&mut harvests, monitor)?;
        if monitor.interrupted() {
            return Err(Error::Interrupted);
        }
        pending.retain(|(job, ..)| harvests[*job].is_ok());
    }
    Ok(harvests)
}
