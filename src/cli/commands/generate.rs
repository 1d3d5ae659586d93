//! `tilesolve generate`: seeded boards.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use anyhow::{Context, Result};
use clap::Args;

use super::{
    Ending,
    options::{self, MachineFlags, OutputFile},
};
use crate::{
    board::{Board, Goal, Shape},
    cli::{console::Console, signals},
    generate::{AtDepth, Generator, all_solvable},
    rank::factorial,
    solver::Solver,
    write::Destination,
};

const MOST_BOARDS: u64 = 1_000_000_000_000;
const LONGEST_WALK: u64 = 1_000_000_000;
/// A walk of this many moves takes far longer than writing its board does.
const SLOW_WALK: u64 = 10_000;

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve generate --size 4x4 --count 1000 --seed 1
  tilesolve generate --depth 20 --count 100 --seed 1
  tilesolve generate --all -o every-8-puzzle.txt")]
pub struct Generate {
    /// Rows by columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// last, first, snail, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// How many boards
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = options::count_up_to(MOST_BOARDS))]
    count: u64,
    /// The same seed gives the same boards everywhere [default: a new one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Mix in this share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    unsolvable: Option<f64>,
    #[command(flatten)]
    output: OutputFile,
    /// N random moves from the goal, never straight back
    #[arg(
        long,
        value_name = "N",
        value_parser = options::count_up_to(LONGEST_WALK),
        group = "kind",
        help_heading = "Instead of uniform boards"
    )]
    walk: Option<u64>,
    /// Boards whose shortest path has exactly D moves
    #[arg(
        long,
        value_name = "D",
        group = "kind",
        help_heading = "Instead of uniform boards"
    )]
    depth: Option<usize>,
    /// Every solvable board, up to 12 cells
    #[arg(long, group = "kind", conflicts_with_all = ["count", "unsolvable"], help_heading = "Instead of uniform boards")]
    all: bool,
    #[command(flatten, next_help_heading = "For the searches of --depth")]
    machine: MachineFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1")
}

impl Generate {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let goal = Goal::parse(&self.goal, self.size).context("--goal")?;
        let shape = self.size.or(goal.shape()).unwrap_or(Shape::EIGHT_PUZZLE);
        if self.all {
            let boards = all_solvable(&goal.board(shape)?)?.map(Ok);
            let total = factorial(shape.cells()) / 2;
            return self.write(boards, total, false, console);
        }
        let seed = self
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let mut generator = Generator::new(shape, &goal, seed)?;
        let solver = Solver::builder()
            .goal(goal.clone())
            .optimal(true)
            .build_on(self.machine.share(console).1)?;
        let solved = goal.board(shape)?;
        let mut at_depth = self
            .depth
            .map(|depth| AtDepth::new(solved, depth, solver))
            .transpose()?;
        let are_slow =
            at_depth.as_ref().is_some_and(AtDepth::climbs) || self.walk >= Some(SLOW_WALK);
        // The share is exact, and its places are drawn.
        let mut unsolvable = (self.unsolvable.unwrap_or(0.0) * self.count as f64).round() as u64;
        let boards = (1..=self.count)
            .rev()
            .map(|left| match (&mut at_depth, self.walk) {
                _ if unsolvable > 0 && generator.below(left) < unsolvable => {
                    unsolvable -= 1;
                    Ok(generator.unsolvable())
                }
                (Some(at_depth), _) => Ok(at_depth.draw(&mut generator)?),
                (None, Some(moves)) => Ok(generator.walk(moves as usize)),
                (None, None) => Ok(generator.solvable()),
            });
        let again = format!("--seed {seed} gives these boards again");
        if self.seed.is_none() {
            signals::advise(again.clone());
        }
        let ending = self.write(boards, self.count, are_slow, console)?;
        if self.seed.is_none() {
            console.hint(&again);
        }
        Ok(ending)
    }

    /// Keeps the boards that were made before a failure or a signal.
    fn write(
        &self,
        boards: impl Iterator<Item = Result<Board>>,
        total: u64,
        are_slow: bool,
        console: &Arc<Console>,
    ) -> Result<Ending> {
        let mut out = self.output.among(&[], console).rows(self.output.path()?)?;
        let cancel = signals::token();
        let mut text = Vec::new();
        if are_slow {
            console.progress(0, Some(total));
        }
        signals::let_it_save(|| {
            let made = (1..).zip(boards).try_for_each(|(done, board)| {
                // A search that was cut short may have gone wrong.
                cancel.check()?;
                board?.write(&mut text);
                text.push(b'\n');
                if are_slow || text.len() >= Destination::WORTH_WRITING {
                    // After a failed write, nothing may follow the torn board.
                    let written = out.write(&text);
                    text.clear();
                    written?;
                    console.progress(done, Some(total));
                }
                anyhow::Ok(())
            });
            let saved = if text.is_empty() {
                Ok(())
            } else {
                out.write(text)
            };
            made.and(saved).and_then(|()| out.finish())
        })?;
        console.clear();
        Ok(Ending::Answered)
    }
}
