//! What the user may settle about an input, where detection cannot.

use encoding_rs::Encoding;
use regex_lite::Regex;

use crate::board::{Goal, Shape};

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The goal that is given for all rows.
    pub goal: Option<Goal>,
    pub size: Option<Shape>,
    /// One of [`input_formats`](super::input_formats).
    pub format: Option<String>,
    pub board_column: Option<String>,
    pub goal_column: Option<String>,
    pub delimiter: Option<u8>,
    /// Whether the first line names the columns.
    pub header: Option<bool>,
    /// Whether each board is followed by its goal.
    pub pairs: bool,
    /// Whether the nth number is the cell of tile n.
    pub positions: Option<bool>,
    pub blank: Option<String>,
    pub pattern: Option<Regex>,
    pub sheet: Option<String>,
    pub encoding: Option<&'static Encoding>,
}

impl ReadOptions {
    /// The options that differ from their defaults. Run records store these names and spellings.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        // No `..` here: a new option must not compile until it is part of a run's identity.
        let Self {
            // The goal is one of the solver's settings.
            goal: _,
            size,
            format,
            board_column,
            goal_column,
            delimiter,
            header,
            pairs,
            positions,
            blank,
            pattern,
            sheet,
            encoding,
        } = self;
        let flag = |is_given: bool| is_given.then(String::new);
        let settings = [
            ("size", size.map(|size| size.to_string())),
            ("input-format", format.clone()),
            ("board-column", board_column.clone()),
            ("goal-column", goal_column.clone()),
            ("delimiter", delimiter.map(|byte| char::from(byte).into())),
            ("header", flag(*header == Some(true))),
            ("no-header", flag(*header == Some(false))),
            ("pairs", flag(*pairs)),
            ("positions", flag(*positions == Some(true))),
            ("no-positions", flag(*positions == Some(false))),
            ("blank", blank.clone()),
            ("pattern", pattern.as_ref().map(Regex::to_string)),
            ("sheet", sheet.clone()),
            ("encoding", encoding.map(|encoding| encoding.name().into())),
        ];
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }

    pub(super) fn names_a_column(&self) -> bool {
        self.board_column.is_some() || self.goal_column.is_some()
    }
}
