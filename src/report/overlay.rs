//! Several distributions on one pair of axes, such as those of saved results.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::axes::{GREY, palette};
use super::figure::{self, Key};
use super::saved::{Facts, Saved};
use super::series::{Description, Series};
use super::text::printable;
use super::{Drawable, Figure, Format, Report, csv};
use crate::engine::record::absolute_input;
use crate::{Distribution, Error, FORMAT_VERSION, Result};

const MOST_BYTES: u64 = 1 << 30;

/// Distributions with their names, to be drawn together.
pub struct Overlay {
    /// The figure's title.
    pub title: String,
    /// The names of its colours, and of its rows of panels.
    pub(crate) colours: Vec<String>,
    pub(crate) rows: Vec<String>,
    pub(crate) curves: Vec<Curve>,
    /// The files that it was read from, which saving it must not replace.
    pub(crate) input_files: Vec<PathBuf>,
}

pub(crate) struct Curve {
    pub colour: usize,
    pub row: usize,
    pub description: Description,
    pub distribution: Distribution,
}

impl Overlay {
    /// From JSON files. With no `labels`, each is named by what it differs in from the others.
    pub fn read(paths: &[impl AsRef<Path>], labels: &[&str]) -> Result<Self> {
        let read = |path: &Path| match path.is_dir() {
            true => Err(Error::Parameter(format!(
                "{path:?} is a folder; a study draws its own figures, and sweep --plot saves one"
            ))),
            false => Saved::of_json(
                &path.display().to_string(),
                &crate::data::input::text(path, MOST_BYTES)?,
            ),
        };
        let overlay =
            Self::new(paths.iter().map(|path| read(path.as_ref())).try_collect()?, labels)?;
        Ok(Self { input_files: paths.iter().map(absolute_input).collect(), ..overlay })
    }

    /// The same from the files' text.
    pub fn of_json(results: &[String], labels: &[&str]) -> Result<Self> {
        let read =
            |(text, number): (&String, usize)| Saved::of_json(&format!("result {number}"), text);
        Self::new(results.iter().zip(1..).map(read).try_collect()?, labels)
    }

    fn new(results: Vec<Saved>, labels: &[&str]) -> Result<Self> {
        if results.is_empty() || !labels.is_empty() && labels.len() != results.len() {
            return Err(Error::Parameter(format!(
                "plot has {} results and {} labels; give one --label for each, or none",
                results.len(),
                labels.len()
            )));
        }
        let groups = grouped(&results, labels);
        let facts = groups
            .iter()
            .map(|group| {
                group.iter().flat_map(|&one| results[one].facts.clone()).unique().collect()
            })
            .collect_vec();
        let mut colours = facts.iter().map(|own| listed(own, &facts, false)).collect_vec();
        for twins in
            (0..groups.len()).into_group_map_by(|&group| colours[group].clone()).into_values()
        {
            let means =
                twins.iter().map(|&group| results[groups[group][0]].means.clone()).collect_vec();
            for (&group, own) in twins.iter().zip(&means) {
                colours[group] = joined([&colours[group], &listed(own, &means, false)], ", ");
            }
        }
        if groups.len() > 1 {
            for (name, group) in colours.iter_mut().zip(&groups).filter(|(name, _)| name.is_empty())
            {
                *name = listed(
                    &results[group[0]].means,
                    &Vec::from_iter(results.iter().map(|one| one.means.clone())),
                    false,
                );
            }
        }
        if !labels.is_empty() {
            colours = groups.iter().map(|group| labels[group[0]].into()).collect();
        }
        let curves = results.into_iter().enumerate().flat_map(|(result, saved)| {
            let colour =
                groups.iter().position(|group| group.contains(&result)).unwrap_or_default();
            saved.parts.into_iter().map(move |(description, distribution)| Curve {
                colour,
                row: 0,
                description,
                distribution,
            })
        });
        Ok(Self {
            title: listed(&facts[0], &facts, true),
            colours,
            rows: vec![String::new()],
            curves: curves.collect(),
            input_files: Vec::new(),
        })
    }

