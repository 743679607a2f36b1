//! The network that the mechanisms of a mixture look at and add to.
//!
//! Degrees are always up to date. All else about a link waits among the pending ones until the network
//! settles, which it must only when a step needs a list that is incomplete.

use prefetch_index::prefetch_index;

use super::neighbours::{Lists, Neighbours};
use super::pending::Pending;
use crate::model::Start;
use crate::support::buffer::Buffer;
use crate::{Graph, Result};

/// Set on a node's degree while it is a target of the current step.
pub(super) const PICKED: u32 = 1 << 31;
/// The degrees of fewer nodes need no fetching.
pub(super) const DEGREES_IN_CACHE: usize = 1 << 15;

/// What a network must keep for its mechanisms.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub nodes: usize,
    /// About the most that the final mean degree can be.
    pub mean_degree: f64,
    pub has_lists: bool,
    pub has_ends: bool,
}

impl Layout {
    pub fn bytes(self) -> f64 {
        let nodes = self.nodes as f64;
        let lists = Neighbours::bytes_bound(nodes, self.mean_degree);
        // The ends are held twice over if they move to a larger array.
        let ends = 8.0 * nodes * self.mean_degree;
        4.0 * nodes + f64::from(self.has_lists) * lists + f64::from(self.has_ends) * ends
    }
}

pub(super) struct Network {
    /// It has room for all nodes to come.
    degrees: Buffer<u32>,
    size: Size,
    pending: Pending,
    neighbours: Option<Neighbours>,
    /// The older and then the newer node of each settled link.
    ends: Option<Buffer<u32>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub nodes: usize,
    pub largest_degree: u32,
}

/// A network between two settlings.
pub(super) struct Growing<'a> {
    pub degrees: &'a mut [u32],
    pub size: &'a mut Size,
    pub pending: &'a mut Pending,
    pub lists: Lists<'a>,
    pub settled_ends: &'a [u32],
}

impl Network {
    pub fn starting_from(start: &Start, layout: Layout) -> Result<Self> {
        let Layout { nodes, mean_degree, has_lists, has_ends } = layout;
        let mut network = Self {
            degrees: Buffer::zeros(nodes),
            size: Size::default(),
            pending: Pending::default(),
            neighbours: has_lists.then(|| Neighbours::new(nodes, mean_degree)),
            ends: has_ends.then(|| Buffer::with_capacity((nodes as f64 * mean_degree) as usize)),
        };
        for node in 0..start.nodes() as u32 {
            let (mut growing, older) = (network.growing(), start.older_neighbours(node));
            let links = growing.link_to(&older);
            growing.add_node(links);
            if growing.pending.is_full() {
                network.settle(None)?;
            }
        }
        network.settle(None)?;
        Ok(network)
    }

    pub fn nodes(&self) -> usize {
        self.size.nodes
    }

    pub fn degrees(&self) -> &[u32] {
        &self.degrees[..self.size.nodes]
    }

    #[inline(always)]
    pub fn growing(&mut self) -> Growing<'_> {
        Growing {
            degrees: &mut self.degrees,
            size: &mut self.size,
            pending: &mut self.pending,
            lists: self.neighbours.as_ref().map(Neighbours::lists).unwrap_or_default(),
            settled_ends: self.ends.as_deref().unwrap_or_default(),
        }
    }

    /// Stores the pending links, in the graph too if there is one. Returns their number.
    pub fn settle(&mut self, graph: Option<&mut Graph>) -> Result<usize> {
        let (targets, newcomers) = (self.pending.targets(), self.pending.newcomers());
        if let Some(neighbours) = &mut self.neighbours {
            neighbours.store(&self.pending)?;
        }
        if let Some(ends) = &mut self.ends {
            let pairs = ends.grow(2 * targets.len()).as_chunks_mut().0;
            for (pair, (&older, &newer)) in pairs.iter_mut().zip(targets.iter().zip(newcomers)) {
                *pair = [older, newer];
            }
        }
        if let Some(graph) = graph {
            self.pending.steps().for_each(|links| graph.add_node(&targets[links]));
        }
        let links = targets.len();
        self.pending.clear();
        Ok(links)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.degrees())
            + self.pending.bytes()
            + self.neighbours.as_ref().map_or(0, Neighbours::bytes)
            + self.ends.as_ref().map_or(0, Buffer::bytes)
    }
}

impl<'a> Growing<'a> {
    /// A node's neighbours, unless some are pending. It is empty if no lists are kept.
    #[inline(always)]
    pub fn complete_list(&self, node: u32) -> Option<&'a [u32]> {
        if !self.lists.are_kept() {
            return Some(&[]);
        }
        Some(self.lists.of(node)).filter(|list| list.len() == self.degrees[node as usize] as usize)
    }

    #[inline(always)]
    pub fn ends(&self) -> Ends<'_> {
        Ends {
            settled: self.settled_ends,
            pending: [self.pending.targets(), self.pending.newcomers()],
        }
    }

    /// The sum of the degrees, if ends are kept.
    #[inline(always)]
    pub fn end_count(&self) -> usize {
        self.settled_ends.len() + 2 * self.pending.links()
    }

    /// Adds a node whose targets are the first `links` in the pending room, and have been raised.
    #[inline(always)]
    pub fn add_node(&mut self, links: usize) {
        self.degrees[self.size.nodes] = links as u32;
        self.pending.close_step(self.size.nodes as u32, links);
        self.size.largest_degree = self.size.largest_degree.max(links as u32);
        self.size.nodes += 1;
    }

    /// Gives one more link to each of the first `links` nodes in the pending room, which are then not
    /// [`PICKED`].
    #[inline(always)]
    pub fn raise(&mut self, links: usize) -> usize {
        let mut largest = self.size.largest_degree;
        for &mut target in self.pending.room(links) {
            let degree = &mut self.degrees[target as usize];
            *degree = (*degree & !PICKED) + 1;
            largest = largest.max(*degree);
        }
        self.size.largest_degree = largest;
        links
    }

    /// Makes these distinct nodes the step's targets, and returns their number.
    #[inline(always)]
    pub fn link_to(&mut self, targets: &[u32]) -> usize {
        self.pending.room(targets.len()).copy_from_slice(targets);
        self.raise(targets.len())
    }
}

/// The two ends of every link, numbered in order of arrival whether they are settled or pending.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub settled: &'a [u32],
    pub pending: [&'a [u32]; 2],
}

impl Ends<'_> {
    /// The node at this end, if there are so many.
    #[inline(always)]
    pub fn get(self, end: usize) -> Option<u32> {
        self.settled.get(end).copied().or_else(|| {
            std::hint::cold_path();
            self.pending[end % 2].get((end - self.settled.len()) / 2).copied()
        })
    }

    /// Nearly always the node at this end, which is enough to fetch its memory.
    #[inline(always)]
    pub fn likely(self, end: usize) -> u32 {
        let last = self.settled.len().wrapping_sub(1);
        self.settled.get(end.min(last)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn prefetch(self, end: usize) {
        prefetch_index(self.settled, end);
    }
}
