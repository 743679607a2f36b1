//! What a model is: checked parameters, a weight and a trajectory.

mod ba;
mod constrained;
mod entropic;
mod lanes;
mod links;
pub(crate) mod msp2;
mod parameter;
mod start;
mod trajectory;
mod weight;

use std::sync::Arc;

pub(crate) use ba::Ba;
pub(crate) use constrained::Constrained;
pub(crate) use entropic::Entropic;
pub(crate) use lanes::LANE_MULTIPLE;
pub(crate) use links::Links;
pub(crate) use msp2::Msp2;
pub(crate) use parameter::Scale;
pub use parameter::{Parameter, Scope, Spec, Value};
pub(crate) use start::Start;
pub(crate) use trajectory::{Constants, Trajectory};
pub use weight::{DegreeSums, Term, Weight};

use crate::{Error, Network, Result};

/// Every model.
pub static MODELS: &[&Spec] = &[&ba::SPEC, &constrained::SPEC, &entropic::SPEC, &msp2::SPEC];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Ba(Ba),
    Constrained(Constrained),
    Entropic(Entropic),
    Msp2(Msp2),
}

impl Kind {
    /// The links that each newcomer brings, where the model sets their mean.
    pub fn m(self) -> Option<f64> {
        match self {
            Self::Ba(Ba { m })
            | Self::Constrained(Constrained { m, .. })
            | Self::Entropic(Entropic { m, .. }) => Some(m),
            Self::Msp2(_) => None,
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
        let mut values: Vec<_> = spec.parameters.iter().map(|p| p.default).collect();
        let mut given: Vec<&Parameter> = Vec::new();
        for (key, value) in parameters {
            let index = find_parameter(spec, key)?;
            let parameter = &spec.parameters[index];
            if given.iter().any(|earlier| earlier.name == parameter.name) {
                return Err(Error::Parameter(format!("--{} is given twice", parameter.name)));
            }
            values[index] = Some(parameter.parse(&value.to_string())?);
            given.push(parameter);
        }
        let values = std::iter::zip(spec.parameters, values)
            .map(|(Parameter { name: key, domain, .. }, value)| {
                value.ok_or_else(|| Error::Parameter(format!("{name} needs --{key}, {domain}")))
            })
            .collect::<Result<Vec<_>>>()?;
        let kind = (spec.build)(&values)?;
        let most_links = kind.m().map_or(1, |m| Links::new(m).most());
        let start = match kind {
            Kind::Entropic(Entropic { epsilon: Some(_), .. }) => Start::Lone(most_links),
            _ => Start::Complete(most_links + 1),
        };
        Ok(Self { spec, values, given, kind, start })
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
            .filter(move |(parameter, _)| parameter.scope <= scope)
            .map(|(parameter, &value)| (parameter.name, value))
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

fn find_spec(name: &str) -> Result<&'static Spec> {
    MODELS.iter().copied().find(|spec| spec.name == name).ok_or_else(|| {
        let known: Vec<_> = MODELS.iter().map(|spec| spec.name).collect();
        let (name, known) = (name.escape_debug(), known.join(", "));
        Error::Parameter(format!("there is no model '{name}'; the models are {known}"))
    })
}

fn find_parameter(spec: &Spec, key: &str) -> Result<usize> {
    let key = key.replace('_', "-");
    spec.parameters.iter().position(|parameter| parameter.name == key).ok_or_else(|| {
        let known: Vec<_> = spec.parameters.iter().map(|p| format!("--{}", p.name)).collect();
        let (key, name, known) = (key.escape_debug(), spec.name, known.join(", "));
        Error::Parameter(format!("--{key} is not a parameter of {name}, which takes {known}"))
    })
}

/// Reads a model as it is written in a command: `constrained --m 3 --capacity 41`.
impl std::str::FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split([' ', '=']).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let pairs = std::iter::from_fn(|| {
            Some((words.next()?.trim_start_matches("--"), words.next().unwrap_or_default()))
        });
        Self::new(name, pairs)
    }
}
