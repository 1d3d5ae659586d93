//! Picks the method for a board. This is the only place that knows all the algorithms.

use super::{Algorithm, SolverBuilder, kit::Fetcher, workspace::Scratch};
use crate::{
    heuristic::{Evaluator, Heuristic, evaluate},
    observer::Silent,
    search::{
        Meter, Stop, Task, Weight,
        construct::PartialSolution,
        fast_idastar,
        graph::{self, Method, Priority},
        idastar, lookup,
        reduce::{self, Opening},
    },
    tables::Automaton,
};

/// The work on one board.
pub(super) struct Attempt<'a> {
    pub options: &'a SolverBuilder,
    pub weight: Weight,
    pub task: Task<'a>,
    pub fetch: Fetcher<'a>,
    pub scratch: &'a mut Scratch,
    /// What is really used. It stays `None` for an unsolvable board.
    pub algorithm: Option<Algorithm>,
    pub heuristic: &'a mut String,
}

fn heuristic_for(options: &SolverBuilder, cells: usize) -> Heuristic {
    options
        .heuristic
        .clone()
        .unwrap_or_else(|| Heuristic::default_for(cells))
}

/// Fetches the tables that the hardest board of the puzzle would need.
pub(super) fn prepare(options: &SolverBuilder, fetch: &mut Fetcher<'_>) -> Result<(), Stop> {
    let (cells, meter) = (fetch.kit.puzzle.cells(), &mut Meter::new(0, None, &Silent));
    if options.algorithm == Some(Algorithm::Lookup) {
        return check_lookup(cells)
            .and_then(|()| fetch.distances(meter))
            .map(|_| ());
    }
    if options.algorithm.is_none_or(Algorithm::takes_heuristic) {
        fetch.evaluator(|| heuristic_for(options, cells), meter)?;
        fetch.pruning(meter)?;
    }
    Ok(())
}

fn check_lookup(cells: usize) -> Result<(), Stop> {
    if cells <= lookup::MAX_CELLS {
        return Ok(());
    }
    Err(Stop::Unable(format!(
        "lookup serves up to {} cells; use fast-idastar, or name no algorithm",
        lookup::MAX_CELLS
    )))
}

impl<'a> Attempt<'a> {
    pub fn run(&mut self) -> Result<(), Stop> {
        if !self.task.puzzle.is_solvable(self.task.tiles) {
            return Ok(());
        }
        let named = self.options.algorithm;
        let algorithm = match named {
            Some(algorithm) => algorithm,
            None if self.task.puzzle.cells() <= 9 || self.weight != Weight::ONE => Algorithm::AStar,
            None if self.try_without_tables() => return Ok(()),
            None if self.task.puzzle.cells() <= 16 || self.options.optimal => {
                Algorithm::FastIdaStar
            }
            None => Algorithm::Beam,
        };
        self.algorithm = Some(algorithm);
        match algorithm {
            Algorithm::Bfs => self.graph(Method::Bfs),
            Algorithm::Bidirectional => self.graph(Method::Bidirectional),
            Algorithm::Greedy => self
                .evaluator()
                .and_then(|evaluator| self.graph(Method::BestFirst(Priority::Greedy, evaluator))),
            Algorithm::AStar => self.evaluator().and_then(|evaluator| {
                self.graph(Method::BestFirst(Priority::AStar(self.weight), evaluator))
            }),
            Algorithm::IdaStar => {
                let (evaluator, automaton) =
                    (self.evaluator()?, self.fetch.textbook(&mut self.task.meter));
                self.idastar(evaluator, automaton)
            }
            Algorithm::FastIdaStar => {
                match (self.evaluator()?, self.fetch.pruning(&mut self.task.meter)?) {
                    (Evaluator::Pdb(pdb), automaton) => {
                        fast_idastar::search(&mut self.task, pdb, automaton, self.fetch.store)
                    }
                    (evaluator, automaton) => self.idastar(evaluator, automaton),
                }
            }
            Algorithm::Lookup => {
                check_lookup(self.task.puzzle.cells())?;
                let table = self.fetch.distances(&mut self.task.meter)?;
                lookup::Distances {
                    puzzle: self.task.puzzle,
                    table,
                }
                .search(&mut self.task);
                Ok(())
            }
            Algorithm::Beam => self.beam(),
            Algorithm::Construct => {
                self.bound_without_search();
                *self.task.moves = PartialSolution::new(self.task.puzzle, self.task.tiles).finish();
                Ok(())
            }
        }?;
        if algorithm.proves_shortest() && self.weight == Weight::ONE {
            self.task.meter.raise_bound(self.task.moves.len() as u32);
        }
        Ok(())
    }

