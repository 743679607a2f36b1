//! The envelopes from which `shaders/growth/rejection.wgsl` proposes targets.
//!
//! The bins are cut into buckets, and an envelope bounds the weights in each. Any cut gives the exact
//! law. The pilot network only says which cut wastes the fewest proposals.

use std::array;
use std::iter::{repeat_n, successors, zip};
use std::ops::Range;

use itertools::Itertools;

use super::pilot::Pilot;
use super::plan::{Plan, WORD, wide};
use crate::data::histogram::Histogram;
use crate::engine::growth::gpu_rule::Rule;
use crate::model::{DegreeSums, Term, Weight};

const BUCKETS: usize = 8;
/// A proposal costs about as much as comparing it with this many of the step's targets. The tree is
/// faster once a link costs more than `MOST_COST` such comparisons.
const PROPOSAL_COST: f64 = 8.0;
const MOST_COST: f64 = 34.0;
/// If doubling a hub's degree multiplies its weight by more, networks differ too much for one pilot.
const STEEPEST: f64 = 3.0;
/// What a step of the search within a bucket costs, as a share of a proposal.
const SEARCH_STEP: f64 = 0.04;
/// The share of proposals that is lost because a level is under that of its envelope.
const SLACK: f64 = 0.05;

pub(super) struct Envelopes {
    /// Each bucket's first bin, the base level, a word for each bin, and then each [`Envelope::words`].
    pub table: Vec<u32>,
    /// Whether they are likely to be faster than the tree.
    pub are_faster: bool,
}

/// Bounds on the buckets' weights, which hold up to a level.
struct Envelope {
    level: f64,
    /// In multiples of `unit`, so that their sum over all nodes fits 32 bits.
    bounds: [u32; BUCKETS],
    unit: f64,
}

/// The pilot network at one size.
struct Stage<'a> {
    counts: &'a Histogram,
    level: f64,
    total_weight: f64,
    /// The share of all steps that it stands for.
    share: f64,
}

/// A plan's weights, by bin.
struct Weights<'a> {
    plan: &'a Plan<'a>,
    terms: Vec<Term>,
}

impl Envelopes {
    /// There are none for independent trials, nor for weights that pass the range of f64.
    pub fn new(plan: &Plan, pilot: &Pilot) -> Option<Self> {
        (plan.kernel.rule != Rule::Trials).then_some(())?;
        let terms = plan.degrees().map(|degree| plan.weight.term(degree.into())).collect();
        let weights = Weights { plan, terms };
        let stages = weights.stages(pilot)?;
        let edges = weights.best_edges(&stages);
        let levels = weights.levels(&stages).into_iter();
        let envelopes: Vec<_> =
            levels.map(|level| weights.envelope(&edges, level)).collect::<Option<_>>()?;

        // A replica never goes back to a lower envelope.
        let mut level = plan.weight.level(&DegreeSums::of(pilot.start.bins()));
        let proposals = stages.iter().map(|stage| {
            level = level.max(stage.level);
            let envelope = envelopes.iter().find(|envelope| envelope.level >= level);
            envelope.map(|envelope| stage.share * weights.proposals(stage, &edges, envelope))
        });
        let proposals = proposals.sum::<Option<f64>>()?;

        let base = (plan.base_level() as f32).to_bits();
        let mut table = edges[..BUCKETS].iter().map(|&bin| bin as u32).chain([base]).collect_vec();
        table.extend(weights.bin_words(&edges, &envelopes[0]));
        table.extend(envelopes.iter().flat_map(|envelope| envelope.words(plan.scale)));
        let cost = proposals * (PROPOSAL_COST + f64::from(plan.block.links));
        Some(Self { table, are_faster: cost <= MOST_COST && !weights.are_steep(level) })
    }
}

impl Envelope {
    /// The bounds, then the level and the unit in f32, and then both as whole numbers. The level in f32
    /// is lowered by more than the shader's whole-number level can be off.
    fn words(&self, scale: f64) -> impl Iterator<Item = u32> {
        let rough = [((self.level - 16.0 / scale) as f32).next_down(), self.unit as f32];
        let exact = [self.level, self.unit].map(|value| wide(value * scale));
        self.bounds.into_iter().chain(rough.map(f32::to_bits)).chain(exact.into_iter().flatten())
    }
}

