//! What a model is: checked parameters, a weight and a trajectory.

mod aging;
mod ba;
mod constrained;
mod degree_only;
pub(crate) mod drawn;
mod entropic;
mod formula;
mod kernel;
mod lanes;
mod links;
mod mixture;
pub(crate) mod msp2;
mod parameter;
pub(crate) mod piecewise;
mod request;
mod start;
pub(crate) mod stationary;
mod trajectory;
mod weight;

use std::sync::{Arc, LazyLock};

pub(crate) use ba::Ba;
pub(crate) use constrained::Constrained;
pub(crate) use drawn::{Draw, Varied};
pub(crate) use entropic::Entropic;
pub(crate) use formula::Formula;
pub(crate) use kernel::{Degrees, Kernel, Shape};
pub(crate) use lanes::LANE_MULTIPLE;
pub(crate) use links::Links;
pub use mixture::{Growing, Mechanism, Mechanisms};
pub(crate) use mixture::{Mixture, SelfAging, Way};
pub(crate) use msp2::Msp2;
use parameter::M;
pub(crate) use parameter::Scale;
pub use parameter::{Parameter, Scope, Spec, Value};
pub(crate) use start::Start;
pub(crate) use stationary::delta_of;
pub(crate) use trajectory::{Constants, Trajectory};
pub use weight::{DegreeSums, Term, Weight};

use crate::histogram::Histogram;
use crate::{Error, Network, Result};

/// Every model.
pub static MODELS: LazyLock<Vec<&Spec>> = LazyLock::new(|| {
    let first = [&ba::SPEC, &constrained::SPEC, &entropic::SPEC, &msp2::SPEC];
    [&first, degree_only::SPECS, &[&drawn::SPEC, &aging::SPEC, &mixture::SPEC]].concat()
});

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Ba(Ba),
    Constrained(Constrained),
    Entropic(Entropic),
    Kernel(Kernel),
    Varied(Varied),
    Aging { m: f64, decay: f64 },
    Msp2(Msp2),
    Mixed { mixture: Mixture, closed_form: Option<Msp2>, description: String },
}

impl Kind {
    /// The links that each newcomer brings, where the model sets their mean.
    pub fn m(&self) -> Option<f64> {
        match *self {
            Self::Ba(Ba { m })
            | Self::Constrained(Constrained { m, .. })
            | Self::Entropic(Entropic { m, .. })
            | Self::Kernel(Kernel { m, .. })
            | Self::Varied(Varied { m, .. })
            | Self::Aging { m, .. } => Some(m),
            Self::Msp2(_) | Self::Mixed { .. } => None,
        }
    }

    /// The mechanisms, where a newcomer draws one.
    pub fn mixture(&self) -> Option<Mixture> {
        match self {
            Self::Msp2(model) => Some(model.mixture()),
            Self::Mixed { mixture, .. } => Some(mixture.clone()),
            _ => None,
        }
    }

