//! Bins tiles with SIMD, on all threads. `shaders/tally.wgsl` does the same on a GPU.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;

use super::plan::{Kernel, Piece, Tally, next_piece};
use crate::model::{LANE_MULTIPLE, Trajectory};
use crate::{Monitor, Result};

/// Nodes in one task, under a millisecond of work.
const TASK_NODES: u64 = 1 << 20;
/// Nodes evaluated at a time, few enough to stay in the first-level cache.
const BLOCK_NODES: usize = 32 * LANE_MULTIPLE;

/// The name of the widest instruction set that this processor offers.
pub(super) fn simd_name() -> &'static str {
    match Level::new() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        level if level.as_avx512().is_some() => "AVX-512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        level if level.as_avx2().is_some() => "AVX2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        level if level.as_sse2().is_some() => "SSE",
        #[cfg(target_arch = "aarch64")]
        level if level.as_neon().is_some() => "NEON",
        _ => "scalar",
    }
}

pub(super) fn tally(
    trajectory: &dyn Trajectory,
    nodes: Range<u64>,
    level: Level,
    monitor: &dyn Monitor,
) -> Result<Tally> {
    let tasks = (nodes.end - nodes.start).div_ceil(TASK_NODES);
    (0..tasks)
        .into_par_iter()
        .try_fold(Tally::default, |mut tally, task| {
            let first = nodes.start + task * TASK_NODES;
            let end = nodes.end.min(first + TASK_NODES);
            tally_serially(trajectory, first..end, level, &mut tally);
            monitor.tick(end - first).map(|()| tally)
        })
        .try_reduce(Tally::default, |mut older, younger| {
            older.append(younger);
            Ok(older)
        })
}

fn tally_serially(
    trajectory: &dyn Trajectory,
    mut nodes: Range<u64>,
    level: Level,
    tally: &mut Tally,
) {
    let mut block = Block([0.0; BLOCK_NODES]);
    let mut binner = Binner::default();
    while let Some(piece) = next_piece(trajectory, &mut nodes) {
        let tile = match piece {
            Piece::Tile(tile) => tile,
            Piece::OneByOne(nodes) => {
                tally.add_in_f64(trajectory, nodes);
                continue;
            }
        };
        let kernel = &tile.kernel;
        binner.reset(kernel);
        for skip in (0..kernel.nodes).step_by(BLOCK_NODES) {
            let len = BLOCK_NODES.min((kernel.nodes - skip) as usize);
            let padded = &mut block.0[..len.next_multiple_of(LANE_MULTIPLE)];
            trajectory.changes(level, &kernel.constants, skip, kernel.step, padded);
            match trajectory.table() {
                [] => {
                    dispatch!(level, simd => binner.add_block(simd, kernel, skip, &block.0[..len]))
                }
                _ => binner.add_scattered(kernel, skip, &block.0[..len]),
            }
        }
        let Binner { window, ambiguous_nodes } = &mut binner;
        tally.add_tile(trajectory, &tile, window, ambiguous_nodes.iter().copied());
    }
}

/// Aligned so that no vector straddles two cache lines.
#[repr(align(64))]
struct Block([f32; BLOCK_NODES]);

/// One tile's counts, and its ambiguous nodes, which are too near a bin's edge for f32.
#[derive(Default)]
struct Binner {
    window: Vec<u32>,
    ambiguous_nodes: Vec<u32>,
}

impl Binner {
    fn reset(&mut self, kernel: &Kernel) {
        self.window.clear();
        self.window.resize(kernel.bins(), 0);
        self.ambiguous_nodes.clear();
    }

    /// Nearly all of a large network's blocks lie in one bin, which their extremes prove.
    #[inline(always)]
    fn add_block<S: Simd>(&mut self, simd: S, kernel: &Kernel, skip: u32, changes: &[f32]) {
        if self.add_if_alike(simd, kernel, changes) {
            return;
        }
        for (index, group) in changes.chunks(LANE_MULTIPLE).enumerate() {
            if !self.add_if_alike(simd, kernel, group) {
                self.add_each(kernel, skip + (index * LANE_MULTIPLE) as u32, group);
            }
        }
    }

    /// For nodes with random parameters, whose f32 form gives the middle of each one's bin.
    fn add_scattered(&mut self, kernel: &Kernel, skip: u32, middles: &[f32]) {
        for (node, middle) in (skip..).zip(middles) {
            match self.window.get_mut(((middle - 0.5) as i32 + kernel.span) as usize) {
                Some(count) => *count += 1,
                None => self.ambiguous_nodes.push(node),
            }
        }
    }

    #[inline(always)]
    fn add_if_alike<S: Simd>(&mut self, simd: S, kernel: &Kernel, changes: &[f32]) -> bool {
        let (least, most) = extremes(simd, changes);
        let slot = slot(kernel, least, most);
        slot.map(|slot| self.window[slot] += changes.len() as u32).is_some()
    }

    #[inline(always)]
    fn add_each(&mut self, kernel: &Kernel, skip: u32, changes: &[f32]) {
        for (node, &change) in (skip..).zip(changes) {
            match slot(kernel, change, change) {
                Some(slot) => self.window[slot] += 1,
                None => self.ambiguous_nodes.push(node),
            }
        }
    }
}

/// The place in the window of the bin that surely holds all changes from `least` to `most`.
#[inline(always)]
fn slot(kernel: &Kernel, least: f32, most: f32) -> Option<usize> {
    let bin_of = |value: f32| (value.floor() as i32).max(kernel.lowest).min(kernel.highest);
    let bin = bin_of(kernel.start + least - kernel.margin);
    let sure = bin == bin_of(kernel.start + most + kernel.margin) && bin.abs() <= kernel.span;
    sure.then_some((bin + kernel.span) as usize)
}

#[inline(always)]
fn extremes<S: Simd>(simd: S, values: &[f32]) -> (f32, f32) {
    let len = S::f32s::LEN;
    let mut least = S::f32s::splat(simd, values[0]);
    let mut most = least;
    let mut groups = values.chunks_exact(4 * len);
    for group in &mut groups {
        let a = S::f32s::from_slice(simd, &group[..len]);
        let b = S::f32s::from_slice(simd, &group[len..2 * len]);
        let c = S::f32s::from_slice(simd, &group[2 * len..3 * len]);
        let d = S::f32s::from_slice(simd, &group[3 * len..]);
        least = least.min(a.min(b).min(c.min(d)));
        most = most.max(a.max(b).max(c.max(d)));
    }
    let (mut least, mut most) = (least.reduce_min(), most.reduce_max());
    for &value in groups.remainder() {
        (least, most) = (least.min(value), most.max(value));
    }
    (least, most)
}
