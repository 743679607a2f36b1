//! Sums over replicas, taken on the device and checked on the host.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

use super::layout::{self, DEGREES, DeviceBlock, HIGHEST, ZERO};
use super::plan::Plan;
use crate::Result;
use crate::data::histogram::{Histogram, Moments, ReplicaHistograms};
use crate::engine::gpu::Gpu;
use crate::engine::growth::EnsembleAccumulator;
use crate::engine::growth::accumulator::GROUPS;
use crate::engine::growth::gpu_rule::Rule;

const WORKGROUP: u32 = 64;
/// The replicas that one invocation loops over.
const MOST_IN_TASK: u32 = 1024;
/// Of one submission: the sums that it returns, the replicas' rows that it reads, and its tasks.
const MOST_SUMS: u32 = 1 << 20;
const MOST_READS: u64 = 1 << 27;
const MOST_TASKS: usize = 1 << 13;

/// Consecutive replicas of one ensemble within a batch.
pub(super) struct Block<'a> {
    pub job: usize,
    pub plan: &'a Plan<'a>,
    pub device: DeviceBlock,
    /// The offsets in the tables of two lists of rows: for the moments, and for reading one replica.
    pub rows: [Range<u32>; 2],
    /// The replicas that have been handed over, ascending and counted from its first.
    pub handed_over: Vec<u32>,
}

/// Evenly spaced replicas of a block.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: u32,
    pub step: u32,
    pub count: u32,
}

/// A run of replicas for the shader to sum over.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Task {
    pub state: u32,
    pub word_stride: u32,
    pub replica_stride: u32,
    pub replicas: u32,
    /// 1 takes only those that were handed over, and 0 only the others.
    pub handed_over: u32,
    /// Where in the tables its rows are.
    pub table: u32,
    pub rows: u32,
    pub first_sum: u32,
}

impl Task {
    pub fn new(Block { device, rows, .. }: &Block, run: Run, handed_over: bool) -> Self {
        let rows = &rows[usize::from(handed_over)];
        Self {
            state: device.state + run.first,
            word_stride: device.word_stride,
            replica_stride: run.step,
            replicas: run.count,
            handed_over: handed_over.into(),
            table: rows.start,
            rows: rows.len() as u32 / 2,
            first_sum: 0,
        }
    }
}

pub(super) fn source() -> String {
    layout::source(WORKGROUP, false, &[include_str!("../../../../shaders/growth/moments.wgsl")])
}

pub(super) struct Reducer<'a> {
    gpu: &'a Gpu,
    pipeline: wgpu::ComputePipeline,
    tables: wgpu::Buffer,
    state: wgpu::Buffer,
}

impl<'a> Reducer<'a> {
    pub fn new(gpu: &'a Gpu, tables: wgpu::Buffer, state: wgpu::Buffer) -> Result<Self> {
        Ok(Self { gpu, pipeline: gpu.pipeline(source())?, tables, state })
    }

    /// Gives `take` each task's label and the sums of its rows.
    pub fn each<T>(
        &self,
        tasks: impl Iterator<Item = (T, Task)>,
        mut take: impl FnMut(T, &[Moments]) -> Result<()>,
    ) -> Result<()> {
        let mut waiting = tasks.peekable();
        while waiting.peek().is_some() {
            let (mut labels, mut tasks, mut sums, mut reads) = (Vec::new(), Vec::new(), 0, 0);
            while let Some((label, task)) = waiting
                .next_if(|_| sums < MOST_SUMS && reads < MOST_READS && tasks.len() < MOST_TASKS)
            {
                labels.push(label);
                tasks.push(Task { first_sum: sums, ..task });
                (sums, reads) = (sums + task.rows, reads + u64::from(task.rows * task.replicas));
            }
            let sums = self.sum(&tasks, sums)?;
            for (label, task) in labels.into_iter().zip(tasks) {
                take(label, &sums[task.first_sum as usize..][..task.rows as usize])?;
            }
        }
        Ok(())
    }