impl Weights<'_> {
    fn bin_of(&self, degree: u64) -> usize {
        (degree as usize - self.plan.block.least as usize).min(self.terms.len() - 1)
    }

    fn degree_of(&self, bin: usize) -> f64 {
        f64::from(self.plan.block.least) + bin as f64
    }

    fn at(&self, degree: u64, level: f64) -> f64 {
        self.terms[self.bin_of(degree)].weight(level)
    }

    fn heaviest(&self, bins: Range<usize>, level: f64) -> f64 {
        self.terms[bins].iter().map(|term| term.weight(level)).fold(0.0, f64::max)
    }

    fn are_steep(&self, level: f64) -> bool {
        let hubs = 2 * u64::from(self.plan.block.links) + 2..u64::from(self.plan.degrees().end) / 2;
        hubs.into_iter()
            .any(|degree| self.at(2 * degree, level) > STEEPEST * self.at(degree, level))
    }

    fn stages<'p>(&self, pilot: &'p Pilot) -> Option<Vec<Stage<'p>>> {
        let steps = (pilot.full().nodes() - pilot.start.nodes()) as f64;
        let stage = |(before, counts): (&Histogram, &'p Histogram)| {
            let level = self.plan.weight.level(&DegreeSums::of(counts.bins()));
            let weights = counts.bins().iter().map(|&(k, count)| count as f64 * self.at(k, level));
            let (total_weight, share) =
                (weights.sum::<f64>(), (counts.nodes() - before.nodes()) as f64 / steps);
            (total_weight.is_normal() && share > 0.0).then_some(Stage {
                counts,
                level,
                total_weight,
                share,
            })
        };
        [&pilot.start].into_iter().chain(&pilot.stages).tuple_windows().map(stage).collect()
    }

    /// The levels of the envelopes. They lie close together where the pilot was, and the last is past
    /// any that a replica can reach.
    fn levels(&self, stages: &[Stage]) -> Vec<f64> {
        let (Plan { block, kernel, .. }, full) = (self.plan, &stages[stages.len() - 1]);
        let most = match kernel.rule {
            Rule::Dispersion => self.degree_of(self.terms.len()),
            Rule::Logarithm => libm::log(block.most_degrees.into()),
            Rule::Fixed | Rule::Trials => return vec![full.level],
        };
        let last = self.plan.base_level() + most + 1.0;
        let step = (SLACK * full.total_weight / full.counts.degree_sum() as f64).max(1e-6 * last);
        let first = stages.iter().map(|stage| stage.level).fold(f64::INFINITY, f64::min) + step;
        let next = |&level: &f64| (level < last).then_some(level + step + (level - first) / 4.0);
        successors(Some(first), next).map(|level| level.min(last)).collect()
    }

    /// Each bucket's first bin, and then the end of the last, by dynamic programming over a few dozen
    /// places. Buckets that are not needed are empty.
    fn best_edges(&self, stages: &[Stage]) -> [usize; BUCKETS + 1] {
        let (bins, level) = (self.terms.len(), stages[stages.len() - 1].level);
        let next = |&bin: &usize| (bin < bins).then_some((bin + 1 + bin / 6).min(bins));
        let places = successors(Some(0), next).collect_vec();
        // From each place to the next: the proposals for each unit of the bound, and the least bound.
        let mut visits = vec![0.0; places.len() - 1];
        for Stage { counts, total_weight, share, .. } in stages {
            for &(degree, count) in counts.bins() {
                let piece = places.partition_point(|&place| place <= self.bin_of(degree)) - 1;
                visits[piece] += share * count as f64 / total_weight;
            }
        }
        let bounds = places.array_windows().map(|&[a, b]| self.heaviest(a..b, level)).collect_vec();

        // For each place, the least cost of the bins from there on, and where its first bucket ends.
        let mut best = vec![(f64::INFINITY, 0); places.len()];
        best[visits.len()] = (0.0, visits.len());
        let rounds = array::from_fn::<_, BUCKETS, _>(|_| {
            for first in 0..visits.len() {
                let (mut visited, mut bound) = (0.0, 0f64);
                for end in first + 1..places.len() {
                    (visited, bound) = (visited + visits[end - 1], bound.max(bounds[end - 1]));
                    let steps = (places[end] - places[first]).next_power_of_two().ilog2();
                    let cost = visited * bound * (1.0 + SEARCH_STEP * f64::from(steps));
                    if cost + best[end].0 < best[first].0 || end == first + 1 {
                        best[first] = (cost + best[end].0, end);
                    }
                }
            }
            best.clone()
        });
        let mut place = 0;
        array::from_fn(|bucket| {
            let edge = places[place];
            place = rounds[(BUCKETS - 1).saturating_sub(bucket)][place].1;
            edge
        })
    }

    fn envelope(&self, edges: &[usize; BUCKETS + 1], level: f64) -> Option<Envelope> {
        let Plan { ensemble, block, kernel, scale, .. } = self.plan;
        let drifts = kernel.rule != Rule::Fixed;
        let weights: [f64; BUCKETS] = array::from_fn(|bucket| {
            let bins = edges[bucket]..edges[bucket + 1];
            // A weight that drifts is off by up to 8 for each degree, which is then 2^-28 of its bound.
            let rounding = if drifts { self.degree_of(bins.end) * 8.0 / scale } else { 0.0 };
            let bound = (self.heaviest(bins.clone(), level) + rounding).max(rounding * WORD / 16.0);
            if bins.is_empty() { 0.0 } else { bound }
        });
        let per_node = weights.into_iter().fold(0.0, f64::max);
        let per_degree = zip(weights, edges).map(|(weight, &bin)| weight / self.degree_of(bin));
        let most_total = (ensemble.nodes() as f64 * per_node)
            .min(f64::from(block.most_degrees) * per_degree.fold(0.0, f64::max));
        // Rounding the bounds up adds under 1 for each node, which the other half of the range holds.
        let unit = most_total / (WORD / 2.0);
        let unit = if drifts { (unit * scale).ceil() / scale } else { unit };
        let bounds = weights.map(|weight| (weight / unit).ceil() as u32);
        unit.is_normal().then_some(Envelope { level, bounds, unit })
    }

    fn bound_of_each_bin(edges: &[usize], envelope: &Envelope) -> impl Iterator<Item = f64> {
        zip(edges.array_windows(), envelope.bounds).flat_map(|(&[first, end], bound)| {
            repeat_n(f64::from(bound) * envelope.unit, end - first)
        })
    }

    /// Each bin's chance of acceptance, or its threshold where weights drift.
    fn bin_words(&self, edges: &[usize], envelope: &Envelope) -> Vec<u32> {
        let word = |(term, bound): (&Term, f64)| match self.plan.kernel.rule {
            Rule::Fixed => (term.weight(envelope.level) / bound * WORD).round() as u32,
            _ => (term.threshold as f32).to_bits(),
        };
        zip(&self.terms, Self::bound_of_each_bin(edges, envelope)).map(word).collect()
    }

    /// The mean proposals for a link, if the heaviest nodes are picked first and are then proposed in vain.
    fn proposals(&self, stage: &Stage, edges: &[usize], envelope: &Envelope) -> f64 {
        let (bounds, bins) =
            (Self::bound_of_each_bin(edges, envelope).collect_vec(), stage.counts.bins());
        let proposed: f64 =
            bins.iter().map(|&(k, count)| count as f64 * bounds[self.bin_of(k)]).sum();
        let links = self.plan.block.links as usize + usize::from(self.plan.block.extra_link > 0);
        let heaviest_first = bins
            .iter()
            .map(|&(degree, count)| (self.at(degree, stage.level), count as usize))
            .sorted_by(|a, b| b.0.total_cmp(&a.0))
            .flat_map(|(weight, count)| repeat_n(weight, count));
        let (mut left, mut sum) = (stage.total_weight, 0.0);
        for weight in heaviest_first.take(links) {
            sum += proposed / left.max(0.0);
            left -= weight;
        }
        sum / links as f64
    }
}
