//! The library, through its public names, against independent answers.

mod batch;
mod cancel;
mod costs;
mod goals;
mod guided;
mod heuristics;
mod large;
mod optimal;
#[path = "../support/oracle.rs"]
mod oracle;
mod promises;
mod published;
#[path = "../support/goals.rs"]
mod random_goals;
mod small;

use std::{collections::HashMap, sync::LazyLock};

use proptest::test_runner::{Config, RngSeed};
use tilesolve::{Board, Goal, Notation, Outcome, Shape, Solver, SolverBuilder, Workspace};

static EIGHT_PUZZLES: LazyLock<HashMap<oracle::Tiles, usize>> =
    LazyLock::new(|| oracle::distances(&oracle::ordered(9), 3));

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    }
}

fn shape(rows: usize, cols: usize) -> Shape {
    Shape::new(rows, cols).unwrap()
}

/// A builder that leaves the user's cache alone.
fn builder() -> SolverBuilder {
    Solver::builder().cache_dir(concat!(env!("CARGO_TARGET_TMPDIR"), "/tables"))
}

fn method(algorithm: &str, heuristic: Option<&str>) -> SolverBuilder {
    let builder = builder().algorithm(algorithm.parse().unwrap());
    heuristic.into_iter().fold(builder, |builder, name| {
        builder.heuristic(name.parse().unwrap())
    })
}

fn solve(builder: SolverBuilder, board: &Board) -> Outcome {
    builder
        .build()
        .unwrap()
        .solve(board, &mut Workspace::new())
        .unwrap()
}

fn letters(outcome: &Outcome, board: &Board) -> String {
    Notation::Blank
        .format(
            outcome
                .moves()
                .unwrap_or_else(|| panic!("{board}: {outcome:?}")),
            board,
        )
        .unwrap()
}

/// The path's length, once the oracle has replayed it to the goal.
fn checked_length(outcome: &Outcome, board: &Board, goal: &Goal) -> usize {
    let path = letters(outcome, board);
    let end = oracle::replay(board.tiles(), board.shape().cols(), &path);
    assert_eq!(
        end.as_deref(),
        Some(goal.board(board.shape()).unwrap().tiles()),
        "{board} to {goal}"
    );
    assert!(
        outcome.lower_bound().unwrap() as usize <= path.len(),
        "{board}"
    );
    path.len()
}

/// Goals with the blank in a corner, on an edge and, if there is room, inside.
fn goals(shape: Shape) -> [Goal; 3] {
    [shape.cells() - 1, 1, shape.cols() + 1].map(|blank| {
        let mut tiles: Vec<u16> = (1..shape.cells() as u16).collect();
        tiles.insert(blank, 0);
        Goal::Board(Board::new(shape, tiles).unwrap())
    })
}
