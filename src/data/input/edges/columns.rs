//! Chooses the two columns that hold the edge.
//!
//! Named columns win, and a table of two columns is the edge. Otherwise the edge is the pair whose
//! values come from one set of nodes, or the first two columns where the rest are plainly weights
//! or times. Any other table is refused.

use itertools::Itertools;

use super::MANY_ROWS;
use super::profile::{Column, Kind, Pair};
use crate::Result;
use crate::data::input::lines::shown;
use crate::data::input::table::{Delimiter, Table, usual_width};

/// A sorted file shows few nodes in its first rows, so many are compared.
const SAMPLE_ROWS: usize = 20_000;
/// Every pair of columns is compared, so their number is limited.
const MOST_COLUMNS: usize = 40;

pub(super) fn choose(table: &mut Table) -> Result<[usize; 2]> {
    let layout = &table.layout;
    if let Some(named) = layout.named_ends() {
        return Ok(named);
    }
    let (first, width) = (layout.first_column, usual_width(&layout.body));
    let Some(line) = layout.body.first().map(|row| row.line) else { return Ok([first, first + 1]) };
    if layout.body.iter().all(|row| row.filled == first + 1) {
        let cause = "there is one column, and an edge list has two; see ‹delimiter›, or use fit for a list of values";
        return table.rows.lines.fail_at(line, cause);
    }
    if width <= first + 2 || layout.body.iter().all(|row| row.filled <= first + 2) {
        return Ok([first, first + 1]);
    }

    let rows = table.sample(SAMPLE_ROWS)?;
    let (spaced, lines) = (table.rows.delimiter == Delimiter::Space, &table.rows.lines);
    // Between spaces, a comment with a word for each column may be a sentence.
    let has_names = !spaced || table.layout.header.is_some();
    let column =
        |index| Column::new(&rows, index, table.layout.name_of(index).filter(|_| has_names));
    let columns = (first..width).take(MOST_COLUMNS).map(column).collect_vec();
    let Some(pair) = by_values(&columns, spaced) else {
        return lines.fail_at(line, refusal(&columns, spaced));
    };
    let [a, b] = pair.map(|index| index + 1);
    lines.note(&format!(
        "edges are read from columns {a} and {b} of {width}; ‹columns› picks others"
    ));
    Ok(pair)
}

fn by_values(columns: &[Column], spaced: bool) -> Option<[usize; 2]> {
    let candidates = candidates(columns);
    let [first, second, ref rest @ ..] = candidates[..] else { return None };
    let (leading, others) = (Pair::new(first, second), one_set_pairs(&candidates));
    let best = others.iter().find(|pair| is_more_like_edge(pair, &leading));
    match best {
        Some(best) if is_sure(best, &others, &candidates, spaced) => Some(best.indices()),
        None if rest_are_attributes(&leading, rest) => Some(leading.indices()),
        _ => None,
    }
}

/// The columns that could hold nodes.
fn candidates<'a>(columns: &'a [Column<'a>]) -> Vec<&'a Column<'a>> {
    let (skipped, kept) = match columns {
        // A column of row numbers before two of text is an index.
        [index, a, b, ..] if index.counts_rows() && [a.kind, b.kind] == [Kind::Text; 2] => (1, 0),
        // Labels such as 0704.0001 look like weights, but recur in both columns.
        [a, b, ..] if [a.kind, b.kind] == [Kind::Quantity; 2] && Pair::new(a, b).shared > 0 => {
            (0, 2)
        }
        _ => (0, 0),
    };
    let (kept, rest) = columns[skipped..].split_at(kept);
    let labels = rest.iter().filter(|column| matches!(column.kind, Kind::Whole | Kind::Text));
    kept.iter().chain(labels).collect()
}

/// The pairs whose values come from one set, those that share the most first.
fn one_set_pairs<'a>(candidates: &[&'a Column<'a>]) -> Vec<Pair<'a>> {
    let pairs = candidates.iter().array_combinations().map(|[a, b]| Pair::new(a, b));
    pairs.filter(Pair::is_one_set).sorted_by_key(|pair| std::cmp::Reverse(pair.shared)).collect()
}

