//! A network's measures as a table and CSV.

use std::io::{self, Write};

use itertools::Itertools;

use super::columns::{align, row};
use super::series::Series;
use super::text::printable;
use super::{Format, Report, ascii_plot, csv, table};
use crate::support::number::significant;
use crate::{Measure, Record, Run, Stats};

impl Report for Record<Stats> {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => readable(self, out),
            Format::Json => {
                super::json(&self.documented(Stats { per_node: None, ..self.result.clone() }), out)
            }
            Format::Csv => {
                let Stats { measures, distribution, .. } = &self.result;
                let keys = measures.0.iter().map(|(measure, _)| measure.key()).format(",");
                let columns = csv::columns(distribution);
                writeln!(
                    out,
                    "degree,{},{keys},self_loops_dropped,duplicates_merged",
                    columns.join(",")
                )?;
                let counts = [self.result.self_loops_dropped, self.result.duplicates_merged];
                let values = measures.0.iter().map(|&(_, value)| value);
                let values = values.chain(counts.map(|count| Some(count as f64))).collect_vec();
                csv::by_degree(&[], &[(distribution, &columns)], &values, out)
            }
        }
    }
}

/// `CA-HepTh.txt, largest component, N = 8638`.
pub(super) fn subject(run: &Run) -> String {
    let Some(input) = &run.input else { return format!("N = {}", run.nodes) };
    let name = std::path::Path::new(&input.file).file_name().unwrap_or_default().to_string_lossy();
    let name = if name == "-" { "standard input".into() } else { printable(&name) };
    let is_component = input.options.iter().any(|option| option == "--largest-component");
    let part = if is_component { ", largest component" } else { "" };
    format!("{name}{part}, N = {}", run.nodes)
}

pub(super) fn value_of(measure: Measure, value: Option<f64>) -> String {
    match value {
        None => "undefined".into(),
        Some(value) if measure.is_whole() => value.to_string(),
        Some(value) => significant(value, 6),
    }
}

fn readable(record: &Record<Stats>, out: &mut dyn Write) -> io::Result<()> {
    let result = &record.result;
    let line = |&(measure, value): &(Measure, Option<f64>)| match result.diameter_bounds {
        Some([least, most]) if measure == Measure::Diameter => {
            row![measure.key(), format!("{least} to {most}")]
        }
        _ => row![measure.key(), value_of(measure, value)],
    };
    let mut rows: Vec<_> = result.measures.0.iter().map(line).collect();
    rows.insert(2, row!["self_loops_dropped", result.self_loops_dropped]);
    rows.insert(3, row!["duplicates_merged", result.duplicates_merged]);
    let sections = [
        Some(table::heading(subject(&record.run), record)),
        Some(align(rows, 2)),
        Some(table::rows_by_degree(&result.distribution)),
        ascii_plot::ccdfs(&[Series::observed(&result.distribution)]),
    ];
    table::write_sections(sections, out)
}
