//! The `edge-array` sampler. An end of an edge proposes a node in proportion to its degree, and the rest
//! of the node's weight decides whether it is kept.

use std::sync::Arc;

use super::index::of_mixture;
use super::{Constructor, Setup, Strategy};
use crate::Model;
use crate::engine::growth::mixed::Proposals;
use crate::engine::growth::process::Preferential;
use crate::engine::sampler::{AgeTables, AgedEnds, DrawnEnds, EdgeArray, Rejection};
use crate::model::{Attachment, Draw, DrawnValues, Links, Process, Start};

pub(super) const STRATEGY: Strategy =
    Strategy { obstacle, nanoseconds_per_edge: |_, _| 9.0, constructor };

fn obstacle(process: &Process) -> Option<&'static str> {
    let attachment @ Attachment { weight, drawn, .. } = process.attachment()?;
    match share_under_capacity(attachment) {
        Some(..0.02) => return Some("nearly every end would be that of a node with no room left"),
        None if !weight.is_linear() => {
            return Some("it draws in proportion to degree, and this weight does not");
        }
        _ => {}
    }
    let fitness = &drawn.as_ref()?.fitness;
    (matches!(fitness, Draw::Listed(_)) && fitness.most() > 100.0 * fitness.at(0))
        .then_some("it would refuse nearly every end while these far fitter nodes are picked")
}

/// Roughly the share of ends that are kept, where nodes draw values and have a capacity.
pub(super) fn share_under_capacity(Attachment { m, drawn, .. }: &Attachment) -> Option<f64> {
    let DrawnValues { fitness, capacity } = drawn.as_ref()?;
    let capacity = capacity.as_ref()?;
    Some((capacity.mean() - 2.0 * m) / (capacity.most() - m) * fitness.mean() / fitness.most())
}

/// By how much the oldest node outweighs the second youngest for the first newcomer, which needs both.
pub(super) fn preference_for_the_old(attachment: &Attachment) -> f64 {
    libm::pow(f64::from(attachment.links().most() + 1) / 2.0, -attachment.decay.unwrap_or(0.0))
}

/// Why a weight that changes with age needs `age-blocks`, if it does.
pub(super) fn why_in_blocks(Model { process, start, .. }: &Model) -> Option<&'static str> {
    let attachment = process.attachment().filter(|attachment| attachment.decay.is_some())?;
    let most = attachment.links().most();
    if !matches!(start, Start::Complete(nodes) if *nodes == most + 1) {
        return Some(
            "it tells an end's age by its place, and those of a start graph have no order",
        );
    }
    (preference_for_the_old(attachment) > 32.0)
        .then_some("it would refuse nearly every end once the oldest nodes are picked")
}

fn constructor(model: &Model, setup @ Setup { nodes, .. }: Setup) -> Constructor {
    match model.process.attachment() {
        None => of_mixture::<Rejection>(model, setup, Proposals::Ends),
        Some(attachment @ &Attachment { decay: Some(decay), .. }) => {
            by_age(attachment.links(), decay, nodes)
        }
        Some(attachment) => uniformly(attachment, &model.start, nodes),
    }
}

fn by_age(links: Links, decay: f64, nodes: u64) -> Constructor {
    let tables = Arc::new(AgeTables::new(decay, links.most(), nodes as usize));
    Constructor::new(nodes as f64 * AgedEnds::bytes_per_node(links.most()), move |start, _| {
        Ok(Preferential::new(links, start, AgedEnds::new(tables.clone(), nodes as usize)))
    })
}

fn uniformly(attachment: &Attachment, start: &Start, nodes: u64) -> Constructor {
    let (links, least) = (attachment.links(), start.least_degree(attachment.links()));
    let ends = start.grown(links.mean(), nodes).degrees as f64 - f64::from(least) * nodes as f64;
    // A fractional m needs room for its spread.
    let room = ends + if links.extra > 0.0 { 8.0 * (nodes as f64).sqrt() } else { 0.0 };
    let Attachment { weight, drawn: Some(drawn), .. } = attachment.clone() else {
        return Constructor::new(4.0 * (room + nodes as f64), move |start, _| {
            Ok(Preferential::new(links, start, EdgeArray::new(least, room as usize)))
        });
    };
    Constructor::new(4.0 * room + DrawnEnds::BYTES_PER_NODE * nodes as f64, move |start, rng| {
        let (rule, room) = ((weight.clone(), drawn.clone()), [nodes as usize, room as usize]);
        Ok(Preferential::new(links, start, DrawnEnds::new(rule, least, room, rng)))
    })
}
