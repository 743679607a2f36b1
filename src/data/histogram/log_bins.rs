//! Logarithmic bins of degree, for figures.

use std::ops::{AddAssign, Range};

use serde::{Deserialize, Serialize};

/// The mean of P(k) over a range of whole degrees, those that do not occur included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogBin {
    /// The bin's first degree.
    pub from: u64,
    /// Its last degree.
    pub to: u64,
    /// The share of nodes in the bin, over the number of degrees in it.
    pub density: f64,
    /// The density's standard error, from two or more replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<f64>,
}

impl LogBin {
    /// The geometric middle, at which the bin is drawn.
    #[cfg(feature = "plot")]
    pub(crate) fn centre(&self) -> f64 {
        (self.from as f64 * self.to as f64).sqrt()
    }

    /// A bin holding `share` of the nodes. It is cut to the degrees that are possible, since the
    /// others would dilute it.
    pub(super) fn new(
        degrees: Range<u64>,
        possible: &Range<u64>,
        share: f64,
        stderr: Option<f64>,
    ) -> Self {
        let (from, end) = (degrees.start.max(possible.start), degrees.end.min(possible.end));
        let width = (end - from) as f64;
        let stderr = stderr.map(|stderr| stderr / width);
        Self { from, to: end - 1, density: share / width, stderr }
    }
}

/// Each doubling of the degree is cut into this many equal bins, or into single degrees.
pub(crate) const PER_OCTAVE: u64 = 4;

/// The bin of a positive degree.
pub(crate) fn bin_of(degree: u64, per_octave: u64) -> Range<u64> {
    let width = ((1 << degree.ilog2()) / per_octave).max(1);
    let start = degree - degree % width;
    start..start + width
}

/// Sums ascending `(degree, value)` pairs by bin. Degree 0 has no place on a log axis.
pub(super) fn sum_by_bin<T: AddAssign>(
    values: impl IntoIterator<Item = (u64, T)>,
    per_octave: u64,
) -> Vec<(Range<u64>, T)> {
    let mut bins: Vec<(Range<u64>, T)> = Vec::new();
    for (degree, value) in values.into_iter().filter(|&(degree, _)| degree > 0) {
        match bins.last_mut() {
            Some((degrees, sum)) if degrees.contains(&degree) => *sum += value,
            _ => bins.push((bin_of(degree, per_octave), value)),
        }
    }
    bins
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn density_counts_the_empty_degrees_and_keeps_the_largest() {
        let shares = [(0, 0.1), (2, 0.87), (9, 0.01), (15, 0.01), (32, 0.01)];
        let bins: Vec<_> = sum_by_bin(shares, 1)
            .into_iter()
            .map(|(degrees, share)| LogBin::new(degrees, &(0..u64::MAX), share, None))
            .map(|bin| (bin.from, bin.to, bin.density))
            .collect();
        assert_eq!(bins, [(2, 3, 0.435), (8, 15, 0.0025), (32, 63, 0.01 / 32.0)]);
    }

    #[test]
    fn bins_tile_the_degrees() {
        let mut starts = vec![1];
        while starts.len() < 14 {
            starts.push(bin_of(starts[starts.len() - 1], PER_OCTAVE).end);
        }
        assert_eq!(starts, [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24]);
    }

    #[test]
    fn bins_end_at_the_least_degree_and_at_a_ceiling() {
        let last = |count| {
            let counts = super::super::Histogram::of_bins(vec![(13, 100 - count), (14, count)]);
            super::super::Distribution::of_counts(&counts).log_bins[1]
        };
        assert_eq!([last(50), last(1)].map(|bin| (bin.to, bin.density)), [(14, 0.5), (15, 0.005)]);
        let bin = LogBin::new(bin_of(100, PER_OCTAVE), &(100..200), 0.6, None);
        assert_eq!((bin.from, bin.to, bin.density), (100, 111, 0.6 / 12.0));
    }
}
