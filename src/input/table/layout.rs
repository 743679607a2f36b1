//! Where a table's rows begin, and which columns are only an index.

use itertools::Itertools;

use super::names::{self, COUNTS, VALUES, column_named, could_be_name, edge_columns};
use super::preview::{Row, is_number, later, usual_width};
use crate::input::lines::{Lines, whole};
use crate::{Reading, Result};

/// The header is among this many first rows.
pub(super) const MOST_TITLES: usize = 30;

pub(in crate::input) struct Layout {
    pub titles: Vec<Row>,
    pub header: Option<Row>,
    /// The first rows of data.
    pub body: Vec<Row>,
    /// The cells of a row that has none missing.
    pub width: usize,
    /// The first column that is neither empty nor an index.
    pub first_column: usize,
    /// 1 if the header has no cell above the index, as R writes it.
    pub header_shift: usize,
}

impl Layout {
    pub(super) fn new(mut rows: Vec<Row>, reading: &Reading, lines: &Lines) -> Result<Self> {
        let (titles, has_header) = top(&rows, reading);
        let body = rows.split_off(titles + usize::from(has_header));
        let header = if has_header { rows.pop() } else { None };
        let width = body.first().map_or(0, |row| row.width);
        let empty = |&column: &usize| body.iter().all(|row| row.cell(column).is_empty());
        let first_column = (0..width).take_while(empty).count();
        let mut layout = Self { titles: rows, header, body, width, first_column, header_shift: 0 };
        let usual = usual_width(&layout.body);
        if let Some(header) = &layout.header {
            let short = header.width + 1 == usual;
            if short && layout.has_row_names(header, reading, lines)? {
                layout.header_shift = 1;
            }
            let indexed = names::names_index(header.cell(first_column)) && usual > first_column + 1;
            layout.first_column += usize::from(layout.header_shift == 1 || indexed && !short);
            // A header with spaces in its names is split into more cells than it has.
            layout.width = usual;
        } else if reading.columns.is_none() && layout.has_bare_index(lines)? {
            layout.first_column += 1;
        }
        Ok(layout)
    }

    fn first_cells(&self) -> impl Iterator<Item = &[u8]> {
        self.body.iter().map(|row| row.cell(self.first_column))
    }

    /// Whether the first column counts the rows, from 0 or 1.
    fn counts_rows(&self) -> bool {
        [0, 1]
            .into_iter()
            .any(|first| self.first_cells().zip(first..).all(|(cell, n)| whole(cell) == Some(n)))
    }

    /// Under a header that is one short, either the first column or the last has no name.
    fn has_row_names(&self, header: &Row, reading: &Reading, lines: &Lines) -> Result<bool> {
        let last_is_weight = self.body.iter().any(|row| {
            let [before, last] = [header.width - 1, header.width].map(|column| row.cell(column));
            last.starts_with(b"{")
                || is_number(last)
                    && (!is_number(before) || whole(before).is_some() && whole(last).is_none())
        });
        if !self.first_cells().all_unique() || last_is_weight && header.width == 2 {
            return Ok(false);
        }
        let by_number = reading.columns.as_ref().is_some_and(|columns| {
            columns.split(',').all(|column| whole(column.trim().as_bytes()).is_some())
        });
        if by_number || self.counts_rows() || self.body.iter().all(|row| row.first_quoted) {
            return Ok(true);
        }
        Err(lines.error_at(Some(header.line), format!(
            "the header has {} names and the rows have one more cell, so the first may be an index; say which to read with --columns 1,2 or 2,3",
            header.width
        )))
    }

    /// With no header, an index shows only in that it counts the rows. So does the first column of
    /// a weighted path or tree.
    fn has_bare_index(&self, lines: &Lines) -> Result<bool> {
        let (rows, first) = (&self.body, self.first_column);
        if self.width < first + 3 || rows.len() < 3 || !self.counts_rows() {
            return Ok(false);
        }
        let column = |offset: usize| rows.iter().map(move |row| row.cell(first + offset));
        if !column(1).chain(column(2)).any(is_number) {
            return Ok(true);
        }
        let is_path = column(1).zip(column(0).skip(1)).all(|(end, next)| end == next);
        let third_is_like_second =
            column(1).chain(column(2)).map(|cell| whole(cell).is_some()).all_equal();
        if is_path || !third_is_like_second || column(2).all_equal() {
            return Ok(false);
        }
        let cause = "the first column counts the rows, so it may be an index; say which to read with --columns 1,2 or 2,3";
        Err(lines.error_at(Some(rows[0].line), cause))
    }

