//! The `uniform` sampler. It proposes a uniform node, which suits a weight with an upper limit.

use super::index::of_mixture;
use super::{Setup, Strategy};
use crate::engine::sampler::Rejection;
use crate::engine::sampler::trials::Thinned;

pub(super) const STRATEGY: Strategy = Strategy {
    obstacle: |process| match process.mixture() {
        Some(mixture) if mixture.self_aging().all(|(_, weight)| weight.b > 0.0) => None,
        _ => Some("it needs the capped weight of msp2 or mspn with b above 0"),
    },
    nanoseconds_per_edge: |_| 70.0,
    constructor: |model, Setup { nodes, .. }| {
        let mixture = model.process.mixture().expect("any other process is an obstacle").clone();
        of_mixture::<_, Rejection>(mixture, (&model.start, nodes), 4.0, move |weight| {
            Thinned::by_node(weight, nodes)
        })
    },
};
