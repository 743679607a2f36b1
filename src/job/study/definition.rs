//! A study file: a command, a model, their options, and a grid.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::VariantArray;

use super::grid::{Grid, axes, number, text};
use super::starts::Starts;
use crate::data::input;
use crate::engine::record::absolute_input;
use crate::job::inputs::{self, Copies, use_copies};
use crate::job::model_job::ModelJob;
use crate::job::options::{Arguments, CommandName, Form, InStudy, is_input_file};
use crate::report::text::shown;
use crate::support::number::parse_real;
use crate::{Error, Monitor, Result, SamplerChoice};

const MOST_POINTS: usize = 1_000_000;

/// The commands that a study can run.
#[derive(
    Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumString, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum StudyCommand {
    Ensemble,
    Continuum,
    Theory,
    Validate,
}

impl StudyCommand {
    fn name(self) -> CommandName {
        match self {
            Self::Ensemble => CommandName::Ensemble,
            Self::Continuum => CommandName::Continuum,
            Self::Theory => CommandName::Theory,
            Self::Validate => CommandName::Validate,
        }
    }
}

/// One command over a grid of its options. `docs/studies.md` describes the file.
#[derive(Serialize, Deserialize)]
pub struct Study {
    pub(super) command: StudyCommand,
    pub(super) model: String,
    /// The options of every point.
    fixed: Vec<(String, String)>,
    pub(super) grid: Grid,
    pub(super) skip_invalid: bool,
    title: Option<String>,
    /// The seed of the points that need one and are given none.
    pub(super) drawn_seed: u64,
    /// The samplers that points were begun with, for those where `auto` would now pick another.
    pub(super) kept_samplers: BTreeMap<usize, SamplerChoice>,
    /// The adapter of `sweep --device`. Unlike the study's own, it moves no point to a GPU.
    pub(crate) device: Option<String>,
    /// The folder that its paths are relative to.
    base: PathBuf,
    /// The file that it was read from.
    #[serde(skip)]
    pub(super) file: Option<PathBuf>,
    #[serde(skip)]
    pub(super) starts: Starts,
    /// In a worker, the copies of its input files that came with the task.
    #[serde(skip)]
    pub(in crate::job) copies: Copies,
}

