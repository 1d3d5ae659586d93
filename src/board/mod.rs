//! Boards, moves and goals, and their spelling as text.

mod completion;
mod cost;
mod frame;
mod goal;
mod identity;
mod metric;
mod moves;
mod notation;
mod parse;
mod path_reader;
mod puzzle;
mod respell;
mod shape;
mod symmetry;
mod target;
mod template;
mod tokens;

use std::{fmt, str::FromStr};

pub(crate) use self::{
    cost::Bill,
    frame::Frame,
    metric::{Edge, Metric},
    parse::{BoardReader, Spelling},
    puzzle::{Puzzle, Slide},
    symmetry::Symmetry,
    target::Target,
    tokens::{LINE_BREAK_TAGS, Tokens},
};
pub use self::{
    cost::Cost, goal::Goal, moves::Move, notation::Notation, shape::Shape, template::Template,
};
use crate::error::Error;

pub(crate) type Tile = u16;

/// In a goal, a cell that takes any tile or the blank.
pub(crate) const ANY: Tile = Tile::MAX - 1;

/// An arrangement of tiles, with 0 for the blank. Every tile is there exactly once, unless the
/// board was made [`with_equal_tiles`](Self::with_equal_tiles).
///
/// ```
/// use tilesolve::{Board, Goal, Move};
///
/// let mut board: Board = "1 2 3/4 5 6/7 0 8".parse()?;
/// assert!(board.is_solvable(&Goal::Last));
/// board.play(&[Move::Right])?;
/// assert_eq!(board.tiles(), [1, 2, 3, 4, 5, 6, 7, 8, 0]);
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    tiles: Vec<Tile>,
    has_equal_tiles: bool,
}

impl Board {
    /// The board with these tiles in reading order.
    pub fn new(shape: Shape, tiles: impl Into<Vec<u16>>) -> Result<Self, Error> {
        let tiles = tiles.into();
        check_count(shape, tiles.len())?;
        check_tiles(&tiles)?;
        Ok(Self::of_distinct(shape, tiles))
    }

    /// The same, but a tile may be there several times. Only a goal that has equal tiles too takes
    /// such a board.
    ///
    /// ```
    /// use tilesolve::{Board, Shape};
    ///
    /// let board = Board::with_equal_tiles(Shape::new(2, 3)?, [2, 1, 1, 1, 2, 0])?;
    /// assert!(board.is_solvable(&"1 1 1/2 2 0".parse()?));
    /// # Ok::<(), tilesolve::Error>(())
    /// ```
    pub fn with_equal_tiles(shape: Shape, tiles: impl Into<Vec<u16>>) -> Result<Self, Error> {
        let tiles = tiles.into();
        check_count(shape, tiles.len())?;
        let has_equal_tiles = find_equal_tiles(&tiles, true)?;
        Ok(Self {
            shape,
            tiles,
            has_equal_tiles,
        })
    }

    fn of_distinct(shape: Shape, tiles: Vec<Tile>) -> Self {
        let has_equal_tiles = false;
        Self {
            shape,
            tiles,
            has_equal_tiles,
        }
    }

    /// Reads a board in any common spelling. `shape` is needed for a flat list that is not a square.
    pub fn parse(text: &str, shape: Option<Shape>) -> Result<Self, Error> {
        Self::read(text, shape, false)
    }

    pub(crate) fn read(
        text: &str,
        shape: Option<Shape>,
        allows_equal_tiles: bool,
    ) -> Result<Self, Error> {
        let spelling = Spelling {
            shape,
            allows_equal_tiles,
            ..Spelling::default()
        };
        let mut board = Self::placeholder();
        BoardReader::default().read(text.as_bytes(), spelling, &mut board)?;
        Ok(board)
    }

    /// A board to read others into.
    pub(crate) fn placeholder() -> Self {
        Self::of_distinct(Shape::EIGHT_PUZZLE, (0..9).collect())
    }

    #[inline(always)]
    pub(crate) fn has_equal_tiles(&self) -> bool {
        self.has_equal_tiles
    }

    /// Rows by columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles in reading order.
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    pub(crate) fn blank(&self) -> usize {
        self.tiles
            .iter()
            .position(|&tile| tile == 0)
            .expect("a board has a blank")
    }

