//! The flags that say where boards come from, and settle what detection cannot.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum, builder::PossibleValue};

use crate::{
    board::{Board, Goal, Shape},
    read::{InputFormat, ReadOptions, advice},
};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Files, folders, or - for standard input (the default)
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A board, such as '1 2 3/4 5 6/7 0 8'; repeatable
    #[arg(long = "board", value_name = "TEXT")]
    pub boards: Vec<String>,
    /// Rows by columns, for boards that do not show their shape
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// last, first, snail, or a board [default: last]
    #[arg(long)]
    goal: Option<String>,
    /// The kind of layout, if detection cannot tell
    #[arg(long, value_name = "KIND")]
    input_format: Option<InputFormat>,
    /// The board's column: a name, a number from 1, or a range such as 2-10
    #[arg(long, value_name = "COLUMN")]
    board_column: Option<String>,
    /// The column that holds each row's own goal
    #[arg(long, value_name = "COLUMN")]
    goal_column: Option<String>,
    /// The character between columns, or 'tab'
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The first line names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first line is data
    #[arg(long)]
    no_header: bool,
}

impl InputFlags {
    pub fn options(&self) -> ReadOptions {
        // No `..` here: a new flag must reach the reader, and through it a run's identity.
        let Self {
            // The inputs have fingerprints of their own.
            paths: _,
            boards: _,
            goal,
            size,
            input_format,
            board_column,
            goal_column,
            delimiter,
            header,
            no_header,
        } = self;
        ReadOptions {
            has_goal: goal.is_some(),
            size: *size,
            format: *input_format,
            board_column: board_column.clone(),
            goal_column: goal_column.clone(),
            delimiter: *delimiter,
            header: either(*header, *no_header),
        }
    }

    /// The goal of rows that have none of their own.
    pub fn goal(&self) -> Result<Goal> {
        let parse = |text| Goal::parse(text, self.size).context("--goal");
        self.goal.as_deref().map_or(Ok(Goal::Last), parse)
    }

    /// If the input is just one `--board`: that and its goal, which may take the board's shape.
    pub fn lone_board(&self) -> Option<Result<(Board, Board)>> {
        let ([], [text]) = (&self.paths[..], &self.boards[..]) else {
            return None;
        };
        let with_goal = |board: Board| {
            let goal = Goal::parse(self.goal.as_deref().unwrap_or("last"), Some(board.shape()));
            let goal = goal.and_then(|goal| goal.board(board.shape()));
            Ok((board, goal.context("--goal")?))
        };
        let board = Board::parse(text, self.size);
        Some(
            board
                .map_err(|fault| anyhow!("--board: {}", advice(&fault)))
                .and_then(with_goal),
        )
    }
}

/// What a flag and its `--no-` twin say, if either is given.
fn either(yes: bool, no: bool) -> Option<bool> {
    (yes || no).then_some(yes)
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote, or 'tab'"),
    }
}

impl ValueEnum for InputFormat {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