    fn kinds(&self) -> Vec<Description> {
        self.curves.iter().map(|curve| curve.description).unique().collect()
    }

    fn label(&self, curve: &Curve) -> String {
        let own = joined([&self.rows[curve.row], &self.colours[curve.colour]], ", ");
        let needs_kind = own.is_empty() || self.kinds().len() > 1;
        joined([&own, if needs_kind { curve.description.name() } else { "" }], ": ")
    }
}

/// The results that share a colour: theory and growth of one model, or those with one label.
fn grouped(results: &[Saved], labels: &[&str]) -> Vec<Vec<usize>> {
    let covers = |a: &Saved, b: &Saved| b.facts.iter().all(|fact| a.facts.contains(fact));
    let agree = |a: usize, b: usize| {
        let (one, other) = (&results[a], &results[b]);
        let kinds = one.parts.iter().chain(&other.parts).map(|(kind, _)| kind);
        kinds.into_iter().all_unique()
            && if labels.is_empty() {
                covers(one, other) || covers(other, one)
            } else {
                labels[a] == labels[b]
            }
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for result in 0..results.len() {
        match groups.iter_mut().find(|group| group.iter().all(|&earlier| agree(earlier, result))) {
            Some(group) => group.push(result),
            None => groups.push(vec![result]),
        }
    }
    groups
}

/// Those of its facts that all have, or else those that not all have.
fn listed(own: &Facts, all: &[Facts], shared: bool) -> String {
    let chosen = own.iter().filter(|fact| all.iter().all(|others| others.contains(fact)) == shared);
    chosen.map(|(name, value)| joined([name, value], " = ")).join(", ")
}

fn joined(parts: [&str; 2], between: &str) -> String {
    parts.iter().filter(|part| !part.is_empty()).join(between)
}

/// The list of its curves, or as CSV their rows.
impl Report for Overlay {
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        const COLUMNS: [&str; 4] = ["pk", "pk_stderr", "ccdf", "ccdf_stderr"];
        let labels = self.curves.iter().map(|curve| self.label(curve));
        match format {
            Format::Table => {
                let labels = labels.map(|label| printable(&label)).join("\n  ");
                writeln!(out, "{}\n  {labels}", printable(&self.title))
            }
            Format::Json => super::json(
                &json!({"format_version": FORMAT_VERSION, "title": self.title, "curves": labels.collect_vec()}),
                out,
            ),
            Format::Csv => {
                writeln!(out, "curve,degree,{}", COLUMNS.join(","))?;
                self.curves.iter().try_for_each(|curve| {
                    csv::labelled(
                        &[self.label(curve).into()],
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
        let (colours, kinds) = (palette(self.colours.len()), self.kinds());
        // Curves of one kind need no look to tell them apart, and so are all lines.
        let look = |kind| if kinds.len() > 1 { kind } else { Description::Continuum };
        let row = |(row, name): (usize, &String)| {
            let series = self.curves.iter().filter(|curve| curve.row == row).map(|curve| Series {
                description: look(curve.description),
                colour: Some(&colours[curve.colour]),
                ..Series::observed(&curve.distribution)
            });
            let series = series.collect_vec();
            [figure::bare_densities(&series), figure::ccdfs(&series)]
                .map(|panel| if name.is_empty() { panel } else { panel.titled(name) })
        };
        let mut key = Key::default();
        for (name, colour) in self.colours.iter().zip(&colours).filter(|(name, _)| !name.is_empty())
        {
            key.add(name, colour, Description::Continuum);
        }
        for &kind in &kinds {
            key.add(kind.name(), if colours.len() > 1 { GREY } else { &colours[0] }, look(kind));
        }
        if self.curves.iter().any(|curve| curve.distribution.pk_stderr.is_some()) {
            key.add_band();
        }
        Figure::with_key(
            self.title.clone(),
            2,
            self.rows.iter().enumerate().flat_map(row).collect(),
            key,
        )
    }
}
