//! What the user may settle about an input, where detection cannot.

use crate::board::Shape;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Whether a goal is given for all rows.
    pub has_goal: bool,
    pub size: Option<Shape>,
    pub format: Option<InputFormat>,
    pub board_column: Option<String>,
    pub goal_column: Option<String>,
    pub delimiter: Option<u8>,
    /// Whether the first line names the columns.
    pub header: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    Lines,
    Grids,
    Csv,
    Json,
}

impl InputFormat {
    pub const ALL: &[Self] = &[Self::Lines, Self::Grids, Self::Csv, Self::Json];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Grids => "grids",
            Self::Csv => "csv",
            Self::Json => "json",
        }
    }
}

impl ReadOptions {
    /// The options that differ from their defaults. Run records store these names and spellings.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        // No `..` here: a new option must not compile until it is part of a run's identity.
        let Self {
            // The goal is one of the solver's settings.
            has_goal: _,
            size,
            format,
            board_column,
            goal_column,
            delimiter,
            header,
        } = self;
        let settings = [
            ("size", size.map(|size| size.to_string())),
            ("input-format", format.map(|format| format.name().into())),
            ("board-column", board_column.clone()),
            ("goal-column", goal_column.clone()),
            ("delimiter", delimiter.map(|byte| char::from(byte).into())),
            ("header", (*header == Some(true)).then(String::new)),
            ("no-header", (*header == Some(false)).then(String::new)),
        ];
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }
}
