//! `tilesolve solve`: a row for every board.

mod identity;

use std::{
    path::Path,
    sync::{Arc, Once},
};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use same_file::Handle;

use super::{
    Ending, invocation,
    options::{self, InputFlags, LimitFlags, MethodFlags, OutputFile},
    pipeline::{self, Pipeline},
};
use crate::{
    analysis::OutcomeTally,
    board::Notation,
    cli::{
        console::Console,
        figures::counted,
        report::{summarise_inputs, summarise_outcomes},
        signals,
    },
    read::{Source, advice},
    run::{
        Finished, Identity, RecordFeed, Refusal, RowSink, RunFile, RunRecord, RunStart, Shard,
        SolveJob, SolveWorker,
    },
    write::{
        Carried, Column, Destination, Format, RowWriter, SolveColumn, check_is_not_an_input,
        is_terminal,
    },
};

const EXAMPLES: &str = "\
Examples:
  tilesolve solve --board '8 6 7/2 5 4/3 0 1'
  tilesolve solve boards.csv --goal first -o results.csv --resume
  tilesolve solve millions.txt.gz -a lookup --columns board,path_length,best_moves";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFile,
    /// The default follows the name given to -o, else csv
    #[arg(long)]
    format: Option<Format>,
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = columns_help())]
    columns: Option<Vec<String>>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations())]
    notation: Notation,
    /// Write rows as they finish, not in input order
    #[arg(long)]
    unordered: bool,
    /// Continue the run that -o holds, or start it
    #[arg(long, help_heading = "Long runs")]
    resume: bool,
    /// Solve every Nth row, starting after the first I
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Overwrite an unfinished run
    #[arg(long, conflicts_with = "resume", help_heading = "Long runs")]
    force: bool,
}

fn columns_help() -> String {
    let names: Vec<&str> = SolveColumn::names().collect();
    format!(
        "Exactly these: any of the input's own, and {}",
        names.join(", ")
    )
}

impl Solve {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let (capacity, store) = self.limits.machine.share(console);
        let asked = self.asked_columns();
        let is_timed =
            (asked.as_ref()).is_none_or(|names| names.iter().any(|name| name == "time_ns"));
        let builder = self
            .limits
            .builder()
            .goal(self.input.goal()?)
            .timed(is_timed);
        let solver = self.method.apply(builder).build_on(store)?;

        let path = self.output.path()?;
        let recorded = path.filter(|path| RunFile::suits(path));
        ensure!(
            recorded.is_some() || !self.resume,
            "--resume needs -o with a regular file"
        );
        let sources = self.sources(path)?;
        if recorded.is_some() {
            signals::advise(format!("to go on, run: {}", invocation::resume_command()));
        }
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, self.shard(), console)
        else {
            return Ok(Ending::Failed);
        };

        ensure!(
            asked.as_ref().is_none_or(|names| !names.is_empty()),
            "--columns names no column"
        );
        let carried = Carried::all_of(pipeline.feed.reader.first_origin().as_deref());
        let format = self.output.format(self.format);
        let writer = RowWriter::new(asked.as_deref(), &carried.names, format, is_terminal(path))?;
        let header = writer.header();
        let (run_file, sink) = if let Some(path) = recorded {
            let identity = self.identity(&solver, writer.names(), &sources);
            let keeps_record = self.resume || self.shard.is_some();
            let file = RunFile::lock(path, header, !self.unordered, keeps_record)?;
            match self.start(&file, identity, &mut pipeline.feed, console)? {
                RunStart::Ready(sink) => (Some(file), *sink),
                RunStart::AlreadyFinished { has_trouble } => {
                    console.note(&format!("{} is already finished", path.display()));
                    return Ok(Ending::with_trouble(has_trouble));
                }
            }
        } else {
            let out = Destination::open(path, &sources, console)?;
            (None, RowSink::new(out, header, !self.unordered))
        };

        let job = SolveJob {
            solver,
            notation: self.notation,
            writer,
            carried,
            carries_all: asked.is_none(),
            explain: advice,
            observer: console.clone(),
            warned: Once::new(),
        };
        let kept = sink.rows();
        let finished = pipeline.run(job, sink, capacity)?;
        if let Some(file) = run_file {
            file.finish(&finished)?;
        }
        self.summarise(&finished, kept, console);
        Ok(Ending::of(&finished))
    }

    fn asked_columns(&self) -> Option<Vec<String>> {
        let names = self.columns.as_ref()?;
        Some(names.iter().map(|name| name.trim().into()).collect())
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// Starts or resumes the run, and tells how to overrule a refusal.
    fn start(
        &self,
        file: &RunFile,
        identity: Identity,
        feed: &mut RecordFeed,
        console: &Console,
    ) -> Result<RunStart> {
        let start = if self.resume {
            file.resume(identity, feed, console)
        } else {
            file.start(identity, feed, self.force, console)
        };
        start.map_err(|error| match error.downcast_ref() {
            Some(Refusal::Unfinished(_)) => {
                anyhow!("{error}; give --resume to continue it, or --force to start again")
            }
            Some(Refusal::CannotResume { .. }) => {
                anyhow!("{error}; give --force instead of --resume to start again")
            }
            None => error,
        })
    }

    /// `kept` counts the rows of an earlier run.
    fn summarise(&self, finished: &Finished<SolveWorker>, kept: u64, console: &Console) {
        /// So many boards pay for the table.
        const WORTH_A_LOOKUP: u64 = 100_000;
        summarise_inputs(&finished.findings, console);
        if kept > 0 {
            console.note(&format!(
                "kept {} from the earlier run",
                counted(kept, "row")
            ));
        }
        let tally = OutcomeTally::sum(finished.workers.iter().map(|worker| &worker.tally));
        summarise_outcomes(&tally, finished.elapsed, console);
        let chose_a_method = self.method.algorithm.is_some() || self.method.heuristic.is_some();
        if !chose_a_method && tally.small_boards >= WORTH_A_LOOKUP {
            console
                .hint("-a lookup answers boards of up to 12 cells from a table, many times faster");
        }
    }

    /// The inputs, none of which may be the output or its record.
    fn sources(&self, output: Option<&Path>) -> Result<Vec<Source>> {
        let mut sources = pipeline::sources(&self.input, "solve")?;
        if let Some(output) = output {
            let record = RunRecord::path_for(output);
            // A run whose output lies in an input folder must find the same inputs when it is resumed.
            let is_named = |source: &Source| {
                self.input
                    .paths
                    .iter()
                    .any(|path| path.display().to_string() == source.name())
            };
            if output.is_file() && matches!(RunRecord::load(output, u64::MAX), Ok(Some(_))) {
                let own: Vec<Handle> = [output, &record]
                    .into_iter()
                    .flat_map(Handle::from_path)
                    .collect();
                sources.retain(|source| {
                    is_named(source)
                        || matches!(source, Source::Stdin)
                        || !own.iter().any(|own| source.is(own))
                });
            }
            if check_is_not_an_input(Some(&record), &sources).is_err() {
                bail!(
                    "the run record would overwrite the input {}; choose another output",
                    record.display()
                );
            }
        }
        check_is_not_an_input(output, &sources)?;
        Ok(sources)
    }
}
