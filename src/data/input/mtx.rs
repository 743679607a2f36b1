//! Matrix Market: a banner, a size line, and an entry on each line.

use super::declared::{node_count, node_from_one, numbered_from_one};
use super::lines::{Lines, shown, whole};
use crate::{Network, Result};

const AS_EDGES: &str = "if the size line is missing, pass ‹input-format edges›";

/// Many downloads are edge lists under a banner. A size line has three numbers, so two are an edge.
pub(super) fn lacks_size_line(lines: &mut Lines) -> Result<bool> {
    let mut preview = lines.preview()?;
    let mut dense = false;
    while preview.advance()? && preview.words().next().is_none_or(|word| word[0] == b'%') {
        dense |=
            preview.number == 1 && preview.words().any(|word| word.eq_ignore_ascii_case(b"array"));
    }
    if dense {
        let cause = "this matrix is dense (array); save it in coordinate form, as a sparse one";
        return preview.fail_at(1, cause);
    }
    let lacks = (1..3).contains(&preview.words().count());
    if lacks {
        preview.note("there is no Matrix Market size line, so it is read as an edge list");
    }
    Ok(lacks)
}

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    if !lines.advance_to_content(b'%')? {
        return lines.fail_at(None, "there is no size line, and no entry");
    }
    let size: Vec<_> = lines.words().collect();
    let declared = match size[..] {
        [rows, columns, entries] if rows == columns => whole(entries),
        _ => None,
    };
    let Some(declared) = declared else {
        let line = shown(lines.line());
        return lines.fail(format!("{line} is not the size of a square matrix; {AS_EDGES}"));
    };
    let (nodes, size_line) = (node_count(&lines, Some(size[0]))?, lines.number);

    let mut edges = Vec::new();
    while lines.advance_to_content(b'%')? {
        let mut words = lines.words();
        let mut node = || node_from_one(&lines, words.next(), nodes);
        edges.push([node()?, node()?]);
    }
    if edges.len() as u64 != declared {
        let cause = format!(
            "{declared} entries are declared, and the file has {}; it may be cut short, or {AS_EDGES}",
            edges.len()
        );
        return lines.fail_at(size_line, cause);
    }
    Ok(Network::new(numbered_from_one(nodes), edges))
}
