//! `verify`: a verdict on every answer, or a line for each group of them.

mod columns;
mod groups;
mod job;
mod key;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

pub use self::job::Extract;
use self::{
    columns::VerifyColumn,
    groups::Groups,
    job::{Answers, VerifyJob},
    key::{Join, Submissions},
};
use super::{
    Completion, Finished, Format, Input, LimitOptions, Output, ReadOptions, Session, names,
    options::{check_apart, columns_help},
    pipeline::{Pipeline, RowSettings},
    session::Machine,
    width_of,
};
use crate::{
    analysis::{Extras, GradeTally, Grader},
    board::{Cost, Notation},
    input::InputColumns,
    output::{Column, Encoder, RowWriter, Selection},
    report::{leaderboard, summarise_grades, summarise_inputs},
};

/// The options of [`verify`].
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Answers", about = None, long_about = None)]
pub struct VerifyOptions {
    /// The column of paths [default: moves]
    #[arg(long, value_name = "COLUMN")]
    pub moves_column: Option<String>,
    /// The column of claimed lengths
    #[arg(long, value_name = "COLUMN")]
    pub length_column: Option<String>,
    /// The path to grade, for --board
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub moves: Option<String>,
    /// How the paths are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = names::notations())]
    pub notation: Notation,
    /// Find the path in prose: auto, strict (only a tag or a box), or a regular expression
    #[arg(long, value_name = "RULE")]
    pub extract: Option<Extract>,
    /// Take the boards from this file, and grade every input on all of them
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// The column that joins an answer to the key's board [default: by order]
    #[arg(long, value_name = "COLUMN")]
    pub on: Option<String>,
    /// What moving tile t costs: 1 (unit), t (heavy), 1/t (inverse) or √t (sqrt). Under mtm, sliding a whole line costs 1
    #[arg(long, value_name = "NAME", value_parser = names::costs())]
    pub cost: Option<Cost>,
    /// Trust this column for the shortest lengths, or cheapest costs
    #[arg(long, value_name = "COLUMN")]
    pub known: Option<String>,
    /// Work out shortest lengths beyond 16 cells too
    #[arg(long)]
    pub optimal: bool,
    /// The limits on the searches for the shortest lengths.
    #[command(flatten)]
    pub limits: LimitOptions,
    /// The columns to write. Start with + to keep the defaults too
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = columns_help::<VerifyColumn>(), help_heading = "Output")]
    pub columns: Vec<String>,
    /// Write a row for each board along the answer's path, with its step
    #[arg(long, help_heading = "Output")]
    pub each_state: bool,
    /// Write a summary line for each value of these columns, in place of the rows
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "Output"
    )]
    pub by: Vec<String>,
}

/// Grades the answer in every record of the input.
pub fn verify(
    options: &VerifyOptions,
    mut input: Input,
    output: &Output,
    session: &Session,
) -> Result<Finished> {
    options.check(&input, output)?;
    input.options.has_answers = true;
    let is_grouped = !options.by.is_empty();
    let format = output.format(match is_grouped {
        true => Format::OF_FIGURES,
        false => Format::OF_RESULTS,
    })?;
    let cost = options.cost.unwrap_or_default();
    let limits = &options.limits.machine;
    let Machine { capacity, store } = session.machine(limits, 1)?;
    let builder = options.limits.builder().cost(cost).timed(false);
    let mut grader = Grader::new(builder, cost, options.optimal, &store)?;

    let (input, answer_input) = options.inputs(input);
    let Some(mut pipeline) = Pipeline::open(&input, None, output.force, limits, session)? else {
        return Ok(Completion::Failed.into());
    };
    let first_input = pipeline.first_input();
    let known = options.known.as_ref().filter(|_| first_input.is_some());
    let known = known.map(|name| pipeline.columns.find(name).context("--known"));
    let known = known.transpose()?;
    let mut submissions = None;
    let answers = match (answer_input, first_input) {
        (None, None) => Answers::default(),
        (None, Some(name)) => options.answers(&input, &name, &pipeline.columns)?,
        (Some(_), None) => bail!("--key has no boards"),
        (Some(input), Some(_)) => {
            let join = Join::new(options.on.as_deref(), &pipeline.columns)?;
            let memory = session.memory(limits);
            let read = Submissions::read(&input, join, memory, &store.budget, session)?;
            let read = &*submissions.insert(read);
            for name in &options.by {
                if let (Err(_), Ok(name)) = (pipeline.columns.find(name), read.columns.find(name)) {
                    read.check_is_constant(&name)?;
                }
            }
            pipeline.join(&read.sources, &read.columns, read.findings.failures);
            match read.firsts.iter().flatten().next() {
                Some(first) => options.answers(&input, &read.names[first.input], &read.columns)?,
                None => Answers::default(),
            }
        }
    };
    let defaults = options.default_columns();
    let mut table_out = None;
    let writer = if is_grouped {
        // One groups by what the input says, so its columns come before ours of the same name.
        let by = Selection::new(&defaults, &pipeline.columns.0, &[], &options.by, |_| true)?;
        let encoder = Encoder::for_memory(by.output_columns(cost, pipeline.shape));
        table_out = Some(pipeline.outputs.open(output, format)?);
        by.writer(encoder)
    } else {
        pipeline.open_rows(RowSettings {
            asked: &options.columns,
            cost,
            ..RowSettings::new(output, format, defaults)
        })?
    };
    let by = writer.encoder.columns().to_vec();
    grader.extras = options.extras(&writer);
    let job = VerifyJob {
        grader,
        answers: Answers { known, ..answers },
        submissions: submissions.as_ref(),
        each_state: options.each_state,
        writer,
        budget_for_groups: is_grouped.then_some(&store.budget),
    };
    let mut done = pipeline.run(job, capacity)?;

    let reporter = &*session.reporter;
    if let Some(mut out) = table_out {
        let groups = done.workers.iter_mut().filter_map(|it| it.groups.take());
        let table = leaderboard(&by, Groups::combine(groups)?);
        let width = width_of(&out, usize::MAX);
        table.write(&mut out, width)?;
        let unwritten = table.notes.iter().filter(|_| !out.format().is_for_people());
        unwritten.for_each(|note| reporter.note(note));
        done.batches = done.completion.finish(out, session)?;
    }
    if let Some(submissions) = submissions {
        submissions.ungraded().inspect(|it| reporter.warn(it));
        done.findings.notes.extend(submissions.findings.notes);
        done.findings.hints.extend(submissions.findings.hints);
    }
    summarise_inputs(&done.findings, reporter);
    let tally = GradeTally::sum(done.workers.iter().map(|worker| &worker.tally));
    summarise_grades(&tally, cost, done.elapsed, reporter);
    if options.extract.is_none() && tally.are_mostly_unreadable() {
        reporter.hint("if the answers stand in prose, give --extract auto");
    }
    Ok(done.completion.with(done.batches))
}

