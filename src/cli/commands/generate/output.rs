//! How `generate` writes its boards.

use std::{
    io::{self, Seek},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{
    board::{Board, Goal, Shape},
    output::{Destination, Format, GenerateColumn, GenerateRow, RowWriter, npy},
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BoardFormat {
    /// A board to a line
    Lines,
    Csv,
    Tsv,
    Jsonl,
    Json,
    Parquet,
    /// An array of shape (count, rows, columns)
    Npy,
}

impl BoardFormat {
    /// The one that a file's name promises, if any.
    pub fn promised_by(path: Option<&Path>) -> Option<Self> {
        Self::from_str(path?.extension()?.to_str()?, true).ok()
    }

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Npy)
    }

    /// Whether its file is written only at the end.
    pub fn is_packed(self) -> bool {
        self.is_binary() || self == Self::Json
    }

    pub fn name(self) -> String {
        let value = self.to_possible_value();
        value.map(|it| it.get_name().to_owned()).unwrap_or_default()
    }
}

enum Spelling {
    Lines,
    Table(RowWriter<GenerateColumn>, Goal),
    /// The header states the count, so the tiles wait in a file until that is known.
    Array(Shape, std::fs::File),
}

pub struct BoardOutput {
    out: Destination,
    spelling: Spelling,
    buffer: Vec<u8>,
    count: u64,
}

impl BoardOutput {
    pub fn new(
        mut out: Destination,
        format: BoardFormat,
        shape: Shape,
        goal: &Goal,
        has_depths: bool,
    ) -> Result<Self> {
        let mut buffer = Vec::new();
        let table = Format::ALL
            .iter()
            .find(|table| table.name() == format.name());
        let spelling = match table {
            Some(&table) => {
                out = out.packing(table)?;
                let mut columns = vec![GenerateColumn::board];
                columns.extend(has_depths.then_some(GenerateColumn::depth));
                columns.extend((*goal != Goal::Last).then_some(GenerateColumn::goal));
                let writer = RowWriter::around(&columns, &[], &[], table, false);
                buffer = writer.header();
                Spelling::Table(writer, goal.clone())
            }
            None if format == BoardFormat::Npy => {
                ensure!(!out.is_terminal(), "npy is no text; give -o, or pipe it");
                let tiles = tempfile::tempfile().context("cannot make a temporary file")?;
                Spelling::Array(shape, tiles)
            }
            None => Spelling::Lines,
        };
        Ok(Self {
            out,
            spelling,
            buffer,
            count: 0,
        })
    }

    pub fn push(&mut self, board: &Board, depth: Option<usize>) {
        self.count += 1;
        match &self.spelling {
            Spelling::Lines => {
                board.write(&mut self.buffer);
                self.buffer.push(b'\n');
            }
            Spelling::Table(writer, goal) => {
                writer.write_own(&GenerateRow { board, depth, goal }, &mut self.buffer)
            }
            Spelling::Array(..) => npy::push(board, &mut self.buffer),
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn is_worth_flushing(&self) -> bool {
        self.buffer.len() >= Destination::WORTH_WRITING
    }

    pub fn flush(&mut self) -> Result<()> {
        // After a failed write, nothing may follow the torn board.
        let buffer = std::mem::take(&mut self.buffer);
        match &mut self.spelling {
            _ if buffer.is_empty() => Ok(()),
            Spelling::Array(_, tiles) => Ok(io::Write::write_all(tiles, &buffer)?),
            _ => self.out.write(buffer),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Spelling::Array(shape, tiles) = &mut self.spelling {
            self.out.write(npy::header(self.count, *shape))?;
            tiles.rewind()?;
            self.out
                .write_with(|out| Ok(io::copy(tiles, out).map(drop)?))?;
        }
        self.out.finish()
    }
}
