//! `tilesolve show`: a board and its path, as a picture.

use std::{sync::Arc, thread, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use console::Term;

use super::{
    Ending,
    options::{self, LimitFlags, MethodFlags, OutputFile},
};
use crate::{
    board::{Board, Goal, Move, Notation, Shape},
    cli::{
        console::Console,
        figures::counted,
        report::{Animation, Step, side_by_side, steps},
        signals,
    },
    error::excerpt,
    read::advice,
    solver::{Status, Workspace},
    write::Destination,
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve show --board '1 2 3/0 4 6/7 5 8'
  tilesolve show --board '8 6 7/2 5 4/3 0 1' --play
  tilesolve show --board '1 2 3/0 4 6/7 5 8' --moves rdr -o solution.svg")]
pub struct Show {
    /// The board, such as '1 2 3/4 5 6/7 0 8'
    #[arg(long, value_name = "TEXT")]
    board: String,
    /// Rows by columns, for a board that does not show its shape
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// last, first, snail, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// Draw this path instead of finding one
    #[arg(long, value_name = "LETTERS")]
    moves: Option<String>,
    /// How moves are written
    #[arg(long, value_name = "NAME", default_value_t, value_parser = options::notations())]
    notation: Notation,
    /// Animate the steps in place
    #[arg(long, conflicts_with = "output")]
    play: bool,
    /// The time of one move [default: 300ms, less for a long path]
    #[arg(long, value_name = "TIME", value_parser = options::delay)]
    delay: Option<Duration>,
    #[command(flatten)]
    output: OutputFile,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// The moves to draw, and a line about them.
struct Drawing {
    moves: Vec<Move>,
    verdict: String,
    ending: Ending,
}

impl Show {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let board = Board::parse(&self.board, self.size)
            .map_err(|fault| anyhow!("--board: {}", advice(&fault)))?;
        let goal = Goal::parse(&self.goal, Some(board.shape()))
            .and_then(|goal| goal.board(board.shape()))
            .context("--goal")?;
        let file = self.output.path()?;
        let is_svg = |file: &std::path::Path| {
            file.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("svg"))
        };
        ensure!(
            file.is_none_or(is_svg),
            "-o writes an animation, so its name must end in .svg"
        );
        let out = self.output.among(&[], console).whole(file)?;
        let Drawing {
            moves,
            verdict,
            ending,
        } = self.path(&board, &goal, console)?;
        let brisk = (Duration::from_secs(60) / moves.len().max(1) as u32)
            .clamp(Duration::from_millis(5), Duration::from_millis(300));
        let delay = self.delay.unwrap_or(brisk);

        if file.is_some() {
            let animation = Animation::new(&board, &goal, &moves, delay);
            signals::let_it_save(|| out.write_with(|out| animation.write(out, signals::token())))?;
            console.note(&verdict);
            return Ok(ending);
        }
        let (height, width) = Term::stdout()
            .size_checked()
            .map_or((usize::MAX, 80), |(rows, cols)| (rows.into(), cols.into()));
        let mut steps = steps(&board, &moves);
        out.write_with(|out| {
            if self.play && out.is_terminal() {
                play(steps, &goal, delay, (height, width), out)?;
            } else {
                std::iter::from_fn(|| side_by_side(&mut steps, &goal, width))
                    .try_for_each(|row| out.write(row))?;
            }
            out.write(verdict + "\n")
        })?;
        Ok(ending)
    }

    fn path(&self, board: &Board, goal: &Board, console: &Arc<Console>) -> Result<Drawing> {
        let describe = |moves: &[Move], remark: &str| {
            // In any notation, so many moves are more than the excerpt shows.
            let start = &moves[..moves.len().min(400 * Shape::MAX_SIDE)];
            let letters = self.notation.format(start, board).unwrap_or_default();
            format!(
                "{}, {remark}{}{}",
                counted(moves.len() as u64, "move"),
                if moves.is_empty() { "" } else { ": " },
                excerpt(&letters, 400)
            )
        };
        if let Some(text) = &self.moves {
            let moves = self.notation.parse(text, board).context("--moves")?;
            let mut end = board.clone();
            end.play(&moves).context("--moves")?;
            let verdict = describe(
                &moves,
                if end == *goal {
                    "reaching the goal"
                } else {
                    "not reaching the goal"
                },
            );
            return Ok(Drawing {
                moves,
                verdict,
                ending: Ending::Answered,
            });
        }
        let solver = self
            .method
            .apply(self.limits.builder())
            .build_on(self.limits.machine.share(console).1)?;
        let outcome = solver.solve_to(board, &Goal::Board(goal.clone()), &mut Workspace::new())?;
        signals::yield_to_a_stop();
        let moves = outcome.moves().unwrap_or_default().to_vec();
        let verdict = match outcome.status() {
            Status::Optimal => describe(&moves, "the fewest possible"),
            Status::Solved => describe(
                &moves,
                &format!(
                    "and no path has fewer than {}",
                    outcome.lower_bound().unwrap_or(0)
                ),
            ),
            Status::Unsolvable => "unsolvable".into(),
            Status::Limit => format!("no path: {}", outcome.reason().unwrap_or_default()),
        };
        Ok(Drawing {
            moves,
            verdict,
            ending: Ending::with_trouble(outcome.status() == Status::Limit),
        })
    }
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
