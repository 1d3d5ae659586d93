//! The row that `solve` writes for a record, and `compare --rows` for each method.

use crate::{
    analysis::Method,
    board::{Board, Goal, Move, Notation},
    input::{Origin, ParsedRecord},
    output::{Alternatives, Amount, BoardOrText, Moves, Tiles, Word, columns},
    rank::{cantor_rank, inversion_rank},
    solver::{Outcome, Status},
};

/// All that is known of one record.
pub struct SolveRow<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub goal: &'a Goal,
    pub notation: Notation,
    /// Or why the row is `invalid`.
    pub result: Result<&'a Outcome, &'a str>,
    /// Worked out only for the columns that need them.
    pub best_moves: Option<&'a [Move]>,
    pub solution_count: Option<u64>,
    pub method: &'a Method,
    /// What a cheapest path costs, if that is known in another way than by this row's own proof.
    pub distance: Option<f64>,
    /// Set if the row describes a board along the path, and not the record's own.
    pub step: Option<PathStep<'a>>,
    /// Set if the row has one of the shortest paths, in place of the one that was found.
    pub solution: Option<Solution<'a>>,
}

#[derive(Clone, Copy)]
pub struct Solution<'a> {
    /// From 1.
    pub number: u64,
    pub moves: &'a [Move],
}

#[derive(Clone, Copy)]
pub struct PathStep<'a> {
    /// The moves that have been made.
    pub number: usize,
    pub board: &'a Board,
}

columns! {
    pub enum SolveColumn for SolveRow, with puzzle = |row| Some((row.valid_board()?.shape(), row.goal));

    /// Counts from 1 over all inputs
    by_default row: u64 = |row| Some(row.parsed.record.row);
    /// The board, or the start of an invalid record
    by_default board: BoardOrText = |row| Some(BoardOrText(row.parsed, row.board()));
    /// `optimal` (proven shortest), `solved` (no proof), `unsolvable`, `invalid` or `limit`
    by_default status: Word = |row| Some(Word(row.status()));
    /// The number of moves
    by_default path_length: usize = |row| row.path().map(<[Move]>::len);
    /// The path
    by_default moves: Moves = |row| row.path().map(|path| row.spelt(path));
    /// The nodes expanded, over all iterations
    by_default nodes_expanded: u64 = |row| row.search().map(Outcome::nodes_expanded);
    /// The nodes generated. The start does not count, nor does a move that undoes the last one
    by_default nodes_generated: u64 = |row| row.search().map(Outcome::nodes_generated);
    /// The time for this board, without building or loading tables
    by_default time_ns: u64 = |row| row.search().map(|it| it.elapsed().as_nanos() as u64);
    /// A proven lower bound on the length, or under `--cost` on the cost
    by_default lower_bound: Amount = |row| row.cost_bound().map(Amount);
    /// The algorithm that this row really used
    by_default algorithm: Word =
        |row| row.outcome().and_then(Outcome::algorithm).map(|used| Word(used.name()));
    /// The heuristic that it used, or the beam's own guide: `learned` or `formula`
    by_default heuristic: &str = |row| row.outcome().and_then(Outcome::heuristic);
    /// The goal that it used
    by_default goal: &Goal = |row| row.outcome().map(|_| row.goal);
    /// The input that holds the record
    by_default source: &Origin = |row| Some(row.parsed.origin);
    /// The line where the record starts
    by_default line: u64 = |row| Some(row.parsed.record.line);
    /// Why the row is `invalid` or `limit`
    by_default error: &str = |row| row.result.map_or_else(Some, Outcome::reason);

    /// The heuristic's value at the start. With this column, all boards of a size use the same heuristic
    on_request initial_h: Amount =
        |row| row.search().and_then(Outcome::initial_estimate).map(Amount);
    /// The number of iterations, as in IDA*
    on_request iterations: u32 = |row| row.search().map(Outcome::iterations);
    /// The expansions of each iteration, with spaces between
    on_request iteration_nodes: String = |row| row.search().and_then(iteration_nodes);
    /// The length of this path when sliding a whole line counts as one move
    on_request multi_tile_length: usize =
        |row| row.path().map(|path| path.chunk_by(Move::eq).count());
    /// The Cantor rank: the board's place in dictionary order. Up to 34 cells
    on_request rank: u128 = |row| row.valid_board().and_then(cantor_rank);
    /// A rank by inversions. Number the tiles in reading order from i = 0, skipping the blank. Each
    /// adds i! for every larger tile before it, and each cell after the blank adds (cells - 1)!. Up
    /// to 34 cells
    on_request inversion_rank: u128 = |row| row.valid_board().and_then(inversion_rank);
    /// Every first move of a shortest path. Beyond 12 cells it is filled only for `optimal` rows
    on_request best_moves: Alternatives =
        |row| row.best_moves.map(|moves| Alternatives(row.spelt(moves)));
    /// The number of shortest paths. Beyond 12 cells it is filled only for `optimal` rows
    on_request solution_count: u64 = |row| row.solution_count;
    /// What the path costs. It is a default column beside `--cost`
    on_request path_cost: Amount = |row|
        row.outcome().and_then(Outcome::path_cost).map(|cost| Amount(cost - row.moves_made() as f64));
    /// The largest size of the open list, or in IDA* of the path. It is empty for `fast-idastar`, `lookup`, `beam` and `construct`
    on_request max_frontier: u64 =
        |row| row.search().and_then(Outcome::extent).map(|it| it.max_frontier);
    /// The depth of the deepest node generated. It is empty for `fast-idastar`, `lookup`, `beam` and `construct`
    on_request max_depth: u32 =
        |row| row.search().and_then(Outcome::extent).map(|it| it.max_depth);
    /// `--weight`, or 1 if you name an algorithm that takes one
    on_request weight: f64 = |row| row.method.weight;
    /// `--beam-width`, or the default width of a beam on a named heuristic
    on_request beam_width: usize = |row| row.method.beam_width;
    /// The options that you gave for the search, and its tie-break: `algorithm=astar; heuristic=manhattan; weight=2; tie-break=deep`
    on_request method: String = |row| Some(row.method.to_string());
    /// The shortest length, where it is proven
    on_request optimal_length: Amount = |row| row.cheapest().filter(|_| row.method.counts_moves());
    /// The cost of a cheapest path, where it is proven
    on_request optimal_cost: Amount = |row| row.cheapest();
    /// The moves made so far. A default column with `--each-state`
    on_request step: usize = |row| row.path().map(|_| row.moves_made());
    /// Which of the shortest paths this is, from 1. A default column with `--solutions`
    on_request solution: u64 = |row| row.solution.map(|it| it.number);
    /// From 0 to 99: a hash of the board and its goal, equal for mirror images
    on_request fold: u32 = |row| row.fold(row.board());
    /// The fold of the path's first board
    on_request start_fold: u32 = |row| row.fold(&row.parsed.item.board);
    /// The board as a flat list. CSV and TSV spread it over `tile_0`, `tile_1` and so on
    on_request tiles: Tiles = |row| Some(Tiles(row.valid_board()));
}

