//! What a study would take, without running it.

use std::io::{self, Write};

use bytesize::ByteSize;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::plan::Plan;
use super::studied::heading;
use super::{Shard, Study};
use crate::monitor::Quiet;
use crate::number::significant;
use crate::options::{ModelJob, Work};
use crate::report::{Format, Report, csv};
use crate::theory::{Continuum, RateEquation};
use crate::{Error, FORMAT_VERSION, Method, Monitor, Result};

/// What a process takes with nothing to do, and a point's results in memory.
const BASE_BYTES: u64 = 16 << 20;
const BYTES_PER_POINT: u64 = 16 << 10;

/// A study's estimated time and memory, and the points that cannot run.
#[derive(Serialize)]
pub struct Forecast {
    format_version: u32,
    run: Value,
    /// On one thread of a CPU.
    pub(super) thread_seconds: f64,
    threads: u64,
    seconds: f64,
    bytes: u64,
    invalid: Vec<String>,
    /// The points that pass the quick checks, and whose continuum or equation turns out not to exist.
    will_fail: Vec<String>,
    /// The script that submits the study to Slurm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) submit: Option<String>,
    #[serde(skip)]
    refusal: Option<String>,
}

impl Plan {
    pub fn bytes(&self, threads: u64) -> u64 {
        let network = self.points.iter().map(|point| point.bytes).max().unwrap_or(0);
        network
            .saturating_mul(threads)
            .saturating_add(BASE_BYTES + BYTES_PER_POINT * self.points.len() as u64)
    }

    pub fn forecast(&self, threads: u64) -> Forecast {
        let thread_seconds =
            self.own_units().iter().map(|unit| self.cost(unit) as f64).sum::<f64>() / 1e9;
        Forecast {
            format_version: FORMAT_VERSION,
            run: self.run(),
            thread_seconds,
            threads,
            seconds: thread_seconds / threads as f64,
            bytes: self.bytes(threads),
            invalid: self.invalid().collect(),
            will_fail: Vec::new(),
            submit: None,
            refusal: None,
        }
    }
}

impl Study {
    /// For the whole study or one shard, on the current rayon pool. It reads and writes no folder.
    pub fn forecast(&self, shard: Option<Shard>, monitor: &dyn Monitor) -> Result<Forecast> {
        let quiet = &Quiet::new(monitor);
        let mut plan = self.plan(shard, quiet)?;
        let refusal = plan.check(self.skip_invalid, shard.is_some()).err();
        plan.seed = plan.seed.filter(|_| !plan.seed_is_drawn);
        let flaw = |(index, _)| {
            let ModelJob { model, growth, work } =
                self.point(index, quiet).ok().filter(|_| !monitor.interrupted())?.job;
            let error = match work {
                Work::Theory(Method::Rate) => crate::theory(&model, 1, Method::Rate, quiet).err(),
                Work::Theory(Method::Finite) => RateEquation::new(&model, growth.nodes, None).err(),
                Work::Theory(_) | Work::Continuum(_) if !model.has_random_continuum() => {
                    Continuum::new(&model, growth.nodes, monitor).err()
                }
                _ => None,
            };
            Some(format!("{}: {}", plan.grid.name(index), error?))
        };
        let will_fail = plan.valid().collect_vec().into_par_iter().filter_map(flaw).collect();
        monitor.tick(0)?;
        let refusal =
            refusal.map(|error| error.to_string().split(":\n").next().unwrap_or_default().into());
        Ok(Forecast { will_fail, refusal, ..plan.forecast(rayon::current_num_threads() as u64) })
    }
}

impl Forecast {
    pub(super) fn spread_over(self, processes: u64) -> Self {
        Self { threads: self.threads * processes, seconds: self.seconds / processes as f64, ..self }
    }

    /// Why the study would be refused, if it would.
    pub fn failure(&self) -> Option<Error> {
        self.refusal.clone().map(Error::Parameter)
    }
}

fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", significant(seconds / size, 2))
}

impl Report for Forecast {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => crate::report::json(self, out),
            Format::Csv => {
                writeln!(out, "thread_seconds,threads,seconds,bytes,invalid,will_fail")?;
                csv::records(
                    &[(
                        self.thread_seconds,
                        self.threads,
                        self.seconds,
                        self.bytes,
                        self.invalid.len(),
                        self.will_fail.len(),
                    )],
                    out,
                )
            }
            Format::Table => {
                let (time, work) = (duration(self.seconds), duration(self.thread_seconds));
                writeln!(
                    out,
                    "{}\n  time     about {time} on {} CPU threads, and {work} on one",
                    heading(&self.run),
                    self.threads
                )?;
                writeln!(out, "  memory   about {} in one process", ByteSize(self.bytes))?;
                for (title, points) in [("invalid", &self.invalid), ("will fail", &self.will_fail)]
                {
                    points.iter().try_for_each(|point| writeln!(out, "  {title}  {point}"))?;
                }
                self.submit
                    .iter()
                    .try_for_each(|script| writeln!(out, "  submit it with: {script}"))
            }
        }
    }
}
