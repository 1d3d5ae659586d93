//! The tables of one puzzle. Each is fetched when a board first needs it, off that board's clock.

use std::sync::{Arc, OnceLock};

use super::{Stop, Task, tuned::patterns::Kernel};
use crate::{
    board::Puzzle,
    heuristic::{Context, Evaluator, Heuristic, LinearConflict, evaluate},
    tables::{Automaton, NoRoom, PathTable, Pattern, PatternTable},
};

#[repr(align(64))]
pub(crate) struct PuzzleTables {
    pub puzzle: Arc<Puzzle>,
    /// Needs no tables: for the short try, and for the lower bound of a path without proof.
    pub(super) linear_conflict: LinearConflict,
    /// With its name.
    evaluator: OnceLock<Result<(Evaluator, String), String>>,
    without_reversals: OnceLock<Automaton>,
    without_duplicates: OnceLock<Result<Arc<Automaton>, NoRoom>>,
    kernel: OnceLock<Option<Kernel>>,
    paths: OnceLock<Arc<PathTable>>,
    distances: OnceLock<Result<Arc<PatternTable>, NoRoom>>,
}

impl PuzzleTables {
    pub fn new(puzzle: Puzzle) -> Self {
        let puzzle = Arc::new(puzzle);
        Self {
            linear_conflict: LinearConflict::new(&puzzle),
            puzzle,
            evaluator: OnceLock::new(),
            without_reversals: OnceLock::new(),
            without_duplicates: OnceLock::new(),
            kernel: OnceLock::new(),
            paths: OnceLock::new(),
            distances: OnceLock::new(),
        }
    }

    pub fn paths(&self) -> &Arc<PathTable> {
        self.paths
            .get_or_init(|| Arc::new(PathTable::build(&self.puzzle)))
    }
}

impl<'a> Task<'a> {
    #[inline]
    fn fetch<T>(&mut self, cell: &'a OnceLock<T>, make: impl FnOnce() -> T) -> &'a T {
        match cell.get() {
            Some(table) => table,
            None => self.meter.off_the_clock(|| cell.get_or_init(make)),
        }
    }

    /// The heuristic, ready for use. The row will name it.
    pub fn evaluator(&mut self) -> Result<&'a Evaluator, Stop> {
        let context = Context {
            puzzle: &self.tables.puzzle,
            frame: self.frame,
            store: self.store,
        };
        let named = &self.parameters.heuristic;
        let prepare = || match named {
            Some(heuristic) => heuristic.prepare(&context),
            None => Heuristic::default_for(context.puzzle.cells()).prepare(&context),
        };
        match self.fetch(&self.tables.evaluator, prepare) {
            Ok((evaluator, name)) => {
                self.heuristic = name;
                Ok(evaluator)
            }
            Err(why) => Err(Stop::Unable(why.clone())),
        }
    }

    /// The automaton that forbids only the way back.
    pub(super) fn without_reversals(&mut self) -> &'a Automaton {
        let puzzle = self.puzzle;
        self.fetch(&self.tables.without_reversals, || {
            Automaton::without_reversals(puzzle)
        })
    }

    /// The automaton that prunes most.
    pub fn without_duplicates(&mut self) -> Result<&'a Automaton, Stop> {
        if self.puzzle.cells() > Pattern::MAX_CELLS {
            return Ok(self.without_reversals());
        }
        let Self { store, puzzle, .. } = *self;
        let automaton = self.fetch(&self.tables.without_duplicates, || {
            store.automaton(puzzle.shape)
        });
        Ok(automaton.as_deref()?)
    }

    /// The heuristic as the vector kernel wants it, if it is of the kind that the kernel serves.
    pub(super) fn kernel(&mut self) -> Result<Option<&'a Kernel>, Stop> {
        let Evaluator::Pdb(pdb) = self.evaluator()? else {
            return Ok(None);
        };
        let automaton = self.without_duplicates()?;
        let tables = self.tables;
        let arrange = || Kernel::new(&tables.puzzle, pdb.clone(), automaton);
        Ok(self.fetch(&tables.kernel, arrange).as_ref())
    }

    /// The table of the pattern that holds every tile.
    pub(super) fn complete_table(&mut self) -> Result<&'a PatternTable, Stop> {
        let store = self.store;
        let complete = [Pattern::complete(self.puzzle.shape, self.puzzle.home)];
        let load = || Ok(store.patterns(&complete)?.remove(0));
        Ok(self.fetch(&self.tables.distances, load).as_deref()?)
    }

    /// Proves what can be had without tables or search.
    pub(super) fn prove_linear_conflict(&mut self) {
        self.meter
            .prove(evaluate(&self.tables.linear_conflict, self.tiles));
    }
}

impl From<&NoRoom> for Stop {
    fn from(NoRoom(why): &NoRoom) -> Self {
        Self::Unable(why.clone())
    }
}
