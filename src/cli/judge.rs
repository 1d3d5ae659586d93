//! `tilesolve judge`: the protocol of POJ 1077 and HDU 1043.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::{
    board::{Board, Shape, Tile},
    error::excerpt,
    ops::{Completion, Session},
    output::Stream,
    solver::{Solver, Workspace},
};

#[derive(Args)]
#[command(after_help = "\
Reads nine tokens to a board from standard input, with x for the blank, and prints a shortest
path or 'unsolvable' for each.

Examples:
  echo 2 3 4 1 5 x 7 6 8 | tilesolve judge")]
pub struct Judge {}

#[derive(Default)]
struct Judging {
    solver: Solver,
    workspace: Workspace,
    token: Vec<u8>,
    tiles: Vec<Tile>,
    boards: u64,
    answers: Vec<u8>,
}

impl Judge {
    pub fn run(self, session: &Session) -> Result<Completion> {
        let mut input = io::stdin().lock();
        let mut out = Stream::stdout(&session.reporter);
        let mut judging = Judging::default();
        loop {
            let block = input.fill_buf().context("cannot read standard input")?;
            session.cancel.check()?;
            let length = block.len();
            let read = if length == 0 {
                judging.end()
            } else {
                block.iter().try_for_each(|&byte| judging.take(byte))
            };
            // Answers go out before the next read, which may wait for them.
            out.write_all(&std::mem::take(&mut judging.answers))?;
            read.with_context(|| format!("board {}", judging.boards + 1))?;
            if length == 0 {
                out.finish()?;
                return Ok(Completion::Answered);
            }
            input.consume(length);
        }
    }
}

impl Judging {
    fn take(&mut self, byte: u8) -> Result<()> {
        const LONGEST_QUOTE: usize = 40;
        const DOS_END_OF_FILE: u8 = 0x1a;
        if !byte.is_ascii_whitespace()
            && byte != DOS_END_OF_FILE
            && self.token.len() < LONGEST_QUOTE
        {
            self.token.push(byte);
            return Ok(());
        }
        match self
            .token
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.token)
        {
            [] => {}
            [b'x' | b'X'] => self.tiles.push(0),
            [digit @ b'0'..=b'8'] => self.tiles.push((digit - b'0').into()),
            other => bail!(
                "'{}' is neither a tile from 1 to 8 nor x",
                excerpt(&String::from_utf8_lossy(other), 20)
            ),
        }
        self.token.clear();
        if self.tiles.len() == Shape::EIGHT_PUZZLE.cells() {
            self.answer()
        } else {
            Ok(())
        }
    }

    fn answer(&mut self) -> Result<()> {
        let board = Board::new(Shape::EIGHT_PUZZLE, std::mem::take(&mut self.tiles))?;
        match self.solver.solve(&board, &mut self.workspace)?.moves() {
            Some(moves) => self.answers.extend(moves.iter().map(|step| step.letter())),
            None => self.answers.extend_from_slice(b"unsolvable"),
        }
        self.answers.push(b'\n');
        self.boards += 1;
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.take(b'\n')?;
        if !self.tiles.is_empty() {
            bail!("the input ends after {} of its 9 tiles", self.tiles.len());
        }
        Ok(())
    }
}
