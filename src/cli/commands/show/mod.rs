//! `tilesolve show`: a board and its path, as a picture.

mod path;

use std::{path::Path, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use console::Term;

use self::path::{Drawing, Wording};
use super::{
    Ending,
    options::{self, InputFlags, LimitFlags, MethodFlags, OutputFile},
    pipeline::{self, Pipeline},
};
use crate::{
    board::{Board, Goal, Notation},
    cli::{
        console::Console,
        report::{Animation, Step, side_by_side, steps, still},
        signals,
    },
    input::{Parser, Reader, Record, advice},
    observer::Observer,
    output::Destination,
    run::{Shard, WholeOutput},
    solver::Solver,
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve show --board '1 2 3/0 4 6/7 5 8'
  tilesolve show --board '8 6 7/2 5 4/3 0 1' --play
  tilesolve show --board '1 2 3/0 4 6/7 5 8' --moves rdr -o solution.svg
  tilesolve show puzzle.txt --still -o steps.svg")]
pub struct Show {
    /// Draw this path instead of finding one
    #[arg(long, value_name = "LETTERS")]
    moves: Option<String>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations())]
    notation: Notation,
    /// Animate the steps in place
    #[arg(long, conflicts_with = "output")]
    play: bool,
    /// Write an SVG that does not move, with the steps side by side
    #[arg(long, conflicts_with_all = ["play", "delay"])]
    still: bool,
    /// The time of one move [default: 300ms, less for a long path]
    #[arg(long, value_name = "TIME", value_parser = options::delay)]
    delay: Option<Duration>,
    #[command(flatten)]
    output: OutputFile,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// A board of the input and its goal, or why a record is none.
type Puzzle = Result<(Board, Board)>;

impl Show {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let file = self.output.path()?;
        let is_svg = |file: &Path| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("svg"))
        };
        ensure!(
            file.is_none_or(is_svg),
            "-o writes a picture, so its name must end in .svg"
        );
        let sources = pipeline::sources(&self.input, "show", console)?;
        let out = self.output.among(&sources, console).whole(file)?;
        let builder = self.method.apply(self.limits.builder());
        let solver = builder.build_on(self.limits.machine.share(console).1)?;
        if let Some(puzzle) = self.input.lone_board() {
            return self.show(std::iter::once(puzzle), &solver, out, console);
        }
        let Some(pipeline) = Pipeline::open(&sources, &self.input, Shard::WHOLE, console) else {
            return Ok(Ending::Failed);
        };
        let mut reader = pipeline.feed.reader;
        let goal = self.input.goal()?;
        let ending = self.show(puzzles(&mut reader, &goal), &solver, out, console)?;
        Ok(match reader.findings.failures {
            0 => ending,
            _ => Ending::Failed,
        })
    }

    /// A picture holds one board, and a terminal gets them all.
    fn show(
        &self,
        mut puzzles: impl Iterator<Item = Puzzle>,
        solver: &Solver,
        out: WholeOutput,
        console: &Console,
    ) -> Result<Ending> {
        let wording = Wording {
            notation: self.notation,
            cost: self.method.cost.unwrap_or_default(),
        };
        let draw = |board: &Board, goal: &Board| match &self.moves {
            Some(text) => Drawing::of_text(text, wording, board, goal),
            None => Drawing::solved(solver, wording, board, goal),
        };
        let conclude = |drawing: Drawing| match drawing.illegal {
            Some(illegal) => Err(illegal).context("--moves"),
            None => Ok(drawing.ending),
        };
        let first = puzzles.next().context("there are no boards to show")?;
        if self.still || self.output.path()?.is_some() {
            let (board, goal) = first?;
            let drawing = draw(&board, &goal)?;
            self.write_picture(&board, &goal, &drawing, out, console)?;
            console.note(&drawing.verdict);
            if puzzles.next().is_some() {
                console.warn("a picture holds one board, so only the first is drawn");
            }
            return conclude(drawing);
        }
        let mut ending = Ending::Answered;
        out.write_with(|out| {
            for puzzle in std::iter::once(first).chain(puzzles) {
                let drawn =
                    puzzle.and_then(|(board, goal)| Ok((draw(&board, &goal)?, board, goal)));
                let shown = match drawn {
                    Ok((drawing, board, goal)) => {
                        self.write_steps(&board, &goal, &drawing, out)?;
                        conclude(drawing)
                    }
                    Err(fault) => Err(fault),
                };
                let shown = shown.inspect_err(|fault| console.error(fault));
                ending = ending.max(shown.unwrap_or(Ending::Failed));
            }
            Ok(())
        })?;
        Ok(ending)
    }

    fn delay(&self, moves: usize) -> Duration {
        let brisk = Duration::from_secs(60) / moves.max(1) as u32;
        let brisk = brisk.clamp(Duration::from_millis(5), Duration::from_millis(300));
        self.delay.unwrap_or(brisk)
    }

    fn write_picture(
        &self,
        board: &Board,
        goal: &Board,
        Drawing { moves, .. }: &Drawing,
        out: WholeOutput,
        console: &Console,
    ) -> Result<()> {
        if self.still {
            let picture = still(steps(board, moves, self.notation), moves.len(), goal)?;
            return signals::let_it_save(|| out.write(picture));
        }
        let animation = Animation::new(board, goal, moves, self.delay(moves.len()));
        signals::let_it_save(|| out.write_with(|out| animation.write(out, console.token())))
    }

    fn write_steps(
        &self,
        board: &Board,
        goal: &Board,
        Drawing { moves, verdict, .. }: &Drawing,
        out: &mut Destination,
    ) -> Result<()> {
        let (height, width) = Term::stdout()
            .size_checked()
            .map_or((usize::MAX, 80), |(rows, cols)| (rows.into(), cols.into()));
        let mut steps = steps(board, moves, self.notation);
        if self.play && out.is_terminal() {
            play(steps, goal, self.delay(moves.len()), (height, width), out)?;
        } else {
            std::iter::from_fn(|| side_by_side(&mut steps, goal, width))
                .try_for_each(|row| out.write(row))?;
        }
        out.write(format!("{verdict}\n"))
    }
}

/// `goal` is for the records that have none of their own.
fn puzzles<'a>(reader: &'a mut Reader, goal: &'a Goal) -> impl Iterator<Item = Puzzle> + 'a {
    let mut parser = Parser::default();
    std::iter::from_fn(|| reader.next_chunk()).flat_map(move |chunk| {
        let parse = |record: &Record| {
            let item = chunk.parse(record, &mut parser);
            let own_goal = || item.goal.as_ref().unwrap_or(goal).board(item.board.shape());
            let goal = item.fault.clone().map_or_else(own_goal, Err);
            let place = format!("{}, line {}", chunk.origin.name, record.line);
            let goal = goal.map_err(|fault| anyhow!("{place}: {}", advice(&fault)))?;
            Ok((item.board.clone(), goal))
        };
        chunk.records.iter().map(parse).collect::<Vec<_>>()
    })
}

/// Draws each step over the one before.
fn play(
    steps: impl Iterator<Item = Step>,
    goal: &Board,
    delay: Duration,
    (height, width): (usize, usize),
    out: &mut Destination,
) -> Result<()> {
    let mut rewind = String::new();
    for step in steps {
        let lines = step.lines(goal);
        ensure!(
            lines.len() < height && lines[1].chars().count() <= width,
            "the board does not fit this terminal; try -o FILE.svg"
        );
        out.write(format!("{rewind}{}\n", lines.join("\n")))?;
        rewind = format!("\x1b[{}A", lines.len());
        thread::sleep(delay);
    }
    Ok(())
}
