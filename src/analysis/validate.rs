//! The main job: the continuum, exact growth and the rate equation side by side.

use std::time::Instant;

use serde::Serialize;

use super::agreement::{self, DegreeRange};
use super::exponent::FittedExponent;
use super::summary;
use super::traces::{self, Cohort, Trace};
use crate::growth::Ensemble;
use crate::histogram::{Distance, jackknife_ks};
use crate::model::Scope;
use crate::theory::{Continuum, RateEquation};
use crate::{
    Backend, Distribution, Growth, Method, Model, Monitor, Record, Result, Run, TailRange, Timing,
};

/// The finite-N equation is affordable up to this many bin updates, which take a few seconds...
const FREE_UPDATES: f64 = 1e10;
/// ...or up to this many for each edge grown, which cost about as much as the growth does.
const UPDATES_PER_EDGE: f64 = 20.0;

/// How to compare. A [`Backend`] alone converts into this.
#[derive(Clone, Copy, Debug, Default)]
pub struct Validating {
    /// Where the continuum is evaluated.
    pub backend: Backend,
    /// The degrees of the power-law fit.
    pub tail: TailRange,
}

impl From<Backend> for Validating {
    fn from(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}

/// A model's descriptions, and the gaps between them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Two or three sentences that state the outcome.
    pub summary: String,
    /// The KS distance from the continuum to exact growth.
    pub ks: f64,
    /// Its sampling noise, by the jackknife over two or more replicas.
    pub ks_stderr: Option<f64>,
    /// The degree at which it is reached.
    pub ks_degree: u64,
    /// The KS distance from the rate equation to exact growth.
    pub rate_ks: Option<f64>,
    /// The largest standard error of the exact CCDF. A distance that is only noise is one to three
    /// times this.
    pub noise: Option<f64>,
    /// The widest of `agreement`.
    pub within_10_percent: DegreeRange,
    /// The degrees, up to `resolved_to`, where the continuum's CCDF is within 10% of the exact one.
    pub agreement: Vec<DegreeRange>,
    /// The last degree up to which the exact CCDF has a standard error within 5% of itself.
    pub resolved_to: u64,
    /// The gamma of P(k) ~ k^-gamma that the continuum predicts, if it predicts one.
    pub exponent: Option<f64>,
    /// The exponent of a power-law fit to exact growth, beside that of the same fit to theory.
    pub fitted_exponent: Option<FittedExponent>,
    /// Every node's trajectory, binned.
    pub continuum: Distribution,
    /// The ensemble.
    pub exact: Distribution,
    /// The rate equation, if there is one. `run.method` says which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Distribution>,
    /// The degrees of nodes born at a few times, over time.
    pub trajectories: Vec<Cohort>,
    /// For `constrained`, the exact degrees' variance over their mean (Eq 9), over time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_trace: Option<Trace>,
}

/// Measures how far a model's continuum is from its exact growth.
///
/// ```
/// use netgrow::{Backend, Growth, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let growth = Growth { nodes: 10_000, seed: Some(1), ..Growth::default() };
/// let gap = netgrow::validate(&model, &growth, Backend::Auto, &Silent)?.result;
/// assert!((gap.ks - (5.0 / 9.0 - 1.0 / 2.0)).abs() < 0.005);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn validate(
    model: &Model,
    growth: &Growth,
    validating: impl Into<Validating>,
    monitor: &dyn Monitor,
) -> Result<Record<Validation>> {
    let start = Instant::now();
    let (nodes, replicas) = (growth.nodes, growth.replicas);
    let Validating { backend, tail } = validating.into();
    tail.check()?;
    model.check_scope(Scope::Continuum, "validate")?;
    let ensemble = Ensemble::new(model, growth)?;
    let formula = Continuum::new(model, nodes)?;

    let run = Run::new("validate", model, Scope::Continuum, nodes);
    let Record { mut run, result: continuum, timing, .. } =
        crate::continuum::evaluate(&formula, backend, run, start, monitor)?;
    let (method, rate) = rate_equation(model, growth, &formula, monitor)?.unzip();
    run.method = method.map(Method::name);
    ensemble.describe(&mut run);
    tail.describe(&mut run);

    let growing = Instant::now();
    let mut harvest = ensemble.grow(Some(&traces::watch(model, nodes)), monitor)?;
    let growth_seconds = Some(growing.elapsed().as_secs_f64());
    let exact = harvest.distribution();

    let distance = Distance::between(&continuum, &exact);
    let resolved_to = agreement::resolved_to(&exact);
    let agreement = agreement::ranges(&continuum, &exact, resolved_to);
    let mut validation = Validation {
        summary: String::new(),
        ks: distance.ks,
        ks_stderr: jackknife_ks(&continuum, &exact, &harvest.take_groups()),
        ks_degree: distance.degree,
        rate_ks: rate.as_ref().map(|rate| Distance::between(rate, &exact).ks),
        noise: exact.ccdf_stderr.iter().flatten().copied().reduce(f64::max),
        within_10_percent: agreement::widest(&agreement),
        agreement,
        resolved_to,
        exponent: formula.trajectory.exponent(),
        fitted_exponent: FittedExponent::new(tail, &exact, &continuum, rate.as_ref()),
        trajectories: traces::cohorts(&harvest.watch, &*formula.trajectory, replicas),
        delta_trace: traces::delta_trace(&harvest.watch, replicas),
        continuum,
        exact,
        rate,
    };
    validation.summary = summary::sentences(&run, &validation);
    let total_seconds = start.elapsed().as_secs_f64();
    Ok(Record::new(run, validation, Timing { total_seconds, growth_seconds, ..timing }))
}

/// The finite-N equation where it is affordable, else the limit where there is one. The choice
/// depends on the job alone, so that it is the same on every machine.
fn rate_equation(
    model: &Model,
    growth: &Growth,
    formula: &Continuum,
    monitor: &dyn Monitor,
) -> Result<Option<(Method, Distribution)>> {
    let Ok(equation) = RateEquation::new(model, growth.nodes, Some(formula)) else {
        return Ok(None);
    };
    let edges = equation.m * (growth.nodes * growth.replicas) as f64;
    let budget = FREE_UPDATES + UPDATES_PER_EDGE * edges;
    let method = if equation.finite_updates() <= budget.min(RateEquation::MOST_UPDATES) {
        Method::Finite
    } else if equation.has_limit() {
        monitor
            .note("the finite-N rate equation costs too much here, so its large-N limit is shown");
        Method::Rate
    } else {
        monitor.note("the finite-N rate equation costs too much here, and this model has no other");
        return Ok(None);
    };
    Ok(Some((method, equation.solve(method, monitor)?)))
}
