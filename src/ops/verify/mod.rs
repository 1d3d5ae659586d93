//! `verify`: a verdict on every answer, or a line for each group of them.

mod columns;
mod groups;
mod job;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;

pub use self::job::Extract;
use self::{
    columns::VerifyColumn,
    groups::Groups,
    job::{Answers, VerifyJob},
};
use super::{
    Completion, Finished, Format, Input, LimitOptions, Output, Session, Shard, names,
    options::{check_apart, columns_help},
    pipeline::{Pipeline, RowSettings},
};
use crate::{
    analysis::{Extras, GradeTally, Grader},
    board::{Cost, Notation},
    input::InputColumns,
    output::{Column, Encoder, RowWriter, Selection},
    report::{leaderboard, summarise_grades, summarise_inputs},
    solver::SolverBuilder,
    tables::Store,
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
    /// The answer for --board
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub moves: Option<String>,
    /// How the paths are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = names::notations())]
    pub notation: Notation,
    /// Find the path in prose: 'auto', or the last match of an expression
    #[arg(long, value_name = "auto|REGEX")]
    pub extract: Option<Extract>,
    /// What moving tile t costs: 1, t, 1/t, its square root; or 1 for a whole line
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
    /// Exactly these columns, or after a + the default ones and these
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = columns_help::<VerifyColumn>(), help_heading = "Output")]
    pub columns: Vec<String>,
    /// In place of the rows, a line for each value of these columns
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
    let format = output.format(if is_grouped {
        Format::OF_FIGURES
    } else {
        Format::OF_ROWS
    })?;
    let cost = options.cost.unwrap_or_default();
    let machine = session.machine(&options.limits.machine, 1)?;
    let mut grader = Grader::new(options.builder(), cost, options.optimal, &machine.store)?;

    let limits = &options.limits.machine;
    let Some(mut pipeline) =
        Pipeline::open(&input, Shard::WHOLE, (None, output.force), limits, session)?
    else {
        return Ok(Completion::Failed.into());
    };
    let answers = match pipeline.first_input() {
        Some(name) => options.answers(&input, &name, &pipeline.columns)?,
        None => Answers::default(),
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
        let settings = RowSettings {
            cost,
            ..RowSettings::new(output, format)
        };
        pipeline.open_rows(settings, |inputs, _| {
            Selection::new(&defaults, inputs, &[], &options.columns, |_| false)
        })?
    };
    let by = writer.encoder.columns().to_vec();
    grader.extras = options.extras(&writer, &machine.store)?;
    let job = VerifyJob {
        grader,
        answers,
        writer,
        budget_for_groups: is_grouped.then(|| Arc::clone(&machine.store.budget)),
    };
    let mut done = pipeline.run(job, machine.capacity)?;

    let reporter = &*session.reporter;
    if let Some(mut out) = table_out {
        let groups = done.workers.iter_mut().filter_map(|it| it.groups.take());
        let table = leaderboard(&by, Groups::combine(groups)?);
        table.write(&mut out, usize::MAX)?;
        let unwritten = table.notes.iter().filter(|_| !out.format().is_for_people());
        unwritten.for_each(|note| reporter.note(note));
        done.batches = done.completion.finish(out, session)?;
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
        let others = [
            ("a file", !input.paths.is_empty()),
            ("--moves-column", self.moves_column.is_some()),
        ];
        check_apart(("--moves", self.moves.is_some()), &others)?;
        ensure!(
            self.moves.is_none() || !input.boards.is_empty(),
            "--moves needs --board"
        );
        check_apart(
            ("--by", !self.by.is_empty()),
            &[("--columns", !self.columns.is_empty())],
        )?;
        ensure!(
            !self
                .by
                .first()
                .is_some_and(|name| name.trim().starts_with('+')),
            "--by takes the names of columns, with no +"
        );
        if let Some(format) = output.format.filter(|it| it.is_for_people()) {
            ensure!(!self.by.is_empty(), "--format {format} needs --by");
        }
        Ok(())
    }

    fn builder(&self) -> SolverBuilder {
        self.limits
            .builder()
            .cost(self.cost.unwrap_or_default())
            .timed(false)
    }

    fn default_columns(&self) -> Vec<VerifyColumn> {
        let mut columns = VerifyColumn::defaults();
        columns.extend(self.extract.as_ref().map(|_| VerifyColumn::extracted));
        if self.cost.is_some() {
            columns.extend([VerifyColumn::path_cost, VerifyColumn::optimal_cost]);
        }
        columns
    }

    /// What the grader works out only for the columns that need it.
    fn extras(&self, writer: &RowWriter<VerifyColumn>, store: &Arc<Store>) -> Result<Extras> {
        let of_a_reference = [
            VerifyColumn::lower_bound,
            VerifyColumn::reference_length,
            VerifyColumn::reference_cost,
        ];
        let needs_a_reference = of_a_reference.into_iter().any(|column| writer.has(column));
        let reference = needs_a_reference.then(|| self.builder().build_on(Arc::clone(store)));
        Ok(Extras {
            distance_left: !self.by.is_empty() || writer.has(VerifyColumn::distance_left),
            reference: reference.transpose()?,
        })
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
            known: named(&self.known, "--known")?,
            given: self.moves.as_deref().map(|moves| moves.trim().into()),
            notation: self.notation,
            extract: self.extract.clone(),
        })
    }
}
