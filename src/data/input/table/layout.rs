//! Where a table's rows begin, and which columns are only an index.

use itertools::Itertools;

use super::names::{self, COUNTS, VALUES, column_named, could_be_name, edge_columns};
use super::row::{Row, is_number, later, usual_width};
use crate::data::input::lines::{Lines, whole};
use crate::{ReadOptions, Result};

/// The header is among this many first rows.
pub(super) const MOST_TITLES: usize = 30;

#[derive(Default)]
pub struct Layout {
    pub titles: Vec<Row>,
    pub header: Option<Row>,
    /// The last line of the titles and the header, or 0 if there are none.
    pub last_line_above: u64,
    /// A comment just above the rows that has a word for each column, without its mark.
    pub commented_header: Option<Row>,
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
    pub(super) fn new(mut rows: Vec<Row>, options: &ReadOptions, lines: &Lines) -> Result<Self> {
        let (titles, has_header) = top(&rows, options);
        let body = rows.split_off(titles + usize::from(has_header));
        let header = if has_header { rows.pop() } else { None };
        let width = body.first().map_or(0, |row| row.width);
        let empty = |&column: &usize| body.iter().all(|row| row.cell(column).is_empty());
        let first_column = (0..width).take_while(empty).count();
        let mut layout =
            Self { titles: rows, header, body, width, first_column, ..Self::default() };
        layout.last_line_above =
            layout.header.as_ref().or(layout.titles.last()).map_or(0, |row| row.line);
        let usual = usual_width(&layout.body);
        if let Some(header) = &layout.header {
            let short = header.width + 1 == usual;
            layout.header_shift =
                usize::from(short && layout.has_row_names(header, options, lines)?);
            let indexed = names::names_index(header.cell(first_column)) && usual > first_column + 1;
            layout.first_column += usize::from(layout.header_shift == 1 || indexed && !short);
            // A header with spaces in its names is split into more cells than it has.
            layout.width = usual;
        }
        Ok(layout)
    }

    /// Under a header that is one short, either the first column or the last has no name.
    fn has_row_names(&self, header: &Row, options: &ReadOptions, lines: &Lines) -> Result<bool> {
        let last_is_weight = self.body.iter().any(|row| {
            let [before, last] = [header.width - 1, header.width].map(|column| row.cell(column));
            last.starts_with(b"{")
                || is_number(last)
                    && (!is_number(before) || whole(before).is_some() && whole(last).is_none())
        });
        let first_cells = || self.body.iter().map(|row| row.cell(self.first_column));
        if !first_cells().all_unique() || last_is_weight && header.width == 2 {
            return Ok(false);
        }
        let by_number = options.columns.is_some() && asked_names(options).next().is_none();
        let counts_from =
            |first| first_cells().zip(first..).all(|(cell, n)| whole(cell) == Some(n));
        let is_quoted = self.body.iter().all(|row| row.quoted & 1 == 1);
        if by_number || counts_from(0) || counts_from(1) || is_quoted {
            return Ok(true);
        }
        lines.fail_at(header.line, format!(
            "the header has {} names and the rows have one more cell, so the first may be an index; say which to read with ‹columns› 1,2 or 2,3",
            header.width
        ))
    }

    /// The row that names the columns.
    pub fn names(&self) -> Option<&Row> {
        self.header.as_ref().or(self.commented_header.as_ref())
    }

    pub fn name_of(&self, column: usize) -> Option<&[u8]> {
        Some(self.aligned_names()?.cell(column.checked_sub(self.header_shift)?))
    }

    /// Names with spaces in them are split into more cells than there are columns.
    fn aligned_names(&self) -> Option<&Row> {
        self.names().filter(|row| row.width + self.header_shift <= self.width)
    }

    /// The column with the earliest of these names.
    pub fn column_named(&self, names: &[&str]) -> Option<usize> {
        Some(column_named(self.names()?, names)? + self.header_shift)
    }

    pub fn named_ends(&self) -> Option<[usize; 2]> {
        let row = self.aligned_names()?;
        let lettered = |a, b| Some([column_named(row, &[a])?, column_named(row, &[b])?]);
        let named = edge_columns(row).or(names::paired_columns(row));
        let cells = named.or(lettered("u", "v")).or(lettered("i", "j"))?;
        Some(cells.map(|cell| cell + self.header_shift))
    }
}

/// The columns that `--columns` gives by name.
fn asked_names(options: &ReadOptions) -> impl Iterator<Item = String> {
    let asked = options.columns.iter().flat_map(|columns| columns.split(','));
    asked.map(|name| names::plain(name.as_bytes())).filter(|name| whole(name.as_bytes()).is_none())
}

/// How many rows are titles, and whether a header follows them.
fn top(rows: &[Row], options: &ReadOptions) -> (usize, bool) {
    let width = usual_width(rows);
    let is_table = later(rows).iter().any(|row| row.filled > 1);
    let near_top = &rows[..rows.len().min(MOST_TITLES)];
    // A row of numbers is data, whatever follows it.
    let is_data = |row: &Row| row.width > 0 && row.first_two().all(is_number);
    let above_data = near_top.iter().position(is_data).unwrap_or(near_top.len());
    let named = near_top[..above_data].iter().position(|row| {
        let is_asked = asked_names(options).any(|name| column_named(row, &[&name]).is_some());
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
    match (options.header, named) {
        (Some(false), _) => (0, false),
        (_, Some(header)) => (header, true),
        (Some(true), None) => (titles, true),
        (None, None) => unnamed_top(rows, titles, width),
    }
}

/// Whether some of the cells are not empty, and all of those pass a test.
fn all_filled<'a>(cells: impl Iterator<Item = &'a [u8]>, test: fn(&[u8]) -> bool) -> bool {
    cells.filter(|cell| !cell.is_empty()).map(test).dedup().eq([true])
}

/// With no well-known names, a header shows in that it is unlike the rows below it.
fn unnamed_top(rows: &[Row], titles: usize, width: usize) -> (usize, bool) {
    let is_number_column =
        |&column: &usize| all_filled(later(rows).iter().map(|row| row.cell(column)), is_number);
    let numbers = (0..width.min(64)).filter(is_number_column).collect_vec();
    let recurs = |index: usize| {
        let others = || rows[index + 1..].iter().flat_map(|row| row.cells().take(3));
        rows[index].first_two().any(|cell| others().contains(&cell))
    };
    let is_header = |index: usize| {
        let (row, Some(next)) = (&rows[index], rows.get(index + 1)) else { return false };
        let is_indexed = row.cell(0).is_empty()
            && row.filled > 1
            && (row.cell(1) == b"0" || !row.first_two().all(is_number))
            && rows[index + 1..].iter().all(|row| !row.cell(0).is_empty());
        let shift = usize::from(row.width + 1 == width && numbers.first() == Some(&0));
        let above = numbers.iter().filter_map(|column| Some(row.cell(column.checked_sub(shift)?)));
        let by_type = all_filled(above, could_be_name) && !row.first_two().any(is_number)
            || shift == 1 && row.first_two().all(could_be_name);
        let like_names = |row: &Row| {
            let (a, b) = row.first_two().collect_tuple()?;
            names::read_like_names(a, b).then_some(0).or(names::paired_columns(row).map(|[a, _]| a))
        };
        let stem = |cell: &[u8]| names::plain(cell).trim_end_matches(char::is_numeric).to_owned();
        let by_words = like_names(row).is_some_and(|column| {
            let is_data_too = |other: &Row| stem(other.cell(column)) == stem(row.cell(column));
            like_names(next).is_none() && !rows[index + 1..].iter().any(is_data_too)
        });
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
