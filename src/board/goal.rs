//! The arrangement that a path must reach.

use std::{fmt, str::FromStr};

use super::{Board, Move, Shape, Tile};
use crate::error::Error;

/// Where the tiles belong. The named goals fit every shape.
///
/// ```
/// use tilesolve::{Goal, Shape};
///
/// assert_eq!(Goal::Snail.board(Shape::new(3, 3)?)?.to_string(), "1 2 3/8 0 4/7 6 5");
/// assert_eq!("first".parse::<Goal>()?, Goal::First);
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The tiles in order, then the blank.
    #[default]
    Last,
    /// The blank, then the tiles in order.
    First,
    /// A clockwise spiral from the top left corner, which ends in the blank.
    Snail,
    /// Exactly this board.
    Board(Board),
}

impl Goal {
    pub(crate) const NAMED: [(&str, Self); 3] = [
        ("last", Self::Last),
        ("first", Self::First),
        ("snail", Self::Snail),
    ];

    /// The goal on a board of this shape. Fails if the goal is a board of another shape.
    pub fn board(&self, shape: Shape) -> Result<Board, Error> {
        let cells = shape.cells() as Tile;
        let tiles = match self {
            Self::Last => (1..cells).chain([0]).collect(),
            Self::First => (0..cells).collect(),
            Self::Snail => snail(shape),
            Self::Board(board) if board.shape == shape => return Ok(board.clone()),
            Self::Board(board) => {
                return Err(Error::Shape(format!(
                    "the board is {shape} but the goal is {}",
                    board.shape
                )));
            }
        };
        Ok(Board { shape, tiles })
    }

    /// The only shape that it fits, if it is a board.
    pub(crate) fn shape(&self) -> Option<Shape> {
        if let Self::Board(board) = self {
            Some(board.shape)
        } else {
            None
        }
    }

    pub(crate) fn named(text: &str) -> Option<Self> {
        Self::NAMED
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()))
            .map(|(_, goal)| goal)
    }

    /// The goal that is this board, by its name if it has one.
    #[cfg(feature = "cli")]
    pub(crate) fn of(board: &Board) -> Self {
        let mut named = Self::NAMED.into_iter().map(|(_, goal)| goal);
        let found = named.find(|goal| goal.board(board.shape()).as_ref() == Ok(board));
        found.unwrap_or_else(|| Self::Board(board.clone()))
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        Self::NAMED
            .iter()
            .find(|(_, goal)| goal == self)
            .map(|(name, _)| *name)
    }

    /// Reads a name or a board; `shape` says where the rows of a flat board end.
    pub fn parse(text: &str, shape: Option<Shape>) -> Result<Self, Error> {
        match Self::named(text) {
            Some(goal) => Ok(goal),
            None if text.bytes().any(|byte| byte.is_ascii_digit()) => {
                Board::parse(text, shape).map(Self::Board)
            }
            None => Err(Error::unknown(
                "goal",
                text,
                Self::NAMED.map(|(name, _)| name),
            )),
        }
    }
}

fn snail(shape: Shape) -> Vec<Tile> {
    let mut tiles = vec![0; shape.cells()];
    let mut turns = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut cell = 0;
    for tile in 1..shape.cells() {
        tiles[cell] = tile as Tile;
        cell = loop {
            match shape.neighbour(cell, turns[0]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => turns.rotate_left(1),
            }
        };
    }
    tiles
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(board) => board.fmt(f),
            named => f.write_str(named.name().unwrap_or_default()),
        }
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text, None)
    }
}
