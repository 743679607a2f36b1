//! Checks for ambiguous rows, and for tables that may not be edge lists at all.

use hashbrown::HashSet;
use itertools::Itertools;

use super::MANY_ROWS;
use crate::Result;
use crate::data::input::interner::Interner;
use crate::data::input::lines::{shown, whole};
use crate::data::input::table::{Delimiter, Row, Table, is_number, names, real};
use crate::data::input::{lists, unsupported, values};
use crate::support::number::parse_whole;

/// Among numbered nodes, `NA` is a missing value, and `7.0` or `1e+05` is a reformatted number.
pub(super) struct Numbering {
    /// Whether each column holds numbers, apart from missing values and a few stray labels.
    pub numbered: [bool; 2],
    /// Whether any of them is in plain digits. If none is, all are spelled alike.
    has_plain: bool,
}

impl Numbering {
    pub fn new(table: &Table, columns: [usize; 2]) -> Self {
        let body = &table.layout.body;
        let cells = |column: usize| body.iter().map(move |row| row.cell(column));
        let both = || columns.into_iter().flat_map(cells);
        let is_numeric = |cell: &[u8]| whole(cell).or_else(|| respelled(cell)).is_some();
        let is_text = |cell: &&[u8]| !is_numeric(cell) && !names::is_missing(cell);
        let numbered = columns.map(|column| {
            MANY_ROWS * cells(column).filter(is_text).count() <= body.len()
                && both().any(is_numeric)
        });
        Self { numbered, has_plain: both().any(|cell| whole(cell).is_some()) }
    }

    /// Fails if a label of the current row, which is not a plain number, may not be a node.
    #[cold]
    pub fn check_label(&self, table: &Table, columns: [usize; 2], end: usize) -> Result<()> {
        let (column, cell) = (columns[end], table.rows.cell(columns[end]));
        let what = match respelled(cell) {
            _ if table.rows.is_quoted(column) => return Ok(()),
            Some(number) if self.has_plain => format!("node {number} in another spelling"),
            _ if self.numbered[end] && names::is_missing(cell) => "a missing value".into(),
            _ if self.numbered[end] && values::is_total(cell) => "a row of totals".into(),
            _ if self.numbered[end] && is_in_other_digits(cell) => {
                "a number in other digits".into()
            }
            _ => return Ok(()),
        };
        let wide = (table.layout.width > 2)
            .then(|| format!(". If column {} holds no nodes, pass ‹columns›", column + 1));
        let advice = "correct it, or put it in quotes if it is a label";
        let cause = format!("{} could be {what}; {advice}", shown(cell));
        table.rows.lines.fail(cause + &wide.unwrap_or_default())
    }
}

fn respelled(cell: &[u8]) -> Option<u64> {
    memchr::memchr2(b'.', b'+', cell).and_then(|_| parse_whole(str::from_utf8(cell).ok()?))
}

fn is_in_other_digits(cell: &[u8]) -> bool {
    !cell.is_ascii() && str::from_utf8(cell).is_ok_and(|text| text.chars().all(char::is_numeric))
}

/// Fails if the table holds something other than edges, whichever columns are read.
pub(super) fn check_table(table: &Table) -> Result<()> {
    let (layout, body) = (&table.layout, &table.layout.body);
    let Some(first) = body.first().filter(|_| layout.named_ends().is_none()) else { return Ok(()) };
    let is_open = |cell: &[u8]| matches!(cell, [b'(' | b'[', .., last] if !b")]".contains(last));
    let is_size = first.cells().all(|cell| whole(cell).is_some())
        && layout.header.is_none()
        && table.options.header.is_none()
        && body.len() > 4
        && body[1..].iter().all(|row| row.filled == body[1].filled && row.filled != first.filled);
    let is_bit = |cell: &[u8]| real(cell).is_some_and(|x| x == 0.0 || x == 1.0);
    let is_binary = body.len() > 3
        && body
            .iter()
            .all(|row| row.filled > 2 && row.cells().take(row.filled).skip(1).all(is_bit))
        && body.iter().map(|row| row.cell(2)).unique().count() > 1;
    let cause = if is_distribution(table) {
        "this looks like a distribution, and not like edges; fit takes a graph, a list of degrees, or the columns degree,count"
    } else if table.options.input_format.is_none() && is_node_table(table) {
        "this looks like a table of nodes or of degrees, and not like edges; fit reads a column of degrees"
    } else if body.iter().all(|row| is_open(row.cell(layout.first_column))) {
        "a bracket opens in the first label and does not close there; remove the brackets, or put quotes around each label"
    } else if is_binary {
        "this looks like an incidence matrix, or an adjacency matrix that is not square or has a wrong cell; save it as an edge list"
    } else if is_labelled_matrix(table) {
        "this looks like an adjacency matrix, which has its labels first and a number in every other cell"
    } else if body.len() == 1 && first.filled > 2 && names::paired_columns(first).is_some() {
        "there is a header, and no edge"
    } else if is_size && first.filled > 1 && body[1].filled > 1 {
        "this row could be an edge, or the size of the network; pass ‹header› yes or no"
    } else {
        return Ok(());
    };
    table.rows.lines.fail_at(first.line, cause)
}

