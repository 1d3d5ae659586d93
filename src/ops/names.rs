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

pub fn algorithms() -> NameParser<Algorithm> {
    NameParser {
        names: Algorithm::all().map(Algorithm::name).collect(),
        parse: Algorithm::from_str,
    }
}

pub fn heuristics() -> NameParser<Heuristic> {
    NameParser {
        names: Heuristic::names().collect(),
        parse: Heuristic::from_str,
    }
}

pub fn costs() -> NameParser<Cost> {
    NameParser {
        names: Cost::ALL.map(Cost::name).into(),
        parse: Cost::from_str,
    }
}

pub fn tie_breaks() -> NameParser<TieBreak> {
    NameParser {
        names: TieBreak::ALL.map(TieBreak::name).into(),
        parse: TieBreak::from_str,
    }
}

pub fn notations() -> NameParser<Notation> {
    NameParser {
        names: Notation::NAMES.into(),
        parse: Notation::from_str,
    }
}
