//! Which delimiter a table has.

use itertools::Itertools;

use super::names::edge_columns;
use super::preview::{self, MOST_ROWS, Row, later, most, usual_width};
use super::rows::Delimiter::{self, *};
use crate::Result;
use crate::data::input::lines::Lines;

/// Excel's first line, `sep=;`. It is passed over.
pub(super) fn announced(lines: &mut Lines) -> Result<Option<Delimiter>> {
    let byte = match lines.head()? {
        [b's', b'e', b'p', b'=', byte, b'\r' | b'\n', ..] => *byte,
        _ => return Ok(None),
    };
    lines.advance()?;
    Ok([Tab, Semicolon, Comma, Pipe, Space].into_iter().find(|known| known.byte() == byte))
}

pub(super) fn detect(lines: &mut Lines, comments: bool) -> Result<Delimiter> {
    let by_space = preview::rows(lines, Space, comments, MOST_ROWS)?;
    let mut tried = Vec::new();
    for delimiter in [Tab, Semicolon, Comma, Pipe] {
        if !lines.head()?.contains(&delimiter.byte()) {
            continue;
        }
        let rows = preview::rows(lines, delimiter, comments, MOST_ROWS)?;
        let named =
            rows.iter().take(super::layout::MOST_TITLES).any(|row| edge_columns(row).is_some());
        if named && delimiter != Tab {
            return Ok(delimiter);
        }
        // A row that cannot be split is broken whatever the delimiter.
        let share = |rows: &[Row]| {
            let split =
                rows.iter().filter(|row| row.width > 0).map(|row| row.width > 1).collect_vec();
            split.iter().filter(|&&apart| apart).count() as f64 / split.len().max(1) as f64
        };
        let fit = if named { 1.0 } else { share(later(&rows)).max(share(&rows)) };
        if fit >= 0.5 {
            tried.push((fit, delimiter, rows));
        }
    }
    let best = tried.iter().map(|one| one.0).fold(0.0, f64::max);
    let fitting = tried
        .into_iter()
        .filter(|one| one.0 >= best - 0.1)
        .map(|(_, delimiter, rows)| (delimiter, rows))
        .collect_vec();
    let is_numbers = |row: &Row| row.width > 2 && row.cells().skip(1).all(preview::is_number);
    match &fitting[..] {
        [] => Ok(Space),
        // A tab beside a comma, as in "1,\t2", only pads.
        [(Tab, rows), (other, _), ..]
            if most(later(rows), |row| row.cell(0).ends_with(&[other.byte()])) =>
        {
            Ok(*other)
        }
        // The commas are decimal ones.
        [(Semicolon, rows), ..] if later(rows).iter().all(is_numbers) => Ok(Semicolon),
        [(Tab, rows), ..] => Ok(if tabs_only_pad(rows, &by_space) { Space } else { Tab }),
        _ => among_marks(&fitting, &by_space, lines),
    }
}

/// Whether tabs and spaces are mixed, or tabs doubled to line the columns up.
fn tabs_only_pad(by_tab: &[Row], by_space: &[Row]) -> bool {
    if most(later(by_tab), |row| row.starts_with_bare(b' ')) {
        return later(by_space).iter().all(Row::starts_with_two_numbers);
    }
    let first = by_tab.iter().position(|row| row.width > 1).unwrap_or(0);
    let first = if by_space.first().is_some_and(Row::starts_with_two_numbers) { 0 } else { first };
    let even = |rows: &[Row]| rows.iter().map(|row| row.width).all_equal();
    let spaced_labels = by_tab.iter().any(|row| row.width > 1 && row.starts_with_bare(b' '));
    let gaps = by_tab[first..].iter().all(|row| row.cell(1).is_empty());
    !spaced_labels
        && (gaps || !even(&by_tab[first..]))
        && even(by_space.get(first..).unwrap_or_default())
}

/// The right delimiter leaves none of the others in the first two cells.
fn among_marks(
    fitting: &[(Delimiter, Vec<Row>)],
    by_space: &[Row],
    lines: &Lines,
) -> Result<Delimiter> {
    let clear_of = |rows: &[Row], own: Delimiter| {
        let others = || fitting.iter().map(|&(other, _)| other).filter(move |&other| other != own);
        later(rows)
            .iter()
            .all(|row| row.width > 1 && others().all(|other| !row.starts_with_bare(other.byte())))
    };
    let mut rivals = fitting.iter().map(|&(delimiter, _)| delimiter).collect_vec();
    let spaces_fit = usual_width(by_space) > 2
        && clear_of(by_space, Space)
        && later(by_space).iter().map(|row| row.width).all_equal();
    if spaces_fit {
        let plain = |row: &Row| row.starts_with_two_numbers() || row.cell(2).starts_with(b"{");
        if later(by_space).iter().all(plain) {
            return Ok(Space);
        }
        rivals.push(Space);
    } else if let Ok(&only) = rivals.iter().exactly_one() {
        return Ok(only);
    } else if let Ok(&(clear, _)) =
        fitting.iter().filter(|(own, rows)| clear_of(rows, *own)).exactly_one()
    {
        return Ok(clear);
    }
    let rivals = rivals.iter().map(|one| one.name()).join(" or a ");
    let cause = format!("the columns could be apart by a {rivals}; say which with --delimiter");
    Err(lines.error_at(fitting[0].1.first().map(|row| row.line), cause))
}
