//! Makes a board of the text or the numbers in a record, as its layout spells them.

use super::{blank::Blank, layout::Layout};
use crate::{
    board::{Board, BoardReader, Shape, Tile},
    error::Error,
};

/// Reads a board, and returns how many leading zeros it had lost. A spreadsheet drops that of a
/// packed board, since it takes it for a number.
#[inline(always)]
pub fn read_text(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    layout: &Layout,
    board: &mut Board,
) -> Result<u8, Error> {
    let Err(fault) = layout.read_board(reader, text, shape, board) else {
        return Ok(0);
    };
    let digits = text.trim_ascii();
    let digits = digits.strip_suffix(b".0").unwrap_or(digits);
    let is_short =
        layout.packed_cells == Some(digits.len() + 1) && digits.iter().all(u8::is_ascii_digit);
    let mut is_whole = || {
        layout
            .read_board(reader, &[b"0", digits].concat(), shape, board)
            .is_ok()
    };
    if is_short && is_whole() {
        Ok(1)
    } else {
        Err(fault)
    }
}

/// Makes `board` of numbers that stand in so many `rows`, if they are valid tiles of the wanted
/// `shape`. Returns whether they are.
#[inline]
pub fn set_tiles(
    board: &mut Board,
    tiles: &mut [Tile],
    rows: Option<usize>,
    shape: Option<Shape>,
    blank: &Blank,
) -> bool {
    let cells = tiles.len();
    let shape = match rows {
        None | Some(0) => None,
        Some(1) if cells == 9 => shape.or(Some(Shape::EIGHT_PUZZLE)),
        Some(1) => shape.or_else(|| Shape::square(cells)),
        Some(rows) => {
            (Shape::new(rows, cells / rows).ok()).filter(|own| shape.is_none_or(|it| it == *own))
        }
    };
    if *blank == Blank::Highest
        && let Some(highest) = tiles.iter_mut().find(|tile| usize::from(**tile) == cells)
    {
        *highest = 0;
    }
    shape.is_some_and(|shape| board.set(shape, tiles))
}

pub fn reordered(board: &Board, order: &[usize]) -> Result<Board, Error> {
    let tiles = order
        .iter()
        .filter_map(|&place| board.tiles().get(place).copied());
    Board::with_equal_tiles(board.shape(), Vec::from_iter(tiles))
}

/// The board whose tile n is in the nth of the `listed` cells.
pub fn from_positions(listed: &Board, blank: &Blank) -> Result<Board, Error> {
    let cells = listed.tiles().len();
    // Numbers from 1 count both cells and tiles from 1, and the last tile is the blank.
    let first = usize::from(*blank == Blank::Highest);
    let mut tiles = vec![0; cells];
    for (index, &cell) in listed.tiles().iter().enumerate() {
        tiles[(usize::from(cell) + cells - first) % cells] = ((index + first) % cells) as Tile;
    }
    Board::new(listed.shape(), tiles)
}
