//! What a sweep or a merge reports.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::figures::Figures;
use super::plan::Plan;
use super::{Shard, some_of};
use crate::report::columns::align;
use crate::report::text::shown;
use crate::report::{Drawable, Figure, Format, Report, csv};
use crate::support::number::significant;
use crate::{Error, FORMAT_VERSION, Timing};

const MOST_ROWS: usize = 40;

/// A finished study or shard. Its text is the summary, a row for each point.
pub struct StudyOutcome {
    run: Value,
    folder: PathBuf,
    shard: Option<Shard>,
    axes: usize,
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<Value>>,
    pub(super) figures: Figures,
    failures: Vec<String>,
    /// By this run, as against read from the folder.
    pub(super) replicas_grown: u64,
    timing: Timing,
    /// The files that the study read, which saving its summary must not replace.
    pub(crate) input_files: Vec<PathBuf>,
}

impl Plan {
    /// The `run` of a study's JSON.
    pub fn run(&self) -> Value {
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "command": "sweep",
            "study": self.command,
            "model": self.model,
            "seed": self.seed,
            "points": self.points.len(),
            "shard": self.shard.map(|shard| shard.to_string()),
        })
    }
}

/// `ensemble constrained, 12 points, seed 7`.
pub(super) fn heading(run: &Value) -> String {
    let known = ["seed", "shard"].into_iter().filter(|key| !run[key].is_null());
    let rest =
        known.map(|key| format!(", {key} {}", run[key].to_string().trim_matches('"'))).join("");
    format!("{} {}, {} points{rest}", shown(&run["study"]), shown(&run["model"]), run["points"])
}

impl StudyOutcome {
    pub(super) fn new(plan: &Plan, folder: &Path, failures: Vec<String>) -> Self {
        let (columns, rows, figures, replicas_grown, timing) = Default::default();
        Self {
            run: plan.run(),
            folder: folder.into(),
            shard: plan.shard,
            axes: plan.grid.0.len(),
            columns,
            rows,
            figures,
            failures,
            replicas_grown,
            timing,
            input_files: Vec::new(),
        }
    }

    pub(super) fn timed(self, start: Instant) -> Self {
        Self { timing: Timing::since(start), ..self }
    }

    /// The points that failed as they ran, if any did.
    pub fn failure(&self) -> Option<Error> {
        let list = some_of(self.failures.iter().cloned(), "\n  ");
        (!list.is_empty()).then(|| {
            Error::Study(format!(
                "{} of the points failed, and the rest are done:\n  {list}",
                self.failures.len()
            ))
        })
    }

    pub(crate) fn has_figure(&self) -> bool {
        self.figures.curves.is_some()
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let grown = if self.replicas_grown > 0 {
            format!(", with {} new replicas", self.replicas_grown)
        } else {
            String::new()
        };
        let seconds = significant(self.timing.total_seconds, 2);
        writeln!(out, "{}\n  done in {seconds} s{grown}", heading(&self.run))?;
        if self.shard.is_some() {
            return writeln!(
                out,
                "  the shard is in {}; netgrow merge joins them all",
                self.folder.display()
            );
        }
        writeln!(
            out,
            "  results.csv, summary.csv and the figures are in {}\n",
            self.folder.display()
        )?;
        let cell = |(column, value): (usize, &Value)| match value {
            Value::Null => "-".into(),
            _ if column > self.axes && value.is_f64() => {
                significant(value.as_f64().unwrap_or_default(), 4)
            }
            _ => shown(value),
        };
        let width = (self.axes + 6).min(self.columns.len() - 1);
        let rows = self
            .rows
            .iter()
            .take(MOST_ROWS)
            .map(|row| row[..width].iter().enumerate().map(cell).collect());
        writeln!(out, "{}", align([self.columns[..width].to_vec()].into_iter().chain(rows), 0))?;
        if self.rows.len() > MOST_ROWS {
            writeln!(out, "  ({MOST_ROWS} of {} points)", self.rows.len())?;
        }
        Ok(())
    }
}

impl Report for StudyOutcome {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => self.table(out),
            Format::Csv if self.columns.is_empty() => Ok(()),
            Format::Csv => {
                let names = self.columns.iter().map(|name| name.as_str().into()).collect_vec();
                csv::table([&names].into_iter().chain(&self.rows), out)
            }
            Format::Json => {
                let named = |row: &Vec<Value>| {
                    self.columns.iter().cloned().zip(row.iter().cloned()).collect::<Map<_, _>>()
                };
                let mut timing = json!(self.timing);
                timing["replicas_grown"] = self.replicas_grown.into();
                let whole = json!({
                    "format_version": FORMAT_VERSION,
                    "run": self.run,
                    "folder": self.folder.to_string_lossy(),
                    "points": self.rows.iter().map(named).collect_vec(),
                    "failures": self.failures,
                    "timing": timing,
                });
                crate::report::json(&whole, out)
            }
        }
    }
}

/// The heat map where there is one, and else the curves. A shard has an empty figure.
impl Drawable for StudyOutcome {
    fn figure(&self) -> Figure {
        match &self.figures {
            Figures { heat_map: Some(map), .. } => map.figure(),
            Figures { curves: Some(curves), .. } => curves.figure(),
            _ => Figure::new(
                heading(&self.run),
                1,
                vec![crate::report::axes::Panel::plain((0.0, 1.0), (0.0, 1.0), ["", ""])],
            ),
        }
    }
}
