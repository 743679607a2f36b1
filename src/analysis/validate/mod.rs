//! The main job: the continuum, exact growth and the rate equation side by side.

pub(crate) mod agreement;
mod exponent;
mod formula_check;
mod gap;
mod summary;
mod traces;

use std::time::Instant;

pub use agreement::DegreeRange;

pub use exponent::FittedExponent;
pub use formula_check::FormulaCheck;
pub use gap::Gap;
use serde::{Deserialize, Serialize};
pub use traces::{Cohort, Trace};

use crate::data::histogram::Distance;
use crate::engine::continuum::{evaluate, resolve};
use crate::engine::growth::{Ensemble, EnsembleAccumulator};
use crate::engine::theory::RateEquation;
use crate::model::{Continuum, Scope};
use crate::{
    Backend, Distribution, Error, GrowthOptions, Method, Model, Monitor, Record, Result, Run,
    TailRange, Timing,
};

/// The finite-N equation is affordable up to this many bin updates, which take a few seconds...
const FREE_UPDATES: f64 = 1e10;
/// ...or up to this many for each edge grown, which cost about as much as the growth does.
const UPDATES_PER_EDGE: f64 = 20.0;
/// Past this many, the large-N limit serves where there is one, since the leap would be done first.
const MOST_UPDATES_WITH_A_LIMIT: f64 = 3e10;

/// How to compare. A [`Backend`] alone converts into this.
#[derive(Clone, Debug, Default)]
pub struct ValidateOptions {
    /// Where the continuum is evaluated.
    pub backend: Backend,
    /// The degrees of the power-law fit.
    pub tail: TailRange,
    /// A formula for P(K >= k) to compare too. It may use the model's parameters, `N` and `mu`.
    pub ccdf: Option<String>,
}

impl From<Backend> for ValidateOptions {
    fn from(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}

/// A model's descriptions, and the gaps between them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// Two or three sentences that state the outcome.
    pub summary: String,
    /// The continuum and its gap to exact growth, if the model has one.
    #[serde(flatten)]
    pub gap: Option<Gap>,
    /// The reason for each description that is left out.
    pub missing: Vec<String>,
    /// The KS distance from the rate equation to exact growth.
    pub rate_ks: Option<f64>,
    /// The largest standard error of the exact CCDF. A distance that is only noise is one to three
    /// times this.
    pub noise: Option<f64>,
    /// The exponent of a power-law fit to exact growth, beside that of the same fit to theory.
    pub fitted_exponent: Option<FittedExponent>,
    /// The ensemble.
    pub exact: Distribution,
    /// The rate equation, if there is one. `run.method` says which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Distribution>,
    /// The caller's formula, if one was given.
    #[serde(rename = "claim", skip_serializing_if = "Option::is_none")]
    pub formula_check: Option<FormulaCheck>,
    /// For `constrained`, the exact degrees' variance over their mean (Eq 9), over time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_trace: Option<Trace>,
    /// The replicas behind the traces. If a GPU grows the ensemble, these are extra, on the CPU.
    pub traced_replicas: u64,
}

/// Measures how far a model's continuum is from its exact growth.
///
/// ```
/// use netgrow::{Backend, GrowthOptions, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let growth = GrowthOptions { nodes: 10_000, seed: Some(1), ..GrowthOptions::default() };
/// let gap = netgrow::validate(&model, &growth, Backend::Auto, &Silent)?.result.gap.unwrap();
/// assert!((gap.ks - (5.0 / 9.0 - 1.0 / 2.0)).abs() < 0.005);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn validate(
    model: &Model,
    growth: &GrowthOptions,
    options: impl Into<ValidateOptions>,
    monitor: &dyn Monitor,
) -> Result<Record<Validation>> {
    let start = Instant::now();
    let nodes = growth.nodes;
    let ValidateOptions { backend, tail, ccdf } = options.into();
    tail.check()?;
    if !growth.measures.is_empty() || !growth.snapshots.is_empty() {
        return Err(Error::Parameter("measures and snapshots are for ensemble".into()));
    }
    model.check_scope(Scope::Continuum, "validate")?;
    let ensemble = Ensemble::new(model, growth)?.grouped();
    let mut run = Run::new("validate", model, Scope::Continuum, nodes);
    ensemble.describe(&mut run);
    tail.describe(&mut run);
    let (theories, formula) = Theories::new(model, growth, backend, &mut run, monitor)?;
    let user_formula =
        ccdf.as_ref().map(|text| FormulaCheck::evaluate(text, model, &run)).transpose()?;
    run.add_list("ccdf", ccdf);

    let growing = Instant::now();
    let mut sums = ensemble.grow(Some(&traces::observer(model, nodes)), monitor)?;
    let growth_seconds = Some(growing.elapsed().as_secs_f64());
    let replicas_continued = sums.describe(&mut run, monitor);

    let mut validation = theories.against(&mut sums, tail);
    let (formula, timing) = formula.unzip();
    if let (Some(gap), Some(formula)) = (&mut validation.gap, formula) {
        gap.trajectories = traces::cohorts(&sums.observer, &*formula.trajectory, sums.observed);
    }
    if let (Some(gap), Some(msp2)) = (&mut validation.gap, model.definition.with_drawn_births()) {
        let plain = Model::msp2([msp2.beta, msp2.alpha, msp2.b])?;
        let options = crate::ContinuumOptions { device: growth.device.clone(), ..backend.into() };
        let plain = crate::continuum(&plain, nodes, options, monitor)?.result;
        gap.ks_without_draws = Some(Distance::between(&plain, &validation.exact).ks);
    }
    validation.formula_check =
        user_formula.map(|user_formula| FormulaCheck::against(user_formula, &validation));
    validation.summary = summary::sentences(&run, &validation);
    let whole @ Timing { total_seconds, .. } = Timing::since(start);
    let timing =
        Timing { total_seconds, growth_seconds, replicas_continued, ..timing.unwrap_or(whole) };
    Ok(Record::new(run, validation, timing))
}

