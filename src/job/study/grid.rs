//! A study file: a command, a model, their options, and a grid.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::inputs::{Copies, use_copies};
use super::points::Starts;
use crate::data::input;
use crate::engine::record::absolute_input;
use crate::job::options::{Options, is_input_file};
use crate::report::text::shown;
use crate::support::number::{out_of_range, parse_real};
use crate::{Error, Monitor, Result};

pub(super) const COMMANDS: [&str; 4] = ["ensemble", "continuum", "theory", "validate"];
const MOST_POINTS: usize = 1_000_000;

/// One command over a grid of its options. `docs/studies.md` describes the file.
#[derive(Serialize, Deserialize)]
pub struct Study {
    pub(super) command: String,
    pub(super) model: String,
    /// The options of every point.
    fixed: Vec<(String, String)>,
    pub(super) grid: Grid,
    pub(super) skip_invalid: bool,
    title: Option<String>,
    /// The seed of the points that need one and are given none.
    pub(super) drawn_seed: u64,
    /// By point, the sampler that its stored replicas have, where `auto` would now pick another.
    pub(super) kept_samplers: BTreeMap<usize, String>,
    /// The folder that its paths are relative to.
    base: PathBuf,
    /// The file that it was read from.
    #[serde(skip)]
    pub(super) file: Option<PathBuf>,
    #[serde(skip)]
    pub(super) starts: Starts,
    /// In a worker, the copies of its input files that came with the task.
    #[serde(skip)]
    pub(super) copies: Copies,
}

/// The last axis varies fastest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid(pub Vec<Axis>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Axis {
    /// As it was typed.
    pub name: String,
    /// Whether it is a constant of a formula, and not an option.
    constant: bool,
    pub values: Vec<Value>,
}

impl Axis {
    /// The head of its column, which differs from those that are taken.
    pub fn column(&self, taken: &[String]) -> String {
        match (taken.contains(&self.name), self.constant) {
            (false, _) => self.name.clone(),
            (true, true) => format!("set.{}", self.name),
            (true, false) => self.name.replace('_', "-"),
        }
    }
}

impl Grid {
    pub fn len(&self) -> usize {
        self.0.iter().fold(1, |points, axis| points.saturating_mul(axis.values.len()))
    }

    /// A point's place along each axis.
    pub fn places(&self, mut point: usize) -> Vec<usize> {
        let mut places = vec![0; self.0.len()];
        for (place, axis) in places.iter_mut().zip(&self.0).rev() {
            (*place, point) = (point % axis.values.len(), point / axis.values.len());
        }
        places
    }

    pub fn labels(&self, point: usize) -> Vec<Value> {
        self.0
            .iter()
            .zip(self.places(point))
            .map(|(axis, place)| axis.values[place].clone())
            .collect()
    }

    /// `m = 3, capacity = 20`, over the axes that vary.
    pub fn name(&self, point: usize) -> String {
        let varied = self
            .0
            .iter()
            .zip(self.labels(point))
            .filter(|(axis, _)| axis.values.len() > 1 || self.len() == 1);
        let name =
            varied.map(|(axis, value)| format!("{} = {}", axis.name, shown(&value))).join(", ");
        if name.is_empty() { "the only point".into() } else { name }
    }
}

pub(super) fn text(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(out_of_range(name, "a finite number or text", &value.to_string())),
    }
}