    fn sum(&self, tasks: &[Task], sums: u32) -> Result<Vec<Moments>> {
        let (gpu, bytes) = (self.gpu, 20 * u64::from(sums));
        let (on_device, sums) = (gpu.storage_of(tasks), gpu.storage(bytes));
        let rows = tasks.iter().map(|task| task.rows).max().unwrap_or_default();
        let mut commands = gpu.commands();
        let shader =
            gpu.bind(self.pipeline.clone(), &[&self.tables, &self.state, &on_device, &sums]);
        Gpu::dispatch(&mut commands, &[shader], [rows.div_ceil(WORKGROUP), tasks.len() as u32], 1);
        let sums: Vec<[u32; 5]> = gpu.read(commands, &sums, &gpu.readback(bytes), 0..bytes)?;
        let whole =
            |words: &[u32]| words.iter().rev().fold(0, |high, &word| high << 32 | u128::from(word));
        let moments =
            |words: [u32; 5]| Moments { sum: whole(&words[..2]), squares: whole(&words[2..]) };
        Ok(sums.into_iter().map(moments).collect())
    }
}

/// The pairs of words whose differences are the largest degree, the degrees' sum, and the nodes in
/// each range that an ensemble's errors need.
pub(super) fn rows(plan: &Plan) -> Vec<[u32; 2]> {
    let word = |degree| if plan.degrees().contains(&degree) { plan.word_of(degree) } else { ZERO };
    let ranges =
        ReplicaHistograms::ranges(plan.degrees()).map(|range| [word(range.start), word(range.end)]);
    [[HIGHEST, ZERO], [DEGREES, ZERO]].into_iter().chain(ranges).collect()
}

/// Splits a block into runs. If jackknife groups are kept, each run lies within one group.
pub(super) fn tasks<'b, 'a>(block: &'b Block<'a>) -> Vec<((&'b Block<'a>, Run), Task)> {
    let (replicas, step) = (block.device.replicas, GROUPS as u32);
    let runs = match block.plan.ensemble.grouped {
        true => (0..replicas.min(step))
            .map(|first| Run { first, step, count: (replicas - first).div_ceil(step) })
            .collect_vec(),
        false => (0..replicas)
            .step_by(MOST_IN_TASK as usize)
            .map(|first| Run { first, step: 1, count: (replicas - first).min(MOST_IN_TASK) })
            .collect(),
    };
    runs.into_iter().map(|run| ((block, run), Task::new(block, run, false))).collect()
}

/// Adds a run's sums at snapshot `stage` to the accumulator, and returns its pooled counts. Fails
/// unless each replica's nodes sum to that size, and the degrees to twice the edges.
pub(super) fn gather(
    Block { plan, device, handed_over, .. }: &Block,
    Run { first, step, count }: Run,
    stage: usize,
    sums: &[Moments],
    accumulator: &mut EnsembleAccumulator,
) -> std::result::Result<Histogram, String> {
    let members = (first..).step_by(step as usize).take(count as usize);
    let replicas =
        members.filter(|replica| handed_over.binary_search(replica).is_err()).count() as u64;
    let (highest, degrees, counts) = (sums[0], sums[1], &sums[2..]);
    let bins = std::iter::zip(plan.degrees(), counts).filter(|(_, count)| count.sum > 0);
    let pooled =
        Histogram::of_bins(bins.map(|(degree, count)| (degree.into(), count.sum as u64)).collect());

    // Only equal values have the least sum of squares that their sum allows.
    let all_are = |moments: Moments, value: u64| {
        moments.sum == u128::from(replicas * value)
            && moments.squares == moments.sum * u128::from(value)
    };
    let size = u64::from(device.goal);
    if !all_are(counts[device.bins as usize], size) || pooled.nodes() != replicas * size {
        return Err(format!(
            "{replicas} replicas of {size} nodes came back with {} in all",
            pooled.nodes()
        ));
    }
    let is_known = plan.kernel.rule != Rule::Trials && device.extra_link == 0;
    let known = plan.ensemble.model.start.grown(device.links.into(), size).degrees;
    if pooled.degree_sum() != degrees.sum || is_known && !all_are(degrees, known) {
        return Err("the degrees of a batch do not sum to twice its edges".into());
    }

    let histograms = &mut accumulator.by_size[stage].histograms;
    histograms.add_sums(replicas, plan.degrees(), counts, highest, degrees);
    if plan.ensemble.grouped && size == plan.ensemble.nodes() {
        accumulator.pool((device.first_replica + first).into(), &pooled);
    }
    Ok(pooled)
}
