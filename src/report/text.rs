//! Text from users, made safe to show.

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
