//! Builds a model's continuum, sampling birth degrees from exact growth where it needs them.

use crate::engine::growth::{StreamKey, expected_edges};
use crate::model::Continuum;
use crate::model::builtin::msp2::SeenBirths;
use crate::support::number::short_whole;
use crate::{Error, Model, Monitor, Result, SamplerChoice};

/// Birth degrees are taken from exact networks of at most this size, and of about as many nodes in all.
const MOST_SAMPLE_NODES: u64 = 4_000_000;

/// A model's continuum, with any birth degrees that it needs from exact growth.
pub(crate) fn resolve(
    model: &Model,
    nodes: u64,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Continuum> {
    let Some(msp2) = model.definition.with_drawn_births() else {
        return model.definition.continuum(nodes, monitor);
    };
    let size = nodes.min(MOST_SAMPLE_NODES);
    let mean_edges = |nodes: u64| expected_edges(model, nodes) / nodes as f64;
    if size < nodes && mean_edges(nodes) > 1.01 * mean_edges(size) {
        return Err(Error::Parameter(format!(
            "these birth degrees still rise past {} nodes, so ‹birth-degree exact› takes no more than that",
            short_whole(size)
        )));
    }
    let process = Model::msp2([msp2.beta, msp2.alpha, msp2.b])?;
    let mut births = SeenBirths::default();
    let replicas = (MOST_SAMPLE_NODES as f64 / (size as f64 * (1.0 + mean_edges(size)))) as u64;
    for replica in 0..replicas.clamp(1, 32) {
        let seed = StreamKey::derived_seed("births", seed).wrapping_add(replica);
        let graph = crate::grow(&process, size, Some(seed), SamplerChoice::Auto, monitor)?.result;
        for (node, targets) in graph.arrivals().skip(2) {
            births.add(u64::from(node) + 1, targets.len());
        }
    }
    Continuum::new(births.trajectory(msp2, nodes))
}
