//! Bins tiles in a compute shader, one checked batch at a time.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;

use super::plan::{Kernel, Part, Piece, Tally, Tile, next_piece};
use crate::engine::gpu::{Gpu, SUBMISSION_SECONDS, Shader, workgroup_size};
use crate::model::Trajectory;
use crate::{Result, Silent};

/// One workgroup each, within the 65,535 that a dispatch allows.
const MOST_TILES: usize = 1 << 15;
const MOST_COUNTS: usize = 1 << 20;
const MOST_AMBIGUOUS: usize = 1 << 19;
/// The shader's `AmbiguousNodes`: a count, padding, and two words for each node.
const AMBIGUOUS_BYTES: u64 = 8 + 8 * MOST_AMBIGUOUS as u64;

const WORKGROUP: u32 = 256;
const FIRST_BATCH_NODES: f64 = 1e7;

/// The shader's `Tile`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DeviceTile {
    kernel: Kernel,
    window: u32,
}

pub(super) fn shader_source(trajectory: &dyn Trajectory) -> Result<String> {
    let counting = match trajectory.table() {
        [] => include_str!("../../../shaders/tally.wgsl"),
        _ => concat!(
            include_str!("../../../shaders/threefry.wgsl"),
            include_str!("../../../shaders/product.wgsl"),
            include_str!("../../../shaders/scatter.wgsl")
        ),
    };
    Ok([
        &format!("const WORKGROUP_SIZE = {}u;", workgroup_size()?.unwrap_or(WORKGROUP)),
        include_str!("../../../shaders/series.wgsl"),
        include_str!("../../../shaders/tiles.wgsl"),
        trajectory.shader(),
        counting,
    ]
    .join("\n"))
}

/// The pipeline and buffers for jobs with one shader and one table.
pub(super) struct Batcher<'a> {
    gpu: &'a Gpu,
    shader: Shader,
    tiles: wgpu::Buffer,
    counts: wgpu::Buffer,
    ambiguous: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// The size of the next batch, which follows the speed of the last.
    batch_nodes: f64,
}

#[derive(Default)]
struct Batch {
    /// Each with the index of its part.
    tiles: Vec<(usize, Tile)>,
    device_tiles: Vec<DeviceTile>,
    counts: usize,
    likely_ambiguous: usize,
}

impl Batch {
    /// Takes pieces until a limit is reached, and returns the first node left. Nodes outside tiles
    /// are binned straight into `tally`.
    fn plan(
        &mut self,
        part: usize,
        (trajectory, mut nodes): Part,
        wanted: u64,
        tally: &mut Tally,
    ) -> u64 {
        let enough = nodes.start.saturating_add(wanted);
        while nodes.start < enough && self.tiles.len() < MOST_TILES {
            match next_piece(trajectory, &mut nodes) {
                None => break,
                Some(Piece::OneByOne(nodes)) => tally.add_in_f64(trajectory, nodes),
                Some(Piece::Tile(tile @ Tile { kernel, .. })) => {
                    self.likely_ambiguous += kernel.likely_ambiguous();
                    if self.counts + kernel.bins() > MOST_COUNTS
                        || self.likely_ambiguous > MOST_AMBIGUOUS
                    {
                        return tile.first;
                    }
                    self.tiles.push((part, tile));
                    self.device_tiles.push(DeviceTile { kernel, window: self.counts as u32 });
                    self.counts += kernel.bins();
                }
            }
        }
        nodes.start
    }
}

impl<'a> Batcher<'a> {
    pub fn new(gpu: &'a Gpu, trajectory: &dyn Trajectory) -> Result<Self> {
        Self::with_source(gpu, trajectory.table(), shader_source(trajectory)?)
    }

    pub fn with_source(gpu: &'a Gpu, table: &[u32], source: String) -> Result<Self> {
        let pipeline = gpu.pipeline(source)?;
        let tiles = gpu.storage((MOST_TILES * size_of::<DeviceTile>()) as u64);
        let (counts, ambiguous) =
            (gpu.storage(4 * MOST_COUNTS as u64), gpu.storage(AMBIGUOUS_BYTES));
        let table = (!table.is_empty()).then(|| gpu.storage_of(table));
        let buffers: Vec<_> = [&tiles, &counts, &ambiguous].into_iter().chain(&table).collect();
        let shader = gpu.bind(pipeline, &buffers);
        let readback = gpu.readback(counts.size() + ambiguous.size());
        Ok(Self { gpu, shader, tiles, counts, ambiguous, readback, batch_nodes: FIRST_BATCH_NODES })
    }