    /// Whether any path leads to `goal`. None leads to a goal of another shape, or of other tiles.
    pub fn is_solvable(&self, goal: &Goal) -> bool {
        match goal.board(self.shape) {
            Ok(goal) => !self.has_equal_tiles && self.can_reach(&goal),
            Err(_) => Target::of(goal, self).is_ok_and(|it| it.is_reachable(&it.classes(self))),
        }
    }

    /// `goal` has the same shape.
    pub(crate) fn can_reach(&self, goal: &Self) -> bool {
        // A move is one swap and takes the blank one step, so the two parities change together.
        let odd_swaps = is_odd(&self.tiles) != is_odd(&goal.tiles);
        odd_swaps == (self.shape.distance(self.blank(), goal.blank()) % 2 == 1)
    }

    /// Makes the moves. If one would leave the board, those before it stay made.
    pub fn play(&mut self, moves: &[Move]) -> Result<(), Error> {
        self.play_on(0, moves, |_, _| {})
    }

    /// Like [`Self::play`], for a path of which `made_before` moves are already made. It reports
    /// each move, with the slide of its tile.
    pub(crate) fn play_on(
        &mut self,
        made_before: u64,
        moves: &[Move],
        mut moved: impl FnMut(Move, Slide),
    ) -> Result<(), Error> {
        // A step up or left of zero wraps round, so one comparison guards both edges.
        const STEPS: [(usize, usize); 4] = [(usize::MAX, 0), (0, usize::MAX), (0, 1), (1, 0)];
        let mut blank = self.blank();
        let (mut row, mut col) = self.shape.place(blank);
        for (made, &step) in moves.iter().enumerate() {
            let (down, right) = STEPS[step as usize];
            (row, col) = (row.wrapping_add(down), col.wrapping_add(right));
            if row >= self.shape.rows() || col >= self.shape.cols() {
                let edge = ["top", "left", "right", "bottom"][step as usize];
                return Err(Error::IllegalMove(format!(
                    "move {} takes the blank off the {edge} edge",
                    made_before + made as u64 + 1
                )));
            }
            let (from, to) = (row * self.shape.cols() + col, blank);
            let tile = std::mem::take(&mut self.tiles[from]);
            self.tiles[to] = tile;
            moved(step, Slide { tile, from, to });
            blank = from;
        }
        Ok(())
    }

    /// Becomes a copy of `other`, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.shape, self.has_equal_tiles) = (other.shape, other.has_equal_tiles);
        self.tiles.clone_from(&other.tiles);
    }

    /// Takes these tiles without allocating, if they make a board. Returns whether they do.
    #[inline]
    pub(crate) fn set(&mut self, shape: Shape, tiles: &[Tile]) -> bool {
        let is_valid = tiles.len() == shape.cells() && check_tiles(tiles).is_ok();
        if is_valid {
            (self.shape, self.has_equal_tiles) = (shape, false);
            tiles.clone_into(&mut self.tiles);
        }
        is_valid
    }

    /// Appends the text that `Display` gives.
    #[inline(always)]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        if let Ok(tiles) = <&[Tile; 9]>::try_from(&self.tiles[..]) {
            // As 16-bit words, each digit and its separator are one addition away from the tile.
            let gaps = b"  /  /  ".map(|gap| Tile::from_le_bytes([b'0', gap]));
            let pairs: [Tile; 8] = std::array::from_fn(|cell| (tiles[cell] + gaps[cell]).to_le());
            let mut text = [b'0' + tiles[8] as u8; 17];
            text[..16].copy_from_slice(bytemuck::cast_slice(&pairs));
            return out.extend_from_slice(&text);
        }
        self.write_any(out);
    }

    fn write_any(&self, out: &mut Vec<u8>) {
        for row in self.tiles.chunks(self.shape.cols()) {
            for &tile in row {
                push_decimal(out, tile.into());
                out.push(b' ');
            }
            out.pop();
            out.push(b'/');
        }
        out.pop();
    }
}

fn push_decimal(out: &mut Vec<u8>, number: usize) {
    if number >= 10 {
        push_decimal(out, number / 10);
    }
    out.push(b'0' + (number % 10) as u8);
}

