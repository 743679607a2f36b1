//! A job's result, with all that is needed to repeat it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::data::graph::Origin;
use crate::job::options::is_input_file;
use crate::model::{Model, Scope, Start, Value};
use crate::report::text::printable;
use crate::support::number::short_whole;
use crate::support::pairs::{self, by_option_name};
use crate::{Method, SamplerChoice};

/// The version of the JSON layout.
pub const FORMAT_VERSION: u32 = 1;

/// What a job returns. It serialises whole, and [`Report`](crate::report::Report) writes it as the JSON
/// of `docs/commands.md`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record<T> {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// What was run.
    pub run: Run,
    /// The result itself.
    #[serde(flatten)]
    pub result: T,
    /// The time taken, which is the only part that differs between two runs with one seed.
    pub timing: Timing,
}

impl<T> Record<T> {
    pub(crate) fn new(run: Run, result: T, timing: Timing) -> Self {
        Self { format_version: FORMAT_VERSION, run, result, timing }
    }

    /// The documented part of the record, with this in place of its result.
    pub(crate) fn documented<U>(&self, result: U) -> Record<U> {
        let run = Run { input_files: Vec::new(), sampler_is_unused: false, ..self.run.clone() };
        Record::new(run, result, self.timing.clone())
    }
}

/// The description of a job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The version of netgrow.
    pub version: String,
    /// The command that does this job.
    pub command: String,
    /// The model's name, if the job has one model.
    pub model: Option<String>,
    /// The parameters by option name. An `auto` is resolved wherever the job uses a number for it.
    #[serde(with = "by_option_name")]
    pub parameters: Vec<(String, Value)>,
    /// The parameters that were `auto`.
    #[serde(serialize_with = "with_underscores", deserialize_with = "with_dashes")]
    pub auto: Vec<String>,
    /// What the files among the parameters hold, or a digest of that.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "by_option_name")]
    pub contents: Vec<(String, String)>,
    /// The constant (mu, or C in `fitness`) solved for to give the continuum a mean degree of 2m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normaliser: Option<f64>,
    /// The file that was measured or fitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Origin>,
    /// The file that growth started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Origin>,
    /// The job's other options, as they are typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "by_option_name")]
    pub options: Vec<(String, String)>,
    /// The size of each network.
    pub nodes: u64,
    /// The number of networks grown exactly.
    pub replicas: Option<u64>,
    /// The smaller sizes at which they were also counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub snapshots: Vec<u64>,
    /// The seed of exact growth.
    pub seed: Option<u64>,
    /// The sampler of exact growth.
    pub sampler: Option<String>,
    /// The method of `theory`, or the rate equation that `validate` used.
    pub method: Option<Method>,
    /// `cpu` or `gpu`: where the continuum ran, or for `ensemble` the growth.
    pub backend: String,
    /// The adapter or instruction set that evaluated the continuum, or the adapter of an `ensemble`.
    pub device: Option<String>,
    /// The adapter of exact growth, if it did not run on the CPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_device: Option<String>,
    /// The files that the job read, which saving its result must not replace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) input_files: Vec<PathBuf>,
    /// Whether the model offers no choice of sampler.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sampler_is_unused: bool,
}

