//! The rate equation at finite N: the expected count of each degree, stepped node by node.

use fearless_simd::{Level, dispatch};

use super::bins::Bins;
use super::leap::{leap, updates_per_step};
use crate::model::{Links, Start, Weight};
use crate::{Distribution, Error, Monitor, Result};

/// The last bins feel the loss past them, so those with fewer nodes than this are not listed.
const LEAST_LISTED: f64 = 1e-14;
/// Bin updates between two reports of progress.
const UPDATES_PER_TICK: usize = 1 << 22;
/// A leap costs about as much as this many steps.
const SHORT_LEAP: u64 = 300;

/// Steps from the start graph to `end` nodes. With an `epsilon` a node gains with probability
/// epsilon w / t, and without one the newcomer's m links are shared out by weight.
pub(super) fn solve(
    weight: &dyn Weight,
    m: f64,
    epsilon: Option<f64>,
    (start, end): (&Start, u64),
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let (links, mut nodes) = (Links::new(m), start.nodes());
    let level_at = |nodes| weight.level(&start.grown(m, nodes));
    let mut bins = Bins::new(start.least_degree(links));
    while bins.least as usize + bins.counts.len()
        < start.degrees().fold(links.most(), u32::max) as usize + 2
    {
        bins.open(weight);
    }
    let mut level = level_at(nodes);
    let mut total_weight: f64 = start.degrees().map(|degree| bins.add(degree, 1.0, level)).sum();

    let simd_level = Level::new();
    monitor.begin("rate equation", end - nodes);
    let (mut reported, mut updates, mut next_try) = (nodes, 0, 0);
    while nodes < end {
        if total_weight == 0.0 && epsilon.is_none() {
            return Err(Error::TooFewTargets { nodes, available: 0, needed: links.least.into() });
        }
        let (per_weight, width) =
            (epsilon.map_or(m / total_weight, |e| e / nodes as f64), bins.counts.len() as f64);
        let chance = per_weight * bins.weight(bins.counts.len() - 1, level);
        if !weight.follows_size() && updates_per_step(width, chance) < width && nodes >= next_try {
            let steps;
            (steps, total_weight) = leap(&mut bins, (weight, level), links, end - nodes);
            (nodes, updates) = (nodes + steps, UPDATES_PER_TICK);
            // A weight that peaks elsewhere can make leaps too short.
            next_try = if steps < SHORT_LEAP { nodes + nodes / 8 + 1 } else { nodes };
        } else {
            let next_level = level_at(nodes + 1);
            total_weight =
                dispatch!(simd_level, simd => bins.step(simd, per_weight, level, next_level));
            level = next_level;
            total_weight += bins.add_newcomers(links, 1.0, level);
            (nodes, updates) = (nodes + 1, updates + bins.counts.len());
        }
        if bins.is_full() {
            bins.open(weight);
        }
        if updates >= UPDATES_PER_TICK {
            monitor.tick(nodes - reported)?;
            (reported, updates) = (nodes, 0);
        }
    }
    let listed = bins.counts.iter().rposition(|&count| count >= LEAST_LISTED).unwrap_or(0);
    Ok(Distribution::of_masses(bins.least.into(), bins.counts.drain(..=listed), 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::model::{Kernel, Term};

    /// Its claim to follow the size keeps it from leaping.
    struct Stepwise(Kernel);

    impl Weight for Stepwise {
        fn term(&self, degree: f64) -> Term {
            self.0.term(degree)
        }

        fn follows_size(&self) -> bool {
            true
        }
    }

    #[test]
    fn leaps_give_what_single_steps_do() {
        for (m, power) in [(1.0, 1.0), (12.5, 0.9)] {
            let (kernel, start) =
                (Kernel::new(m, move |k| libm::pow(k, power)), Start::Complete(m as u32 + 2));
            let solve =
                |weight: &dyn Weight| solve(weight, m, None, (&start, 100_000), &Silent).unwrap();
            let (leapt, stepped) = (solve(&kernel), solve(&Stepwise(kernel.clone())));
            assert!(leapt != stepped && leapt.degree == stepped.degree);
            for (ours, theirs) in std::iter::zip(leapt.pk, stepped.pk) {
                // The bins past the last are cut at other times.
                assert!((ours - theirs).abs() < 1e-11 * theirs + 1e-23, "{ours} is not {theirs}");
            }
        }
    }
}
