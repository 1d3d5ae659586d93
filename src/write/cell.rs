//! One value of a row. Text from the input stays text, in a spreadsheet and on a terminal.

use serde_json::value::RawValue;

use super::Format;
use crate::{cli::console::printable, read::FieldType};

pub struct Cell<'a> {
    pub(super) out: &'a mut Vec<u8>,
    pub(super) format: Format,
    pub(super) on_terminal: bool,
}

impl Cell<'_> {
    #[inline(always)]
    pub fn number(&mut self, number: impl itoa::Integer + TryInto<u8>) {
        match number.try_into() {
            Ok(small @ 0..10) => self.out.push(b'0' + small),
            Ok(small @ 10..100) => self
                .out
                .extend_from_slice(&[b'0' + small / 10, b'0' + small % 10]),
            _ => self
                .out
                .extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
    }

    #[inline(always)]
    pub fn optional(&mut self, number: Option<impl itoa::Integer + TryInto<u8>>) {
        if let Some(number) = number {
            self.number(number);
        }
    }

    /// Text of our own making, which never needs quoting or guarding.
    #[inline(always)]
    pub fn plain(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let (start, is_json) = (self.out.len(), self.format == Format::Jsonl);
        if is_json {
            self.out.push(b'"');
        }
        write(self.out);
        if is_json && self.out.len() == start + 1 {
            self.out.truncate(start);
        } else if is_json {
            self.out.push(b'"');
        }
    }

    #[inline(always)]
    pub fn word(&mut self, word: &str) {
        self.plain(|out| out.extend_from_slice(word.as_bytes()));
    }

    /// Any text at all.
    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.field(text.as_bytes(), FieldType::String);
        }
    }

    /// A field of the input.
    #[inline]
    pub fn field(&mut self, text: &[u8], kind: FieldType) {
        let Some(first) = text.first() else { return };
        let is_harmless = |byte: &u8| matches!(byte, b' '..=b'~') & !matches!(byte, b'"' | b',');
        let is_plain = !starts_a_formula(*first)
            && text.iter().fold(true, |all, byte| all & is_harmless(byte));
        match self.format {
            Format::Jsonl => self.json(&String::from_utf8_lossy(text), kind),
            _ if is_plain => self.out.extend_from_slice(text),
            _ => self.delimited(&String::from_utf8_lossy(text)),
        }
    }

    fn delimited(&mut self, text: &str) {
        let text = guarded(text);
        let text = if self.on_terminal {
            printable(&text)
        } else {
            (&text).into()
        };
        let is_quoted = text
            .bytes()
            .any(|byte| byte == self.format.delimiter() || b"\"\n\r".contains(&byte));
        self.out.extend(is_quoted.then_some(b'"'));
        self.out
            .extend_from_slice(text.replace('"', "\"\"").as_bytes());
        self.out.extend(is_quoted.then_some(b'"'));
    }

    fn json(&mut self, text: &str, kind: FieldType) {
        let is_json = || serde_json::from_str::<&RawValue>(text).is_ok();
        let may_be_number = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        match kind {
            FieldType::Json if matches!(text, "True" | "False") => self
                .out
                .extend(text.bytes().map(|byte| byte.to_ascii_lowercase())),
            FieldType::Untyped if may_be_number && is_json() => {
                self.out.extend_from_slice(text.trim().as_bytes())
            }
            // Valid JSON has line breaks only between its tokens.
            FieldType::Json if is_json() => {
                text.lines().for_each(|line| self.json_text(line.trim()))
            }
            _ => self.json_string(text),
        }
    }

    pub(super) fn json_string(&mut self, text: &str) {
        self.json_text(&serde_json::Value::from(text).to_string());
    }

    /// JSON allows the control characters above ASCII's, which a terminal may obey.
    fn json_text(&mut self, json: &str) {
        for piece in
            json.split_inclusive(|character: char| character.is_control() && character > '~')
        {
            match piece
                .char_indices()
                .next_back()
                .filter(|(_, last)| last.is_control() && *last > '~')
            {
                Some((at, last)) => self
                    .out
                    .extend(format!("{}\\u{:04x}", &piece[..at], u32::from(last)).bytes()),
                None => self.out.extend_from_slice(piece.as_bytes()),
            }
        }
    }
}

/// The text, behind an apostrophe if a spreadsheet would run it.
pub fn guarded(text: &str) -> String {
    let is_formula = text.bytes().next().is_some_and(starts_a_formula) && !is_plain_number(text);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// A line feed counts too, since the reader turns a carriage return into one.
#[inline]
fn starts_a_formula(first: u8) -> bool {
    matches!(first, b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n')
}

fn is_plain_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.replacen(',', ".", 1).parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(text: &str, kind: FieldType, format: Format, on_terminal: bool) -> String {
        let mut out = Vec::new();
        Cell {
            out: &mut out,
            format,
            on_terminal,
        }
        .field(text.as_bytes(), kind);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn formulas_are_disarmed_and_numbers_are_not() {
        let cells = ["=1+1", "-4", "+1.5e3", "-inf", "@a,b", "\tx"]
            .map(|text| written(text, FieldType::Untyped, Format::Csv, false));
        assert_eq!(
            cells,
            ["'=1+1", "-4", "+1.5e3", "'-inf", "\"'@a,b\"", "'\tx"]
        );
    }

    #[test]
    fn a_terminal_gets_no_control_characters() {
        assert_eq!(
            written("a\u{1b}[2J", FieldType::Untyped, Format::Csv, true),
            "a\\u{1b}[2J"
        );
        assert_eq!(
            written("\u{1b}\u{9b}", FieldType::Untyped, Format::Jsonl, true),
            "\"\\u001b\\u009b\""
        );
    }

    #[test]
    fn json_keeps_types() {
        let json = |(text, kind)| written(text, kind, Format::Jsonl, false);
        let cells = [
            ("7", FieldType::Untyped),
            ("007", FieldType::Untyped),
            ("7", FieldType::String),
            ("[1,\n 2]", FieldType::Json),
            ("(1,)", FieldType::Json),
        ];
        assert_eq!(
            cells.map(json),
            ["7", "\"007\"", "\"7\"", "[1,2]", "\"(1,)\""]
        );
    }
}
