//! Where a continuum is evaluated, and the fallback to the CPU if a GPU fails or is slower.

use std::collections::VecDeque;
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
/// Before `auto` compares a GPU with the CPU, it gets some batches to come up to speed, and is then timed.
const WARM_UP_BATCHES: usize = 12;
const TRIAL_BATCHES: usize = 4;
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
    pub trajectory: &'a dyn Trajectory,
    /// No range in it is empty.
    pub pending: VecDeque<Range<u64>>,
    pub tally: Tally,
    /// The host's own time, if a GPU was used.
    pub host_seconds: Option<f64>,
}

impl<'a> Job<'a> {
    pub fn new(trajectory: &'a dyn Trajectory, nodes: Range<u64>) -> Self {
        let (pending, tally) = Default::default();
        let mut job = Self { trajectory, pending, tally, host_seconds: None };
        job.put_back(nodes);
        job
    }

    pub fn pending_nodes(&self) -> u64 {
        self.pending.iter().map(|nodes| nodes.end - nodes.start).sum()
    }

    /// Takes some of the first pending nodes, but no more than `most`.
    pub fn take(&mut self, most: u64) -> Option<Range<u64>> {
        let Range { start, end } = self.pending.pop_front_if(|_| most > 0)?;
        let cut = start + most.min(end - start);
        self.put_back(cut..end);
        Some(start..cut)
    }

    pub fn put_back(&mut self, nodes: Range<u64>) {
        if !nodes.is_empty() {
            self.pending.push_front(nodes);
        }
    }

    /// Bins every node. Returns the adapter, if that is what finished the job.
    pub fn run(
        &mut self,
        backend: Backend,
        device: Option<&str>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Adapter>> {
        let is_large = self.pending_nodes() >= gpu_threshold();
        let adapter = match backend {
            Backend::Gpu => {
                let gpu = Gpu::shared(device)?;
                self.on_gpu(&gpu, false, monitor)?;
                Some(gpu.adapter.clone())
            }
            // A device that matches nothing is an error at every size.
            Backend::Auto if is_large || device.is_some() => match Gpu::shared_hardware(device)? {
                Some(gpu) if is_large => self.try_gpu(gpu, monitor)?,
                _ => None,
            },
            Backend::Auto | Backend::Cpu => None,
        };
        self.on_cpu(u64::MAX, monitor)?;
        Ok(adapter)
    }

    /// Uses the GPU for as long as it works and is the faster. Finished batches are kept.
    pub fn try_gpu(
        &mut self,
        gpu: Result<Arc<Gpu>>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Adapter>> {
        let reason = match gpu.and_then(|gpu| self.on_gpu(&gpu, true, monitor).map(|()| gpu)) {
            Ok(gpu) if self.pending.is_empty() => return Ok(Some(gpu.adapter.clone())),
            Ok(gpu) => format!("{} is slower than the CPU", gpu.adapter),
            Err(Error::Gpu(failure)) => failure,
            Err(other) => return Err(other),
        };
        monitor.note(&format!("{reason}; the CPU takes over"));
        Ok(None)
    }

    /// Bins nodes on the GPU. With `compare_with_cpu`, it stops early if the CPU proves faster.
    pub fn on_gpu(
        &mut self,
        gpu: &Gpu,
        compare_with_cpu: bool,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let mut batcher = Batcher::new(gpu, self.trajectory)?;
        let mut run =
            |job: &mut Self, batches| batcher.run(std::slice::from_mut(job), batches, monitor);
        if compare_with_cpu {
            run(self, WARM_UP_BATCHES)?;
            let gpu_speed = self.speed_of(|job| run(job, TRIAL_BATCHES))?;
            let trial_nodes = TRIAL_NODES * rayon::current_num_threads() as u64;
            if self.speed_of(|job| job.on_cpu(trial_nodes, monitor))? > gpu_speed {
                return Ok(());
            }
        }
        run(self, usize::MAX)?;
        self.host_seconds = Some(batcher.host_seconds);
        Ok(())
    }

    /// Times some work on nodes that are due anyway, in nodes a second.
    fn speed_of(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<f64> {
        let (start, before) = (Instant::now(), self.pending_nodes());
        work(self)?;
        Ok((before - self.pending_nodes()) as f64 / start.elapsed().as_secs_f64())
    }

    /// Bins up to `most` nodes.
    pub fn on_cpu(&mut self, mut most: u64, monitor: &dyn Monitor) -> Result<()> {
        while let Some(nodes) = self.take(most) {
            most -= nodes.end - nodes.start;
            self.tally.append(cpu::tally(self.trajectory, nodes, Level::new(), monitor)?);
        }
        Ok(())
    }
}
