//! The input's own columns, which are *carried* into the result.

use super::AskedColumns;
use crate::input::{InputColumns, ParsedRecord, Projected, Projection};

#[derive(Clone, Default)]
pub struct Carried {
    pub names: Vec<String>,
    projection: Projection,
}

impl Carried {
    pub fn named(names: Vec<String>) -> Self {
        Self {
            projection: Projection::new(names.clone()),
            names,
        }
    }

    /// Every column of the inputs but their boards and goals.
    pub fn all_of(columns: &InputColumns) -> Self {
        let whole = columns.0.iter().filter(|column| !column.is_part);
        Self::named(whole.map(|column| column.name.clone()).collect())
    }

    /// Those, and any that is part of another, if it is `asked` for.
    pub fn with_asked(columns: &InputColumns, asked: &AskedColumns) -> Self {
        let parts = (columns.0.iter()).filter(|it| it.is_part && asked.names_the(&it.name));
        let mut names = Self::all_of(columns).names;
        names.extend(parts.map(|column| column.name.clone()));
        Self::named(names)
    }

    #[inline]
    pub fn fields<'a>(&'a mut self, parsed: &'a ParsedRecord<'a>) -> Projected<'a> {
        self.projection.of(parsed)
    }
}
