//! What a solver has prepared for one puzzle. Each part is made when a board first needs it.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use crate::{
    board::{Frame, Puzzle},
    heuristic::{Context, Evaluator, Heuristic, LinearConflict},
    search::{Meter, Stop},
    tables::{Automaton, NoRoom, PathTable, Pattern, PatternTable, Store},
};

pub(super) struct Kit {
    pub puzzle: Arc<Puzzle>,
    /// Needs no tables: for the short try, and for the lower bound of a path without proof.
    pub linear_conflict: LinearConflict,
    evaluator: OnceLock<Result<(Evaluator, String), String>>,
    textbook: OnceLock<Automaton>,
    pruning: OnceLock<Result<Arc<Automaton>, NoRoom>>,
    paths: OnceLock<Arc<PathTable>>,
    distances: OnceLock<Result<Arc<PatternTable>, NoRoom>>,
}

/// Gets parts of a kit for one board, and keeps the time that takes off the board's clock.
pub(super) struct Fetcher<'a> {
    pub kit: &'a Kit,
    pub frame: &'a Frame,
    pub store: &'a Store,
    pub waited: Duration,
}

impl Kit {
    pub fn new(puzzle: Puzzle) -> Self {
        let puzzle = Arc::new(puzzle);
        Self {
            linear_conflict: LinearConflict::new(&puzzle),
            puzzle,
            evaluator: OnceLock::new(),
            textbook: OnceLock::new(),
            pruning: OnceLock::new(),
            paths: OnceLock::new(),
            distances: OnceLock::new(),
        }
    }

    pub fn paths(&self) -> &Arc<PathTable> {
        self.paths
            .get_or_init(|| Arc::new(PathTable::build(&self.puzzle)))
    }

    pub fn distances(&self, store: &Store) -> Result<&PatternTable, NoRoom> {
        let complete = [Pattern::complete(self.puzzle.shape, self.puzzle.home)];
        let table = self
            .distances
            .get_or_init(|| store.patterns(&complete).map(|mut tables| tables.remove(0)));
        table.as_deref().map_err(Clone::clone)
    }
}

impl<'a> Fetcher<'a> {
    #[inline]
    fn off_the_clock<T>(
        &mut self,
        is_ready: bool,
        meter: &mut Meter<'_>,
        fetch: impl FnOnce() -> T,
    ) -> T {
        let started = (!is_ready).then(Instant::now);
        let part = fetch();
        if let Some(waited) = started.map(|started| started.elapsed()) {
            self.waited += waited;
            meter.deadline = meter
                .deadline
                .and_then(|deadline| deadline.checked_add(waited));
        }
        part
    }

    #[inline]
    fn get<T>(
        &mut self,
        cell: &'a OnceLock<T>,
        meter: &mut Meter<'_>,
        make: impl FnOnce() -> T,
    ) -> &'a T {
        self.off_the_clock(cell.get().is_some(), meter, || cell.get_or_init(make))
    }

    /// The heuristic, and its name.
    pub fn evaluator(
        &mut self,
        heuristic: impl FnOnce() -> Heuristic,
        meter: &mut Meter<'_>,
    ) -> Result<(&'a Evaluator, &'a str), Stop> {
        let context = Context {
            puzzle: &self.kit.puzzle,
            frame: self.frame,
            store: self.store,
        };
        match self.get(&self.kit.evaluator, meter, || heuristic().prepare(&context)) {
            Ok((evaluator, name)) => Ok((evaluator, name)),
            Err(why) => Err(Stop::Unable(why.clone())),
        }
    }

    /// The automaton that forbids only the way back.
    pub fn textbook(&mut self, meter: &mut Meter<'_>) -> &'a Automaton {
        let kit = self.kit;
        self.get(&kit.textbook, meter, || {
            Automaton::without_reversals(&kit.puzzle)
        })
    }

    /// The automaton that prunes most.
    pub fn pruning(&mut self, meter: &mut Meter<'_>) -> Result<&'a Automaton, Stop> {
        let (kit, store) = (self.kit, self.store);
        if kit.puzzle.cells() > Pattern::MAX_CELLS {
            return Ok(self.textbook(meter));
        }
        let automaton = self.get(&kit.pruning, meter, || store.automaton(kit.puzzle.shape));
        automaton
            .as_deref()
            .map_err(|NoRoom(why)| Stop::Unable(why.clone()))
    }

    pub fn distances(&mut self, meter: &mut Meter<'_>) -> Result<&'a PatternTable, Stop> {
        let (kit, store) = (self.kit, self.store);
        self.off_the_clock(kit.distances.get().is_some(), meter, || {
            kit.distances(store)
        })
        .map_err(|NoRoom(why)| Stop::Unable(why))
    }
}
