//! Writes a graph in the formats that other tools read.

use core::fmt::NumBuffer;
use std::io::{self, Write};

use super::Graph;

/// Bytes gathered before each write.
const CHUNK: usize = 1 << 18;

crate::support::choice::choice_enum! {
    /// A graph file's format. Edges are in order of arrival, each with its newer node first.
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
}

impl GraphFormat {
    /// A warning for the user, if this format cannot list the graph's isolated nodes.
    pub(crate) fn caveat(self, graph: &Graph) -> Option<String> {
        let fate = match self {
            Self::Edges | Self::Csv => {
                "so the edge list starts with a comment that gives N, which igraph's edge-list readers refuse"
            }
            Self::Npy => "so a second array in the file gives N, which numpy.load does not read",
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
        let (mut newer_digits, mut older_digits) = (NumBuffer::new(), NumBuffer::new());
        for (newer, targets) in graph.arrivals() {
            let newer = (newer + first).format_into(&mut newer_digits);
            for &older in targets {
                let older = (older + first).format_into(&mut older_digits);
                for part in [before, newer, between, older, after] {
                    self.bytes.extend_from_slice(part.as_bytes());
                }
            }
            self.write_if_full()?;
        }
        Ok(())
    }

    fn graphml(&mut self, graph: &Graph) -> io::Result<()> {
        let labels = graph.start_labels.as_ref();
        let keys = labels.map(|_| ("label", "string"));
        self.bytes.extend(graphml_start(keys).bytes());
        for node in 0..graph.node_count() as usize {
            match labels.filter(|labels| node < labels.len()) {
                Some(labels) => {
                    let label = xml_text(&labels.get(node));
                    let data = format_args!(r#"<data key="label">{label}</data>"#);
                    writeln!(self.bytes, r#"<node id="{node}">{data}</node>"#)?;
                }
                None => writeln!(self.bytes, r#"<node id="{node}"/>"#)?,
            }
            self.write_if_full()?;
        }
        self.text_edges(graph, 0, [r#"<edge source=""#, r#"" target=""#, "\"/>\n"])?;
        writeln!(self.bytes, "{GRAPHML_END}")
    }

    /// Version 1.0, whose header is padded so that the data start at byte 128.
    fn npy_header(&mut self, shape: &str) -> io::Result<()> {
        let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': {shape}, }}");
        self.bytes.extend_from_slice(b"\x93NUMPY\x01\x00");
        self.bytes.extend(118u16.to_le_bytes());
        writeln!(self.bytes, "{header:<117}")
    }

    fn npy(&mut self, graph: &Graph) -> io::Result<()> {
        self.npy_header(&format!("({}, 2)", graph.edge_count()))?;
        for (newer, targets) in graph.arrivals() {
            for &older in targets {
                self.bytes
                    .extend_from_slice(&(u64::from(older) << 32 | u64::from(newer)).to_le_bytes());
            }
            self.write_if_full()?;
        }
        // NumPy lets arrays follow one another in a file, and `load` reads only the first.
        if graph.isolated_count() > 0 {
            self.npy_header("()")?;
            self.bytes.extend((graph.node_count() as u32).to_le_bytes());
        }
        Ok(())
    }
}

pub(crate) const GRAPHML_END: &str = "</graph>\n</graphml>";

/// The GraphML header, which declares node attributes with these names and types.
pub(crate) fn graphml_start<'a>(keys: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let key = |(name, kind)| {
        format!("<key id=\"{name}\" for=\"node\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n")
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n\
         {}<graph edgedefault=\"undirected\">\n",
        keys.into_iter().map(key).collect::<String>()
    )
}

/// A label as XML text. XML has no way to write most control characters.
pub(crate) fn xml_text(label: &[u8]) -> String {
    let illegal =
        |c: char| c < ' ' && !c.is_ascii_whitespace() || "\x0c\u{fffe}\u{ffff}".contains(c);
    quick_xml::escape::escape(String::from_utf8_lossy(label).replace(illegal, "\u{fffd}"))
        .into_owned()
}
