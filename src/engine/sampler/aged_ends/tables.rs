//! The proposals and the factors of one decay, which all replicas share.

use std::sync::OnceLock;

use super::bands::Bands;
use crate::engine::sampler::age_blocks::age_factor;
use crate::engine::sampler::inversion::Inversion;

/// Slots are counted back from the newest, and proposed by these bands.
pub(super) type SlotBands = Bands<3>;
/// Factors are bounded within these bands of age.
type AgeBands = Bands<7>;

/// Up to this share of the proposals may fall before the first slot, so that a table lasts a while.
const WASTE: f64 = 0.05;

pub(crate) struct AgeTables {
    pub(super) decay: f64,
    pub(super) slots_per_node: usize,
    /// By band of age, the least and the most factor.
    factors: Vec<[f64; 2]>,
    /// By the band of how many of the youngest nodes are all picked.
    levels: Vec<OnceLock<Level>>,
    slot_bands: usize,
}

/// The proposals while so many of the youngest nodes are picked.
pub(super) struct Level {
    /// By band of slots, a bound on the factor of any node there that is not picked.
    pub bounds: Vec<f64>,
    /// By the last band that exists, the last band that is proposed.
    last_proposed: Vec<usize>,
    /// By that band.
    proposals: Vec<OnceLock<Inversion>>,
}

impl AgeTables {
    /// For up to `nodes`, which bring up to `most_links` each.
    pub fn new(decay: f64, most_links: u32, nodes: usize) -> Self {
        let factors = |band| {
            let (youngest, width) = AgeBands::span(band);
            let [young, old] = [youngest, youngest + width - 1].map(|age| age_factor(age, decay));
            if decay < 0.0 { [young, old] } else { [old, young] }
        };
        let slots_per_node = 2 * most_links as usize;
        Self {
            decay,
            slots_per_node,
            factors: (0..=AgeBands::of(nodes)).map(factors).collect(),
            levels: (0..=SlotBands::of(most_links as usize)).map(|_| OnceLock::new()).collect(),
            slot_bands: SlotBands::of(nodes.saturating_mul(slots_per_node)) + 1,
        }
    }

    /// The least and the most that age^-decay can be.
    #[inline(always)]
    pub(super) fn factor_bounds(&self, age: usize) -> [f64; 2] {
        self.factors[AgeBands::of(age)]
    }

    /// For a network in which this many of the youngest nodes are all picked.
    #[inline(always)]
    pub(super) fn level(&self, picked: usize) -> &Level {
        let band = SlotBands::of(picked);
        self.levels[band].get_or_init(|| self.new_level(SlotBands::span(band).0))
    }

    /// Where the old are favoured, every slot has the same bound, and the caller scales it.
    fn new_level(&self, picked: usize) -> Level {
        let bound = |band| {
            let least_age = (SlotBands::span(band).0 / self.slots_per_node).max(picked) + 1;
            age_factor(least_age, self.decay.max(0.0))
        };
        let bounds: Vec<_> = (0..self.slot_bands).map(bound).collect();
        let sums = Level::masses(&bounds).scan(0.0, |sum, mass| {
            *sum += mass;
            Some(*sum)
        });
        let sums: Vec<_> = sums.collect();
        let mut last = 0;
        let last_proposed = (0..self.slot_bands).map(|band| {
            if band > last {
                last = sums.partition_point(|&sum| sum <= (1.0 + WASTE) * sums[band]) - 1;
            }
            last
        });
        let proposals = (0..self.slot_bands).map(|_| OnceLock::new()).collect();
        Level { last_proposed: last_proposed.collect(), bounds, proposals }
    }
}

impl Level {
    fn masses(bounds: &[f64]) -> impl Iterator<Item = f64> {
        bounds.iter().enumerate().map(|(band, bound)| bound * SlotBands::span(band).1 as f64)
    }

    /// Draws a band by its slots times its bound, from among bands that cover this many slots.
    #[inline(always)]
    pub fn proposals(&self, slots: usize) -> &Inversion {
        let last = self.last_proposed[SlotBands::of(slots - 1)];
        self.proposals[last].get_or_init(|| {
            Inversion::new(&Self::masses(&self.bounds[..=last]).collect::<Vec<_>>())
        })
    }
}
