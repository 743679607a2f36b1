//! The main job: the continuum, exact growth and the rate equation side by side.

mod agreement;
mod exponent;
mod formula_check;
mod gap;
mod summary;
mod traces;

use std::time::Instant;

pub use agreement::DegreeRange;
pub(crate) use agreement::TOLERANCE;
pub use exponent::FittedExponent;
pub use formula_check::FormulaCheck;
pub use gap::Gap;
use serde::{Deserialize, Serialize};
pub use traces::{Cohort, Trace};

use crate::data::histogram::Distance;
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Two or three sentences that state the outcome.
    pub summary: String,
    /// The continuum and its gap to exact growth, if the model has one.
    #[serde(flatten)]
    pub gap: Option<Gap>,
    /// For each description that is left out, why.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<FormulaCheck>,
    /// For `constrained`, the exact degrees' variance over their mean (Eq 9), over time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_trace: Option<Trace>,
    /// The replicas behind that trace and the trajectories. Beside a GPU they are a few more, on the CPU.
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
    validating: impl Into<ValidateOptions>,
    monitor: &dyn Monitor,
) -> Result<Record<Validation>> {
    let start = Instant::now();
    let nodes = growth.nodes;
    let ValidateOptions { backend, tail, ccdf } = validating.into();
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
    let claimed =
        ccdf.as_ref().map(|text| FormulaCheck::evaluate(text, model, &run)).transpose()?;
    run.add_list("ccdf", ccdf);

    let growing = Instant::now();
    let mut harvest = ensemble.grow(Some(&traces::watch(model, nodes)), monitor)?;
    let growth_seconds = Some(growing.elapsed().as_secs_f64());
    let replicas_continued = harvest.describe(&mut run, monitor);

    let mut validation = theories.against(&mut harvest, tail);
    let (formula, timing) = formula.unzip();
    if let (Some(gap), Some(formula)) = (&mut validation.gap, formula) {
        gap.trajectories =
            traces::cohorts(&harvest.observer, &*formula.trajectory, harvest.observed);
    }
    if let (Some(gap), Some(msp2)) = (&mut validation.gap, model.definition.with_drawn_births()) {
        let plain = Model::msp2([msp2.beta, msp2.alpha, msp2.b])?;
        gap.ks_without_draws = Some(
            Distance::between(
                &crate::continuum(&plain, nodes, backend, monitor)?.result,
                &validation.exact,
            )
            .ks,
        );
    }
    validation.claim = claimed.map(|claimed| FormulaCheck::against(claimed, &validation));
    validation.summary = summary::sentences(&run, &validation);
    let whole = Timing::since(start);
    Ok(Record::new(
        run,
        validation,
        Timing {
            total_seconds: whole.total_seconds,
            growth_seconds,
            replicas_continued,
            ..timing.unwrap_or(whole)
        },
    ))
}

/// Why [`validate`] will find no continuum for this model, if it will find none.
pub(crate) fn why_no_continuum(model: &Model, nodes: u64, monitor: &dyn Monitor) -> Option<String> {
    // Where nodes draw something there always is one, and it would be slow to work out twice.
    if model.definition.has_random_continuum() {
        return None;
    }
    match crate::engine::continuum::resolve(model, nodes, 0, monitor) {
        Err(Error::Undefined(why)) => Some(why),
        _ => None,
    }
}

/// What a job gives that takes no exact growth. A study stores it.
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
        let formula = crate::engine::continuum::resolve(
            model,
            growth.nodes,
            run.seed.unwrap_or_default(),
            monitor,
        );
        let mut formula = unless_undefined(formula, &mut missing)?;
        let evaluated = formula.as_mut().map(|formula| {
            crate::engine::continuum::evaluate(model, formula, backend, run, monitor)
        });
        let (continuum, timing) = evaluated.transpose()?.unzip();
        let equation = rate_equation(model, growth, formula.as_ref(), monitor);
        let (method, rate) = unless_undefined(equation, &mut missing)?.unzip();
        run.method = method.map(Method::name);
        let exponent = formula.as_ref().and_then(|formula| formula.trajectory.exponent());
        Ok((Self { continuum, exponent, rate, missing }, formula.zip(timing)))
    }

    /// The comparison, as yet with no summary and no trajectories.
    pub fn against(self, harvest: &mut EnsembleAccumulator, tail: TailRange) -> Validation {
        let (Self { continuum, exponent, rate, missing }, exact) =
            (self, harvest.distribution(&[]));
        Validation {
            summary: String::new(),
            missing,
            claim: None,
            rate_ks: rate.as_ref().map(|rate| Distance::between(rate, &exact).ks),
            noise: exact.ccdf_stderr.iter().flatten().copied().reduce(f64::max),
            fitted_exponent: FittedExponent::new(tail, &exact, continuum.as_ref(), rate.as_ref()),
            delta_trace: traces::delta_trace(&harvest.observer, harvest.observed)
                .filter(|trace| !trace.time.is_empty()),
            traced_replicas: harvest.observed,
            gap: continuum.map(|continuum| Gap::new(exponent, continuum, &exact, harvest)),
            exact,
            rate,
        }
    }
}

/// A description that does not exist is a finding, and no failure.
fn unless_undefined<T>(result: Result<T>, missing: &mut Vec<String>) -> Result<Option<T>> {
    match result {
        Err(Error::Undefined(why)) => missing.push(why),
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
    let budget = (FREE_UPDATES + UPDATES_PER_EDGE * edges).min(RateEquation::MOST_UPDATES);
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
