//! Cuts the nodes into tiles that f32 can bin with certainty, except for a few ambiguous nodes.
//!
//! The host evaluates a tile's first node in f64 and anchors the tile at the nearest whole number.
//! A backend then gets each node's degree as a small f32 offset from the anchor, with a known
//! margin of error. A node within the margin of a bin's edge goes to [`Trajectory::bin`]. So every
//! backend gives the histogram that this f64 reference alone would give.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::data::histogram::Counts;
use crate::model::{Constants, Trajectory};

/// Offsets stay exact in f32, and a shader's loops stay far under a software adapter's cap.
const MOST_NODES: u64 = 1 << 20;
/// A shorter tile would cost more to set up than its nodes do in f64.
const LEAST_NODES: u64 = 16;
/// The most degrees that a tile spans. The margin grows with the span, and is under 0.4% here.
const MOST_SPAN: f64 = 512.0;

/// The error of an f32 form, as a share of its slope times the tile's greatest lag: 64 units in the
/// last place. WGSL allows 1 for each addition, multiplication and conversion and 2.5 for a
/// division, and the longest chain of them, in `msp2`, comes to less than 32.
const F32_ERROR: f64 = 64.0 * f32::EPSILON as f64;
/// The error of the anchor and of the f64 reference together, as a share of the degree. Each is an
/// exponential of terms up to about 100, and so is off by up to about 200 units in the last place.
const F64_ERROR: f64 = 1024.0 * f64::EPSILON;

/// What a backend needs to bin a tile. Bins are offsets from the anchor.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Kernel {
    pub constants: Constants,
    /// The first node's degree, less the anchor.
    pub start: f32,
    /// The lag from one node to the next.
    pub step: f32,
    /// No computed offset is further than this from the true one.
    pub margin: f32,
    pub nodes: u32,
    /// The bins that no node can lie outside of. Being near these ends does not make a node ambiguous.
    pub lowest: i32,
    pub highest: i32,
    /// The tile's nodes lie in the bins from `-span` to `span`.
    pub span: i32,
}

impl Kernel {
    /// The number of counts in the tile's window.
    pub fn bins(&self) -> usize {
        2 * self.span as usize + 1
    }

    /// An estimate of the most nodes that a backend will find ambiguous.
    #[cfg(feature = "gpu")]
    pub fn likely_ambiguous(&self) -> usize {
        let near_edges = 4.0 * F32_ERROR * f64::from(self.nodes) + 1.0;
        (near_edges * f64::from(self.span)).min(self.nodes.into()) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub first: u64,
    pub anchor: u64,
    pub kernel: Kernel,
}

pub(super) enum Piece {
    Tile(Tile),
    /// Nodes that differ too much from each other for a tile, such as the oldest.
    OneByOne(Range<u64>),
}

/// The piece that begins at `nodes.start`, which is then moved past it.
pub(super) fn next_piece(trajectory: &dyn Trajectory, nodes: &mut Range<u64>) -> Option<Piece> {
    if nodes.is_empty() {
        return None;
    }
    let first = nodes.start;
    let tile = tile_at(trajectory, first, nodes.end - first);
    nodes.start = nodes.end.min(first + tile.map_or(LEAST_NODES, |tile| tile.kernel.nodes.into()));
    Some(tile.map_or(Piece::OneByOne(first..nodes.start), Piece::Tile))
}

fn tile_at(trajectory: &dyn Trajectory, first: u64, available: u64) -> Option<Tile> {
    let birth = first as f64;
    let stretch = trajectory.stretch(birth);
    let reach = stretch.reach.min(MOST_SPAN / stretch.slope);
    let nodes = ((reach * birth) as u64).min(MOST_NODES).min(available);
    if nodes < LEAST_NODES {
        return None;
    }
    let step = birth.recip() as f32;
    if let Some((anchor, span)) = stretch.window {
        // The f32 form gives the middle of a bin, or a place outside the window.
        let (constants, nodes, span) = (stretch.constants, nodes as u32, span as i32);
        let (lowest, highest) = (-span - 1, span + 1);
        let kernel =
            Kernel { constants, start: 0.0, step, margin: 0.0, nodes, lowest, highest, span };
        return Some(Tile { first, anchor, kernel });
    }
    let degree = trajectory.degree(birth);
    let (anchor, swing) = (degree.round(), stretch.slope * nodes as f64 / birth);
    let start = degree - anchor;
    let margin = F32_ERROR * swing
        + 2.0 * f64::from(f32::EPSILON) * start.abs()
        + F64_ERROR * degree.max(1.0);
    let offset = |bin: u64| (bin as f64 - anchor).clamp(-1e6, 1e6) as i32;
    let kernel = Kernel {
        constants: stretch.constants,
        start: start as f32,
        step,
        margin: margin as f32,
        nodes: nodes as u32,
        lowest: offset(*trajectory.bins().start()),
        highest: offset(*trajectory.bins().end()),
        span: (swing + 1.5) as i32,
    };
    // At degrees so large that most nodes are ambiguous even in f64, a tile gains nothing.
    (margin < 0.125).then_some(Tile { first, anchor: anchor as u64, kernel })
}

/// The nodes binned so far.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub counts: Counts,
    pub nodes_in_f64: u64,
}

impl Tally {
    /// Bins each of these nodes by the f64 reference.
    pub fn add_in_f64(&mut self, trajectory: &dyn Trajectory, nodes: Range<u64>) {
        self.nodes_in_f64 += nodes.end - nodes.start;
        nodes.for_each(|node| self.counts.add(trajectory.bin(node), 1));
    }

    /// Adds a tile's counts from a backend, and bins its ambiguous nodes in f64.
    pub fn add_tile(
        &mut self,
        trajectory: &dyn Trajectory,
        tile: &Tile,
        window: &mut [u32],
        ambiguous_nodes: impl Iterator<Item = u32>,
    ) {
        let lowest = tile.anchor.wrapping_sub(tile.kernel.span as u64);
        for node in ambiguous_nodes {
            let bin = trajectory.bin(tile.first + u64::from(node));
            match window.get_mut(bin.wrapping_sub(lowest) as usize) {
                Some(count) => *count += 1,
                None => self.counts.add(bin, 1),
            }
            self.nodes_in_f64 += 1;
        }
        // Degree mostly falls with birth time, so from the top down the bins arrive in order.
        for (offset, &count) in window.iter().enumerate().rev() {
            self.counts.add(lowest.wrapping_add(offset as u64), count.into());
        }
    }

    pub fn append(&mut self, other: Self) {
        self.counts.append(other.counts);
        self.nodes_in_f64 += other.nodes_in_f64;
    }
}
