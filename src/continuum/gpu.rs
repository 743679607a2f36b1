//! Bins tiles in a compute shader, one checked batch at a time.

use std::ops::Range;
use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use wgpu::BufferUsages as Usage;

use super::plan::{Kernel, Piece, Tally, Tile, next_piece};
use crate::gpu::Gpu;
use crate::model::Trajectory;
use crate::{Result, Silent};

/// One workgroup each, within the 65,535 that a dispatch allows.
const MOST_TILES: usize = 1 << 15;
const MOST_COUNTS: usize = 1 << 20;
const MOST_DOUBTS: usize = 1 << 19;
/// The shader's `Doubts`: a count, padding, and two words for each node.
const DOUBT_BYTES: u64 = 8 + 8 * MOST_DOUBTS as u64;

/// Long enough to hide the round trip, and far under the watchdog of a display driver.
const BATCH_SECONDS: f64 = 0.05;
const FIRST_BATCH_NODES: f64 = 1e7;

/// The shader's `Tile`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DeviceTile {
    kernel: Kernel,
    window: u32,
}

pub(super) fn shader_source(trajectory: &dyn Trajectory) -> String {
    let counting = match trajectory.table() {
        [] => include_str!("../../shaders/tally.wgsl"),
        _ => concat!(
            include_str!("../../shaders/threefry.wgsl"),
            include_str!("../../shaders/scatter.wgsl")
        ),
    };
    [
        include_str!("../../shaders/series.wgsl"),
        include_str!("../../shaders/tiles.wgsl"),
        trajectory.shader(),
        counting,
    ]
    .join("\n")
}

/// The pipeline and buffers for one job.
pub(super) struct Batcher<'a> {
    gpu: &'a Gpu,
    trajectory: &'a dyn Trajectory,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    tiles: wgpu::Buffer,
    counts: wgpu::Buffer,
    doubts: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// The size of the next batch, which follows the speed of the last.
    batch_nodes: f64,
}

#[derive(Default)]
struct Batch {
    tiles: Vec<Tile>,
    device_tiles: Vec<DeviceTile>,
    counts: usize,
}

impl<'a> Batcher<'a> {
    pub fn new(gpu: &'a Gpu, trajectory: &'a dyn Trajectory, source: String) -> Result<Self> {
        let pipeline = gpu.pipeline(source)?;
        let storage = |bytes| gpu.buffer(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST);
        let tiles = storage((MOST_TILES * size_of::<DeviceTile>()) as u64);
        let (counts, doubts) = (storage(4 * MOST_COUNTS as u64), storage(DOUBT_BYTES));
        let words: &[u8] = bytemuck::cast_slice(trajectory.table());
        let table = (!words.is_empty()).then(|| storage(words.len() as u64));
        table.iter().for_each(|table| gpu.queue.write_buffer(table, 0, words));
        let entries: Vec<_> =
            std::iter::zip(0.., [&tiles, &counts, &doubts].into_iter().chain(&table))
                .map(|(binding, b)| wgpu::BindGroupEntry {
                    binding,
                    resource: b.as_entire_binding(),
                })
                .collect();
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let readback = gpu.buffer(counts.size() + doubts.size(), Usage::MAP_READ | Usage::COPY_DST);
        let batch_nodes = FIRST_BATCH_NODES;
        Ok(Self {
            gpu,
            trajectory,
            pipeline,
            bindings,
            tiles,
            counts,
            doubts,
            readback,
            batch_nodes,
        })
    }

    /// Bins a batch from the front of `nodes`. Returns its tally and the first node after it.
    pub fn run(&mut self, nodes: Range<u64>) -> Result<(Tally, u64)> {
        let start = Instant::now();
        let mut tally = Tally::default();
        let (batch, end) = self.plan(nodes.clone(), &mut tally);
        if !batch.tiles.is_empty() {
            let (mut counts, doubts) = self.dispatch(&batch)?;
            self.gather(&batch, &mut counts, doubts, &mut tally)?;
        }
        let affordable = (end - nodes.start) as f64 * BATCH_SECONDS / start.elapsed().as_secs_f64();
        self.batch_nodes = affordable.min(4.0 * self.batch_nodes).max(FIRST_BATCH_NODES);
        Ok((tally, end))
    }

