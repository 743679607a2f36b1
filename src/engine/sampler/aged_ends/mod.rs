//! Samples by the weight k * age^-decay, by drawing an end of an edge by how recent it is.
//!
//! Each step fills the same number of slots with the ends of its edges. A node is at least as old as any
//! of its ends, so a slot's distance from the newest bounds its node's factor, by a rule that never
//! changes. A slot is proposed by that bound, and kept by the rest. Half of all ends were made at their
//! node's birth, and for those the bound is tight.

mod bands;
mod tables;

use std::sync::Arc;

use prefetch_index::prefetch_index;
use rand::Rng;
pub(crate) use tables::AgeTables;
use tables::SlotBands;

use super::Sampler;
use super::age_blocks::age_factor;
use super::predrawn::{Predrawn, Proposal};
use crate::Result;
use crate::data::histogram::Histogram;
use crate::support::buffer::Buffer;

/// A proposal's slot is fetched this many proposals early.
const AHEAD: usize = 16;
/// Fewer slots need no fetching.
const IN_CACHE: usize = 1 << 16;
/// In a slot that a step with fewer than the most links left over.
const EMPTY: u32 = u32::MAX;

/// For a complete start graph in which no degree is above the most links, so no step lacks targets.
pub(crate) struct AgedEnds {
    tables: Arc<AgeTables>,
    /// By step, its targets, and then its own node as many times. There is room for all to come.
    slots: Buffer<u32>,
    nodes: usize,
    /// The links of the step under way, and of the last that was finished.
    open_links: usize,
    linked: std::ops::Range<usize>,
    /// A bit for each node that is a target of this step.
    picked: Vec<u64>,
    proposals: Predrawn<16>,
    /// The degrees, as far as the first `counted` slots go. Draws do not need them.
    degrees: Vec<u32>,
    counted: usize,
}

/// The slot in a band that a word selects, or one past them all if it would come before the first. It
/// stays the same while the band slides past, so it can be fetched early.
#[inline(always)]
fn slot_in(band: usize, word: Proposal, slots: usize) -> usize {
    let (distance, width) = SlotBands::span(band);
    let first = slots.wrapping_sub(distance + width);
    first.wrapping_add((word.bits() as usize).wrapping_sub(first) & (width - 1))
}

impl AgedEnds {
    pub fn bytes_per_node(most_links: u32) -> f64 {
        8.0 * f64::from(most_links) + 4.125
    }

    /// For as many nodes as the tables were made for.
    pub fn new(tables: Arc<AgeTables>, nodes: usize) -> Self {
        Self {
            slots: Buffer::zeros(nodes * tables.slots_per_node),
            tables,
            nodes: 0,
            open_links: 0,
            linked: 0..0,
            picked: vec![0; nodes.div_ceil(64)],
            proposals: Predrawn::default(),
            degrees: Vec::new(),
            counted: 0,
        }
    }

    fn degrees(&mut self) -> &[u32] {
        let filled = self.nodes * self.tables.slots_per_node;
        self.degrees.resize(self.nodes, 0);
        let ends = self.slots[self.counted..filled].iter().filter(|&&node| node != EMPTY);
        ends.for_each(|&node| self.degrees[node as usize] += 1);
        self.counted = filled;
        &self.degrees
    }

    /// With `MANY`, a node can be picked before.
    #[inline(always)]
    fn pick<const MANY: bool>(&mut self, count: usize, rng: &mut impl Rng) {
        let (tables, nodes, picked) = (&*self.tables, self.nodes, &mut *self.picked);
        let (slots, targets) = self.slots.split_at_mut(nodes * tables.slots_per_node);
        // Where the old are favoured, the oldest bounds them all.
        let scale = if tables.decay < 0.0 { tables.factor_bounds(nodes)[1] } else { 1.0 };
        let (mut found, mut youngest_picked, mut level) = (0, 0, tables.level(0));
        let mut bands = level.proposals(slots.len());
        while found < count {
            let window = self.proposals.take(1, AHEAD, rng);
            let words = |ahead: usize| {
                let [band, rest] = bytemuck::cast(window[ahead]);
                (u64::from_le_bytes(band), Proposal::new(rest))
            };
            if slots.len() > IN_CACHE {
                let (band, rest) = words(AHEAD);
                prefetch_index(&*slots, slot_in(bands.likely_outcome(band), rest, slots.len()));
            }
            let (band, rest) = (bands.outcome(words(0).0), words(0).1);
            let node = slots.get(slot_in(band, rest, slots.len())).copied().unwrap_or(EMPTY);
            if node == EMPTY {
                continue;
            }
            let (age, bound) = (nodes - node as usize, scale * level.bounds[band]);
            let exact = || age_factor(age, tables.decay);
            let mut is_kept =
                rest.coin().is_under_bounded(tables.factor_bounds(age), exact, bound, rng);
            if MANY {
                let (word, bit) = (&mut picked[node as usize / 64], node % 64);
                is_kept &= *word >> bit & 1 == 0;
                *word |= u64::from(is_kept) << bit;
            }
            targets[found] = node;
            found += usize::from(is_kept);
            // A steep decay would stall on the youngest once they are picked, so their bound is lowered.
            let is_picked = |node: usize| picked[node / 64] >> (node % 64) & 1 == 1;
            while MANY && youngest_picked < found && is_picked(nodes - 1 - youngest_picked) {
                youngest_picked += 1;
                level = tables.level(youngest_picked);
                bands = level.proposals(slots.len());
            }
        }
        if MANY {
            targets[..count].iter().for_each(|&node| picked[node as usize / 64] = 0);
        }
    }
}

impl Sampler for AgedEnds {
    #[inline(always)]
    fn add_node(&mut self, degree: u32) {
        let (width, links) = (self.tables.slots_per_node, std::mem::take(&mut self.open_links));
        let own = &mut self.slots[self.nodes * width..][links..width];
        for (place, slot) in (0..).zip(own) {
            *slot = if place < degree { self.nodes as u32 } else { EMPTY };
        }
        self.nodes += 1;
    }

    /// A node must be added between two calls.
    #[inline(always)]
    fn link<R: Rng>(&mut self, count: usize, rng: &mut R) -> Result<()> {
        if count > 1 {
            self.pick::<true>(count, rng)
        } else {
            self.pick::<false>(count, rng)
        }
        let first = self.nodes * self.tables.slots_per_node;
        (self.open_links, self.linked) = (count, first..first + count);
        Ok(())
    }

    #[inline]
    fn targets(&self) -> &[u32] {
        &self.slots[self.linked.clone()]
    }

    fn degree_counts(&mut self) -> Vec<(u64, u64)> {
        Histogram::of_degrees(self.degrees()).into_bins()
    }

    fn degree(&mut self, node: u64) -> Option<u32> {
        self.degrees().get(node as usize).copied()
    }

    fn bytes(&self) -> usize {
        4 * self.nodes * self.tables.slots_per_node + size_of_val(&*self.degrees) + self.nodes / 8
    }
}
