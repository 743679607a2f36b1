//! A stream of text, line by line, with any line end and a limit on a line's length.

use std::io::{self, BufRead, Read};

use bytesize::ByteSize;

use crate::{Error, Monitor, Result};

/// The longest line in a format with one edge or value on each.
pub(super) const SHORT_LINE: usize = 1 << 20;
/// The longest line in a format that may put a hub, or the whole graph, on one.
pub(super) const LONG_LINE: usize = 1 << 28;
/// How far ahead a file's format and layout are looked for.
pub(super) const HEAD: usize = 2 * SHORT_LINE;
const CHUNK: usize = 1 << 17;

pub(super) struct Lines<'a> {
    file: &'a str,
    reader: Box<dyn Read + 'a>,
    pub monitor: &'a dyn Monitor,
    pub limit: usize,
    buffer: Vec<u8>,
    /// The current line is `start..end` of the buffer, and the next begins at `next`.
    start: usize,
    end: usize,
    next: usize,
    exhausted: bool,
    /// The number of the current line, and of the last one consumed. They differ after `extend`.
    pub number: u64,
    passed: u64,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a str, reader: impl Read + 'a, monitor: &'a dyn Monitor) -> Self {
        Self {
            file,
            reader: Box::new(reader),
            monitor,
            limit: SHORT_LINE,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            next: 0,
            exhausted: false,
            number: 0,
            passed: 0,
        }
    }

    pub fn error_at(&self, line: Option<u64>, cause: impl Into<String>) -> Error {
        Error::Input { file: self.file.into(), line, cause: cause.into() }
    }

    /// An error on the current line.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.error_at(Some(self.number), cause)
    }

    /// Fails on the current line.
    pub fn fail<T>(&self, cause: impl Into<String>) -> Result<T> {
        Err(self.error(cause))
    }

    /// Fails on another line, or with `None` for a cause that lies in no single line.
    pub fn fail_at<T>(&self, line: impl Into<Option<u64>>, why: impl Into<String>) -> Result<T> {
        Err(self.error_at(line.into(), why))
    }

    pub fn note(&self, message: &str) {
        self.monitor.note(&format!("{}: {message}", self.file));
    }

    /// Drops what lies before the current line, and reads more.
    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.start);
        (self.start, self.end, self.next) = (0, self.end - self.start, self.next - self.start);
        let read = self.reader.by_ref().take(CHUNK as u64).read_to_end(&mut self.buffer)?;
        self.exhausted = read < CHUNK;
        Ok(())
    }

    fn refill(&mut self) -> Result<()> {
        self.monitor.tick(0)?;
        self.fill().map_err(|error| self.error_at(None, super::source::unreadable(&error)))
    }

    /// The first [`HEAD`] bytes or so that have not been consumed.
    pub fn head(&mut self) -> Result<&[u8]> {
        while !self.exhausted && self.buffer.len() - self.next < HEAD {
            self.refill()?;
        }
        Ok(&self.buffer[self.next..])
    }

    /// Whether the stream ends within what has been buffered.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// The whole lines of the head, to be read without consuming them here.
    pub fn preview(&mut self) -> Result<Lines<'_>> {
        self.head()?;
        let head = &self.buffer[self.next..];
        let last_end = memchr::memrchr2(b'\n', b'\r', head).filter(|_| !self.exhausted);
        let head = last_end.map_or(head, |end| &head[..=end]);
        let lines = Lines::new(self.file, head, self.monitor);
        Ok(Lines { passed: self.passed, limit: self.limit, ..lines })
    }

    /// Moves to the next line, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        (self.start, self.end, self.number) = (self.next, self.next, self.passed + 1);
        self.extend()
    }

    /// Adds the next line to the current one, if there is one.
    #[inline]
    pub fn extend(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.next + searched..];
            let found = memchr::memchr3(b'\n', b'\r', 0, rest);
            // A carriage return may be the first half of a line end.
            let whole = found.filter(|&at| at + 1 < rest.len() || self.exhausted);
            let end = self.next + searched + found.unwrap_or(rest.len());
            if end - self.start > self.limit {
                return Err(self.too_long());
            }
            let line_end = match whole.map(|at| &rest[at..]) {
                Some([0, ..]) => return Err(self.error(NUL)),
                Some([b'\r', b'\n', ..]) => 2,
                Some(_) => 1,
                None if !self.exhausted => {
                    searched = end - self.next;
                    self.refill()?;
                    continue;
                }
                None if end == self.next => return Ok(false),
                None => 0,
            };
            (self.end, self.next, self.passed) = (end, end + line_end, self.passed + 1);
            return Ok(true);
        }
    }

    #[cold]
    fn too_long(&self) -> Error {
        let limit = ByteSize(self.limit as u64);
        self.error(match self.passed >= self.number {
            true => format!("a quote opens here and is not closed within the limit of {limit}"),
            false => format!("the line is longer than the limit of {limit}"),
        })
    }

    #[inline(always)]
    pub fn line(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn line_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..self.end]
    }

    /// The words of the current line.
    pub fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.line().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    /// Moves to the next line that is not blank and does not start with `comment`.
    pub fn advance_to_content(&mut self, comment: u8) -> Result<bool> {
        while self.advance()? {
            if self.line().trim_ascii_start().first().is_some_and(|&first| first != comment) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Consumes whole lines from the front of the buffer. `take` parses them, and returns how many
    /// bytes and lines it has read.
    #[inline(always)]
    pub fn pass(&mut self, take: impl FnOnce(&[u8]) -> (usize, u64)) {
        let (bytes, lines) = take(&self.buffer[self.next..]);
        (self.next, self.passed) = (self.next + bytes, self.passed + lines);
    }
}

const NUL: &str = "there is a NUL byte: the file is binary, or UTF-16 with no byte-order mark; \
                   save it as UTF-8 text";

/// For parsers that read bytes rather than lines.
impl BufRead for Lines<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.next == self.buffer.len() && !self.exhausted {
            (self.start, self.end) = (self.next, self.next);
            self.fill()?;
        }
        Ok(&self.buffer[self.next..])
    }

    fn consume(&mut self, bytes: usize) {
        self.next += bytes;
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(out)?;
        self.consume(read);
        Ok(read)
    }
}

