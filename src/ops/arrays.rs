//! What a training loop asks of an array of boards. Each function fills arrays of the caller's.

use std::fmt::Display;

use anyhow::{Result, anyhow, bail, ensure};

use super::{LimitOptions, MachineOptions, Session};
use crate::{
    batch::Batch,
    board::{Board, Goal, Move, Shape, Tile, check_tiles},
    solver::{Algorithm, Solver, Status, Workspace},
    system::{cpu, lock},
    tables::PathTable,
};

/// Up to so many cells, a word has a bit for each, and a table of all their distances is small.
const MOST_CELLS_SMALL: usize = 32;

/// Boards of one shape that lie end to end, in any type of integer. A function that meets a bad one
/// fails with its row and the cause.
///
/// ```
/// use tilesolve::{Goal, Shape, ops::BoardArray};
///
/// let boards = BoardArray::new(Shape::new(2, 2)?, &[1_u8, 2, 0, 3, 2, 1, 3, 0])?;
/// let mut solvable = [false; 2];
/// boards.is_solvable(&Goal::Last, &mut solvable)?;
/// assert_eq!(solvable, [true, false]);
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// # Panics
///
/// A function panics if an array that it fills is too short.
#[derive(Clone, Copy, Debug)]
pub struct BoardArray<'a, T> {
    shape: Shape,
    tiles: &'a [T],
}

impl<'a, T: Copy + TryInto<u16> + Display> BoardArray<'a, T> {
    /// Fails unless the tiles make a whole number of boards.
    pub fn new(shape: Shape, tiles: &'a [T]) -> Result<Self> {
        ensure!(
            tiles.len().is_multiple_of(shape.cells()),
            "{} tiles do not make whole {shape} boards",
            tiles.len()
        );
        Ok(Self { shape, tiles })
    }

    fn len(&self) -> usize {
        self.tiles.len() / self.shape.cells()
    }

    /// For each board, the four boards after [`Move::ACTIONS`], and whether each move is legal. An
    /// illegal move leaves its board as it is.
    pub fn children(&self, children: &mut [T], legal: &mut [bool]) -> Result<()> {
        self.for_each_blank(
            #[inline(always)]
            |row, board, blank, targets| {
                for (child, target) in (4 * row..).zip(targets) {
                    slide(board, blank, target, &mut children[child * board.len()..]);
                    legal[child] = target != blank;
                }
            },
        )
    }

    /// Each board after its move, which is an index of [`Move::ACTIONS`]. An illegal move leaves its
    /// board as it is.
    pub fn step(&self, moves: &[u8], after: &mut [T]) -> Result<()> {
        let (count, given) = (self.len(), moves.len());
        ensure!(
            given == count,
            "there are {count} boards, but {given} moves"
        );
        ensure!(
            moves.iter().fold(0, |all, it| all | it) < 4,
            "a move is from 0 to 3"
        );
        self.for_each_blank(
            #[inline(always)]
            |row, board, blank, targets| {
                let target = targets[usize::from(moves[row] % 4)];
                slide(board, blank, target, &mut after[row * board.len()..]);
            },
        )
    }

    /// Hands on each board's row, its tiles, its blank's cell, and where each action takes the blank.
    #[inline(always)]
    fn for_each_blank(&self, mut each: impl FnMut(usize, &[T], usize, [usize; 4])) -> Result<()> {
        let from = |cell| Move::ACTIONS.map(|it| self.shape.neighbour(cell, it).unwrap_or(cell));
        let targets = Vec::from_iter((0..self.shape.cells()).map(from));
        self.for_each_block(|first, block| {
            unrolled(
                self.shape,
                #[inline(always)]
                |cells| {
                    for (row, tiles) in (first..).zip(block.chunks_exact(cells)) {
                        let (blank, board) = (blank_of(tiles), &self.tiles[row * cells..][..cells]);
                        each(row, board, blank, targets[blank]);
                    }
                },
            );
            Ok(())
        })
    }

