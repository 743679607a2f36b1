//! Distributions that need no per-node work, and the value of each `auto`.

mod births;
mod finite;
mod inverse;
mod listing;
mod mean;
mod rate;
mod resolve;
mod stationary;

use std::time::Instant;

pub(crate) use resolve::Continuum;
pub(crate) use stationary::delta_of;

use crate::model::{Constrained, Kind, Scope};
use crate::{Count, Distribution, Error, Model, Monitor, Record, Result, Run, Timing};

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
    Count::NODES.check(nodes)?;
    let scope = if method == Method::Continuum { Scope::ContinuumAlone } else { Scope::Process };
    model.check_scope(scope, "a rate equation")?;
    if method != Method::Finite {
        model.check_default_start(&format!("theory --method {}", method.name()))?;
    }
    let (distribution, resolved) = if method == Method::Continuum {
        let continuum = Continuum::new(model, nodes)?;
        (inverse::distribution(&continuum, monitor)?, continuum.resolved)
    } else {
        let continuum =
            (method == Method::Finite).then(|| Continuum::new(model, nodes).ok()).flatten();
        let equation = RateEquation::new(model, nodes, continuum.as_ref())?;
        (equation.solve(method, monitor)?, equation.delta)
    };
    let mut run = Run::new("theory", model, scope, nodes);
    run.resolve(resolved);
    run.method = Some(method.name());
    Ok(Record::new(run, distribution, Timing::since(start)))
}

/// A model's rate equation at one size.
pub(crate) struct RateEquation<'a> {
    model: &'a Model,
    nodes: u64,
    pub m: f64,
    /// About the degree of the start graph's nodes at this size.
    hub: f64,
    /// The constant delta that `constrained` takes.
    delta: Option<f64>,
}

impl<'a> RateEquation<'a> {
    /// The most bin updates that the finite-N equation may take: about an hour's work.
    pub const MOST_UPDATES: f64 = 1e13;

    /// Fails for a model that has no rate equation. The model's continuum at this size has delta
    /// solved already, and says how far the degrees reach. Without it they may reach N.
    pub fn new(model: &'a Model, nodes: u64, continuum: Option<&Continuum>) -> Result<Self> {
        let m = model.kind.m().ok_or_else(Self::missing)?;
        let delta = match model.kind {
            Kind::Constrained(model) => {
                continuum.map_or_else(|| Some(delta_of(model)), |c| c.resolved)
            }
            _ => None,
        };
        let start = model.start.nodes().min(nodes) as f64;
        let lead = f64::from(model.start.degrees().max().unwrap_or(0)) / m;
        let hub = continuum.map_or(nodes as f64, |c| c.trajectory.degree(start) * lead.max(1.0));
        Ok(Self { model, nodes, m, hub, delta })
    }

    /// The model's rate equation that costs least, if it has one.
    pub fn cheapest(model: &Model) -> Option<Method> {
        model.kind.m().map(|_| {
            if matches!(model.kind, Kind::Entropic(_)) { Method::Finite } else { Method::Rate }
        })
    }

    fn missing() -> Error {
        Error::Parameter("msp2 has no closed rate equation; use --method continuum".into())
    }

    /// Whether the weight is constant in time, so that a large-N limit exists.
    pub fn has_limit(&self) -> bool {
        Self::cheapest(self.model) == Some(Method::Rate)
    }

    /// About how many bin updates the finite-N equation takes.
    pub fn finite_updates(&self) -> f64 {
        let (nodes, m) = (self.nodes as f64, self.m);
        // A hub's degree has a relative spread of about 1 / sqrt(m), and bins reach far into its tail.
        let reach = self.hub * (1.0 + 11.0 / m.sqrt());
        let ceiling = match (self.model.kind, self.delta) {
            (Kind::Constrained(model), Some(delta)) => model.capacity + delta,
            _ => f64::INFINITY,
        };
        // Besides its bins, a step costs about as much as 64 of them.
        nodes * ((reach.min(ceiling) - m).min(nodes) + 64.0)
    }

    /// Solves it at finite N for [`Method::Finite`], and otherwise in the limit.
    pub fn solve(&self, method: Method, monitor: &dyn Monitor) -> Result<Distribution> {
        let kind = match self.model.kind {
            Kind::Constrained(model) => {
                Kind::Constrained(Constrained { delta: self.delta, ..model })
            }
            other => other,
        };
        if method == Method::Finite { self.finite(kind, monitor) } else { self.limit(kind) }
    }

    fn finite(&self, kind: Kind, monitor: &dyn Monitor) -> Result<Distribution> {
        self.model.check_holds_start(self.nodes)?;
        let updates = self.finite_updates();
        if updates > Self::MOST_UPDATES {
            let other = if self.has_limit() { "rate" } else { "continuum" };
            return Err(Error::Parameter(format!(
                "--nodes is too large for the finite-N equation: it would take {updates:.0e} bin \
                 updates, and the limit is {:e}; use --method {other}",
                Self::MOST_UPDATES
            )));
        }
        let times = (&self.model.start, self.nodes);
        match kind {
            Kind::Ba(model) => finite::solve(&model, model.m, None, times, monitor),
            Kind::Constrained(model) => finite::solve(&model, model.m, None, times, monitor),
            Kind::Entropic(model) => finite::solve(&model, model.m, model.epsilon, times, monitor),
            Kind::Msp2(_) => Err(Self::missing()),
        }
    }

    fn limit(&self, kind: Kind) -> Result<Distribution> {
        match kind {
            Kind::Ba(model) => rate::distribution(&model, model.m, 2.0, self.nodes),
            Kind::Constrained(model) => {
                rate::distribution(&model, model.m, stationary::normaliser(model), self.nodes)
            }
            Kind::Entropic(_) => Err(Error::Parameter(
                "the weight of entropic changes with time, so it has no large-N rate equation; \
                 use --method finite"
                    .into(),
            )),
            Kind::Msp2(_) => Err(Self::missing()),
        }
    }
}
