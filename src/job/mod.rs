//! Any command, by its name and its options as text. The command line and Python both come through here.

mod files;
pub(crate) mod options;
mod outcome;
mod pool;
mod shares;
pub(crate) mod study;

use std::path::Path;

use files::File;
pub use outcome::Outcome;
pub use pool::Threads;
pub use shares::Shares;

use crate::job::options::{ModelJob, Options, Subject, Work};
use crate::job::study::{Shard, Slurm};
use crate::report::Overlay;
use crate::{
    Count, Error, FitOptions, Measure, Model, Monitor, Network, Result, Sample, StatsOptions,
    Study, Sweep, Values,
};

/// A command as a user gives it.
#[derive(Clone, Default)]
pub struct Request {
    /// Its name.
    pub command: String,
    /// The model's name, or the paths of its input.
    pub subjects: Vec<String>,
    /// Named as on the command line, without the dashes. A flag's value is `true` or `false`.
    pub options: Vec<(String, String)>,
    /// What stands in for a file.
    pub data: Option<Data>,
    /// The words that run netgrow, for a script to use. With none, they are this program's path.
    pub program: Vec<String>,
}

/// Input that is in memory.
#[derive(Clone)]
pub enum Data {
    /// For `stats` and `fit`, or to start growth from: a number of nodes, and edges between them.
    Network(u32, Vec<[u32; 2]>),
    /// For `fit`.
    Values(Values),
    /// For `sweep`, a study as JSON, and for `plot` the results.
    Json(Vec<String>),
}

/// A command whose options and output paths have passed their checks.
///
/// ```
/// use netgrow::{Job, Outcome, Request, Silent};
///
/// let options = [("m", "2"), ("nodes", "1e3")].map(|(name, value)| (name.into(), value.into())).into();
/// let request = Request { command: "continuum".into(), subjects: vec!["ba".into()], options, ..Request::default() };
/// assert!(matches!(Job::new(request)?.run(&Silent)?, Outcome::Distribution(_)));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub struct Job {
    options: Options,
    subjects: Vec<String>,
    on_model: Option<ModelJob>,
    data: Option<Data>,
    program: Vec<String>,
    files: Vec<File>,
    pool: Threads,
    /// Whether `stats` keeps each node's values, even with no file to save them in.
    pub per_node: bool,
}

impl Job {
    /// Checks all that can be checked without the input.
    pub fn new(request: Request) -> Result<Self> {
        Self::with_pool(request, Threads::new)
    }

    /// `pool` is given the number of threads that the options ask for.
    fn with_pool(
        Request { command, subjects, options, data, program }: Request,
        pool: fn(Option<u64>) -> Result<Threads>,
    ) -> Result<Self> {
        let options = Options::new(&command, options)?;
        let takes_data = match options.command.subject {
            Subject::Model => options.text("start").is_none(),
            Subject::Nothing => false,
            Subject::File(..) | Subject::Files(..) => subjects.is_empty() && command != "merge",
        };
        if data.is_some() && !takes_data {
            return Err(Error::Parameter(format!(
                "{command} would ignore the data that it is given in memory"
            )));
        }
        let on_model = match (options.command.subject, &subjects[..]) {
            (Subject::Model, [model]) => Some(ModelJob::new(model, &options)?),
            (Subject::Nothing, []) | (Subject::File(..), [_]) | (Subject::Files(..), [_, ..]) => {
                None
            }
            (Subject::File(..) | Subject::Files(..), []) if data.is_some() => None,
            _ => {
                return Err(Error::Parameter(format!(
                    "{command} cannot take {} inputs",
                    subjects.len()
                )));
            }
        };
        let threads = options.count(Threads::COUNT)?;
        let pool = pool(if options.flag("slurm")? { None } else { threads })?;
        // What is idle for a model can take long to find out, so that waits until the job runs.
        options.refuse_idle(None, &crate::Silent)?;
        let (files, per_node) =
            (File::all(&options, &subjects)?, options.text("per-node").is_some());
        Ok(Self { options, subjects, on_model, data, program, files, pool, per_node })
    }

