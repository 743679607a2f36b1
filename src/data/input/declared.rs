//! Nodes that a file declares before its edges use them: by their number, or one by one.

use hashbrown::HashMap;

use super::lines::{Lines, shown, whole};
use super::naming::Naming;
use crate::data::graph::Labels;
use crate::support::memory;
use crate::support::number::short_whole;
use crate::{Network, Result};

/// How deep GML and GraphML may nest.
pub(super) const MOST_DEPTH: usize = 200;
/// About the most that measuring a network takes.
const BYTES_PER_NODE: f64 = 100.0;

/// A number of nodes that the line gives. Nothing has been allocated for them yet.
pub(super) fn node_count(lines: &Lines, word: Option<&[u8]>) -> Result<u32> {
    let word = word.unwrap_or_default();
    if word.is_empty() || !word.iter().all(u8::is_ascii_digit) {
        return Err(
            lines.error(format!("the number of nodes should stand here, not {}", shown(word)))
        );
    }
    let most = Network::MOST_NODES;
    let nodes = whole(word).filter(|&nodes| nodes <= most).ok_or_else(|| {
        lines.error(format!(
            "{} nodes are declared, and the limit is {}",
            shown(word),
            short_whole(most)
        ))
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
        _ => Err(lines.error(match word {
            Some(word) => format!("{} is not a node's number, from 1 to {nodes}", shown(word)),
            None => "an edge needs two nodes".into(),
        })),
    }
}

pub(super) fn numbered_from_one(nodes: u32) -> Labels {
    Labels::of_numbers((1..=nodes).collect())
}

/// A graph whose nodes have ids. An edge may come before its nodes.
#[derive(Default)]
pub(super) struct Roster {
    naming: Naming,
    labels: Labels,
    /// By an id's key, its node.
    nodes: HashMap<u32, u32>,
    /// As keys.
    edges: Vec<[u32; 2]>,
    /// The line of each edge.
    lines: Vec<u64>,
}

/// A line, and what is wrong on it.
pub(super) type Fault = (u64, String);

impl Roster {
    pub fn add_node(
        &mut self,
        id: &[u8],
        label: &[u8],
        line: u64,
    ) -> std::result::Result<(), Fault> {
        if self.nodes.insert(self.naming.key(id), self.labels.len() as u32).is_some() {
            return Err((line, format!("a second node has the id {}", shown(id))));
        }
        self.labels.push(label);
        Ok(())
    }

    pub fn add_edge(&mut self, ids: [&[u8]; 2], line: u64) {
        self.naming.add_edge(ids, &mut self.edges);
        self.lines.push(line);
    }

    pub fn finish(mut self) -> std::result::Result<Network, Fault> {
        self.naming.settle(&mut self.edges);
        for (place, key) in self.edges.as_flattened_mut().iter_mut().enumerate() {
            let missing = || {
                let id = shown(&self.naming.label(*key));
                (
                    self.lines[place / 2],
                    format!("the edge has the end {id}, and no node has that id"),
                )
            };
            *key = *self.nodes.get(key).ok_or_else(missing)?;
        }
        drop((self.naming, self.nodes, self.lines));
        Ok(Network::new(self.labels, self.edges))
    }
}