/// Whether degrees stand beside their shares, by the header or by the values.
fn is_distribution(table: &Table) -> bool {
    let (layout, first) = (&table.layout, table.layout.first_column);
    let is_named = layout.column_named(&names::VALUES) == Some(first)
        && layout.column_named(&names::SHARES).is_some();
    let share = |row: &Row| real(row.cell(first + 1)).filter(|x| (0.0..=1.0).contains(x));
    is_named
        || layout.body.iter().all(|row| whole(row.cell(first)).is_some() && share(row).is_some())
            && layout.body.iter().filter_map(share).any(|share| share.fract() > 0.0)
}

/// Whether one column holds several of the header's names.
fn is_labelled_matrix(table: &Table) -> bool {
    let Some(header) = &table.layout.header else { return false };
    let names: HashSet<_> =
        header.cells().filter(|name| !name.is_empty() && !is_number(name)).collect();
    (0..header.cells().count()).any(|column| {
        let cells = table.layout.body.iter().map(|row| row.cell(column));
        cells.filter(|cell| names.contains(cell)).unique().count() > 2
    })
}

/// Whether the header is that of a histogram, or of a table with a row for each node.
fn is_node_table(table: &Table) -> bool {
    let layout = &table.layout;
    let place = |names| layout.column_named(names);
    let is_labelled = place(&["id"]).is_some_and(|id| {
        place(&["label", "name"]).is_some_and(|label| id.max(label) == layout.first_column + 1)
            && layout.body.iter().map(|row| row.cell(id)).all_unique()
    });
    is_labelled && layout.width <= layout.first_column + 3 || values::names_degrees(table)
}

/// Fails if the cells of the chosen columns may not be single nodes.
pub(super) fn check_first_rows(table: &Table, columns: [usize; 2]) -> Result<()> {
    let (body, lines) = (&table.layout.body, &table.rows.lines);
    if table.options.input_format.is_none() && lists::has_lists_in_cells(body, columns) {
        let advice = match table.layout.width {
            2 => "pass ‹input-format adjlist›, or edges if each is one label",
            _ => "put one edge in each row, or pass ‹input-format edges› if each is one label",
        };
        let column = columns[1] + 1;
        let cause = format!("the cells of column {column} look like lists of neighbours; {advice}");
        return lines.fail_at(body[0].line, cause);
    }
    if let [.., before, last] = &body[..]
        && values::is_total(last.cell(0))
        && is_number(before.cell(0))
    {
        return lines.fail_at(last.line, values::TOTALS);
    }
    // R puts every label in quotes, and writes a missing one as NA without them.
    let is_bare = |(row, column): &(&Row, usize)| row.quoted.unbounded_shr(*column as u32) & 1 == 0;
    let bare = body.iter().cartesian_product(columns).filter(is_bare).collect_vec();
    if let Some((row, _)) = bare.first()
        && bare.len() < body.len()
        && bare.iter().all(|(row, column)| row.cell(*column) == b"NA")
    {
        let cause =
            "'NA' could be a missing value; correct it, or put it in quotes if it is a label";
        return lines.fail_at(row.line, cause);
    }
    Ok(())
}

