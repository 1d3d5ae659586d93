//! The row that `generate` writes for a board, in the formats that are tables.

use super::column::columns;
use crate::board::{Board, Goal};

pub struct GenerateRow<'a> {
    pub board: &'a Board,
    pub depth: Option<usize>,
    pub goal: &'a Goal,
}

columns! {
    pub enum GenerateColumn for GenerateRow;

    /// The board
    by_default board: &Board = |row| Some(row.board);
    /// The length of its shortest path, with `--depth`
    on_request depth: usize = |row| row.depth;
    /// The goal, unless it is the default one
    on_request goal: &Goal = |row| Some(row.goal);
}
