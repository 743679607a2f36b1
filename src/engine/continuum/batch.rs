//! Many continua in one call.

use std::collections::HashMap;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::backend::Job;
use super::gpu::Batcher;
use super::plan::Tally;
use super::{Backend, ContinuumOptions, check, continuum, describe, require_memory, resolve};
use crate::engine::gpu::Gpu;
use crate::model::Continuum;
use crate::{Distribution, Error, Model, Monitor, Record, Result, Timing};

/// Evaluates many continua, each given as a model, a size and options. Each result is the same as
/// from a call of its own. Jobs with [`Backend::Gpu`] share submissions, unless their nodes have
/// random parameters, and each reports the total time. A job that fails does not affect the others.
/// The call itself fails if the GPU does, or on an interruption.
///
/// ```
/// use netgrow::{Backend, Model, Silent};
///
/// let job = |m| Ok((Model::new("ba", [("m", m)])?, 1000, Backend::Auto.into()));
/// let jobs = (1..=4).map(job).collect::<netgrow::Result<Vec<_>>>()?;
/// assert!(netgrow::continua(&jobs, &Silent)?.iter().all(Result::is_ok));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn continua(
    jobs: &[(Model, u64, ContinuumOptions)],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<Record<Distribution>>>> {
    let is_shared = |(model, _, options): &&(Model, u64, ContinuumOptions)| {
        options.backend == Backend::Gpu && !model.definition.has_random_continuum()
    };
    let mut by_device = HashMap::new();
    for (device, jobs) in jobs.iter().filter(is_shared).into_group_map_by(|job| &job.2.device) {
        by_device.insert(device, together(&jobs, device.as_deref(), monitor)?.into_iter());
    }
    let outcome =
        |job @ (model, nodes, options): &(Model, u64, ContinuumOptions)| match is_shared(&job) {
            true => by_device
                .get_mut(&options.device)
                .and_then(Iterator::next)
                .expect("each has an outcome"),
            false => continuum(model, *nodes, options.clone(), monitor),
        };
    jobs.iter().map(outcome).map(Error::unless_interrupted).collect()
}

fn together(
    jobs: &[&(Model, u64, ContinuumOptions)],
    device: Option<&str>,
    monitor: &dyn Monitor,
) -> Result<Vec<Result<Record<Distribution>>>> {
    let (start, gpu) = (Instant::now(), Gpu::shared(device)?);
    let prepare = |(model, nodes, options): &&(Model, u64, ContinuumOptions)| {
        let run = check(model, *nodes, options, monitor)?;
        let continuum = resolve(model, *nodes, run.seed.unwrap_or_default(), monitor)?;
        require_memory(&continuum).map(|()| (run, continuum))
    };
    let prepared: Vec<Result<_>> = jobs.par_iter().map(prepare).collect();
    let valid = prepared.iter().flatten().map(|(_, continuum)| continuum).collect_vec();
    let mut tallies = tallies(&gpu, &valid, monitor)?.into_iter();
    let timing = Timing::of_continuum(start, 0);
    let mut with_tally = |job| (job, tallies.next().expect("each valid job has a tally"));
    let jobs = prepared.into_iter().map(|job| job.map(&mut with_tally)).collect_vec();
    let records = jobs.into_par_iter().map(|job| {
        let ((mut run, continuum), tally) = job?;
        let timing = Timing { nodes_in_f64: Some(tally.nodes_in_f64), ..timing.clone() };
        let counted = Distribution::of_counts(&tally.counts.finish());
        let distribution = describe(&continuum, counted, Some(&gpu.adapter), &mut run);
        Ok(Record::new(run, distribution, timing))
    });
    Ok(records.collect())
}

/// Bins the continua. Those with one shader share its batches.
fn tallies(gpu: &Gpu, continua: &[&Continuum], monitor: &dyn Monitor) -> Result<Vec<Tally>> {
    let nodes = continua.iter().map(|continuum| continuum.trajectory.nodes());
    monitor.begin("continuum", nodes.fold(0, u64::saturating_add));
    let mut tallies = continua.iter().map(|_| Tally::default()).collect_vec();
    let trajectories = continua.iter().map(|continuum| &*continuum.trajectory).enumerate();
    for alike in trajectories.into_group_map_by(|(_, one)| one.shader()).into_values() {
        let mut jobs =
            alike.iter().map(|&(_, one)| Job::new(one, 1..one.nodes() + 1)).collect_vec();
        Batcher::new(gpu, alike[0].1)?.run(&mut jobs, usize::MAX, monitor)?;
        alike.iter().zip(jobs).for_each(|(&(index, _), job)| tallies[index] = job.tally);
    }
    Ok(tallies)
}
