//! Compares a user's formula with exact growth and with theory.

use serde::{Deserialize, Serialize};

use super::causes::Causes;
use super::claim::Claim;
use super::profile::Profile;
use super::reference::Reference;
use super::verdict::{Verdict, is_same};
use super::{Validation, unless_undefined};
use crate::data::histogram::spans;
use crate::engine::theory::{RateEquation, inverted_distribution};
use crate::model::{Continuum, Formula};
use crate::support::monitor::Mute;
use crate::{Distance, Distribution, Method, Model, Monitor, Result};

/// A trajectory is the continuum's if no degree differs by more than this share of it, or of 1.
const SAME_DEGREE: f64 = 1e-3;

/// A description of a model that a formula can agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    /// The continuum.
    Continuum,
    /// The rate equation, at this size or at large N.
    Rate,
    /// Exact growth, within its noise.
    Exact,
}

/// A formula for P(K >= k) or for a trajectory, and how far it is from each description.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormulaCheck {
    /// The descriptions that it agrees with over their whole range, the tail included.
    #[serde(default)]
    pub matches: Vec<Match>,
    /// A bound on the chance that noise alone leaves exact growth this far from it.
    pub p_value: Option<f64>,
    /// If it does not match exact growth, its CCDF over that one where this is furthest from 1 beyond noise.
    pub exact_gap: Option<f64>,
    /// The degree of that ratio. Where the exact CCDF is 0, there is a degree but no ratio.
    pub exact_gap_degree: Option<u64>,
    /// The KS distance to exact growth.
    pub ks: f64,
    /// The KS distance to the continuum, if there is one.
    pub continuum_ks: Option<f64>,
    /// The KS distance to the rate equation, if there is one.
    pub rate_ks: Option<f64>,
    /// Its CCDF over the exact one, at the resolved degree where that is furthest from 1.
    pub tail_gap: Option<f64>,
    /// The sampling noise of that ratio.
    pub tail_gap_stderr: Option<f64>,
    /// That degree.
    pub tail_gap_degree: Option<u64>,
    /// For a trajectory, the mean distance from its degrees to the exact ones of the same rank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wasserstein: Option<f64>,
    /// The sampling noise of that distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wasserstein_stderr: Option<f64>,
    /// For a trajectory, the two parts of that distance.
    #[serde(flatten)]
    pub causes: Option<Causes>,
    /// The formula at whole degrees, or a trajectory's nodes by degree.
    #[serde(flatten)]
    pub distribution: Distribution,
}

/// What a formula is held against, beside the distributions of a validation.
pub(super) struct Descriptions<'a> {
    pub model: &'a Model,
    pub nodes: u64,
    pub continuum: Option<&'a Continuum>,
    /// The rate equation that the validation shows.
    pub method: Option<Method>,
    pub monitor: &'a dyn Monitor,
}

impl FormulaCheck {
    pub(super) fn new(
        claim: Claim,
        validation: &Validation,
        (reference, profile): (&Reference, Option<&Profile>),
        others: &Descriptions,
    ) -> Result<Self> {
        let (exact, distribution) = (&reference.exact, &claim.distribution);
        let verdict = reference.verdict(distribution);
        let difference = verdict.filter(|verdict| !verdict.agrees());
        let matches = [
            others.is_continuum(&claim, validation)?.then_some(Match::Continuum),
            others.is_rate(distribution, validation)?.then_some(Match::Rate),
            verdict.is_some_and(Verdict::agrees).then_some(Match::Exact),
        ];
        let (mut distance, mut causes) = (None, None);
        if let (Some(formula), Some(Profile { ranks, means, .. })) = (&claim.trajectory, profile) {
            let births = ranks.births(1, 1).into_iter();
            let smooth =
                ranks.quantiles(births.map(|(birth, count)| (formula.at(birth), count)).collect());
            distance = Some(reference.wasserstein(ranks, &smooth));
            causes = means.as_ref().map(|means| Causes::new(ranks, &smooth, means, reference));
        }
        let (to, tail) =
            (|other| Distance::between(distribution, other).ks, reference.tail_gap(distribution));
        Ok(Self {
            matches: matches.into_iter().flatten().collect(),
            p_value: verdict.map(|verdict| verdict.p_value),
            exact_gap: difference.and_then(|verdict| verdict.ratio),
            exact_gap_degree: difference.map(|verdict| verdict.degree),
            ks: to(exact),
            continuum_ks: validation.gap.as_ref().map(|gap| to(&gap.continuum)),
            rate_ks: validation.rate.as_ref().map(to),
            tail_gap: Some(tail.ratio),
            tail_gap_stderr: tail.stderr,
            tail_gap_degree: Some(tail.degree),
            wasserstein: distance.map(|(distance, _)| distance),
            wasserstein_stderr: distance.and_then(|(_, stderr)| stderr),
            causes,
            distribution: claim.distribution,
        })
    }
}

impl Descriptions<'_> {
    fn is_continuum(&self, claim: &Claim, validation: &Validation) -> Result<bool> {
        let (Some(continuum), Some(gap)) = (self.continuum, &validation.gap) else {
            return Ok(false);
        };
        let definition = &self.model.definition;
        if let (Some(formula), false) = (&claim.trajectory, definition.has_random_continuum()) {
            return Ok(self.has_same_degrees(formula, continuum));
        }
        if definition.with_drawn_births().is_some() {
            // This continuum is known only by its replicas.
            let replicas = gap.continuum.count.iter().flatten().sum::<u64>() / self.nodes;
            let verdict = Verdict::new(&claim.distribution, &gap.continuum, replicas);
            return Ok(verdict.is_some_and(Verdict::agrees));
        }
        // The counts of N nodes end in steps of a whole node, which would hide a wrong tail.
        let inverted = inverted_distribution(continuum, &Mute(self.monitor));
        let inverted = unless_undefined(inverted, &mut Vec::new())?;
        Ok(inverted.is_some_and(|inverted| is_same(&claim.distribution, &inverted, self.nodes)))
    }

    /// A start graph's nodes are left out, since they share one birth time.
    fn has_same_degrees(
        &self,
        formula: &Formula,
        Continuum { trajectory, .. }: &Continuum,
    ) -> bool {
        let first = trajectory.oldest_nodes().min(self.nodes);
        let births = spans(first..=self.nodes, 1.0 / 64.0, 0);
        births.map(|span| *span.end() as f64).all(|birth| {
            let degree = trajectory.degree(birth);
            (formula.at(birth) - degree).abs() <= SAME_DEGREE * degree.max(1.0)
        })
    }

    /// A derivation mostly gives the large-N limit, so that counts even if the finite-N equation is shown.
    fn is_rate(&self, formula: &Distribution, validation: &Validation) -> Result<bool> {
        let Some(shown) = &validation.rate else { return Ok(false) };
        if is_same(formula, shown, self.nodes) {
            return Ok(true);
        }
        let equation = RateEquation::new(self.model, self.nodes, self.continuum)?;
        if self.method == Some(Method::Rate) || !equation.has_limit() {
            return Ok(false);
        }
        let limit = unless_undefined(equation.solve(Method::Rate, self.monitor), &mut Vec::new())?;
        Ok(limit.is_some_and(|limit| is_same(formula, &limit.distribution, self.nodes)))
    }
}
