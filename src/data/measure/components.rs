//! Connected components.

use std::cmp::Reverse;

use crate::Network;
use crate::data::graph::Lists;

pub(super) struct Components {
    pub count: usize,
    /// The nodes of the one with the most, ascending. A tie goes to the one with the lowest node.
    pub largest: Vec<u32>,
}

impl Components {
    pub fn of(graph: Lists) -> Self {
        let roots = lowest_connected(graph, |_, _| true);
        let mut sizes = vec![0u32; graph.nodes()];
        roots.iter().for_each(|&root| sizes[root as usize] += 1);
        let largest =
            (0..).zip(&sizes).min_by_key(|&(_, size)| Reverse(size)).map_or(0, |(root, _)| root);
        let members = (0..).zip(roots).filter(|&(_, root)| root == largest).map(|(node, _)| node);
        Self { count: sizes.iter().filter(|&&size| size > 0).count(), largest: members.collect() }
    }
}

/// For each node, the lowest one that it reaches along the edges that `counts` accepts.
pub(super) fn lowest_connected(graph: Lists, counts: impl Fn(usize, usize) -> bool) -> Vec<u32> {
    // A forest in which no node's parent is above it.
    let mut parents = Vec::from_iter(0..graph.nodes() as u32);
    for node in 0..graph.nodes() {
        let mut own = node as u32;
        for &lower in graph.below(node).iter().filter(|&&lower| counts(node, lower as usize)) {
            let other = root(&mut parents, lower);
            parents[own.max(other) as usize] = own.min(other);
            own = own.min(other);
        }
    }
    (0..graph.nodes()).for_each(|node| parents[node] = parents[parents[node] as usize]);
    parents
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

pub(crate) fn largest_component(network: Network) -> Network {
    let members = Components::of(network.lists()).largest;
    network.restricted_to(&members)
}
