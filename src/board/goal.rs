//! What a path must reach.

use std::{fmt, str::FromStr};

use super::{Board, Move, Shape, Template, Tile};
use crate::error::{Error, excerpt};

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
    /// This board. If it has equal tiles, they are interchangeable.
    Board(Board),
    /// Each tile in the row that it has under `Last`, and the blank in the last cell.
    Rows,
    /// The same for columns.
    Columns,
    /// The same for the L-shaped layers from the top left corner inwards.
    Fringe,
    /// Any board that fits, as for `1 2 3/? ? ?/? ? ?`.
    Template(Template),
}

impl Goal {
    /// Those that are one board.
    pub(crate) const NAMED: [(&str, Self); 3] = [
        ("last", Self::Last),
        ("first", Self::First),
        ("snail", Self::Snail),
    ];

    fn all_named() -> impl Iterator<Item = (&'static str, Self)> {
        let of_classes = [
            ("rows", Self::Rows),
            ("columns", Self::Columns),
            ("fringe", Self::Fringe),
        ];
        Self::NAMED.into_iter().chain(of_classes)
    }

    /// The goal on a board of this shape. Fails if it has another shape, or if many boards meet it.
    pub fn board(&self, shape: Shape) -> Result<Board, Error> {
        if let Some(own) = self.shape().filter(|&own| own != shape) {
            return Err(Error::Shape(format!(
                "the board is {shape} but the goal is {own}"
            )));
        }
        let cells = shape.cells() as Tile;
        let tiles = match self {
            Self::Last => Some((1..cells).chain([0]).collect()),
            Self::First => Some((0..cells).collect()),
            Self::Snail => Some(snail(shape)),
            Self::Board(board) if board.has_equal_tiles => None,
            Self::Board(board) => Some(board.tiles.clone()),
            Self::Template(template) => template.only_board(),
            Self::Rows | Self::Columns | Self::Fringe => None,
        };
        let many = || {
            format!(
                "this needs a goal that is one board, and '{}' is not",
                excerpt(&self.to_string(), 60)
            )
        };
        Ok(Board::of_distinct(
            shape,
            tiles.ok_or_else(|| Error::Options(many()))?,
        ))
    }

    /// Whether it is one board, on a shape that it fits.
    pub(crate) fn is_one_board(&self) -> bool {
        self.board(self.shape().unwrap_or(Shape::EIGHT_PUZZLE))
            .is_ok()
    }

    /// Whether it takes boards that have equal tiles, and only those.
    #[inline]
    pub(crate) fn has_equal_tiles(&self) -> bool {
        match self {
            Self::Board(board) => board.has_equal_tiles,
            Self::Template(template) => template.has_equal_tiles,
            _ => false,
        }
    }

    /// The only shape that it fits, unless it fits all.
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Self::Board(board) => Some(board.shape),
            Self::Template(template) => Some(template.shape),
            _ => None,
        }
    }

    pub(crate) fn named(text: &str) -> Option<Self> {
        let mut all = Self::all_named();
        let found = all.find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(_, goal)| goal)
    }

    /// The goal that is this board, by its name if it has one.
    #[cfg(feature = "cli")]
    pub(crate) fn of(board: &Board) -> Self {
        let mut named = Self::NAMED.into_iter().map(|(_, goal)| goal);
        let found = named.find(|goal| goal.board(board.shape()).as_ref() == Ok(board));
        found.unwrap_or_else(|| Self::Board(board.clone()))
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        Self::all_named()
            .find(|(_, goal)| goal == self)
            .map(|(name, _)| name)
    }

    /// Reads a name, a board or a [`Template`]; `shape` says where the rows of a flat one end.
    pub fn parse(text: &str, shape: Option<Shape>) -> Result<Self, Error> {
        match Self::named(text) {
            Some(goal) => Ok(goal),
            None if text.contains('?') => Template::parse(text, shape).map(Self::Template),
            None if text.bytes().any(|byte| byte.is_ascii_digit()) => {
                Board::read(text, shape, true).map(Self::Board)
            }
            None => Err(Error::unknown(
                "goal",
                text,
                Self::all_named().map(|(name, _)| name),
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
            Self::Template(template) => template.fmt(f),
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
