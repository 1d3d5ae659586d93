//! Options whose values are the library's names for things.

use std::{ffi::OsStr, str::FromStr};

use clap::builder::{PossibleValue, TypedValueParser};

use crate::{
    board::{Cost, Notation},
    error::Error,
    heuristic::Heuristic,
    solver::{Algorithm, TieBreak},
};

/// Parses a name with its own type's messages, and lists the usual ones for help and completions.
#[derive(Clone)]
pub struct NameParser<T> {
    names: Vec<&'static str>,
    parse: fn(&str) -> Result<T, Error>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for NameParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().map(PossibleValue::new)))
    }
}

fn of<T: FromStr<Err = Error>>(names: impl IntoIterator<Item = &'static str>) -> NameParser<T> {
    NameParser {
        names: names.into_iter().collect(),
        parse: T::from_str,
    }
}

pub fn algorithms() -> NameParser<Algorithm> {
    of(Algorithm::all().map(Algorithm::name))
}

pub fn heuristics() -> NameParser<Heuristic> {
    of(Heuristic::names())
}

pub fn costs() -> NameParser<Cost> {
    of(Cost::ALL.map(Cost::name))
}

pub fn tie_breaks() -> NameParser<TieBreak> {
    of(TieBreak::ALL.map(TieBreak::name))
}

pub fn notations() -> NameParser<Notation> {
    of(Notation::ALL.map(Notation::name))
}
