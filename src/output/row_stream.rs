//! Rows that one thread makes and writes as it goes, with no batch engine.

use anyhow::Result;

use super::{Column, ResultWriter, RowWriter, Rows, Selection};
use crate::board::{Cost, Shape};

/// So many tiles are encoded before they are written.
const TILES_AT_ONCE: usize = 32 << 10;

pub struct RowStream<C> {
    /// It has all the rows only after a [`Self::flush`].
    pub out: ResultWriter,
    writer: RowWriter<C>,
    rows: Rows,
    unwritten_tiles: usize,
}

impl<C: Column> RowStream<C> {
    pub fn new(mut out: ResultWriter, selection: Selection<C>, shape: Shape) -> Result<Self> {
        let encoder = out.begin(selection.output_columns(Cost::Unit, shape))?;
        Ok(Self {
            out,
            writer: selection.writer(encoder),
            rows: Rows::default(),
            unwritten_tiles: 0,
        })
    }

    /// Adds a row with a board of so many `tiles`. Returns whether it is time to flush.
    pub fn push(&mut self, row: &C::Row<'_>, tiles: usize) -> bool {
        self.writer.write(row, None, &mut self.rows);
        self.unwritten_tiles += tiles;
        self.unwritten_tiles >= TILES_AT_ONCE
    }

    pub fn flush(&mut self) -> Result<()> {
        match std::mem::take(&mut self.unwritten_tiles) {
            0 => self.out.flush(),
            _ => self.out.write_rows(&self.writer.encoder, &mut self.rows),
        }
    }
}
