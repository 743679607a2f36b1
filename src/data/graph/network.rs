//! A network from a file or a caller, with its labels and the counts of edges left out.

use serde::{Deserialize, Serialize, Serializer};

use super::{Adjacency, Graph, Labels, Lists};

/// A simple undirected graph with labelled nodes, ready to be measured or fitted.
///
/// ```
/// let graph = netgrow::Network::of_edges(4, vec![[0, 1], [1, 0], [1, 2], [2, 2]])?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (4, 2));
/// assert_eq!((graph.self_loops_dropped(), graph.duplicates_merged()), (1, 1));
/// # Ok::<(), netgrow::Error>(())
/// ```
#[derive(Debug, Deserialize)]
#[serde(try_from = "StoredNetwork")]
pub struct Network {
    adjacency: Adjacency,
    pub(crate) labels: Labels,
    self_loops: u64,
    duplicates: u64,
    pub(crate) origin: Option<Origin>,
}

/// The file that a job read, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// Its path as given, or `-` for standard input.
    pub file: String,
    /// Its format, as `--input-format` names it.
    pub format: String,
    /// The options that it was read with, as they are typed.
    pub options: Vec<String>,
}

impl Network {
    /// Node numbers take 31 bits.
    pub(crate) const MOST_NODES: u64 = 2_000_000_000;

    /// From edges between nodes that are numbered from 0. Loops are dropped and repeats merged.
    pub fn of_edges(nodes: u32, edges: Vec<[u32; 2]>) -> crate::Result<Self> {
        let most = Self::MOST_NODES;
        crate::Count { name: "nodes", least: 1, most }.check(nodes.into())?;
        if let Some(node) = edges.as_flattened().iter().find(|&&node| node >= nodes) {
            let why = format!("an edge has node {node}, and the nodes are 0 to {}", nodes - 1);
            return Err(crate::Error::Parameter(why));
        }
        Ok(Self::new(Labels::of_numbers((0..nodes).collect()), edges))
    }

    pub(crate) fn new(labels: Labels, mut edges: Vec<[u32; 2]>) -> Self {
        let listed = edges.len();
        edges.retain(|[a, b]| a != b);
        let adjacency = Adjacency::of_edges(labels.len(), &edges);
        Self {
            self_loops: (listed - edges.len()) as u64,
            duplicates: (edges.len() - adjacency.lists().edge_count()) as u64,
            adjacency,
            labels,
            origin: None,
        }
    }

    pub(crate) fn lists(&self) -> Lists<'_> {
        self.adjacency.lists()
    }

    /// Keeps only these nodes, which must ascend and form whole components.
    pub(crate) fn restricted_to(self, members: &[u32]) -> Self {
        let adjacency = Adjacency::of_components(self.lists(), members);
        Self { adjacency, labels: self.labels.select(members), ..self }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> u64 {
        self.labels.len() as u64
    }

    /// The number of edges.
    pub fn edge_count(&self) -> u64 {
        self.lists().edge_count() as u64
    }

    /// The edges from a node to itself that the input had.
    pub fn self_loops_dropped(&self) -> u64 {
        self.self_loops
    }

    /// The edges that repeated an earlier one, in either direction.
    pub fn duplicates_merged(&self) -> u64 {
        self.duplicates
    }

    /// The label of a node, by its number from 0. Bytes that are not UTF-8 are replaced.
    pub fn label(&self, node: u32) -> String {
        String::from_utf8_lossy(&self.labels.get(node as usize)).into_owned()
    }

    /// `[higher, lower]` for each edge, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let lists = self.lists();
        (0..lists.nodes())
            .flat_map(move |node| lists.below(node).iter().map(move |&lower| [node as u32, lower]))
    }
}

impl From<&Graph> for Network {
    fn from(graph: &Graph) -> Self {
        let labels = Labels::of_numbers((0..graph.node_count() as u32).collect());
        Self::new(labels, graph.edges().collect())
    }
}

/// The serialised form of a network.
#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    labels: Labels,
    edges: Vec<[u32; 2]>,
    self_loops: u64,
    duplicates: u64,
    origin: Option<Origin>,
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { self_loops, duplicates, .. } = *self;
        let (labels, edges, origin) =
            (self.labels.clone(), self.edges().collect(), self.origin.clone());
        StoredNetwork { labels, edges, self_loops, duplicates, origin }.serialize(out)
    }
}

impl TryFrom<StoredNetwork> for Network {
    type Error = crate::Error;

    fn try_from(stored: StoredNetwork) -> crate::Result<Self> {
        let StoredNetwork { labels, edges, self_loops, duplicates, origin } = stored;
        labels.is_valid().ok_or(crate::Error::Parameter("the node labels are damaged".into()))?;
        let Self { adjacency, .. } = Self::of_edges(labels.len() as u32, edges)?;
        Ok(Self { adjacency, labels, self_loops, duplicates, origin })
    }
}
