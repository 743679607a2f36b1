//! One network, with its edges.

use std::time::Instant;

use super::SamplerChoice;
use super::nursery::Nursery;
use super::replica::{Pace, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use crate::graph::Graph;
use crate::model::Scope;
use crate::{Model, Monitor, Record, Result, Run, Timing};

/// Grows one network. It is replica 0 of the ensemble with the same seed and sampler.
///
/// ```
/// use netgrow::{SamplerChoice, Silent};
///
/// let graph = netgrow::grow(&"ba --m 3".parse()?, 100, Some(7), SamplerChoice::Auto, &Silent)?.result;
/// assert_eq!(graph.edges().count(), 294);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn grow(
    model: &Model,
    nodes: u64,
    seed: Option<u64>,
    sampler: SamplerChoice,
    monitor: &dyn Monitor,
) -> Result<Record<Graph>> {
    let start = Instant::now();
    model.check_for_growth()?;
    let nursery = Nursery::new(model, nodes, sampler, true)?;
    nursery.admit(1, Graph::BYTES_PER_EDGE)?;

    monitor.begin("exact growth", nodes);
    let (seed, mut pace) = (seed_or_fresh(seed), Pace::new(monitor));
    let mut replica = Replica::new(&nursery, StreamKey::new(model, seed), 0, &mut pace)?;
    replica.grow_to(nodes, &mut pace)?;
    let graph = replica.graph.expect("the graph was kept");

    let mut run = Run::new("grow", model, Scope::Process, nodes);
    (run.seed, run.sampler) = (Some(seed), Some(nursery.order.sampler.name()));
    Ok(Record::new(run, graph, Timing::of_growth(start)))
}
