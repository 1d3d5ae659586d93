//! `solve`: a row for every board.

mod columns;
mod job;
mod trace;

use std::{
    path::PathBuf,
    sync::{Arc, Once},
};

use anyhow::{Result, ensure};
use clap::Args;

pub(super) use self::{
    columns::{SolveColumn, SolveRow},
    job::count,
};
use self::{job::SolveJob, trace::TraceFile};
use super::{
    Completion, Destination, Finished, Format, Input, LimitOptions, MethodOptions, Output, Session,
    Shard, names,
    options::{check_apart, check_range, columns_help},
    parse,
    pipeline::{Done, Pipeline, RecordSettings, RowSettings},
};
use crate::{
    analysis::{Method, OutcomeTally},
    board::{Cost, Notation},
    journal::RunRecord,
    output::{Column, Selection},
    report::{figures::counted, summarise_inputs, summarise_outcomes},
    reporter::Reporter,
    solver::{Algorithm, Solver, SolverBuilder, Takes, TieBreak, Watch},
};

/// The options of [`solve`].
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct SolveOptions {
    /// The search.
    #[command(flatten)]
    pub method: MethodOptions,
    /// Its limits.
    #[command(flatten)]
    pub limits: LimitOptions,
    /// The columns to write. Start with + to keep the defaults too
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = columns_help::<SolveColumn>(), help_heading = "Output")]
    pub columns: Vec<String>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = names::notations(), help_heading = "Output")]
    pub notation: Notation,
    /// Write a row for each board along the path, with its step
    #[arg(long, help_heading = "Output")]
    pub each_state: bool,
    /// Write a row for each shortest path: all, or the first N. It implies --optimal
    #[arg(long, value_name = "all|N", value_parser = parse::solutions, help_heading = "Output")]
    pub solutions: Option<u64>,
    /// Write rows as they finish, not in input order
    #[arg(long, help_heading = "Output")]
    pub unordered: bool,
    /// Write a row for each expansion to this file [default algorithm: astar]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub trace: Option<PathBuf>,
    /// Continue an interrupted run on the -o file, or start one
    #[arg(long, help_heading = "Long runs")]
    pub resume: bool,
    /// Solve part I of N, counted from 0: every Nth row, starting after the first I
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    pub shard: Option<Shard>,
}

/// Solves every board of the input, and writes a row for each. A bad board is an `invalid` row.
pub fn solve(
    options: &SolveOptions,
    input: Input,
    output: &Output,
    session: &Session,
) -> Result<Finished> {
    // The options are checked before any file is touched.
    options.check(output)?;
    let format = output.format(Format::OF_RESULTS)?;
    let mut machine = session.machine(&options.limits.machine, 1)?;
    let builder = options.builder()?.goal(input.goal());
    let mut solver = builder.clone().build_on(Arc::clone(&machine.store))?;

    let limits = &options.limits.machine;
    let Some(mut pipeline) = Pipeline::open(&input, Some(output), output.force, limits, session)?
    else {
        return Ok(Completion::Failed.into());
    };
    let mut trace = None;
    if let Some(path) = &options.trace {
        let file = trace.insert(Arc::new(TraceFile::open(path, &mut pipeline.outputs)?));
        let tracer = Some(Arc::clone(file) as _);
        solver = builder.watch(Watch { tracer }).build_on(machine.store)?;
        // One board's expansions must not mix with another's.
        machine.capacity.threads = 1;
    }
    let settings = RowSettings {
        output,
        format,
        first: options.default_columns(),
        last: Vec::from_iter(options.method.cost.map(|_| SolveColumn::path_cost)),
        asked: &options.columns,
        cost: options.method.cost.unwrap_or_default(),
        shard: options.shard.unwrap_or_default(),
        is_ordered: !options.unordered,
        record: output.file().map(|_| RecordSettings {
            options: options.identity(&solver, &input),
            resume: options.resume,
            is_kept: options.resume || options.shard.is_some(),
            threads: solver.threads(),
        }),
    };
    let writer = pipeline.open_rows(settings)?;
    if let Some((completion, path)) = pipeline.earlier_completion.zip(output.path()) {
        (session.reporter).note(&format!("{} is already finished", path.display()));
        return Ok(completion.into());
    }

    if let Some(path) = output.path().filter(|_| options.resume)
        && RunRecord::load(path)?.is_some_and(|it| it.identity.began_under_lifo())
    {
        solver.keep_tie_break(TieBreak::Lifo);
    }
    let method = Method::of(&solver);
    if options.method.algorithm == Some(Algorithm::Beam) && method.ignores_its_cost() {
        (session.reporter)
            .hint("the beam's own guide counts only moves; with --heuristic it follows the cost");
    }

    let job = SolveJob {
        method,
        solver,
        trace: trace.clone(),
        notation: options.notation,
        each_state: options.each_state,
        solutions: options.solutions,
        writer,
        reporter: Arc::clone(&session.reporter),
        warned: Once::new(),
    };
    let done = pipeline.run(job, machine.capacity)?;
    if let Some(trace) = trace {
        trace.finish(done.completion, session)?;
    }
    options.summarise(&done, &*session.reporter);
    Ok(done.completion.with(done.batches))
}

