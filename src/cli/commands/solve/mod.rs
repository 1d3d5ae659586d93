//! `tilesolve solve`: a row for every board.

mod job;
mod settings;

use std::{path::Path, sync::Arc};

use anyhow::{Result, bail, ensure};
use clap::Args;
use same_file::Handle;

use self::job::SolveJob;
use super::{
    Ending,
    options::{self, Limits, Method, OutputFile},
};
use crate::{
    batch::{self, Fingerprint, Identity, Opening, RunFile, RunRecord, Shard, Sink},
    board::Notation,
    cli::{
        console::Console,
        figures::counted,
        report::{Tally, summarise_inputs},
        signals,
    },
    read::{InputOptions, Source},
    write::{COLUMNS, Carried, Columns, Destination, Format, check_is_not_an_input, is_terminal},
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
    input: InputOptions,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    limits: Limits,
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
    format!(
        "Exactly these: any of the input's own, and {}",
        COLUMNS
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl Solve {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let (capacity, store) = self.limits.machine.share(console);
        let asks_for = |column| {
            self.columns
                .as_ref()
                .map(|names| names.iter().any(|name| name.trim() == column))
        };
        let goal = self.input.goal()?;
        let is_timed = asks_for("time_ns") != Some(false);
        let builder = self.limits.builder().goal(goal.clone()).timed(is_timed);
        let solver = self.method.apply(builder).build_on(store)?;

        let path = self.output.path()?;
        let recorded = path.filter(|path| RunFile::suits(path));
        ensure!(
            recorded.is_some() || !self.resume,
            "--resume needs -o with a regular file"
        );
        let sources = self.sources(path)?;
        if recorded.is_some() {
            signals::advise(format!("to go on, run: {}", settings::resume_command()));
        }
        let Some(mut feed) = options::feed(&sources, &self.input, console) else {
            return Ok(Ending::Failed);
        };
        feed.shard = self.shard.unwrap_or(Shard::WHOLE);

        let (carried, format) = (
            Carried::all_of(feed.reader.first_origin().as_deref()),
            self.output.format(self.format),
        );
        let asked: Option<Vec<String>> = self
            .columns
            .as_ref()
            .map(|names| names.iter().map(|name| name.trim().into()).collect());
        let columns = Columns::new(asked.as_deref(), &carried.names, format, is_terminal(path))?;
        let (header, is_ordered) = (columns.writer.header(), !self.unordered);
        let (run_file, sink, kept) = if let Some(path) = recorded {
            let identity = Identity {
                settings: self.settings(&goal),
                format,
                columns: columns.writer.names().to_vec(),
                inputs: sources.iter().map(Fingerprint::of).collect(),
                shard: feed.shard,
            };
            let file = RunFile::lock(
                path,
                header,
                is_ordered,
                self.resume || self.shard.is_some(),
            )?;
            let opening = match self.resume {
                true => file.resume(identity, &mut feed, console)?,
                false => file.start(identity, &mut feed, self.force, console)?,
            };
            match opening {
                Opening::Ready(sink, kept) => (Some(file), *sink, kept),
                Opening::AlreadyFinished { has_trouble } => {
                    console.note(&format!("{} is already finished", path.display()));
                    return Ok(Ending::with_trouble(has_trouble));
                }
            }
        } else {
            (
                None,
                Sink::new(
                    Destination::open(path, &sources, console)?,
                    header,
                    is_ordered,
                ),
                0,
            )
        };

        let job = Arc::new(SolveJob::new(
            solver,
            goal,
            self.notation,
            columns,
            carried,
            asked.is_none(),
            console,
        ));
        let finished = batch::run(Arc::clone(&job), feed, sink, capacity, console)?;
        run_file.map_or(Ok(()), |file| file.finish(&finished))?;

        let tally = Tally::sum(finished.workers.iter().map(|worker| &worker.tally));
        summarise_inputs(&finished.findings, console);
        if kept > 0 {
            console.note(&format!(
                "kept {} from the earlier run",
                counted(kept, "row")
            ));
        }
        tally.summarise(finished.elapsed, console);
        if self.method.algorithm.is_none()
            && self.method.heuristic.is_none()
            && tally.would_gain_from_lookup()
        {
            console
                .hint("-a lookup answers boards of up to 12 cells from a table, many times faster");
        }
        Ok(Ending::of(&finished))
    }

    /// The inputs, none of which may be the output or its record.
    fn sources(&self, output: Option<&Path>) -> Result<Vec<Source>> {
        let mut sources = options::sources(&self.input, "solve")?;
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
