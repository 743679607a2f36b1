//! A batch: as many replicas, of any ensembles, as the device holds. It grows in short submissions.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::handover;
use super::layout::{self, Control, DeviceBlock, Tuning};
use super::moments::{self, Block, Reducer, Run, Task};
use super::plan::Plan;
use crate::engine::gpu::{Gpu, SUBMISSION_SECONDS, Shader};
use crate::engine::growth::EnsembleAccumulator;
use crate::support::locked;
use crate::{Monitor, Result};

const MOST_STATE_BYTES: u64 = 512 << 20;
const MOST_TABLE_WORDS: usize = 1 << 22;
/// The loop iterations of a submission. With fewer, it would mostly load and store replicas.
const LEAST_WORK: f64 = 1024.0;
const MOST_DISPATCHES: f64 = 256.0;
/// A step counts as at least 8 iterations, so this keeps a submission's nodes within 32 bits.
const MOST_PACE: f64 = 3e10;
/// The same word of neighbouring replicas lies side by side, and each such row begins a line of the cache.
const ROUND_WORDS: u32 = 32;

/// The replicas that are in no batch yet, each range with its job's index and plan.
pub(super) type Pending<'a> = VecDeque<(usize, &'a Plan<'a>, Range<u32>)>;

/// Each job's sums so far, or its failure.
type Accumulators = [Mutex<Result<EnsembleAccumulator>>];

/// The loop iterations, of all replicas together, that fit the time of a submission.
#[derive(Default)]
pub(super) struct Pace(f64);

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
            word_stride: columns,
            envelope: table + plan.block.envelope,
            ..plan.block
        };
        self.blocks.push(Block { job, plan, device, rows, handed_over: Vec::new() });
        (self.words, self.replicas) = (self.words + words * columns, self.replicas + replicas);
    }

    /// Grows the replicas through each of their sizes, and adds them to their jobs' accumulators.
    pub fn run(
        mut self,
        accumulators: &Accumulators,
        pace: &mut Pace,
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
            self.grow(&mut pipelines, due, pace, monitor)?;
            let counted =
                self.blocks.iter().filter(|block| stage < block.plan.ensemble.sizes.len());
            reducer.each(counted.flat_map(moments::tasks), |(block, replicas), sums| {
                let mut outcome = locked(&accumulators[block.job]);
                let Ok(accumulator) = &mut *outcome else { return Ok(()) };
                let pooled = moments::gather(block, replicas, stage, sums, accumulator)
                    .map_err(|fault| self.gpu.fail(fault))?;
                if let Err(error) = block.plan.ensemble.factory.check_weights(|| pooled, monitor) {
                    *outcome = Err(error);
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
        let words = self.blocks.iter().map(|block| (block.plan.kernel, block.device.words));
        let pass = |(kernel, words)| {
            let pipeline = gpu.pipeline(layout::growth_source(kernel, *tuning, words))?;
            Ok(gpu.bind(pipeline, &[tables, state, &blocks, &control]))
        };
        let passes =
            words.into_grouping_map().max().into_iter().map(pass).collect::<Result<_>>()?;
        let readback = gpu.readback(control.size());
        Ok(Pipelines { passes, blocks, control, readback, report: Control::default() })
    }

    /// Submits until `due` replicas have arrived. Each submission is sized by the time of the last.
    fn grow(
        &mut self,
        pipelines: &mut Pipelines,
        due: u32,
        pace: &mut Pace,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let Pipelines { passes, blocks, control, readback, report } = pipelines;
        let (gpu, most_budget, handed_over) =
            (self.gpu, f64::from(self.tuning.most_budget), report.handed_over);
        let device_blocks = self.blocks.iter().map(|block| block.device).collect_vec();
        gpu.queue.write_buffer(blocks, 0, bytemuck::cast_slice(&device_blocks));
        let replicas = f64::from(self.replicas);
        while report.arrived != due {
            let work = (pace.0.min(MOST_PACE) / replicas)
                .max(LEAST_WORK)
                .min(MOST_DISPATCHES * most_budget);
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
            // The last submission of a stage may have had little to do.
            if report.arrived != due {
                pace.0 =
                    work * replicas * (SUBMISSION_SECONDS / start.elapsed().as_secs_f64()).min(4.0);
            }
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
        accumulators: &Accumulators,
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
                states.extend(
                    locked(&accumulators[block.job]).is_ok().then_some((block, replica, state)),
                );
                Ok(())
            })?;
            let grown = states.into_par_iter().map(|(block, replica, state)| {
                (block, replica, state.finish(block.plan, replica, monitor))
            });
            for (Block { job, plan, .. }, replica, histograms) in grown.collect::<Vec<_>>() {
                match (&mut *locked(&accumulators[*job]), histograms) {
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
