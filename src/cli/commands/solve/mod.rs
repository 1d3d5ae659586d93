//! `tilesolve solve`: a row for every board.

mod identity;

use std::{
    path::PathBuf,
    sync::{Arc, Once},
};

use anyhow::{Result, ensure};
use clap::Args;

use super::{
    Ending, invocation,
    options::{self, InputFlags, LimitFlags, MethodFlags, OutputFile},
    pipeline::{self, Pipeline, with_a_way_round},
};
use crate::{
    analysis::{Method, OutcomeTally},
    board::{Notation, Shape},
    cli::{
        console::Console,
        figures::counted,
        report::{summarise_inputs, summarise_outcomes},
        signals,
    },
    input::advice,
    observer::Observer,
    output::{AskedColumns, Carried, Defaults, Format, RowWriter, SolveColumn, paths::is_own_file},
    run::{
        Finished, RowSink, RunFile, RunOptions, RunStart, Shard, SolveJob, SolveWorker, TraceFile,
    },
    solver::{Algorithm, SolverBuilder, Takes, Watch},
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
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = options::columns_help::<SolveColumn>())]
    columns: Option<Vec<String>>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations())]
    notation: Notation,
    /// A row for each board along the path, with its step
    #[arg(long, conflicts_with = "cost")]
    each_state: bool,
    /// Write rows as they finish, not in input order
    #[arg(long)]
    unordered: bool,
    /// Write a CSV row for each expansion of a plain search [default algorithm: astar]
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    trace: Option<PathBuf>,
    /// Continue the run that -o holds, or start it
    #[arg(long, conflicts_with = "force", help_heading = "Long runs")]
    resume: bool,
    /// Solve every Nth row, starting after the first I
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    shard: Option<Shard>,
}

impl Solve {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let (mut capacity, store) = self.limits.machine.share(console);
        let asked = AskedColumns::new(self.columns.as_deref());
        let builder = self.builder(&asked)?;
        // The options are checked before any file is touched.
        let mut solver = builder.clone().build_on(Arc::clone(&store))?;

        let (format, path) = self.output.rows(self.format, console)?;
        let recorded = path.filter(|path| is_own_file(path));
        ensure!(
            recorded.is_some() || !self.resume,
            "--resume needs -o with a regular file"
        );
        let sources = pipeline::sources_beside_a_run(&self.input, "solve", path, console)?;
        if recorded.is_some() {
            signals::advise(format!("to go on, run: {}", invocation::resume_command()));
        }
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, self.shard(), console)
        else {
            return Ok(Ending::Failed);
        };

        let reader = &mut pipeline.feed.reader;
        let columns = reader.columns();
        let carried = Carried::with_asked(&columns, &asked);
        let cells = reader.first_shape().unwrap_or(Shape::EIGHT_PUZZLE).cells();
        let writer_for = |is_terminal| {
            let writer = self.writer(&asked, &carried.names, format, is_terminal)?;
            anyhow::Ok(writer.spreading_tiles(cells))
        };
        let mut outputs = self.output.among(&sources, console);
        let mut trace = None;
        if let Some(named) = self.trace.as_deref() {
            let trace_path = Some(named).filter(|path| path.as_os_str() != "-");
            ensure!(
                trace_path.or(path).is_some(),
                "--trace - takes standard output, so the rows need -o"
            );
            let file = trace.insert(Arc::new(TraceFile::new(outputs.rows(trace_path)?)));
            let tracer = Some(Arc::clone(file) as _);
            solver = builder.watch(Watch { tracer }).build_on(store)?;
            // One board's rows must not mix with another's.
            capacity.threads = 1;
        }
        let (writer, run_file, sink) = if let Some(path) = recorded {
            let writer = writer_for(false)?;
            let identity = self.identity(&solver, writer.names(), &sources);
            let file = RunFile::lock(
                &mut outputs,
                path,
                self.run_options(format, writer.header()),
            )?;
            let start = file.begin(identity, &mut pipeline.feed, &**console);
            match start.map_err(with_a_way_round)? {
                RunStart::Ready(sink) => (writer, Some(file), *sink),
                RunStart::AlreadyFinished { has_trouble } => {
                    console.note(&format!("{} is already finished", path.display()));
                    return Ok(Ending::with_trouble(has_trouble));
                }
            }
        } else {
            let out = pipeline::rows_output(&mut outputs, path, format)?;
            let writer = writer_for(out.is_terminal())?;
            let sink = RowSink::new(out, writer.header(), !self.unordered);
            (writer, None, sink)
        };

        let job = SolveJob {
            method: Method::of(&solver),
            solver,
            trace: trace.clone(),
            notation: self.notation,
            each_state: self.each_state,
            tile_columns: writer.spreads_tiles().then_some(cells),
            writer,
            carried,
            carries_all: asked.has_defaults(),
            explain: advice,
            observer: console.clone(),
            warned: Once::new(),
        };
        let kept = sink.rows();
        let finished = pipeline.run(job, sink, capacity)?;
        if let Some(file) = run_file {
            file.finish(&finished)?;
        }
        if let Some(rows) = trace.map(|trace| trace.finish()).transpose()?.flatten() {
            console.warn(&format!(
                "the trace stops at its limit, after {}",
                counted(rows, "row")
            ));
        }
        self.summarise(&finished, kept, console);
        Ok(Ending::of(&finished))
    }

    /// A solver reads the clock and watches its searches only for the columns that need it.
    fn builder(&self, asked: &AskedColumns) -> Result<SolverBuilder> {
        let mut builder = self.limits.builder().goal(self.input.goal()?);
        builder = builder.timed(asked.has_defaults() || asked.names_the("time_ns"));
        if asked.names_the("max_frontier") || asked.names_the("max_depth") {
            builder = builder.watch(Watch::default());
        }
        if self.trace.is_some() {
            let algorithm = self.method.algorithm.unwrap_or(Algorithm::AStar);
            ensure!(
                algorithm.takes(Takes::Trace),
                "--trace follows only {}",
                Algorithm::taking(Takes::Trace)
            );
            builder = builder.algorithm(algorithm);
        }
        Ok(self.method.apply(builder))
    }

    fn writer(
        &self,
        asked: &AskedColumns,
        carried: &[String],
        format: Format,
        is_terminal: bool,
    ) -> Result<RowWriter<SolveColumn>> {
        let defaults = Defaults {
            extra: Vec::from_iter(self.each_state.then_some(SolveColumn::step)),
            has_carried: true,
            last: self.method.cost.map(|_| SolveColumn::path_cost),
        };
        let mut writer = RowWriter::new(defaults, asked, carried, format, is_terminal)?;
        writer.has_costs = self.method.cost.is_some();
        ensure!(
            !self.each_state || self.shard.is_none() || writer.has(SolveColumn::step),
            "--each-state with --shard needs the column step, by which merge tells the paths apart"
        );
        Ok(writer)
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn run_options(&self, format: Format, header: Vec<u8>) -> RunOptions {
        RunOptions {
            header,
            format,
            rows_per_place: (!self.each_state).then_some(1),
            is_ordered: !self.unordered,
            keeps_record: self.resume || self.shard.is_some(),
            resume: self.resume,
            force: self.output.force,
        }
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
        // Under other costs, a lookup serves fewer boards.
        let counts_moves = tally.mean_cost().is_none();
        if !chose_a_method && counts_moves && tally.small_boards >= WORTH_A_LOOKUP {
            console
                .hint("-a lookup answers boards of up to 12 cells from a table, many times faster");
        }
    }
}
