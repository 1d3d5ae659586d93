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

/// The text, behind an apostrophe if a spreadsheet would run it. Spreadsheets may pass over what
/// is invisible at the start, and take a full-width sign for the usual one.
pub(super) fn guarded(text: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_invisible = |first: char| {
        first.is_whitespace() || first.is_control() || matches!(first, '\u{200b}' | '\u{feff}')
    };
    let visible = text.trim_start_matches(is_invisible);
    // A line feed counts too, since the reader turns a carriage return into one.
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || visible.starts_with(SIGNS) && !is_plain_number(visible);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// The text that was [`guarded`].
pub fn unguarded(text: &[u8]) -> &[u8] {
    let needed_it = |rest: &&[u8]| str::from_utf8(rest).is_ok_and(|it| guarded(it) != it);
    text.strip_prefix(b"'").filter(needed_it).unwrap_or(text)
}

/// Whether printable ASCII that starts so may need to be [`guarded`].
#[inline]
pub(super) fn may_start_a_formula(first: u8) -> bool {
    matches!(first, b'=' | b'+' | b'-' | b'@' | b' ')
}

fn is_plain_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.replacen(',', ".", 1).parse::<f64>().is_ok()
}
