//! The row that `generate` writes for a board.

use super::GenerateOptions;
use crate::{
    board::{Board, Goal},
    output::{Format, Grid, ResultWriter, Word, columns},
};

pub struct GenerateRow<'a> {
    pub board: &'a Board,
    pub depth: Option<usize>,
    pub scramble: &'a Option<String>,
    pub goal: &'a Goal,
}

columns! {
    pub enum GenerateColumn for GenerateRow, with puzzle = |_| None;

    /// The board
    by_default board: &Board = |row| Some(row.board);
    /// The length of its shortest path, with `--depth`
    on_request depth: usize = |row| row.depth;
    /// Moves from the goal to the board, with `--scramble`
    on_request scramble: Word = |row| row.scramble.as_deref().map(Word);
    /// The goal, unless it is the default one
    on_request goal: &Goal = |row| Some(row.goal);
    /// The board as an array, for `.npy` and in memory
    on_request grid: Grid = |row| Some(Grid(row.board));
}

/// The columns that this output gets.
pub fn columns_for(
    out: &ResultWriter,
    goal: &Goal,
    options: &GenerateOptions,
) -> Vec<GenerateColumn> {
    let has_depths = options.depth.is_some();
    if options.scramble && out.format() == Format::Lines {
        return vec![GenerateColumn::scramble];
    }
    if out.is_in_memory() || out.format() == Format::Npy {
        let depth = (has_depths && out.is_in_memory()).then_some(GenerateColumn::depth);
        return [GenerateColumn::grid].into_iter().chain(depth).collect();
    }
    let mut columns = vec![GenerateColumn::board];
    if out.format() != Format::Lines {
        columns.extend(has_depths.then_some(GenerateColumn::depth));
        columns.extend(options.scramble.then_some(GenerateColumn::scramble));
        columns.extend((*goal != Goal::Last).then_some(GenerateColumn::goal));
    }
    columns
}
