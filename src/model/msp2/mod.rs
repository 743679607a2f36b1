//! MSP-2: a newcomer joins by self-aging preferential attachment, or by copying locally.

mod births;
mod field;
mod trajectory;

pub(crate) use births::BirthTable;
pub(crate) use field::MeanField;
pub(crate) use trajectory::Births;

use super::parameter::{Parameter, Scope, Spec, Value};
use super::{Kind, Term, Weight};

pub(super) static SPEC: Spec = Spec {
    name: "msp2",
    summary: "two ways to join: self-aging attachment, or a random node and its neighbours",
    parameters: &[
        Parameter {
            name: "beta",
            help: "chance that a newcomer joins by self-aging attachment",
            domain: "a number from 0 to 1",
            default: None,
            scope: Scope::Process,
            allows: |beta| (0.0..=1.0).contains(&beta),
            search: Some(|place, _, _| place),
        },
        Parameter {
            name: "alpha",
            help: "a neighbour of degree k is linked with chance alpha / k",
            domain: "a number from 0 to 1e6",
            default: None,
            scope: Scope::Process,
            allows: |alpha| (0.0..=1e6).contains(&alpha),
            search: Some(|place, _, data| {
                libm::expm1(place * libm::log(3.0 + 2.0 * data.mean_degree))
            }),
        },
        Parameter {
            name: "b",
            help: "self-aging: a node attracts as k / (1 + b k)",
            domain: "a number from 0 to 1e6",
            default: None,
            scope: Scope::Process,
            allows: |b| (0.0..=1e6).contains(&b),
            search: Some(|place, _, data| place / (1.01 - place) / data.mean_degree.max(1.0)),
        },
        Parameter {
            name: "birth-degree",
            help: "a newborn node's degree in the continuum; auto is its expected links",
            domain: "auto or a number from 0 to 1e9",
            default: Some(Value::Auto),
            scope: Scope::Continuum,
            allows: |degree| (0.0..=1e9).contains(&degree),
            search: None,
        },
    ],
    build: |values| {
        Ok(Kind::Msp2(Msp2 {
            beta: values[0].number(),
            alpha: values[1].number(),
            b: values[2].number(),
            birth_degree: values[3].fixed(),
        }))
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Msp2 {
    pub beta: f64,
    pub alpha: f64,
    pub b: f64,
    /// `None` follows the links that a newcomer is expected to make.
    pub birth_degree: Option<f64>,
}

impl Msp2 {
    /// The self-aging weight k / (1 + b k).
    pub fn appeal(&self, degree: f64) -> f64 {
        degree / (1.0 + self.b * degree)
    }

    /// A: the links per newcomer that local copying brings in the mean field.
    pub fn local_links(&self) -> f64 {
        (1.0 - self.beta) * (1.0 + self.alpha)
    }
}

impl Weight for Msp2 {
    #[inline]
    fn term(&self, degree: f64) -> Term {
        Term { factor: self.appeal(degree), threshold: 0.0 }
    }
}
