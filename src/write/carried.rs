//! The input's own columns, which are *carried* into the result. They are found by name, in
//! whichever file a record comes from.

use std::sync::Arc;

use crate::{
    error::Error,
    read::{Origin, ParsedRecord},
};

/// Some columns of the input, and where the file that is being read has them.
#[derive(Clone, Default)]
pub struct Carried {
    pub names: Vec<String>,
    origin: Option<Arc<Origin>>,
    fields: Vec<Option<usize>>,
    has_others: bool,
}

impl Carried {
    pub fn named(names: Vec<String>) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    /// Every column of this input but its board and goal.
    pub fn all_of(origin: Option<&Origin>) -> Self {
        Self::named(
            origin
                .iter()
                .flat_map(|origin| origin.layout.carried())
                .map(|(_, name)| name)
                .collect(),
        )
    }

    /// The column that a user means by a name in any case, or by a number from 1.
    pub fn find(origin: &Origin, given: &str) -> Result<String, Error> {
        let mut columns = origin.layout.carried();
        let later = origin
            .layout
            .names
            .iter()
            .cloned()
            .enumerate()
            .skip(origin.layout.width);
        columns.extend(later.filter(|(field, _)| !origin.layout.has_role(*field)));
        let found = (columns.iter().find(|(_, name)| name == given)).or_else(|| {
            columns.iter().find(|(field, name)| {
                name.eq_ignore_ascii_case(given) || given.parse() == Ok(field + 1)
            })
        });
        match found {
            Some((_, name)) => Ok(name.clone()),
            None if columns.is_empty() => Err(Error::Options(format!(
                "there is no column '{given}', only the board"
            ))),
            None => Err(Error::unknown(
                "column",
                given,
                columns.iter().map(|(_, name)| &**name),
            )),
        }
    }

    /// The record's field for each of the names.
    #[inline]
    pub fn fields(&mut self, parsed: &ParsedRecord<'_>) -> &[Option<usize>] {
        if !self
            .origin
            .as_ref()
            .is_some_and(|origin| Arc::ptr_eq(origin, parsed.origin))
        {
            self.turn_to(parsed.origin);
        }
        &self.fields
    }

    /// Whether the record, which [`Self::fields`] has seen, has a column that is not among the names.
    #[inline]
    pub fn leaves_out_part_of(&self, parsed: &ParsedRecord<'_>) -> bool {
        self.has_others
            || parsed.item.fault.is_none() && parsed.item.has_more_fields(&parsed.origin.layout)
    }

    #[cold]
    fn turn_to(&mut self, origin: &Arc<Origin>) {
        let layout = &origin.layout;
        let mut unclaimed = layout.carried();
        let mut claim = |name: &String| match unclaimed.iter().position(|(_, own)| own == name) {
            Some(place) => Some(unclaimed.remove(place).0),
            // A member that the first object of a JSON file lacks.
            None => layout
                .names
                .iter()
                .position(|own| own == name)
                .filter(|&field| field >= layout.width),
        };
        self.fields = self.names.iter().map(&mut claim).collect();
        self.has_others = !unclaimed.is_empty();
        self.origin = Some(Arc::clone(origin));
    }
}
