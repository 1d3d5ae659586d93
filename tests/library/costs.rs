//! Every cost with every algorithm, against Dijkstra's algorithm from another crate.

use std::collections::HashMap;

use pathfinding::prelude::dijkstra_all;
use tilesolve::{Board, Cost, Generator, Goal, Outcome, Shape, SolverBuilder, Status, Workspace};

use crate::{builder, goals, letters, method, oracle, shape, solve};

const COSTS: [Cost; 5] = [
    Cost::Unit,
    Cost::Heavy,
    Cost::Inverse,
    Cost::Sqrt,
    Cost::MultiTile,
];
const HEURISTICS: [&str; 5] = [
    "hamming",
    "manhattan",
    "linear-conflict",
    "pdb",
    "max(manhattan,pdb(1 3/2 4 5))",
];
/// The oracle counts in billionths.
const SCALE: f64 = 1e9;
const TOLERANCE: f64 = 1e-4;

fn paid(cost: Cost, board: &[u16], cols: usize, moves: &str) -> f64 {
    let mut board = board.to_vec();
    let mut total = 0.0;
    for (made, letter) in moves.char_indices() {
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        board = oracle::replay(&board, cols, &letter.to_string()).unwrap();
        let tile = f64::from(board[blank]);
        total += match cost {
            Cost::Heavy => tile,
            Cost::Inverse => 1.0 / tile,
            Cost::Sqrt => tile.sqrt(),
            Cost::MultiTile => f64::from(!moves[..made].ends_with(letter)),
            _ => 1.0,
        };
    }
    total
}

/// One puzzle, with the least cost of each of its boards.
struct Truth {
    cost: Cost,
    goal: Goal,
    shape: Shape,
    least: HashMap<oracle::Tiles, f64>,
}

impl Truth {
    fn new(cost: Cost, goal: Goal, shape: Shape) -> Self {
        let longest = if cost == Cost::MultiTile { 3 } else { 1 };
        let lines: Vec<String> = (1..=longest)
            .flat_map(|tiles| ["u", "l", "r", "d"].map(|it| it.repeat(tiles)))
            .collect();
        let edges = |board: &oracle::Tiles| {
            let edge = |line: &String| {
                let child = oracle::replay(board, shape.cols(), line)?;
                Some((
                    child,
                    (SCALE * paid(cost, board, shape.cols(), line)) as u64,
                ))
            };
            lines.iter().filter_map(edge).collect::<Vec<_>>()
        };
        let start = goal.board(shape).unwrap().tiles().to_vec();
        let reached = dijkstra_all(&start, edges).into_iter();
        let mut least: HashMap<_, _> = reached
            .map(|(board, (_, paid))| (board, paid as f64 / SCALE))
            .collect();
        least.insert(start, 0.0);
        Self {
            cost,
            goal,
            shape,
            least,
        }
    }

    fn on(shapes: &[Shape]) -> impl Iterator<Item = Self> {
        let puzzles = shapes
            .iter()
            .flat_map(|&shape| goals(shape).map(|goal| (goal, shape)));
        puzzles.flat_map(|(goal, shape)| COSTS.map(|cost| Self::new(cost, goal.clone(), shape)))
    }

    fn aim(&self, builder: SolverBuilder) -> SolverBuilder {
        builder.cost(self.cost).goal(self.goal.clone())
    }

    /// The goal itself, and boards at most `walk` moves from it.
    fn boards(&self, walk: usize) -> Vec<Board> {
        let mut generator = Generator::new(self.shape, &self.goal, 1).unwrap();
        [0, 1, walk - 1, walk, walk, walk]
            .map(|moves| generator.walk(moves))
            .into()
    }

    /// Solves each board, checks all that any outcome promises, and hands it on with the least cost.
    fn check(
        &self,
        builder: SolverBuilder,
        boards: &[Board],
        more: impl Fn(&Outcome, f64) -> bool,
    ) {
        let solver = self.aim(builder).build().unwrap();
        let mut workspace = Workspace::new();
        for board in boards {
            let outcome = solver.solve(board, &mut workspace).unwrap();
            let case = format!("{board} to {} under {}: {outcome:?}", self.goal, self.cost);
            let least = self.least[board.tiles()];
            assert!(outcome.cost_bound().unwrap() <= least + TOLERANCE, "{case}");
            if let Some(claimed) = outcome.path_cost() {
                let moves = letters(&outcome, board);
                let end = oracle::replay(board.tiles(), self.shape.cols(), &moves).unwrap();
                assert_eq!(self.least[&end], 0.0, "{case}");
                let paid = paid(self.cost, board.tiles(), self.shape.cols(), &moves);
                assert!((claimed - paid).abs() < TOLERANCE, "{case}");
                assert!(
                    outcome.status() != Status::Optimal || paid < least + TOLERANCE,
                    "{case}"
                );
            }
            assert!(more(&outcome, least), "{case}");
        }
    }
}

