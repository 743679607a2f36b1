//! Splits lines into cells.
//!
//! The `csv` crate cannot take runs of spaces as one delimiter, spaces before a quote, or comments
//! of several kinds, and edge lists have all of these.

use std::ops::Range;

use super::row::Row;
use crate::Result;
use crate::data::input::lines::{Lines, shown};

/// A kept row counts the cells past these, but does not store them.
const MOST_CELLS: usize = 256;

crate::support::choice::choice_enum! {
    /// What separates the columns of a table.
    pub enum Delimiter {
        /// One tab
        Tab,
        /// A semicolon
        Semicolon,
        /// A comma
        Comma,
        /// A vertical bar
        Pipe,
        /// Any run of spaces and tabs
        Space,
    }
}

impl Delimiter {
    #[inline(always)]
    pub(crate) fn byte(self) -> u8 {
        b"\t;,| "[self as usize]
    }

    #[inline(always)]
    pub(crate) fn ends_cell(self, byte: u8) -> bool {
        byte == self.byte() || self == Self::Space && byte == b'\t'
    }

    #[inline(always)]
    fn pads(self, byte: u8) -> bool {
        byte == b' ' || byte == b'\t' && self != Self::Tab
    }
}

pub struct Rows<'a> {
    pub lines: Lines<'a>,
    pub delimiter: Delimiter,
    /// Places in the line, without quotes or padding.
    cells: Vec<Range<usize>>,
    /// A bit for each of the first 64 cells that was in quotes.
    quoted: u64,
}

/// Whether a line is a comment, by its start.
pub fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    matches!(line, [b'#' | b'%', ..] | [b'/', b'/'] | [b'/', b'/', b' ', ..])
        && !super::names::is_spreadsheet_error(line)
}

impl<'a> Rows<'a> {
    pub fn new(lines: Lines<'a>, delimiter: Delimiter) -> Self {
        Self { lines, delimiter, cells: Vec::new(), quoted: 0 }
    }

    /// Up to `most` first rows that are neither blank nor comments, without consuming any line.
    pub fn peek(lines: &mut Lines, by: Delimiter, comments: bool, most: usize) -> Result<Vec<Row>> {
        let (mut rows, mut found) = (Rows::new(lines.preview()?, by), Vec::new());
        while found.len() < most && rows.lines.advance()? {
            match (!comments || !is_comment(rows.lines.line())).then(|| rows.split()) {
                // The delimiter may be wrong. If it is right, the real reading reports this error.
                Some(Err(_)) => found.push(Row { line: rows.lines.number, ..Row::default() }),
                Some(Ok(())) if rows.has_data(comments) => found.push(rows.to_row()),
                _ => {}
            }
        }
        Ok(found)
    }

    /// A copy of the row that has just been split.
    fn to_row(&self) -> Row {
        let (line, width, filled) = (self.lines.number, self.width(), self.filled());
        let cells = (0..width.min(MOST_CELLS)).map(|column| self.cell(column).to_vec()).collect();
        Row { line, cells, width, filled, quoted: self.quoted }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The width without empty cells at the end, which is 0 for a blank row.
    #[inline]
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// The cell in this column, which is empty if the row is shorter.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| &self.lines.line()[cell.clone()])
    }

    pub fn is_quoted(&self, column: usize) -> bool {
        column < 64 && self.quoted >> column & 1 == 1
    }

    /// Whether the row is neither blank nor a comment that a spreadsheet has put in quotes.
    #[inline]
    pub fn has_data(&self, comments: bool) -> bool {
        let filled = self.filled();
        filled > 1 || filled == 1 && !(comments && self.cell(0).starts_with(b"# "))
    }

