//! The value of `--exclude`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arrow_array::RecordBatch;
use clap::Args;

use crate::{
    board::Shape,
    generate::Sieve,
    input::{Parser, Source, advice},
    ops::{Input, MachineOptions, Session},
    report::figures::counted,
};

/// Boards that must not be drawn.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct Exclusions {
    /// Leave out the boards of this file or folder; repeatable
    #[arg(id = "exclude", long = "exclude", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// No board of these tables, which are read as [`Input::table`] is.
    #[arg(skip)]
    pub tables: Vec<RecordBatch>,
}

impl Exclusions {
    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.tables.is_empty()
    }

    /// Bars the boards, and returns the inputs.
    pub(in crate::ops) fn bar(
        &self,
        shape: Shape,
        sieve: &mut Sieve,
        machine: &MachineOptions,
        session: &Session,
    ) -> Result<Vec<Source>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let mut input = Input::default();
        input.options.size = Some(shape).filter(|shape| shape.rows() != shape.cols());
        let mut sources = Vec::from_iter(self.tables.iter().cloned().map(Source::Table));
        if !self.paths.is_empty() {
            sources.extend(Source::list(&self.paths, &[]).context("--exclude")?);
        }
        let mut reader = input.reader(&sources, session.memory(machine), session);
        let (mut parser, mut faults, mut first_fault) = (Parser::default(), 0, None);
        while let Some(chunk) = reader.next_chunk() {
            session.cancel.check()?;
            for record in &chunk.records {
                let item = chunk.parse(record, &mut parser);
                let Some(why) = item.fault.as_ref().map(advice) else {
                    sieve.bar(&item.board)?;
                    continue;
                };
                faults += 1;
                let place = || chunk.parsed(record, &parser).place();
                let first = first_fault.get_or_insert_with(|| format!("{}: {why}", place()));
                // A file may have notes between its boards, but an array has none.
                ensure!(!self.paths.is_empty(), "--exclude: {first}");
            }
        }
        ensure!(
            reader.findings.failures == 0,
            "--exclude cannot be read to its end"
        );
        let warn = |message: String| session.reporter.warn(&message);
        if let Some(first) = first_fault {
            warn(format!(
                "--exclude has {} with no board; {first}",
                counted(faults, "record")
            ));
        }
        if sieve.bars_none() {
            warn(format!(
                "--exclude has no {shape} board, and so excludes nothing"
            ));
        }
        Ok(sources)
    }
}
