//! The samplers' costs as a table, CSV and a figure.

use std::io::{self, Write};

use bytesize::ByteSize;
use itertools::Itertools;
use kuva::prelude::LegendPosition;

use super::axes::{BLACK, Panel, Point, Stroke, palette};
use super::columns::{align, row};
use super::{Drawable, Figure, Format, Report};
use crate::support::number::{short_whole, significant};
use crate::{Record, Run, SamplerBenchmark, SamplerChoice, SamplerTiming};

/// A right sampler is flagged this often.
const FALSE_ALARM: f64 = 1e-3;

impl Report for Record<SamplerBenchmark> {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => table(self, out),
            Format::Json => super::json(self, out),
            Format::Csv => super::csv::records(&self.result.samplers, out),
        }
    }
}

fn title(run: &Run) -> String {
    let replicas = short_whole(run.replicas.unwrap_or_default());
    format!(
        "samplers on {} ({}), {replicas} replicas on one thread",
        run.model.unwrap_or_default(),
        run.parameter_list()
    )
}

fn table(
    Record { run, result, .. }: &Record<SamplerBenchmark>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let or_dash = |value: Option<f64>, digits| value.map_or("-".into(), |x| significant(x, digits));
    let line = |entry: &SamplerTiming| {
        let verdict = match entry.p_value {
            Some(p) if p <= FALSE_ALARM => format!("DIFFERS {}", significant(p, 2)),
            p => or_dash(p, 2),
        };
        row![
            format!("{}{}", entry.name, if entry.auto { " (auto)" } else { "" }),
            short_whole(entry.nodes),
            significant(entry.ns_per_edge, 3),
            or_dash(entry.ns_per_edge_sd, 2),
            ByteSize(entry.bytes),
            or_dash(entry.speed_over_fenwick, 3),
            verdict,
        ]
    };
    let header =
        row!["sampler", "N", "ns per edge", "sd", "memory", "times Fenwick", "p, same law"];
    writeln!(out, "{}, seed {}\n", title(run), run.seed.unwrap_or_default())?;
    writeln!(
        out,
        "{}\n",
        align(std::iter::once(header).chain(result.samplers.iter().map(line)), 1)
    )?;
    for unserved in &result.unserved {
        writeln!(out, "  {} did not run: {}", unserved.name, unserved.reason)?;
    }
    writeln!(
        out,
        "  p tests the CCDF and the largest degree against Fenwick's. A right sampler is marked\n  \
         DIFFERS once in {} runs, and a wrong one can be only with 12 or more replicas.",
        1.0 / FALSE_ALARM
    )
}

impl Drawable for Record<SamplerBenchmark> {
    fn figure(&self) -> Figure {
        let entries = &self.result.samplers;
        let sizes = entries
            .iter()
            .map(|entry| entry.nodes as f64)
            .minmax()
            .into_option()
            .unwrap_or((1.0, 1.0));
        let panel = |label, point: fn(&SamplerTiming) -> (f64, Option<f64>)| {
            let values = entries.iter().map(|entry| point(entry).0);
            let mut panel = Panel::logarithmic(sizes, values, ["nodes N", label]);
            let others = palette(SamplerChoice::ALL.len() - 1);
            let colours = [BLACK].into_iter().chain(others.iter().map(String::as_str));
            for (sampler, colour) in SamplerChoice::ALL.iter().zip_eq(colours) {
                let own = entries.iter().filter(|entry| entry.name == sampler.name());
                let points = own.map(|entry| Point {
                    x: entry.nodes as f64,
                    y: point(entry).0,
                    spread: point(entry).1,
                });
                let points = points.collect_vec();
                if !points.is_empty() {
                    panel.band(&points, colour);
                    panel.curve(&points, colour, Stroke::Thin, None);
                    panel.curve(&points, colour, Stroke::Markers, Some(sampler.name()));
                }
            }
            panel
        };
        let time =
            panel("ns per edge, mean ± s.d.", |entry| (entry.ns_per_edge, entry.ns_per_edge_sd));
        let memory = panel("memory (MiB)", |entry| (entry.bytes as f64 / f64::from(1 << 20), None));
        Figure::new(
            title(&self.run),
            2,
            vec![time, memory.with_legend(LegendPosition::InsideTopLeft)],
        )
    }
}
