//! Recognises formats that are not read, so that none of them is taken for an edge list.

use itertools::Itertools;

use super::lines::whole;
use super::table::is_number;

pub(super) const TGF: &str = "Trivial Graph Format (TGF)";
const LGL: &str = "LGL, whose # lines name nodes";
const DIMACS_PROBLEMS: [&str; 10] =
    ["edge", "edges", "col", "sp", "max", "min", "asn", "mat", "tw", "ds"];

/// The message for a network in a format that is not read.
pub(super) fn refusal(format: &str) -> String {
    format!(
        "this is {format}, which cannot be read; save the network as GraphML or as an edge list"
    )
}

/// The name of a format with an unambiguous signature. The lines are trimmed, in lower case, and
/// not blank.
pub(super) fn by_signature(lines: &[&str]) -> Option<&'static str> {
    let content = || lines.iter().copied().filter(|line| !line.starts_with(['#', '%']));
    let first = content().next()?;
    Some(match () {
        _ if first.starts_with("nodedef>") || first.starts_with("edgedef>") => "GUESS GDF",
        _ if first.starts_with("leda.graph") => "LEDA",
        _ if is_dl(content()) => "UCINET DL",
        _ if is_dot(&content().take(200).join("\n")) => "Graphviz DOT",
        _ if is_dimacs(content()) => "DIMACS",
        _ if first.starts_with("*node data") || first.starts_with("*tie data") => "Netdraw VNA",
        _ if first.starts_with("(tlp ") => "Tulip TLP",
        _ if first.ends_with("adjacencygraph") && !first.contains(' ') => "Ligra's format",
        _ => return None,
    })
}

/// The name of a format that shows only in where its `#` lines are, or in the file's extension.
pub(super) fn by_layout(lines: &[&str], extension: &str) -> Option<&'static str> {
    let has_comments = lines.iter().any(|line| line.starts_with('#'));
    match extension {
        "lgl" if has_comments => Some(LGL),
        "tgf" => Some(TGF),
        _ => is_tgf(lines).then_some(TGF).or_else(|| is_lgl(lines).then_some(LGL)),
    }
}

/// `DL` alone could be a node, so a keyword must follow.
fn is_dl<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let lines = lines.take(30).collect_vec();
    let mut words =
        lines.iter().flat_map(|line| line.split([' ', '\t', ',', '='])).filter(|w| !w.is_empty());
    words.next() == Some("dl")
        && words.next().is_some_and(|key| ["n", "nr", "nc", "nm", "format"].contains(&key))
        && lines.iter().any(|line| line.contains(['=', ':']))
}

/// `[strict] graph|digraph [name] {`, after any comments.
fn is_dot(mut text: &str) -> bool {
    while let Some(end) = [("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find_map(|(start, end)| text.starts_with(start).then_some(end))
    {
        text = text.split_once(end).map_or("", |(_, rest)| rest.trim_start());
    }
    let Some((opening, _)) = text.split_once('{') else { return false };
    let mut words = opening.trim_prefix("strict").split_whitespace();
    matches!(words.next(), Some("graph" | "digraph"))
        && words.next().is_none_or(|name| name.starts_with('"') || words.next().is_none())
}

/// A problem line such as `p edge 6 8`, after any lines of comment, which start with `c`.
fn is_dimacs<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    let problem = lines.find(|line| !line.starts_with('c')).unwrap_or_default();
    matches!(problem.split_whitespace().collect_array(), Some(["p", kind, nodes, _])
        if DIMACS_PROBLEMS.contains(&kind) && whole(nodes.as_bytes()).is_some())
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// A row for each node, then `#` alone, and then edges between those nodes.
fn is_tgf(lines: &[&str]) -> bool {
    let Some(mark) = lines.iter().position(|line| line.starts_with('#')) else { return false };
    let ids = || lines[..mark].iter().map(|line| first_word(line));
    let is_edge = |line: &&str| {
        line.split_whitespace().take(2).filter(|end| ids().any(|id| id == *end)).count() == 2
    };
    lines[mark] == "#" && mark > 0 && ids().all_unique() && lines.get(mark + 1).is_none_or(is_edge)
}

/// Blocks of `# node` and rows of `neighbour [weight]`.
fn is_lgl(lines: &[&str]) -> bool {
    let is_numbered = |label: &str| is_number(label.as_bytes());
    let is_block = |block: &[&str]| {
        let Some(["#", node]) = block[0].split_whitespace().collect_array() else { return false };
        let is_neighbour = |row: &&str| {
            let words = row.split_whitespace().collect_vec();
            is_numbered(words[0]) == is_numbered(node)
                && !words[0].contains([',', ';', '|'])
                && matches!(words[1..], [] | [_])
                && words[1..].iter().all(|weight| is_number(weight.as_bytes()))
        };
        block[1..].iter().all(is_neighbour)
            && block[1..].iter().map(|row| first_word(row)).all_unique()
    };
    let blocks = || lines.chunk_by(|_, next| !next.starts_with('#'));
    blocks().all(is_block) && blocks().any(|block| block.len() > 1)
}
