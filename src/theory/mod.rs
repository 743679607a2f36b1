//! Distributions that need no per-node work, and the value of each `auto`.

mod bins;
mod births;
mod equation;
mod field;
mod finite;
mod flow;
mod inverse;
mod leap;
mod listing;
mod mean;
mod rate;
mod resolve;

use std::time::Instant;

pub(crate) use equation::RateEquation;
pub(crate) use listing::{Reach, list};
pub(crate) use resolve::Continuum;

use crate::model::Scope;
use crate::{Count, Distribution, Model, Monitor, Record, Result, Run, Timing};

/// How [`theory`] gets its distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// The continuum's trajectory, inverted
    Continuum,
    /// The rate equation at large N
    Rate,
    /// The rate equation, stepped from the start graph to N nodes
    Finite,
}

impl Method {
    /// The name that `--method` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Continuum => "continuum",
            Self::Rate => "rate",
            Self::Finite => "finite",
        }
    }
}

/// A model's degree distribution by theory alone.
///
/// ```
/// use netgrow::{Method, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let rate = netgrow::theory(&model, 1000, Method::Rate, &Silent)?.result;
/// assert!((rate.pk_at(2) - 0.5).abs() < 1e-12);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn theory(
    model: &Model,
    nodes: u64,
    method: Method,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    let start = Instant::now();
    let scope = check(model, nodes, method)?;
    let mut run = Run::new("theory", model, scope, nodes);
    let (distribution, resolved) = if method == Method::Continuum {
        let continuum = Continuum::new(model, nodes)?;
        run.normaliser = continuum.normaliser;
        (inverse::distribution(&continuum, monitor)?, continuum.resolved)
    } else {
        let continuum =
            (method == Method::Finite).then(|| Continuum::new(model, nodes).ok()).flatten();
        let equation = RateEquation::new(model, nodes, continuum.as_ref())?;
        (equation.solve(method, monitor)?, equation.delta)
    };
    run.resolve(resolved);
    run.method = Some(method.name());
    Ok(Record::new(run, distribution, Timing::since(start)))
}

/// Makes the quick checks of a job, and returns the scope of its parameters.
pub(crate) fn check(model: &Model, nodes: u64, method: Method) -> Result<Scope> {
    Count::NODES.check(nodes)?;
    let scope = if method == Method::Continuum { Scope::ContinuumAlone } else { Scope::Process };
    model.check_scope(scope, "a rate equation")?;
    if method != Method::Finite {
        model.check_default_start(&format!("theory --method {}", method.name()))?;
    }
    Ok(scope)
}