    /// Whether each board can reach the goal.
    pub fn is_solvable(&self, goal: &Goal, solvable: &mut [bool]) -> Result<()> {
        let (goal, mut board) = (goal.board(self.shape)?, Board::placeholder());
        self.for_each_block(|first, block| {
            for (row, tiles) in (first..).zip(block.chunks_exact(self.shape.cells())) {
                solvable[row] = board.set(self.shape, tiles) && board.can_reach(&goal);
            }
            Ok(())
        })
    }

    /// The values of the heuristic with this name. A pattern database gives an unsolvable board -1.
    pub fn estimate(
        &self,
        heuristic: &str,
        goal: &Goal,
        machine: &MachineOptions,
        values: &mut [i64],
        session: &Session,
    ) -> Result<()> {
        let store = session.machine(machine, 1)?.store;
        if heuristic == "manhattan" && self.shape.cells() <= MOST_CELLS_SMALL {
            return self.manhattan(&goal.board(self.shape)?, values, session);
        }
        let kept = lock(&session.estimators).remove(heuristic);
        let solver = match kept {
            Some(solver) => solver,
            None => Solver::builder()
                .heuristic(heuristic.parse()?)
                .build_on(store)?,
        };
        let mut workspace = Workspace::new();
        self.for_each_block(|first, block| {
            let values = &mut values[first..][..block.len() / self.shape.cells()];
            let result = solver.estimate_each((self.shape, block), goal, values, &mut workspace);
            self.report(first + values.len(), session)?;
            Ok(result?)
        })?;
        lock(&session.estimators).insert(heuristic.into(), solver);
        Ok(())
    }

    /// It works on the user's own tiles, since taking a board into a frame costs more than the sum.
    fn manhattan(&self, goal: &Board, values: &mut [i64], session: &Session) -> Result<()> {
        let mut table = [[0; MOST_CELLS_SMALL]; MOST_CELLS_SMALL];
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|it| *it.1 != 0) {
            for (cell, distances) in table[..self.shape.cells()].iter_mut().enumerate() {
                distances[usize::from(tile)] = self.shape.distance(cell, home) as u8;
            }
        }
        self.for_each_block(|first, block| {
            let values = &mut values[first..][..block.len() / self.shape.cells()];
            unrolled(
                self.shape,
                #[inline(always)]
                |cells| {
                    for (tiles, value) in block.chunks_exact(cells).zip(&mut *values) {
                        let mut sum = 0;
                        for (&tile, distances) in tiles.iter().zip(&table) {
                            sum += u32::from(distances[usize::from(tile) % MOST_CELLS_SMALL]);
                        }
                        *value = sum.into();
                    }
                },
            );
            self.report(first + values.len(), session)
        })
    }

    /// The shortest lengths, and -1 for no path. A board that meets a limit is an error.
    pub fn distance(
        &self,
        goal: &Goal,
        limits: &LimitOptions,
        lengths: &mut [i64],
        session: &Session,
    ) -> Result<()> {
        let is_small = self.shape.cells() <= PathTable::MAX_CELLS;
        let mut builder = limits
            .builder()
            .goal(goal.clone())
            .optimal(true)
            .timed(false);
        if is_small {
            builder = builder.algorithm(Algorithm::Lookup);
        }
        let solver = builder.build_on(session.machine(&limits.machine, 1)?.store)?;
        // This also finds a bad board before any search begins.
        let (mut workspace, mut is_done) = (Workspace::new(), true);
        self.for_each_block(|first, block| {
            let lengths = &mut lengths[first..][..block.len() / self.shape.cells()];
            is_done &= solver.look_up_each((self.shape, block), lengths, &mut workspace)?;
            self.report(if is_done { first + lengths.len() } else { 0 }, session)
        })?;
        if is_done {
            return Ok(());
        }
        drop(workspace);
        let board =
            |tiles: &[T]| Board::new(self.shape, Vec::from_iter(tiles.iter().map(narrowed)));
        let boards = self.tiles.chunks_exact(self.shape.cells());
        let mut boards = boards.map_while(|tiles| board(tiles).ok());
        search(&solver, &mut boards, &mut lengths[..self.len()], session)
    }

    fn report(&self, done: usize, session: &Session) -> Result<()> {
        session
            .reporter
            .progress(done as u64, Some(self.len() as u64));
        Ok(session.cancel.check()?)
    }

    /// Hands on the boards as checked tiles, a few at a time, each time with the first one's row.
    fn for_each_block(&self, mut each: impl FnMut(usize, &[Tile]) -> Result<()>) -> Result<()> {
        /// A block stays in the first-level cache.
        const TILES: usize = 4096;
        let rows = TILES.div_ceil(self.shape.cells());
        let mut block = vec![0; self.tiles.len().min(rows * self.shape.cells())];
        for (index, given) in self.tiles.chunks(rows * self.shape.cells()).enumerate() {
            block.truncate(given.len());
            let fault = unrolled(
                self.shape,
                #[inline(always)]
                |cells| {
                    for (tile, given) in block.iter_mut().zip(given) {
                        *tile = narrowed(given);
                    }
                    for (row, tiles) in block.chunks_exact(cells).enumerate() {
                        if let Err(why) = check_tiles(tiles) {
                            return Some((&given[row * cells..][..cells], row, why));
                        }
                    }
                    None
                },
            );
            if let Some((board, row, why)) = fault {
                let stray = board.iter().find(|tile| narrowed(*tile) == Tile::MAX);
                let why = stray.map_or(why.to_string(), |it| format!("{it} is not a tile"));
                bail!(in_row(index * rows + row, &why));
            }
            each(index * rows, &block)?;
        }
        Ok(())
    }
}

