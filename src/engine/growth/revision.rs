//! Which seeded draws have changed between releases, so that a study never mixes old and new ones.

use super::SamplerChoice;
use crate::model::Process;

/// Each entry is one change, and says which pairs of a process and a sampler it gave other networks
/// for the same seed. `None` is a GPU. Stored studies depend on this list, so it only grows.
const CHANGES: &[fn(&Process, Option<SamplerChoice>) -> bool] = &[
    // 0.2.0: `msp2` and `mspn`, on every sampler.
    |process, _| process.mixture().is_some(),
    // 0.2.0: `fitness` and `aging` on `edge-array`.
    |process, sampler| {
        let nodes_differ = process.attachment().is_some_and(|it| !it.depends_on_degree_alone());
        nodes_differ && sampler == Some(SamplerChoice::EdgeArray)
    },
    // 0.2.0: a GPU, unless epsilon is fixed.
    |process, sampler| sampler.is_none() && process.epsilon().is_none(),
];

/// How many changes this pair's draws have had.
pub(super) fn of_draws(process: &Process, sampler: Option<SamplerChoice>) -> u32 {
    CHANGES.iter().filter(|concerns| concerns(process, sampler)).count() as u32
}
