//! Evaluates every node's trajectory into a histogram, on a GPU or with SIMD.

mod backend;
mod cpu;
mod gpu;
mod plan;
#[cfg(test)]
mod tests;

use std::time::Instant;

use backend::Job;
pub use backend::{Backend, Devices, devices};

use crate::model::Scope;
use crate::theory::Continuum;
use crate::{Count, Distribution, Model, Monitor, Record, Result, Run, Timing, memory};

/// The degree histogram of a model's continuum, with each of its `nodes` evaluated.
///
/// ```
/// use netgrow::{Backend, Silent};
///
/// let model = "ba --m 1".parse()?;
/// let continuum = netgrow::continuum(&model, 1_000_000, Backend::Auto, &Silent)?.result;
/// assert_eq!(continuum.count.unwrap()[0], 750_000);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn continuum(
    model: &Model,
    nodes: u64,
    backend: Backend,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    let start = Instant::now();
    model.check_default_start("a continuum")?;
    let continuum = Continuum::new(model, Count::NODES.check(nodes)?)?;
    let run = Run::new("continuum", model, Scope::ContinuumAlone, nodes);
    evaluate(&continuum, backend, run, start, monitor)
}

/// Evaluates a resolved continuum, and fills in `run` with how that was done.
pub(crate) fn evaluate(
    continuum: &Continuum,
    backend: Backend,
    mut run: Run,
    start: Instant,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    let (trajectory, bins) = (&*continuum.trajectory, continuum.occupied_bins);
    memory::require(bins * Distribution::BYTES_PER_BIN, || {
        format!("a histogram of {bins:.1e} occupied bins")
    })?;

    let evaluation = Instant::now();
    monitor.begin("continuum", trajectory.nodes());
    let mut job = Job::new(trajectory, 1..trajectory.nodes() + 1, monitor);
    let adapter = job.run(backend)?;
    let histogram = job.tally.counts.finish();
    let continuum_seconds = Some(evaluation.elapsed().as_secs_f64());
    let mut distribution = Distribution::of_counts(&histogram);
    distribution.mean_real_degree = Some(continuum.mean_real_degree());

    run.resolve(continuum.resolved);
    run.backend = if adapter.is_some() { "gpu" } else { "cpu" };
    let on_cpu = || format!("CPU ({})", cpu::simd_name());
    run.device = Some(adapter.map_or_else(on_cpu, |adapter| adapter.to_string()));
    let nodes_in_f64 = Some(job.tally.nodes_in_f64);
    let timing = Timing { continuum_seconds, nodes_in_f64, ..Timing::since(start) };
    Ok(Record::new(run, distribution, timing))
}