/// Fails if a line that was skipped as a comment may be a row, as `#rust,#go` or `% Arabica,bob` may.
pub(super) fn check_comments(
    table: &Table,
    columns: [usize; 2],
    interner: &Interner,
) -> Result<()> {
    let (layout, lines) = (&table.layout, &table.rows.lines);
    let is_node = |cell: &[u8]| interner.find_text(cell).is_some();
    let among_numbers = !layout.body.is_empty()
        && layout.body.iter().all(|row| columns.iter().all(|&column| is_number(row.cell(column))));
    let is_phrase = |cell: &[u8]| cell.contains(&b' ');
    let labels_may_be_phrases = table.rows.delimiter == Delimiter::Tab
        || layout.body.iter().any(|row| columns.iter().any(|&column| is_phrase(row.cell(column))));
    for comment in &table.row_like_comments {
        let is_above = layout.header.is_none() && comment.line < layout.body[0].line;
        if comment.filled == 1 {
            // The start of a file shows TGF only if its nodes are few.
            let ids = layout.body.iter().map(|row| row.cell(0));
            let is_late = layout.body.last().is_some_and(|row| row.line < comment.line);
            if is_late && table.preamble.is_empty() && ids.clone().all_unique() {
                return lines.fail_at(comment.line, unsupported::refusal(unsupported::TGF));
            }
            continue;
        }
        let start = comment.cell(0);
        let is_tag =
            start.get(1).is_some_and(|&byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let names_node = comment.cells().any(is_node);
        let is_header = layout.names().is_some_and(|row| row.line == comment.line);
        let could_be_row = match is_tag {
            true if is_header => names_node || comment.cell(1).starts_with(&start[..1]),
            true => !(is_above && names::read_like_names(start, comment.cell(1))),
            false => {
                // A row that was turned into a comment starts with a node. Prose has several words.
                let is_disabled = start.get(1..).is_some_and(|rest| is_node(rest.trim_ascii()));
                let is_prose =
                    is_above || !labels_may_be_phrases && comment.cells().skip(1).any(is_phrase);
                table.rows.delimiter != Delimiter::Space
                    && !is_disabled
                    && (names_node || !is_prose)
            }
        };
        if could_be_row && !among_numbers {
            return Err(values::comment_or_row(table, comment));
        }
    }
    Ok(())
}

pub(super) fn check_all_rows(
    table: &Table,
    columns: [usize; 2],
    interner: &Interner,
    edges: &[[u32; 2]],
) -> Result<()> {
    let (layout, lines) = (&table.layout, &table.rows.lines);
    let is_node = |cell: &[u8]| interner.find_text(cell).is_some();
    for title in &layout.titles {
        if title.width == layout.width && title.first_two().all(is_node)
            || title.filled == 1 && is_node(title.cell(0))
        {
            let cause = "this line could be a title or a row, as it names nodes; put # before it, or correct it";
            return lines.fail_at(title.line, cause);
        }
    }
    match (&layout.header, layout.body.first()) {
        _ if table.options.header.is_some() => Ok(()),
        (Some(header), _) => {
            let names =
                columns.map(|column| header.cell(column.saturating_sub(layout.header_shift)));
            let Some(name) = names.into_iter().find(|name| is_node(name)).map(shown) else {
                return Ok(());
            };
            lines.fail_at(header.line, format!("{name} names a column here and a node further down; remove a repeated header, or pass ‹header› yes or no"))
        }
        (None, Some(first)) if edges.len() >= MANY_ROWS => {
            let cells = columns.map(|column| first.cell(column));
            let cause = if gives_size(first, edges) {
                "this row could be an edge, or the numbers of nodes and edges"
            } else if stands_alone(cells, interner, edges) {
                "this row could be a header or an edge, as no other row has its labels"
            } else {
                return Ok(());
            };
            lines.fail_at(first.line, format!("{cause}; pass ‹header› yes or no"))
        }
        _ => Ok(()),
    }
}

/// Whether the first row is `N E` or `N N E` for the rows after it.
fn gives_size(first: &Row, edges: &[[u32; 2]]) -> bool {
    let highest = || edges[1..].as_flattened().iter().max().map_or(0, |&key| u64::from(key));
    let is_count = |column| whole(first.cell(column)) == Some(edges.len() as u64 - 1);
    (is_count(1) || is_count(2) && first.cell(0) == first.cell(1))
        && whole(first.cell(0)).is_some_and(|nodes| (highest()..=highest() + 1).contains(&nodes))
}

/// Whether the first row is two words that occur in no other row, in a file where that is unusual.
fn stands_alone(cells: [&[u8]; 2], interner: &Interner, edges: &[[u32; 2]]) -> bool {
    let is_word = |cell: &&[u8]| cell.len() > 1 && !is_number(cell);
    if !cells.iter().all(is_word)
        || edges[1..].as_flattened().iter().any(|key| edges[0].contains(key))
    {
        return false;
    }
    let rows_of = edges.as_flattened().iter().counts();
    let lone_pairs = edges.iter().filter(|edge| edge.iter().all(|key| rows_of[key] == 1)).count();
    interner.text_count() > 1 && lone_pairs * MANY_ROWS <= edges.len()
}
