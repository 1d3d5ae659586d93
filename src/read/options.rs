//! The flags that say where boards come from, and settle what detection cannot.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::board::{Goal, Shape};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Files, folders, or - for standard input (the default)
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A board, such as '1 2 3/4 5 6/7 0 8'; repeatable
    #[arg(long = "board", value_name = "TEXT")]
    pub boards: Vec<String>,
    /// Rows by columns, for boards that do not show their shape
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// last, first, snail, or a board [default: last]
    #[arg(long)]
    pub goal: Option<String>,
    /// The kind of layout, if detection cannot tell
    #[arg(long, value_name = "KIND")]
    pub input_format: Option<InputFormat>,
    /// The board's column: a name, a number from 1, or a range such as 2-10
    #[arg(long, value_name = "COLUMN")]
    pub board_column: Option<String>,
    /// The column that holds each row's own goal
    #[arg(long, value_name = "COLUMN")]
    pub goal_column: Option<String>,
    /// The character between columns, or 'tab'
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// The first line names the columns
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,
    /// The first line is data
    #[arg(long)]
    pub no_header: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum InputFormat {
    Lines,
    Grids,
    Csv,
    Json,
}

impl InputOptions {
    /// The options that shape the records and differ from their defaults, as a run record has them.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let Self {
            paths: _,
            boards: _,
            goal: _,
            size,
            input_format,
            board_column,
            goal_column,
            delimiter,
            header,
            no_header,
        } = self;
        let format = input_format.and_then(|format| format.to_possible_value());
        let settings = [
            ("size", size.map(|size| size.to_string())),
            (
                "input-format",
                format.map(|format| format.get_name().into()),
            ),
            ("board-column", board_column.clone()),
            ("goal-column", goal_column.clone()),
            ("delimiter", delimiter.map(|byte| char::from(byte).into())),
            ("header", header.then(String::new)),
            ("no-header", no_header.then(String::new)),
        ];
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }

    /// The goal of rows that have none of their own.
    pub fn goal(&self) -> anyhow::Result<Goal> {
        let parse =
            |text| Goal::parse(text, self.size).map_err(|error| anyhow::anyhow!("--goal: {error}"));
        self.goal.as_deref().map_or(Ok(Goal::Last), parse)
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote, or 'tab'"),
    }
}
