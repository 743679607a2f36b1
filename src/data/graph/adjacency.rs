//! Each node's neighbours, ascending, in one array.

use prefetch_index::prefetch_index;

use crate::support::buffer::Buffer;

/// A simple undirected graph, laid out for measuring.
#[derive(Debug)]
pub(crate) struct Adjacency {
    starts: Buffer<usize>,
    neighbours: Buffer<u32>,
}

/// A list for each node, borrowed as plain slices for inner loops.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'a> {
    /// Where each list starts, and then where the last one ends.
    pub starts: &'a [usize],
    pub neighbours: &'a [u32],
}

impl Adjacency {
    /// Builds it from edges without self-loops. Duplicates, in either direction, are merged.
    pub fn of_edges(nodes: usize, edges: &[[u32; 2]]) -> Self {
        let mut graph =
            Self { starts: Buffer::zeros(nodes + 1), neighbours: Buffer::zeros(2 * edges.len()) };
        let (starts, neighbours) = (&mut *graph.starts, &mut *graph.neighbours);
        edges.as_flattened().iter().for_each(|&node| starts[node as usize] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        // Lists fill from their ends, so edges in ascending order need no sorting.
        for (index, &[a, b]) in edges.iter().enumerate().rev() {
            for node in edges[index.saturating_sub(32)] {
                prefetch_index(&*starts, node as usize);
            }
            for node in edges[index.saturating_sub(16)] {
                prefetch_index(&*neighbours, starts[node as usize].wrapping_sub(1));
            }
            for (node, neighbour) in [(a, b), (b, a)] {
                starts[node as usize] -= 1;
                neighbours[starts[node as usize]] = neighbour;
            }
        }

        let mut kept = 0;
        for node in 0..nodes {
            let list = std::mem::replace(&mut starts[node], kept)..starts[node + 1];
            neighbours[list.clone()].sort_unstable();
            let mut previous = u32::MAX;
            for place in list {
                neighbours[kept] = neighbours[place];
                kept += usize::from(neighbours[kept] != previous);
                previous = neighbours[place];
            }
        }
        starts[nodes] = kept;
        graph
    }

    pub fn lists(&self) -> Lists<'_> {
        let ends = self.starts[self.starts.len() - 1];
        Lists { starts: &self.starts, neighbours: &self.neighbours[..ends] }
    }

    /// The subgraph of whole components. `members` ascend, and are renumbered in that order.
    pub fn of_components(graph: Lists, members: &[u32]) -> Self {
        let mut renumbered = vec![0; graph.nodes()];
        members.iter().zip(0..).for_each(|(&node, number)| renumbered[node as usize] = number);
        let mut starts = Buffer::with_capacity(members.len() + 1);
        let mut neighbours = Buffer::with_capacity(graph.neighbours.len());
        starts.push(0);
        for &node in members {
            let list = graph.of(node as usize);
            for (new, &old) in neighbours.grow(list.len()).iter_mut().zip(list) {
                *new = renumbered[old as usize];
            }
            starts.push(neighbours.len());
        }
        Self { starts, neighbours }
    }
}

impl<'a> Lists<'a> {
    #[inline(always)]
    pub fn nodes(self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(self) -> usize {
        self.neighbours.len() / 2
    }

    #[inline(always)]
    pub fn of(self, node: usize) -> &'a [u32] {
        &self.neighbours[self.starts[node]..self.starts[node + 1]]
    }

    #[inline(always)]
    pub fn degree(self, node: usize) -> u32 {
        (self.starts[node + 1] - self.starts[node]) as u32
    }

    pub fn degrees(self) -> Vec<u32> {
        (0..self.nodes()).map(|node| self.degree(node)).collect()
    }

    /// The neighbours with a lower number.
    pub fn below(self, node: usize) -> &'a [u32] {
        let list = self.of(node);
        &list[..list.partition_point(|&neighbour| (neighbour as usize) < node)]
    }
}