fn is_optimal(outcome: &Outcome, _: f64) -> bool {
    outcome.status() == Status::Optimal
}

#[test]
fn every_algorithm_keeps_its_promise_under_every_cost() {
    for truth in Truth::on(&[shape(2, 3), shape(4, 2), shape(3, 3)]) {
        let (far, near) = (truth.boards(61), truth.boards(9));
        truth.check(builder(), &far, is_optimal);
        for name in ["lookup", "fast-idastar", "astar", "mm", "bae"] {
            truth.check(method(name, None), &far, is_optimal);
        }
        for name in ["ucs", "iddfs", "rbfs", "ees"] {
            truth.check(method(name, None), &near, is_optimal);
        }
        for name in ["astar", "idastar", "rbfs", "mm", "bae"] {
            for heuristic in ["manhattan", "linear-conflict"] {
                truth.check(method(name, Some(heuristic)), &near, is_optimal);
            }
        }
        for name in ["astar", "idastar", "ees"] {
            let is_within =
                |it: &Outcome, least| it.path_cost().unwrap() <= 1.5 * least + TOLERANCE;
            truth.check(method(name, None).weight(1.5), &far, is_within);
        }
        for name in ["greedy", "construct"] {
            truth.check(method(name, None), &far, |it, _| it.moves().is_some());
        }
        truth.check(method("beam", None).beam_width(20), &far, |it, _| {
            it.moves().is_some()
        });
        if truth.shape.cells() < 9 {
            truth.check(method("dfs", None), &far, |it, _| it.moves().is_some());
        }
        for name in [
            "dfs",
            "ucs",
            "rbfs",
            "mm",
            "bae",
            "ees",
            "idastar",
            "fast-idastar",
        ] {
            truth.check(method(name, None).max_nodes(30), &far, |it, _| {
                it.nodes_expanded() <= 30
            });
        }
    }
}

#[test]
fn no_heuristic_overestimates_any_board() {
    let blank_inside = COSTS.map(|cost| Truth::new(cost, Goal::Snail, shape(3, 3)));
    for truth in Truth::on(&[shape(2, 3), shape(2, 4)]).chain(blank_inside) {
        let board = |tiles: &oracle::Tiles| Board::new(truth.shape, tiles.clone()).unwrap();
        let boards: Vec<Board> = truth.least.keys().map(board).collect();
        for heuristic in HEURISTICS {
            // With no nodes to spend, the bound is the estimate.
            let solver = truth
                .aim(method("idastar", Some(heuristic)))
                .max_nodes(0)
                .build()
                .unwrap();
            let mut workspace = Workspace::new();
            for board in &boards {
                let bound = solver
                    .solve(board, &mut workspace)
                    .unwrap()
                    .cost_bound()
                    .unwrap();
                assert!(
                    bound <= truth.least[board.tiles()] + TOLERANCE,
                    "{heuristic} under {}: {board}",
                    truth.cost
                );
            }
        }
    }
}

#[test]
fn the_tables_agree_with_a_search_without_them_beyond_nine_cells() {
    for (shape, cost) in [shape(3, 4), shape(2, 6)]
        .into_iter()
        .flat_map(|it| COSTS.map(|cost| (it, cost)))
    {
        let mut generator = Generator::new(shape, &Goal::Snail, 2).unwrap();
        for board in [8, 24, 30].map(|moves| generator.walk(moves)) {
            let [default, tuned, plain] =
                [builder(), method("fast-idastar", None), method("bae", None)]
                    .map(|it| solve(it.cost(cost).goal(Goal::Snail), &board));
            for outcome in [default, tuned] {
                assert_eq!(outcome.status(), Status::Optimal);
                assert!(
                    (outcome.path_cost().unwrap() - plain.path_cost().unwrap()).abs() < TOLERANCE,
                    "{board}, {cost}"
                );
            }
        }
    }
}

#[test]
fn a_large_board_gets_a_path_and_a_bound_under_any_cost() {
    let board = Generator::new(shape(40, 40), &Goal::Last, 1)
        .unwrap()
        .solvable();
    for cost in COSTS {
        let outcome = solve(builder().cost(cost).max_nodes(1000), &board);
        let (bound, path) = (outcome.cost_bound().unwrap(), outcome.path_cost().unwrap());
        assert_eq!(outcome.status(), Status::Solved);
        assert!(
            path / 200.0 < bound && bound < path,
            "{cost}: {bound} and {path}"
        );
    }
}

#[test]
fn a_graph_search_stays_within_its_memory() {
    let board = Generator::new(shape(6, 6), &Goal::Last, 1)
        .unwrap()
        .solvable();
    for name in ["dfs", "ucs", "mm", "bae", "ees"] {
        let outcome = solve(method(name, None).memory(8 << 20), &board);
        assert!(outcome.reason().unwrap().contains("memory"), "{name}");
        assert!(outcome.nodes_expanded() < 50_000, "{name}");
    }
}
