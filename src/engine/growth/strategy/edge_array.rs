//! The `edge-array` sampler. A uniform end of an edge proposes a node in proportion to its degree, and
//! the rest of the node's weight decides whether it is kept.

use super::index::of_mixture;
use super::{Constructor, Setup, Strategy};
use crate::Model;
use crate::engine::growth::mixed::Proposals;
use crate::engine::growth::process::Preferential;
use crate::engine::sampler::{AgeBlocks, EdgeArray, Rejection};
use crate::model::{Attachment, Draw, Process, Start};

pub(super) const STRATEGY: Strategy =
    Strategy { obstacle, nanoseconds_per_edge: |_| 9.0, constructor };

fn obstacle(process: &Process) -> Option<&'static str> {
    let Attachment { weight, drawn, .. } = process.attachment()?;
    if !weight.is_linear() {
        return Some("it draws in proportion to degree, and this weight does not");
    }
    let fitness = &drawn.as_ref()?.fitness;
    (matches!(fitness, Draw::Listed(_)) && fitness.most() > 100.0 * fitness.at(0))
        .then_some("it would refuse nearly every end while these far fitter nodes are picked")
}

fn constructor(model: &Model, setup @ Setup { nodes, .. }: Setup) -> Constructor {
    let start = &model.start;
    match &model.process {
        Process::Mixture(_) => of_mixture::<Rejection>(model, setup, Proposals::Ends),
        // The ends are kept in blocks of similar age, or nearly all of them would be refused.
        Process::Attachment(attachment @ Attachment { decay: Some(decay), .. }) => {
            let (links, decay) = (attachment.links(), *decay);
            let bytes = 8.0 * start.grown(links.mean(), nodes).degrees as f64 + 13.0 * nodes as f64;
            Constructor::new(bytes, move |start, _| {
                Ok(Preferential::new(links, start, AgeBlocks::new(decay, nodes as usize)))
            })
        }
        Process::Attachment(attachment) => in_one_array(attachment, start, nodes),
    }
}

fn in_one_array(attachment: &Attachment, start: &Start, nodes: u64) -> Constructor {
    let fitness = attachment.drawn.as_ref().map(|drawn| drawn.fitness.clone());
    let (links, least) = (attachment.links(), start.least_degree(attachment.links()));
    let ends = start.grown(links.mean(), nodes).degrees as f64 - f64::from(least) * nodes as f64;
    // A fractional m needs room for its spread.
    let room = ends + if links.extra > 0.0 { 8.0 * (nodes as f64).sqrt() } else { 0.0 };
    let bytes = 4.0 * room + nodes as f64 * if fitness.is_some() { 12.0 } else { 4.0 };
    Constructor::new(bytes, move |start, rng| {
        let ends = EdgeArray::new(least, room as usize);
        let sampler = match &fitness {
            Some(draw) => ends.with_fitness(draw.clone(), nodes as usize, rng),
            None => ends,
        };
        Ok(Preferential::new(links, start, sampler))
    })
}
