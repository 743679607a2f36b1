//! GML: keys with values, and lists of them in brackets.

use super::declared::{GraphBuilder, MOST_DEPTH, Parsed};
use super::lines::{LONG_LINE, Lines, shown};
use crate::{Network, Result};

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Open,
    Close,
    Word,
    Quoted,
    End,
}

struct Tokens<'a> {
    lines: Lines<'a>,
    /// The place in the current line.
    at: usize,
    /// The last word or string.
    text: Vec<u8>,
}

impl Tokens<'_> {
    fn next(&mut self) -> Result<Token> {
        loop {
            let rest = self.lines.line()[self.at..].trim_ascii_start();
            self.at = self.lines.line().len() - rest.len();
            let (token, length) = match rest.first() {
                None | Some(b'#') => {
                    self.at = 0;
                    if self.lines.advance()? { continue } else { return Ok(Token::End) }
                }
                Some(b'"') => return self.quoted(),
                Some(b'[') => (Token::Open, 1),
                Some(b']') => (Token::Close, 1),
                Some(_) => {
                    let ends = |byte: &u8| {
                        byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b'"')
                    };
                    (Token::Word, rest.iter().position(ends).unwrap_or(rest.len()))
                }
            };
            rest[..length].clone_into(&mut self.text);
            self.at += length;
            return Ok(token);
        }
    }

    /// A string may span lines, and has no way to hold a quote but `&quot;`.
    fn quoted(&mut self) -> Result<Token> {
        let (start, mut searched) = (self.at + 1, self.at + 1);
        loop {
            let line = self.lines.line();
            if let Some(end) = memchr::memchr(b'"', &line[searched..]) {
                line[start..searched + end].clone_into(&mut self.text);
                self.at = searched + end + 1;
                return Ok(Token::Quoted);
            }
            searched = line.len();
            if !self.lines.extend()? {
                return self.lines.fail("a quote opens here and is never closed");
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Graph,
    Node,
    Edge,
    Other,
}

pub(super) fn read(mut lines: Lines) -> Result<Network> {
    lines.limit = LONG_LINE;
    let mut tokens = Tokens { lines, at: 0, text: Vec::new() };
    let (mut builder, mut graphs) = (GraphBuilder::default(), 0);
    // The lists that are open, with their lines, and a node's id and label or an edge's two ends.
    let (mut open, mut key): (Vec<(List, u64)>, _) = (Vec::new(), Vec::new());
    let mut fields = [(false, Vec::new()), (false, Vec::new())];
    loop {
        let token = tokens.next()?;
        let lines = &tokens.lines;
        match (token, open.last().copied()) {
            (Token::End, None) => break,
            (Token::End, Some((_, line))) => {
                let cause = "a [ opens here and is never closed; the file may be cut short";
                return lines.fail_at(line, cause);
            }
            (Token::Close, Some(list)) => {
                close(list, &fields, &mut builder)
                    .map_err(|(line, cause)| lines.error_at(Some(line), cause))?;
                open.pop();
                continue;
            }
            (Token::Word, _) if tokens.text[0].is_ascii_alphabetic() || tokens.text[0] == b'_' => {}
            _ => {
                return lines.fail(format!("expected a key, and found {}", shown(&tokens.text)));
            }
        }
        std::mem::swap(&mut key, &mut tokens.text);
        key.make_ascii_lowercase();
        let (value, within) = (tokens.next()?, open.last().map(|&(list, _)| list));
        let lines = &tokens.lines;
        if value == Token::Open {
            let list = match (within, &key[..]) {
                (None, b"graph") => List::Graph,
                (Some(List::Graph), b"node") => List::Node,
                (Some(List::Graph), b"edge") => List::Edge,
                _ => List::Other,
            };
            graphs += usize::from(list == List::Graph);
            open.push((list, lines.number));
            match list {
                _ if graphs > 1 => {
                    return lines.fail("a second graph starts here; keep one in the file");
                }
                _ if open.len() > MOST_DEPTH => {
                    return lines.fail(format!("lists nest past the limit of {MOST_DEPTH}"));
                }
                List::Node | List::Edge => fields.iter_mut().for_each(|field| field.0 = false),
                _ => {}
            }
            continue;
        }
        let (given, text) = match (value, within, &key[..]) {
            (Token::Close | Token::End, ..) => {
                return lines.fail(format!("the key {} has no value", shown(&key)));
            }
            (_, Some(List::Node), b"id") | (_, Some(List::Edge), b"source") => &mut fields[0],
            (_, Some(List::Node), b"label") | (_, Some(List::Edge), b"target") => &mut fields[1],
            _ => continue,
        };
        if std::mem::replace(given, true) {
            return lines.fail(format!("{} is given twice in one list", shown(&key)));
        }
        std::mem::swap(text, &mut tokens.text);
    }
    if graphs == 0 {
        let cause = "there is no 'graph [', so this is not GML; see ‹input-format›";
        return tokens.lines.fail_at(None, cause);
    }
    builder.finish().map_err(|(line, cause)| tokens.lines.error_at(Some(line), cause))
}

fn close(
    (list, line): (List, u64),
    fields: &[(bool, Vec<u8>); 2],
    builder: &mut GraphBuilder,
) -> Parsed<()> {
    match (list, fields.each_ref().map(|(given, text)| given.then_some(&text[..]))) {
        (List::Node, [Some(id), label]) => {
            let label = label.unwrap_or(id);
            let unescaped =
                str::from_utf8(label).ok().and_then(|text| quick_xml::escape::unescape(text).ok());
            builder.add_node(id, unescaped.as_ref().map_or(label, |text| text.as_bytes()), line)?;
        }
        (List::Edge, [Some(source), Some(target)]) => builder.add_edge([source, target], line),
        (List::Node, _) => return Err((line, "this node has no id".into())),
        (List::Edge, _) => return Err((line, "this edge lacks a source or a target".into())),
        _ => {}
    }
    Ok(())
}
