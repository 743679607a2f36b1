//! Bins tiles in a compute shader. While it runs one batch, the host's threads settle the batch
//! before and plan the next.

mod share;

use std::collections::VecDeque;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;
use share::{DeviceTile, Limits, Share};

use super::backend::Job;
use crate::engine::gpu::{Gpu, SUBMISSION_SECONDS, Shader, Submission, workgroup_size};
use crate::model::Trajectory;
use crate::{Monitor, Result};

/// Each tile is a workgroup, within the 65,535 that a dispatch allows.
const MOST: Limits = Limits { tiles: 1 << 15, counts: 1 << 20, ambiguous: 1 << 19 };
/// With more, a thread's part of those limits would hold too few of the widest tiles.
const MOST_SHARES: usize = 32;
const IN_FLIGHT: usize = 2;

const WORKGROUP: u32 = 256;
const FIRST_BATCH_NODES: f64 = 1e7;

/// The size of the shader's `AmbiguousNodes`: a count, padding, and two words for each node.
fn list_bytes(nodes: usize) -> u64 {
    8 + 8 * nodes as u64
}

pub(super) fn shader_source(trajectory: &dyn Trajectory) -> Result<String> {
    let counting = match trajectory.table() {
        [] => include_str!("../../../../shaders/tally.wgsl"),
        _ => concat!(
            include_str!("../../../../shaders/threefry.wgsl"),
            include_str!("../../../../shaders/product.wgsl"),
            include_str!("../../../../shaders/scatter.wgsl")
        ),
    };
    Ok([
        &format!("const WORKGROUP_SIZE = {}u;", workgroup_size()?.unwrap_or(WORKGROUP)),
        include_str!("../../../../shaders/series.wgsl"),
        include_str!("../../../../shaders/tiles.wgsl"),
        trajectory.shader(),
        counting,
    ]
    .join("\n"))
}

/// The pipeline and buffers for jobs with one shader and one table. The queue runs batches in turn,
/// so they differ only in the buffer that is read back.
pub(super) struct Batcher<'a> {
    gpu: &'a Gpu,
    shader: Shader,
    tiles: wgpu::Buffer,
    counts: wgpu::Buffer,
    ambiguous: wgpu::Buffer,
    readbacks: [wgpu::Buffer; IN_FLIGHT],
    /// The size of the next batch, which follows the speed of the last.
    batch_nodes: f64,
    /// The time that the host has spent planning and settling. The driver's is left out, as it may wait for the shader.
    pub host_seconds: f64,
}

/// A batch that has been submitted.
struct Batch<'j> {
    shares: Vec<Share<'j>>,
    submitted: Instant,
}

impl<'a> Batcher<'a> {
    pub fn new(gpu: &'a Gpu, trajectory: &dyn Trajectory) -> Result<Self> {
        Self::with_source(gpu, trajectory.table(), shader_source(trajectory)?)
    }

    pub fn with_source(gpu: &'a Gpu, table: &[u32], source: String) -> Result<Self> {
        let pipeline = gpu.pipeline(source)?;
        let tiles = gpu.storage((MOST.tiles * size_of::<DeviceTile>()) as u64);
        let counts = gpu.storage(4 * MOST.counts as u64);
        let ambiguous = gpu.storage(list_bytes(MOST.ambiguous));
        let table = (!table.is_empty()).then(|| gpu.storage_of(table));
        let buffers: Vec<_> = [&tiles, &counts, &ambiguous].into_iter().chain(&table).collect();
        let shader = gpu.bind(pipeline, &buffers);
        let readbacks = std::array::from_fn(|_| gpu.readback(counts.size() + ambiguous.size()));
        let (batch_nodes, host_seconds) = (FIRST_BATCH_NODES, 0.0);
        Ok(Self { gpu, shader, tiles, counts, ambiguous, readbacks, batch_nodes, host_seconds })
    }

