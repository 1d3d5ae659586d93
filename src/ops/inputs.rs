//! Where an operation's boards come from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use arrow_array::RecordBatch;
use same_file::Handle;

use super::{Session, options::check_apart};
use crate::{
    board::Goal,
    error::Error,
    input::{ReadOptions, Reader, Source, input_formats},
    journal::RunRecord,
    output::paths::part_of,
};

/// The boards of an operation. With none of the three kinds, they come from standard input.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Files, folders, or `-` for standard input.
    pub paths: Vec<PathBuf>,
    /// Boards as text, which come after those of the files.
    pub boards: Vec<String>,
    /// Columns in memory, in place of the other two. They are read as a Parquet file's would be.
    pub table: Option<RecordBatch>,
    /// How to read them, and their goal.
    pub options: ReadOptions,
}

impl Input {
    /// The goal of the records that have none of their own.
    pub(crate) fn goal(&self) -> Goal {
        self.options.goal.clone().unwrap_or(Goal::Last)
    }

    fn check(&self) -> Result<()> {
        let options = &self.options;
        let goal_column = ("--goal-column", options.goal_column.is_some());
        check_apart(("--pairs", options.pairs), &[goal_column])?;
        let syntax = [
            ("--input-format", options.format.is_some()),
            ("--delimiter", options.delimiter.is_some()),
        ];
        check_apart(("--pattern", options.pattern.is_some()), &syntax)?;
        match options.format.as_deref() {
            Some(name) if !input_formats().contains(&name) => {
                bail!(Error::unknown("input format", name, input_formats()))
            }
            _ => Ok(()),
        }
    }

    /// A missing file is an error here, before any work is done.
    pub(crate) fn sources(&self) -> Result<Vec<Source>> {
        self.check()?;
        match &self.table {
            Some(table) => Ok(vec![Source::Table(table.clone())]),
            None => Source::list(&self.paths, &self.boards),
        }
    }

    /// The same, but for the files that an earlier run on this `output` has left in an input folder.
    /// A run must find the same inputs when it is resumed.
    pub(super) fn sources_beside(&self, output: Option<&Path>) -> Result<Vec<Source>> {
        let mut sources = self.sources()?;
        if let Some(output) = output.filter(|it| RunRecord::readable(it).is_some()) {
            let own = [output.into(), part_of(output), RunRecord::path_for(output)];
            let own = own.iter().filter(|it| it.is_file());
            let own = Vec::from_iter(own.flat_map(Handle::from_path));
            let is_named = |source: &Source| {
                let mut names = self.paths.iter().map(|path| path.display().to_string());
                matches!(source, Source::Stdin) || names.any(|name| name == source.name())
            };
            sources.retain(|source| is_named(source) || !own.iter().any(|own| source.is(own)));
        }
        Ok(sources)
    }

    /// `memory` is the limit of the whole operation.
    pub(crate) fn reader(&self, sources: &[Source], memory: u64, session: &Session) -> Reader {
        let options = ReadOptions {
            memory: Some(memory / 4),
            ..self.options.clone()
        };
        let (reporter, cancel) = (Arc::clone(&session.reporter), session.cancel.clone());
        Reader::new(sources.to_vec(), options, reporter, cancel)
    }
}
