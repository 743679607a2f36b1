//! CSV: one header row, then one row for each degree.

use core::fmt::NumBuffer;
use std::io::{self, Write};

use csv::QuoteStyle;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::series::{Series, by_size};
use crate::{Devices, Distribution, MeasureSpread, Record, Value};

/// Numbers need no quoting, so rows of them skip the CSV writer, which would double their cost.
#[derive(Default)]
struct Line(Vec<u8>);

impl Line {
    fn whole(&mut self, whole: u64) {
        self.cell(whole.format_into(&mut NumBuffer::new()));
    }

    /// A value that is not defined leaves its cell empty.
    fn real(&mut self, real: f64) {
        let mut digits = ryu::Buffer::new();
        self.cell(if real.is_finite() { digits.format_finite(real) } else { "" });
    }

    /// A whole number has no decimal point here.
    fn constant(&mut self, value: Option<f64>) {
        match value.map(|value| json!(Value::Number(value))) {
            Some(number) if number.is_f64() => self.real(number.as_f64().unwrap_or_default()),
            Some(number) if number.is_number() => self.cell(&number.to_string()),
            _ => self.cell(""),
        }
    }

    /// Writes text so that a spreadsheet will not run it as a formula. It is also quoted if it has
    /// a semicolon or a tab, which some spreadsheets take as the end of a cell.
    fn text(&mut self, text: &str) {
        let style =
            if text.contains([';', '\t']) { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new()
            .quote_style(style)
            .buffer_capacity(64)
            .from_writer(&mut self.0);
        writer.write_record([super::nodes::as_text(text.as_bytes())]).expect("a Vec takes all");
        drop(writer);
        self.0.pop();
        self.0.push(b',');
    }

    fn of(values: &[serde_json::Value]) -> Self {
        let mut line = Self::default();
        for value in values {
            match (value.as_str(), value.as_u64()) {
                (Some(text), _) => line.text(text),
                (_, Some(whole)) => line.whole(whole),
                _ => line.constant(value.as_f64()),
            }
        }
        line
    }

    fn cell(&mut self, plain: &str) {
        self.0.extend_from_slice(plain.as_bytes());
        self.0.push(b',');
    }

    /// Writes the row, and starts another.
    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.pop();
        self.0.push(b'\n');
        out.write_all(&self.0).map(|()| self.0.clear())
    }
}

enum Column<'a> {
    Count(&'a [u64]),
    /// Zero at a degree that does not occur.
    AtDegree(&'a [f64]),
    /// At a degree that does not occur, the value of the next one that does.
    Tail(&'a [f64]),
    /// A column that this distribution does not have.
    Empty,
}

impl Column<'_> {
    /// `next` indexes the first listed degree at or above the row's. `occurs` is true if they
    /// match.
    fn write(&self, next: usize, occurs: bool, line: &mut Line) {
        match self {
            Self::Count(counts) => line.whole(if occurs { counts[next] } else { 0 }),
            Self::AtDegree(values) => line.real(if occurs { values[next] } else { 0.0 }),
            Self::Tail(values) => line.real(values.get(next).copied().unwrap_or(0.0)),
            Self::Empty => line.cell(""),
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
pub(crate) fn side_by_side(series: &[Series], out: &mut dyn Write) -> io::Result<()> {
    let names = |one: &Series| {
        let key = one.key();
        columns(one.distribution).into_iter().map(|(name, _)| format!("{key}_{name}")).collect_vec()
    };
    header(["degree".into()].into_iter().chain(series.iter().flat_map(names)), out)?;
    rows(&series.iter().map(|one| whole(one.distribution)).collect_vec(), &Default::default(), out)
}

/// Values of the whole distribution, by name. Each is a column that repeats it in every row.
type Constants = Vec<(String, Option<f64>)>;

/// With snapshots, one size after another, and the size in the first column.
pub(crate) fn by_degree(record: &Record<Distribution>, out: &mut dyn Write) -> io::Result<()> {
    let of_measure =
        |one: &MeasureSpread| std::iter::zip(MeasureSpread::columns(one.key), one.values());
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
    let leading = nodes.map(|_| "nodes").into_iter().chain(["degree"]);
    let names = leading.chain(columns(first).into_iter().map(|(name, _)| name));
    header(names.map(String::from).chain(constants.iter().map(|(name, _)| name.clone())), out)?;
    for (nodes, distribution, constants) in &blocks {
        let [mut before, mut after] = <[Line; 2]>::default();
        nodes.iter().for_each(|&nodes| before.whole(nodes));
        constants.iter().for_each(|&(_, value)| after.constant(value));
        rows(&[whole(distribution)], &[before, after], out)?;
    }
    Ok(())
}

fn header(names: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    table([&names.map(Into::into).collect_vec()], out)
}

/// A distribution, and the columns to write of it. One that it lacks stays empty.
type Part<'a> = (&'a Distribution, Vec<Column<'a>>);

fn whole(distribution: &Distribution) -> Part<'_> {
    (distribution, columns(distribution).into_iter().map(|(_, column)| column).collect())
}

fn rows(parts: &[Part], [before, after]: &[Line; 2], out: &mut dyn Write) -> io::Result<()> {
    let (mut next, mut line) = (vec![0; parts.len()], Line::default());
    for &degree in parts.iter().map(|(one, _)| &one.degree).kmerge().dedup() {
        line.0.extend_from_slice(&before.0);
        line.whole(degree);
        for ((one, columns), next) in parts.iter().zip(&mut next) {
            let occurs = one.degree.get(*next) == Some(&degree);
            columns.iter().for_each(|column| column.write(*next, occurs, &mut line));
            *next += usize::from(occurs);
        }
        line.0.extend_from_slice(&after.0);
        line.end(out)?;
    }
    Ok(())
}

pub(crate) fn table<'a>(
    rows: impl IntoIterator<Item = &'a Vec<serde_json::Value>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    rows.into_iter().try_for_each(|values| Line::of(values).end(out))
}

/// A row for each degree: the labels, the degree, and these columns of each distribution.
pub(crate) fn labelled(
    labels: &[serde_json::Value],
    parts: &[(Option<&Distribution>, &[&str])],
    out: &mut dyn Write,
) -> io::Result<()> {
    let none = Distribution::default();
    let parts = parts.iter().map(|&(distribution, names)| {
        let mut all = distribution.map_or_default(columns);
        let take = |name| match all.iter().position(|(own, _)| own == name) {
            Some(index) => all.swap_remove(index).1,
            None => Column::Empty,
        };
        (distribution.unwrap_or(&none), names.iter().map(take).collect())
    });
    rows(&parts.collect_vec(), &[Line::of(labels), Line::default()], out)
}

/// One row for each record, under its fields' names.
pub(crate) fn records(records: &[impl Serialize], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    records.iter().try_for_each(|record| writer.serialize(record)).map_err(unwrap_io)?;
    writer.flush()
}

pub(crate) fn devices(devices: &Devices, out: &mut dyn Write) -> io::Result<()> {
    let threads = format!("{} threads", devices.threads);
    let rows = [["name", "kind", "api", "driver"], ["CPU", "cpu", &devices.simd, &threads]];
    let adapters =
        devices.adapters.iter().map(|one| [&*one.name, &one.kind, &one.api, &one.driver]);
    records(&rows.into_iter().chain(adapters).collect_vec(), out)
}

/// The `csv` crate's conversion hides the error's kind, which is needed to detect a closed pipe.
fn unwrap_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
