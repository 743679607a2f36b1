//! One thread's part of a batch: it plans the tiles, and later turns their counts into tallies.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;

use crate::Silent;
use crate::engine::continuum::backend::Job;
use crate::engine::continuum::cpu;
use crate::engine::continuum::plan::{Kernel, Piece, Tally, Tile, next_piece};
use crate::model::Trajectory;

/// The shader's `Tile`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DeviceTile {
    kernel: Kernel,
    window: u32,
}

/// Room in the shader's buffers.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub tiles: usize,
    pub counts: usize,
    pub ambiguous: usize,
}

impl Limits {
    pub fn divided_by(self, parts: usize) -> Self {
        let Self { tiles, counts, ambiguous } = self;
        Self { tiles: tiles / parts, counts: counts / parts, ambiguous: ambiguous / parts }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            tiles: self.tiles + other.tiles,
            counts: self.counts + other.counts,
            ambiguous: self.ambiguous + other.ambiguous,
        }
    }

    fn of(kernel: &Kernel) -> Self {
        Self { tiles: 1, counts: kernel.bins(), ambiguous: kernel.likely_ambiguous() }
    }

    fn fits(self, most: Self) -> bool {
        self.tiles <= most.tiles && self.counts <= most.counts && self.ambiguous <= most.ambiguous
    }
}

/// Consecutive nodes of one job.
struct Segment<'j> {
    job: usize,
    trajectory: &'j dyn Trajectory,
    /// The nodes that are in the tiles or the tally, and those that there was no room for.
    planned: Range<u64>,
    unplanned: Range<u64>,
    tiles: Vec<Tile>,
    tally: Tally,
}

#[derive(Default)]
pub(super) struct Share<'j> {
    segments: Vec<Segment<'j>>,
    /// The room that earlier shares of the batch take, and that this one does.
    start: Limits,
    size: Limits,
}

pub(super) fn sum(counts: &[u32]) -> u64 {
    counts.iter().map(|&count| u64::from(count)).sum()
}

impl<'j> Share<'j> {
    /// Takes up to this many nodes from the front of the jobs.
    pub fn take(jobs: &mut [Job<'j>], mut wanted: u64) -> Self {
        let mut segments = Vec::new();
        for (index, job) in jobs.iter_mut().enumerate() {
            while let Some(nodes) = job.take(wanted) {
                wanted -= nodes.end - nodes.start;
                segments.push(Segment {
                    job: index,
                    trajectory: job.trajectory,
                    planned: nodes.start..nodes.start,
                    unplanned: nodes,
                    tiles: Vec::new(),
                    tally: Tally::default(),
                });
            }
        }
        Self { segments, ..Self::default() }
    }

    /// Cuts tiles until one does not fit. Nodes outside tiles are binned at once.
    pub fn plan(&mut self, most: Limits) {
        for Segment { trajectory, planned, unplanned, tiles, tally, .. } in &mut self.segments {
            let mut left = unplanned.clone();
            while let Some(piece) = next_piece(*trajectory, &mut left) {
                match piece {
                    Piece::OneByOne(nodes) => tally.add_in_f64(*trajectory, nodes),
                    Piece::Tile(tile) => {
                        let size = self.size.plus(Limits::of(&tile.kernel));
                        // Only its ambiguous nodes can be too many for a first tile, and that does no harm.
                        if size.tiles > 1 && !size.fits(most) {
                            return;
                        }
                        self.size = size;
                        tiles.push(tile);
                    }
                }
                (planned.end, unplanned.start) = (left.start, left.start);
            }
        }
    }

    /// Takes its room after that of the earlier shares, and returns where it ends.
    pub fn place_after(&mut self, earlier: Limits) -> Limits {
        self.start = earlier;
        self.end()
    }

    pub fn end(&self) -> Limits {
        self.start.plus(self.size)
    }

    pub fn counts(&self) -> usize {
        self.size.counts
    }

    fn kernels(&self) -> impl Iterator<Item = Kernel> {
        self.segments.iter().flat_map(|segment| &segment.tiles).map(|tile| tile.kernel)
    }

    pub fn nodes_in_tiles(&self) -> u64 {
        self.kernels().map(|kernel| u64::from(kernel.nodes)).sum()
    }

    pub fn device_tiles(&self) -> impl Iterator<Item = DeviceTile> {
        self.kernels().scan(self.start.counts, |next, kernel| {
            let window = std::mem::replace(next, *next + kernel.bins()) as u32;
            Some(DeviceTile { kernel, window })
        })
    }

    /// Adds its tiles' counts to the tallies. `listed` has the batch's ambiguous nodes, as
    /// `[tile, node within it]` in the order of the tiles.
    pub fn settle(
        &mut self,
        mut counts: &mut [u32],
        listed: &[[u32; 2]],
        is_cut_short: bool,
    ) -> Result<(), String> {
        let mut index = self.start.tiles as u32;
        let mut listed = &listed[listed.partition_point(|&[tile, _]| tile < index)..];
        for Segment { trajectory, tiles, tally, .. } in &mut self.segments {
            for tile in tiles {
                let window = counts.split_off_mut(..tile.kernel.bins()).unwrap_or_default();
                let ambiguous;
                (ambiguous, listed) =
                    listed.split_at(listed.iter().take_while(|node| node[0] == index).count());
                if sum(window) + ambiguous.len() as u64 == u64::from(tile.kernel.nodes) {
                    tally.add_tile(*trajectory, tile, window, ambiguous.iter().map(|node| node[1]));
                } else if is_cut_short {
                    // Which of this tile's nodes are ambiguous is unknown.
                    let nodes = tile.first..tile.first + u64::from(tile.kernel.nodes);
                    let again = cpu::tally(*trajectory, nodes, Level::new(), &Silent);
                    tally.append(again.map_err(|error| error.to_string())?);
                } else {
                    return Err("the counts of a tile do not sum to its nodes".into());
                }
                index += 1;
            }
        }
        Ok(())
    }

    pub fn return_unplanned(&mut self, jobs: &mut [Job]) {
        for Segment { job, unplanned, .. } in self.segments.iter_mut().rev() {
            jobs[*job].put_back(std::mem::take(unplanned));
        }
    }

    /// Makes the planned nodes pending again, after a failure.
    pub fn return_to(self, jobs: &mut [Job]) {
        self.segments.into_iter().for_each(|segment| jobs[segment.job].put_back(segment.planned));
    }

    /// Adds the tallies to their jobs', and returns the nodes in them.
    pub fn add_to(self, jobs: &mut [Job]) -> u64 {
        let add = |Segment { job, planned, tally, .. }| {
            jobs[job].tally.append(tally);
            planned.end - planned.start
        };
        self.segments.into_iter().map(add).sum()
    }
}
