//! The one test that every layout must pass: whether its first records are boards.
//!
//! A board is a permutation, so a wrong layout almost never finds one. Four numbers are one by
//! chance, and so they count only where most records are boards.

use crate::{
    board::{Board, Shape, Tokens},
    error::Error,
    input::{
        blank::Blank,
        fields::Fields,
        layout::{Fielding, Layout},
        line_kind::{is_meant_as_board, is_plainly_a_board},
        parser::Parser,
        tiles::packed_digits,
    },
};

/// How well a layout fits, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// No record is a board, but half of them nearly are, or a name says that they should be.
    Mistyped,
    /// Some records are boards.
    Some,
    /// A name picks the board or the goal, and most records were meant as boards.
    Named,
    /// Most records are boards.
    Most,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub records: usize,
    /// The valid boards.
    pub boards: Vec<Board>,
    pub starts_with_a_board: bool,
    pub has_size_lines: bool,
    /// The number of tiles in each record that would be valid with `--size`.
    pub shapeless: Vec<usize>,
    /// The records that are boards but for a slip or two.
    mistyped: usize,
    /// Those of them that are too large to be figures.
    plainly_mistyped: usize,
    /// The valid boards that are just digits, and those whose blank is no empty cell or gap.
    pub packed: usize,
    pub written_blanks: usize,
    /// The most fields that a record with a valid board has.
    pub widest: usize,
}

impl Evidence {
    /// Reads the rows with the very code that will read the rest. If they are `cut` from a longer
    /// input, a fault in the last may be the cut's doing, and does not count.
    pub fn of(layout: &Layout, rows: &[Fields], is_cut: bool) -> Self {
        let (mut found, mut parser) = (Self::default(), Parser::of_boards());
        let (mut joined, mut tokens) = (Vec::new(), Tokens::default());
        // The tiles 1 to 15 are a 4x4 board that has lost its blank, sooner than a 3x5 one.
        let lacks_a_blank =
            |tiles: usize| layout.blank == Blank::Highest && Shape::square(tiles + 1).is_some();
        for (index, row) in rows.iter().enumerate() {
            let text = layout.joined(row, &layout.board, &mut joined);
            match parser.board_in(row, layout) {
                Ok(item) => {
                    found.starts_with_a_board |= index == 0;
                    found.has_size_lines |= row.shape.is_some();
                    found.widest = found.widest.max(item.width());
                    found.packed += usize::from(packed_digits(text).is_some());
                    let is_written = tokens.scan(text).is_err() || tokens.tiles.contains(&0);
                    found.written_blanks += usize::from(is_written);
                    found.boards.push(item.board.clone());
                }
                Err(Error::UnknownShape(tiles)) if !lacks_a_blank(tiles) => {
                    found.shapeless.push(tiles);
                }
                Err(_) if is_cut && index + 1 == rows.len() => break,
                Err(_) => {
                    found.mistyped += usize::from(is_meant_as_board(text));
                    found.plainly_mistyped += usize::from(is_plainly_a_board(text));
                }
            }
            found.records += 1;
        }
        found
    }

    /// The records that are boards, though some may need `--size`.
    pub fn found(&self) -> usize {
        self.boards.len() + self.shapeless.len()
    }

    pub fn fit(&self, layout: &Layout, is_named: bool) -> Fit {
        let is_larger_than_2x2 = |board: &Board| board.tiles().len() > 4;
        let has_large = self.boards.iter().any(is_larger_than_2x2);
        // Under a blank that is itself a guess, even `1 2 3 4` would be a board.
        let may_be_small =
            is_named || !layout.blank.is_guessed() || layout.fielding == Fielding::Fixed;
        let is_believable = has_large || !self.shapeless.is_empty() || may_be_small;
        let is_expected = is_named || layout.shape.is_some();
        let mistyped = match is_expected {
            true => self.mistyped,
            false => self.plainly_mistyped,
        };
        let meant = self.found() + mistyped;
        if is_believable && 2 * self.found() > self.records {
            Fit::Most
        } else if is_named && 2 * meant > self.records {
            Fit::Named
        } else if has_large || is_named && self.found() > 0 {
            Fit::Some
        } else if is_named || mistyped + self.shapeless.len() > 0 && 2 * meant >= self.records {
            Fit::Mistyped
        } else {
            Fit::None
        }
    }

    /// The shape of the first valid board.
    pub fn shape(&self) -> Option<Shape> {
        self.boards.first().map(Board::shape)
    }
}
