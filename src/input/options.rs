//! What the user may settle about an input, where detection cannot.

use encoding_rs::Encoding;
use regex_lite::Regex;

use crate::board::{Goal, Shape};

/// Why a file is not read, though there is nothing wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Declined(pub String);

/// How inputs are read. The default detects everything.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The goal that is given for the rows that have none of their own.
    pub goal: Option<Goal>,
    /// The shape of every board.
    pub size: Option<Shape>,
    /// The kind of layout, as `--input-format` names it: `csv`, `grids`, `json`, `lines` or
    /// `scramble`.
    pub format: Option<String>,
    /// The board's column: a name, a number from 1, or a range such as `2-10`.
    pub board_column: Option<String>,
    /// The column that holds each row's own goal, named in the same way.
    pub goal_column: Option<String>,
    /// The ASCII character between columns.
    pub delimiter: Option<u8>,
    /// Whether the first line names the columns.
    pub header: Option<bool>,
    /// Whether each board is followed by its goal.
    pub pairs: bool,
    /// Whether the nth number is the cell of tile n, and not the tile in cell n.
    pub positions: Option<bool>,
    /// How the blank is written.
    pub blank: Option<String>,
    /// Each match is a record, and its named groups are `board`, `goal` and other columns.
    pub pattern: Option<Regex>,
    /// A workbook's sheet: a name, or a number from 1.
    pub sheet: Option<String>,
    /// The encoding of text files.
    pub encoding: Option<&'static Encoding>,
    /// The bytes that the reader of a binary format may hold. A file that needs more is refused.
    pub memory: Option<u64>,
    /// Whether the records hold answers. A column such as `final` is then not taken for the goal.
    pub has_answers: bool,
    /// Set if the records are answers to a key, and need no board. It names the answers' column.
    pub answer_column: Option<String>,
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
            // It changes no result.
            memory: _,
            // The operation sets it.
            has_answers: _,
            // Only `verify` sets it, which keeps no run record.
            answer_column: _,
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

    /// Refuses an input of which the reader would have to hold so many `bytes` at once, for `what`.
    pub(super) fn check_memory(&self, bytes: u64, what: &str) -> Result<(), Declined> {
        match self.memory {
            Some(allowed) if bytes > allowed => Err(Declined(format!(
                "{what} would take {} MiB, and --memory leaves {} MiB for reading",
                bytes.div_ceil(1 << 20),
                allowed >> 20
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn names_a_column(&self) -> bool {
        self.board_column.is_some() || self.goal_column.is_some()
    }
}
