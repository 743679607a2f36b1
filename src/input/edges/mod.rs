//! An edge list: a table with two labels in each row.

mod doubts;

use super::declared::node_count;
use super::lines::{shown, whole};
use super::naming::Naming;
use super::table::{Delimiter, Table, names};
use crate::graph::Labels;
use crate::{Network, Result};

pub(super) fn read(mut table: Table) -> Result<Network> {
    let columns = columns(&table)?;
    doubts::about_first_rows(&table, columns)?;
    let (mut naming, mut edges) = (Naming::default(), Vec::new());
    let two_columns = columns == [0, 1] && table.layout.width == 2;
    let numbered = doubts::numbered(&table, columns);
    while table.advance()? {
        table.check_width(columns)?;
        let mut key = |end: usize| -> Result<u32> {
            let (label, known) = (label(&table, columns[end])?, naming.text_count());
            let key = naming.key(label);
            if naming.text_count() > known {
                doubts::about_odd_label(&table, columns[end], numbered[end])?;
            }
            Ok(key)
        };
        if numbered == [false; 2] {
            naming.add_edge([label(&table, columns[0])?, label(&table, columns[1])?], &mut edges);
        } else {
            edges.push([key(0)?, key(1)?]);
        }
        if two_columns {
            let delimiter = table.rows.delimiter;
            table.rows.lines.pass(|bytes| plain_rows(bytes, delimiter, &mut edges));
        }
    }
    naming.settle(&mut edges);
    let declared = declared_nodes(&table, edges.len())?;
    if edges.is_empty() && declared.is_none() {
        return Err(table.rows.lines.error_at(None, "there is a header, and no edge"));
    }
    doubts::about_all_rows(&table, columns, &naming, &edges)?;
    Ok(assemble(naming, edges, declared))
}

fn columns(table: &Table) -> Result<[usize; 2]> {
    if let Some(columns) = table.asked_columns("two different columns, as in 3,5")? {
        return Ok(columns);
    }
    let (layout, lines) = (&table.layout, &table.rows.lines);
    let header =
        layout.header.as_ref().filter(|row| row.width + layout.header_shift <= layout.width);
    if let Some(cells) = header.and_then(names::edge_columns) {
        return Ok(cells.map(|cell| layout.under(cell)));
    }
    let first = layout.first_column;
    if layout.body.iter().all(|row| row.filled == first + 1) && !layout.body.is_empty() {
        let cause = "there is one column, and an edge list has two; see --delimiter, or use fit for a list of values";
        return Err(lines.error_at(Some(layout.body[0].line), cause));
    }
    if layout.width > 2 {
        let (a, b, width) = (first + 1, first + 2, layout.width);
        lines.note(&format!(
            "edges are read from columns {a} and {b} of {width}; --columns picks others"
        ));
    }
    Ok([first, first + 1])
}

#[inline(always)]
fn label<'a>(table: &'a Table, column: usize) -> Result<&'a [u8]> {
    let (cell, lines) = (table.rows.cell(column), &table.rows.lines);
    if !cell.is_empty() && !cell.iter().any(|byte| matches!(byte, b'#' | b'\n' | b'\r')) {
        return Ok(cell);
    }
    let remark = memchr::memmem::find(cell, b" # ")
        .filter(|_| !table.rows.is_quoted(column) && !table.reading.no_comments);
    match remark.map(|start| cell[..start].trim_ascii_end()) {
        _ if cell.is_empty() => {
            Err(lines.error(format!("column {} is empty, and an edge needs two nodes", column + 1)))
        }
        _ if memchr::memchr2(b'\n', b'\r', cell).is_some() => {
            Err(lines.error("a label's quote is not closed on this line"))
        }
        Some(number) if whole(number).is_some() => Ok(number),
        Some(_) => Err(lines.error(format!(
            "{} could be a label, or end in a comment; put the label in quotes",
            shown(cell)
        ))),
        None => Ok(cell),
    }
}

