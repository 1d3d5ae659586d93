//! `read`: an input's boards and its own columns, with no search. Only a call can ask for it.

use std::sync::Arc;

use anyhow::Result;

use super::{
    Ending,
    options::InputFlags,
    pipeline::{self, Pipeline},
};
use crate::{
    cli::{console::Console, report::summarise_inputs},
    input::{Parser, advice},
    observer::Observer,
    output::{Carried, Column, Format, ReadColumn, ReadRow, RowWriter},
    run::Shard,
};

#[derive(clap::Parser)]
pub struct Read {
    #[command(flatten)]
    input: InputFlags,
}

impl Read {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let guest = console.guest().expect("only a call has this command");
        let given_goal = self.input.options().goal;
        self.input.goal()?;
        let sources = pipeline::sources(&self.input, "read", console)?;
        let Some(pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console) else {
            return Ok(Ending::Failed);
        };
        let mut reader = pipeline.feed.reader;
        let mut carried = Carried::all_of(&reader.columns());
        let own = Vec::from_iter(ReadColumn::defaults());
        let writer = RowWriter::around(&own, &carried.names, &[], Format::Typed, false);
        guest.write(&writer.header())?;

        let mut parser = Parser::default();
        let mut rows = Vec::new();
        let mut has_left_out = false;
        while let Some(chunk) = reader.next_chunk() {
            console.token().check()?;
            for record in &chunk.records {
                chunk.parse(record, &mut parser);
                let parsed = chunk.parsed(record, &parser);
                let place = |why| format!("{}, line {}: {why}", chunk.origin.name, record.line);
                let row = ReadRow {
                    parsed: &parsed,
                    goal: parsed.item.goal.as_ref().or(given_goal.as_ref()),
                    fault: parsed.item.fault.as_ref().map(advice).map(place),
                };
                writer.write(&row, &parsed, carried.fields(&parsed), &mut rows);
                has_left_out |= carried.fields(&parsed).left_out().is_some();
            }
            guest.write(&rows)?;
            rows.clear();
        }
        if has_left_out {
            console.warn("a column that the first record lacks is left out");
        }
        summarise_inputs(&reader.findings, console);
        Ok(Ending::Answered)
    }
}
