//! Makes a board of the tiles that a text spells.

use super::{Board, Shape, Tile, Tokens, check_count, check_tiles, find_equal_tiles, respell};
use crate::error::Error;

/// What the text of a single board cannot say for itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    pub shape: Option<Shape>,
    /// Whether the tiles 1 to n stand for a board in which n is the blank.
    pub highest_is_blank: bool,
    /// Whether an empty cell at the end of a row is padding even in a board that has no blank.
    pub blank_is_written: bool,
    pub allows_equal_tiles: bool,
}

/// Reads boards without allocating for each.
#[derive(Debug, Default)]
pub(crate) struct BoardReader {
    tokens: Tokens,
    tiles: Vec<Tile>,
    widths: Vec<usize>,
}

impl BoardReader {
    /// Overwrites `board`, or leaves it as it is and says what is wrong.
    #[inline(always)]
    pub fn read(
        &mut self,
        text: &[u8],
        spelling: Spelling,
        board: &mut Board,
    ) -> Result<(), Error> {
        match eight_puzzle(text) {
            Some(tiles)
                if spelling
                    .shape
                    .is_none_or(|shape| shape == Shape::EIGHT_PUZZLE) =>
            {
                (board.shape, board.has_equal_tiles) = (Shape::EIGHT_PUZZLE, false);
                board.tiles.clear();
                board.tiles.extend_from_slice(&tiles);
                Ok(())
            }
            _ => self.read_any(text, spelling, board),
        }
    }

    /// The cells of a goal, unchecked, with [`ANY`](super::ANY) for each `?`.
    pub fn read_template(text: &[u8], shape: Option<Shape>) -> Result<(Shape, Vec<Tile>), Error> {
        let mut reader = Self::default();
        reader.tokens.reads_wildcards = true;
        reader.tokens.scan(text)?;
        reader.settle_empty_cells(Spelling::default());
        Ok((reader.shape(shape)?, reader.tiles))
    }

    fn read_any(
        &mut self,
        text: &[u8],
        spelling: Spelling,
        board: &mut Board,
    ) -> Result<(), Error> {
        let Err(fault) = self.read_usual(text, spelling, board) else {
            return Ok(());
        };
        let Ok(text) = str::from_utf8(text) else {
            return Err(fault);
        };
        if let Some(plain) = respell::without_marks(text) {
            return self.read_usual(plain.as_bytes(), spelling, board);
        }
        // Any word could be meant as letters for tiles, so only a whole board shows that it is.
        let numbers = respell::without_letters(text);
        let read = numbers.map(|numbers| self.read_usual(numbers.as_bytes(), spelling, board));
        read.and_then(Result::ok).ok_or(fault)
    }

    fn read_usual(
        &mut self,
        text: &[u8],
        spelling: Spelling,
        board: &mut Board,
    ) -> Result<(), Error> {
        if !self.read_plain_numbers(text) {
            self.tokens.scan(text)?;
            self.settle_empty_cells(spelling);
        }
        let cells = self.tiles.len();
        if spelling.highest_is_blank && !self.tiles.contains(&0) {
            self.tiles
                .iter_mut()
                .filter(|tile| usize::from(**tile) == cells)
                .for_each(|tile| *tile = 0);
        }
        let shape = self.shape(spelling.shape)?;
        board.has_equal_tiles = find_equal_tiles(&self.tiles, spelling.allows_equal_tiles)?;
        board.shape = shape;
        std::mem::swap(&mut board.tiles, &mut self.tiles);
        Ok(())
    }

    /// A short cut for the usual spelling: small numbers apart by one space, comma or slash.
    fn read_plain_numbers(&mut self, text: &[u8]) -> bool {
        self.tiles.clear();
        self.widths.clear();
        let (mut number, mut digits, mut row_start) = (0, 0, 0);
        for &byte in text.iter().chain(b"/") {
            match byte {
                b'0'..=b'9' if digits < 4 => {
                    (number, digits) = (number * 10 + Tile::from(byte - b'0'), digits + 1)
                }
                b' ' | b',' | b'/' if digits > 0 && self.tiles.len() < Shape::MAX_CELLS => {
                    self.tiles.push(number);
                    (number, digits) = (0, 0);
                    if byte == b'/' {
                        self.widths.push(self.tiles.len() - row_start);
                        row_start = self.tiles.len();
                    }
                }
                _ => return false,
            }
        }
        // Fewer numbers may be whole rows run together.
        self.tiles.len() > 5
    }

