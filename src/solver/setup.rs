//! What a solver works out once for each shape and goal: the method, the frame and the tables.

use std::{
    ops::Deref,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{Problem, method::Method, options::Options};
use crate::{
    board::{Board, Cost, Frame, Goal, Move, Shape, Symmetry, Target, Tile},
    error::Error,
    heuristic::Heuristic,
    search::PuzzleTables,
    system::{Budget, lock},
    tables::{Names, PathTable},
};

/// The method, frame and tables for one shape and goal. A workspace keeps the setup of its last
/// small board, since the next board nearly always needs the same one.
#[repr(align(64))]
pub(super) struct Setup {
    /// The id of the [`Setups`] that made it.
    maker: u64,
    goal: Goal,
    /// Those of its boards, sorted, if they have equal tiles.
    equal_tiles: Option<Vec<Tile>>,
    pub method: Method,
    /// Whether its boards wait to be searched side by side: guided, or interleaved.
    pub is_side_by_side: bool,
    pub frame: Frame,
    pub tables: Arc<KeyedTables>,
    /// For [`Method::StoredPath`], whose frame only renames the tiles, if there is room.
    pub paths: Option<(Arc<PathTable>, Names)>,
}

/// Makes one solver's setups, and lets them share tables wherever symmetry allows.
///
/// The tables live in the budget's LRU list. Those of the default heuristic outlive the solver, so
/// a new solver on the same store finds them ready.
pub(super) struct Setups {
    id: u64,
    budget: Arc<Budget>,
    /// Held while tables are looked for, so that two threads do not both make them.
    finding: Mutex<()>,
}

/// All that a puzzle's tables depend on, inside the frame.
#[derive(PartialEq)]
struct TablesKey {
    shape: Shape,
    home: Tile,
    order: [Move; 4],
    cost: Cost,
    /// Only if the cost or the heuristic speaks of the user's own tiles.
    goal: Option<Board>,
    /// Only if many boards meet the goal.
    target: Option<Arc<Target>>,
    /// The id of the [`Setups`], if its solver has chosen a heuristic. Two cannot be compared.
    owner: Option<u64>,
}

pub(super) struct KeyedTables {
    key: TablesKey,
    tables: PuzzleTables,
}

impl Deref for KeyedTables {
    type Target = PuzzleTables;

    #[inline(always)]
    fn deref(&self) -> &PuzzleTables {
        &self.tables
    }
}

impl Setups {
    pub fn new(budget: &Arc<Budget>) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: IDS.fetch_add(1, Relaxed),
            budget: Arc::clone(budget),
            finding: Mutex::default(),
        }
    }

    /// `last`, replaced first unless it serves this problem.
    #[inline(always)]
    pub fn get<'a>(
        &self,
        options: &Options,
        Problem { board, goal }: Problem<'_>,
        last: &'a mut Option<Arc<Setup>>,
    ) -> Result<&'a Arc<Setup>, Error> {
        let serves = |last: &Arc<Setup>| {
            last.maker == self.id
                && last.frame.outer_shape() == board.shape()
                && last.goal == *goal
                && last.equal_tiles == equal_tiles(board)
        };
        if !last.as_ref().is_some_and(serves) {
            *last = Some(Arc::new(self.make(options, board, goal)?));
        }
        Ok(last.as_ref().expect("it has just been set"))
    }

    /// The same for any board of a shape that has the goal's own tiles.
    pub fn for_shape<'a>(
        &self,
        options: &Options,
        (shape, goal): (Shape, &Goal),
        last: &'a mut Option<Arc<Setup>>,
    ) -> Result<&'a Arc<Setup>, Error> {
        let board = &match goal.has_equal_tiles() {
            true => Target::new(goal, shape)?.usual_board(),
            false => Goal::Last.board(shape)?,
        };
        self.get(options, Problem { board, goal }, last)
    }

    #[cold]
    fn make(&self, options: &Options, board: &Board, goal: &Goal) -> Result<Setup, Error> {
        let (shape, heuristic) = (board.shape(), options.parameters.heuristic.as_ref());
        let solved = goal.board(shape).ok().filter(|_| !board.has_equal_tiles());
        let (method, frame, target) = match &solved {
            Some(solved) => match options.method(shape) {
                // A path table is cheaper to build for each goal than its moves are to reflect.
                Method::StoredPath => (
                    Method::StoredPath,
                    Frame::new(solved, Symmetry::default()),
                    None,
                ),
                method => (method, Frame::standard(solved), None),
            },
            None => {
                let target = Target::of(goal, board)?;
                options.check_for_classes(goal)?;
                let method = options.method_for_classes(&target, &self.budget);
                (method, Frame::of_classes(&target), Some(Arc::new(target)))
            }
        };
        let is_side_by_side = options.batch_heuristic().is_some()
            || target.is_none() && options.is_interleaved(shape);
        let speaks_of_tiles = options.parameters.cost.has_prices()
            || heuristic.is_some_and(Heuristic::depends_on_goal);
        let tables = self.tables(
            &frame,
            TablesKey {
                shape: frame.shape(),
                home: frame.home(),
                order: options.move_order.map(|step| frame.inner_move(step)),
                cost: options.parameters.cost,
                goal: solved.filter(|_| speaks_of_tiles),
                target,
                owner: heuristic.map(|_| self.id),
            },
        );
        let name = |tile| frame.inner_tile((tile % shape.cells()) as Tile) as u8;
        let paths = (method == Method::StoredPath).then(|| tables.paths(&self.budget));
        let paths = (paths.flatten()).map(|paths| (Arc::clone(paths), std::array::from_fn(name)));
        Ok(Setup {
            maker: self.id,
            goal: goal.clone(),
            method,
            equal_tiles: equal_tiles(board),
            is_side_by_side,
            frame,
            tables,
            paths,
        })
    }

    fn tables(&self, frame: &Frame, key: TablesKey) -> Arc<KeyedTables> {
        // Such tables take megabytes, yet less time than a board does. The last are enough to keep.
        let is_huge = |key: &TablesKey| key.shape.cells() > 1024;
        let lru = &self.budget.lru;
        let _sole_finder = lock(&self.finding);
        let known = lru.find(|known: &KeyedTables| known.key == key);
        let tables = known.unwrap_or_else(|| {
            if is_huge(&key) {
                lru.remove_if(|other: &KeyedTables| is_huge(&other.key));
            }
            let tables =
                PuzzleTables::new(frame, key.target.clone(), key.order, key.cost, &self.budget);
            Arc::new(KeyedTables { key, tables })
        });
        lru.keep(&tables);
        tables
    }
}

