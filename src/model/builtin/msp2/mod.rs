//! MSP-2: a newcomer joins by self-aging preferential attachment, or by copying locally.

mod birth_equation;
mod births;
mod drawn_births;
mod field;
mod trajectory;

use birth_equation::birth_table;
use births::BirthTable;
pub(crate) use drawn_births::SeenBirths;
use field::MeanField;
use trajectory::Births;

use crate::model::{
    Continuum, Definition, MechanismKind, Mixture, Observed, PaperParameters, Parameter, Process,
    Scope, SelfAging, Spec, Start, Value,
};
use crate::support::number::out_of_range;
use crate::support::numeric::root_of_falling;
use crate::{Error, Monitor, Result};

pub(super) const BIRTH_DEGREE: Parameter = Parameter {
    name: "birth-degree",
    help: "a newborn node's degree in the continuum; auto is its expected links",
    domain: "auto, a number from 0 to 1e9, or exact, to draw from those of exact growth",
    default: Some(Value::Auto),
    scope: Scope::Continuum,
    allows: |degree| (0.0..=1e9).contains(&degree),
    ..Parameter::TEXT
};

pub(super) static SPEC: Spec = Spec {
    name: "msp2",
    summary: "two ways to join: self-aging attachment, or a random node and its neighbours",
    parameters: &[
        Parameter {
            name: "beta",
            help: "chance that a newcomer joins by self-aging attachment",
            domain: "a number from 0 to 1",
            allows: |beta| (0.0..=1.0).contains(&beta),
            search: Some(|place, _, _| place),
            ..Parameter::NUMBER
        },
        Parameter {
            name: "alpha",
            help: "a neighbour of degree k is linked with chance alpha / k",
            domain: "a number from 0 to 1e6",
            allows: |alpha| (0.0..=1e6).contains(&alpha),
            search: Some(|place, _, data| {
                libm::expm1(place * libm::log(3.0 + 2.0 * data.mean_degree))
            }),
            ..Parameter::NUMBER
        },
        Parameter {
            name: "b",
            help: "self-aging: a node attracts as k / (1 + b k)",
            domain: "a number from 0 to 1e6",
            allows: |b| (0.0..=1e6).contains(&b),
            search: Some(|place, _, data| place / (1.01 - place) / data.mean_degree.max(1.0)),
            ..Parameter::NUMBER
        },
        BIRTH_DEGREE,
    ],
    build: |values| {
        let drawn_births = matches!(values[3], Value::Text(_));
        if let Value::Text(text) = &values[3]
            && text != "exact"
        {
            return Err(out_of_range(BIRTH_DEGREE.name, BIRTH_DEGREE.domain, text));
        }
        let [beta, alpha, b] = [0, 1, 2].map(|place| values[place].number());
        Msp2 { beta, alpha, b, birth_degree: values[3].fixed(), drawn_births }.shared()
    },
    recipes,
    ..Spec::DEFAULT
};

/// For each beta, alpha comes from the triangles and b from the largest degree.
fn recipes(Observed { scale, triangles, .. }: &Observed) -> Vec<PaperParameters> {
    let recipe = |beta: f64| {
        let alpha = (*triangles)? / ((1.0 - beta) * scale.nodes);
        let excess = |b| {
            let model = Msp2 { beta, alpha, b, birth_degree: None, drawn_births: false };
            MeanField::new(&model).degree(1.0, libm::log(scale.nodes)) - scale.max_degree
        };
        let b = (excess(0.0) > 0.0).then(|| root_of_falling(excess, 0.1, 1e6))??;
        let parameters = vec![("beta", beta), ("alpha", alpha), ("b", b)];
        Some(PaperParameters { parameters, gamma: None })
    };
    (0..20).filter_map(|step| recipe(f64::from(step) / 20.0)).collect()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Msp2 {
    pub beta: f64,
    pub alpha: f64,
    pub b: f64,
    /// `None` follows the links that a newcomer is expected to make.
    pub birth_degree: Option<f64>,
    /// Whether nodes draw it from those of exact growth instead.
    pub drawn_births: bool,
}

impl Msp2 {
    /// The self-aging weight k / (1 + b k).
    pub fn attraction(&self, degree: f64) -> f64 {
        SelfAging { b: self.b }.at(degree)
    }

    /// A: the links per newcomer that local copying brings in the mean field.
    pub fn local_links(&self) -> f64 {
        (1.0 - self.beta) * (1.0 + self.alpha)
    }
}

impl Definition for Msp2 {
    fn process(&self) -> Process {
        let ways = [
            (self.beta, MechanismKind::SelfAging(SelfAging { b: self.b })),
            (1.0 - self.beta, MechanismKind::Local { alpha: self.alpha }),
        ];
        Process::Mixture(Mixture { ways: ways.into_iter().filter(|way| way.0 > 0.0).collect() })
    }

    fn continuum(&self, nodes: u64, _: &dyn Monitor) -> Result<Continuum> {
        if self.drawn_births {
            let why =
                "‹birth-degree exact› needs exact growth, so it is for continuum and validate";
            return Err(Error::Parameter(why.into()));
        }
        let (youngest, births) = match self.birth_degree {
            Some(degree) => (degree, Births::Fixed(degree)),
            None => {
                Start::Complete(2).check_fits(nodes)?;
                let table = birth_table(*self, nodes);
                (table.degree(nodes as f64), Births::Tabulated(table))
            }
        };
        Ok(Continuum::new(self.trajectory(births, nodes))?.with_resolved(youngest))
    }

    fn with_drawn_births(&self) -> Option<Msp2> {
        self.drawn_births.then_some(*self)
    }
}
