//! How far a continuum is from exact growth.

use serde::{Deserialize, Serialize};

use super::agreement::{self, DegreeRange};
use super::traces::Cohort;
use crate::Distribution;
use crate::data::histogram::{Distance, jackknife_ks};
use crate::engine::growth::EnsembleAccumulator;

/// A continuum, and its gap to exact growth.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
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
        exact: &Distribution,
        sums: &mut EnsembleAccumulator,
    ) -> Self {
        let distance = Distance::between(&continuum, exact);
        let resolved_to = agreement::resolved_to(exact);
        let agreement = agreement::ranges(&continuum, exact, resolved_to);
        let own_noise = continuum.ccdf_stderr_at(distance.degree).unwrap_or(0.0);
        Self {
            ks: distance.ks,
            ks_stderr: jackknife_ks(&continuum, exact, &sums.take_groups())
                .map(|noise| noise.hypot(own_noise)),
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
