//! The row that `verify` writes for an answer.

use crate::{
    analysis::Grade,
    board::{Cost, Goal},
    input::{Origin, ParsedRecord},
    output::{Amount, BoardOrText, Word, columns},
};

pub struct VerifyRow<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub goal: &'a Goal,
    pub grade: &'a Grade,
    pub extracted: Option<&'a str>,
}

columns! {
    pub enum VerifyColumn for VerifyRow, with puzzle = |row| row.parsed.item.fault.is_none().then(|| (row.parsed.item.board.shape(), row.goal));

    /// Counts from 1 over all inputs
    by_default row: u64 = |row| Some(row.parsed.record.row);
    /// The board, or the start of an invalid record
    by_default board: BoardOrText = |row| Some(BoardOrText(row.parsed, &row.parsed.item.board));
    /// `optimal`, `correct`, `wrong` or `invalid`
    by_default verdict: Word = |row| Some(Word(row.grade.verdict.name()));
    /// The length of the answer's path, or the length that it claims
    by_default path_length: u64 = |row| row.grade.length;
    /// The shortest length, where it is worked out
    by_default optimal_length: Amount =
        |row| row.grade.distance.filter(|_| row.grade.cost == Cost::Unit).map(Amount);
    /// How many moves more than that an answer that passes has, or under `--cost` how much more it costs
    by_default excess: Amount = |row| row.grade.excess().map(Amount);
    /// Why the answer is `wrong` or `invalid`
    by_default error: &str = |row| Some(&*row.grade.why).filter(|why| !why.is_empty());

    /// What was graded. By default with `--extract`
    on_request extracted: &str = |row| row.extracted;
    /// The moves before the first illegal one
    on_request legal_length: u64 = |row| row.grade.legal_length;
    /// The shortest length, or cheapest cost, from where those end
    on_request distance_left: Amount = |row| row.grade.distance_left.map(Amount);
    /// No path is shorter, or under `--cost` cheaper
    on_request lower_bound: Amount = |row| row.grade.lower_bound.map(Amount);
    /// The length of the path that `solve` finds
    on_request reference_length: u64 = |row| row.grade.reference_length;
    /// The cost of that path
    on_request reference_cost: Amount = |row| row.grade.reference_cost.map(Amount);
    /// What the answer's path costs, if it is legal. By default with `--cost`
    on_request path_cost: Amount = |row| row.grade.path_cost.map(Amount);
    /// The cost of a cheapest path, where it is worked out. By default with `--cost`
    on_request optimal_cost: Amount = |row| row.grade.distance.map(Amount);
    /// The input that holds the record
    on_request source: &Origin = |row| Some(row.parsed.origin);
    /// The line where the record starts
    on_request line: u64 = |row| Some(row.parsed.record.line);
}

#[cfg(test)]
#[test]
fn the_manual_gives_each_column_its_help() {
    use crate::output::Column;
    VerifyColumn::assert_listed_in(include_str!("../../../docs/grading.md"));
}
