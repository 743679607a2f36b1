//! Where a continuum is evaluated, and the fallback to the CPU if a GPU fails or is slower.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::cpu;
use super::gpu::Batcher;
use super::plan::Tally;
use crate::engine::gpu::{Adapter, Backend, Gpu, adapters};
use crate::model::Trajectory;
use crate::{Error, Monitor, Result};

/// Opening a GPU and compiling a shader take about as long as a thread needs for this many nodes.
const GPU_START_NODES: u64 = 2_000_000_000;
/// The batches that a GPU gets to come up to speed before `auto` compares it with the CPU.
const WARM_UP_BATCHES: usize = 8;
/// The nodes per thread on which the CPU is timed.
const TRIAL_NODES: u64 = 1 << 24;

/// What this machine offers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Devices {
    /// The CPU's instruction set.
    pub simd: String,
    /// The threads that jobs may use.
    pub threads: usize,
    /// The adapters, best first.
    pub adapters: Vec<Adapter>,
    /// `cpu` or `gpu`: what [`Backend::Auto`] picks for a large continuum.
    pub auto: String,
    /// The size from which it opens the GPU, if there is a hardware one.
    pub auto_gpu_from_nodes: Option<u64>,
}

/// Looks for adapters and the CPU's instruction set.
pub fn devices() -> Devices {
    let adapters = adapters();
    let hardware = adapters.first().is_some_and(|adapter| adapter.hardware);
    Devices {
        simd: cpu::simd_name().into(),
        threads: rayon::current_num_threads(),
        adapters,
        auto: if hardware { "gpu" } else { "cpu" }.into(),
        auto_gpu_from_nodes: hardware.then(gpu_threshold),
    }
}

fn gpu_threshold() -> u64 {
    GPU_START_NODES * rayon::current_num_threads() as u64
}

/// A job in progress: the nodes still to bin, and the tally of the others.
pub(super) struct Job<'a> {
    trajectory: &'a dyn Trajectory,
    monitor: &'a dyn Monitor,
    pending: Range<u64>,
    pub tally: Tally,
}

impl<'a> Job<'a> {
    pub fn new(
        trajectory: &'a dyn Trajectory,
        nodes: Range<u64>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        Self { trajectory, monitor, pending: nodes, tally: Tally::default() }
    }

    /// Bins every node. Returns the adapter, if that is what finished the job.
    pub fn run(&mut self, backend: Backend) -> Result<Option<Adapter>> {
        let adapter = match backend {
            Backend::Gpu => {
                let gpu = Gpu::shared()?;
                self.on_gpu(&gpu, false)?;
                Some(gpu.adapter.clone())
            }
            Backend::Auto if self.pending_nodes() >= gpu_threshold() && devices().auto == "gpu" => {
                self.try_gpu(Gpu::shared())?
            }
            Backend::Auto | Backend::Cpu => None,
        };
        self.on_cpu(u64::MAX)?;
        Ok(adapter)
    }

    fn pending_nodes(&self) -> u64 {
        self.pending.end - self.pending.start
    }

    /// Uses the GPU for as long as it works and is the faster. Finished batches are kept.
    pub fn try_gpu(&mut self, gpu: Result<Arc<Gpu>>) -> Result<Option<Adapter>> {
        let reason = match gpu.and_then(|gpu| self.on_gpu(&gpu, true).map(|()| gpu)) {
            Ok(gpu) if self.pending.is_empty() => return Ok(Some(gpu.adapter.clone())),
            Ok(gpu) => format!("{} is slower than the CPU", gpu.adapter),
            Err(Error::Gpu(failure)) => failure,
            Err(other) => return Err(other),
        };
        self.monitor.note(&format!("{reason}; the CPU takes over"));
        Ok(None)
    }

    /// Bins nodes on the GPU. With `compare_with_cpu`, it stops early if the CPU proves faster.
    pub fn on_gpu(&mut self, gpu: &Gpu, compare_with_cpu: bool) -> Result<()> {
        let mut batcher = Batcher::new(gpu, self.trajectory)?;
        let mut best_speed = 0f64;
        for batch in 1.. {
            let start = Instant::now();
            let nodes = one_batch(&mut batcher, std::slice::from_mut(self))?;
            best_speed = best_speed.max(nodes as f64 / start.elapsed().as_secs_f64());
            let trial = compare_with_cpu && batch == WARM_UP_BATCHES;
            if self.pending.is_empty() || trial && self.cpu_speed()? > best_speed {
                break;
            }
        }
        Ok(())
    }

    /// Times the CPU on nodes that are due anyway, in nodes a second.
    fn cpu_speed(&mut self) -> Result<f64> {
        let start = Instant::now();
        let done = self.on_cpu(TRIAL_NODES * rayon::current_num_threads() as u64)?;
        Ok(done as f64 / start.elapsed().as_secs_f64())
    }

    /// Bins up to `most` nodes, and returns how many.
    pub fn on_cpu(&mut self, most: u64) -> Result<u64> {
        let (first, done) = (self.pending.start, self.pending_nodes().min(most));
        let tally = cpu::tally(self.trajectory, first..first + done, Level::new(), self.monitor)?;
        self.tally.append(tally);
        self.pending.start += done;
        Ok(done)
    }
}

/// Bins a batch from the front of the jobs, and returns its nodes.
fn one_batch(batcher: &mut Batcher, jobs: &mut [Job]) -> Result<u64> {
    let tallies = batcher.run(jobs.iter().map(|job| (job.trajectory, job.pending.clone())))?;
    jobs.iter_mut().zip(tallies).try_fold(0, |sum, (job, (tally, nodes))| {
        job.tally.append(tally);
        job.pending.start += nodes;
        job.monitor.tick(nodes).map(|()| sum + nodes)
    })
}

/// Bins jobs that have one shader and no table, in shared batches.
pub(super) fn on_gpu_together(gpu: &Gpu, mut jobs: &mut [Job]) -> Result<()> {
    let mut batcher = Batcher::new(gpu, jobs[0].trajectory)?;
    while let Some(first) = jobs.iter().position(|job| !job.pending.is_empty()) {
        jobs = &mut jobs[first..];
        one_batch(&mut batcher, jobs)?;
    }
    Ok(())
}
