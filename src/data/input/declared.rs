//! Nodes that a file declares before its edges use them: by their number, or one by one.

use hashbrown::HashMap;

use super::interner::Interner;
use super::lines::{Lines, shown, whole};
use crate::data::graph::Labels;
use crate::support::memory;
use crate::support::number::short_whole;
use crate::{Network, Result};

/// How deep GML and GraphML may nest.
pub(super) const MOST_DEPTH: usize = 200;
/// An upper estimate of the memory per node that measuring a network takes.
const BYTES_PER_NODE: f64 = 100.0;

/// Parses a declared number of nodes, and checks that so many fit in memory.
pub(super) fn node_count(lines: &Lines, word: Option<&[u8]>) -> Result<u32> {
    let word = word.unwrap_or_default();
    if word.is_empty() || !word.iter().all(u8::is_ascii_digit) {
        return lines.fail(format!("expected the number of nodes, and found {}", shown(word)));
    }
    let most = Network::MOST_NODES;
    let nodes = whole(word).filter(|&nodes| nodes <= most).ok_or_else(|| {
        let (declared, most) = (shown(word), short_whole(most));
        lines.error(format!("{declared} nodes are declared, and the limit is {most}"))
    })?;
    memory::require(BYTES_PER_NODE * nodes as f64, || format!("a network of {nodes} nodes"))
        .map_err(|error| lines.error(error.to_string()))?;
    Ok(nodes as u32)
}

/// The node that a word gives by its number from 1.
#[inline]
pub(super) fn node_from_one(lines: &Lines, word: Option<&[u8]>, nodes: u32) -> Result<u32> {
    match word.and_then(whole) {
        Some(number) if (1..=u64::from(nodes)).contains(&number) => Ok(number as u32 - 1),
        _ => lines.fail(match word {
            Some(word) => format!("{} is not a node's number, from 1 to {nodes}", shown(word)),
            None => "an edge needs two nodes".into(),
        }),
    }
}

pub(super) fn numbered_from_one(nodes: u32) -> Labels {
    Labels::of_numbers((1..=nodes).collect())
}

/// A graph whose nodes have ids. An edge may come before its nodes.
#[derive(Default)]
pub(super) struct GraphBuilder {
    interner: Interner,
    labels: Labels,
    /// The node for each interned id.
    nodes: HashMap<u32, u32>,
    /// The edges, as pairs of interned ids.
    edges: Vec<[u32; 2]>,
    /// The line of each edge.
    lines: Vec<u64>,
}

/// An error is a line number, and what is wrong on that line.
pub(super) type Parsed<T> = std::result::Result<T, (u64, String)>;

impl GraphBuilder {
    pub fn add_node(&mut self, id: &[u8], label: &[u8], line: u64) -> Parsed<()> {
        if self.nodes.insert(self.interner.key(id), self.labels.len() as u32).is_some() {
            return Err((line, format!("a second node has the id {}", shown(id))));
        }
        self.labels.push(label);
        Ok(())
    }

    pub fn add_edge(&mut self, ids: [&[u8]; 2], line: u64) {
        self.interner.add_edge(ids, &mut self.edges);
        self.lines.push(line);
    }

    pub fn finish(mut self) -> Parsed<Network> {
        self.interner.flush(&mut self.edges);
        for (place, key) in self.edges.as_flattened_mut().iter_mut().enumerate() {
            let Some(&node) = self.nodes.get(key) else {
                let id = shown(&self.interner.label(*key));
                let cause = format!("the edge has the end {id}, and no node has that id");
                return Err((self.lines[place / 2], cause));
            };
            *key = node;
        }
        drop((self.interner, self.nodes, self.lines));
        Ok(Network::new(self.labels, self.edges))
    }
}
