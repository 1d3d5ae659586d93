//! `tilesolve verify`: a verdict on every answer, or a line for each group of them.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum, builder::PossibleValuesParser};

use super::{
    Ending,
    options::{self, InputFlags, LimitFlags, OutputFile},
    pipeline::{self, Pipeline},
};
use crate::{
    analysis::{Extras, GradeTally, Grader},
    board::{Cost, Notation},
    cli::{
        console::Console,
        report::{TableFormat, leaderboard, summarise_grades, summarise_inputs},
    },
    input::{Origin, advice},
    output::{AskedColumns, Carried, Defaults, Destination, Format, RowWriter, VerifyColumn},
    run::{Answers, Extract, RowSink, Shard, VerifyJob, all_groups},
    solver::SolverBuilder,
    tables::Store,
};

#[derive(Args)]
#[command(after_help = "\
An answer is a path or a length; 'unsolvable' or -1 claims that there is no path.

Examples:
  tilesolve verify answers.csv
  tilesolve verify labels.csv --length-column cost
  tilesolve verify replies.jsonl --moves-column reply --extract auto --by model")]
pub struct Verify {
    /// The column of paths [default: moves]
    #[arg(long, value_name = "COLUMN", help_heading = "Answers")]
    moves_column: Option<String>,
    /// The column of claimed lengths
    #[arg(long, value_name = "COLUMN", help_heading = "Answers")]
    length_column: Option<String>,
    /// The answer for --board
    #[arg(long, value_name = "TEXT", requires = "boards", conflicts_with_all = ["paths", "moves_column"], allow_hyphen_values = true, help_heading = "Answers")]
    moves: Option<String>,
    /// How the paths are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations(), help_heading = "Answers")]
    notation: Notation,
    /// Find the path in prose: 'auto', or the last match of an expression
    #[arg(long, value_name = "auto|REGEX", value_parser = extract, help_heading = "Answers")]
    extract: Option<Extract>,
    /// What moving tile t costs: 1, t, 1/t, its square root; or 1 for a whole line
    #[arg(long, value_name = "NAME", value_parser = options::costs(), help_heading = "Answers")]
    cost: Option<Cost>,
    /// Trust this column for the shortest lengths, or cheapest costs
    #[arg(long, value_name = "COLUMN", help_heading = "Answers")]
    known: Option<String>,
    /// Work out shortest lengths beyond 16 cells too
    #[arg(long, help_heading = "Answers")]
    optimal: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFile,
    /// The default follows the name given to -o, else csv, or with --by a table
    #[arg(long, value_parser = formats())]
    format: Option<String>,
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help = options::columns_help::<VerifyColumn>())]
    columns: Option<Vec<String>>,
    /// In place of the rows, a line for each value of these columns
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        conflicts_with = "columns"
    )]
    by: Option<Vec<String>>,
}

fn extract(text: &str) -> Result<Extract, regex_lite::Error> {
    match text {
        "auto" => Ok(Extract::Auto),
        _ => options::pattern(text).map(Extract::Pattern),
    }
}

fn formats() -> PossibleValuesParser {
    let of_rows = Format::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(of_rows.chain(["table", "markdown", "latex"]))
}

