//! A batch: as many replicas, of any ensembles, as the device holds. It grows in short submissions.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::handover;
use super::layout::{self, Control, DeviceBlock, Layout, Tuning};
use super::moments::{self, Block, Reducer, Run, Task};
use super::plan::Plan;
use crate::engine::gpu::{Gpu, SUBMISSION_SECONDS, Shader};
use crate::engine::growth::EnsembleAccumulator;
use crate::{Monitor, Result};

const MOST_STATE_BYTES: u64 = 512 << 20;
const MOST_TABLE_WORDS: usize = 1 << 22;
/// The loop iterations of a submission. With fewer, it would mostly load and store replicas.
const LEAST_WORK: f64 = 1024.0;
const MOST_DISPATCHES: f64 = 256.0;
/// Interleaved words begin on a line of the cache, and workgroup memory comes in few sizes.
const ROUND_WORDS: u32 = 32;

/// The replicas that are in no batch yet, each range with its job's index and plan.
pub(super) type Pending<'a> = VecDeque<(usize, &'a Plan<'a>, Range<u32>)>;

pub(super) struct Batch<'a> {
    gpu: &'a Gpu,
    tuning: Tuning,
    blocks: Vec<Block<'a>>,
    tables: Vec<u32>,
    /// For each workgroup, its block and its first replica.
    workgroups: Vec<[u32; 2]>,
    words: u32,
    replicas: u32,
}

/// A batch's pipelines and buffers.
struct Pipelines {
    passes: Vec<Shader>,
    blocks: wgpu::Buffer,
    control: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// The last report.
    report: Control,
}

impl<'a> Batch<'a> {
    /// Takes replicas from the front of `pending`, until a limit of the adapter or the batch is
    /// reached.
    pub fn take(gpu: &'a Gpu, pending: &mut Pending<'a>, tuning: Tuning) -> Option<Self> {
        let limits = gpu.device.limits();
        let most_words = (gpu.most_buffer_bytes().min(MOST_STATE_BYTES) / 4) as u32;
        let (blocks, workgroups, tables) = (Vec::new(), Vec::new(), layout::logarithms());
        let mut batch = Self { gpu, tuning, blocks, tables, workgroups, words: 0, replicas: 0 };
        while let Some((job, plan, replicas)) = pending.front_mut() {
            let workgroups = limits.max_compute_workgroups_per_dimension.min(u16::MAX.into())
                - batch.workgroups.len() as u32;
            let room = (most_words - batch.words) / plan.block.words / ROUND_WORDS * ROUND_WORDS;
            let count = room
                .min(workgroups * tuning.workgroup)
                .min(tuning.most_replicas - batch.replicas)
                .min(replicas.len() as u32);
            if count == 0 || batch.tables.len() > MOST_TABLE_WORDS {
                break;
            }
            batch.add(*job, plan, replicas.start, count);
            replicas.start += count;
            pending.pop_front_if(|(.., replicas)| replicas.start == replicas.end);
        }
        (!batch.blocks.is_empty()).then_some(batch)
    }

    fn add(&mut self, job: usize, plan: &'a Plan, first_replica: u32, replicas: u32) {
        let (words, columns) = (plan.block.words, replicas.next_multiple_of(ROUND_WORDS));
        let (word_stride, replica_stride) =
            if self.tuning.layout == Layout::Contiguous { (1, words) } else { (columns, 1) };
        let (table, state) = (self.tables.len() as u32, self.words);
        self.tables.extend(&plan.table);
        let rows = [moments::rows(plan), handover::rows(plan)].map(|rows| {
            let first = self.tables.len() as u32;
            self.tables.extend(rows.as_flattened());
            first..self.tables.len() as u32
        });
        let index = self.blocks.len() as u32;
        let firsts = (0..replicas).step_by(self.tuning.workgroup as usize);
        self.workgroups.extend(firsts.map(|first| [index, first]));
        let device = DeviceBlock {
            table,
            first_replica,
            replicas,
            state,
            word_stride,
            replica_stride,
            ..plan.block
        };
        self.blocks.push(Block { job, plan, device, rows, handed_over: Vec::new() });
        (self.words, self.replicas) = (self.words + words * columns, self.replicas + replicas);
    }

    /// Grows the replicas through each of their sizes, and adds them to their jobs' accumulators.
    pub fn run(
        mut self,
        accumulators: &mut [Result<EnsembleAccumulator>],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let tables = self.gpu.storage_of(&[&self.tables, self.workgroups.as_flattened()].concat());
        let state = self.gpu.storage(4 * u64::from(self.words));
        let mut pipelines = self.pipelines(&tables, &state)?;
        let reducer = Reducer::new(self.gpu, tables, state)?;
        for stage in 0.. {
            let mut due = pipelines.report.arrived;
            for block in &mut self.blocks {
                if let Some(&size) = block.plan.ensemble.sizes.get(stage) {
                    block.device.goal = size as u32;
                    due += block.device.replicas;
                }
            }
            if due == pipelines.report.arrived {
                break;
            }
            self.grow(&mut pipelines, due, monitor)?;
            let counted =
                self.blocks.iter().filter(|block| stage < block.plan.ensemble.sizes.len());
            reducer.each(counted.flat_map(moments::tasks), |(block, replicas), sums| {
                let Ok(accumulator) = &mut accumulators[block.job] else { return Ok(()) };
                let pooled = moments::gather(block, replicas, stage, sums, accumulator)
                    .map_err(|fault| self.gpu.fail(fault))?;
                if let Err(error) = block.plan.ensemble.factory.check_weights(|| pooled, monitor) {
                    accumulators[block.job] = Err(error);
                }
                Ok(())
            })?;
        }
        self.continue_on_host(&reducer, accumulators, monitor)
    }

