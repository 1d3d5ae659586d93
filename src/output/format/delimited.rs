//! CSV and TSV.

use csv_core::WriterBuilder;

use super::RowFormat;
use crate::{
    board::Tile,
    input::FieldType,
    output::cell::{ValueType, push_numbers},
    output::escape::{guarded, may_start_a_formula, printable},
};

pub struct Delimited<const DELIMITER: u8> {
    on_terminal: bool,
}

impl<const DELIMITER: u8> RowFormat for Delimited<DELIMITER> {
    const CSV_DELIMITER: Option<u8> = Some(DELIMITER);

    #[inline(always)]
    fn new(on_terminal: bool) -> Self {
        Self { on_terminal }
    }

    fn header(&self, names: &[String], _types: &[ValueType]) -> Vec<u8> {
        let mut header = Vec::new();
        for name in names {
            self.text(&mut header, name.as_bytes(), FieldType::String);
            self.end_cell(&mut header);
        }
        self.end_row(&mut header, 0);
        header
    }

    #[inline(always)]
    fn null(&self, _out: &mut Vec<u8>) {}

    #[inline(always)]
    fn plain(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        write(out);
    }

    #[inline]
    fn text(&self, out: &mut Vec<u8>, text: &[u8], _kind: FieldType) {
        if is_harmless(text) {
            out.extend_from_slice(text);
        } else {
            self.escape(out, &String::from_utf8_lossy(text));
        }
    }

    fn tiles(&self, out: &mut Vec<u8>, tiles: Option<&[Tile]>, width: usize) {
        let tiles = tiles
            .filter(|tiles| tiles.len() <= width)
            .unwrap_or_default();
        push_numbers(out, tiles, DELIMITER);
        out.resize(out.len() + width - tiles.len().max(1), DELIMITER);
    }

    #[inline(always)]
    fn end_cell(&self, out: &mut Vec<u8>) {
        out.push(DELIMITER);
    }

    #[inline(always)]
    fn end_row(&self, out: &mut Vec<u8>, start: usize) {
        match &mut out[start..] {
            [_, .., last_delimiter] => *last_delimiter = b'\n',
            // Readers skip an empty line.
            _ => drop(out.splice(start.., *b"\"\"\n")),
        }
    }
}

impl<const DELIMITER: u8> Delimited<DELIMITER> {
    fn escape(&self, out: &mut Vec<u8>, text: &str) {
        let mut text = guarded(text);
        if self.on_terminal {
            text = printable(&text).into_owned();
        }
        let start = out.len();
        // At worst, every byte is a quote and is doubled.
        out.resize(start + 2 * text.len() + 2, 0);
        let mut csv = WriterBuilder::new().delimiter(DELIMITER).build();
        let (_, _, field) = csv.field(text.as_bytes(), &mut out[start..]);
        let (_, closing_quote) = csv.finish(&mut out[start + field..]);
        out.truncate(start + field + closing_quote);
    }
}

/// Whether the text needs no guard and no quotes anywhere, as most does.
#[inline]
fn is_harmless(text: &[u8]) -> bool {
    let is_ordinary = |byte: &u8| matches!(byte, b' '..=b'~') & !matches!(byte, b'"' | b',');
    // With no early exit, the compiler tests many bytes at once.
    !text.first().copied().is_some_and(may_start_a_formula)
        && text.iter().fold(true, |all, byte| all & is_ordinary(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written<const DELIMITER: u8>(text: &str, on_terminal: bool) -> String {
        let mut out = Vec::new();
        let format = Delimited::<DELIMITER>::new(on_terminal);
        format.text(&mut out, text.as_bytes(), FieldType::Untyped);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn formulas_are_disarmed_and_numbers_are_not() {
        let cells = ["=1+1", "-4", "+1.5e3", "-inf", "@a,b", "\tx"];
        assert_eq!(
            cells.map(|text| written::<b','>(text, false)),
            ["'=1+1", "-4", "+1.5e3", "'-inf", "\"'@a,b\"", "'\tx"]
        );
    }

    #[test]
    fn a_formula_cannot_hide_behind_a_space() {
        let cells = [" =1+1", "\u{a0}@a", "\u{feff} -a", "＝1", " -4", " a"];
        assert_eq!(
            cells.map(|text| written::<b','>(text, false)),
            ["' =1+1", "'\u{a0}@a", "'\u{feff} -a", "'＝1", " -4", " a"]
        );
    }

    #[test]
    fn only_what_would_end_a_cell_is_quoted() {
        let cells = ["a,b", "a\tb", "\"\"", "a\nb", "a\rb", "é"];
        assert_eq!(
            cells.map(|text| written::<b'\t'>(text, false)),
            [
                "a,b",
                "\"a\tb\"",
                "\"\"\"\"\"\"",
                "\"a\nb\"",
                "\"a\rb\"",
                "é"
            ]
        );
    }

    #[test]
    fn a_terminal_gets_no_control_characters() {
        assert_eq!(written::<b','>("a\u{1b}[2J", true), "a\\u{1b}[2J");
    }
}
