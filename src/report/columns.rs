//! Aligned columns of text.

use comfy_table::{CellAlignment, Table, presets};

/// Lays out rows, the first `left` columns flush left and the others flush right.
pub(crate) fn align(rows: impl IntoIterator<Item = Vec<String>>, left: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 1));
        if index >= left {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Lays out rows under a header row.
pub(super) fn with_header(
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    left: usize,
) -> String {
    align(std::iter::once(header).chain(rows), left)
}

/// A row from cells of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
