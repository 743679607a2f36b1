//! Does units of work, here or in another process.

use itertools::Itertools;

use super::Study;
use super::points::Point;
use crate::analysis::Theories;
use crate::engine::growth::{Ensemble, grow_together};
use crate::job::model_job::{ModelJob, Work};
use crate::job::pieces::{Content, Piece, Theory};
use crate::model::Scope;
use crate::support::split::Unit;
use crate::{ContinuumOptions, Distribution, Error, Model, Monitor, Record, Result, Run};

/// The units of a task that can share a GPU's submissions wait here until all are known.
#[derive(Default)]
struct Batch {
    ensembles: Vec<Ensemble>,
    continua: Vec<(Model, u64, ContinuumOptions)>,
}

/// A unit's result, or the list of the [`Batch`] that it waits in.
enum Started {
    Done(Content),
    Ensemble,
    Continuum,
}

impl Study {
    /// Does the units. A point that fails gives a piece that records the failure.
    pub(in crate::job) fn work(&self, units: &[Unit], monitor: &dyn Monitor) -> Result<Vec<Piece>> {
        let mut batch = Batch::default();
        let started: Vec<_> =
            units.iter().map(|unit| self.start(unit, &mut batch, monitor)).try_collect()?;
        let mut sums = grow_together(&batch.ensembles.iter().collect_vec(), monitor)?.into_iter();
        let mut records = crate::continua(&batch.continua, monitor)?.into_iter();
        let piece = |(unit, started): (&Unit, Started)| {
            let content = or_failure(match started {
                Started::Done(content) => Ok(content),
                Started::Ensemble => sums.next().expect("each has sums").map(Content::Growth),
                Started::Continuum => records.next().expect("each has a record").map(of_record),
            })?;
            Ok(Piece { key: unit.key, replicas: unit.replicas.clone(), content })
        };
        units.iter().zip(started).map(piece).collect()
    }

    fn start(&self, unit: &Unit, batch: &mut Batch, monitor: &dyn Monitor) -> Result<Started> {
        monitor.tick(0)?;
        let Point { job, key, ensemble, .. } = self.point(unit.point, monitor)?;
        if key != unit.key {
            return Err(Error::Study(format!(
                "a file that the point ({}) reads has changed",
                self.grid.name(unit.point)
            )));
        }
        let ModelJob { model, growth, work, .. } = &job;
        let content = match (work, ensemble) {
            (Work::Continuum(options), _) => {
                batch.continua.push((model.clone(), growth.nodes, *options));
                return Ok(Started::Continuum);
            }
            (Work::Theory(method), _) => {
                crate::theory(model, growth.nodes, *method, monitor).map(of_record)
            }
            (Work::Validate(options), _) if unit.is_theory => {
                let mut run = Run::new("validate", model, Scope::Continuum, growth.nodes);
                (run.seed, run.replicas) = (growth.seed, Some(growth.replicas));
                Theories::new(model, growth, options.backend, &mut run, monitor)
                    .map(|(theories, _)| of_theories(theories, &run))
            }
            (_, ensemble) => match ensemble
                .expect("all other work grows networks")
                .share(unit.replicas.clone(), matches!(work, Work::Validate(_)))
            {
                Ok(share) if share.on_gpu => {
                    batch.ensembles.push(share);
                    return Ok(Started::Ensemble);
                }
                share => share.and_then(|share| share.grow(None, monitor)).map(Content::Growth),
            },
        };
        or_failure(content).map(Started::Done)
    }
}

/// Turns an error into a stored failure, unless it must stop the whole study.
fn or_failure(content: Result<Content>) -> Result<Content> {
    match content {
        Err(error) if !matches!(error, Error::Interrupted | Error::Gpu(_)) => {
            Ok(Content::Failure(crate::Spelling::CommandLine.apply(error)))
        }
        other => other,
    }
}

fn of_record(Record { run, result, .. }: Record<Distribution>) -> Content {
    of_theories(Theories { continuum: Some(result), ..Theories::default() }, &run)
}

fn of_theories(mut distributions: Theories, run: &Run) -> Content {
    distributions.continuum = distributions.continuum.map(Distribution::without_derived);
    let resolved = run.auto.first().and_then(|name| run.parameter(name));
    Content::Theory(Theory { distributions, resolved, normaliser: run.normaliser }.into())
}
