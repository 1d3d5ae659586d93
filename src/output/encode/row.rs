//! A typed row, as every encoding sees it.

use arrow_schema::FieldRef;

use crate::{
    board::{Goal, Shape, Tile},
    input::{FieldType, Value},
};

/// Takes the cells of one row, from left to right. Each call fills one column.
pub trait Cells {
    fn null(&mut self);

    fn integer(&mut self, number: u64);

    /// The number must be finite.
    fn real(&mut self, number: f64);

    /// Text of our own making, which needs no quoting in any format. `write` appends it.
    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>));

    /// Any text. Its `kind` says whether a typed format may store it as a number.
    fn text(&mut self, text: &[u8], kind: FieldType);

    /// A board's tiles, or null.
    fn tiles(&mut self, tiles: Option<&[Tile]>);

    /// A truth value for each of four moves.
    fn mask(&mut self, [up, down, left, right]: [bool; 4]) {
        let list = format!("[{up},{down},{left},{right}]");
        self.text(list.as_bytes(), FieldType::Json);
    }

    /// A cell of the input.
    #[inline(always)]
    fn input(&mut self, value: Option<Value<'_>>) {
        self.input_as_text(value);
    }

    #[inline(always)]
    fn input_as_text(&mut self, value: Option<Value<'_>>) {
        match value.and_then(Value::text) {
            Some((text, kind)) => self.text(&text, kind),
            None => self.null(),
        }
    }
}

/// Anything that has a value for each column of an [`Encoder`](super::Encoder).
pub trait Row {
    fn write(&self, cells: &mut impl Cells);

    /// The shape and the goal of the row's board. Parquet keeps them in its metadata.
    fn puzzle(&self) -> Option<(Shape, &Goal)> {
        None
    }
}

/// What a column holds in a format that has types.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnType {
    Integer,
    Real,
    Text,
    /// A flat list of tiles. CSV and TSV spread it over this many columns.
    Tiles(usize),
    /// The tiles of boards that all have this shape, row by row.
    Grid(Shape),
    /// Four truth values.
    Mask,
    /// Text, which becomes numbers or truth values at the end if no value changes by that.
    Untyped,
    /// A typed column of the input, which passes through untouched.
    Arrow(FieldRef),
}

#[derive(Clone, Debug)]
pub struct OutputColumn {
    pub name: String,
    pub kind: ColumnType,
    /// Whether its metadata states the [`Row::puzzle`], which no other column may show.
    pub states_puzzle: bool,
}

impl OutputColumn {
    pub fn new(name: impl Into<String>, kind: ColumnType) -> Self {
        Self {
            name: name.into(),
            kind,
            states_puzzle: false,
        }
    }
}
