//! Tables as people save them: the delimiter, titles, header and index are worked out from the first
//! rows, and whatever has two readings is an error.

mod delimiter;
mod layout;
pub(super) mod names;
mod preview;
mod rows;

use bytesize::ByteSize;
use itertools::Itertools;
pub(super) use layout::Layout;
pub(super) use preview::{Row, is_number};
pub use rows::Delimiter;
use rows::{Rows, is_comment};

use super::lines::{HEAD, Lines, shown, whole};
use crate::{Error, Reading, Result};

pub(super) struct Table<'a> {
    pub rows: Rows<'a>,
    pub layout: Layout,
    pub reading: &'a Reading,
    /// Comments above the first row, with their lines. Some declare a number of nodes.
    pub remarks: Vec<(u64, Vec<u8>)>,
    /// The rows read so far.
    pub count: u64,
}

impl<'a> Table<'a> {
    pub fn open(mut lines: Lines<'a>, reading: &'a Reading) -> Result<Self> {
        let comments = !reading.no_comments;
        let delimiter = match reading.delimiter.or(delimiter::announced(&mut lines)?) {
            Some(delimiter) => delimiter,
            None => delimiter::detect(&mut lines, comments)?,
        };
        let first_rows = preview::rows(&mut lines, delimiter, comments)?;
        if first_rows.is_empty() {
            return Err(lines.error_at(None, format!(
                "there are only comments and blank lines in the first {}; if labels start with # or %, pass --no-comments",
                ByteSize(HEAD as u64)
            )));
        }
        let layout = Layout::new(first_rows, reading, &lines)?;
        if let Some((first, last)) = layout.titles.iter().map(|row| row.line).minmax().into_option()
        {
            let place = if first == last {
                format!("line {first} is")
            } else {
                format!("lines {first} to {last} are")
            };
            lines.note(&format!("{place} taken as a title"));
        }
        if let Some(header) =
            layout.header.as_ref().filter(|header| names::edge_columns(header).is_none())
        {
            lines.note(&format!(
                "line {} is taken as the header; if it is data, pass --header no",
                header.line
            ));
        }
        Ok(Self {
            rows: Rows::new(lines, delimiter),
            layout,
            reading,
            remarks: Vec::new(),
            count: 0,
        })
    }

    /// The columns that `--columns` asks for, if it is given. There must be `N` of them.
    pub fn asked_columns<const N: usize>(&self, what: &str) -> Result<Option<[usize; N]>> {
        let Some(list) = &self.reading.columns else { return Ok(None) };
        let Layout { header, width, .. } = &self.layout;
        let column =
            |name: &str| match whole(name.trim().as_bytes()) {
                Some(number) => (1..=*width as u64).contains(&number).then(|| number as usize - 1),
                None => {
                    header.as_ref().and_then(|row| {
                        let exact = row.cells().position(|cell| cell == name.trim().as_bytes());
                        Some(self.layout.under(exact.or_else(|| {
                            names::column_named(row, &[&names::plain(name.as_bytes())])
                        })?))
                    })
                }
            };
        let columns: Vec<_> = list
            .split(',')
            .map(|name| {
                column(name).ok_or_else(|| {
                    let names = header
                        .iter()
                        .map(|row| {
                            format!(", named {}", row.cells().take(20).map(shown).join(", "))
                        })
                        .join("");
                    Error::Parameter(format!(
                        "--columns asks for {}, and the columns are 1 to {width}{names}",
                        shown(name.as_bytes())
                    ))
                })
            })
            .try_collect()?;
        let distinct = columns.iter().all_unique();
        let wrong = || {
            Error::Parameter(format!("--columns must be {what}, not {}", shown(list.as_bytes())))
        };
        columns.try_into().ok().filter(|_| distinct).map(Some).ok_or_else(wrong)
    }

