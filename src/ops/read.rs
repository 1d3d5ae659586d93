//! `read`: an input's boards and its own columns, with no search.

use anyhow::Result;

use super::{
    Completion, Finished, Format, Input, MachineOptions, Output, Session,
    job::{RecordJob, Solved},
    pipeline::{Pipeline, RowSettings},
};
use crate::{
    board::{Board, Goal},
    input::{Projection, advice},
    output::{Column, RowWriter, Rows, columns},
    report::summarise_inputs,
};

pub struct ReadRow<'a> {
    /// Or where the record is, and why it has no board.
    board: Result<&'a Board, String>,
    goal: Option<&'a Goal>,
}

columns! {
    pub enum ReadColumn for ReadRow, with puzzle = |_| None;

    /// The board, if the record has a valid one
    by_default board: &Board = |row| row.board.as_ref().ok().copied();
    /// The goal, if the input or an option gives one
    by_default goal: &Goal = |row| row.goal.filter(|_| row.board.is_ok());
    /// Where the record is, and why it has no board
    by_default error: &str = |row| row.board.as_ref().err().map(String::as_str);
}

/// Writes a row for each record: `board`, `goal`, `error` and the input's own columns.
pub fn read(input: Input, output: &Output, session: &Session) -> Result<Finished> {
    let format = output.format(Format::OF_ROWS)?;
    let limits = MachineOptions::default();
    let Some(mut pipeline) = Pipeline::open(&input, None, output.force, &limits, session)? else {
        return Ok(Completion::Failed.into());
    };
    let job = ReadJob {
        writer: pipeline.open_rows(RowSettings::new(output, format, ReadColumn::defaults()))?,
        goal: input.options.goal,
    };
    let done = pipeline.run(job, session.machine(&limits, 1)?.capacity)?;
    summarise_inputs(&done.findings, &*session.reporter);
    Ok(done.completion.with(done.batches))
}

struct ReadJob {
    writer: RowWriter<ReadColumn>,
    goal: Option<Goal>,
}

impl RecordJob for ReadJob {
    type Worker = Projection;

    fn worker(&self) -> Projection {
        self.writer.projection()
    }

    fn write(&self, projection: &mut Projection, solved: Solved<'_>, rows: &mut Rows) -> bool {
        let (parsed, index) = (solved.parsed, solved.index);
        let explain = |fault| format!("{}: {}", parsed.place(), advice(fault));
        let row = ReadRow {
            board: index.map(|_| solved.problem.board).map_err(explain),
            goal: parsed.item.goal.as_ref().or(self.goal.as_ref()),
        };
        let input = self.writer.project(parsed, projection, rows);
        self.writer.write(&row, Some(input), rows);
        index.is_ok()
    }
}
