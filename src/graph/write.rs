//! Writes a graph in the formats that other tools read.

use std::io::{self, Write};

use super::Graph;

/// Bytes gathered before each write.
const CHUNK: usize = 1 << 18;

/// A graph file's format. Edges are in order of arrival, each with its newer node first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// An edge on each line, its nodes apart by a space
    Edges,
    /// The same with a comma, under the header source,target
    Csv,
    /// Matrix Market, which counts nodes from 1
    Mtx,
    /// GraphML
    Graphml,
    /// A NumPy array of int32, of shape (E, 2)
    Npy,
}

impl GraphFormat {
    /// What a user should know about this graph in this format.
    pub fn caveat(self, graph: &Graph) -> Option<String> {
        let fate = match self {
            Self::Edges | Self::Csv => {
                "so the edge list starts with a comment that gives N, which igraph's edge-list readers refuse"
            }
            Self::Npy => "which an array of edges cannot show",
            Self::Mtx | Self::Graphml => return None,
        };
        let (isolated, nodes) = (graph.isolated_count(), graph.node_count());
        (isolated > 0).then(|| format!("{isolated} of the {nodes} nodes have no edge, {fate}; GraphML keeps them for every reader"))
    }

    /// Writes the graph. The stream needs no buffer.
    pub fn write(self, graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let mut out = Chunks { out, bytes: Vec::with_capacity(2 * CHUNK) };
        if matches!(self, Self::Edges | Self::Csv) && graph.isolated_count() > 0 {
            writeln!(out.bytes, "# Nodes: {nodes} Edges: {edges}")?;
        }
        match self {
            Self::Edges => out.text_edges(graph, 0, ["", " ", "\n"])?,
            Self::Csv => {
                writeln!(out.bytes, "source,target")?;
                out.text_edges(graph, 0, ["", ",", "\n"])?;
            }
            Self::Mtx => {
                writeln!(out.bytes, "%%MatrixMarket matrix coordinate pattern symmetric")?;
                writeln!(out.bytes, "{nodes} {nodes} {edges}")?;
                out.text_edges(graph, 1, ["", " ", "\n"])?;
            }
            Self::Graphml => out.graphml(graph)?,
            Self::Npy => out.npy(graph)?,
        }
        out.out.write_all(&out.bytes)
    }
}

struct Chunks<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
}

impl Chunks<'_> {
    #[inline(always)]
    fn write_if_full(&mut self) -> io::Result<()> {
        if self.bytes.len() >= CHUNK {
            self.out.write_all(&self.bytes)?;
            self.bytes.clear();
        }
        Ok(())
    }

    #[inline(always)]
    fn text_edges(
        &mut self,
        graph: &Graph,
        first: u32,
        [before, between, after]: [&str; 3],
    ) -> io::Result<()> {
        let (mut newer_digits, mut older_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
        for (newer, targets) in graph.arrivals() {
            let newer = newer_digits.format(newer + first);
            for &older in targets {
                for part in [before, newer, between, older_digits.format(older + first), after] {
                    self.bytes.extend_from_slice(part.as_bytes());
                }
            }
            self.write_if_full()?;
        }
        Ok(())
    }

    fn graphml(&mut self, graph: &Graph) -> io::Result<()> {
        writeln!(self.bytes, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(self.bytes, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        writeln!(self.bytes, r#"<graph edgedefault="undirected">"#)?;
        for node in 0..graph.node_count() {
            writeln!(self.bytes, r#"<node id="{node}"/>"#)?;
            self.write_if_full()?;
        }
        self.text_edges(graph, 0, [r#"<edge source=""#, r#"" target=""#, "\"/>\n"])?;
        writeln!(self.bytes, "</graph>\n</graphml>")
    }

    /// Version 1.0, whose header is padded so that the data start at byte 128.
    fn npy(&mut self, graph: &Graph) -> io::Result<()> {
        let edges = graph.edge_count();
        let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({edges}, 2), }}");
        self.bytes.extend_from_slice(b"\x93NUMPY\x01\x00");
        self.bytes.extend(118u16.to_le_bytes());
        writeln!(self.bytes, "{header:<117}")?;
        for (newer, targets) in graph.arrivals() {
            for &older in targets {
                self.bytes
                    .extend_from_slice(&(u64::from(older) << 32 | u64::from(newer)).to_le_bytes());
            }
            self.write_if_full()?;
        }
        Ok(())
    }
}
