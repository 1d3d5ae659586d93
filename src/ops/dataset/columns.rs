//! The row that `dataset` writes for a board.

use super::samples::Sample;
use crate::{
    board::{Board, Goal},
    output::{Alternatives, Column, Format, Grid, Mask, Moves, Tiles, columns},
};

pub struct DatasetRow<'a> {
    pub sample: &'a Sample,
    pub goal: &'a Goal,
}

columns! {
    pub enum DatasetColumn for DatasetRow, with puzzle = |row| Some((row.sample.board.shape(), row.goal));

    /// The board as text, with `/` between its rows. The blank is 0
    by_default board: &Board = |row| Some(&row.sample.board);
    /// The board as a flat list. CSV spreads it over `tile_0`, `tile_1` and so on
    by_default tiles: Tiles = |row| Some(Tiles(Some(&row.sample.board)));
    /// The length of a shortest path, which is the board's depth
    by_default path_length: usize = |row| Some(row.sample.path.len());
    /// A shortest path, as the moves of the blank: `u`, `d`, `l` and `r`
    by_default moves: Moves = |row| Some(row.sample.spelt(&row.sample.path));
    /// Every first move of a shortest path
    by_default best_moves: Alternatives = |row| Some(Alternatives(row.sample.spelt(&row.sample.best_moves)));
    /// For up, down, left and right, whether that move begins a shortest path
    by_default best_mask: Mask = |row| Some(Mask(&row.sample.best_moves));
    /// The goal
    on_request goal: &Goal = |row| Some(row.goal);
    /// The boards, as an array of shape (count, rows, columns). The blank is 0
    on_request grid: Grid = |row| Some(Grid(&row.sample.board));
}

/// The columns that this format gets, each with its name.
pub fn columns_for(format: Format, goal: &Goal) -> Vec<(&'static str, DatasetColumn)> {
    let named = |column: DatasetColumn| (column.name(), column);
    if format == Format::Npz {
        let labels = [DatasetColumn::path_length, DatasetColumn::best_mask].map(named);
        return [&[("tiles", DatasetColumn::grid)], &labels[..]].concat();
    }
    // Without it, the file would read back as another puzzle.
    let goal = (*goal != Goal::Last).then_some(DatasetColumn::goal);
    DatasetColumn::defaults()
        .into_iter()
        .chain(goal)
        .map(named)
        .collect()
}

#[cfg(test)]
#[test]
fn the_manual_gives_each_column_its_help() {
    let page = include_str!("../../../docs/datasets.md");
    for column in DatasetColumn::defaults() {
        let line = format!("| `{}` |{} |", column.name(), column.info().help);
        assert!(page.contains(&line), "the manual should say:\n{line}");
    }
}
