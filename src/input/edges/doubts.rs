//! Signs that a table is not the edge list that it was read as.

use itertools::Itertools;

use crate::Result;
use crate::input::lines::{shown, whole};
use crate::input::naming::Naming;
use crate::input::table::{Row, Table, is_number, names};
use crate::number::{parse_real, parse_whole};

/// A coincidence among this many rows is rare enough to ask about.
const MANY_ROWS: usize = 8;

/// Whether each of the columns holds plain numbers, but for a slip or two.
pub(super) fn numbered(table: &Table, columns: [usize; 2]) -> [bool; 2] {
    let body = &table.layout.body;
    let others = |column| body.iter().filter(|row| whole(row.cell(column)).is_none()).count();
    columns.map(|column| body.len() >= MANY_ROWS && MANY_ROWS * others(column) <= body.len())
}

/// Among numbered nodes, `NA` is a gap, and `7.0` or `1e+05` a number that a program has respelled.
#[cold]
pub(super) fn about_odd_label(
    table: &Table,
    column: usize,
    in_numbered_column: bool,
) -> Result<()> {
    let cell = table.rows.cell(column);
    let what = match str::from_utf8(cell).ok().and_then(parse_whole) {
        _ if table.rows.is_quoted(column) => return Ok(()),
        Some(number) if cell.contains(&b'.') || cell.contains(&b'+') => {
            format!("node {number} in another spelling")
        }
        _ if in_numbered_column && names::is_missing(cell) => "a missing value".into(),
        _ => return Ok(()),
    };
    let wide = if table.layout.width > 2 {
        format!(". If column {} holds no nodes, pass --columns", column + 1)
    } else {
        String::new()
    };
    Err(table.rows.lines.error(format!(
        "{} could be {what}; mend it, or put it in quotes if it is a label{wide}",
        shown(cell)
    )))
}

pub(super) fn about_first_rows(table: &Table, columns: [usize; 2]) -> Result<()> {
    let body = &table.layout.body;
    let Some(first) = body.first().filter(|_| table.reading.columns.is_none()) else {
        return Ok(());
    };
    let all = |test: &dyn Fn([&[u8]; 2]) -> bool| {
        body.iter().all(|row| test(columns.map(|column| row.cell(column))))
    };
    let is_bit = |cell: &[u8]| {
        str::from_utf8(cell).is_ok_and(|text| text.parse().is_ok_and(|x: f64| x == 0.0 || x == 1.0))
    };
    let is_open = |cell: &[u8]| matches!(cell, [b'(' | b'[', .., last] if !b")]".contains(last));
    let is_square = body.len() > 2 && table.layout.width == table.layout.first_column + body.len();
    let cause = if all(&|[_, second]| [&b"->"[..], b"--", b"-", b"<->", b"=>"].contains(&second))
        && first.width > 2
    {
        "the second column is an arrow; pass --columns 1,3"
    } else if is_distribution(table, columns) {
        "this looks like a distribution, and not like edges; fit takes a graph, a list of degrees, or the columns degree,count. If these are edges, pass --columns 1,2"
    } else if all(&|[first, _]| is_open(first)) {
        "a bracket opens in the first label and does not close there; remove the brackets, or put quotes around each label"
    } else if (is_square || body.len() >= MANY_ROWS && first.width > 3)
        && all(&|cells| cells.into_iter().all(is_bit))
        || is_square
            && body.len() > 4
            && body.iter().all(|row| row.cells().skip(table.layout.first_column).all(is_number))
            && is_symmetric(body, table.layout.first_column)
    {
        "this looks like an adjacency matrix; save it as an edge list or as Matrix Market, or pass --columns 1,2"
    } else {
        return Ok(());
    };
    Err(table.rows.lines.error_at(Some(first.line), cause))
}

/// Whether degrees stand beside their shares, by the header or by the values.
fn is_distribution(table: &Table, [first, second]: [usize; 2]) -> bool {
    let (layout, is_share) = (&table.layout, |x: f64| (0.0..=1.0).contains(&x));
    let is_named = layout.header.as_ref().is_some_and(|header| {
        let place = |known| names::column_named(header, known).map(|cell| layout.under(cell));
        place(&names::VALUES) == Some(first) && place(&names::SHARES).is_some()
    });
    let real = |row: &Row| str::from_utf8(row.cell(second)).ok().and_then(parse_real);
    is_named
        || layout
            .body
            .iter()
            .all(|row| whole(row.cell(first)).is_some() && real(row).is_some_and(is_share))
            && layout.body.iter().filter_map(real).any(|share| share.fract() > 0.0)
}

fn is_symmetric(rows: &[Row], first: usize) -> bool {
    (0..rows.len().min(64))
        .array_combinations()
        .all(|[a, b]| rows[a].cell(first + b) == rows[b].cell(first + a))
}

pub(super) fn about_all_rows(
    table: &Table,
    columns: [usize; 2],
    naming: &Naming,
    edges: &[[u32; 2]],
) -> Result<()> {
    let (layout, lines) = (&table.layout, &table.rows.lines);
    let is_node = |cell: &[u8]| naming.find_text(cell).is_some();
    for title in &layout.titles {
        if title.width == layout.width && title.first_two().all(is_node)
            || title.filled == 1 && is_node(title.cell(0))
        {
            let cause = "this line could be a title or a row, as it names nodes; put # before it, or mend it";
            return Err(lines.error_at(Some(title.line), cause));
        }
    }
    match (&layout.header, layout.body.first()) {
        _ if table.reading.header.is_some() => Ok(()),
        (Some(header), _) => {
            let mut names = columns
                .iter()
                .map(|column| header.cell(column.saturating_sub(layout.header_shift)));
            names.find(|name| is_node(name)).map_or(Ok(()), |name| {
                Err(lines.error_at(Some(header.line), format!(
                    "{} names a column here and a node further down; remove a repeated header, or pass --header yes or no",
                    shown(name)
                )))
            })
        }
        (None, Some(first)) if edges.len() >= MANY_ROWS => {
            let cells = columns.map(|column| first.cell(column));
            let cause = if gives_size(cells, edges) {
                "this row could be an edge, or the numbers of nodes and edges"
            } else if stands_alone(cells, naming, edges) {
                "this row could be a header or an edge, as no other row has its labels"
            } else {
                return Ok(());
            };
            Err(lines.error_at(Some(first.line), format!("{cause}; pass --header yes or no")))
        }
        _ => Ok(()),
    }
}

/// Whether the first row is `N E` for the rows after it.
fn gives_size([nodes, rows]: [&[u8]; 2], edges: &[[u32; 2]]) -> bool {
    let highest = || edges[1..].as_flattened().iter().max().map_or(0, |&key| u64::from(key));
    whole(rows) == Some(edges.len() as u64 - 1)
        && whole(nodes).is_some_and(|nodes| (highest()..=highest() + 1).contains(&nodes))
}

/// Whether the first row is two words that meet no other row, in a file where that is unusual.
fn stands_alone(cells: [&[u8]; 2], naming: &Naming, edges: &[[u32; 2]]) -> bool {
    let is_word = |cell: &&[u8]| cell.len() > 1 && !is_number(cell);
    if !cells.iter().all(is_word)
        || edges[1..].as_flattened().iter().any(|key| edges[0].contains(key))
    {
        return false;
    }
    let rows_of = edges.as_flattened().iter().counts();
    let lone_pairs = edges.iter().filter(|edge| edge.iter().all(|key| rows_of[key] == 1)).count();
    naming.text_count() > 1 && lone_pairs * MANY_ROWS <= edges.len()
}
