//! A grown graph, in the order of its growth.

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

use super::{Adjacency, Labels, Network};
use crate::support::buffer::Buffer;

/// A simple undirected graph whose nodes are numbered by birth, from 0.
#[derive(Debug, Deserialize)]
#[serde(try_from = "StoredGraph<Vec<u32>>")]
pub struct Graph {
    /// Each edge's older node, in order of arrival.
    older: Buffer<u32>,
    /// Run-length encoded link counts: `(links, nodes)` is `nodes` newcomers with `links` each.
    runs: Vec<(u32, u32)>,
    /// The names of the first nodes, if growth started from a user's graph.
    pub(super) start_labels: Option<Labels>,
}

impl Graph {
    pub(crate) const BYTES_PER_EDGE: f64 = 4.0;

    fn with_room(edges: usize) -> Self {
        Self { older: Buffer::with_capacity(edges), runs: Vec::new(), start_labels: None }
    }

    /// The complete graph, with room for `edges`.
    pub(crate) fn complete(nodes: u32, edges: usize) -> Self {
        let (mut graph, all) = (Self::with_room(edges), Vec::from_iter(0..nodes));
        (0..all.len()).for_each(|node| graph.add_node(&all[..node]));
        graph
    }

    /// A user's graph, as if its nodes had arrived in order, with room for `edges`.
    pub(crate) fn copy_of(start: &Network, edges: usize) -> Self {
        let (mut graph, lists) = (Self::with_room(edges), start.lists());
        (0..lists.nodes()).for_each(|node| graph.add_node(lists.below(node)));
        Self { start_labels: Some(start.labels.clone()), ..graph }
    }

    pub(crate) fn adjacency(&self) -> Adjacency {
        let mut edges = Vec::with_capacity(self.older.len());
        self.edges().for_each(|edge| edges.push(edge));
        Adjacency::of_edges(self.node_count() as usize, &edges)
    }

    /// Adds a node with links to these distinct older ones.
    #[inline]
    pub(crate) fn add_node(&mut self, targets: &[u32]) {
        self.older.grow(targets.len()).copy_from_slice(targets);
        match self.runs.last_mut() {
            Some((links, nodes)) if *links as usize == targets.len() => *nodes += 1,
            _ => self.runs.push((targets.len() as u32, 1)),
        }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> u64 {
        self.runs.iter().map(|&(_, nodes)| u64::from(nodes)).sum()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> u64 {
        self.older.len() as u64
    }

    /// Each node, with the older nodes that it linked to at birth.
    pub fn arrivals(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let links =
            self.runs.iter().flat_map(|&(links, nodes)| (0..nodes).map(move |_| links as usize));
        (0..).zip(links.scan(&*self.older, |rest, links| rest.split_off(..links)))
    }

    /// `[newer, older]` for each edge, in order of arrival.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.arrivals()
            .flat_map(|(newer, targets)| targets.iter().map(move |&older| [newer, older]))
    }

    /// The counts that `grow` reports.
    pub fn summary(&self) -> GraphSummary {
        let (nodes, edges) = (self.node_count(), self.edge_count());
        GraphSummary { nodes, edges, isolated: self.isolated_count() }
    }

    /// The number of nodes that have no edge.
    pub fn isolated_count(&self) -> u64 {
        // If every node after the first came with a link, then node 1 linked to node 0.
        if self.runs[0] == (0, 1)
            && self.runs.len() > 1
            && self.runs[1..].iter().all(|run| run.0 > 0)
        {
            return 0;
        }
        let mut isolated: Vec<_> = self.arrivals().map(|(_, targets)| targets.is_empty()).collect();
        self.older.iter().for_each(|&node| isolated[node as usize] = false);
        isolated.into_iter().map(u64::from).sum()
    }
}

/// The size of a grown graph, as the JSON and CSV of `grow` give it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphSummary {
    /// The number of nodes.
    pub nodes: u64,
    /// The number of edges.
    pub edges: u64,
    /// The number of nodes that have no edge.
    pub isolated: u64,
}

/// The serialised form of a whole graph. `targets` lists the older neighbours of each node.
#[derive(Serialize, Deserialize)]
struct StoredGraph<T> {
    targets: Vec<T>,
    start_labels: Option<Labels>,
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let targets = self.arrivals().map(|(_, targets)| targets).collect();
        StoredGraph { targets, start_labels: self.start_labels.clone() }.serialize(out)
    }
}

impl TryFrom<StoredGraph<Vec<u32>>> for Graph {
    type Error = &'static str;

    fn try_from(stored: StoredGraph<Vec<u32>>) -> Result<Self, Self::Error> {
        let StoredGraph { targets, start_labels } = stored;
        (!targets.is_empty()).ok_or("a graph needs at least one node")?;
        start_labels.iter().all(Labels::is_valid).ok_or("the node labels are damaged")?;
        let mut graph = Self::with_room(targets.iter().map(Vec::len).sum());
        for (older, node) in targets.iter().zip(0..) {
            let is_valid = older.iter().all_unique() && older.iter().all(|&other| other < node);
            is_valid.ok_or("a node's targets must be distinct older nodes")?;
            graph.add_node(older);
        }
        Ok(Self { start_labels, ..graph })
    }
}
