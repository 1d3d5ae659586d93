//! JSON lines: an object for each row.

use std::slice;

use serde_json::value::RawValue;

use super::{
    Cells, OutputColumn,
    digits::{push_integer, push_tiles},
};
use crate::{board::Tile, input::FieldType, output::infer::is_exact_double};

pub struct JsonCells<'a> {
    pub out: &'a mut Vec<u8>,
    /// The [`keys`] of the columns that are still to come.
    pub keys: slice::Iter<'a, Vec<u8>>,
}

/// What stands before each column's value: `{"row":` or `,"board":`.
pub fn keys(columns: &[OutputColumn]) -> Vec<Vec<u8>> {
    let key = |(index, column): (usize, &OutputColumn)| {
        let mut key = vec![if index == 0 { b'{' } else { b',' }];
        push_string(&mut key, &column.name);
        key.push(b':');
        key
    };
    columns.iter().enumerate().map(key).collect()
}

impl JsonCells<'_> {
    /// Writes the next key, and returns where its value goes.
    #[inline(always)]
    fn value(&mut self) -> &mut Vec<u8> {
        let key = self.keys.next().expect("a row has a cell for each column");
        self.out.extend_from_slice(key);
        self.out
    }
}

impl Cells for JsonCells<'_> {
    #[inline(always)]
    fn null(&mut self) {
        self.value().extend_from_slice(b"null");
    }

    #[inline(always)]
    fn integer(&mut self, number: u64) {
        // The next key brings its own comma.
        push_integer(self.value(), number, b',');
        self.out.pop();
    }

    fn real(&mut self, number: f64) {
        (self.value()).extend_from_slice(number.to_string().as_bytes());
    }

    #[inline(always)]
    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let out = self.value();
        out.push(b'"');
        write(out);
        out.push(b'"');
    }

    fn text(&mut self, text: &[u8], kind: FieldType) {
        let out = self.value();
        let text = &*String::from_utf8_lossy(text);
        let is_json = || serde_json::from_str::<&RawValue>(text).is_ok();
        match kind {
            // This is how Python prints them, in an input that is otherwise JSON.
            FieldType::Json if matches!(text, "True" | "False") => {
                out.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
            }
            // Most readers hold every JSON number as a double.
            FieldType::Untyped if is_exact_double(text) => out.extend_from_slice(text.as_bytes()),
            // Valid JSON has line breaks only between its tokens.
            FieldType::Json if is_json() => {
                text.lines().for_each(|line| push_json(out, line.trim()));
            }
            _ => push_string(out, text),
        }
    }

    fn tiles(&mut self, tiles: Option<&[Tile]>) {
        let Some(tiles) = tiles else {
            return self.null();
        };
        let out = self.value();
        out.push(b'[');
        push_tiles(out, tiles, b',');
        out.pop();
        out.push(b']');
    }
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
        let keys = [Vec::new()];
        let mut cells = JsonCells {
            out: &mut out,
            keys: keys.iter(),
        };
        cells.text(text.as_bytes(), kind);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_terminal_gets_no_control_characters() {
        let cell = ("\u{1b}\u{9b}", FieldType::Untyped);
        assert_eq!(written(cell), "\"\\u001b\\u009b\"");
    }

    #[test]
    fn text_that_a_double_would_change_stays_a_string() {
        let ids = [
            "12e999",
            "12e34",
            "12345678901234567891",
            "9007199254740992",
            "-1.5e-07",
            "3.10",
        ];
        assert_eq!(
            ids.map(|id| written((id, FieldType::Untyped)).starts_with('"')),
            [true, true, true, false, false, true]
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
