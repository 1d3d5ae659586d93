//! Collects a solver's options, and builds the solver.

use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

use super::{Algorithm, Solver, TieBreak, Watch, options::Options, setup::Setups};
use crate::{
    board::{Cost, Goal, Move},
    cancel::CancelToken,
    error::Error,
    heuristic::Heuristic,
    observer::{Observer, Silent},
    system::{Budget, Cores, cpu::Simd},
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
#[derive(Clone)]
#[must_use]
pub struct SolverBuilder {
    options: Options,
    memory: Option<u64>,
    reserved: u64,
    threads: Option<usize>,
    cache_dir: Option<PathBuf>,
    observer: Arc<dyn Observer>,
    cancel: CancelToken,
}

impl SolverBuilder {
    pub(super) fn new() -> Self {
        Self {
            options: Options::default(),
            memory: None,
            reserved: 0,
            threads: None,
            cache_dir: None,
            observer: Arc::new(Silent),
            cancel: CancelToken::new(),
        }
    }

    /// The goal of [`Solver::solve`]. The default is [`Goal::Last`].
    pub fn goal(mut self, goal: Goal) -> Self {
        self.options.goal = goal;
        self
    }

    /// Uses this algorithm on every board.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.options.algorithm = Some(algorithm);
        self
    }

    /// The default is `pdb` up to 25 cells, and `linear-conflict` beyond.
    pub fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.options.parameters.heuristic = Some(heuristic);
        self
    }

    /// What a move costs. `Optimal` then means cheapest. The default is [`Cost::Unit`].
    pub fn cost(mut self, cost: Cost) -> Self {
        self.options.parameters.cost = cost;
        self
    }

    /// How a best-first search chooses among states that rank equally. Each has its own default.
    pub fn tie_break(mut self, rule: TieBreak) -> Self {
        self.options.parameters.tie_break = Some(rule);
        self
    }

    /// Whether A* expands a board again when it finds a cheaper way to it, as it does by default.
    pub fn reopen(mut self, reopens: bool) -> Self {
        self.options.parameters.reopens = reopens;
        self
    }

    /// Insists on a proven shortest path at any size, however long it takes.
    pub fn optimal(mut self, optimal: bool) -> Self {
        self.options.optimal = optimal;
        self
    }

    /// Lets A*, IDA* and EES return a path up to `weight` times the shortest, from 1 to 1,000.
    pub fn weight(mut self, weight: f64) -> Self {
        self.options.factor = weight;
        self
    }

    /// How many boards a beam keeps at each depth. More takes longer and finds shorter paths.
    /// The most is 10,000,000. With a heuristic the default is 1,000, and otherwise it suits the size.
    pub fn beam_width(mut self, width: usize) -> Self {
        self.options.parameters.beam_width = Some(width);
        self
    }

    /// The order in which moves are tried, which decides ties and so node counts. `Bfs`, `IdaStar`
    /// and `Lookup` return the first shortest path in it. The default is [`Move::ALL`].
    pub fn move_order(mut self, move_order: [Move; 4]) -> Self {
        self.options.move_order = move_order;
        self
    }

    /// Gives up on a board rather than expand more nodes than this.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.options.max_nodes = Some(nodes);
        self
    }

    /// Gives up on a board after this long, with the best path in hand if there is one.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self
    }

    /// Spends up to this long on each board that has no proof, looking for a shorter path on every
    /// idle core. The path is never longer than without it, and depends on the clock.
    pub fn improve(mut self, time: Duration) -> Self {
        self.options.improve = Some(time);
        self
    }

    /// The bytes that all tables and searches may take together. Tables that are not in use make
    /// room for others. The default is three quarters
    /// of what the machine, its cgroup or its Slurm job allows.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// The cores that building a table, or one hard board, may use. The default is all. Beyond
    /// 64, at most four threads are started for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Where large tables are kept. The default is `TILESOLVE_CACHE_DIR`, else the platform's cache folder.
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(folder.into());
        self
    }

    /// Who hears of slow work and of trouble. By default nobody does.
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.observer = observer;
        self
    }

    /// Lets another thread stop the solver's searches and table builds.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.cancel = token;
        self
    }

    /// Whether outcomes have their time. Reading the clock costs more than a lookup.
    pub(crate) fn timed(mut self, timed: bool) -> Self {
        self.options.timed = timed;
        self
    }

    /// Whether all boards of a shape must have their figures from one heuristic, though the easy
    /// ones then wait for tables too.
    pub(crate) fn one_heuristic(mut self, is_wanted: bool) -> Self {
        self.options.has_one_heuristic = is_wanted;
        self
    }

    /// Only evaluates the heuristic. A solvable board's outcome is a `Limit` with no reason.
    pub(crate) fn without_search(mut self) -> Self {
        self.options.searches = false;
        self
    }

    /// Has the plain searches tell how far they spread. That changes no path and no count.
    pub(crate) fn watch(mut self, watch: Watch) -> Self {
        self.options.parameters.watch = Some(watch);
        self
    }

    /// The part of the memory limit that the front end needs for itself.
    pub(crate) fn reserve(mut self, bytes: u64) -> Self {
        self.reserved = bytes;
        self
    }

    /// Applies a setter if there is a value for it.
    pub(crate) fn maybe<T>(self, set: impl FnOnce(Self, T) -> Self, value: Option<T>) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }

    /// Checks that the options agree. No table is built until a board needs it.
    pub fn build(self) -> Result<Solver, Error> {
        if self.threads == Some(0) {
            return Err(Error::Options(
                "the number of threads must be at least 1".into(),
            ));
        }
        let store = self.store();
        self.build_on(store)
    }

    /// The tables, memory, cores, observer and token, for several solvers to share.
    pub(crate) fn store(&self) -> Arc<Store> {
        Arc::new(Store::new(
            Cache::new(self.cache_dir.clone()),
            Budget::new(self.memory, self.reserved),
            Cores::new(self.threads),
            Arc::clone(&self.observer),
            self.cancel.clone(),
        ))
    }

    /// Builds a solver on a shared [`Self::store`], in place of one of its own.
    pub(crate) fn build_on(self, store: Arc<Store>) -> Result<Solver, Error> {
        Simd::allowed().map_err(Error::clone)?;
        Ok(Solver {
            options: self.options.checked()?,
            setups: Setups::new(&store.budget),
            store,
        })
    }
}

impl fmt::Debug for SolverBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SolverBuilder")
            .field("options", &self.options)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("cache_dir", &self.cache_dir)
            .finish_non_exhaustive()
    }
}
