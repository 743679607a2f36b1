//! The network that exact growth starts from.

use std::sync::Arc;

use super::DegreeSums;
use crate::Network;

#[derive(Clone, Debug)]
pub(crate) enum Start {
    /// The complete graph on this many nodes.
    Complete(u32),
    /// One node of this degree, for a process that has no graph.
    Lone(u32),
    Given(Arc<Network>),
}

impl Start {
    pub fn nodes(&self) -> u64 {
        match self {
            Self::Complete(nodes) => u64::from(*nodes),
            Self::Lone(_) => 1,
            Self::Given(network) => network.node_count(),
        }
    }

    pub fn degrees(&self) -> impl Iterator<Item = u32> {
        (0..self.nodes() as usize).map(move |node| match self {
            Self::Complete(nodes) => nodes - 1,
            Self::Lone(degree) => *degree,
            Self::Given(network) => network.lists().degree(node),
        })
    }

    pub fn neighbours(&self, node: u32) -> Vec<u32> {
        match self {
            Self::Given(network) => network.lists().of(node as usize).to_vec(),
            _ => (0..self.nodes() as u32).filter(|&other| other != node).collect(),
        }
    }

    pub fn degree_sum(&self) -> u64 {
        match self {
            Self::Complete(nodes) => u64::from(*nodes) * u64::from(nodes - 1),
            Self::Lone(degree) => u64::from(*degree),
            Self::Given(network) => 2 * network.edge_count(),
        }
    }

    /// The sums, but for the squares, once newcomers with m links each have brought it to `nodes`.
    #[inline]
    pub fn grown(&self, m: f64, nodes: u64) -> DegreeSums {
        let added = (2.0 * m * (nodes - self.nodes()) as f64).round() as u64;
        DegreeSums { nodes, degrees: self.degree_sum().saturating_add(added), squares: 0 }
    }
}
