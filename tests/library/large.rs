//! Paths without a proof, on boards of any size.

use std::time::Duration;

use proptest::prelude::*;
use tilesolve::{Algorithm, Board, Cost, Generator, Goal, Shape, Status};

use crate::{builder, checked_length, method, oracle, seeded, shape, solve};

fn random_goal_and_board(shape: Shape, seed: u64) -> (Goal, Board) {
    let goal = Goal::Board(Generator::new(shape, &Goal::Last, seed).unwrap().solvable());
    let board = Generator::new(shape, &goal, !seed).unwrap().solvable();
    (goal, board)
}

fn any_shape(most: usize) -> impl Strategy<Value = Shape> {
    prop_oneof![
        (2..=most, 2..=most),
        (2..=3usize, 2..=30usize),
        (2..=30usize, 2..=3usize)
    ]
    .prop_map(|(rows, cols)| shape(rows, cols))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn construction_reaches_any_goal_on_any_shape(shape in any_shape(14), seed: u64) {
        let (goal, board) = random_goal_and_board(shape, seed);
        checked_length(&solve(method("construct", None).goal(goal.clone()), &board), &board, &goal);
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_beam_of_any_width_is_never_worse_than_construction(shape in any_shape(9), width in 1..60usize, seed: u64) {
        let (goal, board) = random_goal_and_board(shape, seed);
        let [beam, construct] = [method("beam", None).beam_width(width), method("construct", None)]
            .map(|method| checked_length(&solve(method.goal(goal.clone()), &board), &board, &goal));
        prop_assert!(beam <= construct);
    }

    #[test]
    fn a_shallow_board_of_any_size_is_proven_optimal(shape in any_shape(60), seed: u64) {
        let board = Generator::new(shape, &Goal::Last, seed).unwrap().walk(12);
        let outcome = solve(builder(), &board);
        prop_assert_eq!(outcome.status(), Status::Optimal);
        prop_assert!(checked_length(&outcome, &board, &Goal::Last) <= 12);
    }
}

#[test]
fn the_largest_boards_take_fewer_moves_than_construction() {
    let board = Generator::new(shape(128, 128), &Goal::Last, 1)
        .unwrap()
        .solvable();
    let outcome = solve(builder(), &board);
    let constructed = solve(method("construct", None), &board);
    let [length, constructed] =
        [&outcome, &constructed].map(|it| checked_length(it, &board, &Goal::Last));
    assert!(length < constructed * 19 / 20 && constructed < 128usize.pow(3) * 8 / 3);
    assert_eq!(
        (outcome.status(), outcome.algorithm()),
        (Status::Solved, Some(Algorithm::Beam))
    );
}

#[test]
fn a_beam_comes_near_the_lower_bound() {
    for side in [6, 10, 18] {
        let board = Generator::new(shape(side, side), &Goal::Last, 2)
            .unwrap()
            .solvable();
        let outcome = solve(builder().beam_width(400), &board);
        assert!(
            checked_length(&outcome, &board, &Goal::Last)
                < 2 * oracle::manhattan(board.tiles(), side),
            "{side}"
        );
    }
}

#[test]
fn a_limit_leaves_the_default_with_the_path_in_hand() {
    let board = Generator::new(shape(7, 7), &Goal::Last, 3)
        .unwrap()
        .solvable();
    for limited in [
        builder().timeout(Duration::ZERO),
        builder().max_nodes(100_000),
        builder().memory(1),
    ] {
        let outcome = solve(limited, &board);
        checked_length(&outcome, &board, &Goal::Last);
        assert!(outcome.status() == Status::Solved && outcome.nodes_expanded() <= 100_000);
    }
}

#[test]
fn a_sweep_beats_construction_on_any_huge_shape_and_goal() {
    for (rows, cols) in [(40, 40), (9, 128), (70, 15)] {
        let (goal, board) = random_goal_and_board(shape(rows, cols), 4);
        let [swept, constructed] = [
            method("beam", None).beam_width(24),
            method("construct", None),
        ]
        .map(|it| checked_length(&solve(it.goal(goal.clone()), &board), &board, &goal));
        assert!(
            swept < constructed * 3 / 4,
            "{rows}x{cols}: {swept} of {constructed}"
        );
    }
}

#[test]
fn a_board_two_cells_wide_takes_far_fewer_moves_than_construction() {
    let (goal, board) = random_goal_and_board(shape(2, 30), 5);
    let [beam, constructed] = [
        method("beam", None).beam_width(500),
        method("construct", None),
    ]
    .map(|it| checked_length(&solve(it.goal(goal.clone()), &board), &board, &goal));
    assert!(beam < constructed * 4 / 5, "{beam} of {constructed}");
}

#[test]
fn spare_time_makes_a_poor_path_cheaper_on_any_number_of_cores() {
    for (rows, cols, cost) in [
        (6, 6, Cost::Unit),
        (3, 11, Cost::Heavy),
        (7, 5, Cost::Sqrt),
        (6, 7, Cost::MultiTile),
    ] {
        let (goal, board) = random_goal_and_board(shape(rows, cols), 6);
        let poor = || method("construct", None).goal(goal.clone()).cost(cost);
        let before = solve(poor(), &board).path_cost().unwrap();
        for threads in [1, 3] {
            let patient = poor().improve(Duration::from_secs(2)).max_nodes(3_000_000);
            let outcome = solve(patient.threads(threads), &board);
            let moves = crate::letters(&outcome, &board);
            let end = oracle::replay(board.tiles(), cols, &moves).unwrap();
            assert_eq!(end, goal.board(board.shape()).unwrap().tiles());
            assert!(outcome.path_cost().unwrap() < before, "{rows}x{cols}");
            assert!(outcome.nodes_expanded() <= 3_000_000);
        }
    }
}

#[test]
fn spare_time_ends_with_a_proof() {
    let board = Generator::new(shape(3, 4), &Goal::Last, 7)
        .unwrap()
        .solvable();
    let shortest = checked_length(&solve(builder(), &board), &board, &Goal::Last);
    let outcome = solve(
        method("construct", None).improve(Duration::from_secs(3600)),
        &board,
    );
    assert_eq!(outcome.status(), Status::Optimal);
    assert_eq!(checked_length(&outcome, &board, &Goal::Last), shortest);
}

#[test]
fn a_wide_beam_gives_one_row_for_any_number_of_cores() {
    let (goal, board) = random_goal_and_board(shape(5, 6), 8);
    let [alone, shared] = [1, 3].map(|threads| {
        let beam = method("beam", None).beam_width(20_000).goal(goal.clone());
        let outcome = solve(beam.threads(threads), &board);
        checked_length(&outcome, &board, &goal);
        let counts = [outcome.nodes_expanded(), outcome.nodes_generated()];
        (outcome.moves().unwrap().to_vec(), counts)
    });
    assert_eq!(alone, shared);
}

#[test]
fn a_goal_with_the_blank_in_the_middle_gets_the_learned_guide() {
    let board = Generator::new(shape(5, 5), &Goal::Snail, 9)
        .unwrap()
        .solvable();
    let outcome = solve(builder().beam_width(500).goal(Goal::Snail), &board);
    checked_length(&outcome, &board, &Goal::Snail);
    assert_eq!(outcome.heuristic(), Some("learned"));
}

/// A path of 156 moves is published for it.
#[test]
fn the_half_turned_twenty_four_puzzle_takes_no_detour() {
    let tiles: Vec<u16> = [0].into_iter().chain((1..25).rev()).collect();
    let board = Board::new(shape(5, 5), tiles).unwrap();
    assert!(checked_length(&solve(builder(), &board), &board, &Goal::Last) <= 156);
}