#[inline(always)]
fn equal_tiles(board: &Board) -> Option<Vec<Tile>> {
    board.has_equal_tiles().then(|| {
        let mut tiles = board.tiles().to_vec();
        tiles.sort_unstable();
        tiles
    })
}

/// No other solver can find this one's own tables. And a table that was refused to this solver may
/// fit when the next one asks.
impl Drop for Setups {
    fn drop(&mut self) {
        let is_useless = |it: &KeyedTables| it.key.owner == Some(self.id) || it.has_a_refusal();
        self.budget.lru.remove_if(is_useless);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{Algorithm, Cost, Heuristic, Solver, SolverBuilder, Workspace};

    #[test]
    fn a_new_solver_finds_the_tables_of_an_earlier_one_only_if_they_are_the_same() {
        let store = Solver::builder().store();
        let board = "4 1 3/7 2 6/0 5 8".parse().unwrap();
        let tables = |builder: SolverBuilder| {
            let (solver, mut workspace) = (builder.build_on(Arc::clone(&store)), Workspace::new());
            solver.unwrap().solve(&board, &mut workspace).unwrap();
            Arc::downgrade(&workspace.setup.unwrap().tables)
        };
        let lookup = Solver::builder().algorithm(Algorithm::Lookup);
        for builder in [Solver::builder(), lookup] {
            assert!(tables(builder.clone()).ptr_eq(&tables(builder.clone())));
            assert!(!tables(builder.clone()).ptr_eq(&tables(builder.cost(Cost::MultiTile))));
        }
        let own = tables(Solver::builder().heuristic(Heuristic::built_in("manhattan")));
        assert_eq!(own.strong_count(), 0);
    }
}
