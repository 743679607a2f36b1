//! MSP-N: each newcomer draws one of several mechanisms.

mod file;

use std::sync::Arc;

use itertools::Itertools;
use rand::Rng;

use super::formula::Formula;
use super::msp2::BIRTH_DEGREE;
use super::{Kernel, Kind, M, Model, Msp2, Parameter, Spec, Value};
use crate::number::short_real;
use crate::{Error, Result};

pub(super) static SPEC: Spec = Spec {
    name: "mspn",
    summary: "any number of ways to join, listed in a TOML file",
    parameters: &[
        Parameter {
            name: "mechanisms",
            help: "the mechanisms and their probabilities",
            domain: "a TOML file",
            ..Parameter::TEXT
        },
        Parameter { takes_text: false, domain: "auto or a number from 0 to 1e9", ..BIRTH_DEGREE },
    ],
    build: |values| file::read(&values[0].to_string())?.kind(&values[1]),
    for_gamma: None,
};

/// A way for a newcomer to join, of your own. [`Mechanisms::custom`] adds it to a model.
pub trait Mechanism: Send + Sync {
    /// Appends the distinct nodes that the newcomer links to. For a seed to repeat the result, use no
    /// randomness but `rng`.
    fn choose(&self, network: &dyn Growing, rng: &mut dyn Rng, targets: &mut Vec<u32>);

    /// The mean field: the dk/d(ln t) of a node of this degree, if every newcomer joined this way.
    fn rate(&self, degree: f64) -> f64;
}

/// A network before a newcomer joins it. Nodes are numbered by birth, from 0.
pub trait Growing {
    /// Each node's degree.
    fn degrees(&self) -> &[u32];

    /// One node's neighbours.
    fn neighbours(&self, node: u32) -> &[u32];
}

#[derive(Clone)]
pub(crate) enum Way {
    SelfAging(SelfAging),
    Local { alpha: f64 },
    Copy { p: f64 },
    Kernel(Kernel),
    Custom(Arc<dyn Mechanism>),
}

/// The weight k / (1 + b k).
#[derive(Clone, Copy, Debug)]
pub(crate) struct SelfAging {
    pub b: f64,
}

impl SelfAging {
    pub fn at(self, degree: f64) -> f64 {
        degree / (1.0 + self.b * degree)
    }
}

impl super::Weight for SelfAging {
    #[inline]
    fn term(&self, degree: f64) -> super::Term {
        super::Term { factor: self.at(degree), threshold: 0.0 }
    }
}

impl Way {
    /// A node's dk/d(ln t). That of a kernel is yet to be scaled to a mean of m.
    #[inline]
    pub fn rate(&self, degree: f64) -> f64 {
        match self {
            Self::SelfAging(weight) => weight.at(degree),
            Self::Local { alpha } => 1.0 + alpha,
            Self::Copy { p } => 1.0 + p * degree,
            Self::Kernel(kernel) => kernel.at(degree),
            Self::Custom(mechanism) => mechanism.rate(degree),
        }
    }
}

/// Mechanisms with their probabilities, which sum to 1.
#[derive(Clone)]
pub(crate) struct Mixture {
    pub ways: Vec<(f64, Way)>,
    /// `None` follows the links that a newcomer is expected to make.
    pub birth_degree: Option<f64>,
}

impl std::fmt::Debug for Mixture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.ways.iter().map(|(probability, _)| probability)).finish()
    }
}

impl Mixture {
    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.ways
            .iter()
            .filter_map(|(_, way)| if let Way::Kernel(kernel) = way { Some(kernel) } else { None })
    }

    /// The self-aging mechanisms, with their probabilities.
    pub fn self_aging(&self) -> impl Iterator<Item = (f64, SelfAging)> {
        self.ways.iter().filter_map(|(probability, way)| {
            if let Way::SelfAging(weight) = way { Some((*probability, *weight)) } else { None }
        })
    }

    /// The same as MSP-2, whose mean field has a closed form, if it is that.
    fn as_msp2(&self) -> Option<Msp2> {
        let mut model = Msp2 {
            beta: 0.0,
            alpha: 0.0,
            b: 0.0,
            birth_degree: self.birth_degree,
            drawn_births: false,
        };
        for (probability, way) in &self.ways {
            match *way {
                Way::SelfAging(SelfAging { b }) => (model.beta, model.b) = (*probability, b),
                Way::Local { alpha } => model.alpha = alpha,
                _ => return None,
            }
        }
        self.ways.iter().map(|(_, way)| std::mem::discriminant(way)).all_unique().then_some(model)
    }
}

