//! `generate`: seeded boards.

mod columns;
mod depths;
mod exclude;

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use anyhow::{Result, ensure};
use clap::Args;

use self::columns::{GenerateColumn, GenerateRow, columns_for};
pub use self::{depths::Depths, exclude::Exclusions};
use super::{
    Completion, Finished, Format, MachineOptions, Output, Outputs, Session,
    options::{check_apart, check_range},
    parse,
};
use crate::{
    board::{Goal, Shape, Tile},
    generate::{Draws, Generator, Scrambler, Sieve, Strata, all_solvable, check_has_boards},
    output::{RowStream, Selection},
    rank::factorial,
    report::figures::counted,
    solver::Solver,
};

pub(super) const MOST_BOARDS: u64 = 1_000_000_000_000;
const LONGEST_WALK: u64 = 1_000_000_000;
const OTHER_KINDS: &str = "Instead of uniform boards";

/// The options of [`generate`].
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct GenerateOptions {
    /// Rows by columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// The goal that the boards can reach. The default is [`Goal::Last`].
    #[arg(skip)]
    pub goal: Option<Goal>,
    /// How many boards, at each depth [default: 1]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse::count::<u64>)]
    pub count: Option<u64>,
    /// The same seed gives the same boards everywhere [default: a new one, which is reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Mix in this share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    pub unsolvable: Option<f64>,
    /// No board twice
    #[arg(long)]
    pub unique: bool,
    /// The boards to leave out.
    #[command(flatten)]
    pub exclude: Exclusions,
    /// For --unique and --exclude, mirror images count as the same board
    #[arg(long)]
    pub mirrors: bool,
    /// Write moves that lead from the goal to each board, as speed solvers do
    #[arg(long)]
    pub scramble: bool,
    /// N random moves from the goal, never straight back
    #[arg(long, value_name = "N", value_parser = parse::count::<u64>, help_heading = OTHER_KINDS)]
    pub walk: Option<u64>,
    /// Boards whose shortest path has exactly D moves; or each of 10-60, or of 4,8,12
    #[arg(long, value_name = "D", help_heading = OTHER_KINDS)]
    pub depth: Option<Depths>,
    /// Every solvable board, up to 12 cells
    #[arg(long, help_heading = OTHER_KINDS)]
    pub all: bool,
    /// The limits on the searches of `depth`.
    #[command(flatten, next_help_heading = "For the searches of --depth")]
    pub machine: MachineOptions,
}

/// Draws boards. In memory they are the column `grid`, of lists of rows of 16-bit tiles, beside any
/// `depth`.
pub fn generate(options: &GenerateOptions, output: &Output, session: &Session) -> Result<Finished> {
    options.check()?;
    let format = output.format(Format::OF_BOARDS)?;
    ensure!(
        !options.scramble || format != Format::Npy,
        "an .npy file cannot hold scrambles"
    );
    let goal = options.goal.clone().unwrap_or(Goal::Last);
    let shape = options.size.or(goal.shape()).unwrap_or(Shape::EIGHT_PUZZLE);
    let solved = goal.board(shape)?;
    let builder = Solver::builder()
        .goal(goal.clone())
        .optimal(true)
        .timed(false);
    let store = session.machine(&options.machine, 1)?.store;
    let scrambler = options
        .scramble
        .then(|| Scrambler::new(&solved, Arc::clone(&store)));
    let solver = builder.build_on(store)?;
    let mut sieve = Sieve::new(
        solved.clone(),
        options.unique,
        options.mirrors,
        solver.budget(),
    );
    let excluded = options
        .exclude
        .bar(shape, &mut sieve, &options.machine, session)?;

    let mut count = options.count.unwrap_or(1);
    let depths = Vec::from_iter(options.depth.iter().flat_map(|it| it.0.clone()));
    let draws = if options.all {
        let boards = all_solvable(&solved)?;
        count = factorial(shape.cells()) / 2;
        Draws::Listed(Box::new(boards))
    } else if let Some((&first, &last)) = depths.first().zip(depths.last()) {
        // A depth that has no boards is a mistake. But under a sieve depths may run dry, so there
        // only the first must have some.
        let needed = if options.is_sifted() { first } else { last };
        check_has_boards(&solved, needed, &solver)?;
        Draws::Strata(Box::new(Strata::new(solved, &depths, count, &solver)?))
    } else {
        (options.walk).map_or(Draws::Uniform, |moves| Draws::Walks(moves as usize))
    };

    let total = count.saturating_mul(depths.len().max(1) as u64);
    let mut outputs = Outputs::new(excluded, output.force, &options.machine, session);
    let mut out = outputs.open_for_rows(output, format)?;
    out.check_room_for(total.saturating_mul((shape.cells() * size_of::<Tile>()) as u64))?;
    let columns = columns_for(&out, &goal, options);
    let seed = seed_or_new(options.seed.or(options.all.then_some(0)), session);
    let mut drawing = Drawing {
        options,
        session,
        draws,
        sieve,
        scrambler: scrambler.transpose()?,
        generator: Generator::new(shape, &goal, seed)?,
        goal,
        stream: RowStream::new(out, Selection::of(&columns), shape)?,
        written: 0,
        unsolvable: 0,
        total,
    };
    let drawn = match depths.is_empty() {
        true => drawing.draw(count, None),
        false => depths
            .iter()
            .try_for_each(|&depth| drawing.draw(count, Some(depth))),
    };
    // The boards that were made before a failure or a stop are kept.
    let flushed = drawing.stream.flush();
    drawn.and(flushed)?;
    session.reporter.progress(drawing.written, Some(total));
    let batches = drawing.stream.out.finish(&session.cancel)?;
    session.reporter.end_progress();
    Ok(Completion::Answered.with(batches))
}

