//! The rate equation at finite N: the expected count of each degree, stepped node by node.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use crate::model::{Links, Start, Term, Weight};
use crate::{Distribution, Error, Monitor, Result};

/// More bins are opened once the last holds this many nodes. What left it before then is dropped.
const FRONT: f64 = 1e-20;
/// The last bins feel that loss, so those with fewer nodes than this are not listed.
const LEAST_LISTED: f64 = 1e-14;
/// Bins stepped at once. A fixed number, so that sums do not depend on the machine's vector width.
const LANES: usize = 8;
/// Bin updates between two reports of progress.
const UPDATES_PER_TICK: usize = 1 << 22;

/// Steps from the start graph to `end` nodes. With an `epsilon` a node gains with probability
/// epsilon w / t, and without one the newcomer's m links are shared out by weight.
pub(super) fn solve(
    weight: &dyn Weight,
    m: f64,
    epsilon: Option<f64>,
    (start, end): (&Start, u64),
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let (links, times) = (Links::new(m), start.nodes()..end);
    let level_at = |nodes| weight.level(&start.grown(m, nodes));
    let mut bins = Bins { least: start.degrees().fold(links.least, u32::min), ..Bins::default() };
    while bins.least as usize + bins.counts.len()
        < start.degrees().fold(links.most(), u32::max) as usize + 2
    {
        bins.open(weight);
    }
    let mut level = level_at(times.start);
    let mut total_weight: f64 = start.degrees().map(|degree| bins.add(degree, 1.0, level)).sum();

    let simd_level = Level::new();
    monitor.begin("rate equation", times.end - times.start);
    let (mut steps, mut updates) = (0, 0);
    for nodes in times {
        if total_weight == 0.0 && epsilon.is_none() {
            return Err(Error::TooFewTargets { nodes, available: 0, needed: links.least.into() });
        }
        let per_weight = epsilon.map_or(m / total_weight, |e| e / nodes as f64);
        let next_level = level_at(nodes + 1);
        total_weight =
            dispatch!(simd_level, simd => bins.step(simd, per_weight, level, next_level));
        level = next_level;
        total_weight += bins.add(links.least, 1.0 - links.extra, level)
            + bins.add(links.most(), links.extra, level);
        if bins.counts[bins.counts.len() - 1] > FRONT {
            bins.open(weight);
        }
        (steps, updates) = (steps + 1, updates + bins.counts.len());
        if updates >= UPDATES_PER_TICK {
            monitor.tick(steps)?;
            (steps, updates) = (0, 0);
        }
    }
    let listed = bins.counts.iter().rposition(|&count| count >= LEAST_LISTED).unwrap_or(0);
    Ok(Distribution::of_masses(bins.least.into(), bins.counts.drain(..=listed), 0.0))
}

/// Columns over the degrees from the least on, in whole groups of [`LANES`].
#[derive(Default)]
struct Bins {
    least: u32,
    counts: Vec<f64>,
    factors: Vec<f64>,
    thresholds: Vec<f64>,
}

impl Bins {
    fn open(&mut self, weight: &dyn Weight) {
        for _ in 0..LANES {
            let term = weight.term(f64::from(self.least) + self.counts.len() as f64);
            self.counts.push(0.0);
            self.factors.push(term.factor);
            self.thresholds.push(term.threshold);
        }
    }

    /// Adds nodes of a degree, and returns their weight.
    #[inline(always)]
    fn add(&mut self, degree: u32, nodes: f64, level: f64) -> f64 {
        let bin = (degree - self.least) as usize;
        self.counts[bin] += nodes;
        nodes * Term { factor: self.factors[bin], threshold: self.thresholds[bin] }.weight(level)
    }

    /// Gives out one newcomer's links, and returns the total weight at the next level.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, per_weight: f64, level: f64, next_level: f64) -> f64 {
        let groups = itertools::izip!(
            self.counts.as_chunks_mut::<LANES>().0,
            self.factors.as_chunks().0,
            self.thresholds.as_chunks().0
        );
        let mut total = f64x8::splat(simd, 0.0);
        // What leaves the bins before this group.
        let mut left_before = f64x8::splat(simd, 0.0);
        for (stored, &factors, &thresholds) in groups {
            let (factors, thresholds) =
                (f64x8::load_array(simd, factors), f64x8::load_array(simd, thresholds));
            let counts = f64x8::load_array(simd, *stored);
            let leaving = counts * (weights(factors, thresholds, level) * per_weight).min(1.0);
            let counts = counts - leaving + left_before.slide::<{ LANES - 1 }>(leaving);
            total += counts * weights(factors, thresholds, next_level);
            (*stored, left_before) = (counts.to_array(), leaving);
        }
        total.iter().sum()
    }
}

/// `Term::weight` for a group of bins.
#[inline(always)]
fn weights<S: Simd>(factors: f64x8<S>, thresholds: f64x8<S>, level: f64) -> f64x8<S> {
    (factors * (-thresholds + level)).max(0.0)
}
