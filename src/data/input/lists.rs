//! Formats in which a row holds a node and any number of its neighbours: adjacency lists and SIF.

use hashbrown::HashSet;
use itertools::Itertools;

use super::InputFormat::{self, Adjlist, Metis, Sif};
use super::edges::assemble;
use super::interner::Interner;
use super::lines::{LONG_LINE, Lines, shown, whole};
use super::table::Delimiter::{self, Comma, Semicolon, Space, Tab};
use super::table::{Preview, Row, Rows, is_comment, is_number, names};
use crate::{Network, ReadOptions, Result};

/// What may stand around and between the neighbours in one cell, as in `[2, 3]`.
const SEPARATORS: &[u8] = b" ,;|[]'";

/// The first rows, split as a list. Many rows of a list have a single cell, so the delimiter is the
/// first that occurs at all.
fn preview(lines: &mut Lines, options: &ReadOptions, sif: bool) -> Result<Preview> {
    if announces_delimiter(lines)? {
        return Preview::new(lines, options);
    }
    let (mut head, mut start) = (lines.preview()?, Vec::new());
    while start.len() < 1 << 16 && head.advance()? {
        if options.no_comments || !is_comment(head.line()) {
            start.extend(head.line().iter().take_while(|&&byte| byte != b'{'));
        }
    }
    drop(head);
    // In `1: 2, 3`, the commas only decorate the spaces.
    let has_colon =
        start.split(|&byte| byte == b' ').next().is_some_and(|word| word.ends_with(b":"));
    let known: &[_] = if sif || has_colon { &[Tab] } else { &[Tab, Semicolon, Comma] };
    let found = known.iter().copied().find(|delimiter| start.contains(&delimiter.byte()));
    Preview::with(lines, options.delimiter.or(found).unwrap_or(Space), options)
}

/// Excel's first line, such as `sep=;`, is consumed when it is read, so it can be read only once.
fn announces_delimiter(lines: &mut Lines) -> Result<bool> {
    Ok(lines.head()?.starts_with(b"sep="))
}

/// The format of a file whose rows are lists, by its content and by what its name suggests.
pub(super) fn recognise(
    lines: &mut Lines,
    options: &ReadOptions,
    by_name: Option<InputFormat>,
) -> Result<Option<InputFormat>> {
    if announces_delimiter(lines)? {
        return Ok(by_name);
    }
    if by_name.is_some() {
        lines.limit = LONG_LINE;
    }
    let Preview { rows, is_whole_file, .. } = preview(lines, options, by_name == Some(Sif))?;
    // NetworkX writes the time of day in a comment above its lists.
    let stamp = lines.head()?.split(|&byte| byte == b'\n').nth(1);
    let by_networkx =
        stamp.is_some_and(|line| line.starts_with(b"# GMT ")) && rows.iter().map(head).all_unique();
    let has_header = |row: &Row| {
        names::edge_columns(row).is_some()
            || names::paired_columns(row).is_some() && row.cells().any(names::names_attribute)
    };
    if rows.first().is_none_or(has_header) {
        return Ok(None);
    }
    if by_name.is_some() || by_networkx || is_multiline(&rows) {
        return Ok(by_name.or(Some(Adjlist)));
    }
    let widths = rows.iter().map(|row| row.filled).unique().count();
    if widths == 1 || rows.iter().any(|row| row.width == 0) {
        return Ok(None);
    }
    if is_like_sif(&rows) {
        return Ok(Some(Sif));
    }
    if !options.describes_table() && is_like_metis(&rows, is_whole_file) {
        return Ok(Some(Metis));
    }
    if !is_like_adjacency_list(&rows) {
        return Ok(None);
    }
    if widths > 2 {
        return Ok(Some(Adjlist));
    }
    let longest = rows.iter().map(|row| row.filled).max().unwrap_or(0);
    // With two widths, the last cell may be a weight that some edges lack.
    let Some(row) = rows.iter().find(|row| row.filled == longest && longest > 2) else {
        return Ok(None);
    };
    let cause = "this row could be a node and its neighbours, or an edge and its weight; pass ‹input-format adjlist› or edges";
    lines.fail_at(row.line, cause)
}

