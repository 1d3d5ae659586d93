//! The types that one of our own columns can have, and how each fills a cell.

use super::{Cells, ColumnType};
use crate::{
    board::{Board, Cost, Goal, Move, Notation, Shape},
    input::{FieldType, Origin, ParsedRecord},
};

pub trait CellValue {
    /// The column's type in a run under this `cost`, whose first board has this `shape`.
    fn column_type(_cost: Cost, _shape: Shape) -> ColumnType {
        ColumnType::Text
    }

    fn write(self, cells: &mut impl Cells);
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl CellValue for $type {
            fn column_type(_: Cost, _: Shape) -> ColumnType {
                ColumnType::Integer
            }

            #[inline(always)]
            fn write(self, cells: &mut impl Cells) {
                cells.integer(self as u64);
            }
        }
    )*};
}

whole_numbers!(u32, u64, usize);

/// A rank, which may be too large for a column of integers.
impl CellValue for u128 {
    fn column_type(_: Cost, _: Shape) -> ColumnType {
        ColumnType::Untyped
    }

    fn write(self, cells: &mut impl Cells) {
        cells.text(itoa::Buffer::new().format(self).as_bytes(), FieldType::Json);
    }
}

impl CellValue for f64 {
    fn column_type(_: Cost, _: Shape) -> ColumnType {
        ColumnType::Real
    }

    fn write(self, cells: &mut impl Cells) {
        cells.real(self);
    }
}

/// A length or a cost.
pub struct Amount(pub f64);

impl CellValue for Amount {
    fn column_type(cost: Cost, _: Shape) -> ColumnType {
        match cost {
            Cost::Unit => ColumnType::Integer,
            _ if cost.has_fractions() => ColumnType::Real,
            // Such costs are whole, but one that the input states need not be.
            _ => ColumnType::Untyped,
        }
    }

    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        match self.0 as i64 {
            whole @ 0.. if whole as f64 == self.0 => cells.integer(whole as u64),
            _ => cells.real(self.0),
        }
    }
}

/// Text of our own making, which never needs quoting or guarding.
pub struct Word<'a>(pub &'a str);

impl CellValue for Word<'_> {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        cells.word(
            #[inline(always)]
            |out| out.extend_from_slice(self.0.as_bytes()),
        );
    }
}

/// Any text at all.
impl CellValue for &str {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        cells.text(self.as_bytes(), FieldType::String);
    }
}

impl CellValue for String {
    fn write(self, cells: &mut impl Cells) {
        self.as_str().write(cells);
    }
}

impl CellValue for &Board {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        cells.word(
            #[inline(always)]
            |out| Board::write(self, out),
        );
    }
}

impl CellValue for &Goal {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        match self {
            // A word of known length is copied without a call.
            Goal::Last => Word("last").write(cells),
            Goal::Board(board) => CellValue::write(board, cells),
            Goal::Template(template) => Word(&template.to_string()).write(cells),
            named => Word(named.name().unwrap_or_default()).write(cells),
        }
    }
}

/// An input's name.
impl CellValue for &Origin {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        if self.has_plain_name {
            Word(&self.name).write(cells);
        } else {
            self.name.as_str().write(cells);
        }
    }
}

/// A board that was made of a record, or else the start of the text that should have been one.
pub struct BoardOrText<'a>(pub &'a ParsedRecord<'a>, pub &'a Board);

impl CellValue for BoardOrText<'_> {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        match self.0.item.fault {
            None => CellValue::write(self.1, cells),
            Some(_) => self.0.board_text().write(cells),
        }
    }
}

/// A board as a flat list. Where the list is spread over columns, so is a null.
pub struct Tiles<'a>(pub Option<&'a Board>);

impl CellValue for Tiles<'_> {
    fn column_type(_: Cost, shape: Shape) -> ColumnType {
        ColumnType::Tiles(shape.cells())
    }

    fn write(self, cells: &mut impl Cells) {
        cells.tiles(self.0.map(Board::tiles));
    }
}

/// A board as an array of rows, in a result whose boards all have one shape.
pub struct Grid<'a>(pub &'a Board);

impl CellValue for Grid<'_> {
    fn column_type(_: Cost, shape: Shape) -> ColumnType {
        ColumnType::Grid(shape)
    }

    fn write(self, cells: &mut impl Cells) {
        cells.tiles(Some(self.0.tiles()));
    }
}

/// For each of [`Move::ACTIONS`], whether it is among these.
pub struct Mask<'a>(pub &'a [Move]);

impl CellValue for Mask<'_> {
    fn column_type(_: Cost, _: Shape) -> ColumnType {
        ColumnType::Mask
    }

    fn write(self, cells: &mut impl Cells) {
        cells.mask(Move::ACTIONS.map(|step| self.0.contains(&step)));
    }
}

/// Legal moves from a board, made one after another.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub moves: &'a [Move],
    pub from: &'a Board,
    pub notation: Notation,
}

impl Moves<'_> {
    #[inline(always)]
    fn spell(self, out: &mut Vec<u8>) {
        if !self.moves.is_empty() {
            let written = self.notation.write(self.moves, self.from, out);
            written.expect("the solver's moves are legal");
        }
    }

    /// Fills a cell with moves in this notation. Only words have commas, which may need quotes.
    #[inline(always)]
    fn fill(self, cells: &mut impl Cells, spell: impl FnOnce(&mut Vec<u8>)) {
        if self.notation == Notation::Words {
            let mut text = Vec::new();
            spell(&mut text);
            cells.text(&text, FieldType::String);
        } else {
            cells.word(spell);
        }
    }
}

impl CellValue for Moves<'_> {
    #[inline(always)]
    fn write(self, cells: &mut impl Cells) {
        self.fill(
            cells,
            #[inline(always)]
            |out| self.spell(out),
        );
    }
}

/// Moves of which any one may be made from the board.
pub struct Alternatives<'a>(pub Moves<'a>);

impl CellValue for Alternatives<'_> {
    fn write(self, cells: &mut impl Cells) {
        let Self(all) = self;
        let separator = match all.notation {
            Notation::Boards => "; ",
            other => other.separator(),
        };
        all.fill(cells, |out| {
            for (index, moves) in all.moves.chunks(1).enumerate() {
                out.extend(separator.bytes().filter(|_| index > 0));
                Moves { moves, ..all }.spell(out);
            }
        });
    }
}
