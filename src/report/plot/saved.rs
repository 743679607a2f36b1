//! Reads the distributions from a saved JSON result, with the properties that label them.

use serde_json::{Map, Value};

use crate::report::series::Description;
use crate::report::text::shown;
use crate::{Distribution, Error, FORMAT_VERSION, Result};

/// Named values from a result's `run`, as they are shown in a legend.
pub(super) type Properties = Vec<(String, String)>;

pub(super) struct SavedResult {
    /// The model or input file, its parameters and its size.
    pub subject: Properties,
    /// The command, method, seed and so on, which tell apart results with the same subject.
    pub settings: Properties,
    pub parts: Vec<(Description, Distribution)>,
}

impl SavedResult {
    pub fn of_json(file: &str, text: &str) -> Result<Self> {
        let fault = |line, cause: String| Error::Input { file: file.into(), line, cause };
        let json: Value = serde_json::from_str(text).map_err(|error| {
            fault(Some(error.line() as u64), format!("it is no JSON result ({error})"))
        })?;
        if json["format_version"].as_u64().is_some_and(|version| version > FORMAT_VERSION.into()) {
            return Err(fault(None, "a newer netgrow wrote it".into()));
        }
        let run = &json["run"];
        let parts = match run["command"].as_str() {
            Some(command @ ("ensemble" | "continuum" | "theory")) => {
                vec![(Description::of(command, run["method"].as_str()), &json)]
            }
            Some("validate") => {
                let all = [(Description::Exact, "exact"), (Description::Continuum, "continuum")];
                let count = if json["continuum"].is_null() { 1 } else { 2 };
                all[..count].iter().map(|&(kind, key)| (kind, &json[key])).collect()
            }
            Some("stats") => vec![(Description::Observed, &json)],
            Some("fit") => vec![(Description::Observed, &json["observed"])],
            _ => {
                let cause = "it is no result of ensemble, continuum, theory, validate, stats or fit; for a formula of your own, see validate ‹ccdf›";
                return Err(fault(None, cause.into()));
            }
        };
        let parts: Option<_> =
            parts.into_iter().map(|(kind, part)| Some((kind, distribution(part)?))).collect();
        let settings =
            ["command", "method", "replicas", "seed", "sampler"].map(|name| (name, &run[name]));
        Ok(Self {
            subject: subject(run),
            settings: known(settings.into_iter().chain([("start", &run["start"]["file"])])),
            parts: parts.ok_or_else(|| {
                fault(None, "its degree, pk and ccdf are missing or do not match".into())
            })?,
        })
    }
}

fn distribution(json: &Value) -> Option<Distribution> {
    let keys = ["degree", "pk", "pk_stderr", "ccdf", "ccdf_stderr", "unlisted", "log_bins"];
    let arrays: Map<_, _> =
        keys.into_iter().filter_map(|key| Some((key.into(), json.get(key)?.clone()))).collect();
    let one: Distribution = serde_json::from_value(arrays.into()).ok()?;
    let errors = [&one.pk_stderr, &one.ccdf_stderr].map(Option::as_ref);
    let is_sound = [&one.pk, &one.ccdf]
        .into_iter()
        .chain(errors.into_iter().flatten())
        .all(|column| column.len() == one.degree.len())
        && one.degree.is_sorted_by(|a, b| a < b)
        && *one.degree.last()? < 1 << 62;
    is_sound.then(|| if one.log_bins.is_empty() { one.with_log_bins() } else { one })
}

fn subject(run: &Value) -> Properties {
    let is_auto =
        |name: &str| run["auto"].as_array().is_some_and(|auto| auto.iter().any(|one| one == name));
    let parameters =
        run["parameters"].as_object().into_iter().flatten().filter(|(name, _)| !is_auto(name));
    let subject = [&run["model"], &run["input"]["file"]].map(|value| ("", value));
    // The large-N limit does not depend on N, which only sets how many degrees are listed.
    let is_limit = run["command"] == "theory" && run["method"] == "rate";
    let parameters = parameters.map(|(name, value)| (name.as_str(), value));
    known(subject.into_iter().chain(parameters).chain((!is_limit).then_some(("N", &run["nodes"]))))
}

fn known<'a>(all: impl Iterator<Item = (&'a str, &'a Value)>) -> Properties {
    all.filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.into(), shown(value)))
        .collect()
}