    fn pipelines(&self, tables: &wgpu::Buffer, state: &wgpu::Buffer) -> Result<Pipelines> {
        let Self { gpu, tuning, .. } = self;
        let blocks = gpu.storage((self.blocks.len() * size_of::<DeviceBlock>()) as u64);
        let control = gpu.storage(size_of::<Control>() as u64 + 8 * u64::from(self.replicas));
        let local_bytes = gpu.device.limits().max_compute_workgroup_storage_size.min(1 << 16);
        let room = local_bytes / 4 / tuning.workgroup;
        let rounded = |block: &Block| block.device.words.next_multiple_of(ROUND_WORDS);
        let words = self.blocks.iter().map(|block| (block.plan.rule, rounded(block)));
        let pass = |(rule, words): (_, u32)| {
            let local = if tuning.layout == Layout::Workgroup && words <= room { words } else { 0 };
            let pipeline = gpu.pipeline(layout::growth_source(rule, *tuning, local))?;
            Ok(gpu.bind(pipeline, &[tables, state, &blocks, &control]))
        };
        let passes =
            words.into_grouping_map().max().into_iter().map(pass).collect::<Result<_>>()?;
        let readback = gpu.readback(control.size());
        Ok(Pipelines { passes, blocks, control, readback, report: Control::default() })
    }

    /// Submits until `due` replicas have arrived. Each submission is sized by the time of the last.
    fn grow(&mut self, pipelines: &mut Pipelines, due: u32, monitor: &dyn Monitor) -> Result<()> {
        let Pipelines { passes, blocks, control, readback, report } = pipelines;
        let (gpu, most_budget, handed_over) =
            (self.gpu, f64::from(self.tuning.most_budget), report.handed_over);
        let device_blocks = self.blocks.iter().map(|block| block.device).collect_vec();
        gpu.queue.write_buffer(blocks, 0, bytemuck::cast_slice(&device_blocks));
        let mut work = LEAST_WORK;
        while report.arrived != due {
            let (start, dispatches) = (Instant::now(), (work / most_budget).ceil());
            let inputs = Control {
                budget: (work / dispatches) as u32,
                workgroups: self.tables.len() as u32,
                steps: 0,
                ran: 0,
                ..*report
            };
            gpu.queue.write_buffer(control, 0, bytemuck::bytes_of(&inputs));
            let mut commands = gpu.commands();
            let grid = [self.workgroups.len() as u32, 1];
            Gpu::dispatch(&mut commands, passes, grid, dispatches as u32);
            *report = gpu.read(commands, control, readback, 0..size_of::<Control>() as u64)?[0];
            if report.ran == 0 || report.arrived > due {
                return Err(gpu.fail("a submission came back with its replicas unaccounted for"));
            }
            work = (work * (SUBMISSION_SECONDS / start.elapsed().as_secs_f64()).min(4.0))
                .max(LEAST_WORK)
                .min(MOST_DISPATCHES * most_budget);
            monitor.tick(report.steps.into())?;
        }
        if report.handed_over > handed_over {
            let place = |count: u32| size_of::<Control>() as u64 + 8 * u64::from(count);
            let bytes = place(handed_over)..place(report.handed_over);
            for [block, replica] in
                gpu.read::<[u32; 2]>(gpu.commands(), control, readback, bytes)?
            {
                self.blocks[block as usize].handed_over.push(replica);
            }
            self.blocks.iter_mut().for_each(|block| block.handed_over.sort_unstable());
        }
        Ok(())
    }

    fn continue_on_host(
        &self,
        reducer: &Reducer,
        accumulators: &mut [Result<EnsembleAccumulator>],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let mut all = Vec::new();
        for block in &self.blocks {
            all.extend(block.handed_over.iter().map(|&replica| (block, replica)));
        }
        // A few at a time, since their states are read whole.
        for handed_over in all.chunks(1024) {
            let mut states = Vec::new();
            let tasks = handed_over.iter().map(|&(block, replica)| {
                let run = Run { first: replica, step: 1, count: 1 };
                ((block, block.device.first_replica + replica), Task::new(block, run, true))
            });
            reducer.each(tasks, |(block, replica), sums| {
                let state = handover::State::new(block.plan, sums).map_err(|e| self.gpu.fail(e))?;
                states.extend(accumulators[block.job].is_ok().then_some((block, replica, state)));
                Ok(())
            })?;
            let grown = states.into_par_iter().map(|(block, replica, state)| {
                (block, replica, state.finish(block.plan, replica, monitor))
            });
            for (Block { job, plan, .. }, replica, histograms) in grown.collect::<Vec<_>>() {
                match (&mut accumulators[*job], histograms) {
                    (Ok(accumulator), Ok(histograms)) => {
                        accumulator.add_continued(&histograms);
                        if let (true, Some(full)) = (plan.ensemble.grouped, histograms.last()) {
                            accumulator.pool(replica.into(), full);
                        }
                    }
                    (accumulator @ Ok(_), Err(error)) => *accumulator = Err(error),
                    (Err(_), _) => {}
                }
            }
        }
        Ok(())
    }
}
