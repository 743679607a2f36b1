//! Measures that follow from degrees.

use crate::data::graph::Lists;
use crate::data::histogram::Histogram;

/// The degree at a rank of this many thousandths, by the nearest-rank rule.
pub(crate) fn percentile(histogram: &Histogram, thousandths: u64) -> u64 {
    let rank = (thousandths * histogram.nodes()).div_ceil(1000);
    let mut passed = 0;
    let reaches = |&&(_, count): &&(u64, u64)| {
        passed += count;
        passed >= rank
    };
    histogram.bins().iter().find(reaches).map_or(0, |&(degree, _)| degree)
}

/// The paths of two edges.
pub(super) fn wedges(histogram: &Histogram) -> u128 {
    let at = |&(degree, count): &(u64, u64)| {
        u128::from(degree * degree.saturating_sub(1) / 2) * u128::from(count)
    };
    histogram.bins().iter().map(at).sum()
}

/// The sum of the degrees of a node's neighbours.
pub(super) fn sum_around(graph: Lists, degrees: &[u32], node: usize) -> u64 {
    graph.of(node).iter().map(|&other| u64::from(degrees[other as usize])).sum()
}

/// The correlation of the degrees at the two ends of an edge, unless all are equal.
pub(super) fn assortativity(graph: Lists, degrees: &[u32]) -> Option<f64> {
    let ends = graph.neighbours.len() as i128;
    let sum: i128 = degrees.iter().map(|&degree| i128::from(degree).pow(2)).sum();
    // Whole sums, centred on the whole part of the mean, leave nothing to cancel.
    let centre = sum.checked_div(ends)?;
    let (mut squares, mut products) = (0, 0);
    for (node, &degree) in degrees.iter().enumerate() {
        let around = sum_around(graph, degrees, node);
        let (degree, excess) = (i128::from(degree), i128::from(degree) - centre);
        squares += degree * excess * excess;
        products += excess * (i128::from(around) - degree * centre);
    }
    let correction = (sum % ends).pow(2) as f64 / ends as f64;
    (squares > 0).then(|| (products as f64 - correction) / (squares as f64 - correction))
}
