//! The inputs' own columns: all but the board and the goal. They are found by name, in whichever
//! input a record comes from.

use std::{collections::VecDeque, sync::Arc};

use arrow_schema::{Field, FieldRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    chunk::ParsedRecord,
    fields::{FieldType, ValueSource},
    layout::{Layout, Origin},
    value::Value,
};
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

impl InputColumn {
    pub(super) fn untyped(name: String, is_part: bool) -> Self {
        Self {
            name,
            field: None,
            is_part,
            number: None,
        }
    }
}

/// Where the records of one input have each of its columns, and those columns.
pub(super) fn columns_of(layout: &Layout) -> (Vec<ValueSource>, Vec<InputColumn>) {
    let mut unnamed = (1..).map(|number| format!("input_{number}"));
    let column = |(name, place): (&str, ValueSource)| {
        if matches!(place, ValueSource::Field(index) if layout.has_role(index)) {
            return None;
        }
        let name = match name {
            "" => unnamed.next()?,
            name => name.to_owned(),
        };
        let ValueSource::Field(index) = place else {
            return Some((place, InputColumn::untyped(name, false)));
        };
        // Another input may lack the column.
        let nullable = |it: &FieldRef| Field::clone(it).with_nullable(true).with_name(&name).into();
        let column = InputColumn {
            field: layout.types.get(index).map(nullable),
            name,
            is_part: index >= layout.first_part,
            number: Some(index + 1),
        };
        Some((place, column))
    };
    layout.places().filter_map(column).unzip()
}

impl InputColumns {
    /// Adds the columns of one more input. Those of the same name are matched in their order.
    pub fn add(&mut self, columns: impl IntoIterator<Item = InputColumn>) {
        let is_first = self.0.is_empty();
        let mut unclaimed = Unclaimed::of(&self.0);
        for column in columns {
            match unclaimed
                .claim(&column.name)
                .map(|index| &mut self.0[index])
            {
                Some(known) => {
                    known.is_part &= column.is_part;
                    if known.field != column.field {
                        known.field = None;
                    }
                }
                None => self.0.push(InputColumn {
                    number: column.number.filter(|_| is_first),
                    ..column
                }),
            }
        }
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

/// For each name, the indexes of the columns that have it and have yet to be matched.
struct Unclaimed(FxHashMap<String, VecDeque<usize>>);

impl Unclaimed {
    fn of(columns: &[InputColumn]) -> Self {
        let mut groups: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        for (index, InputColumn { name, .. }) in columns.iter().enumerate() {
            groups.entry(name.clone()).or_default().push_back(index);
        }
        Self(groups)
    }

    fn claim(&mut self, name: &str) -> Option<usize> {
        self.0.get_mut(name)?.pop_front()
    }
}

/// Picks some columns out of each record. Each worker has its own.
#[derive(Clone, Default)]
pub struct Projection {
    names: Vec<String>,
    name_set: FxHashSet<String>,
    /// The input of the last record, and where it has each of the names.
    origin: Option<Arc<Origin>>,
    places: Vec<Option<ValueSource>>,
    /// The first column of that input which is not among the names.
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
            name_set: names.iter().cloned().collect(),
            names,
            ..Self::default()
        }
    }

    /// The same, but it finds nothing in these columns.
    pub fn without(mut self, hidden: &[String]) -> Self {
        for name in self.names.iter_mut().filter(|name| hidden.contains(name)) {
            name.clear();
        }
        self
    }

    #[inline]
    pub fn of<'a>(&'a mut self, parsed: &'a ParsedRecord<'a>) -> Projected<'a> {
        let is_current = |origin: &Arc<Origin>| Arc::ptr_eq(origin, parsed.origin);
        if !self.origin.as_ref().is_some_and(is_current) {
            self.find_places(parsed.origin);
        }
        Projected {
            parsed,
            projection: self,
        }
    }

    #[cold]
    fn find_places(&mut self, origin: &Arc<Origin>) {
        let (places, columns) = columns_of(&origin.layout);
        let mut unclaimed = Unclaimed::of(&columns);
        let place = |name: &String| Some(places[unclaimed.claim(name)?]);
        self.places = self.names.iter().map(place).collect();
        let others = unclaimed.0.into_values().flatten();
        let first_other = others.filter(|&index| !columns[index].is_part).min();
        self.other = first_other.map(|index| columns[index].name.clone());
        self.origin = Some(Arc::clone(origin));
    }
}

impl<'a> Projected<'a> {
    /// The value in the column with this index among the names. `None` if the input lacks it.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        let Self { parsed, projection } = self;
        Some(match projection.places[index] {
            Some(ValueSource::Field(field)) => parsed.value(field),
            Some(ValueSource::Folder(folder)) => {
                let (_, value) = &parsed.origin.layout.context.folders[folder];
                Value::Text(value.as_bytes(), FieldType::Untyped)
            }
            None => parsed.value(parsed.item.fields.late_index(&projection.names[index])?),
        })
    }

    /// The name of a column that this record has, and that is not among the names.
    #[inline]
    pub fn left_out(self) -> Option<String> {
        if self.projection.other.is_none() && !self.parsed.item.fields.has_late() {
            return None;
        }
        self.first_left_out()
    }

    fn first_left_out(self) -> Option<String> {
        let Self { parsed, projection } = self;
        let mut late = parsed.origin.layout.late_columns(&parsed.item.fields);
        let is_left_out =
            |(name, is_part): &(&str, bool)| !is_part && !projection.name_set.contains(*name);
        (projection.other.clone()).or_else(|| Some(late.find(is_left_out)?.0.to_owned()))
    }
}
