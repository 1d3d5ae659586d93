//! JSON lines: an object for each row.

use serde_json::value::RawValue;

use super::RowFormat;
use crate::{board::Tile, input::FieldType, output::cell::push_numbers};

pub struct JsonLines;

impl RowFormat for JsonLines {
    #[inline(always)]
    fn new(_on_terminal: bool) -> Self {
        Self
    }

    fn keys(&self, names: &[String]) -> Vec<Vec<u8>> {
        let key = |(column, name): (usize, &String)| {
            let mut key = Vec::from_iter((column == 0).then_some(b'{'));
            push_string(&mut key, name);
            key.push(b':');
            key
        };
        names.iter().enumerate().map(key).collect()
    }

    #[inline(always)]
    fn begin_cell(&self, out: &mut Vec<u8>, keys: &[Vec<u8>], column: usize) {
        out.extend_from_slice(&keys[column]);
    }

    #[inline(always)]
    fn null(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"null");
    }

    #[inline(always)]
    fn plain(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        out.push(b'"');
        write(out);
        out.push(b'"');
    }

    fn text(&self, out: &mut Vec<u8>, text: &[u8], kind: FieldType) {
        let text = &*String::from_utf8_lossy(text);
        let is_json = || serde_json::from_str::<&RawValue>(text).is_ok();
        match kind {
            FieldType::Json if matches!(text, "True" | "False") => {
                out.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
            }
            FieldType::Untyped if is_safe_number(text) => {
                out.extend_from_slice(text.trim().as_bytes());
            }
            // Valid JSON has line breaks only between its tokens.
            FieldType::Json if is_json() => {
                text.lines().for_each(|line| push_json(out, line.trim()));
            }
            _ => push_string(out, text),
        }
    }

    fn tiles(&self, out: &mut Vec<u8>, tiles: Option<&[Tile]>, _width: usize) {
        let Some(tiles) = tiles else {
            return self.null(out);
        };
        out.push(b'[');
        push_numbers(out, tiles, b',');
        out.push(b']');
    }

    #[inline(always)]
    fn end_cell(&self, out: &mut Vec<u8>) {
        out.push(b',');
    }

    #[inline(always)]
    fn end_row(&self, out: &mut Vec<u8>, _start: usize) {
        out.pop();
        out.extend_from_slice(b"}\n");
    }
}

/// Whether a text is a number as JSON spells it, which stays the same when it is read.
pub(super) fn is_safe_number(text: &str) -> bool {
    text.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        && serde_json::from_str::<&RawValue>(text).is_ok()
        && survives_as_a_double(text)
}

/// Readers hold numbers as doubles, and would turn the id `12e999` into infinity and round one of
/// 20 digits.
fn survives_as_a_double(number: &str) -> bool {
    const LARGEST_EXACT: u64 = 1 << 53;
    let digits = number.trim().trim_start_matches('-');
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits
            .parse()
            .is_ok_and(|whole: u64| whole <= LARGEST_EXACT);
    }
    // Programs write a sign or a point with an exponent, and hexadecimal ids have neither.
    digits.contains(['.', '+', '-']) && digits.parse().is_ok_and(f64::is_finite)
}

fn push_string(out: &mut Vec<u8>, text: &str) {
    push_json(out, &serde_json::Value::from(text).to_string());
}

/// JSON allows the control characters above ASCII's, which a terminal may obey.
fn push_json(out: &mut Vec<u8>, json: &str) {
    let is_high_control = |character: char| character.is_control() && character > '~';
    for piece in json.split_inclusive(is_high_control) {
        match piece.char_indices().next_back() {
            Some((at, last)) if is_high_control(last) => {
                out.extend(format!("{}\\u{:04x}", &piece[..at], u32::from(last)).bytes());
            }
            _ => out.extend_from_slice(piece.as_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written((text, kind): (&str, FieldType)) -> String {
        let mut out = Vec::new();
        JsonLines.text(&mut out, text.as_bytes(), kind);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_terminal_gets_no_control_characters() {
        let cell = ("\u{1b}\u{9b}", FieldType::Untyped);
        assert_eq!(written(cell), "\"\\u001b\\u009b\"");
    }

    #[test]
    fn an_id_that_a_double_would_change_stays_a_string() {
        let ids = [
            "12e999",
            "12e34",
            "12345678901234567891",
            "9007199254740992",
            "-1.5e-7",
        ];
        assert_eq!(
            ids.map(|id| written((id, FieldType::Untyped)).starts_with('"')),
            [true, true, true, false, false]
        );
    }

    #[test]
    fn fields_keep_their_types() {
        let cells = [
            ("7", FieldType::Untyped),
            ("007", FieldType::Untyped),
            ("7", FieldType::String),
            ("[1,\n 2]", FieldType::Json),
            ("(1,)", FieldType::Json),
        ];
        assert_eq!(
            cells.map(written),
            ["7", "\"007\"", "\"7\"", "[1,2]", "\"(1,)\""]
        );
    }
}
