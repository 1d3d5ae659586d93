//! The flags that say where boards come from, and settle what detection cannot.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, builder::PossibleValuesParser};
use encoding_rs::Encoding;
use regex_lite::Regex;

use crate::{
    board::{Board, Goal, Shape},
    input::{ReadOptions, advice, input_formats},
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
    #[arg(long, value_name = "KIND", value_parser = PossibleValuesParser::new(input_formats()))]
    input_format: Option<String>,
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
    /// Each board is followed by its goal
    #[arg(long, conflicts_with = "goal_column")]
    pairs: bool,
    /// The nth number is the cell of tile n
    #[arg(long, conflicts_with = "no_positions")]
    positions: bool,
    /// The nth number is the tile in cell n, whatever the file says
    #[arg(long)]
    no_positions: bool,
    /// How the blank is written, if detection cannot tell
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    blank: Option<String>,
    /// Each match is a record, and its named groups are board, goal and other columns
    #[arg(long, value_name = "REGEX", value_parser = pattern, conflicts_with_all = ["input_format", "delimiter"])]
    pattern: Option<Regex>,
    /// A workbook's sheet: a name, or a number from 1 [default: the first with boards]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The files' encoding, such as shift_jis or utf-16le
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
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
            pairs,
            positions,
            no_positions,
            blank,
            pattern,
            sheet,
            encoding,
        } = self;
        ReadOptions {
            goal: goal.as_ref().and_then(|_| self.goal().ok()),
            size: *size,
            format: input_format.clone(),
            board_column: board_column.clone(),
            goal_column: goal_column.clone(),
            delimiter: *delimiter,
            header: either(*header, *no_header),
            pairs: *pairs,
            positions: either(*positions, *no_positions),
            blank: blank.clone(),
            pattern: pattern.clone(),
            sheet: sheet.clone(),
            encoding: *encoding,
            memory: None,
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

/// `^` and `$` match at every line, as in grep.
pub fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    regex_lite::RegexBuilder::new(text).multi_line(true).build()
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    // Python spells `utf_16_le` and `latin-1` where the standard has `utf-16le` and `latin1`.
    let hyphenated = name.replace('_', "-");
    let joined = hyphenated
        .rsplit_once('-')
        .map(|(start, end)| [start, end].concat());
    let spellings = [Some(name), Some(&hyphenated), joined.as_deref()]
        .into_iter()
        .flatten();
    let mut found =
        spellings.filter_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    found
        .next()
        .ok_or("give a name from the WHATWG Encoding Standard, such as windows-1251 or gbk")
}