/// Where one tile is. A sum has no branch to mispredict, as a search for the position would.
#[inline]
pub(crate) fn cell_of(tiles: &[Tile], wanted: Tile) -> usize {
    (tiles.iter().zip(0..))
        .map(|(&tile, cell): (_, Tile)| if tile == wanted { cell } else { 0 })
        .sum::<Tile>()
        .into()
}

/// Turns a path into the same way, walked from its other end.
pub(crate) fn reverse_path(moves: &mut [Move]) {
    moves.reverse();
    moves.iter_mut().for_each(|step| *step = step.opposite());
}

/// Where each tile is: the inverse of a permutation.
pub(crate) fn cells_of(tiles: &[Tile]) -> Vec<Tile> {
    let mut cells = vec![0; tiles.len()];
    tiles
        .iter()
        .zip(0..)
        .for_each(|(&tile, cell)| cells[usize::from(tile)] = cell);
    cells
}

/// Whether it takes an odd number of swaps to sort a permutation.
pub(crate) fn is_odd(permutation: &[Tile]) -> bool {
    if permutation.len() <= 64 {
        // Bit t says whether an odd number of the tiles so far are larger than t.
        let (mut larger, mut inversions) = (0u64, 0);
        for &tile in permutation {
            inversions ^= larger >> tile;
            larger ^= (1 << tile) - 1;
        }
        return inversions & 1 == 1;
    }
    let (mut sorted, mut odd) = (permutation.to_vec(), false);
    for cell in 0..sorted.len() {
        while usize::from(sorted[cell]) != cell {
            let home = usize::from(sorted[cell]);
            sorted.swap(cell, home);
            odd = !odd;
        }
    }
    odd
}

fn check_count(shape: Shape, found: usize) -> Result<(), Error> {
    if found == shape.cells() {
        return Ok(());
    }
    Err(Error::Shape(format!(
        "a {shape} board has {} tiles, counting the blank; this has {found}",
        shape.cells()
    )))
}

/// Checks that `tiles` holds each of 0, 1, 2, ... once.
#[inline(always)]
pub(crate) fn check_tiles(tiles: &[Tile]) -> Result<(), Error> {
    if tiles.len() < 63
        && tiles
            .iter()
            .fold(0u64, |seen, &tile| seen | 1 << tile.min(63))
            == (1 << tiles.len()) - 1
    {
        return Ok(());
    }
    find_faults(tiles)
}

/// Checks the tiles of a board, and returns whether some are equal. Any but the blank may be, if
/// that `is_allowed`.
#[inline(always)]
fn find_equal_tiles(tiles: &[Tile], is_allowed: bool) -> Result<bool, Error> {
    let is_sound = || {
        let blanks = tiles.iter().filter(|&&tile| tile == 0).count();
        blanks == 1 && tiles.iter().all(|&tile| usize::from(tile) < tiles.len())
    };
    match check_tiles(tiles) {
        Err(_) if is_allowed && is_sound() => Ok(true),
        checked => checked.map(|()| false),
    }
}

fn find_faults(tiles: &[Tile]) -> Result<(), Error> {
    let mut counts = vec![0u32; tiles.len()];
    let mut faults = Vec::new();
    for &tile in tiles {
        match counts.get_mut(usize::from(tile)) {
            Some(count) => *count += 1,
            None if faults.is_empty() => {
                faults.push(format!("tile {tile} is too high for {} cells", tiles.len()))
            }
            None => {}
        }
    }
    let Some(missing) = counts.iter().position(|&count| count == 0) else {
        return Ok(());
    };
    let name = |tile: usize, prefix| match tile {
        0 => "the blank".to_owned(),
        _ => format!("{prefix}{tile}"),
    };
    if let Some(tile) = counts.iter().position(|&count| count > 1) {
        faults.push(match counts[tile] {
            2 => format!("{} appears twice", name(tile, "tile ")),
            count => format!("{} appears {count} times", name(tile, "tile ")),
        });
    }
    faults.push(format!("{} is missing", name(missing, "")));
    Err(Error::Tiles(faults.join("; ")))
}

/// Writes the rows apart by slashes: `1 2 3/4 5 6/7 8 0`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text, None)
    }
}