    /// Bins a batch from the front of `parts`. Returns, for each part that it got to, the tally and
    /// the nodes that are in it.
    pub fn run<'b>(&mut self, parts: impl Iterator<Item = Part<'b>>) -> Result<Vec<(Tally, u64)>> {
        let start = Instant::now();
        let (mut batch, mut trajectories, mut tallies, mut taken) =
            (Batch::default(), Vec::new(), Vec::new(), 0);
        for (trajectory, nodes) in parts {
            let mut tally = Tally::default();
            let wanted = (self.batch_nodes as u64).saturating_sub(taken);
            let end = batch.plan(tallies.len(), (trajectory, nodes.clone()), wanted, &mut tally);
            trajectories.push(trajectory);
            tallies.push((tally, end - nodes.start));
            taken += end - nodes.start;
            if end < nodes.end {
                break;
            }
        }
        if !batch.tiles.is_empty() {
            self.run_batch(&batch, &trajectories, &mut tallies)?;
        }
        let affordable = taken as f64 * SUBMISSION_SECONDS / start.elapsed().as_secs_f64();
        self.batch_nodes = affordable.min(4.0 * self.batch_nodes).max(FIRST_BATCH_NODES);
        Ok(tallies)
    }

    /// Runs the shader. Returns the counts, the number of ambiguous nodes, and those nodes as
    /// `[tile, node within it]` unless they overflowed their list.
    fn dispatch(&self, batch: &Batch) -> Result<(Vec<u32>, usize, Vec<[u32; 2]>)> {
        let count_bytes = 4 * batch.counts as u64;
        self.gpu.queue.write_buffer(&self.tiles, 0, bytemuck::cast_slice(&batch.device_tiles));
        let mut commands = self.gpu.commands();
        commands.clear_buffer(&self.counts, 0, Some(count_bytes));
        commands.clear_buffer(&self.ambiguous, 0, Some(8));
        let grid = [batch.tiles.len() as u32, 1];
        Gpu::dispatch(&mut commands, std::slice::from_ref(&self.shader), grid, 1);
        commands.copy_buffer_to_buffer(&self.counts, 0, &self.readback, 0, count_bytes);
        commands.copy_buffer_to_buffer(&self.ambiguous, 0, &self.readback, count_bytes, 4);
        let mut counts: Vec<u32> = self.gpu.run(commands, &self.readback, count_bytes + 4)?;

        // A second round trip costs less than copying the whole list, which is mostly empty.
        let total = counts.pop().unwrap_or_default() as usize;
        let mut listed = Vec::new();
        if (1..=MOST_AMBIGUOUS).contains(&total) {
            let bytes = 8..8 + 8 * total as u64;
            listed = self.gpu.read(self.gpu.commands(), &self.ambiguous, &self.readback, bytes)?;
        }
        Ok((counts, total, listed))
    }

    /// Runs a batch, checks that the shader accounted for every node, and bins the ambiguous ones
    /// in f64.
    fn run_batch(
        &self,
        batch: &Batch,
        trajectories: &[&dyn Trajectory],
        tallies: &mut [(Tally, u64)],
    ) -> Result<()> {
        let (mut counts, total, mut listed) = self.dispatch(batch)?;
        let sum = |counts: &[u32]| counts.iter().map(|&count| u64::from(count)).sum::<u64>();
        let nodes: u64 = batch.tiles.iter().map(|(_, tile)| u64::from(tile.kernel.nodes)).sum();
        let accounted = sum(&counts) + total as u64;
        if accounted != nodes {
            let cause = format!("a batch of {nodes} nodes came back with {accounted}");
            return Err(self.gpu.fail(cause));
        }
        listed.sort_unstable();
        let mut listed = listed.as_slice();
        for (index, ((part, tile), on_device)) in
            std::iter::zip(&batch.tiles, &batch.device_tiles).enumerate()
        {
            let (trajectory, tally) = (trajectories[*part], &mut tallies[*part].0);
            let window = &mut counts[on_device.window as usize..][..tile.kernel.bins()];
            let ambiguous_nodes;
            (ambiguous_nodes, listed) =
                listed.split_at(listed.partition_point(|&[t, _]| t as usize <= index));
            if sum(window) + ambiguous_nodes.len() as u64 == u64::from(tile.kernel.nodes) {
                let ambiguous_nodes = ambiguous_nodes.iter().map(|&[_, node]| node);
                tally.add_tile(trajectory, tile, window, ambiguous_nodes);
            } else if total > MOST_AMBIGUOUS {
                // The list overflowed, so which of this tile's nodes are ambiguous is unknown.
                let nodes = tile.first..tile.first + u64::from(tile.kernel.nodes);
                tally.append(super::cpu::tally(trajectory, nodes, Level::new(), &Silent)?);
            } else {
                return Err(self.gpu.fail("the counts of a tile do not sum to its nodes"));
            }
        }
        Ok(())
    }
}
