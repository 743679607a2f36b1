//! Counts a trajectory's nodes by degree, by finding where its bin changes instead of visiting each node.

use itertools::Itertools;

use crate::data::histogram::{Counts, Histogram};
use crate::model::Continuum;
use crate::{Monitor, Result};

/// Far more than the relative error that f64 leaves in a trajectory's degree.
const ROUNDING: f64 = 1e-12;
/// The SIMD backend bins about this many nodes in the time of one evaluation in f64.
const NODES_PER_EVALUATION: f64 = 100.0;

/// A node's bin, and whether rounding cannot have put it there.
pub(crate) type Binned = (u64, bool);

/// The histogram of nodes 1 to N, unless it would take more than `most` evaluations. `ends` ascend from
/// 1 to N, and the degree is monotone between them.
pub(crate) fn count_by_bisection(
    ends: impl Iterator<Item = u64>,
    most: u64,
    bin: impl Fn(u64) -> Result<Binned>,
    monitor: &dyn Monitor,
) -> Result<Option<Histogram>> {
    let ends: Vec<_> =
        ends.dedup().map(|node| bin(node).map(|binned| (node, binned))).try_collect()?;
    // The nodes up to `counted` are done, and `ahead` has evaluated ones, with the nearest last.
    let mut ahead = ends.into_iter().rev().collect_vec();
    let (mut counts, mut counted, mut last) = (Counts::default(), 0, (0, false));
    let mut evaluations = 0;
    while let Some(&(node, binned @ (degree, is_sure))) = ahead.last() {
        if node == counted + 1 || is_sure && binned == last {
            counts.add(degree, node - counted);
            (counted, last) = (node, binned);
            ahead.pop();
            continue;
        }
        evaluations += 1;
        if evaluations > most {
            return Ok(None);
        } else if evaluations % 4096 == 0 {
            monitor.tick(0)?;
        }
        let middle = counted.midpoint(node);
        ahead.push((middle, bin(middle)?));
    }
    Ok(Some(counts.finish()))
}

/// The very counts that binning every node gives, if the trajectory is monotone and this way is faster.
pub(crate) fn continuum_by_bisection(
    Continuum { trajectory, occupied_bins, .. }: &Continuum,
    monitor: &dyn Monitor,
) -> Result<Option<Histogram>> {
    let nodes = trajectory.nodes();
    let most = nodes as f64 / NODES_PER_EVALUATION;
    if !trajectory.is_monotone()
        || occupied_bins * (2.0 + libm::log2(nodes as f64 / occupied_bins)) > most
    {
        return Ok(None);
    }
    let bin = |node: u64| {
        let (bin, degree) = (trajectory.bin(node), trajectory.degree(node as f64));
        let is_in_bin = |side: f64| trajectory.clamp(degree * (1.0 + side * ROUNDING)) == bin;
        Ok((bin, is_in_bin(-1.0) && is_in_bin(1.0)))
    };
    count_by_bisection([1, nodes].into_iter(), 2 * most as u64, bin, monitor)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, Distribution, Model, Silent};

    #[test]
    fn bisection_gives_the_counts_of_every_node() {
        const NODES: u64 = 40_000_000;
        for text in [
            "ba --m 1",
            "ba --m 2.5",
            "constrained --m 3 --capacity 41",
            "constrained --m 64 --capacity 129 --delta 0",
            "constrained --m 1 --capacity 2.001 --delta 1000",
            "entropic --m 2",
            "entropic --m 1 --epsilon 1e-9",
            "nonlinear --m 2 --power -3",
            "custom --m 2 --weight k*(30-k)",
        ] {
            let model: Model = text.parse().unwrap();
            let continuum = model.definition.continuum(NODES, &Silent).unwrap();
            let counts = continuum_by_bisection(&continuum, &Silent).unwrap().expect(text);
            let ours = Distribution::of_counts(&counts);
            let truth = crate::continuum(&model, NODES, Backend::Cpu, &Silent).unwrap().result;
            assert!((ours.degree, ours.count) == (truth.degree, truth.count), "{text}");
        }
    }
}
