//! The row that `verify` writes for an answer.

use super::{
    cell::{Amount, BoardOf, Word},
    column::columns,
};
use crate::{
    analysis::Grade,
    board::Cost,
    input::{Origin, ParsedRecord},
};

pub struct VerifyRow<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub grade: &'a Grade,
    pub extracted: Option<&'a str>,
}

columns! {
    pub enum VerifyColumn for VerifyRow;

    /// Counts from 1 over all inputs
    by_default row: u64 = |row| Some(row.parsed.record.row);
    /// The board, or the start of an invalid record
    by_default board: BoardOf = |row| Some(BoardOf(row.parsed, &row.parsed.item.board));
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
    by_default error: &str = |row| Some(&row.grade.why);

    /// What was graded. By default with `--extract`
    unless_input extracted: &str = |row| row.extracted;
    /// The moves before the first illegal one
    unless_input legal_length: u64 = |row| row.grade.legal_length;
    /// The shortest length, or cheapest cost, from where those end
    unless_input distance_left: Amount = |row| row.grade.distance_left.map(Amount);
    /// No path is shorter, or under `--cost` cheaper
    unless_input lower_bound: Amount = |row| row.grade.lower_bound.map(Amount);
    /// The length of the path that `solve` finds
    unless_input reference_length: u64 = |row| row.grade.reference_length;
    /// The cost of that path
    unless_input reference_cost: Amount = |row| row.grade.reference_cost.map(Amount);
    /// What the answer's path costs, if it is legal. By default with `--cost`
    unless_input path_cost: Amount = |row| row.grade.path_cost.map(Amount);
    /// The cost of a cheapest path, where it is worked out. Likewise
    unless_input optimal_cost: Amount = |row| row.grade.distance.map(Amount);
    /// The input that holds the record
    unless_input source: &Origin = |row| Some(row.parsed.origin);
    /// The line where the record starts
    unless_input line: u64 = |row| Some(row.parsed.record.line);
}
