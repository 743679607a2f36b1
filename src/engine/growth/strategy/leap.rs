//! The `leap` sampler, which draws the degree counts without visiting most edges.

use fearless_simd::Level;

use super::{Constructor, Setup, Strategy, classes};
use crate::engine::growth::leap::Leap;
use crate::model::{Attachment, Shape};
use crate::{Count, Model, Network};

pub(super) const STRATEGY: Strategy = Strategy {
    obstacle: |process| {
        let independent =
            "with a fixed ‹epsilon›, nodes gain links independently and are not picked";
        (classes::STRATEGY.obstacle)(process).or(process.epsilon().map(|_| independent))
    },
    nanoseconds_per_edge,
    constructor,
};

/// The largest network that it grows.
pub(super) fn most_nodes(attachment: &Attachment) -> u64 {
    /// Up to this m^2 N, the sums of squares over a whole ensemble fit 128 bits.
    const MOST_SQUARES: f64 = 1e19;
    // Each link of a hub is tracked, so where hubs take most links nothing is gained.
    if attachment.weight.kernel().is_some_and(|kernel| kernel.shape() == Shape::Condensing) {
        return Network::MOST_NODES;
    }
    Count::NODES.most.min((MOST_SQUARES / (attachment.m * attachment.m)) as u64)
}

fn nanoseconds_per_edge(attachment: &Attachment, nodes: f64) -> f64 {
    let Tail { degrees, share_of_hubs } = Tail::of(attachment, nodes);
    let per_epoch = if attachment.weight.has_running_delta() { 4.0 } else { 1.0 };
    let per_step = if attachment.m.fract() > 0.0 { 1.5 } else { 1.0 };
    180.0 * per_epoch * per_step * (degrees / nodes).sqrt() + 50.0 * share_of_hubs
}

/// A rough picture of a network's degrees, for the leap's time and memory.
struct Tail {
    /// The distinct degrees.
    degrees: f64,
    /// The share of links that go to nodes with a degree of their own.
    share_of_hubs: f64,
}

impl Tail {
    fn of(Attachment { m, weight, .. }: &Attachment, nodes: f64) -> Self {
        // A hub's degree grows as t^beta, which gives a power law with gamma = 1 + 1 / beta.
        let beta =
            weight.kernel().map_or(0.5, |kernel| kernel.growth_exponent(m * libm::cbrt(nodes)));
        let common = libm::pow(nodes / m, beta / (1.0 + beta));
        let degrees = m * f64::max(2.0 * common, 3.0 * libm::log(nodes));
        match weight.ceiling() {
            Some(ceiling) if ceiling < degrees => Self { degrees: ceiling + m, share_of_hubs: 0.0 },
            _ => Self {
                degrees,
                share_of_hubs: libm::pow(nodes / m, (beta - 1.0) / (1.0 + beta)).min(1.0),
            },
        }
    }
}

fn constructor(model: &Model, Setup { nodes, .. }: Setup) -> Constructor {
    let attachment = model.process.attachment().expect("a mixture is an obstacle").clone();
    let bytes = 600.0 * Tail::of(&attachment, nodes as f64).degrees;
    let most_nodes = Some(most_nodes(&attachment));
    let begin = move |start: &_, side| Ok(Leap::new(&attachment, start, nodes, side, Level::new()));
    Constructor { most_nodes, has_graph: false, ..Constructor::new(bytes, begin) }
}