/// A new seed is reported.
pub(super) fn seed_or_new(given: Option<u64>, session: &Session) -> u64 {
    given.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        (session.reporter).hint(&format!("--seed {seed} gives these boards again"));
        seed
    })
}

impl GenerateOptions {
    fn is_sifted(&self) -> bool {
        self.unique || !self.exclude.is_empty()
    }

    fn check(&self) -> Result<()> {
        let (walk, depth) = (
            ("--walk", self.walk.is_some()),
            ("--depth", self.depth.is_some()),
        );
        let (count, unsolvable) = (
            ("--count", self.count.is_some()),
            ("--unsolvable", self.unsolvable.is_some()),
        );
        check_apart(("--all", self.all), &[walk, depth, count, unsolvable])?;
        check_apart(walk, &[depth])?;
        check_apart(("--scramble", self.scramble), &[unsolvable])?;
        check_range("--count", self.count, 0..=MOST_BOARDS)?;
        check_range("--walk", self.walk, 0..=LONGEST_WALK)?;
        ensure!(
            self.unsolvable
                .is_none_or(|share| (0.0..=1.0).contains(&share)),
            "--unsolvable: give a number from 0 to 1"
        );
        ensure!(
            self.is_sifted() || !self.mirrors,
            "--mirrors needs --unique or --exclude"
        );
        Ok(())
    }
}

/// Boards on their way from the generator to the output.
struct Drawing<'a> {
    options: &'a GenerateOptions,
    session: &'a Session,
    draws: Draws<'a>,
    sieve: Sieve,
    scrambler: Option<Scrambler>,
    generator: Generator,
    goal: Goal,
    stream: RowStream<GenerateColumn>,
    written: u64,
    /// Of the boards that are written.
    unsolvable: u64,
    total: u64,
}

impl Drawing<'_> {
    /// Writes `count` boards, at this depth if there is one.
    fn draw(&mut self, count: u64, depth: Option<usize>) -> Result<()> {
        let (reporter, cancel) = (&self.session.reporter, &self.session.cancel);
        self.draws.begin(depth)?;
        let are_slow = self.draws.are_slow() || self.scrambler.is_some();
        if are_slow {
            reporter.progress(self.written, Some(self.total));
        }
        // The share is exact over all the depths so far, and its places are drawn.
        let due = self.options.unsolvable.unwrap_or(0.0) * (self.written + count) as f64;
        let mut unsolvable = (due.round() as u64).saturating_sub(self.unsolvable);
        for left in (1..=count).rev() {
            let is_unsolvable = unsolvable > 0 && self.generator.below(left) < unsolvable;
            unsolvable -= u64::from(is_unsolvable);
            let board = match is_unsolvable {
                true => self.sieve.sift(|| Ok(self.generator.unsolvable())),
                false => self
                    .draws
                    .next(&mut self.generator, &mut self.sieve, cancel),
            };
            // A search that was cut short may have gone wrong.
            cancel.check()?;
            let Some(board) = board? else {
                if !self.options.all {
                    let found = counted(count - left, "board");
                    let place = depth
                        .map(|depth| format!(" at depth {depth}"))
                        .unwrap_or_default();
                    reporter.warn(&format!("only {found}{place} could be found"));
                }
                break;
            };
            let scramble = self
                .scrambler
                .as_mut()
                .map(|it| it.scramble(&board))
                .transpose();
            cancel.check()?;
            let row = GenerateRow {
                scramble: &scramble?,
                board: &board,
                depth: depth.filter(|_| !is_unsolvable),
                goal: &self.goal,
            };
            self.written += 1;
            self.unsolvable += u64::from(is_unsolvable);
            if self.stream.push(&row, board.tiles().len()) || are_slow {
                self.stream.flush()?;
                reporter.progress(self.written, Some(self.total));
            }
        }
        Ok(())
    }
}
