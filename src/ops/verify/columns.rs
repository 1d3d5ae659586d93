//! The row that `verify` writes for an answer.

use crate::{
    analysis::{Extracted, Grade},
    board::{Board, Cost, Goal},
    input::ParsedRecord,
    output::{Amount, BoardOrText, Word, columns},
};

#[derive(Clone, Copy)]
pub struct VerifyRow<'a> {
    /// The record that has the board.
    pub parsed: &'a ParsedRecord<'a>,
    pub goal: &'a Goal,
    pub grade: &'a Grade,
    pub extracted: Option<&'a Extracted>,
    /// Where the answer is.
    pub source: &'a str,
    pub line: Option<u64>,
    /// Set if the row describes a board along the path.
    pub step: Option<u64>,
    pub board: &'a Board,
    pub distance_left: Option<f64>,
}

columns! {
    pub enum VerifyColumn for VerifyRow, with puzzle = |row| row.parsed.item.fault.is_none().then(|| (row.parsed.item.board.shape(), row.goal));

    /// Counts from 1 over all inputs, or over the key
    by_default row: u64 = |row| Some(row.parsed.record.row);
    /// The board, or the start of an invalid record
    by_default board: BoardOrText = |row| Some(BoardOrText(row.parsed, row.board));
    /// How the answer was graded, such as `optimal`, `correct` or `wrong`
    by_default verdict: Word = |row| Some(Word(row.grade.verdict.name()));
    /// The length of the answer's path, or the length that it claims
    by_default path_length: u64 = |row| row.grade.length;
    /// The length of a shortest path, if it was worked out
    by_default optimal_length: Amount =
        |row| row.grade.distance.filter(|_| row.grade.cost == Cost::Unit).map(Amount);
    /// The moves that a passing answer has beyond the shortest. Under `--cost`, its extra cost
    by_default excess: Amount = |row| row.grade.excess().map(Amount);
    /// Why the answer does not pass
    by_default error: &str = |row| Some(&*row.grade.why).filter(|why| !why.is_empty());

    /// The answer that was found in the reply. A default column with `--extract`
    on_request extracted: &str = |row| row.extracted.map(|it| &*it.text);
    /// The rule that found the answer. A default column with `--extract`
    on_request extracted_by: Word = |row| row.extracted.map(|it| Word(it.rule));
    /// The moves made so far. A default column with `--each-state`
    on_request step: u64 = |row| row.step;
    /// The moves before the first illegal one
    on_request legal_length: u64 = |row| row.grade.legal_length;
    /// The distance to the goal after the legal moves. A default column with `--each-state`
    on_request distance_left: Amount = |row| row.distance_left.map(Amount);
    /// The share of the distance that the legal moves cover, from 0 to 1. A default column with `--each-state`
    on_request progress: f64 = |row| row.step.map_or_else(|| row.grade.progress(), |_| row.grade.progress_at(row.distance_left));
    /// The length of a legal answer when sliding a whole line counts as one move
    on_request multi_tile_length: u64 = |row| row.grade.multi_tile_length;
    /// A proven lower bound on the length, or under `--cost` on the cost
    on_request lower_bound: Amount = |row| row.grade.lower_bound.map(Amount);
    /// The length of the path that `solve` finds
    on_request reference_length: u64 = |row| row.grade.reference_length;
    /// The cost of the path that `solve` finds
    on_request reference_cost: Amount = |row| row.grade.reference_cost.map(Amount);
    /// What the answer's path costs, if it is legal. A default column with `--cost`
    on_request path_cost: Amount = |row| row.grade.path_cost.map(Amount);
    /// The cost of a cheapest path, if it was worked out. A default column with `--cost`
    on_request optimal_cost: Amount = |row| row.grade.distance.map(Amount);
    /// The input that holds the answer. A default column with `--key`
    on_request source: &str = |row| Some(row.source);
    /// The line where the answer's record starts
    on_request line: u64 = |row| row.line;
}

#[cfg(test)]
#[test]
fn the_manual_gives_each_column_its_help() {
    use crate::output::Column;
    VerifyColumn::assert_listed_in(include_str!("../../../docs/grading.md"));
}