    /// Moves to the next row with data on the line `first` or later, if there is one.
    pub fn advance_from(&mut self, first: u64, comments: bool) -> Result<bool> {
        while self.lines.advance()? {
            if self.lines.number >= first && !(comments && is_comment(self.lines.line())) {
                self.split()?;
                if self.has_data(comments) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The cells of the current line, unless a quote in it is left open and would take more lines.
    pub(super) fn split_comment(&mut self) -> Option<Row> {
        let is_closed = memchr::memchr_iter(b'"', self.lines.line()).count().is_multiple_of(2);
        (is_closed && self.split().is_ok()).then(|| self.to_row())
    }

    /// Splits the current line. A quoted cell may take further lines.
    #[inline]
    pub fn split(&mut self) -> Result<()> {
        let (delimiter, mut at) = (self.delimiter, 0);
        self.cells.clear();
        self.quoted = 0;
        loop {
            let line = self.lines.line();
            at += line[at..].iter().take_while(|&&byte| delimiter.pads(byte)).count();
            let rest = &line[at..];
            let further = self.cells.len() >= 2;
            match rest {
                [] if delimiter == Delimiter::Space => return Ok(()),
                [b'#' | b'%', ..] if delimiter == Delimiter::Space && further => return Ok(()),
                [b'#', b' ', ..] if delimiter == Delimiter::Space && at > 0 => return Ok(()),
                // NetworkX writes an edge's attributes as a dictionary, with no quotes around it.
                [b'{', ..] if further && rest.trim_ascii_end().ends_with(b"}") => {
                    self.cells.push(at..line.len());
                    return Ok(());
                }
                [b'"', ..] => at = self.quoted_cell(at)?,
                _ => at += self.plain_cell(at),
            }
            if at == self.lines.line().len() {
                return Ok(());
            }
            at += 1;
        }
    }

    /// Adds the cell that starts here, and returns the distance to the delimiter after it.
    #[inline(always)]
    fn plain_cell(&mut self, at: usize) -> usize {
        let (rest, delimiter) = (&self.lines.line()[at..], self.delimiter);
        let ends_at = |from: usize| {
            let end = rest[from..].iter().position(|&byte| delimiter.ends_cell(byte));
            end.map_or(rest.len(), |end| from + end)
        };
        // An apostrophe is a quote only if another one ends a cell: 't Hooft is a name.
        if rest.first() == Some(&b'\'')
            && let Some(length) = memchr::memchr(b'\'', &rest[1..])
            && rest[length + 2..ends_at(length + 2)].trim_ascii().is_empty()
        {
            self.quoted |= 1u64.unbounded_shl(self.cells.len() as u32);
            self.cells.push(at + 1..at + 1 + length);
            return ends_at(length + 2);
        }
        let end = ends_at(0);
        self.cells.push(at..at + rest[..end].trim_ascii_end().len());
        end
    }

    /// Adds the cell whose quote is here, and returns the place of the delimiter after it. Escaped
    /// quotes, doubled as in CSV or after a backslash as R writes them, are undone in the line.
    fn quoted_cell(&mut self, quote: usize) -> Result<usize> {
        let delimiter = self.delimiter;
        let (mut read, mut written) = (quote + 1, quote + 1);
        loop {
            if read == self.lines.line().len()
                && (delimiter == Delimiter::Space || !self.lines.extend()?)
            {
                return self.lines.fail("a quote opens here and is never closed");
            }
            let escape = match self.lines.line()[read..] {
                [b'"', b'"', ..] => 1,
                [b'\\', b'"', next, ..] if !delimiter.ends_cell(next) => 1,
                [b'"', ..] => break,
                _ => 0,
            };
            let line = self.lines.line_mut();
            line[written] = line[read + escape];
            (read, written) = (read + escape + 1, written + 1);
        }
        self.quoted |= 1u64.unbounded_shl(self.cells.len() as u32);
        self.cells.push(quote + 1..written);
        let after = &self.lines.line()[read + 1..];
        let gap = after.iter().position(|&byte| delimiter.ends_cell(byte)).unwrap_or(after.len());
        if !after[..gap].trim_ascii().is_empty() {
            let cause =
                format!("{} follows a closing quote; is a quote missing?", shown(&after[..gap]));
            return self.lines.fail(cause);
        }
        Ok(read + 1 + gap)
    }
}