impl VerifyOptions {
    fn check(&self, input: &Input, output: &Output) -> Result<()> {
        let a_file = ("a file", !input.paths.is_empty());
        let moves_column = ("--moves-column", self.moves_column.is_some());
        let board = ("--board", !input.boards.is_empty());
        let columns = ("--columns", !self.columns.is_empty());
        let each_state = ("--each-state", self.each_state);
        check_apart(("--moves", self.moves.is_some()), &[a_file, moves_column])?;
        ensure!(self.moves.is_none() || board.1, "--moves needs --board");
        check_apart(("--by", !self.by.is_empty()), &[columns, each_state])?;
        check_apart(("--key", self.key.is_some()), &[board])?;
        ensure!(self.on.is_none() || self.key.is_some(), "--on needs --key");
        let has_a_plus = self.by.first().is_some_and(|it| it.trim().starts_with('+'));
        ensure!(!has_a_plus, "--by takes the names of columns, with no +");
        if let Some(format) = output.format.filter(|it| !Format::OF_RESULTS.contains(it)) {
            ensure!(!self.by.is_empty(), "--format {format} needs --by");
        }
        Ok(())
    }

    /// The input that has the boards, and the one that has the answers if that is another. The
    /// options of the reader then describe the key.
    fn inputs(&self, input: Input) -> (Input, Option<Input>) {
        let Some(key) = &self.key else {
            return (input, None);
        };
        let column = self.moves_column.as_ref().or(self.length_column.as_ref());
        let options = ReadOptions {
            answer_column: Some(column.map_or("moves", |it| it).into()),
            ..ReadOptions::default()
        };
        let key = Input {
            paths: vec![key.clone()],
            options: input.options,
            ..Input::default()
        };
        (key, Some(Input { options, ..input }))
    }

    fn default_columns(&self) -> Vec<VerifyColumn> {
        use VerifyColumn::*;
        let mut columns = VerifyColumn::defaults();
        let further: [(bool, &[_]); 4] = [
            (self.extract.is_some(), &[extracted, extracted_by]),
            (self.each_state, &[step, distance_left, progress]),
            (self.cost.is_some(), &[path_cost, optimal_cost]),
            (self.key.is_some(), &[source]),
        ];
        columns.extend(further.into_iter().filter(|it| it.0).flat_map(|it| it.1));
        columns
    }

    /// What the grader works out only for the columns that need it.
    fn extras(&self, writer: &RowWriter<VerifyColumn>) -> Extras {
        use VerifyColumn::*;
        let has_any = |columns: &[_]| columns.iter().any(|&column| writer.has(column));
        Extras {
            distance_left: !self.by.is_empty() || has_any(&[distance_left, progress]),
            reference: has_any(&[lower_bound, reference_length, reference_cost]),
        }
    }

    /// Finds the columns that hold the answers. `first_input` is for a message.
    fn answers(&self, input: &Input, first_input: &str, columns: &InputColumns) -> Result<Answers> {
        let named = |given: &Option<String>, flag| {
            let find = |given| columns.find(given).context(flag);
            given.as_deref().map(find).transpose()
        };
        let mut moves = named(&self.moves_column, "--moves-column")?;
        let length = named(&self.length_column, "--length-column")?;
        if moves.is_none() && self.moves.is_none() && (length.is_none() || self.extract.is_some()) {
            let flags = match input.boards.is_empty() {
                true => "--moves-column or --length-column",
                false => "--moves",
            };
            let advice = || format!("{first_input}: give {flags}");
            moves = Some(match &columns.0[..] {
                [only] if only.name == "input_1" => only.name.clone(),
                _ => columns.find("moves").with_context(advice)?,
            });
        }
        let cost = self.cost.unwrap_or_default();
        ensure!(
            moves.is_some() || self.moves.is_some() || cost == Cost::Unit,
            "a length alone cannot be graded under --cost {cost}; give --moves-column too"
        );
        Ok(Answers {
            moves,
            length,
            status: columns.find("status").ok(),
            known: None,
            given: self.moves.as_deref().map(|moves| moves.trim().into()),
            notation: self.notation,
            extract: self.extract.clone(),
        })
    }
}
