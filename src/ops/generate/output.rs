//! How `generate` writes its boards.

use anyhow::Result;
use arrow_array::RecordBatch;

use crate::{
    board::{Board, Cost, Goal, Shape, Tile},
    cancel::CancelToken,
    output::{Format, Grid, ResultWriter, RowWriter, Rows, Selection, columns},
};

/// So many tiles are encoded before they are written.
const TILES_AT_ONCE: usize = 32 << 10;

pub struct GenerateRow<'a> {
    board: &'a Board,
    depth: Option<usize>,
    goal: &'a Goal,
}

columns! {
    pub enum GenerateColumn for GenerateRow, with puzzle = |_| None;

    /// The board
    by_default board: &Board = |row| Some(row.board);
    /// The length of its shortest path, with `--depth`
    on_request depth: usize = |row| row.depth;
    /// The goal, unless it is the default one
    on_request goal: &Goal = |row| Some(row.goal);
    /// The board as an array, for `.npy` and in memory
    on_request grid: Grid = |row| Some(Grid(row.board));
}

pub struct BoardOutput {
    out: ResultWriter,
    writer: RowWriter<GenerateColumn>,
    goal: Goal,
    rows: Rows,
    unwritten_tiles: usize,
    pub count: u64,
}

impl BoardOutput {
    /// For about `total` boards, which have depths or not.
    pub fn new(
        mut out: ResultWriter,
        shape: Shape,
        goal: &Goal,
        has_depths: bool,
        total: u64,
    ) -> Result<Self> {
        out.check_room_for(total.saturating_mul((shape.cells() * size_of::<Tile>()) as u64))?;
        let is_an_array = out.is_in_memory() || out.format() == Format::Npy;
        let mut columns = vec![if is_an_array {
            GenerateColumn::grid
        } else {
            GenerateColumn::board
        }];
        if !is_an_array && out.format() != Format::Lines {
            columns.extend(has_depths.then_some(GenerateColumn::depth));
            columns.extend((*goal != Goal::Last).then_some(GenerateColumn::goal));
        }
        let selection = Selection::of(&columns);
        let encoder = out.encoder(selection.output_columns(Cost::Unit, shape));
        out.push(&mut encoder.header())?;
        Ok(Self {
            out,
            writer: selection.writer(encoder),
            goal: goal.clone(),
            rows: Rows::default(),
            unwritten_tiles: 0,
            count: 0,
        })
    }

    pub fn push(&mut self, board: &Board, depth: Option<usize>) {
        let goal = &self.goal;
        (self.writer).write(&GenerateRow { board, depth, goal }, None, &mut self.rows);
        self.unwritten_tiles += board.tiles().len();
        self.count += 1;
    }

    pub fn is_worth_flushing(&self) -> bool {
        self.unwritten_tiles >= TILES_AT_ONCE
    }

    pub fn flush(&mut self) -> Result<()> {
        match std::mem::take(&mut self.unwritten_tiles) {
            0 => self.out.flush(),
            _ => self.out.write_rows(&self.writer.encoder, &mut self.rows),
        }
    }

    pub fn finish(self, cancel: &CancelToken) -> Result<Vec<RecordBatch>> {
        self.out.finish(cancel)
    }
}
