//! CSV and TSV.

use csv_core::WriterBuilder;

use super::{
    Cells,
    digits::{push_integer, push_tiles},
};
use crate::{
    board::Tile,
    input::FieldType,
    output::escape::{guarded, may_start_a_formula, printable},
};

/// Parts the cells of a row on its way to a table. As a control character, it is in no cell.
pub const BETWEEN_CELLS: u8 = 0x1f;

/// Puts a delimiter after every cell. [`end_row`] turns the last one into the line's end.
pub struct DelimitedCells<'a> {
    pub out: &'a mut Vec<u8>,
    pub delimiter: u8,
    pub on_terminal: bool,
    pub tile_columns: usize,
}

/// Ends the row that begins at `start`.
#[inline(always)]
pub fn end_row(out: &mut Vec<u8>, start: usize) {
    match &mut out[start..] {
        [_, .., last_delimiter] | [last_delimiter @ BETWEEN_CELLS] => *last_delimiter = b'\n',
        // Readers skip an empty line, so a row of one empty cell has quotes.
        _ => drop(out.splice(start.., *b"\"\"\n")),
    }
}

impl Cells for DelimitedCells<'_> {
    #[inline(always)]
    fn null(&mut self) {
        self.out.push(self.delimiter);
    }

    #[inline(always)]
    fn integer(&mut self, number: u64) {
        push_integer(self.out, number, self.delimiter);
    }

    fn real(&mut self, number: f64) {
        self.word(|out| out.extend_from_slice(number.to_string().as_bytes()));
    }

    #[inline(always)]
    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(self.out);
        self.out.push(self.delimiter);
    }

    #[inline]
    fn text(&mut self, text: &[u8], _kind: FieldType) {
        if is_harmless(text) {
            self.out.extend_from_slice(text);
        } else {
            self.escape(&String::from_utf8_lossy(text));
        }
        self.out.push(self.delimiter);
    }

    fn tiles(&mut self, tiles: Option<&[Tile]>) {
        let tiles = tiles.unwrap_or_default();
        push_tiles(self.out, tiles, self.delimiter);
        (tiles.len()..self.tile_columns).for_each(|_| self.null());
    }
}

impl DelimitedCells<'_> {
    fn escape(&mut self, text: &str) {
        let out = &mut *self.out;
        if self.delimiter == BETWEEN_CELLS {
            return out.extend_from_slice(printable(text).as_bytes());
        }
        let mut text = guarded(text);
        if self.on_terminal {
            text = printable(&text).into_owned();
        }
        let start = out.len();
        // At worst, every byte is a quote and is doubled.
        out.resize(start + 2 * text.len() + 2, 0);
        let mut csv = WriterBuilder::new().delimiter(self.delimiter).build();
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
        let mut cells = DelimitedCells {
            out: &mut out,
            delimiter: DELIMITER,
            on_terminal,
            tile_columns: 0,
        };
        cells.text(text.as_bytes(), FieldType::Untyped);
        assert_eq!(out.pop(), Some(DELIMITER));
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