/// Whether the second column holds a few words that are not nodes, and the others hold nodes.
fn is_like_sif(rows: &[Row]) -> bool {
    let edges = rows.iter().filter(|row| row.filled > 1).collect_vec();
    let relations: HashSet<_> = edges.iter().map(|row| row.cell(1)).collect();
    let sources: HashSet<_> = edges.iter().map(|row| row.cell(0)).collect();
    let targets = |skipped| edges.iter().flat_map(move |row| row.cells().skip(skipped));
    let nodes: HashSet<_> = targets(2).chain(sources.iter().copied()).collect();
    let is_numbered = sources.iter().all(|cell| is_number(cell));
    // One cell of several words is a title, and a number after a label is a weight.
    rows.iter().all(|row| row.filled > 2 || row.filled == 1 && !row.cell(0).contains(&b' '))
        && edges.iter().all(|row| row.filled == row.width)
        && 2 * relations.len() <= edges.len()
        && relations.iter().all(|cell| !is_number(cell) && !nodes.contains(cell))
        && targets(2).any(|cell| sources.contains(cell))
        && targets(3).all(|cell| is_number(cell) == is_numbered)
        && (targets(3).next().is_none() || targets(3).any(|cell| sources.contains(cell)))
}

/// Whether the first row gives the numbers of nodes and edges, and the others fit them as lists of
/// neighbours that do not start with their node.
fn is_like_metis(rows: &[Row], is_whole_file: bool) -> bool {
    let numbers = |row: &Row| row.cells().map(whole).collect::<Option<Vec<_>>>();
    let (Some(header), lists) = (numbers(&rows[0]), &rows[1..]) else { return false };
    let ([nodes, edges] | [nodes, edges, 0 | 1]) = header[..] else { return false };
    let words = 2 * u128::from(edges) * (1 + u128::from(header.get(2) == Some(&1)));
    let listed = lists.iter().map(|row| row.filled as u128).sum::<u128>();
    let is_ragged = lists.iter().map(|row| row.filled).unique().count() > 2;
    lists.len() as u64 <= nodes
        && lists.iter().all(|row| numbers(row).is_some_and(|list| !list.contains(&0)))
        && if is_whole_file { listed == words } else { listed <= words && is_ragged }
}

/// Whether each row starts with a node of its own, and the neighbours are such nodes.
fn is_like_adjacency_list(rows: &[Row]) -> bool {
    let heads: HashSet<_> = rows.iter().map(head).collect();
    let neighbours = |skipped| {
        let cells = rows.iter().flat_map(move |row| row.cells().skip(skipped));
        cells.map(|cell| cell.trim_suffix(b",")).filter(|cell| !cell.is_empty())
    };
    let is_numbered = whole(head(&rows[rows.len() - 1])).is_some();
    let share_of_heads = |skipped| {
        let known = neighbours(skipped).filter(|cell| heads.contains(cell)).count();
        known as f64 / neighbours(skipped).count().max(1) as f64
    };
    // In a long list, most neighbours have their rows further down.
    let is_long = rows.len() >= 100
        && rows[rows.len() / 2..].iter().map(|row| row.filled).unique().count() > 2
        && (share_of_heads(2) >= 0.05
            || is_numbered && rows.iter().map(|row| whole(head(row))).is_sorted());
    heads.len() == rows.len()
        && heads.iter().copied().chain(neighbours(1)).all(|cell| match is_numbered {
            true => whole(cell).is_some(),
            false => !is_number(cell) && !cell.starts_with(b"{"),
        })
        && (is_long || share_of_heads(1).min(share_of_heads(2)) >= 0.75)
}

fn head(row: &Row) -> &[u8] {
    row.cell(0).trim_suffix(b":")
}

/// NetworkX's multiline form has a row `node count`, and then a row `neighbour {...}` for each.
fn is_multiline(rows: &[Row]) -> bool {
    let has_dictionary = |row: &Row| row.cell(1).starts_with(b"{");
    rows.iter().any(has_dictionary)
        && rows.iter().all(|row| has_dictionary(row) || whole(row.cell(1)).is_some())
}

fn pieces(cell: &[u8]) -> impl Iterator<Item = &[u8]> {
    cell.split(|byte| SEPARATORS.contains(byte)).filter(|piece| !piece.is_empty())
}