    /// The weights that are any function of degree, and so may not be usable at every degree.
    pub fn kernels(&self) -> Vec<Kernel> {
        match self {
            Self::Kernel(kernel) => vec![kernel.clone()],
            Self::Mixed { mixture, .. } => mixture.kernels().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the weight has a ceiling that delta raises.
    pub fn has_delta(&self) -> bool {
        match self {
            Self::Varied(model) => model.capacity.as_ref().is_some_and(Draw::is_fixed),
            other => matches!(other, Self::Constrained(_)),
        }
    }
}

/// A growth model with its parameters. One that exists is valid.
#[derive(Clone, Debug)]
pub struct Model {
    spec: &'static Spec,
    values: Vec<Value>,
    /// The parameters that the caller set, as against those left to their defaults.
    given: Vec<&'static Parameter>,
    pub(crate) kind: Kind,
    pub(crate) start: Start,
}

impl Model {
    /// The model of this name, with parameters named as their options. Values are numbers or text.
    ///
    /// ```
    /// use netgrow::Model;
    ///
    /// assert!(Model::new("constrained", [("m", 3), ("capacity", 41)]).is_ok());
    /// assert!(Model::new("entropic", [("m", "5"), ("epsilon", "auto")]).is_ok());
    /// assert!(Model::new("ba", [("m", 3), ("capacity", 41)]).is_err());
    /// ```
    pub fn new<'a>(
        name: &str,
        parameters: impl IntoIterator<Item = (&'a str, impl ToString)>,
    ) -> Result<Self> {
        let spec = find_spec(name)?;
        let (values, given) =
            spec.values(parameters.into_iter().map(|(key, value)| (key, value.to_string())))?;
        let kind = (spec.build)(&values)?;
        Ok(Self::assemble(spec, values, given, kind))
    }

    pub(crate) fn msp2([beta, alpha, b]: [f64; 3]) -> Result<Self> {
        Self::new("msp2", [("beta", beta), ("alpha", alpha), ("b", b)])
    }

    fn assemble(
        spec: &'static Spec,
        values: Vec<Value>,
        given: Vec<&'static Parameter>,
        kind: Kind,
    ) -> Self {
        Self { spec, values, given, start: Self::default_start(&kind), kind }
    }

    pub(crate) fn default_start(kind: &Kind) -> Start {
        let most_links = Links::new(
            kind.kernels().iter().map(|kernel| kernel.m).chain(kind.m()).fold(1.0, f64::max),
        )
        .most();
        match kind {
            Kind::Entropic(Entropic { epsilon: Some(_), .. }) => {
                Start::Counts(Histogram::of_bins(vec![(most_links.into(), 1)]))
            }
            _ => Start::Complete(most_links + 1),
        }
    }

    /// What the files that its parameters name hold, or a digest of that.
    pub(crate) fn contents(&self) -> Vec<(&'static str, String)> {
        let content = |(name, value): (&'static str, Value)| {
            let is_file = matches!(value, Value::Text(text) if drawn::names_a_file(&text));
            let content = match (&self.kind, name) {
                (Kind::Varied(model), "capacity") if is_file => {
                    model.capacity.as_ref()?.digest()?
                }
                (Kind::Varied(model), "fitness") if is_file => model.fitness.digest()?,
                (Kind::Mixed { description, .. }, "mechanisms") => description.clone(),
                _ => return None,
            };
            Some((name, content))
        };
        self.parameters(Scope::Process).filter_map(content).collect()
    }

    /// Whether nodes of its continuum draw something, so that it needs a seed.
    pub(crate) fn has_random_continuum(&self) -> bool {
        matches!(self.kind, Kind::Varied(_) | Kind::Msp2(Msp2 { drawn_births: true, .. }))
    }

    /// The same model, growing from this network. Its nodes count as born in their order.
    pub fn starting_from(self, network: impl Into<Arc<Network>>) -> Self {
        Self { start: Start::Given(network.into()), ..self }
    }

    /// The model's name.
    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    /// The parameters that a job of this scope takes, with their values.
    pub fn parameters(&self, scope: Scope) -> impl Iterator<Item = (&'static str, Value)> {
        std::iter::zip(self.spec.parameters, &self.values)
            .filter(move |(parameter, value)| parameter.scope <= scope && **value != Value::Unset)
            .map(|(parameter, value)| (parameter.name, value.clone()))
    }

    /// Fails if the caller set a parameter that `job` would ignore.
    pub(crate) fn check_scope(&self, scope: Scope, job: &str) -> Result<()> {
        let Some(ignored) = self.given.iter().find(|parameter| parameter.scope > scope) else {
            return Ok(());
        };
        let jobs = match ignored.scope {
            Scope::ContinuumAlone => "continuum and theory --method continuum",
            _ => "continuum, validate and theory --method continuum",
        };
        Err(Error::Parameter(format!(
            "--{} has no meaning for {job}; it is for {jobs}",
            ignored.name
        )))
    }

    pub(crate) fn check_for_growth(&self) -> Result<()> {
        self.check_scope(Scope::Process, "exact growth")
    }

    /// Fails if the caller set a start graph, which `job` would ignore.
    pub(crate) fn check_default_start(&self, job: &str) -> Result<()> {
        let Start::Given(_) = self.start else { return Ok(()) };
        Err(Error::Parameter(format!(
            "--start has no meaning for {job}; it is for exact growth and theory --method finite"
        )))
    }

    /// Fails unless a network of `nodes` holds the start graph.
    pub(crate) fn check_holds_start(&self, nodes: u64) -> Result<()> {
        let least = self.start.nodes();
        if nodes >= least {
            return Ok(());
        }
        Err(Error::Parameter(format!(
            "--nodes must be at least {least}, the size of the start graph, not '{nodes}'"
        )))
    }
}

pub(crate) fn find_spec(name: &str) -> Result<&'static Spec> {
    MODELS.iter().copied().find(|spec| spec.name == name).ok_or_else(|| {
        let known: Vec<_> = MODELS.iter().map(|spec| spec.name).collect();
        let (name, known) = (name.escape_debug(), known.join(", "));
        Error::Parameter(format!("there is no model '{name}'; the models are {known}"))
    })
}

/// Reads a model as it is written in a command: `constrained --m 3 --capacity 41`.
impl std::str::FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words =
            shlex::split(text).ok_or_else(|| Error::Parameter("a quote is not closed".into()))?;
        let mut words = words.iter().map(String::as_str);
        let name = words.next().unwrap_or_default();
        let pairs = std::iter::from_fn(|| {
            let key = words.next()?.trim_start_matches("--");
            key.split_once('=').or_else(|| Some((key, words.next().unwrap_or_default())))
        });
        Self::new(name, pairs)
    }
}
