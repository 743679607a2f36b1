//! One network, with its edges.

use std::time::Instant;

use super::SamplerChoice;
use super::factory::SimulationFactory;
use super::replica::{ProgressReporter, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use crate::data::graph::Graph;
use crate::model::Scope;
use crate::{Count, Model, Monitor, Record, Result, Run, Timing};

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
    grow_replica(model, nodes, seed, sampler, 0, monitor)
}

/// Grows the replica of this number, from 0, of the ensemble with the same seed and sampler.
pub fn grow_replica(
    model: &Model,
    nodes: u64,
    seed: Option<u64>,
    sampler: SamplerChoice,
    number: u64,
    monitor: &dyn Monitor,
) -> Result<Record<Graph>> {
    let start = Instant::now();
    Count::REPLICA.check(number)?;
    model.check_for_growth()?;
    let factory = SimulationFactory::new(model, nodes, sampler, true)?;
    factory.fit_in_memory(1, Graph::BYTES_PER_EDGE)?;
    if sampler == SamplerChoice::Auto
        && let Ok(without_graph) = SimulationFactory::new(model, nodes, sampler, false)
        && without_graph.sampler != factory.sampler
    {
        let (ours, theirs) = (factory.sampler.name(), without_graph.sampler.name());
        monitor.note(&format!(
            "auto picks {ours} for this graph and {theirs} for an ensemble; for the graph to be \
             its replica {number}, give the ensemble ‹sampler {ours}›"
        ));
    }

    monitor.begin("exact growth", nodes);
    let (seed, mut progress) = (seed_or_fresh(seed), ProgressReporter::new(monitor));
    let mut replica = Replica::new(&factory, StreamKey::new(model, seed), number, &mut progress)?;
    replica.grow_to(nodes, &mut progress)?;
    let graph = replica.graph.expect("the graph was kept");

    let mut run = Run::new("grow", model, Scope::Process, nodes);
    (run.seed, run.sampler) = (Some(seed), Some(factory.sampler.name().into()));
    run.add_list("replica", (number > 0).then_some(number));
    Ok(Record::new(run, graph, Timing::of_growth(start)))
}
