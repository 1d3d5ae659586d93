//! Reads the text of a path: as directions, or as the tiles, cells or boards that it goes by.

use super::{Board, Move, Shape, Tile, tokens::not_a};
use crate::error::Error;

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii_whitespace() || b",;[]()'\"->".contains(byte))
        .filter(|word| !word.is_empty())
}

fn number(word: &[u8]) -> Option<Tile> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// Reads letters or whole words, each perhaps with a count.
pub(super) fn read_directions(text: &[u8], mut add: impl FnMut(Move, usize)) -> Result<(), Error> {
    for mut rest in words(text) {
        while let Some(&letter) = rest.first() {
            let step = Move::from_letter(letter).ok_or_else(|| not_a("a move", rest))?;
            let name = step.word().as_bytes();
            let is_spelt_out =
                (rest.get(..name.len())).is_some_and(|it| it.eq_ignore_ascii_case(name));
            let after = &rest[if is_spelt_out { name.len() } else { 1 }..];
            let digits = after.iter().take_while(|it| it.is_ascii_digit()).count();
            let (count, after) = after.split_at(digits);
            let count = match number(count) {
                None if count.is_empty() => 1,
                Some(count) if usize::from(count) < Shape::MAX_SIDE => count.into(),
                _ => return Err(not_a("a run that fits on a board", rest)),
            };
            add(step, count);
            rest = after;
        }
    }
    Ok(())
}

/// A board on which a path is followed.
pub(super) struct Walker<F> {
    board: Board,
    blank: usize,
    made: usize,
    on_move: F,
}

impl<F: FnMut(Move)> Walker<F> {
    pub fn new(board: &Board, on_move: F) -> Self {
        Self {
            board: board.clone(),
            blank: board.blank(),
            made: 0,
            on_move,
        }
    }

    /// Moves the blank to the neighbouring cell for which `is_meant` holds.
    fn go(
        &mut self,
        is_meant: impl Fn(&Self, Move, usize) -> bool,
        fault: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        self.made += 1;
        let exits = self.board.shape.exits(self.blank);
        let mut meant = exits.filter(|&(step, cell)| is_meant(self, step, cell));
        let illegal = || Error::IllegalMove(format!("move {}: {}", self.made, fault()));
        let (step, cell) = meant.next().ok_or_else(illegal)?;
        if self.board.has_equal_tiles && meant.next().is_some() {
            let (made, tile) = (self.made, self.board.tiles[cell]);
            return Err(Error::Syntax(format!(
                "move {made}: two tiles {tile} are next to the blank; add the direction, as in {tile}L"
            )));
        }
        self.board.tiles.swap(self.blank, cell);
        self.blank = cell;
        (self.on_move)(step);
        Ok(())
    }

    /// The tiles that move, each perhaps with its own direction: `4 5`, or `4L 5U`.
    pub fn read_tiles(mut self, text: &[u8]) -> Result<(), Error> {
        for word in words(text) {
            let said = word.last().copied().and_then(Move::from_letter);
            let digits = &word[..word.len() - usize::from(said.is_some())];
            let tile = number(digits).ok_or_else(|| not_a("a tile", word))?;
            let is_meant = |walker: &Self, step: Move, cell: usize| {
                walker.board.tiles[cell] == tile && said.is_none_or(|said| said == step.opposite())
            };
            let fault = || match said {
                Some(said) => format!("tile {tile} cannot slide {}", said.word()),
                None => format!("tile {tile} is not next to the blank"),
            };
            self.go(is_meant, fault)?;
        }
        Ok(())
    }

    /// The cells that the blank goes to, counted from 0.
    pub fn read_cells(mut self, text: &[u8]) -> Result<(), Error> {
        for word in words(text) {
            let wanted = number(word).ok_or_else(|| not_a("a cell", word))?;
            let fault = || format!("cell {wanted} is not next to the blank");
            self.go(|_, _, cell| cell == usize::from(wanted), fault)?;
        }
        Ok(())
    }

    /// The boards along the path, whose start may be left out. Any marks may part their tiles.
    pub fn read_boards(mut self, text: &[u8]) -> Result<(), Error> {
        let cells = self.board.shape.cells();
        let mut next: Vec<Tile> = Vec::new();
        let mut is_first = true;
        let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        for word in words.filter(|word| !word.is_empty()) {
            let is_run_together = cells <= 10 && word.len() > 2;
            for tile in word.chunks(if is_run_together { 1 } else { word.len() }) {
                let blank = matches!(tile, b"x" | b"X" | b"_").then_some(0);
                let tile = blank.or(number(tile));
                next.push(tile.ok_or_else(|| not_a("a tile", word))?);
                if next.len() < cells {
                    continue;
                }
                if !(std::mem::take(&mut is_first) && next == self.board.tiles) {
                    let is_meant = |walker: &Self, _, cell: usize| {
                        let mut tiles = walker.board.tiles.clone();
                        tiles.swap(walker.blank, cell);
                        tiles == next
                    };
                    let fault = || "the board is not one move from the last".into();
                    self.go(is_meant, fault)?;
                }
                next.clear();
            }
        }
        match next.len() {
            0 => Ok(()),
            tiles => Err(Error::Syntax(format!(
                "the last board has {tiles} of its {cells} tiles"
            ))),
        }
    }
}
