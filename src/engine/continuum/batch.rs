//! Many continua in one call.

use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::backend::{Job, on_gpu_together};
use super::plan::Tally;
use super::{Backend, ContinuumOptions, continuum, describe, prepare, require_memory};
use crate::engine::gpu::Gpu;
use crate::model::Continuum;
use crate::{Distribution, Error, Model, Monitor, Record, Result, Timing};

/// Many continua, each a model with its nodes, and with the result that it has alone. Those with
/// [`Backend::Gpu`] share its submissions, unless their nodes draw something, and each reports the time
/// of them all. A job that fails leaves the others. The call itself fails if the GPU does, or on an
/// interruption.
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
    let is_shared = |(model, _, how): &&(Model, u64, ContinuumOptions)| {
        how.backend == Backend::Gpu && !model.definition.has_random_continuum()
    };
    let mut shared = together(&jobs.iter().filter(is_shared).collect_vec(), monitor)?.into_iter();
    let outcome = |job @ (model, nodes, how): &(Model, u64, ContinuumOptions)| match is_shared(&job)
    {
        true => shared.next().expect("each has an outcome"),
        false => continuum(model, *nodes, *how, monitor),
    };
    jobs.iter().map(outcome).map(Error::unless_interrupted).collect()
}

fn together(
    jobs: &[&(Model, u64, ContinuumOptions)],
    monitor: &dyn Monitor,
) -> Result<Vec<Result<Record<Distribution>>>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let (start, gpu) = (Instant::now(), Gpu::shared()?);
    let check = |(model, nodes, how): &&(Model, u64, ContinuumOptions)| {
        let (run, continuum) = prepare(model, *nodes, *how, monitor)?;
        require_memory(&continuum).map(|()| (run, continuum))
    };
    let prepared: Vec<Result<_>> = jobs.par_iter().map(check).collect();
    let sound =
        prepared.iter().enumerate().filter_map(|(place, job)| Some((place, &job.as_ref().ok()?.1)));
    let tallies = tallies(&gpu, sound.collect(), jobs.len(), monitor)?;
    let timing = Timing::of_continuum(start, 0);
    let records = prepared.into_par_iter().zip(tallies).map(|(job, tally)| {
        let (mut run, continuum) = job?;
        let timing = Timing { nodes_in_f64: Some(tally.nodes_in_f64), ..timing.clone() };
        let counted = Distribution::of_counts(&tally.counts.finish());
        let distribution = describe(&continuum, counted, Some(&gpu.adapter), &mut run);
        Ok(Record::new(run, distribution, timing))
    });
    Ok(records.collect())
}

/// Bins continua, each into its place among `places`. Planning is work for the host, so each thread
/// takes a share of them.
fn tallies(
    gpu: &Gpu,
    continua: Vec<(usize, &Continuum)>,
    places: usize,
    monitor: &dyn Monitor,
) -> Result<Vec<Tally>> {
    let nodes = continua.iter().map(|(_, continuum)| continuum.trajectory.nodes());
    monitor.begin("continuum", nodes.fold(0, u64::saturating_add));
    let mut tallies = std::iter::repeat_with(Tally::default).take(places).collect_vec();
    for alike in
        continua.into_iter().into_group_map_by(|(_, one)| one.trajectory.shader()).into_values()
    {
        let jobs = alike
            .iter()
            .map(|(_, one)| Job::new(&*one.trajectory, 1..one.trajectory.nodes() + 1, monitor));
        let (mut jobs, share) =
            (jobs.collect_vec(), alike.len().div_ceil(rayon::current_num_threads()).max(64));
        jobs.par_chunks_mut(share).try_for_each(|jobs| on_gpu_together(gpu, jobs))?;
        alike.iter().zip(jobs).for_each(|(&(place, _), job)| tallies[place] = job.tally);
    }
    Ok(tallies)
}