/// Why [`validate`] will find no continuum for this model, if it will find none.
pub(crate) fn why_no_continuum(model: &Model, nodes: u64, monitor: &dyn Monitor) -> Option<String> {
    // Where nodes draw something there always is one, and it would be slow to work out twice.
    if model.definition.has_random_continuum() {
        return None;
    }
    match resolve(model, nodes, 0, monitor) {
        Err(Error::Undefined(why)) => Some(why),
        _ => None,
    }
}

/// The parts of a validation that need no exact growth. A study stores them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Theories {
    pub continuum: Option<Distribution>,
    pub exponent: Option<f64>,
    pub rate: Option<Distribution>,
    pub missing: Vec<String>,
}

impl Theories {
    /// Also fills in `run`, and returns the continuum's formula and time, if there is one.
    pub fn new(
        model: &Model,
        growth: &GrowthOptions,
        backend: Backend,
        run: &mut Run,
        monitor: &dyn Monitor,
    ) -> Result<(Self, Option<(Continuum, Timing)>)> {
        let mut missing = Vec::new();
        let formula = resolve(model, growth.nodes, run.seed.unwrap_or_default(), monitor);
        let mut formula = unless_undefined(formula, &mut missing)?;
        let evaluated = formula
            .as_mut()
            .map(|it| evaluate(model, it, backend, growth.device.as_deref(), run, monitor));
        let (continuum, timing) = evaluated.transpose()?.unzip();
        let equation = rate_equation(model, growth, formula.as_ref(), monitor);
        let (method, rate) = unless_undefined(equation, &mut missing)?.unzip();
        run.method = method;
        let exponent = formula.as_ref().and_then(|formula| formula.trajectory.exponent());
        Ok((Self { continuum, exponent, rate, missing }, formula.zip(timing)))
    }

    /// Compares them with an ensemble. The summary and the trajectories are left empty.
    pub fn against(self, sums: &mut EnsembleAccumulator, tail: TailRange) -> Validation {
        let (Self { continuum, exponent, rate, missing }, exact) = (self, sums.distribution(&[]));
        Validation {
            summary: String::new(),
            missing,
            formula_check: None,
            rate_ks: rate.as_ref().map(|rate| Distance::between(rate, &exact).ks),
            noise: exact.ccdf_stderr.iter().flatten().copied().reduce(f64::max),
            fitted_exponent: FittedExponent::new(tail, &exact, continuum.as_ref(), rate.as_ref()),
            delta_trace: traces::delta_trace(&sums.observer, sums.observed)
                .filter(|trace| !trace.time.is_empty()),
            traced_replicas: sums.observed,
            gap: continuum.map(|continuum| Gap::new(exponent, continuum, &exact, sums)),
            exact,
            rate,
        }
    }
}

/// A description that is undefined for the model is recorded in `missing` and is not an error.
fn unless_undefined<T>(result: Result<T>, missing: &mut Vec<String>) -> Result<Option<T>> {
    match result {
        Err(Error::Undefined(why)) => missing.push(crate::Spelling::CommandLine.apply(why)),
        other => return other.map(Some),
    }
    Ok(None)
}

/// The finite-N equation where it is affordable, else the limit where there is one. The choice
/// depends on the job alone, so that it is the same on every machine.
fn rate_equation(
    model: &Model,
    growth: &GrowthOptions,
    formula: Option<&Continuum>,
    monitor: &dyn Monitor,
) -> Result<(Method, Distribution)> {
    let equation = RateEquation::new(model, growth.nodes, formula)?;
    let edges = equation.attachment.m * (growth.nodes * growth.replicas) as f64;
    let most =
        if equation.has_limit() { MOST_UPDATES_WITH_A_LIMIT } else { RateEquation::MOST_UPDATES };
    let budget = (FREE_UPDATES + UPDATES_PER_EDGE * edges).min(most);
    let method = match equation.finite_updates() {
        Some(updates) if updates <= budget => Method::Finite,
        None => Method::Rate,
        Some(_) if equation.has_limit() => {
            monitor.note(
                "the finite-N rate equation costs too much here, so its large-N limit is shown",
            );
            Method::Rate
        }
        Some(_) => {
            return Err(Error::Undefined(
                "the finite-N rate equation costs too much here, and this model has no other"
                    .into(),
            ));
        }
    };
    Ok((method, equation.solve(method, monitor)?.distribution))
}