    /// Does the work. Only a study writes files as it goes.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Outcome> {
        self.pool.0.install(|| self.work(monitor)).map_err(|error| match error {
            Error::Undefined(why) => {
                Error::Undefined(format!("{why}; ensemble grows any model exactly"))
            }
            other => other,
        })
    }

    /// The threads that it runs on.
    #[doc(hidden)]
    pub fn threads(&self) -> Threads {
        self.pool.clone()
    }

    /// Saves the files that the options ask for. One that fails does not cost the others.
    pub fn save(&self, outcome: &Outcome, monitor: &dyn Monitor) -> Result<()> {
        let saved: Vec<_> = self.files.iter().map(|file| file.save(outcome, monitor)).collect();
        saved.into_iter().collect()
    }

    fn work(&self, monitor: &dyn Monitor) -> Result<Outcome> {
        self.options.refuse_idle(self.on_model.as_ref(), monitor)?;
        self.options.note_unused_seed(monitor)?;
        if let Some(ModelJob { model, growth, work }) = self.on_model.clone() {
            let (model, nodes) = (&self.started(model, monitor)?, growth.nodes);
            return Ok(match work {
                Work::Validate(how) => {
                    Outcome::Validation(crate::validate(model, &growth, how, monitor)?.into())
                }
                Work::Continuum(how) => {
                    Outcome::Distribution(crate::continuum(model, nodes, how, monitor)?)
                }
                Work::Ensemble => Outcome::Distribution(crate::ensemble(model, &growth, monitor)?),
                Work::Theory(method) => {
                    Outcome::Distribution(crate::theory(model, nodes, method, monitor)?)
                }
                Work::Grow => {
                    Outcome::Graph(crate::grow(model, nodes, growth.seed, growth.sampler, monitor)?)
                }
                Work::Samplers(sizes) => Outcome::SamplerBenchmark(crate::samplers(
                    model,
                    &sizes,
                    growth.replicas,
                    growth.seed,
                    monitor,
                )?),
            });
        }
        let options = &self.options;
        Ok(match options.command.name {
            "stats" => {
                let measures = options.text("measures").map(Measure::parse_list).transpose()?;
                let network = self.network(self.subjects.first().cloned(), monitor)?;
                Outcome::Stats(
                    crate::stats(
                        &network,
                        &StatsOptions { measures, per_node: self.per_node },
                        monitor,
                    )?,
                    network.into(),
                )
            }
            "fit" => {
                let fitting = fitting(options)?;
                Outcome::Fits(crate::fit(&self.sample(monitor)?, &fitting, monitor)?.into())
            }
            "reproduce" => Outcome::Reproduction(crate::reproduce(
                options.text("data").map(Path::new),
                options.count(Count::SEED)?,
                monitor,
            )?),
            "sweep" => self.sweep(monitor)?,
            "merge" => Outcome::Study(crate::merge(&self.subjects, self.folder()?, monitor)?),
            "plot" => {
                let labels: Vec<_> = options.all("label").collect();
                let mut overlay = match &self.data {
                    Some(Data::Json(results)) => Overlay::of_json(results, &labels)?,
                    _ => Overlay::read(&self.subjects, &labels)?,
                };
                options.all("title").for_each(|title| overlay.title = title.into());
                Outcome::Overlay(overlay)
            }
            _ => Outcome::Devices(crate::devices()),
        })
    }

    fn started(&self, model: Model, monitor: &dyn Monitor) -> Result<Model> {
        let path = self.options.text("start").map(String::from);
        if self.data.is_some()
            && self.options.command.settings().all(|setting| setting.name != "start")
        {
            return Err(Error::Parameter(format!(
                "{} has no option --start",
                self.options.command.name
            )));
        }
        match path.is_some() || self.data.is_some() {
            true => Ok(model.starting_from(self.network(path, monitor)?)),
            false => self.options.reading()?.check_unused().map(|()| model),
        }
    }

    fn network(&self, path: Option<String>, monitor: &dyn Monitor) -> Result<Network> {
        let reading = self.options.reading()?;
        match (path, &self.data) {
            (Some(path), _) => reading.network(path, monitor),
            (None, Some(Data::Network(nodes, edges))) => {
                reading.of_network(Network::of_edges(*nodes, edges.clone())?)
            }
            _ => Err(Error::Parameter("values are for fit; this job needs a graph".into())),
        }
    }

    fn sample(&self, monitor: &dyn Monitor) -> Result<Sample> {
        match (self.subjects.first(), &self.data) {
            (Some(path), _) => self.options.reading()?.sample(path, monitor),
            (None, Some(Data::Values(values))) => {
                self.options.reading()?.check_unused().map(|()| Sample::Values(values.clone()))
            }
            _ => self.network(None, monitor).map(Sample::Network),
        }
    }

    fn folder(&self) -> Result<&Path> {
        let missing = || {
            Error::Parameter(format!(
                "{} needs -o DIR, the study's folder",
                self.options.command.name
            ))
        };
        self.options.text("output").map(Path::new).ok_or_else(missing)
    }

    fn study(&self, monitor: &dyn Monitor) -> Result<Study> {
        let mut study = match (self.subjects.first(), &self.data) {
            (Some(path), _) => Study::read(path),
            (None, Some(Data::Json(texts))) => Study::of_json(&texts.concat()),
            _ => Err(Error::Parameter("sweep needs a study".into())),
        }?;
        files::check_study_inputs(&self.options, &study)?;
        study.refuse_idle(self.folder().ok(), monitor)?;
        if let Some(seed) = self.options.count(Count::SEED)? {
            study.replace_seed(seed, monitor);
        }
        Ok(study)
    }

    fn shard(&self) -> Result<Option<Shard>> {
        self.options.text("shard").map(str::parse).transpose()
    }

    fn sweep(&self, monitor: &dyn Monitor) -> Result<Outcome> {
        let (study, shard, options) = (self.study(monitor)?, self.shard()?, &self.options);
        let shards = options.count(Shard::COUNT)?;
        match (options.flag("dry-run")?, options.flag("slurm")?, self.subjects.first()) {
            (_, false, _) if shards.is_some() => {
                Err(Error::Parameter("--shards is for --slurm; one share is --shard I/N".into()))
            }
            (false, false, _) => {
                Sweep::open(study, self.folder()?, shard, monitor)?.run(monitor).map(Outcome::Study)
            }
            (true, false, _) => study.forecast(shard, monitor).map(Outcome::Forecast),
            (false, true, Some(file)) if shard.is_none() => {
                let cpus = options.count(Threads::COUNT)?.unwrap_or(1);
                let slurm = Slurm {
                    program: &self.program,
                    file: file.as_ref(),
                    folder: self.folder()?,
                    shards,
                    cpus,
                    seed: options.count(Count::SEED)?,
                };
                slurm.write(&study, monitor).map(Outcome::Forecast)
            }
            _ => Err(Error::Parameter(
                "--slurm needs the study in a file, and goes with neither --shard nor --dry-run"
                    .into(),
            )),
        }
    }
}

fn fitting(options: &Options) -> Result<FitOptions> {
    let given = ["weight", "set", "fitness"]
        .into_iter()
        .filter_map(|name| Some((name.into(), options.text(name)?.into())));
    let fitting = FitOptions {
        given: given.collect(),
        models: options.models(),
        bootstrap: options.count(Count::BOOTSTRAP)?.unwrap_or(FitOptions::default().bootstrap),
        range: options.tail()?,
        replicas: options.count(Count::FIT_REPLICAS)?,
        seed: options.count(Count::SEED)?,
    };
    fitting.check().map(|()| fitting)
}
