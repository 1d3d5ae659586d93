//! `tilesolve verify`: a verdict on every answer.

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;

use super::{
    Ending,
    options::{self, InputFlags, LimitFlags, OutputFile},
    pipeline::{self, Pipeline},
};
use crate::{
    analysis::{GradeTally, Grader, most_cells_to_prove},
    board::Notation,
    cli::{
        console::Console,
        report::{summarise_grades, summarise_inputs},
    },
    read::{Origin, advice},
    run::{AnswerColumns, RowSink, Shard, VerifyJob},
    solver::Algorithm,
    write::{Carried, Format, RowWriter},
};

#[derive(Args)]
#[command(after_help = "\
An answer is a path or a length; 'unsolvable' or -1 claims that there is no path.

Examples:
  tilesolve verify answers.csv
  tilesolve verify model.jsonl --moves-column output --notation tile
  tilesolve verify labels.csv --length-column cost")]
pub struct Verify {
    /// The column of paths [default: moves]
    #[arg(long, value_name = "COLUMN", help_heading = "Answers")]
    moves_column: Option<String>,
    /// The column of claimed lengths
    #[arg(long, value_name = "COLUMN", help_heading = "Answers")]
    length_column: Option<String>,
    /// How the paths are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations(), help_heading = "Answers")]
    notation: Notation,
    /// Work out shortest lengths beyond 16 cells too
    #[arg(long, help_heading = "Answers")]
    optimal: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFile,
    /// The default follows the name given to -o, else csv
    #[arg(long)]
    format: Option<Format>,
}

impl Verify {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let (capacity, store) = self.limits.machine.share(console);
        let goal = self.input.goal()?;
        let builder = self.limits.builder().optimal(true).timed(false);
        let by_lookup = builder.clone().algorithm(Algorithm::Lookup);
        let grader = Grader {
            small: by_lookup.build_on(Arc::clone(&store))?,
            bounding: Grader::bounding_search().build_on(Arc::clone(&store))?,
            large: builder.build_on(store)?,
            most_cells: most_cells_to_prove(self.optimal),
            notation: self.notation,
        };
        let path = self.output.path()?;
        let sources = pipeline::sources(&self.input, "verify")?;
        let Some(mut pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console)
        else {
            return Ok(Ending::Failed);
        };
        let answers = match pipeline.feed.reader.peek() {
            Some(chunk) => self.answer_columns(&chunk.origin)?,
            None => AnswerColumns::default(),
        };

        let format = self.output.format(self.format);
        let out = self.output.among(&sources, console).rows(path)?;
        let writer = RowWriter::new(None, &[], format, out.is_terminal())?;
        let sink = RowSink::new(out, writer.header(), true);
        let job = VerifyJob {
            grader,
            goal,
            answers,
            writer,
            explain: advice,
        };
        let finished = pipeline.run(job, sink, capacity)?;

        summarise_inputs(&finished.findings, console);
        let tally = GradeTally::sum(finished.workers.iter().map(|worker| &worker.tally));
        summarise_grades(&tally, finished.elapsed, console);
        Ok(Ending::of(&finished))
    }

    fn answer_columns(&self, origin: &Origin) -> Result<AnswerColumns> {
        let named = |given: &Option<String>, flag| {
            let find = |given| Carried::find(origin, given).context(flag);
            given.as_deref().map(find).transpose()
        };
        let mut moves = named(&self.moves_column, "--moves-column")?;
        let length = named(&self.length_column, "--length-column")?;
        if moves.is_none() && length.is_none() {
            let advice = || format!("{}: give --moves-column or --length-column", origin.name);
            moves = Some(match &Carried::all_of(Some(origin)).names[..] {
                [only] if only == "input_1" => only.clone(),
                _ => Carried::find(origin, "moves").with_context(advice)?,
            });
        }
        let status = Carried::find(origin, "status").ok();
        Ok(AnswerColumns {
            moves,
            length,
            status,
        })
    }
}
