//! The input's own columns, which are *carried* into the result. They are found by name, in
//! whichever file a record comes from.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use super::AskedColumns;
use crate::{
    error::Error,
    input::{Origin, ParsedRecord},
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

    /// Those, and any that only some records have or that is part of another, if it is `asked` for.
    pub fn with_asked(origin: Option<&Origin>, asked: &AskedColumns) -> Self {
        let is_asked = |name: &String| asked.names_the(name);
        let on_request = origin
            .iter()
            .flat_map(|origin| origin.layout.carried_on_request());
        let mut carried = Self::all_of(origin);
        carried
            .names
            .extend(on_request.map(|(_, name)| name).filter(is_asked));
        carried
    }

    /// The column that a user means by a name in any case, or by a number from 1.
    pub fn find(origin: &Origin, given: &str) -> Result<String, Error> {
        let mut columns = origin.layout.carried();
        columns.extend(origin.layout.carried_on_request());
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
        // Columns of the same name are claimed in their order.
        let mut unclaimed: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (field, name) in layout
            .carried()
            .into_iter()
            .chain(layout.carried_on_request())
        {
            unclaimed.entry(name).or_default().push_back(field);
        }
        let claim = |name: &String| unclaimed.get_mut(name)?.pop_front();
        self.fields = self.names.iter().map(claim).collect();
        self.has_others = unclaimed
            .values()
            .flatten()
            .any(|&field| field < layout.width);
        self.origin = Some(Arc::clone(origin));
    }
}