impl Verify {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let (capacity, store) = self.limits.machine.share(console);
        let goal = self.input.goal()?;
        let mut grader = Grader::new(self.builder(), self.cost(), self.optimal, &store)?;
        let (format, path) = self.row_format(console)?;
        let table_format = self
            .by
            .as_ref()
            .map(|_| self.table_format(path).map(|format| format.on(console)))
            .transpose()?;
        let sources = pipeline::sources(&self.input, "verify", console)?;
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console)
        else {
            return Ok(Ending::Failed);
        };
        let columns = pipeline.feed.reader.columns();
        let answers = match pipeline.feed.reader.peek() {
            Some(chunk) => self.answers(&chunk.origin, &columns)?,
            None => Answers::default(),
        };

        let asked = AskedColumns::new(self.by.as_deref().or(self.columns.as_deref()));
        ensure!(
            self.by.is_none() || !asked.has_defaults(),
            "--by takes the names of columns, with no +"
        );
        let carried = Carried::with_asked(&columns, &asked);
        let mut extra = Vec::from_iter(self.extract.as_ref().map(|_| VerifyColumn::extracted));
        if self.cost.is_some() {
            extra.extend([VerifyColumn::path_cost, VerifyColumn::optimal_cost]);
        }
        let defaults = Defaults {
            extra,
            has_carried: self.extract.is_some(),
            last: None,
        };
        let mut outputs = self.output.among(&sources, console);
        let (table, out) = match table_format {
            Some(format) => (Some((format, outputs.whole(path)?)), Destination::nowhere()),
            None => (None, pipeline::rows_output(&mut outputs, path, format)?),
        };
        let mut writer =
            RowWriter::new(defaults, &asked, &carried.names, format, out.is_terminal())?;
        writer.has_costs = self.cost() != Cost::Unit;
        let by = writer.names().to_vec();
        grader.extras = self.extras(&writer, store)?;
        let sink = RowSink::new(out, writer.header(), true);
        let job = VerifyJob {
            grader,
            goal,
            answers,
            writer,
            carried,
            is_grouped: table.is_some(),
            explain: advice,
        };
        let finished = pipeline.run(job, sink, capacity)?;

        if let Some((format, out)) = table {
            let table = leaderboard(&by, all_groups(&finished.workers)?)?;
            out.write(table.render(format, usize::MAX)?)?;
            let unwritten = table.notes.iter().filter(|_| !format.is_for_people());
            unwritten.for_each(|note| console.note(note));
        }
        summarise_inputs(&finished.findings, console);
        let tally = GradeTally::sum(finished.workers.iter().map(|worker| &worker.tally));
        summarise_grades(&tally, self.cost(), finished.elapsed, console);
        if self.extract.is_none() && tally.are_mostly_unreadable() {
            console.hint("if the answers stand in prose, give --extract auto");
        }
        Ok(Ending::of(&finished))
    }

    fn cost(&self) -> Cost {
        self.cost.unwrap_or_default()
    }

    fn builder(&self) -> SolverBuilder {
        self.limits.builder().cost(self.cost()).timed(false)
    }

    fn extras(&self, writer: &RowWriter<VerifyColumn>, store: Arc<Store>) -> Result<Extras> {
        let of_a_reference = [
            VerifyColumn::lower_bound,
            VerifyColumn::reference_length,
            VerifyColumn::reference_cost,
        ];
        let needs_a_reference = of_a_reference.into_iter().any(|column| writer.has(column));
        let reference = needs_a_reference.then(|| self.builder().build_on(store));
        Ok(Extras {
            distance_left: self.by.is_some() || writer.has(VerifyColumn::distance_left),
            reference: reference.transpose()?,
        })
    }

    /// With `--by`, a row only names its group, and does so in JSON.
    fn row_format(&self, console: &Console) -> Result<(Format, Option<&Path>)> {
        if self.by.is_some() {
            return Ok((Format::Jsonl, self.output.path()?));
        }
        let of_rows =
            |name| Format::from_str(name, false).map_err(|_| anyhow!("--format {name} needs --by"));
        self.output
            .rows(self.format.as_deref().map(of_rows).transpose()?, console)
    }

    fn table_format(&self, path: Option<&Path>) -> Result<TableFormat> {
        let refusal = |_| anyhow!("with --by, --format is table, markdown, latex or csv");
        let given = self
            .format
            .as_deref()
            .map(|name| TableFormat::from_str(name, false).map_err(refusal));
        given.unwrap_or(Ok(TableFormat::of(path)))
    }

    fn answers(&self, origin: &Origin, columns: &crate::input::InputColumns) -> Result<Answers> {
        let named = |given: &Option<String>, flag| {
            let find = |given| columns.find(given).context(flag);
            given.as_deref().map(find).transpose()
        };
        let mut moves = named(&self.moves_column, "--moves-column")?;
        let length = named(&self.length_column, "--length-column")?;
        if moves.is_none() && self.moves.is_none() && (length.is_none() || self.extract.is_some()) {
            let flags = if self.input.boards.is_empty() {
                "--moves-column or --length-column"
            } else {
                "--moves"
            };
            let advice = || format!("{}: give {flags}", origin.name);
            moves = Some(match &Carried::all_of(columns).names[..] {
                [only] if only == "input_1" => only.clone(),
                _ => columns.find("moves").with_context(advice)?,
            });
        }
        ensure!(
            moves.is_some() || self.moves.is_some() || self.cost() == Cost::Unit,
            "a length alone cannot be graded under --cost {}; give --moves-column too",
            self.cost()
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
