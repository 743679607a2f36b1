//! METIS: a header, and then a line for each node that lists its neighbours.

use itertools::{EitherOrBoth, Itertools};

use super::declared::{node_count, node_from_one, numbered_from_one};
use super::lines::{LONG_LINE, Lines, shown, whole};
use crate::{Network, Result};

const AS_EDGES: &str = "if this is an edge list, pass ‹input-format edges›";

struct Header {
    line: u64,
    nodes: u32,
    edges: u64,
    /// The size and weights that stand before a node's neighbours.
    leading: usize,
    /// The words for each neighbour: 2 with edge weights.
    stride: usize,
}

fn header(lines: &mut Lines) -> Result<Header> {
    if !lines.advance_to_content(b'%')? {
        return lines.fail_at(None, "there is no METIS header");
    }
    let numbers: Option<Vec<_>> = lines.words().skip(1).map(whole).collect();
    let (edges, code, weights) = match numbers.as_deref() {
        Some(&[edges]) => (edges, 0, 1),
        Some(&[edges, code]) => (edges, code, 1),
        Some(&[edges, code, weights]) => (edges, code, weights.clamp(1, 1 << 30)),
        _ => (0, u64::MAX, 0),
    };
    if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&code) {
        return lines.fail(format!("{} is not a METIS header; {AS_EDGES}", shown(lines.line())));
    }
    Ok(Header {
        line: lines.number,
        nodes: node_count(lines, lines.words().next())?,
        edges,
        leading: (code / 100 + code / 10 % 10 * weights) as usize,
        stride: 1 + code as usize % 10,
    })
}

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    lines.limit = LONG_LINE;
    let Header { line, nodes, edges: declared, leading, stride } = header(&mut lines)?;
    // Each edge as its lower and as its higher node lists it, both as [lower, higher].
    let (mut edges, mut reversed, mut loops, mut node_lines) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    while lines.advance()? {
        let (node, first) = (node_lines.len() as u32, lines.words().next());
        if first.is_some_and(|word| word[0] == b'%') || first.is_none() && node == nodes {
            continue;
        }
        if node == nodes {
            return lines.fail(format!(
                "the header declares {nodes} nodes, and this is one more; {AS_EDGES}"
            ));
        }
        if stride > 1 && lines.words().skip(leading).count() % 2 == 1 {
            return lines.fail("the header declares edge weights, and a neighbour here has none");
        }
        for word in lines.words().skip(leading).step_by(stride) {
            match node_from_one(&lines, Some(word), nodes)? {
                other if other > node => edges.push([node, other]),
                other if other < node => reversed.push([other, node]),
                _ => loops.push([node, node]),
            }
        }
        node_lines.push(lines.number);
    }

    // Editors strip the blank lines of the last nodes. The edge count shows whether more is missing.
    let ends = (edges.len() + reversed.len()) as u64;
    if !(ends..=ends + 2 * loops.len() as u64).contains(&declared.saturating_mul(2)) {
        let cause = format!(
            "{nodes} nodes and {declared} edges are declared, and {} lines list {ends} ends of edges; the file may be cut short, or {AS_EDGES}",
            node_lines.len()
        );
        return lines.fail_at(line, cause);
    }
    edges.sort_unstable();
    reversed.sort_unstable();
    let one_sided = edges.iter().merge_join_by(&reversed, Ord::cmp).find_map(|edge| match edge {
        EitherOrBoth::Left(&[lower, higher]) => Some((lower, higher)),
        EitherOrBoth::Right(&[lower, higher]) => Some((higher, lower)),
        EitherOrBoth::Both(..) => None,
    });
    if let Some((lister, listed)) = one_sided {
        let cause =
            format!("node {} lists node {}, which does not list it back", lister + 1, listed + 1);
        return lines.fail_at(node_lines[lister as usize], cause);
    }
    edges.append(&mut loops);
    Ok(Network::new(numbered_from_one(nodes), edges))
}