impl Study {
    /// Reads a study from a TOML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let study = Self::new(input::Toml::read(path)?.parse()?, path.parent().unwrap_or(path));
        let study = study.map(|study| Self { file: Some(absolute_input(path)), ..study });
        study.map_err(|error| Error::Parameter(format!("{}: {error}", path.display())))
    }

    /// Gives the study the seed of `sweep --seed`, with a note if the study has a seed of its own.
    pub(crate) fn replace_seed(&mut self, seed: u64, monitor: &dyn Monitor) {
        if self.grid.has_axis("seed") {
            return monitor.note("the grid gives each point its seed, so ‹seed› changes nothing");
        }
        for (_, own) in self.fixed.extract_if(.., |(name, _)| name == "seed") {
            if crate::support::number::parse_whole(&own) != Some(seed) {
                monitor.note(&format!("‹seed› {seed} replaces the study's seed, {own}"));
            }
        }
        self.fixed.push(("seed".into(), seed.to_string()));
    }

    /// Reads a JSON object with the keys of a study file. Its paths are relative to the working folder.
    pub fn of_json(text: &str) -> Result<Self> {
        let table = serde_json::from_str(text)
            .map_err(|error| Error::Parameter(format!("the study is no JSON object: {error}")))?;
        Self::new(table, Path::new(""))
    }

    fn new(mut table: Map<String, Value>, base: &Path) -> Result<Self> {
        let mut word = |key: &str| match table.shift_remove(key) {
            Some(Value::String(word)) => Ok(word),
            _ => Err(Error::Parameter(format!("a study needs {key} = \"NAME\", above its [grid]"))),
        };
        let (command, model) = (word("command")?, word("model")?);
        let command: StudyCommand = command.parse().map_err(|_| {
            let (known, given) = (StudyCommand::VARIANTS.iter().join(", "), command.escape_debug());
            Error::Parameter(format!("command must be one of {known}, not '{given}'"))
        })?;
        let (Value::Bool(skip_invalid), Value::Object(grid)) = (
            table.shift_remove("skip_invalid").unwrap_or(false.into()),
            table.shift_remove("grid").unwrap_or(Map::new().into()),
        ) else {
            return Err(Error::Parameter(
                "skip_invalid must be true or false, and grid a table".into(),
            ));
        };
        let title = table.shift_remove("title").as_ref().map(shown);
        let base = std::path::absolute(base.join(".")).unwrap_or(base.into());
        let (fixed, grid, drawn_seed) =
            (fixed(command, table)?, axes(grid)?, crate::engine::growth::seed_or_fresh(None));
        let study = Self {
            command,
            model,
            fixed,
            grid,
            skip_invalid,
            title,
            drawn_seed,
            kept_samplers: BTreeMap::new(),
            device: None,
            base,
            file: None,
            starts: Starts::default(),
            copies: Copies::new(),
        };
        study.check_keys().map(|()| study)
    }

    /// Fails on a key that a study cannot have. The values are checked later, point by point.
    fn check_keys(&self) -> Result<()> {
        let given = self.arguments(0)?;
        let refuse = |why| Err(Error::Parameter(why));
        for (option, _) in &given.options {
            let key = option.name;
            match option.in_study {
                InStudy::Nowhere(why) => return refuse(format!("{key} {why}")),
                InStudy::AboveGrid if self.grid.has_axis(key) => {
                    let why = "is the same for a whole study, so it goes above the [grid]";
                    return refuse(format!("{key} {why}"));
                }
                InStudy::AboveGrid | InStudy::Anywhere => {}
            }
        }
        let points = self.grid.len();
        if points > MOST_POINTS {
            return refuse(format!("the grid has {points} points, and the limit is {MOST_POINTS}"));
        }
        let parameters = given.parameters.iter().map(|(name, _)| name.as_str());
        crate::model::find_spec(&self.model)?.check_names(parameters)
    }

    /// The title of the figures: the one that is given, or else the options that all points share.
    pub(super) fn title(&self) -> String {
        const LEFT_OUT: [&str; 8] =
            ["seed", "sampler", "backend", "exact-backend", "device", "measures", "xmin", "xmax"];
        let has_nodes =
            self.grid.has_axis("nodes") || self.fixed.iter().any(|pair| pair.0 == "nodes");
        let default_nodes = ("nodes".into(), crate::GrowthOptions::default().nodes.to_string());
        let all = self.fixed.iter().chain((!has_nodes).then_some(&default_nodes));
        let shared = all.filter(|(name, _)| !LEFT_OUT.contains(&&*name.replace('_', "-")));
        let mut shared = shared.map(|(name, text)| {
            let value = parse_real(text).map_or_else(|| text.as_str().into(), number);
            format!(", {} = {}", if name == "nodes" { "N" } else { name }, shown(&value))
        });
        self.title.clone().unwrap_or(self.model.clone() + &shared.join(""))
    }

    /// A point's options as text, with the paths at which this process finds their files.
    fn options(&self, point: usize) -> Result<Vec<(String, String)>> {
        let mut pairs = self.fixed.clone();
        for (axis, value) in self.grid.0.iter().zip(self.grid.labels(point)) {
            let value = text(&axis.name, &value)?;
            pairs.push(if axis.constant {
                ("set".into(), format!("{}={value}", axis.name))
            } else {
                (axis.name.clone(), value)
            });
        }
        for (_, path) in pairs.iter_mut().filter(|(name, value)| is_input_file(name, value)) {
            *path = self.base.join(&path).display().to_string();
        }
        use_copies(&mut pairs, &self.copies);
        Ok(pairs)
    }

    fn arguments(&self, point: usize) -> Result<Arguments> {
        let (command, model) = (self.command.name().command(), vec![self.model.clone()]);
        Arguments::new(command, model, self.options(point)?)
    }

    /// Parses a point's options as its command would.
    pub(super) fn job(&self, point: usize) -> Result<ModelJob> {
        let mut job = ModelJob::new(self.command.name().parse(&self.arguments(point)?)?)?;
        job.growth.sampler = self.kept_samplers.get(&point).copied().unwrap_or(job.growth.sampler);
        Ok(if self.device.is_some() { job.on_device(self.device.clone()) } else { job })
    }

    /// The paths of the files that these points read.
    pub(crate) fn paths_of(&self, points: impl Iterator<Item = usize>) -> Result<Vec<String>> {
        let options: Vec<_> = points.dedup().map(|point| self.options(point)).try_collect()?;
        Ok(options.iter().flat_map(|pairs| inputs::paths(pairs)).unique().cloned().collect())
    }

    /// The study's own file, if it has one, and every file that one of its points reads.
    pub(crate) fn input_files(&self) -> Result<Vec<PathBuf>> {
        // Varying one axis at a time meets every value, without going through the whole grid.
        let (mut points, mut stride) = (vec![0], 1);
        for axis in self.grid.0.iter().rev() {
            points.extend((1..axis.values.len()).map(|place| place * stride));
            stride *= axis.values.len();
        }
        let paths = self.paths_of(points.into_iter())?.into_iter().map(PathBuf::from);
        Ok(self.file.clone().into_iter().chain(paths).collect())
    }
}

/// A list gives its option once for each value, and the table `set` once for each constant.
fn fixed(command: StudyCommand, table: Map<String, Value>) -> Result<Vec<(String, String)>> {
    let takes_list = |name: &str| {
        let option = command.name().command().settings.iter().find(|one| one.name == name);
        name == "set" || option.is_some_and(|one| matches!(one.form, Form::List | Form::ListOrAll))
    };
    let (mut pairs, refuse) = (Vec::new(), |why| Err(Error::Parameter(why)));
    for (name, value) in table {
        let values: Vec<_> = match &value {
            Value::Array(values) if takes_list(&name) => {
                values.iter().map(|value| text(&name, value)).try_collect()?
            }
            Value::Array(_) => {
                return refuse(format!("{name} has a list of values, so it goes under [grid]"));
            }
            Value::Object(constants) if name == "set" => constants
                .iter()
                .map(|(constant, value)| Ok(format!("{constant}={}", text("set", value)?)))
                .collect::<Result<_>>()?,
            Value::Object(_) => {
                let why = "its options stand above the [grid]";
                return refuse(format!("a study has no table [{name}]; {why}"));
            }
            one => vec![text(&name, one)?],
        };
        pairs.extend(values.into_iter().map(|value| (name.clone(), value)));
    }
    Ok(pairs)
}
