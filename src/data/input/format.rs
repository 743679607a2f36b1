//! Which format a file is in.

use std::path::Path;

use super::lines::Lines;
use super::{source, unsupported};
use crate::{ReadOptions, Result};

/// A format that can be read. Each may be gzipped.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum InputFormat {
    /// A table with an edge in each row
    Edges,
    /// A node and its neighbours in each row
    Adjlist,
    /// An adjacency matrix
    Matrix,
    /// Cytoscape's SIF
    Sif,
    /// Matrix Market
    Mtx,
    /// GML
    Gml,
    /// GraphML
    Graphml,
    /// GEXF
    Gexf,
    /// Pajek
    Pajek,
    /// METIS
    Metis,
    /// A NumPy array of whole numbers, of shape (E, 2)
    Npy,
    /// For fit: a whole number in each row
    Values,
    /// For fit: a whole number and its count in each row
    Histogram,
}

impl InputFormat {
    /// The name that `--input-format` takes.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How much of a file is searched for the marks of a format.
const SEARCHED: usize = 1 << 16;
/// How many lines of title may stand above Pajek's first section.
const PAJEK_TITLES: usize = 30;

/// Fails if the file is empty, or is an archive or workbook that holds the data.
pub(super) fn check_readable(lines: &mut Lines) -> Result<()> {
    let head = lines.head()?;
    let cause =
        source::container(head).or(head.trim_ascii().is_empty().then_some("the file is empty"));
    cause.map_or(Ok(()), |cause| Err(lines.error_at(None, cause)))
}

/// Content goes before the name, which downloads often get wrong. `None` is some kind of table.
pub(super) fn detect(
    path: &Path,
    lines: &mut Lines,
    reading: &ReadOptions,
) -> Result<Option<InputFormat>> {
    check_readable(lines)?;
    if reading.input_format.is_some() {
        return Ok(reading.input_format);
    }
    let head = lines.head()?;
    if head.starts_with(super::npy::MAGIC) {
        return Ok(Some(InputFormat::Npy));
    }
    let text = String::from_utf8_lossy(&head[..head.len().min(SEARCHED)]).to_ascii_lowercase();
    let mut start: Vec<_> =
        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    if head.len() > SEARCHED && start.len() > 1 {
        start.pop();
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let extension = name.trim_suffix(".gz").rsplit_once('.').map_or("", |(_, last)| last);

    if let Some(format) = by_content(&start).map_err(|cause| lines.error_at(None, cause))? {
        return Ok(Some(format));
    }
    let by_name = by_extension(extension);
    match by_name {
        // Whoever picks columns has a table, whatever its rows look like.
        None | Some(InputFormat::Sif | InputFormat::Adjlist) if reading.columns.is_some() => {
            Ok(None)
        }
        None if !reading.no_comments
            && let Some(format) = unsupported::by_layout(&start, extension) =>
        {
            Err(lines.error_at(None, unsupported::refusal(format)))
        }
        None | Some(InputFormat::Sif | InputFormat::Adjlist) => {
            super::lists::recognise(lines, reading, by_name)
        }
        _ => Ok(by_name),
    }
}

/// The lines are trimmed, in lower case, and not blank. An error names what cannot be read.
fn by_content(lines: &[&str]) -> std::result::Result<Option<InputFormat>, String> {
    let banner = lines.first().filter(|line| line.starts_with('%'));
    if banner.is_some_and(|line| line.trim_start_matches(['%', ' ']).starts_with("matrixmarket")) {
        return Ok(Some(InputFormat::Mtx));
    }
    if let Some(format) = unsupported::by_mark(lines) {
        return Err(unsupported::refusal(format));
    }
    let content = || lines.iter().copied().filter(|line| !line.starts_with(['#', '%']));
    let starts = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let first = content().next().unwrap_or_default();
    let words: Vec<_> = content().take(8).flat_map(str::split_whitespace).take(64).collect();
    let is_gml = words.iter().any(|word| word.starts_with("graph["))
        || words.array_windows().any(|[word, next]| *word == "graph" && next.starts_with('['));
    let is_pajek = starts(first, &["*network", "*partition", "*vector"])
        || content().take(PAJEK_TITLES).any(|line| line.starts_with("*vertices"));
    Ok(match () {
        _ if starts(first, &["<!doctype html", "<html"]) => {
            return Err("this is a web page, perhaps from a failed download".into());
        }
        _ if starts(first, &["<?xml", "<graphml", "<!--", "<!doctype", "<gexf"]) => {
            let is_gexf = content().any(|line| line.contains("<gexf"));
            Some(if is_gexf { InputFormat::Gexf } else { InputFormat::Graphml })
        }
        _ if is_pajek => Some(InputFormat::Pajek),
        _ if is_gml => Some(InputFormat::Gml),
        _ if starts(first, &["{\"", "[{", "[["]) || ["{", "["].contains(&first) => {
            return Err(unsupported::refusal("JSON"));
        }
        _ if first.starts_with("version https://git-lfs") && lines.len() > 1 => {
            return Err("this is a Git LFS pointer and not the data".into());
        }
        _ => None,
    })
}

/// Only for formats whose content has no sure mark.
fn by_extension(extension: &str) -> Option<InputFormat> {
    Some(match extension {
        "graph" | "metis" => InputFormat::Metis,
        "mtx" => InputFormat::Mtx,
        "gml" => InputFormat::Gml,
        "graphml" => InputFormat::Graphml,
        "gexf" => InputFormat::Gexf,
        "sif" => InputFormat::Sif,
        "adjlist" => InputFormat::Adjlist,
        _ => return None,
    })
}