fn iteration_nodes(outcome: &Outcome) -> Option<String> {
    let counts = Vec::from_iter(outcome.iteration_nodes().map(|nodes| nodes.to_string()));
    (!counts.is_empty()).then(|| counts.join(" "))
}

impl<'a> SolveRow<'a> {
    #[inline(always)]
    fn outcome(&self) -> Option<&'a Outcome> {
        self.result.ok()
    }

    /// The outcome, on the one row of a board that says what its search took.
    #[inline(always)]
    fn search(&self) -> Option<&'a Outcome> {
        let is_first = self.moves_made() == 0 && self.solution.is_none_or(|it| it.number == 1);
        self.outcome().filter(|_| is_first)
    }

    #[inline(always)]
    fn moves_made(&self) -> usize {
        self.step.map_or(0, |step| step.number)
    }

    #[inline(always)]
    fn board(&self) -> &'a Board {
        self.step.map_or(&self.parsed.item.board, |step| step.board)
    }

    /// A step brings the goal at most one move nearer. There are no steps under another cost.
    #[inline(always)]
    fn cost_bound(&self) -> Option<f64> {
        let bound = self.outcome()?.cost_bound()?;
        Some(
            self.step
                .map_or(bound, |step| (bound - step.number as f64).max(0.0)),
        )
    }

    fn fold(&self, board: &Board) -> Option<u32> {
        self.outcome()?;
        Some(board.fold(&self.goal.board(board.shape()).ok()?))
    }

    #[inline(always)]
    fn status(&self) -> &'static str {
        self.outcome()
            .map_or("invalid", |outcome| outcome.status().name())
    }

    fn cheapest(&self) -> Option<Amount> {
        let proof = self.outcome().filter(|it| it.status() == Status::Optimal);
        let proven = || Some(proof?.path_cost()? - self.moves_made() as f64);
        self.distance.or_else(proven).map(Amount)
    }

    fn valid_board(&self) -> Option<&'a Board> {
        self.outcome().map(|_| self.board())
    }

    #[inline(always)]
    fn path(&self) -> Option<&'a [Move]> {
        match self.solution {
            Some(solution) => Some(solution.moves),
            None => self.outcome()?.moves()?.get(self.moves_made()..),
        }
    }

    #[inline(always)]
    fn spelt(&self, moves: &'a [Move]) -> Moves<'a> {
        Moves {
            moves,
            from: self.board(),
            notation: self.notation,
        }
    }
}

#[cfg(test)]
#[test]
fn the_manual_gives_each_column_its_help() {
    use crate::output::Column;
    SolveColumn::assert_listed_in(include_str!("../../../docs/solve.md"));
}
