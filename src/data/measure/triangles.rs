//! The triangles at each node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::data::graph::Lists;
use crate::support::buffer::Buffer;

/// Nodes that a thread takes at a time.
const BLOCK: usize = 256;

/// Each edge is followed only towards its end of higher degree. No list is then longer than
/// sqrt(2E), and a triangle is found once, from its lowest node.
pub(super) fn by_node(graph: Lists, degrees: &[u32]) -> Vec<u64> {
    let (starts, neighbours) = upward(graph, degrees);
    let upward = Lists { starts: &starts, neighbours: &neighbours[..graph.edge_count()] };
    let counts = Vec::from_iter((0..graph.nodes()).map(|_| AtomicU64::new(0)));
    let next_block = AtomicU64::new(0);
    let workers = rayon::current_num_threads().min(graph.nodes().div_ceil(16 * BLOCK));
    (0..workers).into_par_iter().for_each(|_| {
        let (places, bits) = (vec![0; graph.nodes()], vec![0; graph.nodes().div_ceil(64)]);
        let mut marks = Marks { places, bits, found: Vec::new() };
        while let first = next_block.fetch_add(BLOCK as u64, Relaxed) as usize
            && first < graph.nodes()
        {
            (first..graph.nodes().min(first + BLOCK))
                .for_each(|node| marks.count_from(node, upward, &counts));
        }
    });
    counts.into_iter().map(AtomicU64::into_inner).collect()
}

fn upward(graph: Lists, degrees: &[u32]) -> (Buffer<usize>, Buffer<u32>) {
    let (mut starts, mut neighbours) =
        (Buffer::zeros(graph.nodes() + 1), Buffer::zeros(graph.edge_count() + 1));
    let (ends, kept) = (&mut starts[1..], &mut *neighbours);
    let rank = |node: u32| u64::from(degrees[node as usize]) << 32 | u64::from(!node);
    let mut length = 0;
    for (node, end) in ends.iter_mut().enumerate() {
        let own = rank(node as u32);
        for &other in graph.of(node) {
            kept[length] = other;
            length += usize::from(rank(other) > own);
        }
        *end = length;
    }
    (starts, neighbours)
}

/// One node's upward neighbours.
struct Marks {
    /// A bit for each, which is what most look-ups need, and fits in cache.
    bits: Vec<u64>,
    /// Each one's place in the list. It is filled in only once the node has a triangle.
    places: Vec<u32>,
    /// By place, the triangles found.
    found: Vec<u32>,
}

impl Marks {
    #[inline(always)]
    fn count_from(&mut self, node: usize, upward: Lists, counts: &[AtomicU64]) {
        let (own, start) = (upward.of(node), upward.starts[node]);
        own.iter().for_each(|&other| self.bits[other as usize / 64] |= 1 << (other % 64));
        let mut total = 0;
        for (place, &middle) in own.iter().enumerate() {
            let ahead = |steps: usize| super::node_at(upward.neighbours, start + place + steps);
            prefetch_index(upward.starts, ahead(24));
            prefetch_index(upward.neighbours, upward.starts[ahead(12)]);
            for &top in upward.of(middle as usize) {
                if self.bits[top as usize / 64] >> (top % 64) & 1 == 0 {
                    continue;
                }
                if total == 0 {
                    self.found.resize(own.len(), 0);
                    own.iter()
                        .zip(0..)
                        .for_each(|(&other, place)| self.places[other as usize] = place);
                }
                self.found[place] += 1;
                self.found[self.places[top as usize] as usize] += 1;
                total += 1;
            }
        }
        own.iter().for_each(|&other| self.bits[other as usize / 64] = 0);
        if total > 0 {
            counts[node].fetch_add(total, Relaxed);
            for (&other, found) in own.iter().zip(self.found.drain(..)) {
                counts[other as usize].fetch_add(found.into(), Relaxed);
            }
        }
    }
}
