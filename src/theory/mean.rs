//! The mean real degree of a continuum's N nodes, at a cost that grows as ln N.

use crate::model::Trajectory;
use crate::numeric::integrate;

/// A trajectory can turn sharply at either end, so this many nodes there are summed one by one.
const END_NODES: u64 = 2048;

pub(super) fn mean_real_degree(trajectory: &dyn Trajectory) -> f64 {
    let nodes = trajectory.nodes();
    let degree = |node: u64| trajectory.degree(node as f64);
    if nodes <= 4 * END_NODES {
        return (1..=nodes).map(degree).sum::<f64>() / nodes as f64;
    }
    let from_oldest = |position: f64| trajectory.degree(position);
    let from_youngest = |position: f64| trajectory.degree((nodes + 1) as f64 - position);
    // By Euler-Maclaurin, from each end to the middle, where the two corrections cancel.
    let half = |degree: &dyn Fn(f64) -> f64| {
        let edge = END_NODES as f64;
        let summed: f64 = (1..=END_NODES).map(|position| degree(position as f64)).sum();
        let slope = degree(edge + 1.0) - degree(edge);
        summed + integrate(degree, edge + 0.5, (nodes + 1) as f64 / 2.0) + slope / 24.0
    };
    (half(&from_oldest) + half(&from_youngest)) / nodes as f64
}
