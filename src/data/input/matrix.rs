//! An adjacency matrix, with or without labels above and beside it. An entry other than 0 is an edge.

use hashbrown::HashMap;
use itertools::Itertools;

use super::lines::{Lines, shown};
use super::table::names::{edge_columns, plain};
use super::table::{Preview, Row, Rows, real, usual_width};
use crate::data::graph::Labels;
use crate::{Network, ReadOptions, Result};

/// Where the entries are in a table.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The line of the header, or else of the first row.
    line: u64,
    has_header: bool,
    has_row_labels: bool,
    nodes: usize,
}

/// The shape of a table that is square. Unless it is `known` to be a matrix, its entries must also
/// look like one.
pub(super) fn shape(preview: &Preview, options: &ReadOptions, known: bool) -> Option<Shape> {
    let width = usual_width(&preview.rows);
    let titles = preview.rows.iter().take_while(|row| is_title(row, width)).count();
    let rows = &preview.rows[titles..];
    let top = rows.first().filter(|row| known || edge_columns(row).is_none())?;
    let filled = rows.iter().map(|row| row.filled).max().filter(|filled| filled + 1 >= width)?;
    let fits = |&(has_header, has_row_labels): &(bool, bool)| {
        let (body, skipped) = (&rows[usize::from(has_header)..], usize::from(has_row_labels));
        // Some programs end every row with the delimiter.
        let is_padded = filled + 1 == width && body.len() + skipped != width;
        let nodes = (width - usize::from(is_padded)).checked_sub(skipped)?;
        let is_square = body.len() == nodes || !preview.is_whole_file && body.len() < nodes;
        if !is_square || nodes < 2 || options.header.is_some_and(|given| given != has_header) {
            return None;
        }
        let entries = |row: &Row| {
            let cells = row.cells().skip(skipped).take(nodes);
            cells.map(entry).collect::<Option<_>>().filter(|_| row.width >= skipped + nodes)
        };
        let entries: Vec<Vec<_>> = body.iter().map(entries).collect::<Option<_>>()?;
        let is_binary = entries.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
        let corner = usize::from(has_row_labels && top.filled > nodes);
        let names = || top.cells().skip(corner).take(nodes);
        let labels = || body.iter().map(|row| row.cell(0));
        if has_header && !names().all_unique() || has_row_labels && !labels().all_unique() {
            return None;
        }
        // A weighted symmetric matrix also has the same numbers in its first row and column.
        if has_header && corner == 1 && real(top.cell(0)).is_some() && !(is_binary && nodes > 2) {
            return None;
        }
        let is_labelled =
            has_header && has_row_labels && names().zip(labels()).all(|(a, b)| a == b);
        // A narrow table of edges is square by chance, and then has text or few zeros.
        let is_evident = nodes > 2 && is_like_adjacency(&entries, is_binary, nodes);
        let shape = Shape { line: top.line, has_header, has_row_labels, nodes };
        (known || is_labelled || is_evident).then_some(shape)
    };
    [(true, true), (true, false), (false, true), (false, false)].iter().find_map(fits)
}

fn is_title(row: &Row, width: usize) -> bool {
    row.filled + 1 < width && row.cells().any(|cell| entry(cell).is_none())
}

fn is_like_adjacency(entries: &[Vec<f64>], is_binary: bool, nodes: usize) -> bool {
    let side = entries.iter().map(Vec::len).min().unwrap_or(0).min(entries.len());
    let no_loops = (0..side).all(|node| entries[node][node] == 0.0);
    let is_symmetric = (0..side).array_combinations().all(|[a, b]| entries[a][b] == entries[b][a]);
    let zeros = entries.iter().flatten().filter(|&&entry| entry == 0.0).count();
    let is_sparse = 3 * zeros >= entries.iter().flatten().count();
    match nodes {
        _ if is_binary => true,
        ..=3 => no_loops && (is_symmetric || zeros > nodes),
        4 => no_loops,
        _ => no_loops || is_symmetric || is_sparse && side > 8,
    }
}

#[inline]
fn entry(cell: &[u8]) -> Option<f64> {
    match cell {
        b"0" | b"0.0" | b"" | b"FALSE" | b"False" => Some(0.0),
        b"1" | b"1.0" | b"TRUE" | b"True" => Some(1.0),
        _ => real(cell),
    }
}

pub(super) fn read(lines: Lines, preview: &Preview, shape: Option<Shape>) -> Result<Network> {
    let Some(Shape { line, has_header, has_row_labels, nodes }) = shape else {
        let cause = "an adjacency matrix has a number in each cell, and as many rows as columns";
        return lines.fail_at(preview.rows[0].line, cause);
    };
    lines.note("it is read as an adjacency matrix");
    let (mut rows, skipped) = (Rows::new(lines, preview.delimiter), usize::from(has_row_labels));
    let (mut names, mut labels, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    while rows.advance_from(line, preview.comments)? {
        if has_header && rows.lines.number == line {
            let corner = rows.filled().saturating_sub(nodes);
            names.extend((corner..corner + nodes).map(|column| rows.cell(column).to_vec()));
            continue;
        }
        if !(rows.filled()..=rows.width()).contains(&(skipped + nodes)) {
            let found = rows.filled().saturating_sub(skipped);
            let cause = format!("this row has {found} entries, and the matrix {nodes} columns");
            return rows.lines.fail(cause);
        }
        for column in 0..nodes {
            let cell = rows.cell(skipped + column);
            let not_number = || rows.lines.error(format!("{} is not a number", shown(cell)));
            if entry(cell).ok_or_else(not_number)? != 0.0 {
                edges.push([labels.len() as u32, column as u32]);
            }
        }
        labels.push(match names.get(labels.len()) {
            _ if has_row_labels => rows.cell(0).to_vec(),
            Some(name) => name.clone(),
            None => (labels.len() + 1).to_string().into(),
        });
    }

    let refuse = |cause: String| rows.lines.error_at(Some(line), cause);
    if labels.len() != nodes {
        return Err(refuse(format!(
            "the matrix has {} rows and {nodes} columns, and an adjacency matrix is square; save it as an edge list",
            labels.len()
        )));
    }
    if has_header {
        let row_of = rows_of_columns(&names, &labels).ok_or_else(|| {
            refuse("the rows and columns have different labels, as in a two-mode matrix; save it as an edge list".into())
        })?;
        edges.iter_mut().for_each(|edge| edge[1] = row_of[edge[1] as usize]);
    }
    let mut all = Labels::default();
    labels.iter().for_each(|label| all.push(label));
    Ok(Network::new(all, edges))
}

/// For each column, the row of the same node.
fn rows_of_columns(names: &[Vec<u8>], labels: &[Vec<u8>]) -> Option<Vec<u32>> {
    let rows: HashMap<_, _> = labels.iter().zip(0..).collect();
    let by_label = names.iter().map(|name| rows.get(name).copied()).collect::<Option<_>>();
    // R turns `1` into `X1` and `New York` into `New.York`. R and pandas number what has no name.
    let respelled = std::iter::zip(names, labels).all(|(name, label)| {
        let (name, label) = (plain(name), plain(label));
        name == label || name.strip_prefix('x') == Some(&label)
    });
    let is_numbering = |texts: &[Vec<u8>]| {
        [("", 0), ("", 1), ("V", 1), ("X", 1)].into_iter().any(|(prefix, first)| {
            texts.iter().zip(first..).all(|(text, n)| *text == format!("{prefix}{n}").as_bytes())
        })
    };
    let in_order = respelled || is_numbering(names) || is_numbering(labels);
    by_label.or_else(|| in_order.then(|| (0..names.len() as u32).collect()))
}
