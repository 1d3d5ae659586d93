//! The ways to write a path.

use super::{
    Board, Move, Slide,
    path_reader::{Walker, read_directions},
    push_decimal,
};
use crate::{error::Error, named::spelt_by_name};

/// A way to write a path.
///
/// ```
/// use tilesolve::{Board, Notation};
///
/// let board: Board = "1 2 3/0 5 6/4 7 8".parse()?;
/// let moves = Notation::Blank.parse("drr", &board)?;
/// assert_eq!(Notation::Tile.format(&moves, &board)?, "ULL");
/// assert_eq!(Notation::Compact.format(&moves, &board)?, "UL2");
/// assert_eq!(Notation::Numbers.format(&moves, &board)?, "4 7 8");
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The direction of the blank: `drr`.
    #[default]
    Blank,
    /// The direction of the tile, in capitals: `ULL`.
    Tile,
    /// The direction of the tile, with counts: `UL2`.
    Compact,
    /// The tiles that move: `4 7 8`.
    Numbers,
    /// The direction of the blank, in words: `down, right, right`.
    Words,
    /// The boards from the start to the end: `1 2/0 3 -> 1 2/3 0`.
    Boards,
    /// The cells that the blank goes to, counted from 0: `6 7 8`.
    Cells,
}

spelt_by_name!(Notation, "notation");

impl Notation {
    pub(crate) const ALL: [Self; 7] = [
        Self::Blank,
        Self::Tile,
        Self::Compact,
        Self::Numbers,
        Self::Words,
        Self::Boards,
        Self::Cells,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "blank", "tile", "compact", "numbers", "words", "boards", "cells",
        ][self as usize]
    }

    /// A path may start with the name of another notation, as `numbers: 4 5 8` does.
    pub(crate) fn named_in(self, text: &[u8]) -> (Self, &[u8]) {
        let after = |it: Self| text.strip_prefix(it.name().as_bytes())?.strip_prefix(b":");
        let named = |it: Self| Some((it, after(it)?));
        let has_a_colon = text.iter().take(8).any(|&byte| byte == b':');
        let found = has_a_colon.then(|| Self::ALL.into_iter().find_map(named));
        found.flatten().unwrap_or((self, text))
    }

    /// What stands between two moves.
    pub(crate) fn separator(self) -> &'static str {
        match self {
            Self::Blank | Self::Tile | Self::Compact => "",
            Self::Numbers | Self::Cells => " ",
            Self::Words => ", ",
            Self::Boards => " -> ",
        }
    }

    /// Writes a path that starts at `board`. Fails only for `Numbers`, `Boards` and `Cells`, on a
    /// move that leaves the board.
    pub fn format(self, moves: &[Move], board: &Board) -> Result<String, Error> {
        let mut text = Vec::new();
        self.write(moves, board, &mut text)?;
        Ok(text.into_iter().map(char::from).collect())
    }

    /// Reads a path that starts at `board`. Case, separators and whole words (`Up, Left`) do not matter.
    pub fn parse(self, text: &str, board: &Board) -> Result<Vec<Move>, Error> {
        let mut moves = Vec::new();
        let keep = |batch: &[Move]| moves.extend_from_slice(batch);
        self.read(text.as_bytes(), board, &mut Vec::new(), keep)?;
        Ok(moves)
    }

    #[inline(always)]
    pub(crate) fn write(
        self,
        moves: &[Move],
        board: &Board,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if self != Self::Blank || !(16..=32).contains(&moves.len()) {
            return self.write_any(moves, board, out);
        }
        // Two overlapping vectors spell most 8-puzzle paths, with no loop whose end could be mispredicted.
        let (start, second) = (out.len(), moves.len() - 16);
        out.extend_from_slice(&letters(&moves[..16]));
        out.truncate(start + second);
        out.extend_from_slice(&letters(&moves[second..]));
        Ok(())
    }

    fn write_any(self, moves: &[Move], board: &Board, out: &mut Vec<u8>) -> Result<(), Error> {
        let tile_letter = |step: Move| step.opposite().letter().to_ascii_uppercase();
        match self {
            Self::Blank => out.extend(moves.iter().map(|step| step.letter())),
            Self::Tile => out.extend(moves.iter().copied().map(tile_letter)),
            Self::Compact => {
                for run in moves.chunk_by(Move::eq) {
                    out.push(tile_letter(run[0]));
                    if run.len() > 1 {
                        push_decimal(out, run.len());
                    }
                }
            }
            Self::Words => {
                let words: Vec<&str> = moves.iter().map(|step| step.word()).collect();
                out.extend(words.join(self.separator()).bytes());
            }
            Self::Numbers | Self::Cells => {
                let (start, names_tiles) = (out.len(), self == Self::Numbers);
                // A number alone would not say which of the equal tiles moves.
                let has_letters = names_tiles && board.has_equal_tiles;
                board
                    .clone()
                    .play_on(0, moves, |step, Slide { tile, from, .. }| {
                        out.extend((out.len() > start).then_some(b' '));
                        push_decimal(out, if names_tiles { tile.into() } else { from });
                        out.extend(has_letters.then(|| tile_letter(step)));
                    })?;
            }
            Self::Boards => {
                let mut board = board.clone();
                board.write(out);
                for (made, step) in (0..).zip(moves.chunks(1)) {
                    board.play_on(made, step, |_, _| {})?;
                    out.extend(self.separator().bytes());
                    board.write(out);
                }
            }
        }
        Ok(())
    }

    /// Hands `each` the moves that `text` spells, a `batch` at a time. With counts, they can be
    /// thirty times as many as its bytes. Those before a fault are handed over too.
    pub(crate) fn read(
        self,
        text: &[u8],
        board: &Board,
        batch: &mut Vec<Move>,
        mut each: impl FnMut(&[Move]),
    ) -> Result<(), Error> {
        const FULL: usize = 64 << 10;
        let mut hand_over = |batch: &mut Vec<Move>| {
            if matches!(self, Self::Tile | Self::Compact) {
                batch.iter_mut().for_each(|step| *step = step.opposite());
            }
            each(batch);
            batch.clear();
        };
        batch.clear();
        // Most paths are a few plain letters.
        let names_places = matches!(self, Self::Numbers | Self::Boards | Self::Cells);
        if !names_places && text.len() <= FULL {
            batch.extend(text.iter().map_while(|&letter| Move::from_letter(letter)));
        }
        let mut read = Ok(());
        if batch.len() < text.len() {
            batch.clear();
            let mut add = |step, count| {
                batch.extend(std::iter::repeat_n(step, count));
                if batch.len() >= FULL {
                    hand_over(batch);
                }
            };
            read = match self {
                Self::Numbers => Walker::new(board, |step| add(step, 1)).read_tiles(text),
                Self::Cells => Walker::new(board, |step| add(step, 1)).read_cells(text),
                Self::Boards => Walker::new(board, |step| add(step, 1)).read_boards(text),
                _ => read_directions(text, add),
            };
        }
        hand_over(batch);
        read
    }
}

/// The letters of 16 moves, in a form that compiles to a few vector instructions.
#[inline(always)]
fn letters(moves: &[Move]) -> [u8; 16] {
    let mut letters = [0; 16];
    for (letter, &step) in letters.iter_mut().zip(&moves[..16]) {
        let when = |other: Move| if step == other { other.letter() } else { 0 };
        *letter = when(Move::Up) | when(Move::Left) | when(Move::Right) | when(Move::Down);
    }
    letters
}
