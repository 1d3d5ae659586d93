//! The options of a solver, checked once.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{Algorithm, Solver};
use crate::{
    board::{Goal, Move},
    error::Error,
    heuristic::Heuristic,
    observer::{Observer, Silent},
    search::Weight,
    system::{Budget, Cores},
    tables::{Cache, Store},
};

/// Chooses how a [`Solver`] works. With no choices, each board's size decides the method.
///
/// ```
/// use tilesolve::{Algorithm, Goal, Solver, Status, Workspace};
///
/// let solver = Solver::builder().goal(Goal::First).algorithm(Algorithm::Bfs).max_nodes(100).build()?;
/// let outcome = solver.solve(&"6 1 8/4 0 2/7 3 5".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.status(), Status::Limit);
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SolverBuilder {
    pub(crate) goal: Goal,
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) heuristic: Option<Heuristic>,
    pub(crate) optimal: bool,
    pub(crate) weight: f64,
    pub(crate) beam_width: Option<usize>,
    pub(crate) move_order: [Move; 4],
    pub(crate) max_nodes: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) memory: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) cache_dir: Option<PathBuf>,
    /// Reading the clock costs more than a lookup.
    pub(crate) timed: bool,
}

impl SolverBuilder {
    pub(super) fn new() -> Self {
        Self {
            goal: Goal::Last,
            algorithm: None,
            heuristic: None,
            optimal: false,
            weight: 1.0,
            beam_width: None,
            move_order: Move::ALL,
            max_nodes: None,
            timeout: None,
            memory: None,
            threads: None,
            cache_dir: None,
            timed: true,
        }
    }

    /// The goal of [`Solver::solve`]. The default is [`Goal::Last`].
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Uses this algorithm on every board.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self {
            algorithm: Some(algorithm),
            ..self
        }
    }

    /// The default is `pdb` up to 25 cells, and `linear-conflict` beyond.
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self {
            heuristic: Some(heuristic),
            ..self
        }
    }

    /// Insists on a proven shortest path at any size, however long it takes.
    pub fn optimal(self, optimal: bool) -> Self {
        Self { optimal, ..self }
    }

    /// Lets A* and IDA* return a path up to `weight` times the shortest, from 1 to 1,000.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// How many boards a beam keeps at each depth. More takes longer and finds shorter paths.
    pub fn beam_width(self, width: usize) -> Self {
        Self {
            beam_width: Some(width),
            ..self
        }
    }

    /// `Bfs`, `IdaStar` and `Lookup` return the first shortest path in this order. The default is [`Move::ALL`].
    pub fn move_order(self, move_order: [Move; 4]) -> Self {
        Self { move_order, ..self }
    }

    /// Gives up on a board rather than expand more nodes than this.
    pub fn max_nodes(self, nodes: u64) -> Self {
        Self {
            max_nodes: Some(nodes),
            ..self
        }
    }

    /// Gives up on a board after this long, with the best path in hand if there is one.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// The bytes that all tables and searches may take together. The default is three quarters
    /// of what the machine or its cgroup allows.
    pub fn memory(self, bytes: u64) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// The cores that building a table, or one hard board, may use. The default is all.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Where large tables are kept. The default is `TILESOLVE_CACHE_DIR`, else the platform's cache folder.
    pub fn cache_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            cache_dir: Some(folder.into()),
            ..self
        }
    }

    /// Checks that the options agree. No table is built until a board needs it.
    pub fn build(self) -> Result<Solver, Error> {
        let store = self.store(Arc::new(Silent), 0);
        self.build_on(store)
    }

    /// `overhead` is the part of the memory limit that the front end needs for itself.
    pub(crate) fn store(&self, observer: Arc<dyn Observer>, overhead: u64) -> Arc<Store> {
        let (cache, budget) = (
            Cache::new(self.cache_dir.clone()),
            Budget::new(self.memory, overhead),
        );
        Arc::new(Store::new(
            cache,
            budget,
            Cores::new(self.threads),
            observer,
        ))
    }

    /// Builds a solver that shares its tables and memory with others.
    pub(crate) fn build_on(self, store: Arc<Store>) -> Result<Solver, Error> {
        let refuse = |why: String| Err(Error::Options(why));
        let Some(weight) = Weight::new(self.weight) else {
            return refuse(format!(
                "the weight must be from 1 to {}, not {}",
                Weight::MAX,
                self.weight
            ));
        };
        if !Move::ALL.iter().all(|step| self.move_order.contains(step)) {
            return refuse("the move order must hold each of u, d, l and r once".into());
        }
        if self.beam_width == Some(0) || self.threads == Some(0) {
            return refuse("the beam width and the number of threads must be at least 1".into());
        }
        if self.optimal && weight != Weight::ONE {
            return refuse("a weight above 1 gives up the proof that a path is optimal".into());
        }
        match self.algorithm {
            Some(name) if self.optimal && !name.proves_shortest() => {
                refuse(format!("{name} cannot prove a path optimal"))
            }
            Some(name) if self.heuristic.is_some() && !name.takes_heuristic() => {
                refuse(format!("{name} takes no heuristic"))
            }
            Some(name) if weight != Weight::ONE && !name.takes_weight() => {
                refuse(format!("{name} takes no weight; astar and idastar do"))
            }
            Some(name) if self.beam_width.is_some() && name != Algorithm::Beam => {
                refuse(format!("{name} takes no beam width"))
            }
            _ => Ok(Solver::with_options(self, weight, store)),
        }
    }
}
