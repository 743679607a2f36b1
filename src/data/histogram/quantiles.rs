//! A network's real degrees in descending order, as a line over each of a few hundred ranges of ranks.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Cuts whole numbers into ranges that each span `width` of their first number. Towards the end they
/// span that much of what is left, or of `least_left` if that is more.
pub(crate) fn spans(
    numbers: RangeInclusive<u64>,
    width: f64,
    least_left: u64,
) -> impl Iterator<Item = RangeInclusive<u64>> {
    let end = *numbers.end();
    let from = move |first: u64| {
        let scale = first.min((end + 1).saturating_sub(first).max(least_left));
        (first <= end).then(|| first..=end.min(first + ((width * scale as f64) as u64).max(1) - 1))
    };
    std::iter::successors(from(*numbers.start()), move |span| from(span.end() + 1))
}

/// How many times finer than usual to resolve degrees. They grow as m, while a gap need not.
pub(crate) fn refinement(m: f64) -> f64 {
    (m / 16.0).sqrt().max(1.0)
}

/// The last rank of each range. Rank 1 has the largest degree.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ranks(Vec<u64>);

/// The degree at the start and at the end of each range of some [`Ranks`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Quantiles(Vec<[f64; 2]>);

/// Nodes of one exact degree that lie in one range of ranks.
pub(crate) struct Overlap {
    /// The index of that degree.
    pub row: usize,
    /// Their share of all nodes.
    pub share: f64,
    range: usize,
    /// Where they start and end in the range, from 0 to 1.
    places: [f64; 2],
}

impl Ranks {
    const WIDTH: f64 = 1.0 / 16.0;

