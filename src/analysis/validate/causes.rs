//! The gap's two causes: a trajectory that is not the true mean, and the spread about that mean.

use serde::{Deserialize, Serialize};

use super::agreement::DegreeRange;
use super::profile::{MeanSource, Means};
use super::reference::Reference;
use crate::Distribution;
use crate::data::histogram::{PER_OCTAVE, Quantiles, Ranks, bin_of};

/// An assumption of a continuum that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// That its formula is the mean degree of the nodes of each age.
    Trajectory,
    /// That all nodes of one age have one degree.
    Fluctuation,
}

/// The two parts of a gap, in links a node. They can cancel, so their sum only bounds the whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Causes {
    /// The mean distance from the continuum's degree to the true mean degree of the same age.
    pub trajectory_error: f64,
    /// If that mean is measured, a bound on what its noise adds. Theory has no noise.
    pub trajectory_error_stderr: Option<f64>,
    /// The mean distance from that true mean to the exact degree of the same rank.
    pub fluctuation_error: f64,
    /// Its sampling noise, by the jackknife over two or more replicas.
    pub fluctuation_error_stderr: Option<f64>,
    /// The larger of the two.
    pub dominant_cause: Cause,
    /// The exact degrees of the nodes that hold the middle half of that error.
    pub dominant_degrees: DegreeRange,
    /// Where the true mean comes from.
    pub mean_from: MeanSource,
    /// The errors by the nodes' exact degree.
    pub errors_by_degree: ErrorsByDegree,
}

/// What the nodes in each logarithmic bin of exact degree add to each error, as parallel arrays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ErrorsByDegree {
    /// The least degree that occurs in the bin.
    pub from: Vec<u64>,
    /// The largest.
    pub to: Vec<u64>,
    /// The nodes' share of all nodes.
    pub share: Vec<f64>,
    /// Their part of the whole gap.
    pub wasserstein: Vec<f64>,
    /// Their part of the trajectory's error.
    pub trajectory_error: Vec<f64>,
    /// Their part of the error from fluctuations.
    pub fluctuation_error: Vec<f64>,
}

impl Causes {
    pub(super) fn new(
        ranks: &Ranks,
        smooth: &Quantiles,
        means: &Means,
        reference: &Reference,
    ) -> Self {
        let exact = &reference.exact;
        let [mut whole, mut trajectory, mut fluctuation] =
            [(); 3].map(|()| vec![0.0; exact.degree.len()]);
        ranks.overlaps(&exact.ccdf, |part| {
            let (smooth, mean) = (part.of(smooth), part.of(&means.degrees));
            let ranked = [exact.degree[part.row] as f64; 2];
            whole[part.row] += part.gap(smooth, ranked);
            trajectory[part.row] += part.gap(smooth, mean);
            fluctuation[part.row] += part.gap(mean, ranked);
        });
        let trajectory_error = ranks.distance_between(smooth, &means.degrees);
        let (fluctuation_error, noise) = reference.wasserstein(ranks, &means.degrees);
        let (dominant_cause, dominant) = match trajectory_error > fluctuation_error {
            true => (Cause::Trajectory, &trajectory),
            false => (Cause::Fluctuation, &fluctuation),
        };
        Self {
            trajectory_error,
            trajectory_error_stderr: means.noise,
            fluctuation_error,
            fluctuation_error_stderr: noise.map(|noise| noise.hypot(means.noise.unwrap_or(0.0))),
            dominant_cause,
            dominant_degrees: middle_half(&exact.degree, dominant),
            mean_from: means.source,
            errors_by_degree: ErrorsByDegree::new(exact, [&whole, &trajectory, &fluctuation]),
        }
    }
}

/// The degrees at which the running sum of `errors` reaches a quarter and three quarters of their total.
fn middle_half(degrees: &[u64], errors: &[f64]) -> DegreeRange {
    let total: f64 = errors.iter().sum();
    let [from, to] = [0.25, 0.75].map(|share| {
        let mut sum = 0.0;
        let reached = errors.iter().position(|error| {
            sum += error;
            sum >= share * total
        });
        degrees[reached.unwrap_or(0)]
    });
    DegreeRange { from, to }
}

impl ErrorsByDegree {
    /// From the errors at each of the exact degrees.
    fn new(exact: &Distribution, [whole, trajectory, fluctuation]: [&[f64]; 3]) -> Self {
        let (mut bins, mut first) = (Self::default(), 0);
        while let Some(&from) = exact.degree.get(first) {
            let end = exact.index_from(if from == 0 { 1 } else { bin_of(from, PER_OCTAVE).end });
            let sum = |values: &[f64]| values[first..end].iter().sum::<f64>();
            bins.from.push(from);
            bins.to.push(exact.degree[end - 1]);
            bins.share.push(sum(&exact.pk));
            bins.wasserstein.push(sum(whole));
            bins.trajectory_error.push(sum(trajectory));
            bins.fluctuation_error.push(sum(fluctuation));
            first = end;
        }
        bins
    }
}