    /// The column under one of the header's cells.
    pub fn under(&self, cell: usize) -> usize {
        cell + self.header_shift
    }
}

/// How many rows are titles, and whether a header follows them.
fn top(rows: &[Row], reading: &Reading) -> (usize, bool) {
    let width = usual_width(rows);
    let is_table = later(rows).iter().any(|row| row.filled > 1);
    let near_top = &rows[..rows.len().min(MOST_TITLES)];
    // A row of numbers is data, whatever follows it.
    let above_data =
        near_top.iter().take_while(|row| !row.first_two().all(is_number) || row.width == 0).count();
    let named = near_top[..above_data].iter().position(|row| {
        let asked = reading
            .columns
            .iter()
            .flat_map(|columns| columns.split(','))
            .map(|name| names::plain(name.as_bytes()));
        let is_asked = asked
            .filter(|name| whole(name.as_bytes()).is_none())
            .any(|name| column_named(row, &[&name]).is_some());
        let is_histogram = column_named(row, &VALUES).is_some()
            && column_named(row, &COUNTS).is_some()
            && (rows.len() == 1 || later(rows).iter().any(|row| row.first_two().all(is_number)));
        let fits = row.width == width
            || row.width + 1 == width
            || rows.len() == 1
            || rows.iter().any(|other| other.line > row.line && other.width == row.width);
        fits && (is_asked || is_histogram || edge_columns(row).is_some())
    });
    let is_over_index = |row: &Row| row.filled == 2 && width == 2 && row.cell(0).is_empty();
    let is_title = |row: &&Row| row.first_two().count() < 2 && is_table && !is_over_index(row);
    let titles = near_top[..above_data].iter().take_while(is_title).count().min(rows.len() - 1);
    match (reading.header, named) {
        (Some(false), _) => (0, false),
        (_, Some(header)) => (header, true),
        (Some(true), None) => (titles, true),
        (None, None) => unnamed_top(rows, titles, width),
    }
}

/// With no well-known names, a header shows in that it is unlike the rows below it.
fn unnamed_top(rows: &[Row], titles: usize, width: usize) -> (usize, bool) {
    let is_number_column = |column: &usize| {
        let mut cells = later(rows)
            .iter()
            .map(|row| row.cell(*column))
            .filter(|cell| !cell.is_empty())
            .peekable();
        cells.peek().is_some() && cells.all(is_number)
    };
    let numbers = (0..width.min(64)).filter(is_number_column).collect_vec();
    let recurs = |index: usize| {
        let others = || rows[index + 1..].iter().flat_map(|row| row.cells().take(3));
        rows[index].first_two().any(|cell| others().contains(&cell))
    };
    let is_header = |index: usize| {
        let (row, Some(next)) = (&rows[index], rows.get(index + 1)) else { return false };
        let is_indexed = row.cell(0).is_empty()
            && row.filled > 1
            && rows[index + 1..].iter().all(|row| !row.cell(0).is_empty());
        let shift = usize::from(row.width + 1 == width && numbers.first() == Some(&0));
        let mut above_numbers = numbers
            .iter()
            .filter_map(|column| column.checked_sub(shift))
            .map(|column| row.cell(column))
            .filter(|cell| !cell.is_empty())
            .peekable();
        let by_type = above_numbers.peek().is_some()
            && above_numbers.all(could_be_name)
            && !row.first_two().any(is_number);
        let by_type = by_type || shift == 1 && row.first_two().all(could_be_name);
        let like_names = |row: &Row| {
            row.first_two().collect_tuple().is_some_and(|(a, b)| names::read_like_names(a, b))
        };
        let is_data_too = |cell: &[u8]| {
            names::plain(cell).trim_end_matches(char::is_numeric)
                == names::plain(row.cell(0)).trim_end_matches(char::is_numeric)
        };
        let by_words = like_names(row)
            && !like_names(next)
            && !rows[index + 1..].iter().any(|row| is_data_too(row.cell(0)));
        is_indexed || (by_type || by_words) && !recurs(index)
    };
    // Between spaces, a title has several cells too. It is told from a row by their number.
    let is_wordy_title = |&index: &usize| {
        rows[index].filled != width
            && (!numbers.is_empty() || width > 1)
            && !rows[index].first_two().all(is_number)
    };
    let wordy = (titles..rows.len().min(MOST_TITLES)).take_while(is_wordy_title).count();
    match (titles..=titles + wordy).rev().find(|&index| index < rows.len() && is_header(index)) {
        Some(header) => (header, true),
        None => (titles, false),
    }
}
