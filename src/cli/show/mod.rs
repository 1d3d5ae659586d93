//! `tilesolve show`: a board and its path, as a picture.

mod keys;
mod path;
mod play;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;

use self::path::{Drawing, ShownRecord};
use super::flags::{InputFlags, OutputFlags, short_help};
use crate::{
    board::{Goal, Notation, Target},
    cancel::CancelToken,
    input::{Parser, Projection, Reader, Record, advice},
    ops::{
        Completion, Format, Input, LimitOptions, MethodOptions, Outputs, Session, names, parse,
        width_of,
    },
    output::ResultWriter,
    report::{Animation, PAGE_WIDTH, side_by_side, still, wrapped},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve show --board '1 2 3/0 4 6/7 5 8'
  tilesolve show --board '8 6 7/2 5 4/3 0 1' --play
  tilesolve show --board '1 2 3/0 4 6/7 5 8' --moves rdr -o solution.svg
  tilesolve show puzzle.txt --still -o steps.svg")]
#[command(mut_args = short_help("board goal moves play output"))]
pub struct Show {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Args)]
struct Style {
    /// Draw this path [default: the input's column moves, else a path that is found]
    #[arg(long, value_name = "LETTERS")]
    moves: Option<String>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = names::notations())]
    notation: Notation,
    /// Animate the steps in place. Space pauses, the arrows step, and q quits
    #[arg(long, conflicts_with = "output")]
    play: bool,
    /// Write an SVG that does not move, with the steps side by side
    #[arg(long, conflicts_with_all = ["play", "delay"])]
    still: bool,
    /// The time of one move [default: 300ms, less for a long path]
    #[arg(long, value_name = "TIME", value_parser = delay)]
    delay: Option<Duration>,
}

/// The time of one move in an animation.
fn delay(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(60);
    match parse::time(text)? {
        delay if delay <= LONGEST => Ok(delay),
        _ if text.parse::<f64>().is_ok() => Err(format!(
            "that is {text} seconds, and the limit is 60; for milliseconds, write {text}ms"
        )),
        _ => Err("the most is 60s".into()),
    }
}

impl Show {
    pub fn run(
        mut self,
        input_of: impl FnOnce(InputFlags) -> Result<Input>,
        session: &Session,
    ) -> Result<Completion> {
        let output = self.output.with(None);
        let is_svg = |file: &Path| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("svg"))
        };
        ensure!(
            output.path().is_none_or(is_svg),
            "-o writes a picture, so its name must end in .svg"
        );
        self.input.take_the_size_of_a_lone_board();
        let input = input_of(self.input)?;
        let (goal, machine) = (input.goal(), &self.limits.machine);
        let builder = self.method.apply(self.limits.builder()).goal(goal.clone());
        let solver = builder.build_on(session.machine(machine, 1)?.store)?;
        let sources = input.sources()?;
        let mut reader = input.reader(&sources, session.memory(machine), session);
        if reader.peek().is_none() && reader.findings.failures > 0 {
            return Ok(Completion::Failed);
        }
        let mut outputs = Outputs::new(sources, output.force, machine, session);
        let mut out = outputs.open(&output, Format::Svg)?;
        let cost = self.method.cost.unwrap_or_default();
        let draw = |mut puzzle: ShownRecord| {
            if let Some(text) = &self.style.moves {
                puzzle.path = Some(("--moves".into(), text.clone()));
            }
            Drawing::new(puzzle, &solver, self.style.notation, cost)
        };
        let puzzles = puzzles(&mut reader, &goal);
        let is_a_picture = self.style.still || output.path().is_some();
        let shown = (self.style).show(puzzles, draw, is_a_picture, &mut out, session)?;
        let read = match reader.findings.failures {
            0 => Completion::Answered,
            _ => Completion::Failed,
        };
        read.finish(out, session)?;
        Ok(read.max(shown))
    }
}

