//! A list of values, or a histogram of them.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::InputFormat::{self, Edges, Histogram as Counted, Values};
use super::lines::{shown, whole};
use super::table::names::{COUNTS, SHARES, VALUES, plain};
use super::table::{Row, Table, is_number};
use crate::data::histogram::Histogram;
use crate::support::number::{parse_real, parse_whole, short_whole};
use crate::{Count, Error, Result};

/// The largest value, and the most of them. Up to here f64 holds them exactly.
const MOST: u64 = Count::NODES.most;

/// Names for a column that holds each node's degree.
const DEGREES: [&str; 6] = ["degree", "nodedegree", "totaldegree", "degrees", "deg", "k"];

pub(super) const TOTALS: &str = "this looks like a row of totals; remove it";

pub(super) fn is_total(cell: &[u8]) -> bool {
    ["total", "totals", "grandtotal", "sum"].contains(&&*plain(cell))
}

/// The columns of a header such as `degree,count`.
fn histogram_columns(table: &Table) -> Option<[usize; 2]> {
    // Our own CSV has both `nodes` and `count`, and the earlier name wins.
    Some([table.layout.column_named(&VALUES)?, table.layout.column_named(&COUNTS)?])
}

/// The column of degrees in a table of nodes. Beside two other columns, `k` may be an edge's key.
fn degree_column(table: &Table) -> Option<usize> {
    let is_narrow = table.layout.width <= table.layout.first_column + 2;
    table.layout.column_named(&DEGREES[..DEGREES.len() - usize::from(!is_narrow)])
}

fn never_repeats(table: &Table, column: usize) -> bool {
    table.layout.body.iter().map(|row| row.cell(column)).all_unique()
}

/// Whether the header speaks of degrees, and the table has a row for each node or each degree.
pub(super) fn names_degrees(table: &Table) -> bool {
    let layout = &table.layout;
    let columns = || 0..layout.width.min(256);
    let holds_degrees = |column| {
        let is_named = layout.name_of(column).is_some_and(|name| plain(name).contains("degree"));
        (is_named || degree_column(table) == Some(column))
            && layout.body.last().is_some_and(|row| is_number(row.cell(column)))
    };
    // A comment such as `# degree correlated` above an edge list is not a header.
    let is_narrow = layout.header.is_some() && layout.width == layout.first_column + 2;
    layout.named_ends().is_none()
        && columns().any(holds_degrees)
        && (is_narrow || columns().any(|column| never_repeats(table, column)))
}

/// What a table holds, when that may be values, a histogram or edges.
pub(super) fn kind_of(table: &Table) -> Result<InputFormat> {
    let (layout, first) = (&table.layout, table.layout.first_column);
    let asked = table.options.columns.as_ref().map(|columns| columns.split(',').count());
    if asked == Some(1) || asked.is_none() && layout.body.iter().all(|row| row.filled <= first + 1)
    {
        return Ok(Values);
    }
    if layout.named_ends().is_some() {
        return Ok(Edges);
    }
    if let Some(named) = histogram_columns(table)
        && table.asked_columns("two different columns")?.is_none_or(|asked| asked == named)
    {
        return Ok(Counted);
    }
    if asked.is_some() {
        return Ok(Edges);
    }
    let ambiguity = if names_degrees(table) {
        let Some(column) = degree_column(table) else {
            let cause = "no column is named just degree; say which holds the values with ‹columns›";
            return Err(table.rows.lines.error_at(layout.names().map(|row| row.line), cause));
        };
        // Two nodes of a network always have the same degree, and no two rows of a histogram do.
        let is_other_number =
            |other: &usize| *other != column && is_number(layout.body[0].cell(*other));
        match (first..layout.width).find(is_other_number) {
            Some(other) if never_repeats(table, column) => {
                let is_count = layout.column_named(&SHARES) != Some(other)
                    && layout.body.iter().all(|row| whole(row.cell(other)).is_some());
                let [column, other] = [column + 1, other + 1];
                is_count.then(|| format!(
                    "no degree repeats, so this could be a histogram or a list of nodes; pass ‹input-format histogram› ‹columns› {column},{other}, or for a list ‹columns› {column}"
                ))
            }
            _ => return Ok(Values),
        }
    } else {
        ambiguity_of_pairs(&layout.body, first)
    };
    ambiguity.map_or(Ok(Edges), |cause| table.rows.lines.fail_at(layout.body[0].line, cause))
}

/// What else two unnamed columns could be. Unlike most edge lists, a histogram or a table of nodes
/// has a column that never repeats.
fn ambiguity_of_pairs(rows: &[Row], first: usize) -> Option<String> {
    let column = |column: usize| rows.iter().map(move |row| row.cell(column));
    let numbers = |index| column(index).map(whole).collect::<Option<Vec<_>>>();
    let [a, b] = [first + 1, first + 2];
    let seconds = numbers(first + 1).filter(|_| rows.len() > 2)?;
    let Some(firsts) = numbers(first) else {
        let is_named = column(first).all_unique() && !column(first).any(is_number);
        return is_named.then(|| format!(
            "no label of the first column repeats, so this could be a list of values or of edges; pass ‹columns› {b}, or for edges ‹input-format edges›"
        ));
    };
    // Counts and degrees repeat, and the ends of edges in a large network need not.
    let is_varied =
        |ends: &[u64]| rows.len() >= 100 && 10 * ends.iter().unique().count() > 9 * rows.len();
    let is_path = firsts[1..] == seconds[..rows.len() - 1];
    let is_keyed = |keys: &[u64], others: &[u64]| {
        keys.iter().all_unique() && !is_path && !is_tree(keys, others) && !is_varied(others)
    };
    if is_keyed(&firsts, &seconds) {
        return Some(format!(
            "no value of the first column repeats, so this could be a histogram or an edge list; pass ‹input-format histogram› or edges, or ‹columns› {b} if each row is a node and its degree"
        ));
    }
    // `uniq -c` writes each count before its value, and the least value is among the commonest.
    let (value, count) = std::iter::zip(&seconds, &firsts).min()?;
    (is_keyed(&seconds, &firsts) && count > value && !firsts.contains(&0) && !firsts.is_sorted()).then(|| format!(
        "no value of the second column repeats, so this could be counts and their values, or an edge list; pass ‹input-format histogram› ‹columns› {b},{a}, or ‹input-format edges›"
    ))
}