/// A whole number in plain digits.
#[inline(always)]
pub(super) fn whole(word: &[u8]) -> Option<u64> {
    let digit = |number: u64, byte: &u8| {
        byte.is_ascii_digit().then(|| 10 * number + u64::from(byte - b'0'))
    };
    (1..=19).contains(&word.len()).then(|| word.iter().try_fold(0, digit))?
}

/// Users' text in a message: quoted, escaped and cut short.
pub(super) fn shown(text: &[u8]) -> String {
    const MOST: usize = 60;
    let start = String::from_utf8_lossy(&text[..text.len().min(MOST)]);
    let printable = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let more = if text.len() > MOST { "..." } else { "" };
    format!("'{}{more}'", start.chars().map(printable).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;

    #[test]
    fn a_line_end_split_between_two_reads_is_one_line_end() {
        for length in CHUNK - 3..CHUNK + 2 {
            let text = ["x".repeat(length), "\r\na\rb\n\nc".into()].concat();
            let mut lines = Lines::new("", text.as_bytes(), &Silent);
            let mut lengths = Vec::new();
            while lines.advance().unwrap() {
                lengths.push((lines.number, lines.line().len()));
            }
            assert_eq!(lengths, [(1, length), (2, 1), (3, 1), (4, 0), (5, 1)]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let error = Lines::new("f", io::repeat(b'7'), &Silent).advance().unwrap_err();
        assert_eq!(error.to_string(), "f, line 1: the line is longer than the limit of 1.0 MiB");
    }
}
