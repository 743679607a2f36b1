//! CSV: one header row, then one row for each degree.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::series::{Series, by_size};
use crate::{Devices, Distribution, MeasureSpread, Record, Value};

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Cell {
    Whole(u64),
    Real(f64),
    Constant(Option<Value>),
    Text(String),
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

type Writer<'a> = csv::Writer<&'a mut dyn Write>;

/// Several distributions share the rows, and their keys prefix the columns.
pub(crate) fn side_by_side(series: &[Series], out: &mut dyn Write) -> io::Result<()> {
    let names = |one: &Series| {
        columns(one.distribution)
            .into_iter()
            .map(|(name, _)| format!("{}_{name}", one.key()))
            .collect_vec()
    };
    let mut writer =
        with_header(["degree".into()].into_iter().chain(series.iter().flat_map(names)), out)?;
    rows(&series.iter().map(|one| whole(one.distribution)).collect_vec(), &[], &[], &mut writer)?;
    writer.flush()
}

/// Values of the whole distribution, by name. Each is a column that repeats it in every row.
type Constants = Vec<(String, Option<f64>)>;

/// With snapshots, one size after another, and the size in the first column.
pub(crate) fn by_degree(record: &Record<Distribution>, out: &mut dyn Write) -> io::Result<()> {
    let of_measure = |one: &MeasureSpread| {
        let values =
            one.spread.map_or([None; 3], |spread| [Some(spread.mean), spread.sd, spread.stderr]);
        std::iter::zip(["mean", "sd", "stderr"].map(|part| format!("{}_{part}", one.key)), values)
    };
    let sized = !record.result.snapshots.is_empty();
    let blocks = by_size(record).map(|(nodes, one)| {
        (sized.then_some(nodes), one, one.measures.iter().flat_map(of_measure).collect())
    });
    stacked(blocks.collect(), out)
}

pub(crate) fn with_constants(
    distribution: &Distribution,
    constants: Constants,
    out: &mut dyn Write,
) -> io::Result<()> {
    stacked(vec![(None, distribution, constants)], out)
}

fn stacked(
    blocks: Vec<(Option<u64>, &Distribution, Constants)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (nodes, first, constants) = &blocks[0];
    let names = nodes
        .map(|_| "nodes")
        .into_iter()
        .chain(["degree"])
        .chain(columns(first).into_iter().map(|(name, _)| name));
    let mut writer = with_header(
        names.map(String::from).chain(constants.iter().map(|(name, _)| name.clone())),
        out,
    )?;
    for (nodes, distribution, constants) in &blocks {
        let cells = constants
            .iter()
            .map(|(_, value)| Cell::Constant(value.map(Value::Number)))
            .collect_vec();
        rows(&[whole(distribution)], nodes.map(Cell::Whole).as_slice(), &cells, &mut writer)?;
    }
    writer.flush()
}

fn with_header(names: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<Writer<'_>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(names).map_err(unwrap_io)?;
    Ok(writer)
}

/// A distribution, and the columns to write of it. One that it lacks stays empty.
type Part<'a> = (&'a Distribution, Vec<Option<Column<'a>>>);

fn whole(distribution: &Distribution) -> Part<'_> {
    (distribution, columns(distribution).into_iter().map(|(_, column)| Some(column)).collect())
}

fn rows(parts: &[Part], before: &[Cell], after: &[Cell], writer: &mut Writer) -> io::Result<()> {
    let (mut next, mut row) = (vec![0; parts.len()], before.to_vec());
    for &degree in parts.iter().map(|(one, _)| &one.degree).kmerge().dedup() {
        row.truncate(before.len());
        row.push(Cell::Whole(degree));
        for ((one, columns), next) in parts.iter().zip(&mut next) {
            let occurs = one.degree.get(*next) == Some(&degree);
            row.extend(columns.iter().map(|column| {
                column.as_ref().map_or(Cell::Constant(None), |column| column.cell(*next, occurs))
            }));
            *next += usize::from(occurs);
        }
        row.extend_from_slice(after);
        writer.serialize(&row).map_err(unwrap_io)?;
    }
    Ok(())
}

/// Text that a spreadsheet will not run. Where a semicolon or a tab could end a cell there, the row's
/// text is put in quotes.
fn cells<'a>(values: &[serde_json::Value], out: &'a mut dyn Write) -> (Vec<Cell>, Writer<'a>) {
    let cell = |value: &serde_json::Value| match (value.as_str(), value.as_u64()) {
        (Some(text), _) => {
            Cell::Text(String::from_utf8_lossy(&super::nodes::as_text(text.as_bytes())).into())
        }
        (_, Some(whole)) => Cell::Whole(whole),
        _ => Cell::Constant(value.as_f64().map(Value::Number)),
    };
    let is_risky =
        values.iter().filter_map(|value| value.as_str()).any(|text| text.contains([';', '\t']));
    let style = if is_risky { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    (
        values.iter().map(cell).collect(),
        csv::WriterBuilder::new().has_headers(false).quote_style(style).from_writer(out),
    )
}

pub(crate) fn row(values: &[serde_json::Value], out: &mut dyn Write) -> io::Result<()> {
    let (cells, mut writer) = cells(values, out);
    writer.serialize(cells).map_err(unwrap_io)?;
    writer.flush()
}

pub(crate) fn table(rows: &[Vec<serde_json::Value>], out: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    rows.iter().try_for_each(|values| row(values, &mut text))?;
    out.write_all(&text)
}

/// A row for each degree: the labels, the degree, and these columns of each distribution.
pub(crate) fn labelled(
    labels: &[serde_json::Value],
    parts: &[(Option<&Distribution>, &[&str])],
    out: &mut dyn Write,
) -> io::Result<()> {
    let ((labels, mut writer), none) = (cells(labels, out), Distribution::default());
    let parts = parts.iter().map(|&(distribution, names)| {
        let mut all = distribution.map(columns).unwrap_or_default();
        let take = |name| Some(all.swap_remove(all.iter().position(|(own, _)| own == name)?).1);
        (distribution.unwrap_or(&none), names.iter().map(take).collect())
    });
    rows(&parts.collect_vec(), &labels, &[], &mut writer)?;
    writer.flush()
}

/// One row for each record, under its fields' names.
pub(crate) fn records(records: &[impl Serialize], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    records.iter().try_for_each(|record| writer.serialize(record)).map_err(unwrap_io)?;
    writer.flush()
}

pub(crate) fn devices(devices: &Devices, out: &mut dyn Write) -> io::Result<()> {
    let threads = format!("{} threads", devices.threads);
    let rows = [["name", "kind", "api", "driver"], ["CPU", "cpu", devices.simd, &threads]];
    let adapters = devices.adapters.iter().map(|one| [&*one.name, one.kind, one.api, &one.driver]);
    records(&rows.into_iter().chain(adapters).collect_vec(), out)
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn unwrap_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