impl Study {
    /// From a TOML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let study = Self::new(input::Toml::read(path)?.parse()?, path.parent().unwrap_or(path));
        let study = study.map(|study| Self { file: Some(absolute_input(path)), ..study });
        study.map_err(|error| Error::Parameter(format!("{}: {error}", path.display())))
    }

    /// Gives it the seed of `sweep --seed`, with a note if the study has a seed of its own.
    pub(crate) fn replace_seed(&mut self, seed: u64, monitor: &dyn Monitor) {
        if self.grid.0.iter().any(|axis| axis.name == "seed") {
            return monitor.note("the grid gives each point its seed, so --seed changes nothing");
        }
        for (_, own) in self.fixed.extract_if(.., |(name, _)| name == "seed") {
            if crate::support::number::parse_whole(&own) != Some(seed) {
                monitor.note(&format!("--seed {seed} replaces the study's seed, {own}"));
            }
        }
        self.fixed.push(("seed".into(), seed.to_string()));
    }

    /// From a JSON object with the same keys. Its paths are relative to the working folder.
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
        if !COMMANDS.contains(&&*command) {
            return Err(Error::Parameter(format!(
                "command must be one of {}, not '{}'",
                COMMANDS.join(", "),
                command.escape_debug()
            )));
        }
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
            (fixed(table)?, axes(grid)?, crate::engine::growth::seed_or_fresh(None));
        let study = Self {
            command,
            model,
            fixed,
            grid,
            skip_invalid,
            title,
            drawn_seed,
            kept_samplers: BTreeMap::new(),
            base,
            file: None,
            starts: Starts::default(),
            copies: Copies::new(),
        };
        let options = study.options(0)?;
        let refuse = |why: String| Err(Error::Parameter(why));
        if let Some(name) =
            ["output", "plot", "threads"].into_iter().find(|name| options.text(name).is_some())
        {
            return refuse(format!("{name} is an option of sweep, and no key of a study"));
        }
        if options.text("ccdf").is_some() {
            return refuse("ccdf is for validate by itself, and no key of a study".into());
        }
        if options.text("snapshots").is_some() {
            return refuse("a study takes no snapshots; put nodes in its [grid]".into());
        }
        if let Some(axis) =
            study.grid.0.iter().find(|axis| ["measures", "xmin", "xmax"].contains(&&*axis.name))
        {
            return refuse(format!(
                "{} is the same for a whole study, so it goes above the [grid]",
                axis.name
            ));
        }
        if study.grid.len() > MOST_POINTS {
            return refuse(format!(
                "the grid has {} points, and the limit is {MOST_POINTS}",
                study.grid.len()
            ));
        }
        crate::model::find_spec(&study.model)?
            .check_names(options.parameters.iter().map(|(name, _)| name.as_str()))?;
        Ok(study)
    }

    /// For its figures: the one that it gives, or else what holds for all points.
    pub(super) fn title(&self) -> String {
        let name = |name: &str| if name == "nodes" { "N".into() } else { name.to_string() };
        let value = |text: &str| {
            shown(
                &parse_real(text)
                    .map_or(text.into(), |real| serde_json::json!(crate::Value::Number(real))),
            )
        };
        let is_given = |name| {
            self.fixed.iter().any(|pair| pair.0 == name)
                || self.grid.0.iter().any(|axis| axis.name == name)
        };
        let usual = (!is_given("nodes"))
            .then(|| ("nodes".into(), crate::GrowthOptions::default().nodes.to_string()));
        let unseen = [
            "seed",
            "sampler",
            "backend",
            "exact_backend",
            "exact-backend",
            "measures",
            "xmin",
            "xmax",
        ];
        let fixed = self
            .fixed
            .iter()
            .cloned()
            .chain(usual)
            .filter(|(name, _)| !unseen.contains(&name.as_str()));
        let fixed =
            fixed.map(|(key, text)| format!(", {} = {}", name(&key), value(&text))).join("");
        self.title.clone().unwrap_or(self.model.clone() + &fixed)
    }

    pub(super) fn options(&self, point: usize) -> Result<Options> {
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
        if let Some(sampler) = self.kept_samplers.get(&point) {
            pairs.retain(|(name, _)| name != "sampler");
            pairs.push(("sampler".into(), sampler.clone()));
        }
        Options::new(&self.command, pairs)
    }
}

/// A list gives its option once for each value, and the table `set` once for each constant.
fn fixed(table: Map<String, Value>) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for (name, value) in table {
        let values: Vec<_> = match &value {
            Value::Array(values)
                if ["measures", "columns", "set", "snapshots"].contains(&&*name) =>
            {
                values.iter().map(|value| text(&name, value)).try_collect()?
            }
            Value::Array(_) => {
                return Err(Error::Parameter(format!(
                    "{name} has a list of values, so it goes under [grid]"
                )));
            }
            Value::Object(constants) if name == "set" => constants
                .iter()
                .map(|(constant, value)| Ok(format!("{constant}={}", text("set", value)?)))
                .collect::<Result<_>>()?,
            Value::Object(_) => {
                return Err(Error::Parameter(format!(
                    "a study has no table [{name}]; its options stand above the [grid]"
                )));
            }
            one => vec![text(&name, one)?],
        };
        pairs.extend(values.into_iter().map(|value| (name.clone(), value)));
    }
    Ok(pairs)
}

fn axes(grid: Map<String, Value>) -> Result<Grid> {
    let entries = grid.into_iter().flat_map(|(name, values)| match values {
        Value::Object(constants) if name == "set" => {
            constants.into_iter().map(|(name, values)| (name, true, values)).collect()
        }
        values => vec![(name, false, values)],
    });
    let axis = |(name, constant, values): (String, bool, Value)| {
        let values = if let Value::Array(values) = values { values } else { vec![values] };
        values.iter().try_for_each(|value| text(&name, value).map(drop))?;
        // 1e4 and 10000 are one value.
        let plain = |value: Value| {
            value
                .as_f64()
                .filter(|_| value.is_f64())
                .map_or(value, |real| serde_json::json!(crate::Value::Number(real)))
        };
        let values = values.into_iter().map(plain).collect_vec();
        match values.iter().duplicates().next() {
            _ if values.is_empty() => {
                Err(Error::Parameter(format!("the grid has no values for {name}")))
            }
            Some(value) => Err(Error::Parameter(format!("the grid has {name} = {value} twice"))),
            None => Ok(Axis { name, constant, values }),
        }
    };
    entries.map(axis).try_collect().map(Grid)
}
