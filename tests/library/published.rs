//! The default pattern tables, against boards whose shortest lengths others have published.

use tilesolve::{Board, Goal, Status, Workspace};

use crate::{builder, checked_length};

fn assert_shortest(goal: &Goal, cases: &[(&str, usize)]) {
    let solver = builder().optimal(true).build().unwrap();
    let mut workspace = Workspace::new();
    for &(board, length) in cases {
        let board: Board = board.parse().unwrap();
        let outcome = solver.solve_to(&board, goal, &mut workspace).unwrap();
        // Weaker tables, which a lack of memory would bring in, have another name.
        assert_eq!(outcome.heuristic(), Some("pdb"), "{board}");
        assert_eq!(outcome.status(), Status::Optimal, "{board}");
        assert_eq!(checked_length(&outcome, &board, goal), length, "{board}");
    }
}

#[test]
fn hard_15_puzzles_have_their_published_lengths() {
    // Instances 1, 17, 60, 82 and 88 of Korf (1985).
    let korf = [
        ("14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3", 57),
        ("15 14 0 4/11 1 6 13/7 5 8 9/3 2 10 12", 66),
        ("11 14 13 1/2 3 12 4/15 7 9 5/10 6 8 0", 66),
        ("14 10 2 1/13 9 8 11/7 3 6 12/15 5 4 0", 62),
        ("15 2 12 11/14 13 9 5/1 3 8 7/0 10 6 4", 65),
    ];
    assert_shortest(&Goal::First, &korf);
    // One of the 17 boards that are farthest from the goal (Korf and Schultze, 2005), as listed in
    // tinker495/PuXle (MIT).
    let farthest = ("0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1", 80);
    assert_shortest(&Goal::Last, &[farthest]);
}

#[test]
fn random_24_puzzles_have_their_published_lengths() {
    // The easiest of those solved in clausecker/24puzzle (BSD-2-Clause). Even the easiest of Korf
    // and Felner (2002) take tens of millions of nodes, which is too slow in a test build.
    let easiest = [
        (
            "13 6 9 7 12/3 0 5 14 4/2 17 18 21 23/8 1 24 15 20/22 19 10 16 11",
            90,
        ),
        (
            "6 17 5 16 1/7 10 24 2 9/23 12 4 22 14/15 3 20 19 13/8 0 18 11 21",
            85,
        ),
    ];
    assert_shortest(&Goal::First, &easiest);
}
