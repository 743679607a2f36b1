//! A job whose tasks other processes do. Tasks and their results travel as JSON.

use std::time::Instant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Outcome;
use super::inputs::{self, Copies, Data};
use super::model_job::ModelJob;
use super::options::commands::{EnsembleJob, Growth, Job};
use super::pieces::{Content, Piece, Pieces, merge};
use super::runner::{Runner, study_folder};
use super::study::{Study, Sweep};
use crate::engine::growth::{Ensemble, StreamKey};
use crate::model::Start;
use crate::support::monitor::Quiet;
use crate::support::split::{Unit, split};
use crate::{Error, Monitor, Result, Timing};

/// A task of an ensemble is long enough to be worth sending, and there are at most this many.
const LEAST_SECONDS: f64 = 0.02;
const MOST_TASKS: u64 = 4096;

/// An ensemble or a sweep that collects the results of its tasks.
pub struct SplitJob(Collector);

enum Collector {
    Ensemble {
        job: Box<EnsembleJob>,
        ensemble: Box<Ensemble>,
        whole: Unit,
        pieces: Pieces,
        start: Instant,
    },
    Sweep(Box<Sweep>),
}

/// The job that a task's units belong to. `S` is a study, or a reference to one.
#[derive(Serialize, Deserialize)]
enum Source<S> {
    Ensemble(Box<EnsembleJob>),
    Study(S),
}

impl SplitJob {
    /// Reads the input and fixes the seed. A sweep holds its folder until this is dropped.
    pub fn new(runner: &Runner, monitor: &dyn Monitor) -> Result<Self> {
        let start = Instant::now();
        if let Job::Sweep(job) = &runner.job {
            if job.dry_run || job.slurm || job.shards.is_some() {
                let why = "an executor goes with neither ‹dry-run› nor ‹slurm›";
                return Err(Error::Parameter(why.into()));
            }
            let (study, folder) =
                (runner.study(job, monitor)?, study_folder(&job.output, "sweep")?);
            let sweep = Sweep::open(study, folder, job.shard, monitor)?;
            return Ok(Self(Collector::Sweep(sweep.into())));
        }
        let Job::Ensemble(job) = &runner.job else {
            return Err(Error::Parameter("only ensemble and sweep take an executor".into()));
        };
        if job.saves_replicas() {
            let why = "an executor's workers return only sums over replicas, so it goes with neither ‹per-replica› nor ‹per-replica-counts›";
            return Err(Error::Parameter(why.into()));
        }
        let (ensemble, key) = keyed_ensemble(&runner.model_job(monitor)?)?;
        let mut job = Box::new(job.clone());
        job.growth.seed = Some(ensemble.seed);
        let whole = Unit::of_ensemble(key, ensemble.numbers.clone());
        let (ensemble, pieces) = (ensemble.into(), Pieces::default());
        Ok(Self(Collector::Ensemble { job, ensemble, whole, pieces, start }))
    }

    /// The tasks for [`Self::run_task`], each with the paths of the files that it reads.
    pub fn tasks(&self) -> Result<Vec<(String, Vec<String>)>> {
        match &self.0 {
            Collector::Ensemble { job, ensemble, whole, .. } => {
                let all = whole.replicas.end;
                let size = ((LEAST_SECONDS / ensemble.seconds_per_replica()) as u64)
                    .clamp(1, all.div_ceil(2))
                    .max(all.div_ceil(MOST_TASKS));
                let Growth { start, model, .. } = &job.growth;
                let paths = start.iter().chain(inputs::paths(&model.parameters));
                let paths: Vec<_> = paths.cloned().collect();
                let source = Source::<&Study>::Ensemble(job.clone());
                let task = |units| (to_text(&(&source, units)), paths.clone());
                Ok(split(vec![whole.clone()], Unit::replica_count, size).map(task).collect())
            }
            Collector::Sweep(sweep) => {
                let task = |units: Vec<Unit>| {
                    let paths = sweep.study.paths_of(units.iter().map(|unit| unit.point))?;
                    Ok((to_text(&(Source::Study(&sweep.study), units)), paths))
                };
                // The number of workers is unknown. This many gives a long study hundreds of tasks.
                sweep.tasks(64).into_iter().map(task).collect()
            }
        }
    }

