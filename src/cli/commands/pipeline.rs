//! The steps that `solve`, `verify` and `compare` share, from their inputs to their last row.

use std::{
    io::{self, IsTerminal},
    path::Path,
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use clap::CommandFactory;
use same_file::Handle;

use super::options::InputFlags;
use crate::{
    batch::{BatchProgress, Capacity},
    cli::{console::Console, signals},
    input::{Reader, Source},
    output::{Destination, Format},
    run::{self, Finished, Outputs, RecordFeed, RecordJob, Refusal, RowSink, RunRecord, Shard},
};

/// The inputs. If there would be nothing but a terminal to wait on, prints the usage of `command`
/// instead.
pub fn sources(input: &InputFlags, command: &str, console: &Console) -> Result<Vec<Source>> {
    if let Some(given) = console.guest().and_then(|guest| guest.input.clone()) {
        return Ok(vec![given]);
    }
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

/// The same, but for the `run`'s own files in an input folder. It must find the same inputs when it
/// is resumed.
pub fn sources_beside_a_run(
    input: &InputFlags,
    command: &str,
    run: Option<&Path>,
    console: &Console,
) -> Result<Vec<Source>> {
    let mut sources = sources(input, command, console)?;
    let has_begun =
        |run: &&Path| run.is_file() && matches!(RunRecord::load(run, u64::MAX), Ok(Some(_)));
    if let Some(run) = run.filter(has_begun) {
        let record = RunRecord::path_for(run);
        let own: Vec<Handle> = [run, &record]
            .into_iter()
            .flat_map(Handle::from_path)
            .collect();
        let is_named = |source: &Source| {
            let mut names = input.paths.iter().map(|path| path.display().to_string());
            matches!(source, Source::Stdin) || names.any(|name| name == source.name())
        };
        sources.retain(|source| is_named(source) || !own.iter().any(|own| source.is(own)));
    }
    Ok(sources)
}

/// An output that is no run, and takes the lines of `format`.
pub fn rows_output(
    outputs: &mut Outputs<'_>,
    path: Option<&Path>,
    format: Format,
) -> Result<Destination> {
    let out = outputs.rows(path)?;
    if format.packing().is_some() {
        signals::let_it_pack(&out);
    }
    out.packing(format)
}

/// Tells how to overrule a refusal.
pub fn with_a_way_round(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Refusal::Unfinished(_)) => {
            anyhow!("{error}; give --resume to continue it, or --force to start again")
        }
        Some(Refusal::CannotResume { .. }) => {
            anyhow!("{error}; give --force instead of --resume to start again")
        }
        None => error,
    }
}

pub struct Pipeline<'a> {
    pub feed: RecordFeed,
    pub console: &'a Console,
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
        let listener = Box::new(Arc::clone(console));
        let mut reader = Reader::new(sources.to_vec(), input.options(), listener);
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
            run::write_rows(job, self.feed, sink, capacity, self.console.token(), watch)
        })?;
        self.console.clear();
        Ok(finished)
    }
}
