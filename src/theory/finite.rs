//! The rate equation at finite N: the expected count of each degree, stepped node by node.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::model::{DegreeSums, Term, Weight};
use crate::{Distribution, Monitor, Result};

/// The last bin only collects, until it holds this many nodes and another is opened past it.
const FRONT: f64 = 1e-20;
/// The last bins feel that delay, so those with fewer nodes than this are not listed.
const LEAST_LISTED: f64 = 1e-14;
/// Partial sums. A fixed number, so that the result does not depend on the vector width.
const LANES: usize = 8;
/// Bin updates between two reports of progress.
const UPDATES_PER_TICK: usize = 1 << 22;

/// Steps from `times.start` nodes, all of degree m, to `times.end`. With an `epsilon` a node gains
/// with probability epsilon w / t, and without one the newcomer's m links are shared out by weight.
pub(super) fn solve(
    weight: &dyn Weight,
    m: u32,
    epsilon: Option<f64>,
    times: Range<u64>,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let mut bins = Bins::default();
    let open = |bins: &mut Bins| bins.open(|offset| weight.term(f64::from(m) + offset as f64));
    open(&mut bins);
    bins.counts[0] = times.start as f64;

    let simd = Level::new();
    monitor.begin("rate equation", times.end - times.start);
    let (mut steps, mut updates) = (0, 0);
    for nodes in times {
        let sums = match epsilon {
            None => DegreeSums::grown(m, nodes),
            Some(_) => DegreeSums { nodes, ..DegreeSums::default() },
        };
        let level = weight.level(&sums);
        dispatch!(simd, _simd => {
            let chance_per_weight = match epsilon {
                None => f64::from(m) / bins.total_weight(level),
                Some(epsilon) => epsilon / nodes as f64,
            };
            bins.step(level, chance_per_weight);
        });
        if bins.counts[bins.counts.len() - 1] > FRONT {
            open(&mut bins);
        }
        (steps, updates) = (steps + 1, updates + bins.counts.len());
        if updates >= UPDATES_PER_TICK {
            monitor.tick(steps)?;
            (steps, updates) = (0, 0);
        }
    }
    let listed = bins.counts.iter().rposition(|&count| count >= LEAST_LISTED).unwrap_or(0);
    Ok(Distribution::of_masses(m.into(), bins.counts.drain(..=listed), 0.0))
}

/// Columns over the degrees from m on, in whole groups of [`LANES`].
#[derive(Default)]
struct Bins {
    counts: Vec<f64>,
    factors: Vec<f64>,
    thresholds: Vec<f64>,
    /// What each bin receives in a step: the newcomer, then what leaves the bin before it.
    arrivals: Vec<f64>,
}

impl Bins {
    fn open(&mut self, term: impl Fn(usize) -> Term) {
        let (old, new) = (self.counts.len(), self.counts.len() + LANES);
        self.factors.extend((old..new).map(|offset| term(offset).factor));
        self.thresholds.extend((old..new).map(|offset| term(offset).threshold));
        self.counts.resize(new, 0.0);
        self.arrivals.resize(new + 1, 1.0);
    }

    #[inline(always)]
    fn total_weight(&self, level: f64) -> f64 {
        let columns = itertools::izip!(
            self.counts.as_chunks::<LANES>().0,
            self.factors.as_chunks::<LANES>().0,
            self.thresholds.as_chunks::<LANES>().0
        );
        let mut sums = [0.0; LANES];
        for (counts, factors, thresholds) in columns {
            for lane in 0..LANES {
                let term = Term { factor: factors[lane], threshold: thresholds[lane] };
                sums[lane] += counts[lane] * term.weight(level);
            }
        }
        sums.iter().sum()
    }

    #[inline(always)]
    fn step(&mut self, level: f64, chance_per_weight: f64) {
        let len = self.counts.len();
        let (counts, factors) = (&mut self.counts[..len], &self.factors[..len]);
        let (thresholds, leaving) = (&self.thresholds[..len], &mut self.arrivals[1..=len]);
        for i in 0..len {
            let term = Term { factor: factors[i], threshold: thresholds[i] };
            let chance = chance_per_weight * term.weight(level);
            leaving[i] = counts[i] * if chance < 1.0 { chance } else { 1.0 };
        }
        leaving[len - 1] = 0.0;
        let (arriving, leaving) = (&self.arrivals[..len], &self.arrivals[1..=len]);
        for i in 0..len {
            counts[i] = counts[i] - leaving[i] + arriving[i];
        }
    }
}