    /// Does one task in any process. `data` is an ensemble's start graph, if that was in memory.
    pub fn run_task(
        task: &str,
        data: Option<&Data>,
        copies: Copies,
        monitor: &dyn Monitor,
    ) -> Result<String> {
        let pieces = match from_text::<(Source<Study>, Vec<Unit>)>(task)? {
            (Source::Study(mut study), units) => {
                study.copies = copies;
                study.work(&units, &Quiet::new(monitor))?
            }
            (Source::Ensemble(mut job), units) => {
                let Growth { start, model, .. } = &mut job.growth;
                inputs::use_copies(&mut model.parameters, &copies);
                *start = start.take().map(|path| copies.get(&path).cloned().unwrap_or(path));
                let job = ModelJob::new(Job::Ensemble(*job))?.started(data, monitor)?;
                units.into_iter().map(|unit| grow(&job, unit, monitor)).collect::<Result<_>>()?
            }
        };
        Ok(to_text(&pieces))
    }

    /// Keeps what [`Self::run_task`] returned.
    pub fn accept(&mut self, result: &str) -> Result<()> {
        let new: Vec<Piece> = from_text(result)?;
        match &mut self.0 {
            Collector::Ensemble { pieces, .. } => pieces.add(new),
            Collector::Sweep(sweep) => sweep.accept(new)?,
        }
        Ok(())
    }

    /// For a sweep, saves now all that has been accepted.
    pub fn save(&mut self) -> Result<()> {
        if let Collector::Sweep(sweep) = &mut self.0 { sweep.save() } else { Ok(()) }
    }

    /// Merges the results, once those of all tasks have been accepted.
    pub fn finish(self, monitor: &dyn Monitor) -> Result<Outcome> {
        match self.0 {
            Collector::Ensemble { ensemble, whole, mut pieces, start, .. } => {
                let (key, mut taken) = (whole.key, Pieces::default());
                let is_complete = pieces.take(&[whole], &mut taken).is_empty();
                let sums = merge(taken.remove(key)).0.filter(|_| is_complete).ok_or_else(|| {
                    Error::Study("the workers' results do not make up the ensemble".into())
                })?;
                Ok(Outcome::Distribution(ensemble.record(&sums, Timing::of_growth(start), monitor)))
            }
            Collector::Sweep(sweep) => sweep.finish(monitor).map(Outcome::Study),
        }
    }
}

/// The job's ensemble, with a hash of its model, its seed and the content of its input files.
fn keyed_ensemble(ModelJob { model, growth, .. }: &ModelJob) -> Result<(Ensemble, u64)> {
    model.check_for_growth()?;
    let ensemble = Ensemble::without_memory_check(model, growth)?;
    let start = if let Start::Given(network) = &model.start { inputs::digest(network) } else { 0 };
    let identity = format!("{} {start}", StreamKey::new(model, ensemble.seed).0);
    Ok((ensemble, xxh3_64(identity.as_bytes())))
}

fn grow(job: &ModelJob, unit: Unit, monitor: &dyn Monitor) -> Result<Piece> {
    let (ensemble, key) = keyed_ensemble(job)?;
    if key != unit.key {
        return Err(Error::Study("an input file changed while the job was reading it".into()));
    }
    let sums = ensemble.share(unit.replicas.clone(), false)?.grow(None, monitor)?;
    Ok(Piece { key, replicas: unit.replicas, content: Content::Growth(sums.into()) })
}

fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("tasks and pieces are plain data")
}

fn from_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::Study(format!("a worker does not have this version of netgrow ({error})"))
    })
}
