//! Which format a file is in.

use std::path::Path;

use self::InputFormat::*;
use super::lines::Lines;
use super::{source, unsupported};
use crate::{ReadOptions, Result};

crate::support::choice::choice_enum! {
    /// A format that can be read. Each may be gzipped.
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
}

/// How much of a file is searched for the signature of a format.
const SEARCHED: usize = 1 << 16;
/// How many lines of title may stand above Pajek's first section.
const PAJEK_TITLES: usize = 30;

/// Fails if the file is empty, or is an archive or workbook that holds the data.
pub(super) fn check_readable(lines: &mut Lines) -> Result<()> {
    let head = lines.head()?;
    let cause =
        source::container(head).or(head.trim_ascii().is_empty().then_some("the file is empty"));
    cause.map_or(Ok(()), |cause| lines.fail_at(None, cause))
}

/// Detects the format by content first, since downloads are often misnamed. `None` means a table.
pub(super) fn detect(
    path: &Path,
    lines: &mut Lines,
    options: &ReadOptions,
) -> Result<Option<InputFormat>> {
    check_readable(lines)?;
    if options.input_format.is_some() {
        return Ok(options.input_format);
    }
    let head = lines.head()?;
    if head.starts_with(super::npy::MAGIC) {
        return Ok(Some(Npy));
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
    match by_extension(extension) {
        // A caller who picks columns has a table, whatever its rows look like.
        None | Some(Sif | Adjlist) if options.columns.is_some() => Ok(None),
        None if !options.no_comments
            && let Some(format) = unsupported::by_layout(&start, extension) =>
        {
            lines.fail_at(None, unsupported::refusal(format))
        }
        by_name @ (None | Some(Sif | Adjlist)) => super::lists::recognise(lines, options, by_name),
        by_name => Ok(by_name),
    }
}

/// The lines are trimmed, in lower case, and not blank. An error names what cannot be read.
fn by_content(lines: &[&str]) -> std::result::Result<Option<InputFormat>, String> {
    let banner = lines.first().filter(|line| line.starts_with('%'));
    if banner.is_some_and(|line| line.trim_start_matches(['%', ' ']).starts_with("matrixmarket")) {
        return Ok(Some(Mtx));
    }
    if let Some(format) = unsupported::by_signature(lines) {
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
            Some(if is_gexf { Gexf } else { Graphml })
        }
        _ if is_pajek => Some(Pajek),
        _ if is_gml => Some(Gml),
        _ if starts(first, &["{\"", "[{", "[["]) || ["{", "["].contains(&first) => {
            return Err(unsupported::refusal("JSON"));
        }
        _ if first.starts_with("version https://git-lfs") && lines.len() > 1 => {
            return Err("this is a Git LFS pointer and not the data".into());
        }
        _ => None,
    })
}

/// Only for formats whose content has no signature.
fn by_extension(extension: &str) -> Option<InputFormat> {
    let named = [Metis, Mtx, Gml, Graphml, Gexf, Sif, Adjlist];
    named
        .into_iter()
        .find(|format| format.name() == extension)
        .or((extension == "graph").then_some(Metis))
}
