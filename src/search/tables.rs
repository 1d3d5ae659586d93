//! The tables of one puzzle. Most stay empty until [`fetch`](super::fetch) fills them.

use std::sync::{Arc, Mutex, OnceLock};

use super::kernels::patterns::Kernel;
use crate::{
    board::{Cost, Frame, Metric, Move, Puzzle, Target, Tile},
    heuristic::{ClassBound, Estimator, Evaluator, LinearConflict, Priced, Relaxation, evaluate},
    system::{Budget, Lease, lock},
    tables::{Automaton, CheapestCosts, PathTable, PatternTable},
};

/// A table, or why it can never be had.
pub(super) type Fallible<T> = OnceLock<Result<T, String>>;

#[repr(align(64))]
pub(crate) struct PuzzleTables {
    pub puzzle: Arc<Puzzle>,
    pub metric: Metric,
    /// Needs no tables: for the short try, and for the lower bound of a path without proof.
    pub(super) linear_conflict: LinearConflict,
    /// In place of linear conflict, if many boards meet the goal.
    class_bound: Option<ClassBound>,
    /// In place of linear conflict, if the goal is one board and moves have costs.
    priced: Option<Priced>,
    /// With its name.
    pub(super) evaluator: Fallible<(Evaluator, String)>,
    pub(super) without_reversals: OnceLock<Automaton>,
    pub(super) without_duplicates: Fallible<Arc<Automaton>>,
    pub(super) kernel: OnceLock<Option<Kernel>>,
    paths: OnceLock<Option<(Arc<PathTable>, Lease)>>,
    pub(super) distances: Fallible<Arc<PatternTable>>,
    pub(super) cheapest_costs: OnceLock<CheapestCosts>,
    /// Held by the one thread that makes a fallible table.
    pub(super) making: Mutex<()>,
    /// For all that has no lease of its own.
    memory: Mutex<Lease>,
}

impl PuzzleTables {
    pub fn new(
        frame: &Frame,
        target: Option<Arc<Target>>,
        order: [Move; 4],
        cost: Cost,
        budget: &Arc<Budget>,
    ) -> Self {
        let shape = frame.shape();
        let mut memory = budget.lease();
        memory.insist(Puzzle::bytes(shape));
        let mut puzzle = Puzzle::new(shape, frame.home(), order);
        puzzle.target = target;
        let puzzle = Arc::new(puzzle);
        let metric = Metric::new(cost, frame);
        let class_bound = |target| ClassBound::new(Relaxation::Manhattan, target, cost);
        let is_priced = puzzle.target.is_none() && cost != Cost::Unit;
        Self {
            linear_conflict: LinearConflict::new(&puzzle),
            class_bound: puzzle.target.as_ref().map(class_bound),
            priced: is_priced.then(|| Priced::new(Relaxation::LinearConflict, &puzzle, &metric)),
            puzzle,
            evaluator: OnceLock::new(),
            without_reversals: OnceLock::new(),
            without_duplicates: OnceLock::new(),
            kernel: OnceLock::new(),
            paths: OnceLock::new(),
            distances: OnceLock::new(),
            cheapest_costs: OnceLock::new(),
            metric,
            making: Mutex::default(),
            memory: Mutex::new(memory),
        }
    }

    /// `None` if there is no room to spare. Otherwise goals that take turns would each build it anew.
    pub fn paths(&self, budget: &Arc<Budget>) -> Option<&Arc<PathTable>> {
        let build = || {
            let bytes = PathTable::bytes(self.puzzle.cells());
            let mut memory = budget.lease();
            // Its layers take nearly as much again.
            memory.resize_in_spare_room(2 * bytes).then_some(())?;
            let table = Arc::new(PathTable::build(&self.puzzle));
            memory.resize(bytes);
            Some((table, memory))
        };
        let (table, _) = self.paths.get_or_init(build).as_ref()?;
        Some(table)
    }

    /// Whether it remembers that some table could not be had.
    pub fn has_a_refusal(&self) -> bool {
        matches!(self.evaluator.get(), Some(Err(_)))
            || matches!(self.without_duplicates.get(), Some(Err(_)))
            || matches!(self.distances.get(), Some(Err(_)))
            || matches!(self.paths.get(), Some(None))
    }

    /// The best heuristic that needs no tables and follows the metric, with its name.
    pub(super) fn plain_estimator(&self) -> (&dyn Estimator, &'static str) {
        match (&self.class_bound, &self.priced) {
            (Some(class_bound), _) => (class_bound, "manhattan"),
            (_, Some(priced)) => (priced, "linear-conflict"),
            _ => (&self.linear_conflict, "linear-conflict"),
        }
    }

    /// That heuristic's value, in ticks.
    pub fn plain_bound(&self, tiles: &[Tile]) -> u64 {
        match &self.priced {
            Some(priced) => priced.bound(|cell| tiles[cell]),
            None => self.least_moves(tiles).into(),
        }
    }

    /// A lower bound on the number of moves, whatever their prices.
    pub(super) fn least_moves(&self, tiles: &[Tile]) -> u32 {
        match &self.class_bound {
            Some(class_bound) => evaluate(class_bound, tiles),
            None => evaluate(&self.linear_conflict, tiles),
        }
    }

    pub(super) fn count_in(&self, bytes: u64) {
        let mut memory = lock(&self.memory);
        let total = memory.bytes() + bytes;
        memory.insist(total);
    }
}
