//! About how long a replica takes on one thread. Shards are cut by it, so it depends on the job alone.

use super::{SamplerChoice, expected_edges};
use crate::model::{Entropic, Kind};
use crate::theory::Continuum;
use crate::{Model, Silent};

/// The figures are rounded from `docs/performance.md`, in nanoseconds.
pub(super) fn seconds_per_replica(
    model: &Model,
    nodes: u64,
    sampler: SamplerChoice,
    measures: usize,
) -> f64 {
    let edges = match model.kind {
        Kind::Entropic(Entropic { epsilon: Some(_), .. }) => {
            Continuum::new(model, nodes, &Silent)
                .map_or(1e6, |continuum| continuum.mean_real_degree())
                * nodes as f64
        }
        _ => expected_edges(model, nodes),
    };
    let per_edge = match (&model.kind, sampler) {
        (Kind::Msp2(_) | Kind::Mixed { .. } | Kind::Varied(_), _) => 70.0,
        (Kind::Aging { .. }, _) => 140.0,
        (_, SamplerChoice::EdgeArray) => 9.0,
        (_, SamplerChoice::Classes) => 11.0 + 1000.0 / (nodes as f64).sqrt(),
        (_, SamplerChoice::Slots) => 30.0,
        (_, SamplerChoice::Rejection) => 50.0,
        _ => 4.5 * libm::log2(nodes as f64),
    };
    1e-9 * (2000.0 + edges.max(nodes as f64) * (per_edge + 100.0 * measures as f64))
}
