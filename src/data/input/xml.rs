//! GraphML and GEXF, which name their nodes and edges alike. Nested graphs are flattened, and no
//! entity that a document defines is expanded.

use std::borrow::Cow;
use std::io::Read;

use bytesize::ByteSize;
use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::declared::{GraphBuilder, MOST_DEPTH, Parsed};
use super::lines::{LONG_LINE, Lines, shown};
use crate::{Network, Result};

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    parse(&mut lines).map_err(|(line, cause)| lines.error_at(Some(line), cause))
}

#[derive(Default)]
struct Document {
    builder: GraphBuilder,
    depth: usize,
    /// The depth of the open `data` or `key` element. What it holds belongs to other programs.
    foreign_from: Option<usize>,
    graphs: usize,
    is_gexf: bool,
}

fn parse(lines: &mut Lines) -> Parsed<Network> {
    let mut reader = Reader::from_reader(DecodingReader::new(lines).take(0));
    let (mut document, mut buffer, mut line) = (Document::default(), Vec::new(), 1);
    loop {
        line += memchr::memchr_iter(b'\n', &buffer).count() as u64;
        buffer.clear();
        reader.get_mut().set_limit(LONG_LINE as u64);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            let limit = ByteSize(LONG_LINE as u64);
            return Err((line, format!("a tag or text is longer than the limit of {limit}")));
        }
        match event.map_err(|error| (line, format!("the XML is broken: {error}")))? {
            Event::Decl(declaration) => {
                // UTF-16 has been decoded already, and its output encoding is UTF-8.
                if let Some(encoding) =
                    declaration.encoder().filter(|_| line == 1 && document.depth == 0)
                {
                    reader.get_mut().get_mut().set_encoding(encoding.output_encoding());
                }
            }
            Event::Start(element) => document.open(&element, line)?,
            Event::Empty(element) => document.open(&element, line).map(|()| document.close())?,
            Event::End(_) => document.close(),
            Event::Eof if document.depth > 0 => {
                return Err((line, "the file is cut short: an element is still open".into()));
            }
            Event::Eof if document.graphs == 0 => {
                let cause =
                    "there is no <graph>, so this is not GraphML or GEXF; see ‹input-format›";
                return Err((line, cause.into()));
            }
            Event::Eof => return document.builder.finish(),
            _ => {}
        }
    }
}

impl Document {
    fn open(&mut self, element: &BytesStart, line: u64) -> Parsed<()> {
        self.depth += 1;
        let fault = |cause: String| Err((line, cause));
        let attribute = |name| attribute(element, name).map_err(|cause| (line, cause));
        match (element.local_name().into_inner(), self.depth) {
            (_, depth) if depth > MOST_DEPTH => {
                return fault(format!("elements nest past the limit of {MOST_DEPTH}"));
            }
            _ if self.foreign_from.is_some() => {}
            ("gexf", 1) => self.is_gexf = true,
            (root, 1) if root != "graphml" => {
                let root = shown(root.as_bytes());
                return fault(format!(
                    "the XML is of {root}, and only GraphML and GEXF can be read"
                ));
            }
            ("data" | "key", depth) => self.foreign_from = Some(depth),
            ("graph", 2) if self.graphs > 0 => {
                return fault("a second graph starts here; keep one in the file".into());
            }
            ("graph", _) => self.graphs += 1,
            ("hyperedge", _) => return fault("a hyperedge has no place in a simple graph".into()),
            ("node", _) => {
                let id = attribute("id")?;
                let label = self.is_gexf.then(|| attribute("label").ok()).flatten();
                let label = label.as_ref().unwrap_or(&id);
                self.builder.add_node(id.as_bytes(), label.as_bytes(), line)?;
            }
            ("edge", _) => {
                let (source, target) = (attribute("source")?, attribute("target")?);
                self.builder.add_edge([source.as_bytes(), target.as_bytes()], line);
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self) {
        self.foreign_from.take_if(|depth| *depth == self.depth);
        self.depth = self.depth.saturating_sub(1);
    }
}

fn attribute<'a>(element: &'a BytesStart, name: &str) -> std::result::Result<Cow<'a, str>, String> {
    let broken = |error: &dyn std::error::Error| format!("the XML is broken: {error}");
    let found = element.try_get_attribute(name).map_err(|error| broken(&error))?;
    let found =
        found.ok_or_else(|| format!("this {} has no {name}", element.local_name().into_inner()))?;
    found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| broken(&error))
}
