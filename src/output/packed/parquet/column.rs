//! One column of a row group, on its way from the spool's cells to the file.

use parquet::{
    basic::{ConvertedType, Repetition, Type as Physical},
    data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type},
    errors::Result,
    file::writer::SerializedColumnWriter,
    schema::types::{Type, TypePtr},
};

use crate::output::{cell::ValueType, format::spool::push_unescaped};

/// A column's type in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Truth,
    Integer,
    Real,
    Text,
    Tiles,
}

fn parsed<T: std::str::FromStr>(cell: &[u8]) -> Option<T> {
    str::from_utf8(cell).ok()?.parse().ok()
}

impl Stored {
    /// `None` if only the values can tell.
    pub fn declared(declared: ValueType) -> Option<Self> {
        match declared {
            ValueType::Integer => Some(Self::Integer),
            ValueType::Text => Some(Self::Text),
            ValueType::Tiles => Some(Self::Tiles),
            ValueType::Amount | ValueType::Any => None,
        }
    }

    /// `None` for null.
    pub fn of(cell: &[u8]) -> Option<Self> {
        Some(match cell {
            [] => return None,
            [b'"', ..] => Self::Text,
            b"true" | b"false" => Self::Truth,
            _ if parsed::<i64>(cell).is_some() => Self::Integer,
            // A rank may be too large for any type of number.
            _ if cell.iter().all(u8::is_ascii_digit) => Self::Text,
            _ => Self::Real,
        })
    }

    /// The narrowest type that holds the values of both.
    pub fn common(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Integer, Self::Real) | (Self::Real, Self::Integer) => Self::Real,
            _ => Self::Text,
        }
    }

    pub fn field(self, name: &str) -> Result<TypePtr> {
        let plain = |physical| {
            Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL)
        };
        let field = match self {
            Self::Truth => plain(Physical::BOOLEAN).build(),
            Self::Integer => plain(Physical::INT64).build(),
            Self::Real => plain(Physical::DOUBLE).build(),
            Self::Text => plain(Physical::BYTE_ARRAY)
                .with_converted_type(ConvertedType::UTF8)
                .build(),
            Self::Tiles => {
                let tile = Type::primitive_type_builder("element", Physical::INT32);
                let tile = tile.with_repetition(Repetition::REQUIRED).build()?;
                let list = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
                Type::group_type_builder(name)
                    .with_repetition(Repetition::OPTIONAL)
                    .with_converted_type(ConvertedType::LIST)
                    .with_fields(vec![list.with_fields(vec![tile.into()]).build()?.into()])
                    .build()
            }
        };
        field.map(TypePtr::new)
    }
}

enum Values {
    Truths(Vec<bool>),
    Integers(Vec<i64>),
    Reals(Vec<f64>),
    /// All the texts one after another, and where each ends.
    Texts(Vec<u8>, Vec<usize>),
    /// With Parquet's repetition levels: 0 for a tile that starts a row.
    Tiles(Vec<i32>, Vec<i16>),
}

pub struct ColumnBuffer {
    values: Values,
    /// Parquet's definition levels: 0 for null, 1 for a value, 2 for an item of a list.
    levels: Vec<i16>,
}

impl ColumnBuffer {
    pub fn new(stored: Stored) -> Self {
        let values = match stored {
            Stored::Truth => Values::Truths(Vec::new()),
            Stored::Integer => Values::Integers(Vec::new()),
            Stored::Real => Values::Reals(Vec::new()),
            Stored::Text => Values::Texts(Vec::new(), Vec::new()),
            Stored::Tiles => Values::Tiles(Vec::new(), Vec::new()),
        };
        Self {
            values,
            levels: Vec::new(),
        }
    }

    /// `None` if the cell is of another type.
    #[inline]
    pub fn push(&mut self, cell: &[u8]) -> Option<()> {
        match &mut self.values {
            Values::Tiles(_, repetitions) if cell.is_empty() => repetitions.push(0),
            Values::Tiles(tiles, repetitions) => {
                for (place, tile) in cell[1..].split(|&byte| byte == b' ').enumerate() {
                    tiles.push(parsed(tile)?);
                    repetitions.push((place > 0).into());
                    self.levels.push(2);
                }
                return Some(());
            }
            _ if cell.is_empty() => {}
            Values::Truths(truths) => truths.push(cell == b"true"),
            Values::Integers(numbers) => numbers.push(parsed(cell)?),
            Values::Reals(numbers) => numbers.push(parsed(cell)?),
            Values::Texts(bytes, ends) => {
                push_unescaped(bytes, cell.strip_prefix(b"\"").unwrap_or(cell));
                ends.push(bytes.len());
            }
        }
        self.levels.push((!cell.is_empty()).into());
        Some(())
    }

    pub fn drain_into(&mut self, column: &mut SerializedColumnWriter<'_>) -> Result<()> {
        let levels = Some(&self.levels[..]);
        match &mut self.values {
            Values::Truths(truths) => {
                column
                    .typed::<BoolType>()
                    .write_batch(truths, levels, None)?;
                truths.clear();
            }
            Values::Integers(numbers) => {
                column
                    .typed::<Int64Type>()
                    .write_batch(numbers, levels, None)?;
                numbers.clear();
            }
            Values::Reals(numbers) => {
                column
                    .typed::<DoubleType>()
                    .write_batch(numbers, levels, None)?;
                numbers.clear();
            }
            Values::Texts(bytes, ends) => {
                // The texts share one allocation.
                let all =
                    ByteArray::from(std::mem::replace(bytes, Vec::with_capacity(bytes.len())));
                let mut start = 0;
                let text = |end| {
                    let start = std::mem::replace(&mut start, end);
                    all.slice(start, end - start)
                };
                let texts: Vec<ByteArray> = ends.drain(..).map(text).collect();
                column
                    .typed::<ByteArrayType>()
                    .write_batch(&texts, levels, None)?;
            }
            Values::Tiles(tiles, repetitions) => {
                column
                    .typed::<Int32Type>()
                    .write_batch(tiles, levels, Some(repetitions))?;
                tiles.clear();
                repetitions.clear();
            }
        }
        self.levels.clear();
        Ok(())
    }
}
