//! The row that `read` gives for a record, before the input's own columns.

use super::column::columns;
use crate::{
    board::{Board, Goal},
    input::ParsedRecord,
};

pub struct ReadRow<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub goal: Option<&'a Goal>,
    pub fault: Option<String>,
}

columns! {
    pub enum ReadColumn for ReadRow;

    /// The board, if the record has a valid one
    by_default board: &Board = |row| row.fault.is_none().then_some(&row.parsed.item.board);
    /// The goal, if the input or an option gives one
    by_default goal: &Goal = |row| row.goal.filter(|_| row.fault.is_none());
    /// Where the record is, and why it has no board
    by_default error: &str = |row| row.fault.as_deref();
}
