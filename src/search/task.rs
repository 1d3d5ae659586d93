//! What a search is given, and where it leaves its answer.

use super::{Algorithm, Meter, Parameters, PuzzleTables, Stop, TieBreak};
use crate::{
    board::{Cost, Frame, Move, Puzzle, Tile},
    heuristic::{Heuristic, complete_table_size},
    tables::Store,
};

/// One board to solve. A search that returns `Ok` has left its path in `moves`.
pub(crate) struct Task<'a> {
    pub puzzle: &'a Puzzle,
    pub tiles: &'a [Tile],
    pub parameters: &'a Parameters,
    pub frame: &'a Frame,
    pub tables: &'a PuzzleTables,
    pub store: &'a Store,

    pub meter: Meter<'a>,
    pub moves: &'a mut Vec<Move>,
    /// The length of a path that is known already. A search may return `Ok` with no path of its
    /// own, once it has proved that.
    pub length_in_hand: Option<u32>,
    /// What is really used, for the row to say.
    pub algorithm: Option<Algorithm>,
    pub heuristic: &'a str,
}

impl Task<'_> {
    /// Whether every move costs 1, which the tuned searches rely on.
    #[inline(always)]
    pub fn counts_moves(&self) -> bool {
        self.parameters.cost == Cost::Unit
    }

    /// The heuristic that was named, or else the default for this puzzle.
    pub fn heuristic_in_use(&self) -> Heuristic {
        let Parameters {
            heuristic, cost, ..
        } = self.parameters;
        let cells = self.puzzle.cells();
        let default = || match &self.puzzle.target {
            Some(target)
                if cells <= 36 || complete_table_size(target, &self.store.budget).is_some() =>
            {
                Heuristic::built_in("pdb")
            }
            Some(_) => Heuristic::built_in("manhattan"),
            None => Heuristic::default_for(cells, *cost),
        };
        heuristic.clone().unwrap_or_else(default)
    }

    /// The rule that was named, or else the algorithm's own.
    #[inline]
    pub(super) fn tie_break(&self) -> TieBreak {
        let usual = || self.algorithm?.usual_tie_break();
        self.parameters.tie_break.or_else(usual).unwrap_or_default()
    }

    /// Whether the tables are the default ones, in whose place a hard board may choose others.
    pub fn has_default_tables(&self) -> bool {
        (self.parameters.heuristic.as_ref()).is_none_or(Heuristic::is_default_pdb)
    }

    /// Runs a search that needs one goal board, and leaves a path even if it fails. Where many
    /// boards meet the goal, it aims at one of them, and its path ends at the first that it passes.
    pub(super) fn with_one_goal(
        &mut self,
        search: impl FnOnce(&mut Task<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(target) = &self.puzzle.target else {
            return search(self);
        };
        let (puzzle, tiles) = target.complete(self.tiles).expect("the board is solvable");
        let result = self.with_board(&puzzle, &tiles, search);
        let length = target.first_met(self.tiles, self.moves);
        self.moves
            .truncate(length.expect("that board meets the goal"));
        result
    }

    /// Runs a search on another board. Its nodes count as this task's, but its bounds do not.
    pub(super) fn with_board(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[Tile],
        search: impl FnOnce(&mut Task<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut other = Task {
            puzzle,
            tiles,
            meter: self.meter.clone(),
            moves: self.moves,
            ..*self
        };
        let result = search(&mut other);
        let Meter {
            counts,
            iteration_starts,
            ..
        } = other.meter;
        (self.meter.counts, self.meter.iteration_starts) = (counts, iteration_starts);
        result
    }

    /// For a search of one iteration. `initial_h` counts only if a heuristic has been named.
    pub(super) fn begin_graph_search(&mut self, initial_h: u32) {
        self.meter.counts.iterations = 1;
        if !self.heuristic.is_empty() {
            self.meter.begin(initial_h);
        }
    }
}
