//! Breadth-first searches of a connected graph, from one source or from many at once.

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::data::graph::Lists;
use crate::data::measure::node_at;
use crate::support::buffer::Buffer;

/// Each node's distance from the source.
pub(super) fn distances(graph: Lists, source: u32) -> Vec<u32> {
    let (mut distances, mut queue) =
        (vec![u32::MAX; graph.nodes()], Vec::with_capacity(graph.nodes()));
    distances[source as usize] = 0;
    queue.push(source);
    let mut place = 0;
    while queue.len() < graph.nodes() {
        let ahead = |steps: usize| node_at(&queue, place + steps);
        prefetch_index(graph.starts, ahead(16));
        prefetch_index(graph.neighbours, graph.starts[ahead(8)]);
        let node = ahead(0);
        for &other in graph.of(node) {
            if distances[other as usize] == u32::MAX {
                distances[other as usize] = distances[node] + 1;
                queue.push(other);
            }
        }
        place += 1;
    }
    distances
}

/// The sources of one [`multi_source_bfs`].
pub(super) const LANES: usize = 256;

/// A bit for each source that has yet to reach a node.
pub(super) type Unreached = [u64; LANES / 64];

/// Searches from up to [`LANES`] sources at once, with one pass over the edges for each step, and
/// returns the longest distance. `on_step` sees every step's state before it is taken.
pub(super) fn multi_source_bfs(
    graph: Lists,
    sources: &[u32],
    mut on_step: impl FnMut(&[Unreached]),
) -> u32 {
    const NONE: Unreached = [0; _];
    let (mut now, mut next) = (Buffer::zeros(graph.nodes()), Buffer::zeros(graph.nodes()));
    now.fill(std::array::from_fn(|word| {
        !u64::MAX.unbounded_shl(sources.len().saturating_sub(64 * word) as u32)
    }));
    sources
        .iter()
        .enumerate()
        .for_each(|(lane, &source)| now[source as usize][lane / 64] &= !(1 << (lane % 64)));
    let mut steps = 0;
    while now.iter().any(|&unreached: &Unreached| unreached != NONE) {
        on_step(&now);
        let before = &*now;
        next.par_iter_mut().enumerate().with_min_len(1 << 12).for_each(
            |(node, unreached): (_, &mut Unreached)| {
                let mut left = before[node];
                if left != NONE {
                    for (place, &other) in (graph.starts[node]..).zip(graph.of(node)) {
                        prefetch_index(before, node_at(graph.neighbours, place + 24));
                        left =
                            std::array::from_fn(|word| left[word] & before[other as usize][word]);
                    }
                }
                *unreached = left;
            },
        );
        std::mem::swap(&mut now, &mut next);
        steps += 1;
    }
    steps
}
