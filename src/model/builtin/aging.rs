//! Dorogovtsev and Mendes's ageing: weight k age^-decay, where the youngest node has age 1.

use crate::model::{Attachment, Continuum, Definition, DegreeWeight, M, Parameter, Process, Spec};
use crate::{Error, Monitor, Result};

pub(super) static SPEC: Spec = Spec {
    name: "aging",
    summary: "weight k age^-decay; it has exact growth only",
    parameters: &[
        M,
        Parameter {
            name: "decay",
            help: "how fast a node's weight falls with its age",
            domain: "a number from -10 to 10",
            allows: |decay| decay.abs() <= 10.0,
            search: Some(|place, _, _| 5.0 * place - 2.0),
            ..Parameter::NUMBER
        },
    ],
    build: |values| Aging { m: values[0].number(), decay: values[1].number() }.shared(),
    ..Spec::DEFAULT
};

#[derive(Debug)]
struct Aging {
    m: f64,
    decay: f64,
}

impl Definition for Aging {
    fn process(&self) -> Process {
        let by_degree = Attachment::by_degree(self.m, DegreeWeight::Linear);
        Attachment { decay: Some(self.decay), ..by_degree }.into()
    }

    fn continuum(&self, _: u64, _: &dyn Monitor) -> Result<Continuum> {
        let why =
            "the weight of aging depends on every node's age, and only exact growth is defined";
        Err(Error::Undefined(format!("there is no continuum: {why}")))
    }
}
