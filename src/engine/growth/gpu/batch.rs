//! As many replicas as the device holds at once, of any ensembles, grown in short submissions.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::handover;
use super::layout::{self, Control, DeviceBlock, Layout, Tuning};
use super::moments::{self, Reducer, Run, Task};
use super::point::Point;
use crate::engine::gpu::{Gpu, SUBMISSION_SECONDS};
use crate::engine::growth::EnsembleAccumulator;
use crate::{Monitor, Result};

const MOST_STATE_BYTES: u64 = 512 << 20;
const MOST_TABLE_WORDS: usize = 1 << 22;
/// The loop iterations of a submission. With fewer, it would mostly load and store replicas.
const LEAST_WORK: f64 = 1024.0;
const MOST_DISPATCHES: f64 = 256.0;
/// Interleaved words begin on a line of the cache, and workgroup memory comes in few sizes.
const ROUND_WORDS: u32 = 32;

/// By the number of the job, the replicas that are in no batch yet.
pub(super) type Pending<'a> = VecDeque<(usize, &'a Point<'a>, Range<u32>)>;

pub(super) struct Block<'a> {
    pub job: usize,
    pub point: &'a Point<'a>,
    pub device: DeviceBlock,
    /// Where the tables have the rows of its moments, and those of a replica's own words.
    pub rows: [Range<u32>; 2],
    /// The replicas that have been handed over, ascending and counted from its first.
    pub handed: Vec<u32>,
}

pub(super) struct Batch<'a> {
    gpu: &'a Gpu,
    tuning: Tuning,
    blocks: Vec<Block<'a>>,
    tables: Vec<u32>,
    /// For each workgroup, its block and its first replica.
    crews: Vec<[u32; 2]>,
    words: u32,
    replicas: u32,
}

/// A batch's pipelines and buffers.
struct GrowingNetwork {
    passes: Vec<(wgpu::ComputePipeline, wgpu::BindGroup)>,
    blocks: wgpu::Buffer,
    control: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// The last report.
    report: Control,
}

impl<'a> Batch<'a> {
    /// From the front of `pending`, until one of the adapter's limits or ours is reached.
    pub fn take(gpu: &'a Gpu, pending: &mut Pending<'a>, tuning: Tuning) -> Option<Self> {
        let limits = gpu.device.limits();
        let most_words = (gpu.most_buffer_bytes().min(MOST_STATE_BYTES) / 4) as u32;
        let (blocks, crews, tables) = (Vec::new(), Vec::new(), layout::logarithms());
        let mut batch = Self { gpu, tuning, blocks, tables, crews, words: 0, replicas: 0 };
        while let Some((job, point, replicas)) = pending.front_mut() {
            let crews = limits.max_compute_workgroups_per_dimension.min(u16::MAX.into())
                - batch.crews.len() as u32;
            let room = (most_words - batch.words) / point.block.words / ROUND_WORDS * ROUND_WORDS;
            let count = room
                .min(crews * tuning.workgroup)
                .min(tuning.most_replicas - batch.replicas)
                .min(replicas.len() as u32);
            if count == 0 || batch.tables.len() > MOST_TABLE_WORDS {
                break;
            }
            batch.add(*job, point, replicas.start, count);
            replicas.start += count;
            pending.pop_front_if(|(.., replicas)| replicas.start == replicas.end);
        }
        (!batch.blocks.is_empty()).then_some(batch)
    }

    fn add(&mut self, job: usize, point: &'a Point, first_replica: u32, replicas: u32) {
        let (words, columns) = (point.block.words, replicas.next_multiple_of(ROUND_WORDS));
        let (word_stride, replica_stride) =
            if self.tuning.layout == Layout::Contiguous { (1, words) } else { (columns, 1) };
        let (table, state) = (self.tables.len() as u32, self.words);
        self.tables.extend(&point.table);
        let rows = [moments::rows(point), handover::rows(point)].map(|rows| {
            let first = self.tables.len() as u32;
            self.tables.extend(rows.as_flattened());
            first..self.tables.len() as u32
        });
        let index = self.blocks.len() as u32;
        self.crews.extend(
            (0..replicas).step_by(self.tuning.workgroup as usize).map(|first| [index, first]),
        );
        let device = DeviceBlock {
            table,
            first_replica,
            replicas,
            state,
            word_stride,
            replica_stride,
            ..point.block
        };
        self.blocks.push(Block { job, point, device, rows, handed: Vec::new() });
        (self.words, self.replicas) = (self.words + words * columns, self.replicas + replicas);
    }

    /// Grows the replicas through each of their sizes, and adds them to their jobs' harvests.
    pub fn run(
        mut self,
        harvests: &mut [Result<EnsembleAccumulator>],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let tables = self.gpu.storage_of(&[&self.tables, self.crews.as_flattened()].concat());
        let state = self.gpu.storage(4 * u64::from(self.words));
        let mut growing = self.growing(&tables, &state)?;
        let reducer = Reducer::new(self.gpu, tables, state)?;
        for stage in 0.. {
            let mut due = growing.report.arrived;
            for block in &mut self.blocks {
                if let Some(&size) = block.point.ensemble.sizes.get(stage) {
                    block.device.goal = size as u32;
                    due += block.device.replicas;
                }
            }
            if due == growing.report.arrived {
                break;
            }
            self.grow(&mut growing, due, monitor)?;
            let counted =
                self.blocks.iter().filter(|block| stage < block.point.ensemble.sizes.len());
            reducer.each(counted.flat_map(moments::tasks), |(block, replicas), sums| {
                let Ok(harvest) = &mut harvests[block.job] else { return Ok(()) };
                let pooled = moments::gather(block, replicas, stage, sums, harvest)
                    .map_err(|fault| self.gpu.fail(fault))?;
                if let Err(error) = block.point.ensemble.factory.vet(|| pooled, monitor) {
                    harvests[block.job] = Err(error);
                }
                Ok(())
            })?;
        }
        self.continue_on_host(&reducer, harvests, monitor)
    }