    fn bound_without_search(&mut self) {
        self.task
            .meter
            .raise_bound(evaluate(&self.fetch.kit.linear_conflict, self.task.tiles));
    }

    fn beam(&mut self) -> Result<(), Stop> {
        self.bound_without_search();
        let (opening, result) = reduce::search(
            &mut self.task,
            self.options.beam_width,
            &self.fetch.store.budget,
        );
        match result {
            // The default promises an answer. A beam that was asked for by name may be too short of nodes or memory for one.
            Err(stop @ (Stop::Nodes | Stop::Memory)) if self.options.algorithm.is_some() => {
                return Err(stop);
            }
            _ if opening == Opening::Construct => self.algorithm = Some(Algorithm::Construct),
            _ => {}
        }
        Ok(())
    }

    fn evaluator(&mut self) -> Result<&'a Evaluator, Stop> {
        let (options, cells) = (self.options, self.task.puzzle.cells());
        let (evaluator, name) = self
            .fetch
            .evaluator(|| heuristic_for(options, cells), &mut self.task.meter)?;
        self.heuristic.push_str(name);
        Ok(evaluator)
    }

    fn graph(&mut self, method: Method<'_>) -> Result<(), Stop> {
        graph::search(
            &mut self.task,
            method,
            &mut self.scratch.graph,
            &self.fetch.store.budget,
        )
    }

    fn idastar(&mut self, evaluator: &Evaluator, automaton: &Automaton) -> Result<(), Stop> {
        let (task, scratch, is_textbook) = (
            &mut self.task,
            &mut self.scratch.idastar,
            self.algorithm == Some(Algorithm::IdaStar),
        );
        match evaluator {
            Evaluator::Manhattan(manhattan) => idastar::search(
                task,
                (manhattan, automaton),
                is_textbook,
                self.weight,
                scratch,
            ),
            evaluator => idastar::search(
                task,
                (evaluator.as_dyn(), automaton),
                false,
                self.weight,
                scratch,
            ),
        }
    }

    /// A short search that spares a shallow board the wait for tables, or gets it a proof.
    /// If it fails, only the bound that it proved is kept.
    fn try_without_tables(&mut self) -> bool {
        let (cells, estimator) = (self.task.puzzle.cells(), &self.fetch.kit.linear_conflict);
        if self.options.heuristic.is_some() && (cells <= 16 || self.options.optimal) {
            return false;
        }
        // The higher the estimate, the slimmer the chance, and the less it is worth.
        let estimate = evaluate(estimator, self.task.tiles);
        let nodes = match cells {
            ..=16 => 100_000 >> (estimate.saturating_sub(18) * 2 / 3).min(10),
            _ if estimate as usize <= cells.max(50) => 4_000_000 / cells.isqrt() as u64 * 5,
            _ => 50_000,
        };
        let automaton = self.fetch.textbook(&mut self.task.meter);
        let part = self.task.meter.part(nodes);
        let whole = std::mem::replace(&mut self.task.meter, part);
        let found = idastar::search(
            &mut self.task,
            (estimator, automaton),
            false,
            Weight::ONE,
            &mut self.scratch.idastar,
        )
        .is_ok();
        if found {
            self.algorithm = Some(Algorithm::IdaStar);
            self.heuristic.push_str("linear-conflict");
        } else {
            let proved = std::mem::replace(&mut self.task.meter, whole).counts.bound;
            self.task.meter.raise_bound(proved);
        }
        found
    }
}
