//! Goals that many boards meet.

use proptest::prelude::*;
use tilesolve::{Algorithm, Board, Cost, Generator, Goal, Outcome, Status, Workspace};

use crate::{builder, letters, method, oracle, random_goals::any_problem, seeded, shape, solve};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_method_agrees_with_a_breadth_first_search(problem in any_problem(), slides_lines: bool) {
        let goal: Goal = problem.texts()[1].parse().unwrap();
        let shape = shape(problem.board.len() / problem.cols, problem.cols);
        let board = Board::with_equal_tiles(shape, problem.board.clone()).unwrap();
        if !problem.is_valid() {
            let solver = builder().build().unwrap();
            prop_assert!(solver.solve_to(&board, &goal, &mut Workspace::new()).is_err());
            return Ok(());
        }
        let least = problem.shortest_paths(slides_lines).map(|(steps, _)| steps as f64);
        prop_assert_eq!(board.is_solvable(&goal), least.is_some());
        let cost = if slides_lines { Cost::MultiTile } else { Cost::Unit };
        let mut proving = vec![
            builder(),
            method("lookup", None),
            method("ucs", None),
            method("astar", Some("misplaced")),
            method("astar", Some("manhattan")),
            method("idastar", Some("max(pdb,manhattan)")),
            method("fast-idastar", None),
            method("rbfs", None),
        ];
        proving.extend((!slides_lines).then(|| method("bfs", None)));
        let others = ["beam", "construct", "greedy", "dfs"].map(|name| (method(name, None), false));
        for (builder, proves) in proving.into_iter().map(|it| (it, true)).chain(others) {
            let outcome = solve(builder.goal(goal.clone()).cost(cost), &board);
            prop_assert_eq!(outcome.status() == Status::Unsolvable, least.is_none());
            if least.is_some() {
                let end = oracle::replay(&problem.board, problem.cols, &letters(&outcome, &board));
                prop_assert!(problem.is_met_by(&end.unwrap()), "{outcome:?}");
                prop_assert!(outcome.cost_bound() <= least && least <= outcome.path_cost(), "{outcome:?}");
                prop_assert!(!proves || outcome.status() == Status::Optimal, "{outcome:?}");
            }
        }
    }
}

/// Where the path of an outcome ends.
fn end_of(outcome: &Outcome, board: &Board) -> Vec<u16> {
    oracle::replay(
        board.tiles(),
        board.shape().cols(),
        &letters(outcome, board),
    )
    .unwrap()
}

/// So little memory has no room for a complete table, so several small ones must serve.
#[test]
fn small_tables_give_the_lengths_that_a_search_without_tables_does() {
    let goals = [
        "1 2 3 4/5 6 7 8/9 ? ? ?",
        "1 2 3 4/5 6 7 8/? ? ? 0",
        "1 2 3 4/5 6 7 8/? ? ? ?",
    ];
    let mut boards = Generator::new(shape(3, 4), &Goal::Last, 1).unwrap();
    for (goal, cost) in goals
        .into_iter()
        .flat_map(|it| [(it, Cost::Unit), (it, Cost::MultiTile)])
    {
        let with =
            |builder: tilesolve::SolverBuilder| builder.goal(goal.parse().unwrap()).cost(cost);
        let tables = with(method("idastar", Some("pdb")).memory(8 << 20))
            .build()
            .unwrap();
        for _ in 0..4 {
            let board = boards.walk(if cost == Cost::Unit { 40 } else { 20 });
            let found = tables.solve(&board, &mut Workspace::new()).unwrap();
            let plain = solve(with(method("astar", Some("manhattan"))), &board);
            assert_eq!(
                (found.status(), found.heuristic()),
                (Status::Optimal, Some("pdb"))
            );
            assert_eq!(found.path_cost(), plain.path_cost(), "{board} to {goal}");
        }
    }
}

#[test]
fn the_named_goals_put_each_tile_in_its_line_or_layer() {
    type Class = fn(usize, usize) -> usize;
    let goals: [(Goal, Class); 3] = [
        (Goal::Rows, |row, _| row),
        (Goal::Columns, |_, col| col),
        (Goal::Fringe, usize::min),
    ];
    for (rows, cols) in [(2, 2), (3, 3), (2, 5), (4, 3), (6, 7), (40, 30)] {
        let board = Generator::new(shape(rows, cols), &Goal::Last, 2)
            .unwrap()
            .solvable();
        for (goal, class) in &goals {
            let outcome = solve(builder().goal(goal.clone()).beam_width(200), &board);
            let (end, class) = (end_of(&outcome, &board), |cell| {
                class(cell / cols, cell % cols)
            });
            let is_placed =
                |cell: usize| end[cell] > 0 && class(cell) == class(usize::from(end[cell]) - 1);
            assert!((0..end.len() - 1).all(is_placed), "{goal} on {rows}x{cols}");
            assert_eq!(outcome.status() == Status::Optimal, rows * cols <= 16);
        }
    }
}

fn first_tiles(side: usize, count: usize) -> Goal {
    let cell = |tile: usize| {
        if tile <= count {
            format!("{tile} ")
        } else {
            "? ".into()
        }
    };
    Goal::parse(&String::from_iter((1..=side * side).map(cell)), None).unwrap()
}

#[test]
fn a_large_board_moves_little_more_than_the_tiles_that_matter() {
    let board = Generator::new(shape(9, 9), &Goal::Last, 3)
        .unwrap()
        .solvable();
    let one = solve(builder().goal(first_tiles(9, 1)), &board);
    assert_eq!(
        (one.status(), end_of(&one, &board)[0]),
        (Status::Optimal, 1)
    );

    let [beam, construct] = [Algorithm::Beam, Algorithm::Construct].map(|algorithm| {
        let narrow = (algorithm == Algorithm::Beam).then(|| builder().beam_width(4000));
        let builder = narrow.unwrap_or_else(builder).algorithm(algorithm);
        let outcome = solve(builder.goal(first_tiles(9, 9)), &board);
        assert_eq!(end_of(&outcome, &board)[..9], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
        outcome.moves().unwrap().len()
    });
    assert!(beam < construct, "{beam} against {construct}");
}

/// Its entries hold no distance above 254.
#[test]
fn a_complete_table_serves_paths_of_hundreds_of_moves() {
    let cell = |tile: usize| match tile {
        ..=2 => format!("{tile} "),
        64 => "0".into(),
        _ => "? ".into(),
    };
    let shape = shape(32, 2);
    let goal = Goal::parse(&String::from_iter((1..=64).map(cell)), Some(shape)).unwrap();
    let board = Board::new(shape, Vec::from_iter([0].into_iter().chain((1..64).rev()))).unwrap();
    let [lookup, bfs] =
        ["lookup", "bfs"].map(|it| solve(method(it, None).goal(goal.clone()), &board));
    assert!(lookup.path_cost() > Some(255.0), "{lookup:?}");
    assert_eq!(lookup.status(), Status::Optimal);
    assert_eq!(lookup.path_cost(), bfs.path_cost());
}