/// Builds an `mspn` model in Rust. Each method adds a mechanism with its probability.
///
/// ```
/// let model = netgrow::Mechanisms::default().local(0.7, 1.5).kernel(0.3, 2.0, "sqrt(k)").model()?;
/// assert_eq!(model.name(), "mspn");
/// # Ok::<(), netgrow::Error>(())
/// ```
#[derive(Default)]
pub struct Mechanisms {
    /// Each with its description, or else what is wrong with it.
    entries: Vec<Result<(f64, Way, String)>>,
}

fn checked(name: &str, value: f64, most: f64) -> Result<f64> {
    let refusal =
        || Error::Parameter(format!("{name} must be from 0 to {}, not {value}", short_real(most)));
    (0.0..=most).contains(&value).then_some(value + 0.0).ok_or_else(refusal)
}

impl Mechanisms {
    fn with(mut self, probability: f64, description: String, way: Result<Way>) -> Self {
        let entry = way.and_then(|way| {
            Ok((
                checked("the probability", probability, 1.0)?,
                way,
                format!("{probability} {description}"),
            ))
        });
        self.entries.push(entry.map_err(|error| {
            Error::Parameter(format!("mechanism {}: {error}", self.entries.len() + 1))
        }));
        self
    }

    /// Links to each node independently, with chance k / ((1 + b k) t).
    pub fn self_aging(self, probability: f64, b: f64) -> Self {
        self.with(
            probability,
            format!("self-aging(b = {b})"),
            checked("b", b, 1e6).map(|b| Way::SelfAging(SelfAging { b })),
        )
    }

    /// Links to a uniform node, and to each of its neighbours with chance alpha / k.
    pub fn local(self, probability: f64, alpha: f64) -> Self {
        self.with(
            probability,
            format!("local(alpha = {alpha})"),
            checked("alpha", alpha, 1e6).map(|alpha| Way::Local { alpha }),
        )
    }

    /// Links to a uniform node, and to each of its neighbours with chance p.
    pub fn copy(self, probability: f64, p: f64) -> Self {
        self.with(
            probability,
            format!("copy(p = {p})"),
            checked("p", p, 1.0).map(|p| Way::Copy { p }),
        )
    }

    /// Links to m distinct nodes, by a formula in k.
    pub fn kernel(self, probability: f64, m: f64, weight: &str) -> Self {
        let way = M
            .parse(&m.to_string())
            .and(Formula::new(weight, ""))
            .map(|formula| Way::Kernel(Kernel::new(m, move |k| formula.at(k))));
        self.with(probability, format!("kernel(m = {m}, weight = {weight})"), way)
    }

    /// A mechanism of your own. Its name, which should hold its parameters, is recorded in results.
    pub fn custom(self, probability: f64, name: &str, mechanism: impl Mechanism + 'static) -> Self {
        self.with(probability, name.into(), Ok(Way::Custom(Arc::new(mechanism))))
    }

    /// The model, unless a parameter is out of range or the probabilities do not sum to 1.
    pub fn model(self) -> Result<Model> {
        let kind = self.kind(&Value::Auto)?;
        let Kind::Mixed { description, .. } = &kind else {
            unreachable!("mechanisms make a mixture")
        };
        Ok(Model::assemble(
            &SPEC,
            vec![Value::Text(description.clone().into()), Value::Auto],
            Vec::new(),
            kind,
        ))
    }

    fn kind(self, birth_degree: &Value) -> Result<Kind> {
        let entries: Vec<_> = self.entries.into_iter().try_collect()?;
        let total = entries.iter().fold(0.0, |total, entry| total + entry.0);
        // Three thirds may be typed as 0.333333.
        if (total - 1.0).abs() > 1e-5 {
            return Err(Error::Parameter(format!(
                "the mechanisms' probabilities must sum to 1, not {}",
                crate::number::significant(total, 6)
            )));
        }
        let description = entries.iter().map(|entry| &entry.2).join(" + ");
        let ways = entries
            .into_iter()
            .filter(|entry| entry.0 > 0.0)
            .map(|(probability, way, _)| (probability / total, way));
        let mixture = Mixture { ways: ways.collect(), birth_degree: birth_degree.fixed() };
        Ok(Kind::Mixed { closed_form: mixture.as_msp2(), mixture, description })
    }
}
