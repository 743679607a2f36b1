//! The `uniform` sampler. It proposes a uniform node, which suits a weight with an upper limit.

use super::Strategy;
use super::index::of_mixture;
use crate::engine::growth::mixed::Proposals;
use crate::engine::sampler::Rejection;

pub(super) const STRATEGY: Strategy = Strategy {
    obstacle: |process| match process.mixture() {
        Some(mixture) if mixture.self_aging().all(|(_, weight)| weight.b > 0.0) => None,
        _ => Some("it needs the capped weight of msp2 or mspn with b above 0"),
    },
    nanoseconds_per_edge: |_, _| 70.0,
    constructor: |model, setup| of_mixture::<Rejection>(model, setup, Proposals::Nodes),
};
