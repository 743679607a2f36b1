//! Several distributions on one pair of axes, such as those of saved results.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::axes::colour_of;
use super::series::{Description, Series};
use super::{Drawable, Figure, Format, Report, csv, figure};
use crate::number::{short_real, significant};
use crate::{Distribution, Error, FORMAT_VERSION, Result};

const MOST_BYTES: u64 = 1 << 30;

/// Distributions with their names, to be drawn together.
pub struct Overlay {
    pub(crate) title: String,
    pub(crate) curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub label: String,
    /// The curves of one result share a colour.
    pub result: usize,
    pub description: Description,
    pub distribution: Distribution,
}

/// What a result was of, as names with values.
type Facts = Vec<(String, String)>;

impl Overlay {
    /// From JSON files. With no `labels`, each is named by what it differs in from the others.
    pub fn read(paths: &[impl AsRef<Path>], labels: &[&str]) -> Result<Self> {
        let read = |path: &Path| {
            saved(&path.display().to_string(), &crate::input::text(path, MOST_BYTES)?)
        };
        Self::new(paths.iter().map(|path| read(path.as_ref())).try_collect()?, labels)
    }

    /// The same from the files' text.
    pub fn of_json(results: &[String], labels: &[&str]) -> Result<Self> {
        Self::new(
            results
                .iter()
                .zip(1..)
                .map(|(text, number)| saved(&format!("result {number}"), text))
                .try_collect()?,
            labels,
        )
    }

    fn new(results: Vec<(Facts, Vec<Curve>)>, labels: &[&str]) -> Result<Self> {
        if results.is_empty() || !labels.is_empty() && labels.len() != results.len() {
            return Err(Error::Parameter(format!(
                "plot has {} results and {} labels; give one --label for each, or none",
                results.len(),
                labels.len()
            )));
        }
        let (facts, curves): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let listed = |own: &Facts, shared: bool| {
            let chosen = own
                .iter()
                .filter(|fact| facts.iter().all(|others| others.contains(fact)) == shared);
            chosen
                .map(
                    |(name, value)| {
                        if name.is_empty() { value.clone() } else { format!("{name} = {value}") }
                    },
                )
                .join(", ")
        };
        let is_mixed = !curves.iter().flatten().map(|curve| &curve.label).all_equal();
        let mut all = Vec::new();
        for (result, curves) in curves.into_iter().enumerate() {
            let own = labels
                .get(result)
                .map_or_else(|| listed(&facts[result], false), |label| label.to_string());
            // Theory and growth of one model share a colour.
            let kinds = || curves.iter().map(|curve| curve.description);
            let twin = all.iter().find(|earlier: &&Curve| {
                earlier.label.starts_with(&format!("{own}: "))
                    && !kinds().contains(&earlier.description)
            });
            let result = twin
                .map_or(all.iter().map(|earlier| earlier.result + 1).max().unwrap_or(0), |twin| {
                    twin.result
                });
            let needs_kind = curves.len() > 1 || labels.is_empty() && (is_mixed || own.is_empty());
            let label = |kind: &str| {
                [own.as_str(), if needs_kind { kind } else { "" }]
                    .iter()
                    .filter(|part| !part.is_empty())
                    .join(": ")
            };
            all.extend(curves.into_iter().map(|curve| Curve {
                label: label(&curve.label),
                result,
                ..curve
            }));
        }
        Ok(Self { title: listed(&facts[0], true), curves: all })
    }
}

fn saved(file: &str, text: &str) -> Result<(Facts, Vec<Curve>)> {
    let fault = |line, cause: String| Error::Input { file: file.into(), line, cause };
    let json: Value = serde_json::from_str(text).map_err(|error| {
        fault(Some(error.line() as u64), format!("it is no JSON result ({error})"))
    })?;
    if json["format_version"].as_u64().is_some_and(|version| version > FORMAT_VERSION.into()) {
        return Err(fault(None, "a newer netgrow wrote it".into()));
    }
    let run = &json["run"];
    let parts = match (run["command"].as_str(), run["method"].as_str()) {
        (Some("ensemble"), _) => vec![("exact growth", Description::Exact, &json)],
        (Some("theory"), Some("rate" | "finite")) => {
            vec![("rate equation", Description::Rate, &json)]
        }
        (Some("continuum" | "theory"), _) => vec![("continuum", Description::Continuum, &json)],
        (Some("validate"), _) => vec![
            ("exact growth", Description::Exact, &json["exact"]),
            ("continuum", Description::Continuum, &json["continuum"]),
        ],
        (Some("stats"), _) => vec![("observed", Description::Observed, &json)],
        (Some("fit"), _) => vec![("observed", Description::Observed, &json["observed"])],
        _ => {
            return Err(fault(
                None,
                "it is no result of ensemble, continuum, theory, validate, stats or fit".into(),
            ));
        }
    };
    let curve = |(label, description, part): (&str, _, &Value)| {
        let distribution = distribution(part).ok_or_else(|| {
            fault(None, "its degree, pk and ccdf are missing or do not match".into())
        })?;
        Ok(Curve { label: label.into(), result: 0, description, distribution })
    };
    let curves = parts
        .into_iter()
        .filter(|(label, _, part)| *label != "continuum" || !part.is_null())
        .map(curve)
        .try_collect()?;
    Ok((facts(run), curves))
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
    let all = subject
        .into_iter()
        .chain(parameters.map(|(name, value)| (name.as_str(), value)))
        .chain([("N", &run["nodes"])]);
    all.filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.into(), shown(value)))
        .collect()
}

/// A value as a figure or a message shows it.
pub(crate) fn shown(value: &Value) -> String {
    match (value.as_str(), value.as_u64(), value.as_f64().map(short_real)) {
        (Some(text), ..) => text.replace(char::is_control, " "),
        (_, Some(whole), _) => crate::number::short_whole(whole),
        (.., Some(exact)) if exact.len() <= 8 => exact,
        _ => value.as_f64().map_or(value.to_string(), |real| significant(real, 6)),
    }
}

/// The list of its curves, or as CSV their rows.
impl Report for Overlay {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        const COLUMNS: [&str; 4] = ["pk", "pk_stderr", "ccdf", "ccdf_stderr"];
        let mut labels = self.curves.iter().map(|curve| &curve.label);
        match format {
            Format::Table => writeln!(out, "{}\n  {}", self.title, labels.join("\n  ")),
            Format::Json => super::json(
                &json!({"format_version": FORMAT_VERSION, "title": self.title, "curves": labels.collect_vec()}),
                out,
            ),
            Format::Csv => {
                writeln!(out, "curve,degree,{}", COLUMNS.join(","))?;
                self.curves.iter().try_for_each(|curve| {
                    csv::labelled(
                        &[curve.label.as_str().into()],
                        &[(Some(&curve.distribution), &COLUMNS)],
                        out,
                    )
                })
            }
        }
    }
}

impl Drawable for Overlay {
    fn figure(&self) -> Figure {
        // Rate equations alone must set the range themselves, which they do not beside counts.
        let has_counts = self.curves.iter().any(|curve| curve.description != Description::Rate);
        let series =
            self.curves.iter().map(|Curve { label, result, description, distribution }| Series {
                description: if has_counts { *description } else { Description::Continuum },
                label,
                snapshot: None,
                colour: Some(colour_of(*result)),
                distribution,
            });
        figure::named_curves(self.title.clone(), &series.collect_vec())
    }
}
