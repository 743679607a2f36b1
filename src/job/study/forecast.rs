//! What a study would take, without running it.

use std::io::{self, Write};

use bytesize::ByteSize;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::footprint::{Footprint, ResultSize};
use super::outcome::heading;
use super::plan::Plan;
use super::points::PlannedPoint;
use super::{Shard, Study};
use crate::engine::theory::RateEquation;
use crate::job::model_job::{ModelJob, Work};
use crate::report::{Format, Report, csv};
use crate::support::monitor::Quiet;
use crate::support::number::significant;
use crate::support::split::Unit;
use crate::{Error, FORMAT_VERSION, Method, Monitor, Result};

/// The time to list, save and write a row of theory, which the plan's costs leave out.
const SECONDS_PER_ROW: f64 = 5e-7;
/// An ensemble this quick has few pieces, so a rough guess at their size will do.
const QUICK_NANOSECONDS: u64 = 200_000_000;

/// A study's estimated time and memory, and the points that cannot run.
#[derive(Serialize, Deserialize)]
pub struct Forecast {
    format_version: u32,
    run: Value,
    /// The time that one thread of a CPU would take.
    thread_seconds: f64,
    /// The threads of all processes together.
    threads: u64,
    /// The time of the slowest process, and the memory of the largest.
    pub(super) seconds: f64,
    pub(super) bytes: u64,
    /// The memory of a merge of all processes' work.
    pub(super) merge_bytes: u64,
    invalid: Vec<String>,
    /// The points that pass the quick checks, and whose continuum or equation turns out not to exist.
    will_fail: Vec<String>,
    /// The script that submits the study to Slurm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) submit: Option<String>,
    /// Why the study would be refused, if it would.
    refusal: Option<String>,
}

impl Study {
    /// Estimates a run of the study or one shard on the current rayon pool. It touches no folder.
    pub fn forecast(&self, shard: Option<Shard>, monitor: &dyn Monitor) -> Result<Forecast> {
        let mut plan = self.plan(shard, &Quiet::new(monitor))?;
        let refusal = plan.check(self.skip_invalid, shard.is_some()).err();
        let refusal =
            refusal.map(|error| error.to_string().split(":\n").next().unwrap_or_default().into());
        plan.seed = plan.seed.filter(|_| !plan.seed_is_drawn);
        let threads = rayon::current_num_threads() as u64;
        let forecast = self.forecast_of(&plan, vec![plan.own_units()], threads, monitor)?;
        Ok(Forecast { refusal, ..forecast })
    }

    /// Estimates a run by processes that each do one list of units on this many threads.
    pub(super) fn forecast_of(
        &self,
        plan: &Plan,
        processes: Vec<Vec<Unit>>,
        threads: u64,
        monitor: &dyn Monitor,
    ) -> Result<Forecast> {
        let quiet = &Quiet::new(monitor);
        let preview = |index: usize| {
            monitor.tick(0)?;
            if plan.points[index].invalid.is_some() {
                return Ok((ResultSize::default(), None));
            }
            let (size, failure) =
                preview(&self.point(index, quiet)?.job, &plan.points[index], quiet);
            let reason = failure.map(|error| crate::Spelling::CommandLine.apply(error));
            Ok((size, reason.map(|reason| format!("{}: {reason}", plan.grid.name(index)))))
        };
        let (sizes, failures): (Vec<_>, Vec<_>) =
            (0..plan.points.len()).into_par_iter().map(preview).collect::<Result<_>>()?;
        monitor.tick(0)?;

        let footprint = Footprint { plan, sizes, start_bytes: self.starts.bytes() };
        let workers = plan.workers(threads);
        let processes = processes.into_iter().map(|units| plan.tasks(units, workers)).collect_vec();
        let most = |of: &dyn Fn(&[Vec<Unit>]) -> f64| {
            processes.iter().map(|tasks| of(tasks)).fold(0.0, f64::max)
        };
        let listing = |tasks: &[Vec<Unit>]| SECONDS_PER_ROW * footprint.rows(tasks);
        let on_one_thread = |tasks: &Vec<Vec<Unit>>| {
            tasks.iter().map(|task| plan.seconds(task)).sum::<f64>() + listing(tasks)
        };
        Ok(Forecast {
            format_version: FORMAT_VERSION,
            run: plan.run(),
            thread_seconds: processes.iter().map(on_one_thread).sum(),
            threads: threads * processes.len() as u64,
            seconds: most(&|tasks| plan.wall_seconds(tasks, threads) + listing(tasks)),
            bytes: most(&|tasks| footprint.of_sweep(tasks, threads)) as u64,
            merge_bytes: footprint.of_results(processes.iter().flatten().flatten(), 1) as u64,
            invalid: plan.invalid().collect(),
            will_fail: failures.into_iter().flatten().collect(),
            submit: None,
            refusal: None,
        })
    }
}

/// Solves the quick part of a point's theory. That gives the size of its results, and shows whether it
/// will fail for want of a continuum or an equation.
fn preview(
    job: &ModelJob,
    planned: &PlannedPoint,
    monitor: &dyn Monitor,
) -> (ResultSize, Option<Error>) {
    let ModelJob { model, growth, work, .. } = job;
    // A continuum that is solved numerically would take longer than such an ensemble itself.
    let is_quick = planned.replica_cost.saturating_mul(planned.replicas) < QUICK_NANOSECONDS;
    if matches!(work, Work::Ensemble) && !model.definition.has_closed_form() && is_quick {
        return (ResultSize::new(job, None), None);
    }
    let continuum = model.definition.continuum(growth.nodes, monitor);
    let mut size = ResultSize::new(job, continuum.as_ref().ok());
    let failure = match work {
        Work::Theory(Method::Rate) => crate::theory(model, growth.nodes, Method::Rate, monitor)
            .map(|record| size.theory_rows = record.result.degree.len() as f64)
            .err(),
        Work::Theory(Method::Finite) => RateEquation::new(model, growth.nodes, None).err(),
        Work::Theory(_) | Work::Continuum(_) if !model.definition.has_random_continuum() => {
            continuum.err()
        }
        _ => None,
    };
    (size, failure)
}

impl Forecast {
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
            Format::Json => {
                let mut report = serde_json::to_value(self)?;
                // These two are no part of the documented JSON.
                for key in ["merge_bytes", "refusal"] {
                    report.as_object_mut().and_then(|all| all.shift_remove(key));
                }
                crate::report::json(&report, out)
            }
            Format::Csv => {
                writeln!(out, "thread_seconds,threads,seconds,bytes,invalid,will_fail")?;
                let Self { thread_seconds, threads, seconds, bytes, invalid, will_fail, .. } = self;
                let row = (thread_seconds, threads, seconds, bytes, invalid.len(), will_fail.len());
                csv::records([row], out)
            }
            Format::Table => {
                let (time, work) = (duration(self.seconds), duration(self.thread_seconds));
                let (heading, threads) = (heading(&self.run), self.threads);
                writeln!(out, "{heading}")?;
                writeln!(
                    out,
                    "  time     about {time} on {threads} CPU threads, and {work} on one"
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