    /// For a network whose newcomers bring about m links.
    pub fn new(nodes: u64, m: f64) -> Self {
        let ranges = spans(1..=nodes, Self::WIDTH / refinement(m), nodes / 256);
        Self(ranges.map(|range| *range.end()).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn nodes(&self) -> u64 {
        self.0[self.0.len() - 1]
    }

    /// Birth times from `first` on, each with the nodes that it stands for, such that sums over them
    /// are sums over all those nodes. They are fewer if each is needed for many `kinds` of node.
    pub fn births(&self, first: u64, kinds: usize) -> Vec<(f64, f64)> {
        let (joined, parts) = (kinds.div_ceil(32).min(6), if kinds <= 8 { 4 } else { 1 });
        let ends = self.0.chunks(joined).map(|ends| ends[ends.len() - 1]);
        let ranges = [0].into_iter().chain(ends).map(|end| end.max(first - 1)).tuple_windows();
        let mut births = Vec::new();
        for (before, last) in ranges {
            let cuts = (0..=parts).map(|part| before + (last - before) * part / parts).dedup();
            for (before, last) in cuts.tuple_windows() {
                // Gauss's two points, for a sum over whole numbers.
                let count = (last - before) as f64;
                let (middle, spread) = (last as f64 - (count - 1.0) / 2.0, count * count - 1.0);
                let sides = [-1.0, 1.0].map(|side| middle + side * (spread / 12.0).sqrt());
                births.extend(sides.map(|birth| (birth, count / 2.0)));
            }
        }
        births
    }

    /// Sorts degrees, each given with its number of nodes, and fits a line to those in each range.
    pub fn quantiles(&self, mut degrees: Vec<(f64, f64)>) -> Quantiles {
        degrees.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut degrees = degrees.into_iter();
        let (mut degree, mut left) = degrees.next().expect("a network has a node");
        let line = |(start, end): (u64, u64)| {
            let (length, top) = ((end - start) as f64, degree);
            let (mut filled, mut sum, mut moment) = (0.0, 0.0, 0.0);
            loop {
                let taken = left.min(length - filled);
                sum += taken * (degree - top);
                moment += taken * (degree - top) * (filled + (taken - length) / 2.0);
                (filled, left) = (filled + taken, left - taken);
                if left > 0.0 {
                    break;
                }
                // Rounding may leave the last range a little short of nodes.
                (degree, left) = degrees.next().unwrap_or((degree, f64::INFINITY));
            }
            let (mean, rise) = (top + sum / length, 6.0 * moment / (length * length));
            [mean - rise, mean + rise]
        };
        Quantiles([0].into_iter().chain(self.0.iter().copied()).tuple_windows().map(line).collect())
    }

    /// Goes through the nodes of a distribution with this CCDF, from the largest degree down.
    pub fn overlaps(&self, ccdf: &[f64], mut each: impl FnMut(Overlap)) {
        let nodes = self.nodes() as f64;
        let (mut range, mut start, mut rank) = (0, 0.0, 0.0);
        for (row, last) in ccdf.iter().map(|share| nodes * share.min(1.0)).enumerate().rev() {
            while rank < last {
                let end = self.0[range] as f64;
                let next = last.min(end);
                let places = [rank, next].map(|rank| (rank - start) / (end - start));
                each(Overlap { row, share: (next - rank) / nodes, range, places });
                if next == end {
                    (range, start) = (range + 1, end);
                }
                rank = next;
            }
        }
    }

    /// The Wasserstein distance from real degrees to whole ones with this CCDF.
    pub fn distance(&self, real: &Quantiles, degrees: &[u64], ccdf: &[f64]) -> f64 {
        let mut sum = 0.0;
        self.overlaps(ccdf, |part| sum += part.gap(part.of(real), [degrees[part.row] as f64; 2]));
        sum
    }

    /// The Wasserstein distance of two sets of real degrees.
    pub fn distance_between(&self, a: &Quantiles, b: &Quantiles) -> f64 {
        let mut sum = 0.0;
        self.overlaps(&[1.0], |part| sum += part.gap(part.of(a), part.of(b)));
        sum
    }
}

impl Overlap {
    /// The degrees of its first and its last rank.
    pub fn of(&self, quantiles: &Quantiles) -> [f64; 2] {
        let [first, last] = quantiles.0[self.range];
        self.places.map(|place| first + place * (last - first))
    }

    /// What these nodes add to the mean distance between two such lines.
    pub fn gap(&self, a: [f64; 2], b: [f64; 2]) -> f64 {
        let (first, last) = (a[0] - b[0], a[1] - b[1]);
        let sum = first.abs() + last.abs();
        self.share * if first * last < 0.0 { (first * first + last * last) / sum } else { sum }
            / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_cover_their_numbers_once() {
        for (first, last, least_left) in [(1, 1, 0), (4, 3, 0), (7, 5000, 0), (1, 5000, 5000)] {
            assert!(spans(first..=last, 0.1, least_left).flatten().eq(first..=last));
        }
    }

    /// The reference sorts every node's degree. The second formula rises and falls with birth time.
    #[test]
    fn the_distance_is_that_of_all_nodes_sorted() {
        const NODES: u64 = 200_000;
        let formulas: [fn(f64) -> f64; 2] = [|x| 2.0 / x.sqrt(), |x| 1.0 + 40.0 * x * (1.0 - x)];
        let (degrees, ccdf) = ([2, 3, 5, 40], [1.0, 0.5, 0.2, 0.001]);
        for formula in formulas {
            let at = |birth: f64| formula(birth / NODES as f64);
            let sorted = (1..=NODES).map(|node| at(node as f64)).sorted_by(|a, b| b.total_cmp(a));
            let gap = |(rank, real): (usize, f64)| {
                let row = ccdf.iter().rposition(|share| (rank as f64 + 0.5) < share * NODES as f64);
                (real - degrees[row.unwrap()] as f64).abs()
            };
            let truth = sorted.enumerate().map(gap).sum::<f64>() / NODES as f64;

            let ranks = Ranks::new(NODES, 2.0);
            let sampled = ranks.births(1, 1).into_iter().map(|(birth, nodes)| (at(birth), nodes));
            let found = ranks.distance(&ranks.quantiles(sampled.collect()), &degrees, &ccdf);
            assert!((found / truth - 1.0).abs() < 5e-4, "{found} is not {truth}");
        }
    }
}
