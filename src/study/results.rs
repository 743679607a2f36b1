//! From a study's pieces to its rows and its summary.

use std::io;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Studied;
use super::figures::{self, Figures};
use super::folder::{CURVES, Folder, HEAT_MAP, RESULTS, SUMMARY};
use super::pieces::{Content, Piece, Pieces, Theory};
use super::plan::Plan;
use crate::growth::Harvest;
use crate::report::{Drawable, Format, Report, csv};
use crate::{Distribution, Measure, Monitor, Result, TailRange, Validation};

const ALL: &[&str] = &["count", "pk", "pk_stderr", "ccdf", "ccdf_stderr"];
const COUNTED: &[&str] = &["count", "pk", "ccdf"];
const SHARES: &[&str] = &["pk", "ccdf"];
/// The points whose rows are made at a time.
const BATCH: usize = 512;

/// A point that has all its pieces.
pub(super) enum Finished {
    One(Box<Distribution>),
    Compared(Box<Validation>),
}

struct Writer<'a> {
    plan: &'a Plan,
    measures: Vec<Measure>,
    /// For each of a point's distributions, the prefix of its columns and their names.
    columns: Vec<(&'static str, &'static [&'static str])>,
}

/// Writes the results into the folder, unless the plan is a shard's.
pub(super) fn write(
    plan: Plan,
    mut pieces: Pieces,
    folder: &Folder,
    monitor: &dyn Monitor,
) -> Result<Studied> {
    let failures = plan.valid().filter_map(|(index, point)| {
        Some(format!("{}: {}", plan.grid.name(index), pieces.failure(point.key)?))
    });
    let mut studied = Studied::new(&plan, &folder.path, failures.collect());
    if plan.shard.is_some() {
        return Ok(studied);
    }
    let writer = Writer::new(&plan)?;
    let shown = figures::shown_points(&plan);
    let mut curves = Vec::new();
    monitor.begin("results", plan.points.len() as u64);
    studied.columns = writer.summary_columns();
    folder.write(RESULTS, monitor, |out| {
        let names = writer
            .columns
            .iter()
            .flat_map(|(prefix, names)| names.iter().map(move |name| format!("{prefix}{name}")));
        csv::row(
            &writer.axes().chain(["degree".into()]).chain(names).map(Value::from).collect_vec(),
            out,
        )?;
        for batch in &plan.points.iter().enumerate().chunks(BATCH) {
            let own = |(index, point): (usize, &super::plan::Planned)| {
                (index, pieces.failure(point.key).map(String::from), pieces.remove(point.key))
            };
            let finish = |(index, failure, pieces)| {
                let (finished, summary) = writer.point(index, failure, pieces);
                let rows = finished
                    .as_ref()
                    .map_or(Ok(Vec::new()), |finished| writer.rows(index, finished))?;
                Ok((
                    rows,
                    summary,
                    finished.filter(|_| shown.contains(&index)).map(|finished| (index, finished)),
                ))
            };
            for (rows, summary, curve) in batch
                .map(own)
                .collect_vec()
                .into_par_iter()
                .map(finish)
                .collect::<io::Result<Vec<_>>>()?
            {
                out.write_all(&rows)?;
                studied.rows.push(summary);
                curves.extend(curve);
                monitor.advance(1);
            }
        }
        // The other files are written before this one appears.
        studied.figures = Figures::new(&plan, std::mem::take(&mut curves), &studied);
        let svg = |name, figure: crate::report::Figure| {
            folder.write(name, monitor, |out| out.write_all(figure.svg().as_bytes()))
        };
        let Figures { curves, heat_map } = &studied.figures;
        let saved = curves.iter().try_for_each(|curves| svg(CURVES, curves.figure()));
        let saved =
            saved.and_then(|()| heat_map.iter().try_for_each(|map| svg(HEAT_MAP, map.figure())));
        saved
            .and_then(|()| folder.write(SUMMARY, monitor, |out| studied.write(Format::Csv, out)))
            .map_err(io::Error::other)
    })?;
    Ok(studied)
}

impl<'a> Writer<'a> {
    fn new(plan: &'a Plan) -> Result<Self> {
        let continuum = if plan.draws { ALL } else { COUNTED };
        let columns = match &*plan.command {
            "ensemble" => vec![("", ALL)],
            "continuum" => vec![("", continuum)],
            "theory" => vec![("", SHARES)],
            _ => vec![("continuum_", continuum), ("exact_", ALL), ("rate_", SHARES)],
        };
        Ok(Self {
            plan,
            columns,
            measures: plan.measures.as_deref().map_or(Ok(Vec::new()), Measure::parse_list)?,
        })
    }

    fn axes(&self) -> impl Iterator<Item = String> {
        self.plan.grid.0.iter().map(|axis| axis.name.clone())
    }

    fn own_columns(&self) -> Vec<String> {
        let names = match &*self.plan.command {
            "ensemble" => "mean_degree largest_degree largest_degree_stderr links links_stderr",
            "validate" => {
                "ks ks_stderr ks_degree rate_ks noise within_from within_to resolved_to exponent fitted_exponent \
                 mean_degree continuum_mean_degree largest_degree largest_degree_stderr auto normaliser"
            }
            _ => "mean_degree mean_real_degree last_degree auto normaliser",
        };
        let of_measure = |measure: &Measure| {
            ["mean", "sd", "stderr"].map(|part| format!("{}_{part}", measure.key()))
        };
        names
            .split(' ')
            .map(String::from)
            .chain(self.measures.iter().flat_map(of_measure))
            .collect()
    }

    fn summary_columns(&self) -> Vec<String> {
        self.axes()
            .chain(["status".into()])
            .chain(self.own_columns())
            .chain(["message".into()])
            .collect()
    }

    /// The point's result if it has one, and its row of the summary.
    fn point(
        &self,
        index: usize,
        failure: Option<String>,
        pieces: Vec<Piece>,
    ) -> (Option<Finished>, Vec<Value>) {
        let (finished, status, values, message) = match (&self.plan.points[index].invalid, failure)
        {
            (Some(reason), _) => {
                (None, "invalid", vec![Value::Null; self.own_columns().len()], Some(reason.clone()))
            }
            (_, Some(reason)) => {
                (None, "failed", vec![Value::Null; self.own_columns().len()], Some(reason))
            }
            _ => {
                let (finished, values) = self.finish(pieces);
                let missing = if let Finished::Compared(result) = &finished {
                    result.missing.join("; ")
                } else {
                    String::new()
                };
                (Some(finished), "done", values, Some(missing).filter(|text| !text.is_empty()))
            }
        };
        (
            finished,
            [self.plan.grid.labels(index), vec![status.into()], values, vec![message.into()]]
                .concat(),
        )
    }

    fn finish(&self, pieces: Vec<Piece>) -> (Finished, Vec<Value>) {
        let (mut harvest, mut theory) = (None::<Harvest>, None);
        for piece in pieces {
            match piece.content {
                Content::Growth(more) => {
                    harvest = harvest.into_iter().chain([more]).reduce(Harvest::merge)
                }
                Content::Theory(found) => theory = Some(*found),
                Content::Failure(_) => {}
            }
        }
        let with_error = |spread: Option<crate::Spread>| {
            [json!(spread.map(|x| x.mean)), json!(spread.and_then(|x| x.stderr))]
        };
        match (harvest, theory) {
            (Some(mut harvest), Some(Theory { distributions, resolved, normaliser })) => {
                let [xmin, xmax] = self.plan.tail;
                let result = distributions.against(&mut harvest, TailRange { xmin, xmax });
                let (gap, exact) = (result.gap.as_ref(), &result.exact);
                let values = [
                    json!(gap.map(|gap| gap.ks)),
                    json!(gap.and_then(|gap| gap.ks_stderr)),
                    json!(gap.map(|gap| gap.ks_degree)),
                    json!(result.rate_ks),
                    json!(result.noise),
                    json!(gap.map(|gap| gap.within_10_percent.from)),
                    json!(gap.map(|gap| gap.within_10_percent.to)),
                    json!(gap.map(|gap| gap.resolved_to)),
                    json!(gap.and_then(|gap| gap.exponent)),
                    json!(result.fitted_exponent.as_ref().map(|fit| fit.exact)),
                    json!(exact.mean_degree),
                    json!(gap.and_then(|gap| gap.continuum.mean_real_degree)),
                ];
                let values = values
                    .into_iter()
                    .chain(with_error(exact.max_degree))
                    .chain([json!(resolved), json!(normaliser)])
                    .collect();
                (Finished::Compared(result.into()), values)
            }
            (Some(harvest), None) => {
                let exact = harvest.distribution(&self.measures);
                let measures = exact.measures.iter().flat_map(|one| {
                    one.spread.map_or([None; 3], |x| [Some(x.mean), x.sd, x.stderr])
                });
                let values = [json!(exact.mean_degree)]
                    .into_iter()
                    .chain(with_error(exact.max_degree))
                    .chain(with_error(exact.edges));
                let values = values.chain(measures.map(Value::from)).collect();
                (Finished::One(exact.into()), values)
            }
            (None, theory) => {
                let Theory { distributions, resolved, normaliser } =
                    theory.expect("a finished point has a piece");
                let one = distributions.continuum.unwrap_or_default();
                let values = vec![
                    json!(one.mean_degree),
                    json!(one.mean_real_degree),
                    json!(one.last_degree()),
                    json!(resolved),
                    json!(normaliser),
                ];
                (Finished::One(one.into()), values)
            }
        }
    }

    fn rows(&self, index: usize, finished: &Finished) -> io::Result<Vec<u8>> {
        let distributions = match finished {
            Finished::One(one) => vec![Some(&**one)],
            Finished::Compared(result) => vec![
                result.gap.as_ref().map(|gap| &gap.continuum),
                Some(&result.exact),
                result.rate.as_ref(),
            ],
        };
        let (parts, mut rows) = (
            distributions
                .into_iter()
                .zip(self.columns.iter().map(|(_, names)| *names))
                .collect_vec(),
            Vec::new(),
        );
        csv::labelled(&self.plan.grid.labels(index), &parts, &mut rows).map(|()| rows)
    }
}