/// Whether a pair is more like an edge than the first two columns, which convention favours.
fn is_more_like_edge(pair: &Pair, leading: &Pair) -> bool {
    if pair.indices() == leading.indices() || pair.shared < leading.shared {
        return false;
    }
    if pair.is_text() {
        return pair.shared > leading.shared;
    }
    // Weights equal a node's number now and then by chance, and the ends of an edge rarely do.
    let is_chance = pair.rows() < MANY_ROWS || leading.loops == 0 && pair.loops > 0;
    // Times that count up pass through the nodes' numbers.
    let is_time =
        pair.ends[1].is_sorted() && leading.loops == 0 && leading.distinct_rows() == leading.rows();
    let fewer_loops = pair.loops == 0 && leading.loops >= MANY_ROWS;
    let margin = if fewer_loops { 1.0 } else { 1.5 };
    !(leading.shared > 0 && (is_chance || is_time))
        && pair.similarity() >= margin * leading.similarity()
}

/// Whether a pair other than the first two columns is unambiguously the edge.
fn is_sure(pair: &Pair, one_set: &[Pair], candidates: &[&Column], spaced: bool) -> bool {
    let [a, b] = pair.indices();
    let has_alternative = one_set.iter().any(|other| {
        other.indices() != [a, b]
            && (2 * other.shared >= pair.shared || other.is_text() && pair.is_text())
    });
    // What stands before the edge is a time, an id or a category, and not a further set of nodes.
    let is_passed_over = |column: &&Column| {
        let is_relation = column.index > a && column.kind == Kind::Text;
        (is_relation
            || column.is_sorted()
            || column.never_repeats()
            || column.distinct() < pair.distinct())
            && 2 * pair.holds(column) < column.distinct()
    };
    let (before, after): (Vec<&Column>, Vec<_>) = candidates
        .iter()
        .filter(|column| ![a, b].contains(&column.index))
        .partition(|column| column.index < b);
    // Between spaces, the columns beside two ends that stand apart may be more words of their labels.
    let texts = before.iter().chain(&after).filter(|column| column.kind == Kind::Text);
    let may_be_split = spaced && b > a + 1 && texts.count() > 1;
    let is_evident =
        pair.is_text() || pair.rows() >= MANY_ROWS && pair.loops == 0 && pair.jaccard() >= 0.5;
    let follows_edge = before.array_windows().any(|[x, y]| Pair::new(x, y).containment() >= 0.25);
    is_evident
        && !has_alternative
        && !may_be_split
        && !follows_edge
        && before.iter().all(is_passed_over)
}

/// Whether the first two candidates can be the edge, with the others as its weights or times.
fn rest_are_attributes(leading: &Pair, rest: &[&Column]) -> bool {
    let ([first, second], rows) = (leading.ends, leading.rows());
    let varying = rest.iter().copied().filter(|column| column.distinct() > 1).collect_vec();
    let holds_nodes = |column: &Column| 3 * leading.holds(column) >= column.distinct();
    let like_nodes = varying.iter().copied().filter(|column| holds_nodes(column)).collect_vec();
    let is_copy = |column| leading.ends.iter().any(|end| Pair::new(end, column).is_copy());

    // A weight and a time may resemble numbered nodes, but text or more columns do not by chance.
    let is_list = like_nodes.iter().any(|column| column.kind == Kind::Text && !is_copy(column))
        || like_nodes.len() > 2
        || like_nodes.len() == 2 && (rows < 3 || 4 * leading.loops > rows)
        || rows == 1 && rest.len() > 2;
    let may_be_end =
        |third: &&Column| may_head_rows(leading, third) || makes_simpler(leading, third);
    if is_list || rest.first().is_some_and(may_be_end) {
        return false;
    }
    if leading.shared > 0 || leading.is_one_set() {
        return true;
    }

    // The two columns hold different sets, as in a two-mode network.
    let is_one_to_one = first.never_repeats() && second.never_repeats() && rows >= MANY_ROWS;
    let is_time_first = first.is_time() && !second.is_time() && !rest.is_empty();
    let is_weight_or_time = |column: &&Column| {
        column.kind == Kind::Whole
            && (first.kind == second.kind
                || column.is_time()
                || column.distinct() <= second.distinct())
    };
    // A few rows cannot show whether two columns that overlap are one set.
    let may_be_end = |column: &&Column| {
        let pair = Pair::new(second, column);
        rows < MANY_ROWS && pair.loops == 0 && pair.containment() >= 0.5 && second.distinct() > 1
    };
    second.index == first.index + 1
        && !varying.iter().any(may_be_end)
        && !is_one_to_one
        && !is_time_first
        && varying.iter().all(is_weight_or_time)
}

