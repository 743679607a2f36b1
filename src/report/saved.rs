//! The distributions in a result's JSON, and what they are of.

use serde_json::{Map, Value};

use super::series::Description;
use super::text::printable;
use crate::support::number::{short_real, short_whole, significant};
use crate::{Distribution, Error, FORMAT_VERSION, Result};

/// Names with values.
pub(super) type Facts = Vec<(String, String)>;

pub(super) struct Saved {
    /// What it was of.
    pub facts: Facts,
    /// How it was got, which tells it from a result with the same facts.
    pub means: Facts,
    pub parts: Vec<(Description, Distribution)>,
}

impl Saved {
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
            Some("validate") if json["continuum"].is_null() => {
                vec![(Description::Exact, &json["exact"])]
            }
            Some("validate") => vec![
                (Description::Exact, &json["exact"]),
                (Description::Continuum, &json["continuum"]),
            ],
            Some("stats") => vec![(Description::Observed, &json)],
            Some("fit") => vec![(Description::Observed, &json["observed"])],
            _ => {
                let cause = "it is no result of ensemble, continuum, theory, validate, stats or fit; for a formula of your own, see validate --ccdf";
                return Err(fault(None, cause.into()));
            }
        };
        let parts: Option<_> =
            parts.into_iter().map(|(kind, part)| Some((kind, distribution(part)?))).collect();
        let means =
            ["command", "method", "replicas", "seed", "sampler"].map(|name| (name, &run[name]));
        Ok(Self {
            facts: facts(run),
            means: known(means.into_iter().chain([("start", &run["start"]["file"])])),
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

fn facts(run: &Value) -> Facts {
    let is_auto =
        |name: &str| run["auto"].as_array().is_some_and(|auto| auto.iter().any(|one| one == name));
    let parameters =
        run["parameters"].as_object().into_iter().flatten().filter(|(name, _)| !is_auto(name));
    let subject = [&run["model"], &run["input"]["file"]].map(|value| ("", value));
    // The large-N limit has a size only for the length of its list.
    let is_limit = run["command"] == "theory" && run["method"] == "rate";
    let parameters = parameters.map(|(name, value)| (name.as_str(), value));
    known(subject.into_iter().chain(parameters).chain((!is_limit).then_some(("N", &run["nodes"]))))
}

fn known<'a>(all: impl Iterator<Item = (&'a str, &'a Value)>) -> Facts {
    all.filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.into(), shown(value)))
        .collect()
}

/// A value as a figure or a message shows it.
pub(crate) fn shown(value: &Value) -> String {
    match (value.as_str(), value.as_u64(), value.as_f64().map(short_real)) {
        (Some(text), ..) => printable(text),
        (_, Some(whole), _) => short_whole(whole),
        (.., Some(exact)) if exact.len() <= 8 => exact,
        _ => value.as_f64().map_or(value.to_string(), |real| significant(real, 6)),
    }
}
