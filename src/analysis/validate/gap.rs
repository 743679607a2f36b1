//! How far a continuum is from exact growth.

use serde::{Deserialize, Serialize};

use super::agreement::{self, DegreeRange};
use super::causes::Causes;
use super::profile::Profile;
use super::reference::Reference;
use super::traces::Cohort;
use crate::Distribution;
use crate::data::histogram::Distance;

/// A continuum, and its gap to exact growth.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// The mean distance, in links a node, from the continuum's real degrees to the exact ones of the
    /// same rank. Only results of the first release lack it.
    pub wasserstein: Option<f64>,
    /// Its sampling noise, by the jackknife over two or more replicas.
    pub wasserstein_stderr: Option<f64>,
    /// Its two parts, if the true mean degree at each age is known.
    #[serde(flatten)]
    pub causes: Option<Causes>,
    /// The continuum's CCDF over the exact one, at the resolved degree where that is furthest from 1.
    pub tail_gap: Option<f64>,
    /// The sampling noise of that ratio.
    pub tail_gap_stderr: Option<f64>,
    /// That degree.
    pub tail_gap_degree: Option<u64>,
    /// The KS distance from the continuum to exact growth.
    pub ks: f64,
    /// Its sampling noise, by the jackknife over two or more replicas.
    pub ks_stderr: Option<f64>,
    /// The degree at which it is reached.
    pub ks_degree: u64,
    /// If birth degrees are random, the distance of the continuum with a fixed birth degree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ks_without_draws: Option<f64>,
    /// The widest range in `agreement`.
    pub within_10_percent: DegreeRange,
    /// The degrees, up to `resolved_to`, where the continuum's CCDF is within 10% of the exact one.
    pub agreement: Vec<DegreeRange>,
    /// The last degree up to which the exact CCDF has a standard error within 5% of itself.
    pub resolved_to: u64,
    /// The gamma of P(k) ~ k^-gamma that the continuum predicts, if it predicts one.
    pub exponent: Option<f64>,
    /// Every node's trajectory, binned.
    pub continuum: Distribution,
    /// The degrees of nodes born at a few times, over time.
    pub trajectories: Vec<Cohort>,
}

impl Gap {
    pub(super) fn new(
        exponent: Option<f64>,
        continuum: Distribution,
        ks_noise: Option<f64>,
        reference @ &Reference { ref exact, resolved_to, .. }: &Reference,
        profile: Option<&Profile>,
    ) -> Self {
        let distance = Distance::between(&continuum, exact);
        let agreement = agreement::ranges(&continuum, exact, resolved_to);
        let own_noise = continuum.ccdf_stderr_at(distance.degree).unwrap_or(0.0);
        let real =
            profile.and_then(|all| Some((&all.ranks, all.smooth.as_ref()?, all.means.as_ref())));
        let wasserstein = real.map(|(ranks, smooth, _)| reference.wasserstein(ranks, smooth));
        let tail = reference.tail_gap(&continuum);
        Self {
            wasserstein: wasserstein.map(|(distance, _)| distance),
            wasserstein_stderr: wasserstein.and_then(|(_, stderr)| stderr),
            causes: real.and_then(|(ranks, smooth, means)| {
                Some(Causes::new(ranks, smooth, means?, reference))
            }),
            tail_gap: Some(tail.ratio),
            tail_gap_stderr: tail.stderr,
            tail_gap_degree: Some(tail.degree),
            ks: distance.ks,
            ks_stderr: ks_noise.map(|noise| noise.hypot(own_noise)),
            ks_degree: distance.degree,
            ks_without_draws: None,
            within_10_percent: agreement::widest(&agreement),
            agreement,
            resolved_to,
            exponent,
            trajectories: Vec::new(),
            continuum,
        }
    }
}
