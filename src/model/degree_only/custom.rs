//! Any formula in k.

use crate::model::formula::Formula;
use crate::model::{Kernel, Kind, M, Parameter, Spec, Value};

pub(super) static SPEC: Spec = Spec {
    name: "custom",
    summary: "any formula in k, as in 'k^0.8 / (1 + k/200)'",
    parameters: &[
        M,
        Parameter {
            name: "weight",
            help: "a node's weight",
            domain: "a formula in k",
            ..Parameter::TEXT
        },
        Parameter {
            name: "set",
            help: "constants of the formula",
            domain: "names with numbers, as in b=0.05,c=40",
            default: Some(Value::Unset),
            ..Parameter::TEXT
        },
    ],
    build: |values| {
        let formula = Formula::new(&values[1].to_string(), &values[2].to_string())?;
        Ok(Kind::Kernel(Kernel::new(values[0].number(), move |k| formula.at(k))))
    },
    for_gamma: None,
};