    /// Moves to the next row of data, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        let last_above =
            self.layout.header.as_ref().or(self.layout.titles.last()).map_or(0, |row| row.line);
        while self.rows.lines.advance()? {
            let comments = !self.reading.no_comments;
            if comments && is_comment(self.rows.lines.line()) {
                self.pass_comment()?;
                continue;
            }
            let split = self.rows.split();
            if self.rows.lines.number <= last_above {
                continue;
            }
            split?;
            match self.rows.filled() {
                0 => {}
                1 if comments && self.rows.cell(0).starts_with(b"# ") => {}
                _ => {
                    self.count += 1;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A line such as `#rust,#python` may be a row. It is a comment for sure only among numbers.
    #[cold]
    fn pass_comment(&mut self) -> Result<()> {
        let Self { rows, layout, remarks, .. } = self;
        let line = rows.lines.line().trim_ascii().to_vec();
        if self.count == 0 && remarks.len() < layout::MOST_TITLES {
            remarks.push((rows.lines.number, line.clone()));
        }
        let is_tag =
            line.get(1).is_some_and(|&byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let among_numbers =
            !layout.body.is_empty() && layout.body.iter().all(Row::starts_with_two_numbers);
        if !is_tag
            || among_numbers
            || line.contains(&b'"')
            || layout.header.as_ref().is_some_and(|header| header.line > rows.lines.number)
        {
            return Ok(());
        }
        rows.split()?;
        let width = layout
            .header
            .as_ref()
            .filter(|_| layout.body.is_empty())
            .map_or(layout.width, |header| header.width);
        let is_header = self.count == 0 && names::read_like_names(rows.cell(0), rows.cell(1));
        if rows.filled() < 2 || rows.width() != width || is_header {
            return Ok(());
        }
        Err(rows.lines.error(format!(
            "{} could be a comment or a row; put a space after the {} if it is a comment, or else pass --no-comments",
            shown(&line),
            char::from(line[0])
        )))
    }

    /// Fails if the row's width suggests a delimiter inside a label, or two rows run together.
    #[inline]
    pub fn check_width(&self, columns: [usize; 2]) -> Result<()> {
        let (rows, expected) = (&self.rows, self.layout.width);
        let spaced = rows.delimiter == Delimiter::Space;
        if rows.width() == expected || !spaced && (rows.filled()..=rows.width()).contains(&expected)
        {
            return Ok(());
        }
        // One last column may come and go, if it cannot be the end of a label.
        let needed = columns[0].max(columns[1]) + 1;
        let labels_are_numbers = columns.iter().all(|&column| is_number(rows.cell(column)));
        let is_attribute = |cell: &[u8]| {
            cell.starts_with(b"{") || is_number(cell) && (!spaced || whole(cell).is_none())
        };
        let extra = match rows.filled() > expected {
            true => rows.cell(expected),
            false => self
                .layout
                .body
                .iter()
                .find(|row| row.width == expected)
                .map_or(&[][..], |row| row.cell(expected - 1)),
        };
        let optional_last = rows.filled().abs_diff(expected) == 1
            && rows.filled().max(expected) == needed + 1
            && (labels_are_numbers || is_attribute(extra));
        let cut_under_header = !spaced && self.layout.header.is_some() && rows.filled() < expected;
        if rows.filled() >= needed
            && (optional_last || cut_under_header || self.reading.columns.is_some())
        {
            return Ok(());
        }
        let advice = match rows.filled() < needed {
            true => "a row needs both its columns".into(),
            false => format!(
                "put quotes around a label with a {} in it, or say which columns to read with --columns, or see --input-format",
                rows.delimiter.name()
            ),
        };
        let cells = |count: usize| format!("{count} cell{}", if count == 1 { "" } else { "s" });
        let others = self
            .layout
            .body
            .iter()
            .find(|row| row.width == expected)
            .map_or("others have".into(), |row| format!("line {} has", row.line));
        Err(rows.lines.error(format!(
            "this row has {}, and {others} {expected}; {advice}",
            cells(rows.filled())
        )))
    }
}
