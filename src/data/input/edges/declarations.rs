//! What the comments above an edge list declare, as SNAP and KONECT write them.

use crate::Result;
use crate::data::input::declared::node_count;
use crate::data::input::lines::whole;
use crate::data::input::table::Table;

/// A size that a comment gives.
struct Size {
    line: u64,
    nodes: Vec<u8>,
    edges: u64,
}

#[derive(Default)]
pub(super) struct Declarations {
    /// Whether there is a banner such as `% sym unweighted`. The edge then leads each row, and
    /// nodes are numbered from 1.
    pub konect: bool,
    /// Whether each column numbers a set of nodes of its own.
    pub two_mode: bool,
    size: Option<Size>,
}

impl Declarations {
    pub fn new(table: &Table) -> Self {
        let mut found = Self::default();
        for (line, comment) in &table.preamble {
            let words = comment.split(|byte| !byte.is_ascii_alphanumeric());
            let words: Vec<_> = words.filter(|word| !word.is_empty()).take(5).collect();
            let (nodes, edges) = match (comment[0], &words[..]) {
                (b'%', [kind @ (b"sym" | b"asym" | b"bip"), ..])
                | (b'%', [kind @ (b"directed" | b"undirected" | b"bipartite"), _]) => {
                    (found.konect, found.two_mode) = (true, kind.starts_with(b"bip"));
                    continue;
                }
                (b'%', [edges, left, right]) if found.konect && left == right => (left, edges),
                (_, [b"Nodes", nodes, b"Edges", edges]) => (nodes, edges),
                _ => continue,
            };
            let size = whole(edges).map(|edges| Size { line: *line, nodes: nodes.to_vec(), edges });
            found.size = found.size.or(size);
        }
        found
    }

    /// The declared number of nodes, if the declared number of edges is still right.
    pub fn nodes(&self, table: &Table, rows: usize) -> Result<Option<u32>> {
        let lines = &table.rows.lines;
        let Some(Size { line, nodes, edges }) = self.size.as_ref().filter(|_| !self.two_mode)
        else {
            return Ok(None);
        };
        if *edges == rows as u64 {
            return node_count(lines, Some(nodes)).map(Some).map_err(|error| error.on_line(*line));
        }
        lines.note(&format!(
            "line {line} declares {edges} edges and the file has {rows}, so only the nodes in its rows are counted"
        ));
        Ok(None)
    }
}
