//! The row that `verify` writes for an answer.

use super::{
    cell::{BoardOf, Word},
    column::columns,
};
use crate::{analysis::Grade, read::ParsedRecord};

pub struct VerifyRow<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub grade: &'a Grade,
}

columns! {
    pub enum VerifyColumn for VerifyRow;

    /// Counts from 1 over all inputs
    by_default row: u64 = |row| Some(row.parsed.record.row);
    /// The board, or the start of an invalid record
    by_default board: BoardOf = |row| Some(BoardOf(row.parsed));
    /// `optimal`, `correct`, `wrong` or `invalid`
    by_default verdict: Word = |row| Some(Word(row.grade.verdict.name()));
    /// The length of the answer's path, or the length that it claims
    by_default path_length: u64 = |row| row.grade.length;
    /// The shortest length, where it is worked out
    by_default optimal_length: u64 = |row| row.grade.shortest;
    /// How many moves more than that an answer that passes has
    by_default excess: u64 = |row| row.grade.excess();
    /// Why the answer is `wrong` or `invalid`
    by_default error: &str = |row| Some(&row.grade.why);
}
