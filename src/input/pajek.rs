//! Pajek: sections that each start with a `*` line.

use std::collections::BTreeMap;

use super::declared::{node_count, node_from_one};
use super::lines::{LONG_LINE, Lines, shown};
use crate::graph::Labels;
use crate::{Network, Result};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// Before the vertices.
    Preamble,
    Vertices,
    /// `*Edges` and `*Arcs`.
    Pairs,
    /// `*Edgeslist` and `*Arcslist`.
    Lists,
    /// With the entries read so far.
    Matrix(u64),
    /// A partition or vector of a project file, which has a `*Vertices` line of its own.
    Other,
}

#[derive(Default)]
struct Parts {
    nodes: Option<u32>,
    /// The nodes of the first kind in a two-mode network, or 0.
    first_mode: u32,
    labels: BTreeMap<u32, Vec<u8>>,
    edges: Vec<[u32; 2]>,
}

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    lines.limit = LONG_LINE;
    let (mut parts, mut section) = (Parts::default(), Section::Preamble);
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
        labels.push(&parts.labels.remove(&node).unwrap_or_else(|| (node + 1).to_string().into()));
    }
    Ok(Network::new(labels, parts.edges))
}

impl Parts {
    fn open(&mut self, before: Section, lines: &Lines) -> Result<Section> {
        let mut words = lines.words();
        let name = words.next().unwrap_or_default().to_ascii_lowercase();
        Ok(match (&name[1..], self.nodes) {
            (b"network", None) => Section::Preamble,
            (b"partition" | b"vector" | b"permutation" | b"cluster", _) => Section::Other,
            (b"vertices", _) if before == Section::Other => Section::Other,
            (b"vertices", None) => {
                let nodes = *self.nodes.insert(node_count(lines, words.next())?);
                self.first_mode =
                    node_from_one(lines, words.next(), nodes).map_or(0, |last| last + 1);
                Section::Vertices
            }
            (b"network" | b"vertices", Some(_)) => {
                return Err(lines.error("a second network starts here; keep one in the file"));
            }
            (b"edges" | b"arcs", Some(_)) => Section::Pairs,
            (b"edgeslist" | b"arcslist", Some(_)) => Section::Lists,
            (b"matrix", Some(_)) => Section::Matrix(0),
            (_, None) => {
                return Err(lines.error(format!("{} comes before *Vertices", shown(&name))));
            }
            _ => return Err(lines.error(format!("{} is not a Pajek section", shown(&name)))),
        })
    }

    /// A two-mode matrix has a row for each node of the first kind, and a column for each other.
    fn matrix_shape(&self) -> (u64, u64) {
        let (nodes, first) = (u64::from(self.nodes.unwrap_or(0)), u64::from(self.first_mode));
        (if first == 0 { nodes } else { first }, nodes - first)
    }

    fn close(&self, section: Section, lines: &Lines) -> Result<()> {
        match (section, self.matrix_shape()) {
            (Section::Matrix(entries), (rows, columns)) if entries != rows * columns => Err(lines
                .error(format!(
                    "the matrix has {entries} entries, and should be {rows} by {columns}"
                ))),
            _ => Ok(()),
        }
    }

    fn add_line(&mut self, section: &mut Section, lines: &Lines) -> Result<()> {
        let mut words = lines.words();
        let nodes = self.nodes.unwrap_or(0);
        let node = |word| node_from_one(lines, word, nodes);
        match section {
            Section::Preamble => return Err(lines.error("a Pajek file starts with *Vertices")),
            Section::Other => {}
            Section::Vertices => {
                let vertex = node(words.next())?;
                let label =
                    label(lines)?.map_or_else(|| (vertex + 1).to_string().into(), Vec::from);
                if self.labels.insert(vertex, label).is_some() {
                    return Err(lines.error(format!("vertex {} is listed twice", vertex + 1)));
                }
            }
            Section::Pairs => self.edges.push([node(words.next())?, node(words.next())?]),
            Section::Lists => {
                let first = node(words.next())?;
                for word in words {
                    self.edges.push([first, node(Some(word))?]);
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
