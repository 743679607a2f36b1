//! Users' text and numbers as tables, figures and messages show them.

use serde_json::Value;

use crate::support::number::{short_real, short_whole, significant};

/// The text as one line with no control characters, which XML cannot hold and a terminal would obey.
/// A tab or a line break becomes a space, and any other becomes the replacement character.
pub(crate) fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        // XML forbids these two as well.
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// A value as a figure or a message shows it.
pub(crate) fn shown(value: &Value) -> String {
    match (value.as_str(), value.as_u64(), value.as_f64().map(short_real)) {
        (Some(text), ..) => printable(text),
        (_, Some(whole), _) => short_whole(whole),
        (.., Some(exact)) if exact.len() <= 8 => exact,
        _ => value.as_f64().map_or(value.to_string(), |real| significant(real, 6)),
    }
}

/// A number to this many significant digits, or a dash if there is none.
pub(super) fn or_dash(value: Option<f64>, digits: usize) -> String {
    value.map_or("-".into(), |value| significant(value, digits))
}