/// A tree also has a row for each node but its root, with an older node beside it.
fn is_tree(nodes: &[u64], parents: &[u64]) -> bool {
    let known: HashSet<_> = nodes.iter().collect();
    std::iter::zip(nodes, parents).all(|(node, parent)| parent < node)
        && parents.iter().filter(|parent| !known.contains(parent)).all_equal()
}

/// The error for a line that starts like a comment and has the cells of a row.
pub(super) fn comment_or_row(table: &Table, comment: &Row) -> Error {
    table.rows.lines.error_at(Some(comment.line), format!(
        "{} could start a comment or a row; pass ‹no-comments› if it is a row, or else remove the line",
        shown(comment.cell(0))
    ))
}

pub(super) fn read(mut table: Table, kind: InputFormat) -> Result<Histogram> {
    let first = table.layout.first_column;
    let picked = match kind {
        Values => table.asked_columns("one column of values")?.map(|[column]| column),
        _ => None,
    };
    let picked =
        picked.or_else(|| degree_column(&table).filter(|_| table.layout.width > first + 1));
    let columns = if kind == Counted {
        let asked = table.asked_columns("two different columns, of values and of their counts")?;
        asked.or_else(|| histogram_columns(&table)).unwrap_or([first, first + 1])
    } else if let Some(column) = picked {
        [column; 2]
    } else if let Some(row) = table.layout.body.iter().find(|row| row.filled > first + 1) {
        let cause = "there is more than one column; say which holds the values with ‹columns›";
        return table.rows.lines.fail_at(row.line, cause);
    } else {
        [first; 2]
    };

    let (mut counts, mut total, mut sum) = (BTreeMap::new(), 0, 0);
    while table.advance()? {
        let lines = &table.rows.lines;
        if kind == Values && picked.is_none() && table.rows.filled() > first + 1 {
            return lines.fail("this row has more than one value");
        }
        table.check_width(columns)?;
        let value = number(&table, columns[0])?;
        let count = if kind == Counted { number(&table, columns[1])? } else { 1 };
        if kind == Counted && counts.contains_key(&value) {
            return lines.fail(format!(
                "the value {value} has a second row, and a histogram has one for each"
            ));
        }
        if value == sum && picked.is_some() && is_total(table.rows.cell(0)) {
            return lines.fail(TOTALS);
        }
        sum = value.saturating_add(sum);
        *counts.entry(value).or_insert(0) += count;
        total += count;
        if total > MOST {
            return lines.fail(format!("the counts pass the limit of {}", short_whole(MOST)));
        }
    }
    // A node's name may start like a comment.
    let is_named = table.layout.body.first().is_some_and(|row| !is_number(row.cell(0)));
    let has_value =
        |row: &&Row| is_named && columns[0] > 0 && whole(row.cell(columns[0])).is_some();
    if let Some(comment) = table.row_like_comments.iter().find(has_value) {
        return Err(comment_or_row(&table, comment));
    }
    if total == 0 {
        return table.rows.lines.fail_at(None, "there are no values");
    }
    Ok(Histogram::of_bins(counts.into_iter().filter(|&(_, count)| count > 0).collect()))
}

pub(super) fn reals(
    mut table: Table,
    what: &str,
    allows: &dyn Fn(f64) -> bool,
    most: usize,
) -> Result<Vec<f64>> {
    let (column, mut values) = (table.layout.first_column, Vec::new());
    while table.advance()? {
        let (cell, lines) = (table.rows.cell(column), &table.rows.lines);
        if table.rows.filled() > column + 1 {
            return lines.fail("there should be one number in each row, with a decimal point");
        }
        if values.len() == most {
            return lines.fail(format!("there are more values than the limit of {most}"));
        }
        let value = str::from_utf8(cell).ok().and_then(parse_real).filter(|&value| allows(value));
        values.push(value.ok_or_else(|| lines.error(format!("{} is not {what}", shown(cell))))?);
    }
    Ok(values)
}

#[inline]
fn number(table: &Table, column: usize) -> Result<u64> {
    let cell = table.rows.cell(column);
    let spelled = || {
        let text = str::from_utf8(cell).ok()?;
        // 1.000 is a thousand in much of the world.
        let is_grouped = text
            .split_once('.')
            .is_some_and(|(start, end)| end == "000" && start.len() <= 3 && start != "0");
        parse_whole(text).filter(|_| !is_grouped)
    };
    whole(cell).or_else(spelled).filter(|&number| number <= MOST).ok_or_else(|| {
        let (cell, most) = (shown(cell), short_whole(MOST));
        let cause = format!("{cell} is not a whole number from 0 to {most} in plain digits");
        table.rows.lines.error(cause)
    })
}