impl Style {
    /// A picture holds one board, and a terminal gets them all.
    fn show(
        &self,
        mut puzzles: impl Iterator<Item = Result<ShownRecord>>,
        draw: impl Fn(ShownRecord) -> Result<Drawing>,
        is_a_picture: bool,
        out: &mut ResultWriter,
        session: &Session,
    ) -> Result<Completion> {
        let failed = |fault: anyhow::Error| {
            session.reporter.input_failed(&fault);
            Completion::Failed
        };
        let first = puzzles.next().context("there are no boards to show")?;
        if is_a_picture {
            let drawing = draw(first?)?;
            self.write_picture(&drawing, out, &session.cancel)?;
            session.reporter.note(&drawing.verdict);
            if puzzles.next().is_some() {
                session
                    .reporter
                    .warn("a picture holds one board, so only the first is drawn");
            }
            return Ok(drawing.completion.unwrap_or_else(failed));
        }
        let mut completion = Completion::Answered;
        for puzzle in std::iter::once(first).chain(puzzles) {
            let drawn = puzzle.and_then(&draw);
            session.cancel.check()?;
            let goes_on = match &drawn {
                Ok(drawing) => self.write_steps(drawing, out, &session.cancel)?,
                Err(_) => true,
            };
            let drawn = drawn.and_then(|drawing| drawing.completion);
            completion = completion.max(drawn.unwrap_or_else(failed));
            if !goes_on {
                break;
            }
        }
        Ok(completion)
    }

    fn delay(&self, moves: usize) -> Duration {
        let brisk = Duration::from_secs(60) / moves.max(1) as u32;
        let brisk = brisk.clamp(Duration::from_millis(5), Duration::from_millis(300));
        self.delay.unwrap_or(brisk)
    }

    fn write_picture(
        &self,
        drawing: &Drawing,
        out: &mut ResultWriter,
        cancel: &CancelToken,
    ) -> Result<()> {
        let ShownRecord { board, target, .. } = &drawing.puzzle;
        let count = drawing.slides().count();
        if self.still {
            return out.write(still(drawing.steps(), count, target)?);
        }
        let path = (&*drawing.moves, drawing.slides_lines());
        Animation::new(board, target, path, self.delay(count)).write(out, cancel)
    }

    /// Returns false if the user has asked to see no more.
    fn write_steps(
        &self,
        drawing: &Drawing,
        out: &mut ResultWriter,
        cancel: &CancelToken,
    ) -> Result<bool> {
        let mut goes_on = true;
        if self.play && out.is_terminal() {
            goes_on = play::play(drawing, self.delay(drawing.slides().count()), out, cancel)?;
        } else {
            let (mut steps, width) = (drawing.steps(), width_of(out, PAGE_WIDTH));
            while let Some(row) = side_by_side(&mut steps, &drawing.puzzle.target, width) {
                cancel.check()?;
                out.write(row)?;
            }
        }
        for line in wrapped(&drawing.verdict, width_of(out, usize::MAX), true) {
            out.write(line + "\n")?;
        }
        out.flush().map(|()| goes_on)
    }
}

/// Each board with its goal, or why a record has none. `goal` is for the records that have none of
/// their own.
fn puzzles<'a>(
    reader: &'a mut Reader,
    goal: &'a Goal,
) -> impl Iterator<Item = Result<ShownRecord>> {
    let column = reader.columns().find("moves");
    let mut column = Projection::new(vec![column.unwrap_or_default()]);
    let mut parser = Parser::default();
    std::iter::from_fn(|| reader.next_chunk()).flat_map(move |chunk| {
        let parse = |record: &Record| {
            let item = chunk.parse(record, &mut parser);
            let goal = item.goal.as_ref().unwrap_or(goal).clone();
            let target = (item.fault.clone()).map_or_else(|| Target::of(&goal, &item.board), Err);
            let parsed = chunk.parsed(record, &parser);
            let target = target.map_err(|it| anyhow!("{}: {}", parsed.place(), advice(&it)))?;
            let cell = column.of(&parsed).get(0).and_then(|it| it.text());
            let text = cell.map(|(text, _)| String::from_utf8_lossy(&text).trim().to_owned());
            let is_a_path =
                |text: &String| !["", "-1", "unsolvable"].contains(&&*text.to_lowercase());
            Ok(ShownRecord {
                board: parsed.item.board.clone(),
                goal,
                target,
                path: text.filter(is_a_path).map(|text| (parsed.place(), text)),
            })
        };
        chunk.records.iter().map(parse).collect::<Vec<_>>()
    })
}