/// Whether a column holds several nodes in one cell, as in `2,3`, rather than one label.
pub(super) fn has_lists_in_cells(rows: &[Row], [node, neighbours]: [usize; 2]) -> bool {
    let heads: HashSet<_> = rows.iter().map(|row| row.cell(node)).collect();
    let is_numbered = rows.last().is_some_and(|row| whole(row.cell(node)).is_some());
    let cells = rows.iter().map(|row| row.cell(neighbours));
    let several =
        cells.filter(|cell| pieces(cell).count() > 1 && !cell.contains(&b'\n')).collect_vec();
    let is_list = |cell: &[u8]| {
        let known = pieces(cell).filter(|piece| heads.contains(piece)).count();
        is_numbered && pieces(cell).all(|piece| whole(piece).is_some())
            || !heads.contains(cell) && (known > 1 || known == 1 && heads.len() == rows.len())
    };
    2 * several.iter().filter(|cell| is_list(cell)).count() > several.len()
}

pub(super) fn read(
    mut lines: Lines,
    format: InputFormat,
    options: &ReadOptions,
) -> Result<Network> {
    lines.limit = LONG_LINE;
    let preview = preview(&mut lines, options, format == Sif)?;
    let has_header = options.header.unwrap_or_else(|| starts_with_header(&preview.rows));
    if has_header {
        lines.note(&format!("line {} is taken as the header", preview.rows[0].line));
    }
    let body = preview.rows.get(usize::from(has_header)..).unwrap_or_default();
    let has_colons = format == Adjlist && body.iter().all(|row| row.cell(0).ends_with(b":"));
    let in_cells = has_colons
        || format == Adjlist
            && body.iter().all(|row| row.filled <= 2)
            && has_lists_in_cells(body, [0, 1]);
    if in_cells && let Some(row) = body.iter().find(|row| has_spaced_label(row)) {
        let cause =
            "a label in this list has a space in it; put each neighbour in a cell of its own";
        return lines.fail_at(row.line, cause);
    }
    if let [first, rest @ ..] = body
        && is_title(first, rest)
    {
        let cause = "this line could be a title or a node; put # before it, or quotes around it";
        return lines.fail_at(first.line, cause);
    }
    if options.delimiter.is_none() && !in_cells {
        check_delimiter(&lines, body, preview.delimiter)?;
    }
    lines.note(if format == Sif { "it is read as SIF" } else { "it is read as an adjacency list" });

    let mut list = List {
        rows: Rows::new(lines, preview.delimiter),
        comments: preview.comments,
        is_numbered: body.iter().all(|row| whole(head(row)).is_some()),
        interner: Interner::default(),
        edges: Vec::new(),
        heads: Vec::new(),
    };
    let (first, multiline) = (body.first().map_or(u64::MAX, |row| row.line), is_multiline(body));
    while list.rows.advance_from(first, list.comments)? {
        let label = list.rows.cell(0);
        let label = if has_colons { label.trim_suffix(b":") } else { label };
        if label.is_empty() {
            return list.rows.lines.fail("the row does not start with a node");
        }
        let node = list.interner.key(label);
        list.heads.push(node);
        match format {
            Sif if list.rows.filled() == 2 => {
                return list.rows.lines.fail("a row of SIF has a node, a relation and its targets, or a node alone; if this is an edge list, pass ‹input-format edges›",);
            }
            Sif => list.add_neighbours(node, 2, false)?,
            _ if multiline => list.add_following_rows(node)?,
            _ => list.add_neighbours(node, 1, in_cells)?,
        }
    }
    if list.edges.is_empty() {
        return list.rows.lines.fail_at(None, "no row has a neighbour; see ‹delimiter›");
    }
    Ok(assemble(list.interner, list.edges, &list.heads, None))
}

/// Whether the first row names the columns: its words are not nodes, and they are the usual names
/// or stand above numbers.
fn starts_with_header(rows: &[Row]) -> bool {
    let (first, rest) = (&rows[0], &rows[1..]);
    let labels = || rest.iter().flat_map(Row::cells).flat_map(pieces);
    let is_numbered = |row: &Row| whole(head(row)).is_some();
    let is_usual =
        ["node", "vertex", "id", "name", "source", "user"].contains(&&*names::plain(head(first)));
    first.filled > 1
        && !rest.is_empty()
        && (is_usual || !is_numbered(first) && rest.iter().all(is_numbered))
        && !labels().any(|label| first.cells().any(|cell| cell == label))
        || names::edge_columns(first).is_some()
}

