//! One description of a column, from which its name, its help, its type and its cells follow.

use super::{Cells, ColumnType};
use crate::board::{Cost, Goal, Shape};

/// The columns of one kind of row. Made by [`columns!`].
pub trait Column: Copy + PartialEq + 'static {
    type Row<'a>;

    const ALL: &'static [ColumnInfo<Self>];

    fn write(self, row: &Self::Row<'_>, cells: &mut impl Cells);

    /// The shape and the goal of the row's board.
    fn puzzle<'a>(row: &'a Self::Row<'_>) -> Option<(Shape, &'a Goal)>;

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|info| info.name)
    }

    fn defaults() -> Vec<Self> {
        let defaults = Self::ALL.iter().filter(|info| info.is_default);
        defaults.map(|info| info.column).collect()
    }

    fn name(self) -> &'static str {
        self.info().name
    }

    fn info(self) -> &'static ColumnInfo<Self> {
        let info = Self::ALL.iter().find(|info| info.column == self);
        info.expect("every column is listed")
    }

    /// Fails a test unless this page of the manual has the help of every column.
    #[cfg(test)]
    fn assert_listed_in(page: &str) {
        for is_default in [true, false] {
            let table: String = (Self::ALL.iter())
                .filter(|info| info.is_default == is_default)
                .map(|info| format!("| `{}` |{} |\n", info.name, info.help))
                .collect();
            assert!(page.contains(&table), "the manual should say:\n{table}");
        }
    }
}

pub struct ColumnInfo<C> {
    pub column: C,
    pub name: &'static str,
    pub help: &'static str,
    pub column_type: fn(Cost, Shape) -> ColumnType,
    pub is_default: bool,
}

/// Declares an enum that implements [`Column`]. Each entry reads
///
/// ```text
/// /// The help
/// by_default name: Type = |row| an Option<Type>;
/// ```
///
/// with `on_request` for a column that must be asked for. The type is any
/// [`CellValue`](super::CellValue), and `None` is null. The entries become the arms of one `match`,
/// so that a whole row is inlined into its worker's loop.
macro_rules! columns {
    (@is_default by_default) => { true };
    (@is_default on_request) => { false };
    (
        pub enum $enum:ident for $row_type:ident, with puzzle = |$of:pat_param| $puzzle:expr;
        $(
            $(#[doc = $help:literal])+
            $when:ident $name:ident: $type:ty = |$row:ident| $value:expr;
        )+
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[allow(non_camel_case_types, reason = "a variant is spelt like its column")]
        pub enum $enum {
            $($(#[doc = $help])+ $name,)+
        }

        impl $crate::output::Column for $enum {
            type Row<'a> = $row_type<'a>;

            const ALL: &'static [$crate::output::ColumnInfo<Self>] = &[$(
                $crate::output::ColumnInfo {
                    column: Self::$name,
                    name: stringify!($name),
                    help: concat!($($help),+),
                    column_type: <$type as $crate::output::CellValue>::column_type,
                    is_default: columns!(@is_default $when),
                },
            )+];

            #[inline(always)]
            fn write(self, row: &$row_type<'_>, cells: &mut impl $crate::output::Cells) {
                match self {
                    $(Self::$name => {
                        let $row = row;
                        let value: Option<$type> = $value;
                        match value {
                            Some(value) => $crate::output::CellValue::write(value, cells),
                            None => cells.null(),
                        }
                    })+
                }
            }

            fn puzzle<'a>(
                $of: &'a $row_type<'_>,
            ) -> Option<($crate::board::Shape, &'a $crate::board::Goal)> {
                $puzzle
            }
        }
    };
}

pub(crate) use columns;
