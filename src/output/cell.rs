//! The types that a column can have, and how each fills a cell in any format.

use super::format::RowFormat;
use crate::{
    board::{Board, Goal, Move, Notation, Tile},
    input::{FieldType, Origin, ParsedRecord},
};

/// The place of one value in a row. Filling it uses it up.
pub struct Cell<'a, F> {
    pub out: &'a mut Vec<u8>,
    pub format: &'a F,
}

impl<F: RowFormat> Cell<'_, F> {
    #[inline(always)]
    pub fn fill(self, value: Option<impl CellValue>) {
        match value {
            Some(value) => value.write(self),
            None => self.format.null(self.out),
        }
    }

    #[inline(always)]
    fn plain(self, write: impl FnOnce(&mut Vec<u8>)) {
        self.format.plain(self.out, write);
    }

    /// Text of our own making that may have a comma in it.
    #[cold]
    fn quoted(self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = Vec::new();
        write(&mut text);
        self.format.text(self.out, &text, FieldType::String);
    }
}

/// A column's type, for a format that has types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Integer,
    /// A cost, which is whole unless the run has a `--cost`.
    Amount,
    Text,
    Tiles,
    /// Only its values can tell.
    Any,
}

pub trait CellValue {
    const TYPE: ValueType = ValueType::Text;

    fn write(self, cell: Cell<'_, impl RowFormat>);
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl CellValue for $type {
            const TYPE: ValueType =
                if size_of::<$type>() <= size_of::<i64>() { ValueType::Integer } else { ValueType::Any };

            #[inline(always)]
            fn write(self, Cell { out, .. }: Cell<'_, impl RowFormat>) {
                match u8::try_from(self) {
                    Ok(small @ 0..10) => out.push(b'0' + small),
                    Ok(small @ 10..100) => {
                        out.extend_from_slice(&[b'0' + small / 10, b'0' + small % 10]);
                    }
                    _ => out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes()),
                }
            }
        }
    )*};
}

whole_numbers!(u32, u64, u128, usize);

/// It must be finite.
impl CellValue for f64 {
    const TYPE: ValueType = ValueType::Any;

    fn write(self, cell: Cell<'_, impl RowFormat>) {
        cell.out.extend_from_slice(self.to_string().as_bytes());
    }
}

/// A cost. It is a whole number unless the run's cost has fractions.
pub struct Amount(pub f64);

impl CellValue for Amount {
    const TYPE: ValueType = ValueType::Amount;

    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        match self.0 as u32 {
            whole if f64::from(whole) == self.0 => whole.write(cell),
            _ => self.0.write(cell),
        }
    }
}

/// Text of our own making, which is not empty and never needs quoting or guarding.
pub struct Word<'a>(pub &'a str);

impl CellValue for Word<'_> {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        cell.plain(
            #[inline(always)]
            |out| out.extend_from_slice(self.0.as_bytes()),
        );
    }
}

/// A field of the input, with the type that it had there. An empty one is null.
impl CellValue for (&[u8], FieldType) {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        match self {
            ([], _) => cell.format.null(cell.out),
            (text, kind) => cell.format.text(cell.out, text, kind),
        }
    }
}

/// Any text at all.
impl CellValue for &str {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        (self.as_bytes(), FieldType::String).write(cell);
    }
}

impl CellValue for String {
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        self.as_str().write(cell);
    }
}

impl CellValue for &Board {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        cell.plain(
            #[inline(always)]
            |out| Board::write(self, out),
        );
    }
}

impl CellValue for &Goal {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        match self {
            // A word of known length is copied without a call.
            Goal::Last => Word("last").write(cell),
            Goal::Board(board) => CellValue::write(board, cell),
            named => cell.fill(named.name().map(Word)),
        }
    }
}

/// An input's name.
impl CellValue for &Origin {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        if self.has_plain_name {
            Word(&self.name).write(cell);
        } else {
            self.name.as_str().write(cell);
        }
    }
}

/// A board that was made of a record, or else the start of the text that should have been one.
pub struct BoardOf<'a>(pub &'a ParsedRecord<'a>, pub &'a Board);

impl CellValue for BoardOf<'_> {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        match self.0.item.fault {
            None => CellValue::write(self.1, cell),
            Some(_) => self.0.board_text().as_str().write(cell),
        }
    }
}

/// A board as a flat list. A format that has no lists gives it `width` cells, even if it is null.
pub struct Tiles<'a> {
    pub tiles: Option<&'a [Tile]>,
    pub width: usize,
}

impl CellValue for Tiles<'_> {
    const TYPE: ValueType = ValueType::Tiles;

    fn write(self, cell: Cell<'_, impl RowFormat>) {
        cell.format.tiles(cell.out, self.tiles, self.width);
    }
}

pub fn push_numbers(out: &mut Vec<u8>, numbers: &[Tile], separator: u8) {
    for (index, &number) in numbers.iter().enumerate() {
        out.extend((index > 0).then_some(separator));
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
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
        self.notation
            .write(self.moves, self.from, out)
            .expect("the solver's moves are legal");
    }
}

impl CellValue for Moves<'_> {
    #[inline(always)]
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        if self.moves.is_empty() {
            return cell.format.no_moves(cell.out);
        }
        if self.notation == Notation::Words {
            return cell.quoted(|out| self.spell(out));
        }
        cell.plain(
            #[inline(always)]
            |out| self.spell(out),
        );
    }
}

/// Moves of which any one may be made from the board.
pub struct Alternatives<'a>(pub Moves<'a>);

impl CellValue for Alternatives<'_> {
    fn write(self, cell: Cell<'_, impl RowFormat>) {
        let Self(all) = self;
        if all.moves.is_empty() {
            return cell.format.no_moves(cell.out);
        }
        let separator = match all.notation {
            Notation::Boards => "; ",
            other => other.separator(),
        };
        let spell = |out: &mut Vec<u8>| {
            for (index, moves) in all.moves.chunks(1).enumerate() {
                out.extend(separator.bytes().filter(|_| index > 0));
                Moves { moves, ..all }.spell(out);
            }
        };
        if all.notation == Notation::Words {
            cell.quoted(spell)
        } else {
            cell.plain(spell)
        }
    }
}