/// Whether the first column may be an index, or the heads of an adjacency list. Like the first
/// column of a weighted tree, those have each value once.
fn may_head_rows(leading: &Pair, third: &Column) -> bool {
    let ([first, second], rows) = (leading.ends, leading.rows());
    if !first.never_repeats()
        || [second.kind, third.kind] != [Kind::Whole; 2]
        || third.distinct() == 1
        || third.is_time()
    {
        return false;
    }
    let holds_neighbours = 4 * leading.holds(third) >= 3 * third.distinct()
        && 2 * third.distinct() >= second.distinct()
        && leading.ends.iter().all(|end| Pair::new(end, third).loops == 0);
    rows >= 3 && first.counts_rows() && !leading.is_path() || rows >= 5 && holds_neighbours
}

/// Whether the third column, in place of one of the first two, gives a graph with no loops and fewer
/// repeated edges. A layer or a step of time that is read as a node causes many of both.
fn makes_simpler(leading: &Pair, third: &Column) -> bool {
    let least_varied = leading.ends.iter().map(|end| end.distinct()).min().unwrap_or(0);
    if leading.rows() < MANY_ROWS
        || third.kind != Kind::Whole
        || third.is_sorted()
        || third.distinct() < least_varied
    {
        return false;
    }
    let distinct_rows = leading.distinct_rows();
    let is_simpler =
        |pair: &Pair| match leading.loops > 0 && pair.similarity() >= leading.similarity() {
            true => pair.distinct_rows() >= distinct_rows,
            false => 7 * pair.distinct_rows() >= 8 * distinct_rows,
        };
    let mut pairs = leading.ends.iter().map(|end| Pair::new(end, third));
    pairs.any(|pair| pair.loops == 0 && pair.containment() >= 0.25 && is_simpler(&pair))
}

/// Says why no pair was chosen. It offers only the options that could be right for this table.
fn refusal(columns: &[Column], spaced: bool) -> String {
    let candidates = candidates(columns);
    let pairs = one_set_pairs(&candidates);
    if columns[0].cells.len() < 3 && columns.len() > 3 {
        return "the rows are few and long; put one edge in each row, or for fit one value".into();
    }
    let texts = candidates.iter().filter(|column| column.kind == Kind::Text).count();
    let first = &columns[0];
    let is_list = first.never_repeats()
        && candidates.len() == columns.len()
        && columns[1..].iter().all(|column| Pair::new(first, column).loops == 0)
        && pairs.iter().any(|pair| pair.indices()[0] == first.index);
    let is_paired =
        |column: &Column| pairs.iter().any(|pair| pair.indices().contains(&column.index));
    let is_sif = matches!(columns, [source, relation, targets @ ..]
        if relation.kind == Kind::Text && !is_paired(relation) && is_paired(source) && targets.iter().all(is_paired));
    let advice = if is_sif {
        "if each row is a node, a relation and its targets, pass ‹input-format sif›; otherwise say which with ‹columns›"
    } else if is_list {
        "if each row is a node and its neighbours, pass ‹input-format adjlist›; otherwise say which with ‹columns›"
    } else if spaced && texts > 3 {
        "put quotes around labels with spaces, or if there are none, say which with ‹columns›"
    } else {
        "say which with ‹columns›"
    };
    let first_cell =
        |column: &Column| format!("{} is {}", column.index + 1, shown(column.cells[0]));
    let start = columns.iter().take(6).map(first_cell).join(", ");
    format!("it is not clear which two columns hold the edge ({start}); {advice}")
}
