//! A small log-log plot of CCDFs in plain characters, which tell the curves apart without colour.

use itertools::Itertools;

use super::series::{Description, Series, degree_range, range_setting};
use crate::support::number::significant;

const WIDTH: usize = 64;
const HEIGHT: usize = 13;

fn mark(description: Description) -> char {
    match description {
        Description::Continuum | Description::Fitted => 'x',
        Description::Exact | Description::Observed => 'o',
        Description::Rate => '.',
        Description::UserFormula => '+',
    }
}

/// Returns `None` if there are fewer than two positive degrees to draw.
pub(super) fn ccdfs(series: &[Series]) -> Option<String> {
    let (least, largest) = degree_range(series);
    let least = least.max(1);
    if largest <= least {
        return None;
    }
    let lowest =
        range_setting(series).filter_map(|one| one.ccdf.last().copied()).fold(1.0, f64::min);
    // Whole rows to a decade, or whole decades to a row, so that the labels are powers of ten.
    let decades = (-lowest.log10()).ceil().max(1.0) as usize;
    let (rows_per_label, decades_per_label) = match (HEIGHT - 1) / decades {
        0 | 1 => (2, decades.div_ceil((HEIGHT - 1) / 2)),
        rows => (rows, 1),
    };
    let rows = decades.div_ceil(decades_per_label) * rows_per_label + 1;
    let column_of = |degree: u64| {
        let share = (degree as f64 / least as f64).ln() / (largest as f64 / least as f64).ln();
        (share * (WIDTH - 1) as f64).round() as usize
    };
    let degree_at = |column: usize| {
        let share = column as f64 / (WIDTH - 1) as f64;
        (least as f64 * (largest as f64 / least as f64).powf(share)).round() as u64
    };

    let mut grid = vec![[' '; WIDTH]; rows];
    // Series are drawn last to first, so that measured points end up on top.
    for one in series.iter().rev().sorted_by_key(|one| mark(one.description) == 'o') {
        for degree in (0..WIDTH).map(degree_at).dedup() {
            let depth = -one.distribution.ccdf_at(degree).log10() / decades_per_label as f64;
            if let Some(row) = grid.get_mut((depth * rows_per_label as f64).round() as usize) {
                row[column_of(degree)] = mark(one.description);
            }
        }
    }

    let key = series.iter().map(|one| format!("{} {}", mark(one.description), one.label));
    let mut lines = vec![format!("  P(K >= k), log-log:  {}", key.format("   "))];
    for (index, row) in grid.iter().enumerate() {
        let label = match index / rows_per_label * decades_per_label {
            _ if index % rows_per_label != 0 => String::new(),
            0 => "1".into(),
            exponent => format!("1e-{exponent}"),
        };
        lines.push(format!("{label:>8} |{}", String::from_iter(row).trim_end()));
    }
    let label = |degree: u64| significant(degree as f64, if degree < 10_000_000 { 1 } else { 2 });
    let mut axis = String::new();
    for degree in
        [0, WIDTH / 4, WIDTH / 2, 3 * WIDTH / 4, WIDTH - 1].map(degree_at).into_iter().dedup()
    {
        if axis.is_empty() || axis.len() < column_of(degree) {
            axis = format!("{axis:<width$}{}", label(degree), width = column_of(degree));
        }
    }
    lines.extend([format!("{:>8} +{}", "", "-".repeat(WIDTH)), format!("{:>8}  {axis}", "k")]);
    Some(lines.join("\n"))
}
