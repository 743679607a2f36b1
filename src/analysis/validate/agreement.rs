//! The degrees at which the continuum's CCDF is close to that of exact growth.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::Distribution;
use crate::data::histogram::steps;

/// How far the continuum's CCDF may be from the exact one, as a share of the exact one.
pub(crate) const TOLERANCE: f64 = 0.1;
/// A comparison at that tolerance needs the exact CCDF to this relative standard error.
const PRECISION: f64 = TOLERANCE / 2.0;

/// The whole degrees from `from` to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DegreeRange {
    /// The first degree.
    pub from: u64,
    /// The last degree.
    pub to: u64,
}

impl fmt::Display for DegreeRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.from, self.to) {
            (from, to) if from == to => write!(f, "{from}"),
            (from, to) => write!(f, "{from} to {to}"),
        }
    }
}

/// The last degree up to which exact growth pins down its CCDF well enough for a comparison.
pub(super) fn resolved_to(exact: &Distribution) -> u64 {
    let nodes = exact.count.iter().flatten().sum::<u64>() as f64;
    let precise = |&(index, ccdf): &(usize, &f64)| {
        // One replica has no spread, and the binomial error stands in for it.
        let binomial = || (ccdf * (1.0 - ccdf) / nodes).sqrt();
        exact.ccdf_stderr.as_ref().map_or_else(binomial, |stderr| stderr[index]) <= PRECISION * ccdf
    };
    let last = exact.ccdf.iter().enumerate().take_while(precise).last();
    exact.degree[last.map_or(0, |(index, _)| index)]
}

/// The ranges, up to degree `last`, in which the two agree.
pub(super) fn ranges(
    continuum: &Distribution,
    exact: &Distribution,
    last: u64,
) -> Vec<DegreeRange> {
    steps(continuum, exact)
        .take_while(|step| *step.end() <= last)
        .map(|step| DegreeRange { from: *step.start(), to: *step.end() })
        .filter(|step| {
            let truth = exact.ccdf_at(step.to);
            (continuum.ccdf_at(step.to) - truth).abs() <= TOLERANCE * truth
        })
        .coalesce(|a, b| match a.to + 1 == b.from {
            true => Ok(DegreeRange { to: b.to, ..a }),
            false => Err((a, b)),
        })
        .collect()
}

/// The range with the most degrees. A tie goes to the lowest range.
pub(super) fn widest(ranges: &[DegreeRange]) -> DegreeRange {
    let widest = ranges.iter().rev().max_by_key(|range| range.to - range.from);
    *widest.expect("both CCDFs are 1 at the least degree")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_break_where_the_ccdfs_part() {
        // The CCDFs are 1, .50, .30, .20, .20, .1 and 1, .46, .20, .19, .19, 0.
        let exact = Distribution::of_masses(2, [0.5, 0.2, 0.1, 0.0, 0.1, 0.1], 0.0);
        let continuum = Distribution::of_masses(2, [0.54, 0.26, 0.01, 0.0, 0.19], 0.0);
        let found = ranges(&continuum, &exact, 7);
        assert_eq!(found, [DegreeRange { from: 2, to: 3 }, DegreeRange { from: 5, to: 6 }]);
        assert_eq!(widest(&found), found[0]);
        assert_eq!(ranges(&continuum, &exact, 2), [DegreeRange { from: 2, to: 2 }]);
    }
}
