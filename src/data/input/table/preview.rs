//! The first rows of a table, from which its delimiter and layout are worked out.

use itertools::Itertools;

use super::delimiter;
use super::rows::{Delimiter, Rows, is_comment};
use crate::data::input::lines::Lines;
use crate::{ReadOptions, Result};

pub(super) const MOST_ROWS: usize = 1000;
/// Cells past these are counted, but not kept.
const MOST_CELLS: usize = 256;

pub(in crate::data::input) struct Preview {
    pub delimiter: Delimiter,
    pub comments: bool,
    pub rows: Vec<Row>,
    pub is_whole_file: bool,
}

impl Preview {
    pub fn new(lines: &mut Lines, reading: &ReadOptions) -> Result<Self> {
        let given = reading.delimiter.or(delimiter::announced(lines)?);
        let delimiter = given.map_or_else(|| delimiter::detect(lines, !reading.no_comments), Ok)?;
        Self::with(lines, delimiter, reading)
    }

    pub fn with(lines: &mut Lines, delimiter: Delimiter, reading: &ReadOptions) -> Result<Self> {
        let comments = !reading.no_comments;
        let rows = rows(lines, delimiter, comments, MOST_ROWS)?;
        if rows.is_empty() {
            let cause = "the file starts with only comments and blank lines; if labels start with # or %, pass --no-comments";
            return Err(lines.error_at(None, cause));
        }
        let is_whole_file = lines.is_exhausted() && rows.len() < MOST_ROWS;
        Ok(Self { delimiter, comments, rows, is_whole_file })
    }
}

#[derive(Default)]
pub(in crate::data::input) struct Row {
    pub line: u64,
    cells: Vec<Vec<u8>>,
    /// With and without the empty cells at the end. Both are 0 if the row cannot be split.
    pub width: usize,
    pub filled: usize,
    /// A bit for each of the first 64 cells that was in quotes.
    pub quoted: u64,
}

impl Row {
    /// A copy of the row that has just been split.
    pub(super) fn of(rows: &Rows) -> Self {
        let (line, width, filled) = (rows.lines.number, rows.width(), rows.filled());
        let cells = (0..width.min(MOST_CELLS)).map(|column| rows.cell(column).to_vec()).collect();
        Self { line, cells, width, filled, quoted: rows.quoted }
    }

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
        (0..2).any(|column| self.quoted >> column & 1 == 0 && self.cell(column).contains(&byte))
    }

    pub fn starts_with_two_numbers(&self) -> bool {
        self.first_two().filter(|cell| is_number(cell)).count() == 2
    }
}

/// Any finite number, with a decimal point or comma.
pub(in crate::data::input) fn real(cell: &[u8]) -> Option<f64> {
    str::from_utf8(cell).ok()?.replacen(',', ".", 1).parse().ok().filter(|x: &f64| x.is_finite())
}

pub(in crate::data::input) fn is_number(cell: &[u8]) -> bool {
    real(cell).is_some()
}

/// The first rows that are neither blank nor comments.
pub(super) fn rows(
    lines: &mut Lines,
    by: Delimiter,
    comments: bool,
    most: usize,
) -> Result<Vec<Row>> {
    let (mut rows, mut found) = (Rows::new(lines.preview()?, by), Vec::new());
    while found.len() < most && rows.lines.advance()? {
        match (!comments || !is_comment(rows.lines.line())).then(|| rows.split()) {
            // The delimiter is on trial. If it is right, reading the row for real reports this.
            Some(Err(_)) => found.push(Row { line: rows.lines.number, ..Row::default() }),
            Some(Ok(())) if rows.has_data(comments) => found.push(Row::of(&rows)),
            _ => {}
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
pub(in crate::data::input) fn usual_width(rows: &[Row]) -> usize {
    let counts = later(rows).iter().counts_by(|row| row.width);
    later(rows).iter().map(|row| row.width).max_by_key(|width| counts[width]).unwrap_or(0)
}
