//! Exact growth as what the others are measured against, with the jackknife's errors.

use super::agreement::resolved_to;
use super::verdict::Verdict;
use crate::Distribution;
use crate::data::histogram::{Histogram, Quantiles, Ranks, fewer_groups, jackknife};

/// So many groups give a standard error to a tenth of itself.
const MOST_GROUPS: usize = 64;

pub(super) struct Reference {
    pub exact: Distribution,
    replicas: u64,
    /// The last degree at which its CCDF is known well enough for a ratio.
    pub resolved_to: u64,
    groups: Vec<Histogram>,
}

/// Another CCDF over the exact one, at the resolved degree where that is furthest from 1.
pub(super) struct TailGap {
    pub ratio: f64,
    pub stderr: Option<f64>,
    pub degree: u64,
}

impl Reference {
    /// `groups` are the histograms of groups of its replicas.
    pub fn new(exact: &Distribution, groups: Vec<Histogram>, replicas: u64) -> Self {
        let groups = fewer_groups(groups, MOST_GROUPS);
        Self { exact: exact.clone(), replicas, resolved_to: resolved_to(exact), groups }
    }

    /// Whether a distribution is within the ensemble's noise, if there are replicas enough to say.
    pub fn verdict(&self, theory: &Distribution) -> Option<Verdict> {
        Verdict::new(theory, &self.exact, self.replicas)
    }

    /// The mean distance from these real degrees to the exact ones of the same rank, with its error.
    pub fn wasserstein(&self, ranks: &Ranks, real: &Quantiles) -> (f64, Option<f64>) {
        let distance = |ccdf: &[f64]| ranks.distance(real, &self.exact.degree, ccdf);
        (distance(&self.exact.ccdf), jackknife(&self.exact, &self.groups, distance))
    }

    pub fn tail_gap(&self, other: &Distribution) -> TailGap {
        let degrees = &self.exact.degree[..=self.exact.index_from(self.resolved_to)];
        // The exact CCDF is constant between its degrees, so the extremes are at the ends of those steps.
        let ends = |row: usize| {
            [row.checked_sub(1).map_or(degrees[0], |row| degrees[row] + 1), degrees[row]]
        };
        let candidates = (0..degrees.len()).flat_map(|row| ends(row).map(|degree| (row, degree)));
        let mut furthest = (0, degrees[0], 1.0);
        for (row, degree) in candidates {
            let ratio = other.ccdf_at(degree) / self.exact.ccdf[row];
            if (ratio - 1.0).abs() > f64::abs(furthest.2 - 1.0) {
                furthest = (row, degree, ratio);
            }
        }
        // The error is that at this degree. A jackknife of the extreme itself would jump between degrees.
        let (row, degree, ratio) = furthest;
        let share = other.ccdf_at(degree);
        let own_noise = other.ccdf_stderr_at(degree).unwrap_or(0.0) / self.exact.ccdf[row];
        let noise = jackknife(&self.exact, &self.groups, |ccdf| share / ccdf[row]);
        TailGap { ratio, stderr: noise.map(|noise| noise.hypot(own_noise)), degree }
    }
}