impl SolveOptions {
    fn check(&self, output: &Output) -> Result<()> {
        let cost = ("--cost", self.method.cost.is_some());
        let other_cost = ("--cost", self.method.cost.unwrap_or_default() != Cost::Unit);
        let solutions = ("--solutions", self.solutions.is_some());
        check_apart(("--each-state", self.each_state), &[cost, solutions])?;
        check_apart(solutions, &[other_cost])?;
        check_range("--solutions", self.solutions, 1..=u64::MAX)?;
        let others = [("--trace", self.trace.is_some()), ("--force", output.force)];
        check_apart(("--resume", self.resume), &others)?;
        ensure!(
            !self.resume || output.file().is_some(),
            "--resume needs -o with a regular file"
        );
        let traces_to_stdout = self
            .trace
            .as_deref()
            .map(Output::at)
            .map(|it| it.destination)
            == Some(Destination::Stdout);
        ensure!(
            !(traces_to_stdout && output.destination == Destination::Stdout),
            "--trace - takes standard output, so the rows need -o"
        );
        let can_merge_by = |column| self.shard.is_none() || self.asks_for(column);
        ensure!(
            !self.each_state || can_merge_by(SolveColumn::step),
            "--each-state with --shard needs the column step, by which merge tells the paths apart"
        );
        ensure!(
            self.solutions.is_none() || can_merge_by(SolveColumn::solution),
            "--solutions with --shard needs the column solution, by which merge tells the boards apart"
        );
        Ok(())
    }

    fn asks_for(&self, column: SolveColumn) -> bool {
        let is_a_default = self.default_columns().contains(&column);
        Selection::asks_for(&self.columns, column, is_a_default)
    }

    /// Those that come before the input's own.
    fn default_columns(&self) -> Vec<SolveColumn> {
        let mut columns = SolveColumn::defaults();
        columns.extend(self.each_state.then_some(SolveColumn::step));
        columns.extend(self.solutions.map(|_| SolveColumn::solution));
        columns
    }

    /// A solver reads the clock and watches its searches only for the columns that need it.
    fn builder(&self) -> Result<SolverBuilder> {
        use SolveColumn::{initial_h, iteration_nodes, max_depth, max_frontier, time_ns};
        let mut builder = (self.method.apply(self.limits.builder()))
            .optimal(self.method.optimal || self.solutions.is_some())
            .timed(self.asks_for(time_ns))
            .one_heuristic(self.asks_for(initial_h) || self.asks_for(iteration_nodes));
        if self.asks_for(max_frontier) || self.asks_for(max_depth) {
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
        Ok(builder)
    }

    /// What makes two runs the same run. Run records store these names and spellings.
    fn identity(&self, solver: &Solver, input: &Input) -> Vec<(&'static str, String)> {
        // No `..` here: a new option must not compile until it has been thought about.
        let Self {
            notation,
            each_state,
            solutions,
            unordered,
            // The solver has checked these into its own settings.
            method: _,
            limits: _,
            // The record has these as they were resolved.
            columns: _,
            shard: _,
            // These change no row.
            trace: _,
            resume: _,
        } = self;
        let mut settings = [solver.settings(), input.options.settings()].concat();
        settings.extend((*notation != Notation::Blank).then(|| ("notation", notation.to_string())));
        settings.extend(each_state.then(|| ("each-state", String::new())));
        settings.extend(solutions.map(|most| match most {
            u64::MAX => ("solutions", "all".into()),
            _ => ("solutions", most.to_string()),
        }));
        settings.extend(unordered.then(|| ("unordered", String::new())));
        settings
    }

    fn summarise(&self, done: &Done<job::SolveWorker>, reporter: &dyn Reporter) {
        /// So many boards pay for the table.
        const WORTH_A_LOOKUP: u64 = 100_000;
        summarise_inputs(&done.findings, reporter);
        if done.kept > 0 {
            reporter.note(&format!(
                "kept {} from the earlier run",
                counted(done.kept, "row")
            ));
        }
        let tally = OutcomeTally::sum(done.workers.iter().map(|worker| &worker.tally));
        summarise_outcomes(&tally, done.elapsed, reporter);
        let chose_a_method = self.method.algorithm.is_some() || self.method.heuristic.is_some();
        // Under other costs, a lookup serves fewer boards.
        let counts_moves = tally.mean_cost().is_none();
        if !chose_a_method && counts_moves && tally.small_boards >= WORTH_A_LOOKUP {
            reporter
                .hint("-a lookup answers boards of up to 12 cells from a table, many times faster");
        }
    }
}
