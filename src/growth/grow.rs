//! One network, with its edges.

use std::time::Instant;

use super::nursery::Nursery;
use super::replica::{Pace, Replica};
use super::stream::{StreamKey, seed_or_fresh};
use super::{SamplerChoice, msp2};
use crate::graph::Graph;
use crate::model::{Entropic, Kind, Scope};
use crate::{Error, Model, Monitor, Record, Result, Run, Timing};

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
    model.check_scope(Scope::Process, "exact growth")?;
    let links_per_node = match model.kind {
        Kind::Entropic(Entropic { epsilon: Some(_), .. }) => {
            let why =
                "with a fixed --epsilon, entropic defines degrees but no graph; use --epsilon auto";
            return Err(Error::Parameter(why.into()));
        }
        Kind::Msp2(model) => msp2::mean_degree_bound(model, nodes) / 2.0,
        kind => kind.m().map_or(0.0, f64::from),
    };
    let nursery = Nursery::new(model, nodes, sampler, true)?;
    let edges = links_per_node * nodes as f64;
    nursery.admit(1, Graph::BYTES_PER_EDGE * edges)?;

    monitor.begin("exact growth", nodes);
    let (seed, mut pace) = (seed_or_fresh(seed), Pace::new(monitor));
    let mut graph = Graph::complete(model.start_nodes() as u32, edges as usize);
    let rng = StreamKey::new(model, seed).stream(0);
    Replica::new(nursery.start(), rng, model.start_nodes(), &mut pace)?.grow_to(
        nodes,
        Some(&mut graph),
        &mut pace,
    )?;

    let mut run = Run::new("grow", model, Scope::Process, nodes);
    (run.seed, run.sampler) = (Some(seed), Some(nursery.sampler.name()));
    Ok(Record::new(run, graph, Timing::of_growth(start)))
}