/// Whether a row is a single cell of several words, above rows that start with one word.
fn is_title(first: &Row, rest: &[Row]) -> bool {
    let is_phrase = |row: &Row| row.cell(0).contains(&b' ');
    first.filled == 1 && first.quoted == 0 && is_phrase(first) && !rest.iter().any(is_phrase)
}

/// Whether a list that is separated by commas or the like has an item of several words.
fn has_spaced_label(row: &Row) -> bool {
    let list = row.cells().skip(1).collect_vec().join(&b' ');
    let items = list.split(|byte| b",;|".contains(byte)).collect_vec();
    items.len() > 1 && items.iter().any(|item| pieces(item).count() > 1)
}

/// Fails if spaces could be the delimiter as well as the comma or semicolon that was found, or if a
/// label such as `(0, 1)` was cut in two.
fn check_delimiter(lines: &Lines, rows: &[Row], delimiter: Delimiter) -> Result<()> {
    let is_cut = |cell: &[u8]| cell.starts_with(b"(") && !cell.contains(&b')');
    let heads: HashSet<_> = rows.iter().map(head).collect();
    let is_linked = rows.iter().any(|row| row.cells().skip(1).any(|cell| heads.contains(cell)));
    let is_ambiguous = matches!(delimiter, Comma | Semicolon) && !is_linked;
    let is_mixed = |row: &Row| is_ambiguous && row.starts_with_bare(b' ');
    let Some(row) = rows.iter().find(|row| is_cut(row.cell(0)) || is_mixed(row)) else {
        return Ok(());
    };
    let cause = match is_cut(row.cell(0)) {
        true => "a bracket opens in the first label and does not close there; put quotes around each label".into(),
        false => format!("the labels could be separated by a {} or a space; say which with ‹delimiter›", delimiter.name()),
    };
    lines.fail_at(row.line, cause)
}

struct List<'a> {
    rows: Rows<'a>,
    comments: bool,
    /// Whether the rows start with numbers, among which `NA` is a missing value.
    is_numbered: bool,
    interner: Interner,
    edges: Vec<[u32; 2]>,
    /// The node of each row, which counts even with no edge.
    heads: Vec<u32>,
}

impl List<'_> {
    /// Links a node to those in the current row, from a column on.
    fn add_neighbours(&mut self, node: u32, first: usize, in_cells: bool) -> Result<()> {
        let Self { rows, interner, edges, is_numbered, .. } = self;
        for column in first..rows.filled() {
            let cell = rows.cell(column);
            if in_cells {
                edges.extend(pieces(cell).map(|piece| [node, interner.key(piece)]));
            } else if whole(cell).is_none()
                && !rows.is_quoted(column)
                && (cell.starts_with(b"{")
                    || is_number(cell) && !rows.cell(0).contains(&b'.')
                    || *is_numbered && !cell.is_empty() && names::is_missing(cell))
            {
                return rows.lines.fail(format!(
                    "{} could be a weight or a missing value; remove it, or put it in quotes if it is a label",
                    shown(cell)
                ));
            } else if !cell.is_empty() {
                edges.push([node, interner.key(cell)]);
            }
        }
        Ok(())
    }

    /// Links a node to those in as many further rows as the current one declares.
    fn add_following_rows(&mut self, node: u32) -> Result<()> {
        let line = self.rows.lines.number;
        let Some(count) = whole(self.rows.cell(1)).filter(|_| self.rows.filled() == 2) else {
            return self.rows.lines.fail("expected a node and its number of neighbours");
        };
        for _ in 0..count {
            if !self.rows.advance_from(0, self.comments)? || !self.rows.cell(1).starts_with(b"{") {
                let cause = format!("{count} neighbours are declared here, and fewer follow");
                return self.rows.lines.fail_at(line, cause);
            }
            self.edges.push([node, self.interner.key(self.rows.cell(0))]);
        }
        Ok(())
    }
}
