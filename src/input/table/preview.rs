//! The first rows of a table, from which its delimiter and layout are worked out.

use itertools::Itertools;

use super::rows::{Delimiter, Rows, is_comment};
use crate::Result;
use crate::input::lines::Lines;

const MOST_ROWS: usize = 1000;
/// Cells past these are counted, but not kept.
const MOST_CELLS: usize = 256;

pub(in crate::input) struct Row {
    pub line: u64,
    cells: Vec<Vec<u8>>,
    /// With and without the empty cells at the end. Both are 0 if the row cannot be split.
    pub width: usize,
    pub filled: usize,
    pub first_quoted: bool,
    /// The cells that are in no quotes, by their index.
    bare: Vec<bool>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.iter().map(Vec::as_slice)
    }

    /// The first two cells that are not empty.
    pub fn first_two(&self) -> impl Iterator<Item = &[u8]> {
        self.cells().filter(|cell| !cell.is_empty()).take(2)
    }

    /// Whether one of the first two cells holds this byte outside quotes.
    pub fn starts_with_bare(&self, byte: u8) -> bool {
        std::iter::zip(&self.cells, &self.bare)
            .take(2)
            .any(|(cell, &bare)| bare && cell.contains(&byte))
    }

    pub fn starts_with_two_numbers(&self) -> bool {
        self.first_two().filter(|cell| is_number(cell)).count() == 2
    }
}

/// Any finite number, with a decimal point or comma.
pub(in crate::input) fn is_number(cell: &[u8]) -> bool {
    str::from_utf8(cell)
        .is_ok_and(|text| text.replacen(',', ".", 1).parse().is_ok_and(f64::is_finite))
}

/// The first rows that are neither blank nor comments.
pub(super) fn rows(lines: &mut Lines, delimiter: Delimiter, comments: bool) -> Result<Vec<Row>> {
    let (mut rows, mut found) = (Rows::new(lines.preview()?, delimiter), Vec::new());
    while found.len() < MOST_ROWS && rows.lines.advance()? {
        if comments && is_comment(rows.lines.line()) {
            continue;
        }
        // The delimiter is on trial. If it is the right one, reading the row for real reports this.
        let split = rows.split().is_ok();
        let (width, filled) = if split { (rows.width(), rows.filled()) } else { (0, 0) };
        // A spreadsheet puts a comment in quotes if it holds the delimiter.
        let quoted_comment = comments && filled == 1 && rows.cell(0).starts_with(b"# ");
        if !split || filled > 0 && !quoted_comment {
            let kept = 0..width.min(MOST_CELLS);
            found.push(Row {
                line: rows.lines.number,
                cells: kept.clone().map(|column| rows.cell(column).to_vec()).collect(),
                width,
                filled,
                first_quoted: rows.is_quoted(0),
                bare: kept.map(|column| !rows.is_quoted(column)).collect(),
            });
        }
    }
    Ok(found)
}

/// The later half of the rows, which is clear of titles and the header in all but tiny files.
pub(super) fn later(rows: &[Row]) -> &[Row] {
    &rows[rows.len() / 2..]
}

pub(super) fn most(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// The commonest width of the later rows. A tie goes to the last of them.
pub(super) fn usual_width(rows: &[Row]) -> usize {
    let counts = later(rows).iter().counts_by(|row| row.width);
    later(rows).iter().map(|row| row.width).max_by_key(|width| counts[width]).unwrap_or(0)
}
