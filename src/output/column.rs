//! One description of a column, from which its name, its help and its cell in every format follow.

use super::{
    cell::{Cell, ValueType},
    format::RowFormat,
};

/// The columns of one kind of row. Made by [`columns!`].
pub trait Column: Copy + PartialEq + 'static {
    type Row<'a>;

    const ALL: &'static [ColumnInfo<Self>];

    fn write(self, row: &Self::Row<'_>, cell: Cell<'_, impl RowFormat>);

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|info| info.name)
    }

    fn defaults() -> impl Iterator<Item = Self> {
        let defaults = Self::ALL.iter().filter(|info| info.is_default);
        defaults.map(|info| info.column)
    }

    fn name(self) -> &'static str {
        self.info().name
    }

    fn info(self) -> &'static ColumnInfo<Self> {
        let info = Self::ALL.iter().find(|info| info.column == self);
        info.expect("every column is listed")
    }
}

pub struct ColumnInfo<C> {
    pub column: C,
    pub name: &'static str,
    /// The column's line in the manual, which a test holds to it.
    #[cfg(test)]
    pub help: &'static str,
    pub value_type: ValueType,
    pub is_default: bool,
    /// Whether its name means the input's column, if there is one.
    pub yields_to_input: bool,
}

/// Declares an enum that implements [`Column`]. Each entry reads
///
/// ```text
/// /// The help
/// by_default name: Type = |row| an Option<Type>;
/// ```
///
/// with `on_request` for a column that must be asked for. A new one is `unless_input`, so that a
/// command which asked for an input's column of that name still gets it. The type is any
/// [`CellValue`](super::cell::CellValue), and `None` is null. The entries become the arms of one
/// `match`, so that a whole row is inlined into its worker's loop.
macro_rules! columns {
    (@is_default by_default) => { true };
    (@is_default $other:ident) => { false };
    (@yields unless_input) => { true };
    (@yields by_default) => { false };
    (@yields on_request) => { false };
    (
        pub enum $enum:ident for $row_type:ident;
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

            const ALL: &'static [$crate::output::column::ColumnInfo<Self>] = &[$(
                $crate::output::column::ColumnInfo {
                    column: Self::$name,
                    name: stringify!($name),
                    #[cfg(test)]
                    help: concat!($($help),+),
                    value_type: <$type as $crate::output::cell::CellValue>::TYPE,
                    is_default: columns!(@is_default $when),
                    yields_to_input: columns!(@yields $when),
                },
            )+];

            #[inline(always)]
            fn write(
                self,
                row: &$row_type<'_>,
                cell: $crate::output::cell::Cell<'_, impl $crate::output::format::RowFormat>,
            ) {
                match self {
                    $(Self::$name => {
                        let $row = row;
                        let value: Option<$type> = $value;
                        cell.fill(value);
                    })+
                }
            }
        }
    };
}

pub(super) use columns;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::{SolveColumn, VerifyColumn};

    fn assert_listed<C: Column>(page: &str) {
        for is_default in [true, false] {
            let table: String = (C::ALL.iter())
                .filter(|info| info.is_default == is_default)
                .map(|info| format!("| `{}` |{} |\n", info.name, info.help))
                .collect();
            assert!(page.contains(&table), "the manual should say:\n{table}");
        }
    }

    #[test]
    fn the_manual_gives_each_column_its_help() {
        assert_listed::<SolveColumn>(include_str!("../../docs/solve.md"));
        assert_listed::<VerifyColumn>(include_str!("../../docs/grading.md"));
    }
}
