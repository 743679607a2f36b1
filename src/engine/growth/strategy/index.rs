//! The samplers that keep every node in a weighted index. They serve every kind of process.

use super::stalls::favours_newcomers;
use super::{Constructor, Setup, Strategy};
use crate::Model;
use crate::engine::growth::mixed::{Mixed, neighbour_bytes};
use crate::engine::growth::process::{IndependentNodes, Preferential};
use crate::engine::sampler::trials::{Indexed, Trials};
use crate::engine::sampler::{Fenwick, NodeFactors, PerNode, Rejection, WeightedIndex, WideTree};
use crate::model::{Attachment, DegreeWeight, Mixture, Process, SelfAging, Start};

pub(super) const FENWICK: Strategy = Strategy {
    obstacle: |_| None,
    nanoseconds_per_edge: |nodes| 4.5 * libm::log2(nodes),
    constructor: constructor::<Fenwick>,
};
pub(super) const SIMD_TREE: Strategy = Strategy { constructor: constructor::<WideTree>, ..FENWICK };
pub(super) const REJECTION: Strategy = Strategy {
    obstacle: |process| {
        favours_newcomers(process.attachment()?)
            .then_some("a newcomer far outweighs the mean node, and would need as many slots")
    },
    nanoseconds_per_edge: |_| 50.0,
    constructor: constructor::<Rejection>,
};

fn constructor<I: WeightedIndex + 'static>(
    model: &Model,
    Setup { nodes, .. }: Setup,
) -> Constructor {
    match model.process.clone() {
        Process::Mixture(mixture) => {
            let bytes_per_node = Indexed::<SelfAging, I>::BYTES_PER_NODE;
            of_mixture::<_, I>(mixture, (&model.start, nodes), bytes_per_node, move |weight| {
                Indexed::<_, I>::new(weight, 1.0, nodes)
            })
        }
        Process::Attachment(attachment @ Attachment { epsilon: Some(epsilon), .. }) => {
            let bytes = nodes as f64 * Indexed::<DegreeWeight, I>::BYTES_PER_NODE;
            Constructor::new(bytes, move |start, _| {
                let trials = Indexed::<_, I>::new(attachment.weight.clone(), epsilon, nodes);
                Ok(IndependentNodes::new(attachment.links(), start, trials))
            })
        }
        Process::Attachment(attachment) => {
            let bytes_per_node = I::BYTES_PER_ITEM + 4.0 + NodeFactors::bytes_per_node(&attachment);
            Constructor::new(nodes as f64 * bytes_per_node, move |start, rng| {
                let (weight, factors) =
                    (attachment.weight.clone(), NodeFactors::new(&attachment, rng));
                let sampler = PerNode::<_, I>::with_factors(weight, factors, nodes as usize);
                Ok(Preferential::new(attachment.links(), start, sampler))
            })
        }
    }
}

/// `trials` serves each self-aging mechanism, in so many bytes for a node. The index `I` serves each kernel.
pub(super) fn of_mixture<T: Trials + 'static, I: WeightedIndex + 'static>(
    mixture: Mixture,
    (start, nodes): (&Start, u64),
    bytes_per_node: f64,
    trials: impl Fn(SelfAging) -> T + Send + Sync + 'static,
) -> Constructor {
    let lists = neighbour_bytes(&mixture, start, nodes);
    let per_node = bytes_per_node * mixture.self_aging().count().max(1) as f64
        + (I::BYTES_PER_ITEM + 4.0) * mixture.kernels().count() as f64;
    Constructor::new(nodes as f64 * per_node + lists, move |start, _| {
        Mixed::<T, I>::new(&mixture, (start, nodes), lists as usize, &trials)
    })
}
