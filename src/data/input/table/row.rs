//! A row that has been split into cells and kept, and tests on such rows.

use itertools::Itertools;

#[derive(Default)]
pub struct Row {
    pub line: u64,
    pub(super) cells: Vec<Vec<u8>>,
    /// The cells with and without empty ones at the end. Both are 0 if the row cannot be split.
    pub width: usize,
    pub filled: usize,
    /// A bit for each of the first 64 cells that was in quotes.
    pub quoted: u64,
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
        (0..2).any(|column| self.quoted >> column & 1 == 0 && self.cell(column).contains(&byte))
    }

    pub fn starts_with_two_numbers(&self) -> bool {
        self.first_two().filter(|cell| is_number(cell)).count() == 2
    }
}

/// Any finite number, with a decimal point or comma.
pub fn real(cell: &[u8]) -> Option<f64> {
    str::from_utf8(cell).ok()?.replacen(',', ".", 1).parse().ok().filter(|x: &f64| x.is_finite())
}

pub fn is_number(cell: &[u8]) -> bool {
    real(cell).is_some()
}

/// The later half of the rows, which is clear of titles and the header in all but tiny files.
pub(super) fn later(rows: &[Row]) -> &[Row] {
    &rows[rows.len() / 2..]
}

pub(super) fn most(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// The commonest width of the later rows. A tie goes to the last of them.
pub fn usual_width(rows: &[Row]) -> usize {
    let counts = later(rows).iter().counts_by(|row| row.width);
    later(rows).iter().map(|row| row.width).max_by_key(|width| counts[width]).unwrap_or(0)
}
