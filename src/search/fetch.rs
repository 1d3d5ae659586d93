//! Fetches each table when a board first needs it, off that board's clock.

use std::sync::OnceLock;

use super::{Stop, Task, kernels::patterns::Kernel, tables::Fallible};
use crate::{
    board::Move,
    heuristic::{Context, Evaluator, evaluate},
    system::lock,
    tables::{Automaton, CheapestCosts, Pattern, PatternTable},
};

impl<'a> Task<'a> {
    #[inline]
    fn fetch<T>(&mut self, cell: &'a OnceLock<T>, make: impl FnOnce() -> T) -> &'a T {
        match cell.get() {
            Some(table) => table,
            None => self.meter.off_the_clock(|| cell.get_or_init(make)),
        }
    }

    /// A failure is remembered, unless it may be for lack of memory that other boards hold.
    #[inline]
    fn try_to_fetch<T>(
        &mut self,
        cell: &'a Fallible<T>,
        make: impl FnOnce() -> Result<T, String>,
    ) -> Result<&'a T, Stop> {
        let Self { store, tables, .. } = *self;
        let fill = || {
            let _sole_maker = lock(&tables.making);
            if cell.get().is_none() {
                let (made, may_fit_alone) = store.budget.retry.watch(make);
                if made.is_ok() || !may_fit_alone {
                    cell.get_or_init(|| made);
                }
            }
        };
        if cell.get().is_none() {
            self.meter.off_the_clock(fill);
        }
        let made = cell.get().ok_or(Stop::Memory)?;
        made.as_ref().map_err(|why| Stop::Unable(why.clone()))
    }

    /// The heuristic, ready for use. The row will name it.
    pub fn evaluator(&mut self) -> Result<&'a Evaluator, Stop> {
        let context = Context {
            puzzle: &self.tables.puzzle,
            metric: &self.tables.metric,
            frame: self.frame,
            store: self.store,
        };
        if let Some(Ok((evaluator, name))) = self.tables.evaluator.get() {
            self.heuristic = name;
            return Ok(evaluator);
        }
        let heuristic = self.heuristic_in_use();
        let (evaluator, name) =
            self.try_to_fetch(&self.tables.evaluator, || heuristic.prepare(&context))?;
        self.heuristic = name;
        Ok(evaluator)
    }

    /// The automaton that forbids only the way back.
    pub(super) fn without_reversals(&mut self) -> &'a Automaton {
        let tables = self.tables;
        self.fetch(&tables.without_reversals, || {
            let states = tables.puzzle.cells() * (1 + Move::ALL.len());
            tables.count_in(Automaton::bytes(states));
            Automaton::without_reversals(&tables.puzzle)
        })
    }

    /// The automaton that prunes most.
    pub fn without_duplicates(&mut self) -> Result<&'a Automaton, Stop> {
        if self.puzzle.cells() > Pattern::MAX_CELLS {
            return Ok(self.without_reversals());
        }
        let Self { store, tables, .. } = *self;
        let load = || {
            let automaton = store.automaton(tables.puzzle.shape)?;
            tables.count_in(Automaton::bytes(automaton.states() as usize));
            Ok(automaton)
        };
        Ok(self.try_to_fetch(&tables.without_duplicates, load)?)
    }

    /// The heuristic as the vector kernel wants it, if it is of the kind that the kernel serves.
    pub(super) fn kernel(&mut self) -> Result<Option<&'a Kernel>, Stop> {
        let Evaluator::Pdb(pdb) = self.evaluator()? else {
            return Ok(None);
        };
        let automaton = self.without_duplicates()?;
        let tables = self.tables;
        let arrange = || {
            let kernel = Kernel::new(pdb.clone(), automaton)?;
            tables.count_in(kernel.bytes());
            Some(kernel)
        };
        Ok(self.fetch(&tables.kernel, arrange).as_ref())
    }

    /// The table of the pattern that holds every tile.
    pub(super) fn complete_table(&mut self) -> Result<&'a PatternTable, Stop> {
        let store = self.store;
        let complete = [Pattern::complete(self.puzzle.shape, self.puzzle.home)];
        let load = || Ok(store.patterns(&complete)?.remove(0));
        Ok(self.try_to_fetch(&self.tables.distances, load)?)
    }

    /// For up to 9 cells.
    pub(super) fn cheapest_costs(&mut self) -> &'a CheapestCosts {
        let tables = self.tables;
        self.fetch(&tables.cheapest_costs, || {
            tables.count_in(CheapestCosts::BYTES);
            CheapestCosts::build(&tables.puzzle, &tables.metric)
        })
    }

    /// Evaluates the heuristic, in place of a search.
    pub fn estimate(&mut self) -> Result<(), Stop> {
        let value = evaluate(self.evaluator()?.as_dyn(), self.tiles);
        self.meter.begin(value);
        Err(Stop::Estimated)
    }

    /// Records the start's value under the named heuristic, or else under the plain one, whatever
    /// has guided the search.
    pub fn note_initial_h(&mut self) {
        let guide = self.heuristic;
        self.meter.counts.initial_h = match self.parameters.heuristic {
            Some(_) => (self.evaluator().ok()).map(|it| evaluate(it.as_dyn(), self.tiles)),
            None => Some(
                self.tables
                    .plain_bound(self.tiles)
                    .try_into()
                    .unwrap_or(u32::MAX),
            ),
        };
        self.heuristic = guide;
    }

    /// Proves what can be had without tables or search.
    pub(super) fn prove_plain_bound(&mut self) {
        self.meter.prove_ticks(self.tables.plain_bound(self.tiles));
    }
}
