//! The steps that `solve`, `verify` and `compare` share, from their inputs to their last row.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::{Result, bail};
use clap::CommandFactory;

use super::options::InputFlags;
use crate::{
    batch::{BatchProgress, Capacity},
    cli::{console::Console, signals},
    read::{Reader, Source},
    run::{self, Finished, RecordFeed, RecordJob, RowSink, Shard},
};

/// The inputs. If there would be nothing but a terminal to wait on, prints the usage of `command`
/// instead.
pub fn sources(input: &InputFlags, command: &str) -> Result<Vec<Source>> {
    if input.paths.is_empty() && input.boards.is_empty() && io::stdin().is_terminal() {
        let mut cli = super::Cli::command();
        cli.build();
        let usage = cli
            .find_subcommand_mut(command)
            .map(clap::Command::render_help)
            .unwrap_or_default();
        anstream::eprintln!("{}", usage.ansi());
        bail!("there are no boards: name a file, give --board, or give - to type them");
    }
    Source::list(&input.paths, &input.boards)
}

pub struct Pipeline<'a> {
    pub feed: RecordFeed,
    console: &'a Console,
    /// Whether a person types the input on the terminal that the bar would use.
    is_typed: bool,
}

impl<'a> Pipeline<'a> {
    /// Reads as far as the first record. `None` means that nothing could be read, and that has been
    /// reported.
    pub fn open(
        sources: &[Source],
        input: &InputFlags,
        shard: Shard,
        console: &'a Arc<Console>,
    ) -> Option<Self> {
        let reporting = Arc::clone(console);
        let report = Box::new(move |error: &anyhow::Error| reporting.error(error));
        let mut reader = Reader::new(sources.to_vec(), input.options(), report);
        if reader.peek().is_none() && reader.findings.failures > 0 {
            return None;
        }
        let reads_stdin = sources.iter().any(|source| matches!(source, Source::Stdin));
        Some(Self {
            feed: RecordFeed::new(reader, shard),
            console,
            is_typed: reads_stdin && io::stdin().is_terminal(),
        })
    }

    /// Runs the job under a progress bar. Never returns after a signal.
    pub fn run<J: RecordJob>(
        self,
        job: J,
        sink: RowSink,
        capacity: Capacity,
    ) -> Result<Finished<J::Worker>> {
        let watch = |progress: BatchProgress| {
            if !self.is_typed {
                self.console.progress(progress.done, progress.expected);
            }
        };
        let finished = signals::let_it_save(|| {
            run::write_rows(job, self.feed, sink, capacity, signals::token(), watch)
        })?;
        self.console.clear();
        Ok(finished)
    }
}
