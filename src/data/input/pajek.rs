//! Pajek: sections that each start with a `*` line.

use std::collections::BTreeMap;

use super::declared::{node_count, node_from_one};
use super::lines::{LONG_LINE, Lines, shown, whole};
use crate::data::graph::Labels;
use crate::{Network, Result};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// A title or a description, which says nothing of the graph.
    Text,
    Vertices,
    /// `*Edges` and `*Arcs`.
    Pairs,
    /// `*Edgeslist` and `*Arcslist`.
    Lists,
    /// `*Matrix`, with the number of entries read so far.
    Matrix(u64),
    /// A partition or vector of a project file, which has a `*Vertices` line of its own.
    Property,
    /// The values of such a property, after its `*Vertices` line.
    PropertyValues,
}

#[derive(Default)]
struct Parts {
    nodes: Option<u32>,
    /// The nodes of the first kind in a two-mode network, or 0.
    first_mode: u32,
    /// Whether the vertices are numbered from 0, as some programs write them.
    from_zero: bool,
    labels: BTreeMap<u32, Vec<u8>>,
    edges: Vec<[u32; 2]>,
}

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    lines.limit = LONG_LINE;
    let (mut parts, mut section) = (Parts::default(), Section::Text);
    while lines.advance_to_content(b'%')? {
        match lines.line().trim_ascii_start()[0] {
            b'#' => {}
            b'*' => {
                parts.close(section, &lines)?;
                section = parts.open(section, &lines)?;
            }
            _ => parts.add_line(&mut section, &lines)?,
        }
    }
    parts.close(section, &lines)?;
    let nodes = parts.nodes.ok_or_else(|| lines.error_at(None, "there is no *Vertices line"))?;
    let mut labels = Labels::default();
    for node in 0..nodes {
        labels.push(&parts.labels.remove(&node).unwrap_or_else(|| parts.number(node)));
    }
    Ok(Network::new(labels, parts.edges))
}

impl Parts {
    fn open(&mut self, before: Section, lines: &Lines) -> Result<Section> {
        let mut words = lines.words();
        let name = words.next().unwrap_or_default().to_ascii_lowercase();
        let holds_edges = |name: &[u8]| {
            ["edge", "arc", "matrix"].iter().any(|start| name.starts_with(start.as_bytes()))
        };
        Ok(match (&name[1..], self.nodes) {
            (b"description" | b"date" | b"title" | b"comment", _) => Section::Text,
            (b"partition" | b"vector" | b"permutation" | b"cluster" | b"hierarchy", _) => {
                Section::Property
            }
            (b"vertices", _) if before == Section::Property => Section::PropertyValues,
            (b"vertices", None) => {
                let nodes = *self.nodes.insert(node_count(lines, words.next())?);
                self.first_mode =
                    node_from_one(lines, words.next(), nodes).map_or(0, |last| last + 1);
                Section::Vertices
            }
            (b"network" | b"vertices", Some(_)) => {
                return lines.fail("a second network starts here; keep one in the file");
            }
            (b"edges" | b"arcs" | b"links", Some(_)) => Section::Pairs,
            (b"edgeslist" | b"arcslist" | b"edgelist" | b"arclist", Some(_)) => Section::Lists,
            (b"matrix", Some(_)) => Section::Matrix(0),
            (other, None) if !holds_edges(other) => Section::Text,
            (_, None) => {
                return lines.fail(format!("{} comes before *Vertices", shown(&name)));
            }
            _ => return lines.fail(format!("{} is not a Pajek section", shown(&name))),
        })
    }

    /// A two-mode matrix has a row for each node of the first kind, and a column for each other.
    fn matrix_shape(&self) -> (u64, u64) {
        let (nodes, first) = (u64::from(self.nodes.unwrap_or(0)), u64::from(self.first_mode));
        (if first == 0 { nodes } else { first }, nodes - first)
    }

    fn close(&self, section: Section, lines: &Lines) -> Result<()> {
        match (section, self.matrix_shape()) {
            (Section::Matrix(entries), (rows, columns)) if entries != rows * columns => lines.fail(
                format!("the matrix has {entries} entries, and should be {rows} by {columns}"),
            ),
            _ => Ok(()),
        }
    }

    /// The number that the file gives a node.
    fn number(&self, node: u32) -> Vec<u8> {
        (node + u32::from(!self.from_zero)).to_string().into()
    }

    #[inline]
    fn node(&self, lines: &Lines, word: Option<&[u8]>) -> Result<u32> {
        let nodes = self.nodes.unwrap_or(0);
        if !self.from_zero {
            return node_from_one(lines, word, nodes);
        }
        let node = word.and_then(whole).filter(|&node| node < nodes.into());
        node.map(|node| node as u32).ok_or_else(|| {
            let word = shown(word.unwrap_or_default());
            lines.error(format!("{word} is not the number of one of the {nodes} nodes, from 0"))
        })
    }

    fn add_line(&mut self, section: &mut Section, lines: &Lines) -> Result<()> {
        let mut words = lines.words();
        match section {
            Section::Text if self.nodes.is_some() => {
                return lines.fail("this line is in no section of vertices or edges");
            }
            Section::Text | Section::Property | Section::PropertyValues => {}
            Section::Vertices => {
                let number = words.next();
                self.from_zero |= self.labels.is_empty() && number == Some(b"0");
                let vertex = self.node(lines, number)?;
                let label = label(lines)?.map_or_else(|| self.number(vertex), Vec::from);
                if self.labels.insert(vertex, label).is_some() {
                    let number = shown(&self.number(vertex));
                    return lines.fail(format!("vertex {number} is listed twice"));
                }
            }
            Section::Pairs | Section::Lists => {
                // In a network of several relations, a line may start with one's number, as `2:`.
                let mut words = words.peekable();
                words.next_if(|word| word.ends_with(b":"));
                let first = self.node(lines, words.next())?;
                if *section == Section::Pairs {
                    self.edges.push([first, self.node(lines, words.next())?]);
                    return Ok(());
                }
                for word in words {
                    // A minus sign gives the line a negative weight.
                    self.edges.push([first, self.node(lines, Some(word.trim_prefix(b"-")))?]);
                }
            }
            Section::Matrix(entries) => {
                let (rows, columns) = self.matrix_shape();
                for word in words {
                    let weight: f64 = String::from_utf8_lossy(word)
                        .parse()
                        .map_err(|_| lines.error(format!("{} is not a number", shown(word))))?;
                    if weight != 0.0 && *entries < rows * columns {
                        let (row, column) = (*entries / columns, *entries % columns);
                        self.edges.push([row as u32, self.first_mode + column as u32]);
                    }
                    *entries += 1;
                }
            }
        }
        Ok(())
    }
}

/// The label after a vertex's number, if there is one.
fn label<'a>(lines: &'a Lines) -> Result<Option<&'a [u8]>> {
    let line = lines.line().trim_ascii();
    let rest = line[line.iter().take_while(|byte| byte.is_ascii_digit()).count()..].trim_ascii();
    let Some(quoted) = rest.strip_prefix(b"\"") else { return Ok(lines.words().nth(1)) };
    let end = memchr::memchr(b'"', quoted)
        .ok_or_else(|| lines.error("the label's quote is not closed"))?;
    Ok(Some(&quoted[..end]))
}
