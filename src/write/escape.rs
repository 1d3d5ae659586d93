//! Text from the input stays text, in a spreadsheet and on a terminal.

use std::borrow::Cow;

/// The text with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spelt = |character: char| {
        if character.is_control() {
            character.escape_default().collect()
        } else {
            String::from(character)
        }
    };
    text.chars().map(spelt).collect::<String>().into()
}

/// The text, behind an apostrophe if a spreadsheet would run it.
pub fn guarded(text: &str) -> String {
    let is_formula = text.bytes().next().is_some_and(starts_a_formula) && !is_plain_number(text);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// A line feed counts too, since the reader turns a carriage return into one.
#[inline]
pub(super) fn starts_a_formula(first: u8) -> bool {
    matches!(first, b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n')
}

fn is_plain_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.replacen(',', ".", 1).parse::<f64>().is_ok()
}
