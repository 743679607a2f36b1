//! Which rate equations a model has, and what they cost.

use super::finite::{Attachment, FiniteEquation};
use super::{Continuum, Method, Reach, Solution, leap, rate};
use crate::model::{Constrained, Entropic, Kind, Shape, Weight, delta_of};
use crate::{Error, Model, Monitor, Result};

/// A model's rate equation at one size.
pub(crate) struct RateEquation<'a> {
    model: &'a Model,
    nodes: u64,
    pub m: f64,
    /// About the degree of the start graph's nodes at this size.
    hub: f64,
    /// The delta that the continuum has solved for, if any.
    delta: Option<f64>,
}

impl<'a> RateEquation<'a> {
    /// The most bin updates that the finite-N equation may take: about an hour's work.
    pub const MOST_UPDATES: f64 = 1e13;

    /// Fails for a model that has no rate equation. The model's continuum at this size has delta
    /// solved already, and says how far the degrees reach. Without it they may reach N.
    pub fn new(model: &'a Model, nodes: u64, continuum: Option<&Continuum>) -> Result<Self> {
        let m = model.kind.m().filter(|_| !matches!(model.kind, Kind::Aging { .. }));
        let m = m.ok_or_else(|| {
            Error::Undefined(format!("{} has no closed rate equation", model.name()))
        })?;
        let delta = continuum.and_then(|continuum| continuum.resolved);
        let start = model.start.nodes().min(nodes) as f64;
        let lead = f64::from(model.start.degrees().max().unwrap_or(0)) / m;
        let hub = continuum.map_or(nodes as f64, |c| c.trajectory.degree(start) * lead.max(1.0));
        Ok(Self { model, nodes, m, hub, delta })
    }

    /// The rate equation that describes the model well at least cost, if there is one.
    pub fn cheapest(model: &Model) -> Option<Method> {
        match &model.kind {
            Kind::Entropic(_) => Some(Method::Finite),
            Kind::Kernel(kernel) if kernel.shape() == Shape::Condensing => None,
            Kind::Ba(_) | Kind::Constrained(_) | Kind::Kernel(_) | Kind::Varied(_) => {
                Some(Method::Rate)
            }
            Kind::Aging { .. } | Kind::Msp2(_) | Kind::Mixed { .. } => None,
        }
    }

    /// Whether the degrees settle, so that a large-N limit exists.
    pub fn has_limit(&self) -> bool {
        Self::cheapest(self.model) == Some(Method::Rate)
    }

    /// About how many bin updates the finite-N equation takes, if there is one.
    pub fn finite_updates(&self) -> Option<f64> {
        let (nodes, m) = (self.nodes as f64, self.m);
        // A hub's degree has a relative spread of about 1 / sqrt(m), and bins reach far into its tail.
        let reach = self.hub * (1.0 + 11.0 / m.sqrt());
        let ceiling = match &self.model.kind {
            Kind::Varied(_) => return None,
            Kind::Constrained(model) => model.capacity + self.delta.or(model.delta).unwrap_or(m),
            _ => f64::INFINITY,
        };
        let start_hub = f64::from(self.model.start.degrees().max().unwrap_or(0));
        let bins = (reach.min(ceiling).max(start_hub) - m).min(nodes);
        let leaping = match self.model.kind {
            Kind::Entropic(_) => f64::INFINITY,
            _ => leap::updates_per_step(bins, bins / nodes / 2.0),
        };
        // Besides its bins, a step costs about as much as 64 of them.
        Some(nodes * (bins.min(leaping) + 64.0))
    }

    /// Solves it at finite N for [`Method::Finite`], and otherwise in the limit.
    pub fn solve(&self, method: Method, monitor: &dyn Monitor) -> Result<Solution> {
        if method == Method::Finite {
            self.finite(monitor)
        } else {
            self.limit(Reach::usual(self.nodes), monitor)
        }
    }

    fn finite(&self, monitor: &dyn Monitor) -> Result<Solution> {
        self.model.check_holds_start(self.nodes)?;
        if let Some(updates) = self.finite_updates().filter(|&updates| updates > Self::MOST_UPDATES)
        {
            let other = if self.has_limit() { "rate" } else { "continuum" };
            return Err(Error::Parameter(format!(
                "--nodes is too large for the finite-N equation: it would take {updates:.0e} bin \
                 updates, and the limit is {:e}; use --method {other}",
                Self::MOST_UPDATES
            )));
        }
        let solve = |weight: &dyn Weight, attachment| {
            FiniteEquation::new(weight, self.m, attachment, &self.model.start)
                .solve(self.nodes, monitor)
        };
        match &self.model.kind {
            Kind::Ba(model) => solve(model, Attachment::Shared),
            Kind::Constrained(model @ Constrained { delta: None, .. }) => solve(
                &Constrained { delta: Some(0.0), ..*model },
                Attachment::SharedWithRunningDelta,
            ),
            Kind::Constrained(model) => solve(model, Attachment::Shared),
            Kind::Entropic(model @ Entropic { epsilon: Some(epsilon), .. }) => {
                solve(model, Attachment::Independent { epsilon: *epsilon })
            }
            Kind::Entropic(model) => solve(model, Attachment::Shared),
            Kind::Kernel(kernel) => {
                let solution = solve(kernel, Attachment::Shared)?;
                for &degree in &solution.distribution.degree {
                    kernel.vet(degree as f64)?;
                }
                Ok(solution)
            }
            _ => Err(Error::Undefined(
                "nodes that differ have a rate equation only at large N; use --method rate".into(),
            )),
        }
    }

    /// Solves it at large N.
    pub fn limit(&self, reach: Reach, monitor: &dyn Monitor) -> Result<Solution> {
        let (distribution, delta) = match &self.model.kind {
            Kind::Ba(model) => (rate::of_ba(*model, reach, monitor)?, None),
            Kind::Constrained(model) => {
                let delta = self.delta.map_or_else(|| delta_of(*model, monitor), Ok)?;
                (rate::of_capacities(self.m, &model.classes(), delta, reach, monitor)?, Some(delta))
            }
            Kind::Kernel(kernel) => (rate::of_kernel(kernel, reach, monitor)?, None),
            Kind::Varied(model) => {
                let delta = self.delta.map_or_else(|| model.constant_delta(monitor), Ok)?;
                (rate::of_varied(model, delta, reach, monitor)?, Some(delta))
            }
            _ => {
                let why =
                    "the weight of entropic changes with time, so it has no large-N rate equation";
                return Err(Error::Undefined(format!("{why}; use --method finite")));
            }
        };
        Ok(Solution { distribution, delta, dependence: 0.0 })
    }
}
