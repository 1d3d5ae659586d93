//! The engine's public face: boards from an iterator, and outcomes to a closure.

use std::{
    fmt,
    ops::Range,
    panic::resume_unwind,
    time::{Duration, Instant},
};

use super::{
    BatchError, Block, Capacity, Feed, Job, Next, Outcomes, Piece, RowBuffer, Sink, Window, Work,
};
use crate::{
    board::Board,
    cancel::CancelToken,
    error::Error,
    solver::{Outcome, Problem, Solver, Workspace},
};

/// Solves many boards in parallel, on as many threads as the solver has, and keeps their order.
///
/// The solver's [`CancelToken`] stops it.
///
/// ```
/// use tilesolve::{Batch, Generator, Goal, Shape, Solver};
///
/// let mut generator = Generator::new(Shape::new(3, 3)?, &Goal::Last, 1)?;
/// let boards = (0..1000).map(|_| generator.solvable());
/// let solver = Solver::new();
/// let mut lengths = Vec::new();
/// Batch::new(&solver)
///     .on_progress(|done| eprintln!("{done} boards"))
///     .run(boards, |_board, outcome| {
///         lengths.push(outcome.ok().and_then(|outcome| outcome.moves().map(<[_]>::len)));
///     })?;
/// assert_eq!(lengths.len(), 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Batch<'a> {
    solver: &'a Solver,
    on_progress: Box<dyn FnMut(u64) + 'a>,
}

impl<'a> Batch<'a> {
    /// A batch for this solver and its goal.
    pub fn new(solver: &'a Solver) -> Self {
        Self {
            solver,
            on_progress: Box::new(|_| {}),
        }
    }

    /// Reports the number of finished boards about ten times a second, on the thread that called
    /// [`Self::run`]. It counts those that wait for an earlier one too.
    pub fn on_progress(mut self, report: impl FnMut(u64) + 'a) -> Self {
        self.on_progress = Box::new(report);
        self
    }

    /// Calls `each` with every board and what [`Solver::solve`] gives for it, in the boards' order.
    /// The calls come from the workers, one at a time. Boards are drawn on this thread and only as
    /// they are needed, so there may be any number of them.
    ///
    /// After a cancellation, `each` has seen the first boards with no gap, and none whose search
    /// was cut short. No worker outlives this call.
    ///
    /// # Panics
    ///
    /// If the iterator, a closure or a heuristic panics, the solver's token is cancelled and the
    /// panic goes on from here.
    pub fn run(
        mut self,
        boards: impl IntoIterator<Item = Board>,
        each: impl FnMut(&Board, Result<Outcome, Error>) + Send,
    ) -> Result<(), BatchError> {
        let cancel = self.solver.cancel_token();
        let capacity = Capacity {
            threads: self.solver.threads(),
            waiting_bytes: Capacity::MOST_WAITING_BYTES,
        };
        let mut feed = BoardFeed {
            boards: boards.into_iter().fuse(),
            next_place: 0,
        };
        let ending = super::run(
            &SolveBoards(self.solver),
            &mut feed,
            &mut Deliver { each, cancel },
            capacity,
            cancel,
            |done, _| (self.on_progress)(done),
        );
        ending
            .unwrap_or_else(|panic| resume_unwind(panic))
            .map(drop)
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("solver", self.solver)
            .finish_non_exhaustive()
    }
}

impl Block for Vec<Board> {
    fn count(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        self.iter().map(|board| size_of_val(board.tiles())).sum()
    }
}

struct BoardFeed<I> {
    boards: I,
    next_place: u64,
}

impl<I: Iterator<Item = Board>> Feed for BoardFeed<I> {
    type Block = Vec<Board>;
    type Error = BatchError;

    fn next(&mut self, patience: Duration) -> Result<Next<Vec<Board>>, BatchError> {
        const TILES_IN_A_BLOCK: usize = 16 << 10;
        let started = Instant::now();
        let mut block = Vec::new();
        let mut tiles = 0;
        for board in &mut self.boards {
            tiles += board.tiles().len();
            block.push(board);
            if tiles >= TILES_IN_A_BLOCK || started.elapsed() >= patience {
                break;
            }
        }
        if block.is_empty() {
            return Ok(Next::End);
        }
        let first = self.next_place;
        self.next_place += block.len() as u64;
        Ok(Next::Ready(Work::new(block, first)))
    }

    fn most_left(&self) -> Option<usize> {
        self.boards.size_hint().1
    }
}

type Solved = Vec<(Board, Result<Outcome, Error>)>;

impl RowBuffer for Solved {
    fn clear(&mut self) {
        Vec::clear(self);
    }

    fn bytes(&self) -> usize {
        let on_the_heap = self.iter().map(|(board, outcome)| {
            let path = outcome.as_ref().ok().and_then(Outcome::moves);
            size_of_val(board.tiles()) + path.map_or(0, size_of_val)
        });
        size_of_val(self.as_slice()) + on_the_heap.sum::<usize>()
    }

    fn take(&mut self) -> Self {
        let mut taken = Self::with_capacity(self.len());
        taken.append(self);
        taken
    }
}

struct SolveBoards<'a>(&'a Solver);

impl Job for SolveBoards<'_> {
    type Block = Vec<Board>;
    type Worker = (Workspace, Outcomes);
    type Rows = Solved;

    fn worker(&self) -> Self::Worker {
        Default::default()
    }

    fn window(&self) -> Window {
        Window::for_solvers(std::slice::from_ref(self.0))
    }

    fn load(&self, _: &mut Self::Worker, block: &Vec<Board>, window: Range<usize>) -> usize {
        let is_quick = |board: &&Board| self.0.is_quick(board.shape());
        block[window].iter().take_while(is_quick).count()
    }

    fn process(
        &self,
        (workspace, outcomes): &mut Self::Worker,
        block: &Vec<Board>,
        window: Range<usize>,
        rows: &mut Solved,
    ) {
        let boards = &block[window];
        let goal = self.0.goal();
        let problems = Vec::from_iter(boards.iter().map(|board| Problem { board, goal }));
        outcomes.solve(self.0, &problems, workspace);
        for (index, board) in boards.iter().enumerate() {
            let outcome = outcomes.get(index).cloned().map_err(Error::clone);
            rows.push((board.clone(), outcome));
        }
        outcomes.free_huge_paths();
    }
}

struct Deliver<'a, F> {
    each: F,
    cancel: &'a CancelToken,
}

impl<F: FnMut(&Board, Result<Outcome, Error>) + Send> Sink for Deliver<'_, F> {
    type Rows = Solved;
    type Error = BatchError;

    fn first_place(&self) -> Option<u64> {
        Some(0)
    }

    fn write(&mut self, piece: &mut Piece<Solved>) -> Result<(), BatchError> {
        for (board, outcome) in piece.rows.drain(..) {
            if self.cancel.is_cancelled() {
                break;
            }
            (self.each)(&board, outcome);
        }
        Ok(())
    }
}
