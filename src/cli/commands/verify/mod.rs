//! `tilesolve verify`: a verdict on every answer.

mod grade;

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;

use self::grade::{Claim, Grade, Grader, GraderState, Verdict};
use super::{
    Ending,
    options::{self, Limits, OutputFile},
};
use crate::{
    batch::{self, Job, Sink},
    board::{Board, Goal, Notation, Shape},
    cli::{
        console::Console,
        figures::{counted, grouped},
        report::{FirstTrouble, summarise_counts, summarise_inputs},
    },
    read::{InputOptions, Origin, ParsedRecord},
    solver::Algorithm,
    write::{Carried, Cell, Destination, Format, RowWriter, is_terminal},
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
    input: InputOptions,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputFile,
    /// The default follows the name given to -o, else csv
    #[arg(long)]
    format: Option<Format>,
}

type Write = fn(&ParsedRecord<'_>, &Grade, &mut Cell<'_>);

const COLUMNS: [(&str, Write); 7] = [
    ("row", |entry, _, cell| cell.number(entry.record.row)),
    ("board", |entry, _, cell| cell.board(entry)),
    ("verdict", |_, grade, cell| {
        cell.word(Verdict::NAMES[grade.verdict as usize])
    }),
    ("path_length", |_, grade, cell| cell.optional(grade.length)),
    ("optimal_length", |_, grade, cell| {
        cell.optional(grade.shortest)
    }),
    ("excess", |_, grade, cell| cell.optional(grade.excess())),
    ("error", |_, grade, cell| cell.text(&grade.why)),
];

struct VerifyJob {
    grader: Grader,
    goal: Goal,
    /// The columns of the moves, the length, and the status that `solve` writes. An unused one has no name.
    answers: Carried,
    writer: RowWriter,
}

#[derive(Default)]
struct Worker {
    scratch: GraderState,
    answers: Carried,
    verdicts: [u64; 4],
    excess: u64,
    /// How many failed answers would pass in each notation.
    passes_in: [u64; 4],
    first_trouble: FirstTrouble,
}

impl Verify {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let ((capacity, store), goal) = (self.limits.machine.share(console), self.input.goal()?);
        let builder = self.limits.builder().optimal(true).timed(false);
        let grader = Grader {
            small: builder
                .clone()
                .algorithm(Algorithm::Lookup)
                .build_on(Arc::clone(&store))?,
            large: builder.build_on(store)?,
            most_cells: if self.optimal { Shape::MAX_CELLS } else { 16 },
            notation: self.notation,
        };
        let (path, sources) = (
            self.output.path()?,
            options::sources(&self.input, "verify")?,
        );
        let Some(mut feed) = options::feed(&sources, &self.input, console) else {
            return Ok(Ending::Failed);
        };
        let origin = feed.reader.peek().map(|chunk| Arc::clone(&chunk.origin));
        let answers =
            Carried::named(origin.map_or(Ok(Vec::new()), |origin| self.answer_columns(&origin))?);

        let names = COLUMNS.map(|(name, _)| name.to_owned()).into();
        let writer = RowWriter::new(names, self.output.format(self.format), is_terminal(path));
        let sink = Sink::new(
            Destination::open(path, &sources, console)?,
            writer.header(),
            true,
        );
        let finished = batch::run(
            Arc::new(VerifyJob {
                grader,
                goal,
                answers,
                writer,
            }),
            feed,
            sink,
            capacity,
            console,
        )?;

        let total =
            |count: &dyn Fn(&Worker) -> u64| finished.workers.iter().map(count).sum::<u64>();
        let verdicts = (0..)
            .zip(Verdict::NAMES)
            .map(|(index, name)| (name, total(&|worker| worker.verdicts[index])));
        summarise_inputs(&finished.findings, console);
        summarise_counts("answer", verdicts, finished.elapsed, console);
        if let excess @ 1.. = total(&|worker| worker.excess) {
            console.note(&format!(
                "  {} more than the shortest, in all",
                counted(excess, "move")
            ));
        }
        let mut first_trouble = FirstTrouble::default();
        finished
            .workers
            .iter()
            .for_each(|worker| first_trouble.merge(&worker.first_trouble));
        first_trouble.report(console);
        let passes = Notation::ALL.map(|notation| {
            (
                total(&|worker| worker.passes_in[notation as usize]),
                notation,
            )
        });
        if let Some((count @ 1.., notation)) = passes.into_iter().max_by_key(|(count, _)| *count) {
            console.hint(&format!(
                "{} of the failed answers would pass with --notation {notation}",
                grouped(count)
            ));
        }
        Ok(Ending::of(&finished))
    }

    fn answer_columns(&self, origin: &Origin) -> Result<Vec<String>> {
        let named = |given: &Option<String>, flag| {
            given
                .as_ref()
                .map(|given| Carried::find(origin, given).context(flag))
                .transpose()
        };
        let (moves, length) = (
            named(&self.moves_column, "--moves-column")?,
            named(&self.length_column, "--length-column")?,
        );
        let moves = match (moves, &Carried::all_of(Some(origin)).names[..]) {
            (None, [only]) if length.is_none() && only == "input_1" => Some(only.clone()),
            (None, _) if length.is_none() => {
                let advice = || format!("{}: give --moves-column or --length-column", origin.name);
                Some(Carried::find(origin, "moves").with_context(advice)?)
            }
            (moves, _) => moves,
        };
        Ok([moves, length, Carried::find(origin, "status").ok()]
            .map(Option::unwrap_or_default)
            .into())
    }
}

impl Job for VerifyJob {
    type Worker = Worker;

    fn worker(&self) -> Worker {
        Worker {
            answers: self.answers.clone(),
            ..Worker::default()
        }
    }

    fn is_quick(&self, shape: Shape) -> bool {
        shape.cells() <= Grader::SMALL
    }

    fn expect(&self, worker: &Worker, board: &Board) {
        self.grader.small.expect(board, &worker.scratch.workspace);
    }

    fn process(&self, worker: &mut Worker, entry: &ParsedRecord<'_>, out: &mut Vec<u8>) -> bool {
        let fields = worker.answers.fields(entry);
        let [moves, length, status] = [0, 1, 2]
            .map(|place| fields[place].map(|field| entry.item.field(field).0.trim_ascii()));
        let (claim, goal) = (
            Claim {
                moves,
                length,
                status,
            },
            entry.item.goal.as_ref().unwrap_or(&self.goal),
        );
        let grade = self.grader.grade(entry, goal, claim, &mut worker.scratch);
        self.writer
            .row(out, &COLUMNS, |(_, write), cell| write(entry, &grade, cell));
        worker.verdicts[grade.verdict as usize] += 1;
        worker.excess += grade.excess().unwrap_or(0);
        grade
            .passes_in
            .into_iter()
            .for_each(|notation| worker.passes_in[notation as usize] += 1);
        let has_passed = matches!(grade.verdict, Verdict::Optimal | Verdict::Correct);
        if !has_passed {
            worker.first_trouble.note(entry, || grade.why);
        }
        has_passed
    }
}
