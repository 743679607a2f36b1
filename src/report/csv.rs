//! CSV: one header row, then one row for each degree.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::Series;
use crate::{Devices, Distribution};

#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Whole(u64),
    Real(f64),
}

enum Column<'a> {
    Count(&'a [u64]),
    /// Zero at a degree that does not occur.
    AtDegree(&'a [f64]),
    /// At a degree that does not occur, the value of the next one that does.
    Tail(&'a [f64]),
}

impl Column<'_> {
    /// `next` indexes the first listed degree at or above the row's, and `occurs` says which.
    fn cell(&self, next: usize, occurs: bool) -> Cell {
        match self {
            Self::Count(counts) => Cell::Whole(if occurs { counts[next] } else { 0 }),
            Self::AtDegree(values) => Cell::Real(if occurs { values[next] } else { 0.0 }),
            Self::Tail(values) => Cell::Real(values.get(next).copied().unwrap_or(0.0)),
        }
    }
}

fn columns(distribution: &Distribution) -> Vec<(&'static str, Column<'_>)> {
    let Distribution { count, pk, pk_stderr, ccdf, ccdf_stderr, .. } = distribution;
    let all = [
        ("count", count.as_deref().map(Column::Count)),
        ("pk", Some(Column::AtDegree(pk))),
        ("pk_stderr", pk_stderr.as_deref().map(Column::AtDegree)),
        ("ccdf", Some(Column::Tail(ccdf))),
        ("ccdf_stderr", ccdf_stderr.as_deref().map(Column::Tail)),
    ];
    all.into_iter().filter_map(|(name, column)| Some((name, column?))).collect()
}

/// Several distributions share the rows, and their keys prefix the columns.
pub(super) fn distributions(series: &[Series], out: &mut dyn Write) -> io::Result<()> {
    let columns: Vec<_> = series.iter().map(|one| columns(one.distribution)).collect();
    let mut header = vec!["degree".to_string()];
    for (one, columns) in std::iter::zip(series, &columns) {
        let prefix = if series.len() > 1 { format!("{}_", one.key()) } else { String::new() };
        header.extend(columns.iter().map(|(name, _)| format!("{prefix}{name}")));
    }
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(header).map_err(unwrap_io)?;

    let (mut next, mut row) = (vec![0; series.len()], Vec::new());
    for &degree in series.iter().map(|one| &one.distribution.degree).kmerge().dedup() {
        row.clear();
        row.push(Cell::Whole(degree));
        for (one, columns, next) in itertools::izip!(series, &columns, &mut next) {
            let occurs = one.distribution.degree.get(*next) == Some(&degree);
            row.extend(columns.iter().map(|(_, column)| column.cell(*next, occurs)));
            *next += usize::from(occurs);
        }
        writer.serialize(&row).map_err(unwrap_io)?;
    }
    writer.flush()
}

pub(super) fn devices(devices: &Devices, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let threads = format!("{} threads", devices.threads);
    let rows = [["name", "kind", "api", "driver"], ["CPU", "cpu", devices.simd, &threads]];
    let adapters = devices.adapters.iter().map(|one| [&*one.name, one.kind, one.api, &one.driver]);
    rows.into_iter()
        .chain(adapters)
        .try_for_each(|row| writer.write_record(row))
        .map_err(unwrap_io)?;
    writer.flush()
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn unwrap_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
