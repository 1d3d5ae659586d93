//! `generate`: seeded boards.

mod columns;
mod depths;
mod exclude;
mod options;

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use anyhow::{Result, ensure};

use self::columns::{GenerateColumn, GenerateRow, columns_for};
pub(super) use self::options::MOST_BOARDS;
pub use self::{depths::Depths, exclude::Exclusions, options::GenerateOptions};
use super::{Completion, Finished, Format, Output, Outputs, Session};
use crate::{
    board::{Board, Goal, Shape, Tile},
    generate::{Draws, Generator, Scrambler, Sieve, Strata, all_solvable, check_has_boards},
    output::{RowStream, Selection},
    rank::factorial,
    report::figures::counted,
    solver::Solver,
    tables::Store,
};

/// Draws boards. In memory they are the column `grid`, of lists of rows of 16-bit tiles, beside any
/// `depth`.
pub fn generate(options: &GenerateOptions, output: &Output, session: &Session) -> Result<Finished> {
    options.check()?;
    let format = output.format(Format::OF_BOARDS)?;
    ensure!(
        !options.scramble || format != Format::Npy,
        "an .npy file cannot hold scrambles"
    );
    let (goal, solved) = goal_and_board(&options.goal, options.size)?;
    let (shape, machine) = (solved.shape(), &options.machine);
    let store = session.machine(machine, 1)?.store;
    let scrambler = (options.scramble).then(|| Scrambler::new(&solved, Arc::clone(&store)));
    let solver = exact_solver(&goal, store)?;
    let mut sieve = Sieve::new(
        solved.clone(),
        options.unique,
        options.mirrors,
        solver.budget(),
    );
    let excluded = options.exclude.bar(shape, &mut sieve, machine, session)?;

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
    let mut outputs = Outputs::new(excluded, output.force, machine, session);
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
        false => (depths.iter()).try_for_each(|&depth| drawing.draw(count, Some(depth))),
    };
    // The boards that were made before a failure or a stop are kept.
    let flushed = drawing.stream.flush();
    drawn.and(flushed)?;
    session.reporter.progress(drawing.written, Some(total));
    let batches = drawing.stream.out.finish(&session.cancel)?;
    session.reporter.end_progress();
    Ok(Completion::Answered.with(batches))
}

/// The goal, and its board in the given `size`, or else in its own or 3x3.
pub(super) fn goal_and_board(goal: &Option<Goal>, size: Option<Shape>) -> Result<(Goal, Board)> {
    let goal = goal.clone().unwrap_or(Goal::Last);
    let solved = goal.board(size.or(goal.shape()).unwrap_or(Shape::EIGHT_PUZZLE))?;
    Ok((goal, solved))
}

/// It finds shortest paths, and so a board's depth.
pub(super) fn exact_solver(goal: &Goal, store: Arc<Store>) -> Result<Solver> {
    let builder = Solver::builder().goal(goal.clone());
    Ok(builder.optimal(true).timed(false).build_on(store)?)
}

/// A new seed is reported.
pub(super) fn seed_or_new(given: Option<u64>, session: &Session) -> u64 {
    given.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        (session.reporter).hint(&format!("--seed {seed} gives these boards again"));
        seed
    })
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
            let (generator, sieve) = (&mut self.generator, &mut self.sieve);
            let board = match is_unsolvable {
                true => sieve.sift(|| generator.unsolvable()),
                false => self.draws.next(generator, sieve, cancel),
            };
            // A search that was cut short may have gone wrong.
            cancel.check()?;
            let Some(board) = board? else {
                if !self.options.all {
                    let found = counted(count - left, "board");
                    let place = depth.map_or_else(String::new, |it| format!(" at depth {it}"));
                    reporter.warn(&format!("only {found}{place} could be found"));
                }
                break;
            };
            let scramble = self.scrambler.as_mut().map(|it| it.scramble(&board));
            cancel.check()?;
            let row = GenerateRow {
                scramble: &scramble.transpose()?,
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