    /// Bins up to this many batches from the front of the jobs. After an error, each node is still
    /// either pending or in its job's tally.
    pub fn run(&mut self, jobs: &mut [Job], batches: usize, monitor: &dyn Monitor) -> Result<()> {
        let (mut flying, mut submissions) = (VecDeque::new(), VecDeque::new());
        let mut turns = 0..batches;
        let mut in_turn = || loop {
            while flying.len() < IN_FLIGHT
                && jobs.iter().any(|job| !job.pending.is_empty())
                && let Some(turn) = turns.next()
            {
                let planning = Instant::now();
                let shares = self.plan(jobs);
                let tiles = shares.iter().flat_map(Share::device_tiles).collect_vec();
                self.host_seconds += planning.elapsed().as_secs_f64();
                let batch = flying.push_back_mut(Batch { shares, submitted: Instant::now() });
                submissions.push_back(self.submit(&batch.shares, &tiles, turn)?);
            }
            let Some(submission) = submissions.pop_front() else { return Ok(()) };
            self.gpu.wait(&submission)?;

            let settling = Instant::now();
            self.settle(&mut flying[0].shares, submission)?;
            let Batch { shares, submitted } = flying.pop_front().expect("it was submitted");
            let nodes: u64 = shares.into_iter().map(|share| share.add_to(jobs)).sum();
            self.host_seconds += settling.elapsed().as_secs_f64();
            let affordable = nodes as f64 * SUBMISSION_SECONDS / submitted.elapsed().as_secs_f64();
            self.batch_nodes = affordable.min(4.0 * self.batch_nodes).max(FIRST_BATCH_NODES);
            monitor.tick(nodes)?;
        };
        let outcome = in_turn();
        flying.into_iter().flat_map(|batch| batch.shares).for_each(|share| share.return_to(jobs));
        outcome
    }

    /// Gives each thread the same number of nodes to cut into tiles.
    fn plan<'j>(&self, jobs: &mut [Job<'j>]) -> Vec<Share<'j>> {
        let threads = rayon::current_num_threads().min(MOST_SHARES);
        let pending = jobs.iter().map(Job::pending_nodes).fold(0, u64::saturating_add);
        let nodes = pending.min(self.batch_nodes as u64).div_ceil(threads as u64);
        let mut shares = (0..threads).map(|_| Share::take(jobs, nodes)).collect_vec();
        shares.par_iter_mut().for_each(|share| share.plan(MOST.divided_by(threads)));
        let mut before = Limits::default();
        for share in &mut shares {
            before = share.place_after(before);
        }
        shares.iter_mut().rev().for_each(|share| share.return_unplanned(jobs));
        shares
    }

    /// Runs the shader, and copies out its counts and then its list of ambiguous nodes.
    fn submit(&self, shares: &[Share], tiles: &[DeviceTile], turn: usize) -> Result<Submission> {
        let count_bytes = 4 * shares[shares.len() - 1].end().counts as u64;
        let nodes: u64 = shares.iter().map(Share::nodes_in_tiles).sum();
        let list_bytes = list_bytes(nodes.min(MOST.ambiguous as u64) as usize);
        let readback = &self.readbacks[turn % IN_FLIGHT];

        self.gpu.queue.write_buffer(&self.tiles, 0, bytemuck::cast_slice(tiles));
        let mut commands = self.gpu.commands();
        commands.clear_buffer(&self.counts, 0, Some(count_bytes));
        commands.clear_buffer(&self.ambiguous, 0, Some(8));
        let grid = [tiles.len() as u32, 1];
        Gpu::dispatch(&mut commands, std::slice::from_ref(&self.shader), grid, 1);
        commands.copy_buffer_to_buffer(&self.counts, 0, readback, 0, count_bytes);
        commands.copy_buffer_to_buffer(&self.ambiguous, 0, readback, count_bytes, list_bytes);
        self.gpu.submit(commands, readback, count_bytes + list_bytes)
    }

    /// Checks that the shader accounted for every node, and bins the ambiguous ones in f64.
    fn settle(&self, shares: &mut [Share], submission: Submission) -> Result<()> {
        let count_words = shares[shares.len() - 1].end().counts;
        let (mut counts, total, mut listed) = self.gpu.take(submission, |words: &[u32]| {
            let (counts, list) = words.split_at(count_words);
            let listed = list[2..].as_chunks().0.iter().take(list[0] as usize);
            (counts.to_vec(), list[0] as usize, listed.copied().collect::<Vec<[u32; 2]>>())
        })?;
        let nodes: u64 = shares.iter().map(Share::nodes_in_tiles).sum();
        let accounted = share::sum(&counts) + total as u64;
        if accounted != nodes {
            let cause = format!("a batch of {nodes} nodes came back with {accounted}");
            return Err(self.gpu.fail(cause));
        }
        let is_cut_short = total > listed.len();
        listed.par_sort_unstable_by_key(|&[tile, _]| tile);
        let mut rest = counts.as_mut_slice();
        let windows = shares.iter().map(|share| rest.split_off_mut(..share.counts()));
        let windows: Vec<_> = windows.collect::<Option<_>>().expect("they fill the counts");
        shares.par_iter_mut().zip(windows).try_for_each(|(share, counts)| {
            share.settle(counts, &listed, is_cut_short).map_err(|cause| self.gpu.fail(cause))
        })
    }
}