    /// Copies the tokens, deciding whether an empty cell is the blank or only padding.
    fn settle_empty_cells(&mut self, spelling: Spelling) {
        let is_empty = |tile: &&Tile| **tile == Tokens::EMPTY;
        let rows = || self.tokens.rows();
        let needs_blank = !spelling.highest_is_blank && !self.tokens.tiles.contains(&0);
        let indent = |row: &[Tile]| row.iter().take_while(is_empty).count();
        let unpadded = |row: &[Tile]| row.len() - row.iter().rev().take_while(is_empty).count();
        let margin = match self.tokens.row_ends.len() {
            1 => 0,
            _ => rows().map(indent).min().unwrap_or(0),
        };
        let has_hole = rows().any(|row| row[margin..unpadded(row)].contains(&Tokens::EMPTY));
        let shortest = rows().map(unpadded).min().unwrap_or(0);
        let mut blank_ends_a_row = needs_blank && !has_hole && !spelling.blank_is_written;
        self.tiles.clear();
        self.widths.clear();
        for row in rows() {
            let mut end = unpadded(row);
            if blank_ends_a_row && end == shortest && end < row.len() {
                (end, blank_ends_a_row) = (end + 1, false);
            }
            let start = self.tiles.len();
            let kept = row[margin..end]
                .iter()
                .filter(|tile| needs_blank || !is_empty(tile));
            self.tiles
                .extend(kept.map(|tile| if is_empty(&tile) { 0 } else { *tile }));
            self.widths.push(self.tiles.len() - start);
        }
    }

    fn shape(&self, expected: Option<Shape>) -> Result<Shape, Error> {
        let cells = self.tiles.len();
        let Some(&width) = self.widths.first() else {
            return Err(Error::Syntax("there are no tiles".into()));
        };
        if self.widths.len() > 1 && self.widths.len() < cells {
            if let Some(row) = self.widths.iter().position(|&other| other != width) {
                let other = self.widths[row];
                return Err(Error::Shape(format!(
                    "row {} has {other} tiles but row 1 has {width}",
                    row + 1
                )));
            }
            let shape = Shape::new(self.widths.len(), width)?;
            return match expected {
                Some(expected) if expected != shape => Err(Error::Shape(format!(
                    "the board is {shape}, not {expected}"
                ))),
                _ => Ok(shape),
            };
        }
        if let Some(shape) = expected.or_else(|| Shape::square(cells)) {
            return check_count(shape, cells).map(|()| shape);
        }
        let is_rectangle = (2..=cells / 2)
            .take(Shape::MAX_SIDE)
            .any(|side| cells.is_multiple_of(side));
        if is_rectangle && (self.tokens.reads_wildcards || check_tiles(&self.tiles).is_ok()) {
            return Err(Error::UnknownShape(cells));
        }
        let side = ((cells as f64).sqrt().round() as usize).clamp(2, Shape::MAX_SIDE);
        let hint = if cells + 1 == side * side && !self.tiles.contains(&0) {
            "; the blank is missing"
        } else {
            ""
        };
        let (plural, due) = (if cells == 1 { "" } else { "s" }, side * side);
        Err(Error::Shape(format!(
            "found {cells} tile{plural}, but a {side}x{side} board has {due}{hint}"
        )))
    }
}

/// A short cut for files of millions: a valid 3x3 board as `283104765`, or with one separator after each tile.
#[inline(always)]
fn eight_puzzle(text: &[u8]) -> Option<[Tile; 9]> {
    let mut tiles = [0; 9];
    if let Ok([pairs @ .., last]) = <&[u8; 17]>::try_from(text) {
        // As 16-bit words, each digit and its separator are one subtraction from being a tile.
        let gaps = match pairs[5] {
            b' ' => b"        ",
            b'/' => b"  /  /  ",
            _ => b",,,,,,,,",
        };
        for ((tile, pair), &gap) in tiles.iter_mut().zip(pairs.as_chunks().0).zip(gaps) {
            *tile = Tile::from_le_bytes(*pair).wrapping_sub(Tile::from_le_bytes([b'0', gap]));
        }
        tiles[8] = last.wrapping_sub(b'0').into();
    } else {
        tiles
            .iter_mut()
            .zip(<&[u8; 9]>::try_from(text).ok()?)
            .for_each(|(tile, digit)| *tile = digit.wrapping_sub(b'0').into());
    }
    let are_small = tiles.iter().fold(0, |all, tile| all | tile) < 16;
    (are_small
        && tiles
            .iter()
            .fold(0u32, |seen, &tile| seen | 1 << (tile % 32))
            == 0x1ff)
        .then_some(tiles)
}