impl Run {
    pub(crate) fn new(command: &str, model: &Model, scope: Scope, nodes: u64) -> Self {
        let parameters = pairs::owned(model.parameters(scope));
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
            sampler_is_unused: SamplerChoice::Auto.why_unused(model).is_some(),
            model: Some(model.name().into()),
            auto: auto.map(|(name, _)| name.clone()).collect(),
            parameters,
            contents: pairs::owned(model.contents()),
            start,
            ..Self::of_input(command, None, nodes)
        }
    }

    /// For a job on data.
    pub(crate) fn of_input(command: &str, input: Option<&Origin>, nodes: u64) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            command: command.into(),
            input: input.cloned(),
            nodes,
            backend: "cpu".into(),
            input_files: input.iter().map(|origin| absolute_input(&origin.file)).collect(),
            ..Self::default()
        }
    }

    /// Records an option with its values, if there are any.
    pub(crate) fn add_list(&mut self, name: &str, values: impl IntoIterator<Item: Display>) {
        let list = values.into_iter().join(",");
        if !list.is_empty() && is_input_file(name, &list) {
            self.input_files.push(absolute_input(&list));
        }
        self.options.extend((!list.is_empty()).then_some((name.into(), list)));
    }

    /// Records the value that the model's `auto` parameter resolved to, if there is one.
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

    /// The model's name, or an empty string for a job on data.
    pub(crate) fn model_name(&self) -> &str {
        self.model.as_deref().unwrap_or_default()
    }

    /// The parameters in prose: `m = 3, capacity = 41, delta = auto`.
    pub(crate) fn parameter_list(&self) -> String {
        let stated = |(name, value): &(String, Value)| {
            format!("{name} = {}", if self.auto.contains(name) { &Value::Auto } else { value })
        };
        printable(&self.parameters.iter().map(stated).join(", "))
    }

    /// The command line that repeats the job.
    pub fn command_line(&self) -> String {
        let typed = |origin: &Origin| {
            [&origin.file].into_iter().chain(&origin.options).map(|word| quoted(word)).join(" ")
        };
        let subject = self.model.clone().or(self.input.as_ref().map(typed));
        let mut line = ["netgrow", &self.command].into_iter().chain(subject.as_deref()).join(" ");
        for (name, value) in self.parameters.iter().filter(|(name, _)| !self.auto.contains(name)) {
            let value =
                if let Value::Text(text) = value { quoted(text) } else { value.to_string() };
            line += &format!(" --{name} {value}");
        }
        let snapshots = self.snapshots.iter().map(|&size| short_whole(size)).join(",");
        let has_one_size = self.model.is_some() && self.command != "samplers";
        let backend = if self.command == "validate" { "exact-backend" } else { "backend" };
        // Where there is no choice of sampler, naming one is an error.
        let names_sampler = !self.sampler_is_unused && self.exact_device.is_none();
        let options = [
            ("start", self.start.as_ref().map(typed)),
            ("nodes", has_one_size.then(|| short_whole(self.nodes))),
            ("snapshots", (!snapshots.is_empty()).then_some(snapshots)),
            ("replicas", self.replicas.map(short_whole)),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("sampler", self.sampler.clone().filter(|_| names_sampler)),
            (backend, self.exact_device.as_ref().map(|_| "gpu".into())),
            ("method", self.method.filter(|_| self.command == "theory").map(|it| it.name().into())),
        ];
        let others = self.options.iter().map(|(name, value)| (name.as_str(), Some(quoted(value))));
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

/// Quotes a word for a POSIX shell. Comma-separated lists stay unquoted, to be easier to read.
pub(crate) fn quoted(word: &str) -> String {
    let is_bare = |part| shlex::try_quote(part).is_ok_and(|quoted| quoted == part);
    if word.split(',').all(is_bare) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn with_underscores<S: Serializer>(names: &[String], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(names.iter().map(|name| name.replace('-', "_")))
}

fn with_dashes<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<String>::deserialize(input)?.iter().map(|name| name.replace('_', "-")).collect())
}

/// The cost of a job, by the wall clock.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The time of the whole job, without writing its output.
    pub total_seconds: f64,
    /// The threads that it could use.
    pub threads: usize,
    /// The time to evaluate and bin the continuum's nodes, including opening any GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continuum_seconds: Option<f64>,
    /// The continuum's nodes that the host binned one by one in f64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes_in_f64: Option<u64>,
    /// Where a GPU evaluated the continuum, the host's time to plan and check its batches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_seconds: Option<f64>,
    /// The time of exact growth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_seconds: Option<f64>,
    /// The replicas that a GPU left to the host to finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas_continued: Option<u64>,
    /// The time of each model of `fit`, or of each measure of `stats` with the work it needed
    /// first.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "pairs")]
    pub stage_seconds: Vec<(String, f64)>,
}

impl Timing {
    /// For a job that is all exact growth.
    pub(crate) fn of_growth(start: Instant) -> Self {
        let timing = Self::since(start);
        Self { growth_seconds: Some(timing.total_seconds), ..timing }
    }

    pub(crate) fn of_continuum(start: Instant, nodes_in_f64: u64) -> Self {
        let timing = Self { nodes_in_f64: Some(nodes_in_f64), ..Self::since(start) };
        Self { continuum_seconds: Some(timing.total_seconds), ..timing }
    }

    pub(crate) fn since(start: Instant) -> Self {
        Self {
            total_seconds: start.elapsed().as_secs_f64(),
            threads: rayon::current_num_threads(),
            ..Self::default()
        }
    }
}
