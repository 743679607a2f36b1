//! A list of values, or a histogram of them.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::InputFormat::{self, Edges, Histogram as Counted, Values};
use super::lines::{shown, whole};
use super::table::Table;
use super::table::names::{COUNTS, VALUES, column_named};
use crate::histogram::Histogram;
use crate::number::{parse_real, parse_whole, short_whole};
use crate::{Count, Result};

/// The largest value, and the most of them. Up to here f64 holds them exactly.
const MOST: u64 = Count::NODES.most;

/// The columns of a header such as `degree,count`.
fn named_columns(table: &Table) -> Option<[usize; 2]> {
    let header = table.layout.header.as_ref()?;
    // Our own CSV has both `nodes` and `count`, and the earlier name wins.
    Some(
        [column_named(header, &VALUES)?, column_named(header, &COUNTS)?]
            .map(|cell| table.layout.under(cell)),
    )
}

/// What a table holds, when that may be values, a histogram or edges.
pub(super) fn kind_of(table: &Table) -> Result<InputFormat> {
    let (layout, first) = (&table.layout, table.layout.first_column);
    let asked = table.reading.columns.as_ref().map(|columns| columns.split(',').count());
    if let Some(named) = named_columns(table)
        && asked != Some(1)
        && table.asked_columns("two different columns")?.is_none_or(|asked| asked == named)
    {
        return Ok(Counted);
    }
    if asked == Some(1) || asked.is_none() && layout.body.iter().all(|row| row.filled <= first + 1)
    {
        return Ok(Values);
    }
    let pairs: Option<Vec<_>> = layout
        .body
        .iter()
        .map(|row| Some((whole(row.cell(first))?, whole(row.cell(first + 1))?)))
        .collect();
    let is_named = layout.header.as_ref().and_then(super::table::names::edge_columns).is_some();
    let Some(pairs) = pairs.filter(|pairs| pairs.len() > 2 && asked.is_none() && !is_named) else {
        return Ok(Edges);
    };
    // A tree also has a row for each node, but then with an older node or the next one beside it.
    let nodes: HashSet<_> = pairs.iter().map(|pair| pair.0).collect();
    let roots = pairs.iter().map(|pair| pair.1).filter(|other| !nodes.contains(other)).unique();
    let is_tree = pairs.iter().all(|(node, other)| other < node) && roots.count() == 1
        || pairs.array_windows().all(|[a, b]| a.1 == b.0);
    if is_tree || nodes.len() < pairs.len() {
        return Ok(Edges);
    }
    let cause = "no value of the first column repeats, so this could be a histogram or an edge list; pass --input-format histogram or edges";
    Err(table.rows.lines.error_at(Some(layout.body[0].line), cause))
}

pub(super) fn read(mut table: Table, kind: InputFormat) -> Result<Histogram> {
    let first = table.layout.first_column;
    let columns = if kind == Counted {
        let asked = table.asked_columns("two different columns, of values and of their counts")?;
        asked.or_else(|| named_columns(&table)).unwrap_or([first, first + 1])
    } else if let Some([column]) = table.asked_columns("one column of values")? {
        [column; 2]
    } else if let Some(row) = table.layout.body.iter().find(|row| row.filled > first + 1) {
        let cause = "there is more than one column; say which holds the values with --columns";
        return Err(table.rows.lines.error_at(Some(row.line), cause));
    } else {
        [first; 2]
    };

    let (mut counts, mut total) = (BTreeMap::new(), 0);
    while table.advance()? {
        let lines = &table.rows.lines;
        if kind == Values && table.reading.columns.is_none() && table.rows.filled() > first + 1 {
            return Err(lines.error("this row has more than one value"));
        }
        table.check_width(columns)?;
        let value = number(&table, columns[0])?;
        let count = if kind == Counted { number(&table, columns[1])? } else { 1 };
        if kind == Counted && counts.contains_key(&value) {
            return Err(lines.error(format!(
                "the value {value} has a second row, and a histogram has one for each"
            )));
        }
        *counts.entry(value).or_insert(0) += count;
        total += count;
        if total > MOST {
            return Err(lines.error(format!("the counts pass the limit of {}", short_whole(MOST))));
        }
    }
    if total == 0 {
        return Err(table.rows.lines.error_at(None, "there are no values"));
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
            return Err(lines.error("there should be one number in each row, with a decimal point"));
        }
        if values.len() == most {
            return Err(lines.error(format!("there are more values than the limit of {most}")));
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
        let cause = format!(
            "{} is not a whole number from 0 to {} in plain digits",
            shown(cell),
            short_whole(MOST)
        );
        table.rows.lines.error(cause)
    })
}
