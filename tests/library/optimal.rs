//! Shortest paths on 10 to 25 cells.

use tilesolve::{Generator, Goal, Status, Workspace};

use crate::{builder, checked_length, goals, letters, method, oracle, shape, solve};

#[test]
fn idastar_has_the_textbooks_path_and_counts() {
    for (shape, walk) in [
        (shape(3, 3), 200),
        (shape(3, 4), 50),
        (shape(4, 4), 40),
        (shape(5, 2), 40),
        (shape(5, 5), 30),
    ] {
        let mut generator = Generator::new(shape, &Goal::Last, 5).unwrap();
        for board in (0..8).map(|_| generator.walk(walk)) {
            let (ours, textbook) = (
                solve(method("idastar", Some("manhattan")), &board),
                oracle::Textbook::solve(board.tiles(), shape.cols()),
            );
            let counts = (ours.nodes_expanded(), ours.nodes_generated());
            assert_eq!(
                (letters(&ours, &board), counts),
                (textbook.path, (textbook.expanded, textbook.generated))
            );
            let short = solve(
                method("idastar", Some("manhattan")).max_nodes(textbook.expanded - 1),
                &board,
            );
            assert_eq!(
                (short.status(), short.nodes_expanded()),
                (Status::Limit, textbook.expanded - 1)
            );
        }
    }
}

#[test]
fn the_pruned_search_agrees_with_the_textbook_wherever_the_blank_belongs() {
    let cases = [
        (shape(2, 5), "pdb", 300),
        (shape(3, 4), "pdb(1 2 3 4 5/6 7 8 9 10 11)", 300),
        (shape(4, 4), "pdb-5-5-5", 70),
        (shape(3, 6), "pdb(1 2 7 8/3 4 9 10/13 14 15)", 46),
        (shape(5, 5), "pdb(1 2 6 7/3 4 8 9/16 17 21 22)", 44),
    ];
    let (textbook, mut workspace) = (
        method("idastar", Some("linear-conflict")).build().unwrap(),
        Workspace::new(),
    );
    for (shape, tables, walk) in cases {
        let solvers = [tables, "manhattan"]
            .map(|heuristic| method("fast-idastar", Some(heuristic)).build().unwrap());
        for goal in goals(shape) {
            let mut generator = Generator::new(shape, &goal, 6).unwrap();
            for board in (0..8).map(|_| generator.walk(walk)) {
                let shortest = checked_length(
                    &textbook.solve_to(&board, &goal, &mut workspace).unwrap(),
                    &board,
                    &goal,
                );
                for solver in &solvers {
                    let outcome = solver.solve_to(&board, &goal, &mut workspace).unwrap();
                    assert_eq!(
                        (outcome.status(), checked_length(&outcome, &board, &goal)),
                        (Status::Optimal, shortest)
                    );
                }
            }
        }
    }
}

#[test]
fn searches_that_remember_boards_work_at_every_size() {
    for shape in [shape(2, 5), shape(4, 4), shape(5, 5), shape(6, 7)] {
        let board = Generator::new(shape, &Goal::Last, 7).unwrap().walk(11);
        let shortest = oracle::Textbook::solve(board.tiles(), shape.cols())
            .path
            .len();
        for method in [
            method("bfs", None),
            method("bidirectional", None),
            method("astar", Some("manhattan")),
        ] {
            let outcome = solve(method, &board);
            assert_eq!(outcome.status(), Status::Optimal);
            assert_eq!(checked_length(&outcome, &board, &Goal::Last), shortest);
        }
        let greedy = solve(method("greedy", Some("manhattan")), &board);
        let length = checked_length(&greedy, &board, &Goal::Last);
        // Its only proof is the start's value.
        let start = oracle::manhattan(board.tiles(), shape.cols());
        assert_eq!(greedy.lower_bound(), Some(start as u32));
        assert_eq!(greedy.status() == Status::Optimal, length == start);
    }
}

#[test]
fn lookup_agrees_with_search_on_ten_cells() {
    let mut generator = Generator::new(shape(2, 5), &Goal::Last, 8).unwrap();
    let solvers = [method("lookup", None), builder()].map(|builder| builder.build().unwrap());
    for board in (0..100).map(|_| generator.solvable()) {
        let [table, search] = solvers
            .each_ref()
            .map(|solver| solver.solve(&board, &mut Workspace::new()).unwrap());
        assert_eq!(
            checked_length(&table, &board, &Goal::Last),
            checked_length(&search, &board, &Goal::Last)
        );
        assert_eq!([table.status(), search.status()], [Status::Optimal; 2]);
    }
}

#[test]
fn a_hard_board_has_the_same_outcome_on_any_number_of_threads() {
    let mut generator = Generator::new(shape(4, 4), &Goal::Last, 9).unwrap();
    let mut most_nodes = 0;
    for board in (0..20).map(|_| generator.solvable()) {
        for max_nodes in [u64::MAX, 300_000] {
            let outcomes = [1, 2, 5].map(|threads| {
                solve(
                    method("fast-idastar", Some("pdb-5-5-5"))
                        .threads(threads)
                        .max_nodes(max_nodes),
                    &board,
                )
            });
            let rows = outcomes.each_ref().map(|outcome| {
                (
                    outcome.moves(),
                    outcome.nodes_expanded(),
                    outcome.nodes_generated(),
                )
            });
            assert!(rows.iter().all(|row| *row == rows[0]), "{rows:?}");
            most_nodes = most_nodes.max(rows[0].1);
        }
    }
    assert!(
        most_nodes > 300_000,
        "no board was hard enough to be shared among threads"
    );
}
