//! No heuristic ever overestimates, and each has the values that its definition gives.

use tilesolve::{Board, Goal, Workspace};

use crate::{goals, method, oracle, shape, solve};

fn initial_h(heuristic: &str, board: &str) -> u32 {
    solve(
        method("astar", Some(heuristic)).max_nodes(0),
        &board.parse().unwrap(),
    )
    .initial_h()
    .unwrap()
}

#[test]
fn no_heuristic_overestimates_on_any_small_board() {
    let names = [
        "misplaced",
        "gaschnig",
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "pdb",
        "pdb(1 3/2)",
    ];
    let solvers = names
        .into_iter()
        .chain(["max(linear-conflict,walking-distance)"]);
    let solvers: Vec<_> = solvers
        .map(|name| method("idastar", Some(name)).max_nodes(0).build().unwrap())
        .collect();
    for shape in [shape(2, 2), shape(3, 2), shape(2, 4), shape(3, 3)] {
        for goal in goals(shape) {
            let known = oracle::distances(goal.board(shape).unwrap().tiles(), shape.cols());
            for solver in &solvers {
                let mut workspace = Workspace::new();
                for (tiles, &distance) in &known {
                    let outcome = solver
                        .solve_to(
                            &Board::new(shape, &tiles[..]).unwrap(),
                            &goal,
                            &mut workspace,
                        )
                        .unwrap();
                    assert!(
                        outcome.initial_h().unwrap() as usize <= distance,
                        "{solver:?} on {tiles:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_blank_is_not_counted() {
    for heuristic in [
        "misplaced",
        "gaschnig",
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "pdb",
    ] {
        assert_eq!(initial_h(heuristic, "1 2 3/4 5 6/7 0 8"), 1, "{heuristic}");
    }
}

#[test]
fn linear_conflict_counts_tiles_that_must_leave_and_not_pairs() {
    // Its distance is 26. Manhattan's 14, and 2 for each of its seven reversed pairs, would make 28.
    assert_eq!(initial_h("linear-conflict", "7 8 0/6 5 4/1 2 3"), 24);
    let board = "2 1 4 3/5 6 7 8/9 10 11 12/13 14 15 0";
    assert_eq!(
        initial_h("linear-conflict", board),
        initial_h("manhattan", board) + 4
    );
}

#[test]
fn a_closure_sees_boards_in_the_users_own_terms() {
    let manhattan =
        tilesolve::Heuristic::from_fn("mine", |board| oracle::manhattan(board.tiles(), 4) as u32);
    let board = tilesolve::Generator::new(shape(2, 4), &Goal::Last, 4)
        .unwrap()
        .solvable();
    let (mine, built_in) = (
        method("idastar", None).heuristic(manhattan),
        method("idastar", Some("manhattan")),
    );
    let (mine, built_in) = (solve(mine, &board), solve(built_in, &board));
    assert_eq!(
        (mine.moves(), mine.nodes_generated()),
        (built_in.moves(), built_in.nodes_generated())
    );
    assert_eq!(mine.heuristic(), Some("mine"));
}

#[test]
fn each_heuristic_is_stronger_than_the_one_before() {
    let names = [
        "zero",
        "misplaced",
        "gaschnig",
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "pdb",
    ];
    let mut generator = tilesolve::Generator::new(shape(3, 3), &Goal::Last, 3).unwrap();
    let boards: Vec<Board> = (0..500).map(|_| generator.solvable()).collect();
    let totals = names.map(|name| {
        let solver = method("idastar", Some(name)).max_nodes(0).build().unwrap();
        let value = |board| {
            solver
                .solve(board, &mut Workspace::new())
                .unwrap()
                .initial_h()
        };
        boards.iter().filter_map(value).sum::<u32>()
    });
    assert!(totals.is_sorted_by(|a, b| a < b), "{totals:?}");
}

#[test]
fn a_label_does_not_change_which_tables_are_read() {
    let board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let weak: tilesolve::Heuristic = "pdb(1 2/3 4)".parse().unwrap();
    let [named, labelled] = [weak.clone(), weak.labelled("pdb")]
        .map(|heuristic| solve(method("astar", None).heuristic(heuristic), &board));
    assert_eq!(labelled.heuristic(), Some("pdb"));
    assert_eq!(labelled.nodes_expanded(), named.nodes_expanded());
}
