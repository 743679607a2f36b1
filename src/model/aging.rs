//! Dorogovtsev and Mendes's ageing: weight k age^-decay, where the youngest node has age 1.

use super::{Kind, M, Parameter, Spec};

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
    build: |values| Ok(Kind::Aging { m: values[0].number(), decay: values[1].number() }),
    for_gamma: None,
};
