//! Graphs in memory, and the files that they are written to.

mod adjacency;
mod grown;
mod labels;
mod network;
mod write;

pub(crate) use adjacency::{Adjacency, Lists};
pub use grown::{Graph, GraphSummary};
pub(crate) use labels::Labels;
pub use network::{Network, Origin};
pub use write::GraphFormat;
pub(crate) use write::{GRAPHML_END, graphml_start, xml_text};
