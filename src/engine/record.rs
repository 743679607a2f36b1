//! A job's result, with all that is needed to repeat it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::SamplerChoice;
use crate::data::graph::Origin;
use crate::job::options::is_input_file;
use crate::model::{Model, Scope, Start, Value};
use crate::report::text::printable;
use crate::support::number::short_whole;

/// The version of the JSON layout.
pub const FORMAT_VERSION: u32 = 1;

/// What a job returns. It serialises to the JSON of `docs/commands.md`.
#[derive(Clone, Debug, Serialize)]
pub struct Record<T> {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// What was run.
    pub run: Run,
    /// What came of it.
    #[serde(flatten)]
    pub result: T,
    /// What it cost: the only part that differs between two runs with one seed.
    pub timing: Timing,
}

impl<T> Record<T> {
    pub(crate) fn new(run: Run, result: T, timing: Timing) -> Self {
        Self { format_version: FORMAT_VERSION, run, result, timing }
    }
}

/// The description of a job.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The version of netgrow.
    pub version: &'static str,
    /// The command that does this job.
    pub command: &'static str,
    /// The model's name, if the job has one model.
    pub model: Option<&'static str>,
    /// The parameters by option name. An `auto` is resolved wherever the job uses a number for it.
    #[serde(serialize_with = "as_snake_case_map")]
    pub parameters: Vec<(&'static str, Value)>,
    /// The parameters that were `auto`.
    #[serde(serialize_with = "as_snake_case_list")]
    pub auto: Vec<&'static str>,
    /// What the files among the parameters hold, or a digest of that.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_snake_case_map")]
    pub contents: Vec<(&'static str, String)>,
    /// The mu, or the C of `fitness`, at which the continuum's mean degree is 2m, where that is solved for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normaliser: Option<f64>,
    /// The file that was measured or fitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Origin>,
    /// The file that growth started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Origin>,
    /// The job's other options, as they are typed.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_snake_case_map")]
    pub options: Vec<(&'static str, String)>,
    /// The size of each network.
    pub nodes: u64,
    /// The networks grown exactly.
    pub replicas: Option<u64>,
    /// The smaller sizes at which they were also counted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub snapshots: Vec<u64>,
    /// The seed of exact growth.
    pub seed: Option<u64>,
    /// The sampler of exact growth.
    pub sampler: Option<&'static str>,
    /// The method of `theory`, or the rate equation that `validate` used.
    pub method: Option<&'static str>,
    /// `cpu` or `gpu`: where the continuum ran, or for `ensemble` the growth.
    pub backend: &'static str,
    /// The adapter or instruction set that evaluated the continuum, or the adapter of an `ensemble`.
    pub device: Option<String>,
    /// The adapter of exact growth, if it did not run on the CPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_device: Option<String>,
    /// The files that the job read, which saving its result must not replace.
    #[serde(skip)]
    pub(crate) input_files: Vec<PathBuf>,
    /// Whether the model's networks depend on the sampler.
    #[serde(skip)]
    sampler_matters: bool,
}

impl Run {
    pub(crate) fn new(command: &'static str, model: &Model, scope: Scope, nodes: u64) -> Self {
        let parameters: Vec<_> = model.parameters(scope).collect();
        let auto = parameters.iter().filter(|(_, value)| *value == Value::Auto);
        let start =
            if let Start::Given(network) = &model.start { network.origin.clone() } else { None };
        let named_files = parameters
            .iter()
            .map(|(name, value)| (name, value.to_string()))
            .filter_map(|(name, value)| is_input_file(name, &value).then_some(value));
        let files = named_files.chain(start.iter().map(|origin| origin.file.clone()));
        Self {
            input_files: files.map(absolute_input).collect(),
            sampler_matters: SamplerChoice::Auto.why_unused(model).is_none(),
            model: Some(model.name()),
            auto: auto.map(|&(name, _)| name).collect(),
            parameters,
            contents: model.contents(),
            start,
            ..Self::of_input(command, None, nodes)
        }
    }

    /// For a job on data.
    pub(crate) fn of_input(command: &'static str, input: Option<&Origin>, nodes: u64) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            command,
            model: None,
            parameters: Vec::new(),
            auto: Vec::new(),
            contents: Vec::new(),
            normaliser: None,
            input: input.cloned(),
            start: None,
            options: Vec::new(),
            nodes,
            replicas: None,
            snapshots: Vec::new(),
            seed: None,
            sampler: None,
            method: None,
            backend: "cpu",
            device: None,
            exact_device: None,
            input_files: input.iter().map(|origin| absolute_input(&origin.file)).collect(),
            sampler_matters: false,
        }
    }

    /// Records an option with its values, if there are any.
    pub(crate) fn add_list(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item: Display>,
    ) {
        let list = values.into_iter().join(",");
        if !list.is_empty() && is_input_file(name, &list) {
            self.input_files.push(absolute_input(&list));
        }
        self.options.extend((!list.is_empty()).then_some((name, list)));
    }

    /// Records the number that the model's `auto` came to, if it has one.
    pub(crate) fn resolve(&mut self, number: Option<f64>) {
        let auto = self.parameters.iter_mut().find(|(_, value)| *value == Value::Auto);
        if let (Some((_, value)), Some(number)) = (auto, number) {
            *value = Value::Number(number);
        }
    }

    /// The value of a parameter, by option name, unless it is an unresolved `auto`.
    pub fn parameter(&self, name: &str) -> Option<f64> {
        self.parameters.iter().find(|(key, _)| *key == name)?.1.fixed()
    }

    /// The parameters in prose: `m = 3, capacity = 41, delta = auto`.
    pub(crate) fn parameter_list(&self) -> String {
        let stated = |(name, value): &(&str, Value)| {
            format!("{name} = {}", if self.auto.contains(name) { &Value::Auto } else { value })
        };
        printable(&self.parameters.iter().map(stated).join(", "))
    }

    /// The command line that repeats the job.
    pub fn command_line(&self) -> String {
        let typed = |origin: &Origin| {
            [&origin.file].into_iter().chain(&origin.options).map(|word| quoted(word)).join(" ")
        };
        let subject = self.model.map(String::from).or(self.input.as_ref().map(typed));
        let mut line = ["netgrow", self.command].into_iter().chain(subject.as_deref()).join(" ");
        for (name, value) in self.parameters.iter().filter(|(name, _)| !self.auto.contains(name)) {
            line += &format!(
                " --{name} {}",
                if let Value::Text(text) = value { quoted(text) } else { value.to_string() }
            );
        }
        let list = |sizes: &[u64]| {
            sizes.iter().map(|&size| short_whole(size)).collect::<Vec<_>>().join(",")
        };
        // Where there is no choice of sampler, naming one is an error.
        let sampler = self.sampler.filter(|_| self.sampler_matters && self.exact_device.is_none());
        let options = [
            ("start", self.start.as_ref().map(typed)),
            (
                "nodes",
                self.model.filter(|_| self.command != "samplers").map(|_| short_whole(self.nodes)),
            ),
            ("snapshots", (!self.snapshots.is_empty()).then(|| list(&self.snapshots))),
            ("replicas", self.replicas.map(short_whole)),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("sampler", sampler.map(String::from)),
            (
                if self.command == "validate" { "exact-backend" } else { "backend" },
                self.exact_device.as_ref().map(|_| "gpu".into()),
            ),
            ("method", self.method.filter(|_| self.command == "theory").map(String::from)),
        ];
        let others = self.options.iter().map(|(name, value)| (*name, Some(quoted(value))));
        for (name, value) in options.into_iter().chain(others) {
            line.extend(value.map(|value| format!(" --{name} {value}")));
        }
        line
    }
}

/// An input's path that stays right if the working folder changes. `-` is standard input.
pub(crate) fn absolute_input(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    if path == "-" { path.into() } else { std::path::absolute(path).unwrap_or(path.into()) }
}

/// As a POSIX shell needs it. Lists stay bare, for reading.
pub(crate) fn quoted(word: &str) -> String {
    let is_bare = |part| shlex::try_quote(part).is_ok_and(|quoted| quoted == part);
    if word.split(',').all(is_bare) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub(crate) fn as_snake_case_map<S: Serializer>(
    pairs: &[(&str, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name.replace('-', "_"), value)))
}

fn as_snake_case_list<S: Serializer>(names: &[&str], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(names.iter().map(|name| name.replace('-', "_")))
}

/// The cost of a job, by the wall clock.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The whole job, without its output.
    pub total_seconds: f64,
    /// The threads that it could use.
    pub threads: usize,
    /// Evaluating and binning the continuum's nodes, with the opening of any GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continuum_seconds: Option<f64>,
    /// The continuum's nodes that the host binned one by one in f64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes_in_f64: Option<u64>,
    /// Exact growth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_seconds: Option<f64>,
    /// The replicas that a GPU left to the host to finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas_continued: Option<u64>,
    /// Each measure of `stats`, with what it was the first to need, or each model of `fit`.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_snake_case_map")]
    pub stage_seconds: Vec<(&'static str, f64)>,
}

impl Timing {
    /// For a job that is all exact growth.
    pub(crate) fn of_growth(start: Instant) -> Self {
        let timing = Self::since(start);
        Self { growth_seconds: Some(timing.total_seconds), ..timing }
    }

    pub(crate) fn of_continuum(start: Instant, nodes_in_f64: u64) -> Self {
        let timing = Self::since(start);
        Self {
            continuum_seconds: Some(timing.total_seconds),
            nodes_in_f64: Some(nodes_in_f64),
            ..timing
        }
    }

    pub(crate) fn since(start: Instant) -> Self {
        Self {
            total_seconds: start.elapsed().as_secs_f64(),
            threads: rayon::current_num_threads(),
            ..Self::default()
        }
    }
}
