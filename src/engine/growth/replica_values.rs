//! The degrees and measures of a single replica, for those who study fluctuations.

use crate::Measure;

/// One network of an ensemble, at the full size or at a snapshot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReplicaValues {
    /// The replica's number, from 0.
    pub replica: u64,
    /// Its size.
    pub nodes: u64,
    /// `(degree, nodes of that degree)` for the degrees that occur, ascending.
    pub counts: Vec<(u64, u64)>,
    /// The ensemble's measures in their usual order. One that is undefined has no value.
    pub measures: Vec<(Measure, Option<f64>)>,
}

impl ReplicaValues {
    /// Twice its edges. That can be odd for `entropic` with a fixed epsilon, which has no graph.
    pub fn degree_sum(&self) -> u128 {
        self.sum_of_powers(1)
    }

    /// The largest degree.
    pub fn max_degree(&self) -> u64 {
        self.counts.last().map_or(0, |&(degree, _)| degree)
    }

    /// The mean over its nodes of the squared degree.
    pub fn mean_square_degree(&self) -> f64 {
        self.sum_of_powers(2) as f64 / self.nodes as f64
    }

    fn sum_of_powers(&self, power: u32) -> u128 {
        let term =
            |&(degree, count): &(u64, u64)| u128::from(degree).pow(power) * u128::from(count);
        self.counts.iter().map(term).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_exact_past_64_bits() {
        const NODES: u64 = 1_000_000_000_000_000;
        let counts = vec![(100_000, NODES - 2), (NODES - 1, 2)];
        let values = ReplicaValues { replica: 0, nodes: NODES, counts, measures: Vec::new() };
        assert_eq!(values.degree_sum(), 100_001_999_999_999_799_998);
        assert!((values.mean_square_degree() / 2.000_01e15 - 1.0).abs() < 1e-14);
    }
}
