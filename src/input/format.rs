//! Which format a file is in.

use std::path::Path;

use super::lines::Lines;
use super::source;
use crate::Result;

/// A format that can be read. Each may be gzipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    /// A table with an edge in each row
    Edges,
    /// Matrix Market
    Mtx,
    /// GML
    Gml,
    /// GraphML
    Graphml,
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
        ["edges", "mtx", "gml", "graphml", "pajek", "metis", "npy", "values", "histogram"]
            [self as usize]
    }
}

/// Content goes before the name, which downloads often get wrong. `None` is some kind of table.
pub(super) fn detect(
    given: Option<InputFormat>,
    path: &Path,
    lines: &mut Lines,
) -> Result<Option<InputFormat>> {
    let head = lines.head()?;
    if let Some(advice) = source::container(head) {
        return Err(lines.error_at(None, advice));
    }
    if head.trim_ascii().is_empty() {
        return Err(lines.error_at(None, "the file is empty"));
    }
    if given.is_some() {
        return Ok(given);
    }
    match by_content(head) {
        Ok(format) => Ok(format.or_else(|| by_name(path))),
        Err(what) => Err(lines
            .error_at(None, format!("this is {what}, which cannot be read; see --input-format"))),
    }
}

/// An error names a format that is not ours.
fn by_content(head: &[u8]) -> std::result::Result<Option<InputFormat>, &'static str> {
    if head.starts_with(super::npy::MAGIC) {
        return Ok(Some(InputFormat::Npy));
    }
    let head = String::from_utf8_lossy(&head[..head.len().min(1 << 16)]).to_ascii_lowercase();
    let head = head.trim_start();
    if head.starts_with('%') && head.trim_start_matches(['%', ' ']).starts_with("matrixmarket") {
        return Ok(Some(InputFormat::Mtx));
    }
    let mut lines = head
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let starts = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let first = lines.clone().next().unwrap_or_default();
    let opens = |bracket: char| {
        let mut words = lines.clone().take(8).flat_map(str::split_whitespace).take(64).peekable();
        std::iter::from_fn(|| Some((words.next()?, words.peek().copied().unwrap_or_default()))).any(
            |(word, next)| {
                word.strip_prefix("graph").is_some_and(|rest| {
                    if rest.is_empty() { next } else { rest }.starts_with(bracket)
                })
            },
        )
    };
    Ok(match () {
        _ if starts(first, &["<!doctype html", "<html"]) => {
            return Err("a web page, perhaps from a failed download");
        }
        _ if starts(first, &["<?xml", "<graphml", "<!--", "<!doctype", "<gexf"]) => {
            Some(InputFormat::Graphml)
        }
        _ if starts(first, &["*vertices", "*network"]) => Some(InputFormat::Pajek),
        _ if opens('[') => Some(InputFormat::Gml),
        _ if starts(first, &["graph", "digraph", "strict "]) && first.ends_with('{') => {
            return Err("Graphviz DOT");
        }
        _ if starts(first, &["{\"", "[{", "[["]) || ["{", "["].contains(&first) => {
            return Err("JSON");
        }
        _ if first.starts_with("version https://git-lfs") && lines.nth(1).is_some() => {
            return Err("a Git LFS pointer and not the data");
        }
        _ => None,
    })
}

/// Only for formats whose content has no sure mark.
fn by_name(path: &Path) -> Option<InputFormat> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
        "graph" | "metis" => Some(InputFormat::Metis),
        "mtx" => Some(InputFormat::Mtx),
        "gml" => Some(InputFormat::Gml),
        "graphml" => Some(InputFormat::Graphml),
        _ => None,
    }
}
