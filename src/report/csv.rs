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
    rows(&series.iter().map(|one| one.distribution).collect_vec(), None, &[], &mut writer)?;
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
        rows(&[distribution], *nodes, &cells, &mut writer)?;
    }
    writer.flush()
}

fn with_header(names: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<Writer<'_>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(names).map_err(unwrap_io)?;
    Ok(writer)
}

fn rows(
    distributions: &[&Distribution],
    nodes: Option<u64>,
    constants: &[Cell],
    writer: &mut Writer,
) -> io::Result<()> {
    let columns: Vec<_> = distributions.iter().map(|one| columns(one)).collect();
    let (mut next, mut row) = (vec![0; distributions.len()], Vec::new());
    for &degree in distributions.iter().map(|one| &one.degree).kmerge().dedup() {
        row.clear();
        row.extend(nodes.into_iter().chain([degree]).map(Cell::Whole));
        for (one, columns, next) in itertools::izip!(distributions, &columns, &mut next) {
            let occurs = one.degree.get(*next) == Some(&degree);
            row.extend(columns.iter().map(|(_, column)| column.cell(*next, occurs)));
            *next += usize::from(occurs);
        }
        row.extend_from_slice(constants);
        writer.serialize(&row).map_err(unwrap_io)?;
    }
    Ok(())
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