    /// Takes pieces until a limit is reached. Those that are no tiles go straight to `tally`.
    fn plan(&self, mut nodes: Range<u64>, tally: &mut Tally) -> (Batch, u64) {
        let enough = nodes.start.saturating_add(self.batch_nodes as u64);
        let (mut batch, mut doubts) = (Batch::default(), 0);
        while nodes.start < enough && batch.tiles.len() < MOST_TILES {
            match next_piece(self.trajectory, &mut nodes) {
                None => break,
                Some(Piece::OneByOne(nodes)) => {
                    nodes.for_each(|node| tally.judge(self.trajectory, node));
                }
                Some(Piece::Tile(tile @ Tile { kernel, .. })) => {
                    doubts += kernel.likely_doubts();
                    if batch.counts + kernel.bins() > MOST_COUNTS || doubts > MOST_DOUBTS {
                        return (batch, tile.first);
                    }
                    batch.tiles.push(tile);
                    batch.device_tiles.push(DeviceTile { kernel, window: batch.counts as u32 });
                    batch.counts += kernel.bins();
                }
            }
        }
        (batch, nodes.start)
    }

    /// Runs the shader. Returns the counts, and the doubted nodes unless they overflowed their list.
    fn dispatch(&self, batch: &Batch) -> Result<(Vec<u32>, Doubts)> {
        let count_bytes = 4 * batch.counts as u64;
        self.gpu.queue.write_buffer(&self.tiles, 0, bytemuck::cast_slice(&batch.device_tiles));
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        commands.clear_buffer(&self.counts, 0, Some(count_bytes));
        commands.clear_buffer(&self.doubts, 0, Some(8));
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(batch.tiles.len() as u32, 1, 1);
        drop(pass);
        commands.copy_buffer_to_buffer(&self.counts, 0, &self.readback, 0, count_bytes);
        commands.copy_buffer_to_buffer(&self.doubts, 0, &self.readback, count_bytes, 4);
        let mut counts: Vec<u32> = self.gpu.run(commands, &self.readback, count_bytes + 4)?;

        // A second round trip costs less than copying the whole list, which is mostly empty.
        let total = counts.pop().unwrap_or_default() as usize;
        let mut listed = Vec::new();
        if (1..=MOST_DOUBTS).contains(&total) {
            let mut commands = self.gpu.device.create_command_encoder(&Default::default());
            commands.copy_buffer_to_buffer(&self.doubts, 8, &self.readback, 0, 8 * total as u64);
            listed = self.gpu.run(commands, &self.readback, 8 * total as u64)?;
        }
        Ok((counts, Doubts { total, listed }))
    }

    /// Checks that the shader accounted for every node, and settles those that it doubted.
    fn gather(
        &self,
        batch: &Batch,
        counts: &mut [u32],
        doubts: Doubts,
        tally: &mut Tally,
    ) -> Result<()> {
        let Doubts { total, mut listed } = doubts;
        let sum = |counts: &[u32]| counts.iter().map(|&count| u64::from(count)).sum::<u64>();
        let nodes: u64 = batch.tiles.iter().map(|tile| u64::from(tile.kernel.nodes)).sum();
        let accounted = sum(counts) + total as u64;
        if accounted != nodes {
            return Err(self
                .gpu
                .fail(format!("a batch of {nodes} nodes came back with {accounted}")));
        }
        listed.sort_unstable();
        let mut listed = listed.as_slice();
        for (index, (tile, on_device)) in
            std::iter::zip(&batch.tiles, &batch.device_tiles).enumerate()
        {
            let window = &mut counts[on_device.window as usize..][..tile.kernel.bins()];
            let doubted;
            (doubted, listed) =
                listed.split_at(listed.partition_point(|&[t, _]| t as usize <= index));
            if sum(window) + doubted.len() as u64 == u64::from(tile.kernel.nodes) {
                tally.add_tile(
                    self.trajectory,
                    tile,
                    window,
                    doubted.iter().map(|&[_, node]| node),
                );
            } else if total > MOST_DOUBTS {
                // The list overflowed, so which of this tile's nodes were doubted is unknown.
                let nodes = tile.first..tile.first + u64::from(tile.kernel.nodes);
                tally.append(super::cpu::tally(self.trajectory, nodes, Level::new(), &Silent)?);
            } else {
                return Err(self.gpu.fail("the counts of a tile do not sum to its nodes"));
            }
        }
        Ok(())
    }
}

struct Doubts {
    total: usize,
    /// `[tile, node within it]`.
    listed: Vec<[u32; 2]>,
}
