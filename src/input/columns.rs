//! The inputs' own columns: all but the board and the goal. They are found by name, in whichever
//! input a record comes from.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use arrow_schema::FieldRef;

use super::{Origin, ParsedRecord, Value};
use crate::error::Error;

#[derive(Clone, Debug)]
pub struct InputColumn {
    pub name: String,
    /// Its Arrow type, if every input that has the column gives it this same one.
    pub field: Option<FieldRef>,
    /// Whether it is a part of another column, as `reply.text` is. A result has it only on request.
    pub is_part: bool,
    /// Its position in the first input, from 1.
    pub number: Option<usize>,
}

/// The columns of all inputs, in the order in which they first appear.
#[derive(Clone, Debug, Default)]
pub struct InputColumns(pub Vec<InputColumn>);

impl InputColumns {
    pub(super) fn of(origin: &Origin) -> Self {
        let column = |(field, name), is_part| InputColumn {
            name,
            field: None,
            is_part,
            number: Some(field + 1),
        };
        let whole = origin.layout.carried().into_iter();
        let parts = origin.layout.carried_on_request();
        let whole = whole.map(|it| column(it, false));
        Self(whole.chain(parts.map(|it| column(it, true))).collect())
    }

    /// The name of the column that a user means by a name in any case, or by a number from 1.
    pub fn find(&self, given: &str) -> Result<String, Error> {
        let is_meant = |column: &&InputColumn| {
            column.name.eq_ignore_ascii_case(given)
                || column.number.is_some() && given.parse().ok() == column.number
        };
        let exact = self.0.iter().find(|column| column.name == given);
        match exact.or_else(|| self.0.iter().find(is_meant)) {
            Some(column) => Ok(column.name.clone()),
            None if self.0.is_empty() => Err(Error::Options(format!(
                "there is no column '{given}', only the board"
            ))),
            None => {
                let known = self.0.iter().map(|column| &*column.name);
                Err(Error::unknown("column", given, known))
            }
        }
    }
}

/// Picks some columns out of each record. Each worker has its own.
#[derive(Clone, Default)]
pub struct Projection {
    names: Vec<String>,
    /// The input of the last record, and which of its fields has each of the names.
    origin: Option<Arc<Origin>>,
    fields: Vec<Option<usize>>,
    /// A column of that input which is not among the names.
    other: Option<String>,
}

/// One record's values in the columns of a [`Projection`].
#[derive(Clone, Copy)]
pub struct Projected<'a> {
    parsed: &'a ParsedRecord<'a>,
    projection: &'a Projection,
}

impl Projection {
    pub fn new(names: Vec<String>) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    #[inline]
    pub fn of<'a>(&'a mut self, parsed: &'a ParsedRecord<'a>) -> Projected<'a> {
        let is_current = |origin: &Arc<Origin>| Arc::ptr_eq(origin, parsed.origin);
        if !self.origin.as_ref().is_some_and(is_current) {
            self.find_fields(parsed.origin);
        }
        Projected {
            parsed,
            projection: self,
        }
    }

    #[cold]
    fn find_fields(&mut self, origin: &Arc<Origin>) {
        let layout = &origin.layout;
        // Columns of the same name are claimed in their order.
        let mut unclaimed: HashMap<String, VecDeque<usize>> = HashMap::new();
        let all = layout.carried().into_iter();
        for (field, name) in all.chain(layout.carried_on_request()) {
            unclaimed.entry(name).or_default().push_back(field);
        }
        let claim = |name: &String| unclaimed.get_mut(name)?.pop_front();
        self.fields = self.names.iter().map(claim).collect();
        let is_left = |(_, fields): &(_, VecDeque<_>)| fields.iter().any(|&it| it < layout.width);
        self.other = unclaimed.into_iter().find(is_left).map(|(name, _)| name);
        self.origin = Some(Arc::clone(origin));
    }
}

impl<'a> Projected<'a> {
    /// The value in the column with this index among the names. `None` if the input lacks it.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        Some(self.parsed.value(self.projection.fields[index]?))
    }

    /// The name of a column that this record has, and that is not among the names.
    #[inline]
    pub fn left_out(self) -> Option<String> {
        let ParsedRecord { item, origin, .. } = self.parsed;
        let has_more = || item.fault.is_none() && item.has_more_fields(&origin.layout);
        (self.projection.other.clone()).or_else(|| has_more().then(String::new))
    }
}