/// Takes rows for as long as they are two plain numbers and nothing else, as in nearly every large
/// file. Returns their bytes and their number.
#[inline(never)]
fn plain_rows(bytes: &[u8], delimiter: Delimiter, edges: &mut Vec<[u32; 2]>) -> (usize, u64) {
    let row = |window: &[u8; 20]| {
        let (first, gap) = short_number(window.first_chunk()?)?;
        let (second, length) = short_number(window[gap + 1..].first_chunk()?)?;
        let line_end = match window[gap + 1 + length..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        delimiter.ends_cell(window[gap]).then_some(([first, second], gap + 1 + length + line_end))
    };
    let (mut taken, before) = (0, edges.len());
    while let Some((edge, length)) = bytes[taken..].first_chunk().and_then(row) {
        edges.push(edge);
        taken += length;
    }
    (taken, (edges.len() - before) as u64)
}

/// The number in up to eight leading digits, and their count, unless they are none or start with a 0.
#[inline(always)]
fn short_number(bytes: &[u8; 8]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(*bytes) ^ (EACH * u64::from(b'0'));
    // A byte is a digit if its value is under 10. A carry can reach only bytes after a non-digit.
    let non_digits = (values.wrapping_add(EACH * (128 - 10)) | values) & (EACH * 128);
    let length = non_digits.trailing_zeros() as usize / 8;
    if length == 0 || length > 1 && bytes[0] == b'0' {
        return None;
    }
    let digits = values << (64 - 8 * length);
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000) + (fours >> 32)) as u32, length))
}

/// The N of a comment `# Nodes: N Edges: E`, as SNAP and `grow` write it, if E is still right.
fn declared_nodes(table: &Table, rows: usize) -> Result<Option<u32>> {
    let lines = &table.rows.lines;
    for (line, remark) in &table.remarks {
        let words =
            remark[1..].split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        match words.take(5).collect::<Vec<_>>()[..] {
            [b"Nodes", nodes, b"Edges", edges] if whole(edges) == Some(rows as u64) => {
                return node_count(lines, Some(nodes)).map(Some).map_err(|error| error.on_line(*line));
            }
            [b"Nodes", _, b"Edges", edges] => lines.note(&format!(
                "line {line} declares {} edges and the file has {rows}, so only the nodes in its rows are counted",
                String::from_utf8_lossy(edges)
            )),
            [b"bip", ..] if remark[0] == b'%' => {
                let cause = "this is a two-mode network whose columns number different nodes alike; give the two sets different labels";
                return Err(lines.error_at(Some(*line), cause));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Declared nodes that no edge has get the numbers that are missing, or else no label.
pub(super) fn assemble(naming: Naming, mut edges: Vec<[u32; 2]>, declared: Option<u32>) -> Network {
    let keys = edges.as_flattened_mut();
    let nodes = declared.unwrap_or(0);
    if declared.is_some() && keys.iter().all(|&key| key < nodes) {
        return Network::new(Labels::of_numbers((0..nodes).collect()), edges);
    }
    let mut labels = naming.finish(keys);
    (labels.len()..nodes as usize).for_each(|_| labels.push(b""));
    Network::new(labels, edges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::naming::plain_number;

    #[test]
    fn the_quick_reading_of_a_number_is_the_plain_one() {
        let numbers = ["0", "7", "00", "07", "10", "905", "1234567", "99999999", "09999999", ""];
        for (number, after) in
            itertools::iproduct!(numbers, (0..=255u8).filter(|byte| !byte.is_ascii_digit()))
        {
            let bytes = [number.as_bytes(), &[after], b"\xff9\xff99999"].concat();
            let expected =
                plain_number(number.as_bytes()).map(|value| (value as u32, number.len()));
            assert_eq!(short_number(bytes.first_chunk().unwrap()), expected, "{number} {after}");
        }
    }
}
