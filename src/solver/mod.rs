//! Takes a board into its frame, has it searched, and brings the answer back.

mod algorithm;
mod builder;
mod dispatch;
mod kit;
mod outcome;
mod workspace;

use std::{
    collections::HashMap,
    fmt,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

pub use self::{
    algorithm::Algorithm,
    builder::SolverBuilder,
    outcome::{Outcome, Status},
    workspace::Workspace,
};
use self::{
    dispatch::Attempt,
    kit::{Fetcher, Kit},
    workspace::{Scratch, Setting},
};
use crate::{
    board::{Board, Frame, Goal, Move, Puzzle, Shape, Symmetry, Tile},
    error::Error,
    search::{Counts, Meter, Stop, Task, Weight, lookup},
    system::{format_bytes, lock},
    tables::{NoRoom, PathTable, Store},
};

/// Solves boards. It owns the tables, never changes its options, and may be shared between threads.
///
/// ```
/// use tilesolve::{Board, Solver, Status, Workspace};
///
/// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
/// let outcome = Solver::new().solve(&board, &mut Workspace::new())?;
/// assert_eq!(outcome.status(), Status::Optimal);
/// assert_eq!(outcome.moves().map(<[_]>::len), Some(31));
/// # Ok::<(), tilesolve::Error>(())
/// ```
pub struct Solver {
    /// Tells a workspace whether what it remembers is this solver's.
    id: u64,
    options: SolverBuilder,
    weight: Weight,
    store: Arc<Store>,
    kits: Mutex<HashMap<KitKey, Arc<Kit>>>,
}

/// The shape, the blank's home and the move order inside the frame, and the goal if the heuristic cares.
type KitKey = (Shape, Tile, [Move; 4], Option<Board>);

/// The labels that only a complete table can give.
pub(crate) struct Labels {
    pub best_moves: Vec<Move>,
    pub solution_count: u64,
}

impl Solver {
    /// A solver with the default options.
    pub fn new() -> Self {
        Self::builder().build().expect("the default options agree")
    }

    /// The start of a solver with other options.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::new()
    }

    fn with_options(options: SolverBuilder, weight: Weight, store: Arc<Store>) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: IDS.fetch_add(1, Relaxed),
            options,
            weight,
            store,
            kits: Mutex::default(),
        }
    }

    /// Solves a board for the solver's goal. Fails only if that goal is a board of another shape.
    pub fn solve(&self, board: &Board, workspace: &mut Workspace) -> Result<Outcome, Error> {
        self.solve_to(board, &self.options.goal, workspace)
    }

    /// Solves a board for a goal of its own. Goals share their tables wherever symmetry allows.
    pub fn solve_to(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
    ) -> Result<Outcome, Error> {
        let mut outcome = Outcome::placeholder();
        self.solve_into(board, goal, workspace, &mut outcome)
            .map(|()| outcome)
    }

    /// Like [`Self::solve_to`], and reuses the outcome's buffers.
    #[inline(always)]
    pub(crate) fn solve_into(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let setting = self.setting(board.shape(), goal, &mut workspace.setting)?;
        outcome.moves.clear();
        outcome.heuristic.clear();
        let Some((paths, names)) = &setting.paths else {
            self.search(
                board,
                setting,
                (&mut workspace.tiles, &mut workspace.scratch),
                outcome,
            );
            return Ok(());
        };
        let started = self.options.timed.then(Instant::now);
        let rank = paths.rank(board.tiles(), names);
        let is_solvable = paths.path(&setting.kit.puzzle, rank, &mut outcome.moves);
        outcome.status = if is_solvable {
            Status::Optimal
        } else {
            Status::Unsolvable
        };
        outcome.algorithm = is_solvable.then_some(Algorithm::Lookup);
        outcome.counts = Counts {
            bound: outcome.moves.len() as u32,
            ..Counts::default()
        };
        outcome.elapsed = started.map_or(Duration::ZERO, |started| started.elapsed());
        Ok(())
    }

    /// Starts to fetch from memory what this board will need, if it is like the last. A lookup
    /// would otherwise spend most of its time waiting.
    #[inline(always)]
    pub(crate) fn expect(&self, board: &Board, workspace: &Workspace) {
        if let Some(Setting {
            paths: Some((paths, names)),
            ..
        }) = &workspace.setting
            && board.tiles().len() == PathTable::MAX_CELLS
        {
            paths.prefetch(paths.rank(board.tiles(), names));
        }
    }

    fn search(
        &self,
        board: &Board,
        setting: &Setting,
        (tiles, scratch): (&mut Vec<Tile>, &mut Scratch),
        outcome: &mut Outcome,
    ) {
        let Setting { frame, kit, .. } = setting;
        let started = (self.options.timed || self.options.timeout.is_some()).then(Instant::now);
        let deadline = started
            .zip(self.options.timeout)
            .and_then(|(started, timeout)| started.checked_add(timeout));
        let meter = Meter::new(
            self.options.max_nodes.unwrap_or(u64::MAX),
            deadline,
            &*self.store.observer,
        );
        frame.enter(board, tiles);
        let mut attempt = Attempt {
            options: &self.options,
            weight: self.weight,
            task: Task {
                puzzle: &kit.puzzle,
                tiles,
                meter,
                moves: &mut outcome.moves,
            },
            fetch: Fetcher {
                kit,
                frame,
                store: &self.store,
                waited: Duration::ZERO,
            },
            scratch,
            algorithm: None,
            heuristic: &mut outcome.heuristic,
        };
        let result = attempt.run();
        let (counts, waited) = (attempt.task.meter.counts, attempt.fetch.waited);
        outcome.algorithm = attempt.algorithm;
        self.conclude(result, counts, || kit.puzzle.path_parity(tiles), outcome);
        frame.leave(&mut outcome.moves);
        outcome.elapsed = started.map_or(Duration::ZERO, |started| {
            started.elapsed().saturating_sub(waited)
        });
    }

    /// A path is optimal exactly when the search has raised its bound to the path's length.
    #[inline]
    fn conclude(
        &self,
        result: Result<(), Stop>,
        counts: Counts,
        parity: impl FnOnce() -> u32,
        outcome: &mut Outcome,
    ) {
        let length = outcome.moves.len() as u32;
        outcome.counts = counts;
        if outcome.algorithm.is_none() {
            outcome.status = Status::Unsolvable;
            return;
        }
        // All paths from one board have the same parity.
        outcome.counts.bound += (counts.bound ^ if result.is_ok() { length } else { parity() }) & 1;
        outcome.status = match result {
            Ok(()) if outcome.counts.bound >= length => {
                outcome.counts.bound = length;
                Status::Optimal
            }
            Ok(()) => Status::Solved,
            Err(stop) => {
                outcome.reason = self.explain(stop);
                Status::Limit
            }
        };
    }

    #[cold]
    fn explain(&self, stop: Stop) -> String {
        match stop {
            Stop::Nodes => format!(
                "reached the limit of {} nodes",
                self.options.max_nodes.unwrap_or(u64::MAX)
            ),
            Stop::Time => format!(
                "reached the time limit of {:?}",
                self.options.timeout.unwrap_or_default()
            ),
            Stop::Memory => format!(
                "reached the memory limit of {}",
                format_bytes(self.store.budget.limit())
            ),
            Stop::Unable(why) => why,
        }
    }

    /// The labels of a solvable board of up to 12 cells, or why there are none.
    pub(crate) fn labels(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
    ) -> Result<Labels, String> {
        if board.shape().cells() > lookup::MAX_CELLS {
            return Err(format!(
                "best_moves and solution_count need a board of up to {} cells",
                lookup::MAX_CELLS
            ));
        }
        let Setting { frame, kit, .. } = self
            .setting(board.shape(), goal, &mut workspace.setting)
            .map_err(|error| error.to_string())?;
        frame.enter(board, &mut workspace.tiles);
        let table = kit.distances(&self.store).map_err(|NoRoom(why)| why)?;
        let distances = lookup::Distances {
            puzzle: &kit.puzzle,
            table,
        };
        let mut best_moves = distances.best_moves(&workspace.tiles);
        frame.leave(&mut best_moves);
        Ok(Labels {
            best_moves,
            solution_count: distances.solution_count(&workspace.tiles),
        })
    }

    /// Builds or loads the tables that a hard board of this shape would need.
    pub(crate) fn prepare(&self, shape: Shape) -> Result<(), String> {
        let mut setting = None;
        let Setting { frame, kit, .. } = self
            .setting(shape, &self.options.goal, &mut setting)
            .map_err(|error| error.to_string())?;
        let mut fetch = Fetcher {
            kit,
            frame,
            store: &self.store,
            waited: Duration::ZERO,
        };
        dispatch::prepare(&self.options, &mut fetch).map_err(|stop| self.explain(stop))
    }

    /// Whether a board of this shape is sure to take only microseconds.
    #[inline]
    pub(crate) fn is_quick(&self, shape: Shape) -> bool {
        match self.options.algorithm {
            Some(Algorithm::Lookup) => true,
            None => shape.cells() <= 9 && self.options.heuristic.is_none(),
            Some(_) => false,
        }
    }

    #[inline(always)]
    fn setting<'a>(
        &self,
        shape: Shape,
        goal: &Goal,
        last: &'a mut Option<Setting>,
    ) -> Result<&'a Setting, Error> {
        let still_holds = |last: &Setting| {
            last.solver == self.id && last.frame.outer_shape() == shape && last.goal == *goal
        };
        if !last.as_ref().is_some_and(still_holds) {
            *last = Some(self.new_setting(shape, goal)?);
        }
        Ok(last.as_ref().expect("it has just been set"))
    }

    #[cold]
    fn new_setting(&self, shape: Shape, goal: &Goal) -> Result<Setting, Error> {
        /// A file with a new goal on every row must not make this grow for ever.
        const MOST_KITS: usize = 128;
        let target = goal.board(shape)?;
        // A path table is cheaper to build for each goal than its moves are to reflect.
        let as_it_is = self.options.algorithm == Some(Algorithm::Lookup)
            && shape.cells() <= PathTable::MAX_CELLS;
        let frame = if as_it_is {
            Frame::new(&target, Symmetry::default())
        } else {
            Frame::standard(&target)
        };
        let order = self.options.move_order.map(|step| frame.inner_move(step));
        let own_goal = self
            .options
            .heuristic
            .as_ref()
            .is_some_and(|heuristic| heuristic.depends_on_goal())
            .then_some(target);
        let mut kits = lock(&self.kits);
        if kits.len() > MOST_KITS {
            kits.clear();
        }
        let kit = kits.entry((frame.shape(), frame.home(), order, own_goal));
        let kit = Arc::clone(kit.or_insert_with(|| {
            Arc::new(Kit::new(Puzzle::new(frame.shape(), frame.home(), order)))
        }));
        drop(kits);
        let names =
            || std::array::from_fn(|tile| frame.inner_tile((tile % shape.cells()) as Tile) as u8);
        let paths = as_it_is.then(|| (Arc::clone(kit.paths()), names()));
        Ok(Setting {
            solver: self.id,
            goal: goal.clone(),
            frame,
            kit,
            paths,
        })
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
