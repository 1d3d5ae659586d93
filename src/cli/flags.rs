//! The flags that make an operation's [`Input`] and [`Output`].

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result};
use clap::{
    Arg, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use encoding_rs::Encoding;
use regex_lite::Regex;

use crate::{
    board::{Board, Goal, Shape},
    input::input_formats,
    ops::{Format, Input, Output, ReadOptions, parse},
};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Files, folders, or - for standard input (the default)
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A board, such as '1 2 3/4 5 6/7 0 8'; repeatable
    #[arg(long = "board", value_name = "TEXT")]
    boards: Vec<String>,
    /// The size as rows by columns, for boards that do not show their shape
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// Where the tiles belong: last (the default), first, snail, rows, columns, fringe, or a board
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
    #[arg(long, value_name = "CHAR", value_parser = parse::delimiter)]
    delimiter: Option<u8>,
    /// The first line names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first line is data
    #[arg(long)]
    no_header: bool,
    /// Each board is followed by its goal
    #[arg(long)]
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
    #[arg(long, value_name = "REGEX", value_parser = parse::pattern)]
    pattern: Option<Regex>,
    /// A workbook's sheet: a name, or a number from 1 [default: the first with boards]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The files' encoding, such as shift_jis or utf-16le
    #[arg(long, value_name = "NAME", value_parser = parse::encoding)]
    encoding: Option<&'static Encoding>,
}

impl InputFlags {
    pub fn into_input(self) -> Result<Input> {
        // What a flag and its `--no-` twin say, if either is given.
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        let options = ReadOptions {
            goal: parse_goal(self.goal.as_deref(), self.size)?,
            size: self.size,
            format: self.input_format,
            board_column: self.board_column,
            goal_column: self.goal_column,
            delimiter: self.delimiter,
            header: either(self.header, self.no_header),
            pairs: self.pairs,
            positions: either(self.positions, self.no_positions),
            blank: self.blank,
            pattern: self.pattern,
            sheet: self.sheet,
            encoding: self.encoding,
            memory: None,
            has_answers: false,
            answer_column: None,
        };
        Ok(Input {
            paths: self.paths,
            boards: self.boards,
            table: None,
            options,
        })
    }

    /// Lets a flat goal take the shape of the one `--board`, if that is all the input.
    pub fn take_the_size_of_a_lone_board(&mut self) {
        if let ([], [text]) = (&self.paths[..], &self.boards[..]) {
            let board = Board::read(text, None, true).ok();
            self.size = self.size.or(board.map(|it| it.shape()));
        }
    }
}

/// A flat list of tiles needs the `size` to be a board, so clap cannot read a goal by itself.
pub fn parse_goal(text: Option<&str>, size: Option<Shape>) -> Result<Option<Goal>> {
    (text.map(|text| Goal::parse(text, size)).transpose()).context("--goal")
}

#[derive(Args)]
pub struct OutputFlags {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE", display_order = 0)]
    output: Option<PathBuf>,
    /// Overwrite an unfinished run
    #[arg(long)]
    force: bool,
}

impl OutputFlags {
    /// For rows that a terminal gets as a table.
    pub fn for_results(self, format: Option<Format>) -> Output {
        let is_read_now = self.output.is_none() && std::io::stdout().is_terminal();
        self.with(format.or(is_read_now.then_some(Format::Table)))
    }

    pub fn with(self, format: Option<Format>) -> Output {
        Output {
            format,
            force: self.force,
            ..self.output.as_deref().map(Output::at).unwrap_or_default()
        }
    }
}

/// Keeps `-h` to one screen, by showing only the `common` flags. `--help` has them all.
pub fn short_help(common: &str) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let is_rare = |name: &str| !common.split(' ').any(|it| it == name);
        let is_hidden = flag.get_long().is_some_and(is_rare);
        flag.hide_short_help(is_hidden)
    }
}

/// Reads the name of one of these formats.
pub fn formats(allowed: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(allowed.iter().map(|format| format.name()));
    let named = |name: String| allowed.iter().copied().find(|format| format.name() == name);
    names.map(move |name| named(name).expect("clap has checked the name"))
}
