//! Does units of work, here or in another process.

use itertools::Itertools;

use super::Study;
use super::points::Point;
use crate::analysis::Theories;
use crate::engine::growth::{EnsembleAccumulator, grow_together};
use crate::job::model_job::{ModelJob, Work};
use crate::job::pieces::{Content, Piece, Theory};
use crate::model::Scope;
use crate::support::split::Unit;
use crate::{Distribution, Error, Monitor, Record, Result, Run};

impl Study {
    /// Does the units. A point that fails gives a piece that records the failure.
    pub(in crate::job) fn work(&self, units: &[Unit], monitor: &dyn Monitor) -> Result<Vec<Piece>> {
        // Units that can share a GPU's submissions wait until all are known.
        let (mut pieces, mut ensembles, mut continua) = (Vec::new(), Vec::new(), Vec::new());
        for unit in units {
            monitor.tick(0)?;
            let Point { job, key, ensemble, .. } = self.point(unit.point, monitor)?;
            if key != unit.key {
                let name = self.grid.name(unit.point);
                return Err(Error::Study(format!(
                    "a file that the point ({name}) reads has changed"
                )));
            }
            let ModelJob { model, growth, work, .. } = job;
            let content = match work {
                Work::Continuum(options) => {
                    continua.push((unit, (model, growth.nodes, options)));
                    continue;
                }
                Work::Theory(method) => {
                    crate::theory(&model, growth.nodes, method, monitor).map(of_record)
                }
                Work::Validate(options) if unit.is_theory => {
                    let mut run = Run::new("validate", &model, Scope::Continuum, growth.nodes);
                    (run.seed, run.replicas) = (growth.seed, Some(growth.replicas));
                    Theories::new(&model, &growth, options.backend, &mut run, monitor)
                        .map(|(theories, _)| of_theories(theories, &run))
                }
                _ => match ensemble
                    .expect("all other work grows networks")
                    .share(unit.replicas.clone(), matches!(work, Work::Validate(_)))
                {
                    Ok(share) if share.on_gpu => {
                        ensembles.push((unit, share));
                        continue;
                    }
                    share => share.and_then(|share| share.grow(None, monitor)).map(of_sums),
                },
            };
            pieces.push(piece(unit, content)?);
        }
        let sums = grow_together(&ensembles.iter().map(|(_, share)| share).collect_vec(), monitor)?;
        for ((unit, _), sums) in ensembles.into_iter().zip(sums) {
            pieces.push(piece(unit, sums.map(of_sums))?);
        }
        let (units, jobs): (Vec<_>, Vec<_>) = continua.into_iter().unzip();
        for (unit, record) in units.into_iter().zip(crate::continua(&jobs, monitor)?) {
            pieces.push(piece(unit, record.map(of_record))?);
        }
        Ok(pieces)
    }
}

/// Turns an error into a stored failure, unless it must stop the whole study.
fn piece(unit: &Unit, content: Result<Content>) -> Result<Piece> {
    let content = content.or_else(|error| match error {
        Error::Interrupted | Error::Gpu(_) => Err(error),
        _ => Ok(Content::Failure(crate::Spelling::CommandLine.apply(error))),
    })?;
    Ok(Piece { key: unit.key, replicas: unit.replicas.clone(), content })
}

fn of_sums(sums: EnsembleAccumulator) -> Content {
    Content::Growth(sums.into())
}

fn of_record(Record { run, result, .. }: Record<Distribution>) -> Content {
    of_theories(Theories { continuum: Some(result), ..Theories::default() }, &run)
}

fn of_theories(mut distributions: Theories, run: &Run) -> Content {
    distributions.continuum = distributions.continuum.map(Distribution::without_derived);
    let resolved = run.auto.first().and_then(|name| run.parameter(name));
    Content::Theory(Theory { distributions, resolved, normaliser: run.normaliser }.into())
}