/// A number that is no tile of any board stays none.
#[inline(always)]
fn narrowed<T: Copy + TryInto<Tile>>(number: &T) -> Tile {
    (*number).try_into().unwrap_or(Tile::MAX)
}

fn in_row(row: usize, why: &str) -> String {
    format!("row {row} of the boards, counting from 0: {why}")
}

/// Gives `work` the number of cells, as a constant for the common sizes, so that its loops over a
/// board become vector instructions.
#[inline(always)]
fn unrolled<R>(shape: Shape, work: impl FnOnce(usize) -> R) -> R {
    cpu::accelerated(
        #[inline(always)]
        || match shape.cells() {
            9 => work(9),
            16 => work(16),
            25 => work(25),
            cells => work(cells),
        },
    )
}

#[inline(always)]
fn blank_of(tiles: &[Tile]) -> usize {
    if tiles.len() > MOST_CELLS_SMALL {
        return tiles.iter().take_while(|&&tile| tile != 0).count();
    }
    // A mask has no branch to mispredict, as a search for the position would.
    let mut blanks = 0;
    for (cell, &tile) in tiles.iter().enumerate() {
        blanks |= u32::from(tile == 0) << cell;
    }
    blanks.trailing_zeros() as usize
}

/// Writes the board after the move at the start of `after`.
#[inline(always)]
fn slide<T: Copy>(board: &[T], blank: usize, target: usize, after: &mut [T]) {
    let after = &mut after[..board.len()];
    after.copy_from_slice(board);
    (after[blank], after[target]) = (board[target], board[blank]);
}

fn search(
    solver: &Solver,
    boards: &mut dyn Iterator<Item = Board>,
    lengths: &mut [i64],
    session: &Session,
) -> Result<()> {
    let (total, mut done, mut failure) = (lengths.len(), 0, None);
    let report = |done| session.reporter.progress(done, Some(total as u64));
    let batch = Batch::new(solver).on_progress(report);
    let ending = batch.run(boards.take(total), |_, outcome| {
        let outcome = outcome.expect("the goal has the boards' shape");
        lengths[done] = outcome.moves().map_or(-1, |path| path.len() as i64);
        if !matches!(outcome.status(), Status::Optimal | Status::Unsolvable) {
            let why = outcome
                .reason()
                .unwrap_or("a limit was reached before the path was proven shortest");
            failure = Some(anyhow!(in_row(done, why)));
            solver.cancel_token().cancel();
        }
        done += 1;
    });
    failure.map_or(Ok(()), Err)?;
    ending?;
    ensure!(done == total, "the boards changed during the call");
    report(total as u64);
    Ok(())
}
