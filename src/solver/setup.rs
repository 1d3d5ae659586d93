//! What a solver works out once for each shape and goal: the method, the frame and the tables.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::plan::{Method, Plan};
use crate::{
    board::{Board, Cost, Frame, Goal, Move, Shape, Symmetry, Tile},
    error::Error,
    heuristic::Heuristic,
    search::PuzzleTables,
    system::{Budget, lock},
    tables::{Names, PathTable},
};

/// A workspace keeps its last small board's, since the next board nearly always needs the same.
#[repr(align(64))]
pub(super) struct Setup {
    /// The id of the [`Setups`] that made it.
    maker: u64,
    goal: Goal,
    pub method: Method,
    /// Whether its boards wait to be searched side by side: guided, or interleaved.
    pub is_side_by_side: bool,
    pub frame: Frame,
    pub tables: Arc<PuzzleTables>,
    /// For [`Method::StoredPath`], whose frame only renames the tiles, if there is room.
    pub paths: Option<(Arc<PathTable>, Names)>,
}

/// Makes one solver's setups, and lets them share tables wherever symmetry allows.
pub(super) struct Setups {
    id: u64,
    budget: Arc<Budget>,
    /// They live on the budget's shelf.
    tables: Mutex<HashMap<TablesKey, Weak<PuzzleTables>>>,
}

/// What tells one puzzle from another inside the frame.
#[derive(PartialEq, Eq, Hash)]
struct TablesKey {
    shape: Shape,
    home: Tile,
    order: [Move; 4],
    /// Only if the cost or the heuristic speaks of the user's own tiles.
    goal: Option<Board>,
}

impl Setups {
    pub fn new(budget: &Arc<Budget>) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: IDS.fetch_add(1, Relaxed),
            budget: Arc::clone(budget),
            tables: Mutex::default(),
        }
    }

    /// `last`, replaced first unless it serves this shape and goal.
    #[inline(always)]
    pub fn get<'a>(
        &self,
        plan: &Plan,
        shape: Shape,
        goal: &Goal,
        last: &'a mut Option<Arc<Setup>>,
    ) -> Result<&'a Arc<Setup>, Error> {
        let serves = |last: &Arc<Setup>| {
            last.maker == self.id && last.frame.outer_shape() == shape && last.goal == *goal
        };
        if !last.as_ref().is_some_and(serves) {
            *last = Some(Arc::new(self.make(plan, shape, goal)?));
        }
        Ok(last.as_ref().expect("it has just been set"))
    }

    #[cold]
    fn make(&self, plan: &Plan, shape: Shape, goal: &Goal) -> Result<Setup, Error> {
        let target = goal.board(shape)?;
        let method = plan.method(shape);
        let frame = match method {
            // A path table is cheaper to build for each goal than its moves are to reflect.
            Method::StoredPath => Frame::new(&target, Symmetry::default()),
            _ => Frame::standard(&target),
        };
        let heuristic = plan.parameters.heuristic.as_ref();
        let speaks_of_tiles =
            plan.parameters.cost.has_prices() || heuristic.is_some_and(Heuristic::depends_on_goal);
        let tables = self.tables(
            &frame,
            plan.parameters.cost,
            TablesKey {
                shape: frame.shape(),
                home: frame.home(),
                order: plan.move_order.map(|step| frame.inner_move(step)),
                goal: speaks_of_tiles.then_some(target),
            },
        );
        let name = |tile| frame.inner_tile((tile % shape.cells()) as Tile) as u8;
        let paths = (method == Method::StoredPath).then(|| tables.paths(&self.budget));
        let paths = (paths.flatten()).map(|paths| (Arc::clone(paths), std::array::from_fn(name)));
        Ok(Setup {
            maker: self.id,
            goal: goal.clone(),
            method,
            is_side_by_side: plan.batch_heuristic().is_some() || plan.is_interleaved(shape),
            frame,
            tables,
            paths,
        })
    }

    fn tables(&self, frame: &Frame, cost: Cost, key: TablesKey) -> Arc<PuzzleTables> {
        // Such tables take megabytes, yet less time than a board does. The last are enough to keep.
        let is_huge = |key: &TablesKey| key.shape.cells() > 1024;
        let mut known = lock(&self.tables);
        let tables = known.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let tables = Arc::new(PuzzleTables::new(frame, key.order, cost, &self.budget));
            if is_huge(&key) {
                let others = known.iter().filter(|(other, _)| is_huge(other));
                for other in others.filter_map(|(_, other)| other.upgrade()) {
                    self.budget.shelf.remove(&other);
                }
            }
            known.retain(|_, other| other.strong_count() > 0);
            known.insert(key, Arc::downgrade(&tables));
            tables
        });
        self.budget.shelf.keep(&tables);
        tables
    }
}

/// No other solver can find these tables, and the store may go on to serve thousands of others.
impl Drop for Setups {
    fn drop(&mut self) {
        for tables in lock(&self.tables).values().filter_map(Weak::upgrade) {
            self.budget.shelf.remove(&tables);
        }
    }
}