    fn growing(&self, tables: &wgpu::Buffer, state: &wgpu::Buffer) -> Result<GrowingNetwork> {
        let Self { gpu, tuning, .. } = self;
        let blocks = gpu.storage((self.blocks.len() * size_of::<DeviceBlock>()) as u64);
        let control = gpu.storage(size_of::<Control>() as u64 + 8 * u64::from(self.replicas));
        let room = gpu.device.limits().max_compute_workgroup_storage_size.min(1 << 16)
            / 4
            / tuning.workgroup;
        let words = self
            .blocks
            .iter()
            .map(|block| (block.point.rule, block.device.words.next_multiple_of(ROUND_WORDS)));
        let pass = |(rule, words): (_, u32)| {
            let local = if tuning.layout == Layout::Workgroup && words <= room { words } else { 0 };
            let pipeline = gpu.pipeline(layout::growth_source(rule, *tuning, local))?;
            let bindings = gpu.bindings(&pipeline, [tables, state, &blocks, &control]);
            Ok((pipeline, bindings))
        };
        let passes =
            words.into_grouping_map().max().into_iter().map(pass).collect::<Result<_>>()?;
        Ok(GrowingNetwork {
            passes,
            blocks,
            readback: gpu.readback(control.size()),
            control,
            report: Control::default(),
        })
    }

    /// Submits until `due` replicas have arrived. Each submission is sized by the time of the last.
    fn grow(
        &mut self,
        growing: &mut GrowingNetwork,
        due: u32,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let GrowingNetwork { passes, blocks, control, readback, report } = growing;
        let (gpu, most_budget, handed) =
            (self.gpu, f64::from(self.tuning.most_budget), report.handed);
        gpu.queue.write_buffer(
            blocks,
            0,
            bytemuck::cast_slice(&self.blocks.iter().map(|block| block.device).collect_vec()),
        );
        let mut work = LEAST_WORK;
        while report.arrived != due {
            let (start, dispatches) = (Instant::now(), (work / most_budget).ceil());
            let orders = Control {
                budget: (work / dispatches) as u32,
                crews: self.tables.len() as u32,
                steps: 0,
                ran: 0,
                ..*report
            };
            gpu.queue.write_buffer(control, 0, bytemuck::bytes_of(&orders));
            let mut commands = gpu.commands();
            let mut pass = commands.begin_compute_pass(&Default::default());
            for (pipeline, bindings) in passes.iter() {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &[]);
                (0..dispatches as u32)
                    .for_each(|_| pass.dispatch_workgroups(self.crews.len() as u32, 1, 1));
            }
            drop(pass);
            *report = gpu.read(commands, control, readback, 0..size_of::<Control>() as u64)?[0];
            if report.ran == 0 || report.arrived > due {
                return Err(gpu.fail("a submission came back with its replicas unaccounted for"));
            }
            work = (work * (SUBMISSION_SECONDS / start.elapsed().as_secs_f64()).min(4.0))
                .max(LEAST_WORK)
                .min(MOST_DISPATCHES * most_budget);
            monitor.tick(report.steps.into())?;
        }
        if report.handed > handed {
            let place = |count: u32| size_of::<Control>() as u64 + 8 * u64::from(count);
            let list: Vec<[u32; 2]> =
                gpu.read(gpu.commands(), control, readback, place(handed)..place(report.handed))?;
            list.into_iter()
                .for_each(|[block, replica]| self.blocks[block as usize].handed.push(replica));
            self.blocks.iter_mut().for_each(|block| block.handed.sort_unstable());
        }
        Ok(())
    }

    fn continue_on_host(
        &self,
        reducer: &Reducer,
        harvests: &mut [Result<EnsembleAccumulator>],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let all = self
            .blocks
            .iter()
            .flat_map(|block| block.handed.iter().map(move |&replica| (block, replica)))
            .collect_vec();
        // A few at a time, since their states are read whole.
        for handed in all.chunks(1024) {
            let mut states = Vec::new();
            let task = |&(block, replica): &(&'_ Block<'a>, u32)| {
                Task::new(block, Run { first: replica, step: 1, count: 1 }, true)
            };
            reducer.each(
                handed.iter().map(|one| (*one, task(one))),
                |(block, replica), sums| {
                    let state = handover::State::new(block.point, sums)
                        .map_err(|fault| self.gpu.fail(fault))?;
                    states.extend(harvests[block.job].is_ok().then_some((
                        block,
                        block.device.first_replica + replica,
                        state,
                    )));
                    Ok(())
                },
            )?;
            let grown: Vec<_> = states
                .into_par_iter()
                .map(|(block, replica, state)| {
                    (block, replica, state.finish(block.point, replica, monitor))
                })
                .collect();
            for (Block { job, point, .. }, replica, histograms) in grown {
                match (&mut harvests[*job], histograms) {
                    (Ok(harvest), Ok(histograms)) => {
                        harvest.add_continued(&histograms);
                        if let (true, Some(full)) = (point.ensemble.grouped, histograms.last()) {
                            harvest.pool(replica.into(), full);
                        }
                    }
                    (harvest @ Ok(_), Err(error)) => *harvest = Err(error),
                    (Err(_), _) => {}
                }
            }
        }
        Ok(())
    }
}
