//! Makes a board of the text or the numbers in a record, as its layout spells them.

use std::ops::Range;

use super::{batch::Batch, blank::Blank, layout::Layout};
use crate::{
    board::{Board, BoardReader, Shape, Tile},
    error::Error,
};

/// Reads boards and goals alike. It overwrites a board that it is given, and so allocates nothing.
#[derive(Default)]
pub struct TileReader {
    pub reader: BoardReader,
    numbers: Vec<Tile>,
    /// How many boards had lost a leading 0. A spreadsheet drops that of a packed board, since it
    /// takes it for a number.
    pub lost_zeros: u8,
}

impl TileReader {
    #[inline(always)]
    pub fn read_text(
        &mut self,
        text: &[u8],
        shape: Option<Shape>,
        layout: &Layout,
        board: &mut Board,
    ) -> Result<(), Error> {
        let Err(fault) = layout.read_board(&mut self.reader, text, shape, board) else {
            return Ok(());
        };
        let digits = packed_digits(text).filter(|it| layout.packed_cells == Some(it.len() + 1));
        let Some(whole) = digits.map(|digits| [b"0", digits].concat()) else {
            return Err(fault);
        };
        (layout.read_board(&mut self.reader, &whole, shape, board)).or(Err(fault))?;
        self.lost_zeros += 1;
        Ok(())
    }

    /// Returns whether these `fields` of a typed row are numbers that make a board as they stand.
    #[inline]
    pub fn read_numbers(
        &mut self,
        (batch, row): (&Batch, usize),
        fields: &Range<usize>,
        shape: Option<Shape>,
        blank: &Blank,
        board: &mut Board,
    ) -> bool {
        let tiles = &mut self.numbers;
        let (rows, cells) = (batch.tiles(fields, row, tiles), tiles.len());
        let is_wanted = |own: &Shape| shape.is_none_or(|it| it == *own);
        let shape = match rows {
            None | Some(0) => None,
            Some(1) if cells == 9 => shape.or(Some(Shape::EIGHT_PUZZLE)),
            Some(1) => shape.or_else(|| Shape::square(cells)),
            Some(rows) => Shape::new(rows, cells / rows).ok().filter(is_wanted),
        };
        if *blank == Blank::Highest
            && let Some(highest) = tiles.iter_mut().find(|tile| usize::from(**tile) == cells)
        {
            *highest = 0;
        }
        shape.is_some_and(|shape| board.set(shape, tiles))
    }
}

/// The digits of a board that is one number, perhaps as a float.
pub fn packed_digits(board: &[u8]) -> Option<&[u8]> {
    let board = board.trim_ascii();
    let digits = board.strip_suffix(b".0").unwrap_or(board);
    digits.iter().all(u8::is_ascii_digit).then_some(digits)
}

/// Puts in their cells the numbers of a board that lists them in another `order`, or as positions.
#[inline]
pub fn arrange(board: &mut Board, order: Option<&[usize]>, layout: &Layout) -> Result<(), Error> {
    if let Some(order) = order {
        let tiles = order.iter().filter_map(|&at| board.tiles().get(at));
        *board = Board::with_equal_tiles(board.shape(), Vec::from_iter(tiles.copied()))?;
    }
    if layout.lists_positions {
        *board = from_positions(board, &layout.blank)?;
    }
    Ok(())
}

/// The board whose tile n is in the nth of the `listed` cells.
fn from_positions(listed: &Board, blank: &Blank) -> Result<Board, Error> {
    let cells = listed.tiles().len();
    // Numbers from 1 count both cells and tiles from 1, and the last tile is the blank.
    let first = usize::from(*blank == Blank::Highest);
    let mut tiles = vec![0; cells];
    for (index, &cell) in listed.tiles().iter().enumerate() {
        tiles[(usize::from(cell) + cells - first) % cells] = ((index + first) % cells) as Tile;
    }
    Board::new(listed.shape(), tiles)
}
