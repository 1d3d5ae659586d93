//! Boards of up to 9 cells, where every answer is known.

use proptest::prelude::*;
use tilesolve::{Algorithm, Board, Generator, Goal, Move, Notation, Status, Workspace};

use crate::{
    EIGHT_PUZZLES, builder, checked_length, goals, letters, method, oracle, seeded, shape, solve,
};

/// How many 8-puzzles there are at each distance, as published.
const HISTOGRAM: [usize; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

fn some_eight_puzzles(count: usize) -> impl Iterator<Item = Board> {
    let mut generator = Generator::new(shape(3, 3), &Goal::Last, 2).unwrap();
    (0..count).map(move |_| generator.solvable())
}

#[test]
fn every_eight_puzzle_gets_a_shortest_path() {
    for solver in [builder(), method("lookup", None)].map(|builder| builder.build().unwrap()) {
        let (mut workspace, mut histogram) = (Workspace::new(), [0; 32]);
        for (tiles, &distance) in &*EIGHT_PUZZLES {
            let board = Board::new(shape(3, 3), &tiles[..]).unwrap();
            let outcome = solver.solve(&board, &mut workspace).unwrap();
            assert_eq!(
                (
                    outcome.status(),
                    checked_length(&outcome, &board, &Goal::Last)
                ),
                (Status::Optimal, distance)
            );
            histogram[distance] += 1;
        }
        assert_eq!(histogram, HISTOGRAM);
    }
}

#[test]
fn every_method_agrees_with_breadth_first_search_on_any_shape_and_goal() {
    let mut methods: Vec<_> = ["bfs", "bidirectional", "lookup", "fast-idastar"]
        .map(|name| method(name, None))
        .into();
    for heuristic in [
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "pdb",
        "max(gaschnig,pdb(1 2))",
    ] {
        methods.extend(["astar", "idastar"].map(|name| method(name, Some(heuristic))));
    }
    methods.extend(["zero", "misplaced"].map(|heuristic| method("astar", Some(heuristic))));
    let (solvers, mut workspace) = (
        methods.into_iter().map(|method| method.build().unwrap()),
        Workspace::new(),
    );
    let solvers: Vec<_> = solvers.collect();
    for shape in [
        shape(2, 2),
        shape(2, 3),
        shape(4, 2),
        shape(2, 4),
        shape(3, 3),
    ] {
        for goal in goals(shape).into_iter().chain([Goal::Snail]) {
            let known = oracle::distances(goal.board(shape).unwrap().tiles(), shape.cols());
            let mut generator = Generator::new(shape, &goal, 1).unwrap();
            for solver in solvers.iter().flat_map(|solver| [solver; 4]) {
                let (good, bad) = (generator.solvable(), generator.unsolvable());
                let outcome = solver.solve_to(&good, &goal, &mut workspace).unwrap();
                assert_eq!(
                    checked_length(&outcome, &good, &goal),
                    known[good.tiles()],
                    "{solver:?}"
                );
                assert_eq!(outcome.status(), Status::Optimal, "{solver:?}");
                // An unsolvable board must be settled by parity, not searched for ever.
                let outcome = solver.solve_to(&bad, &goal, &mut workspace).unwrap();
                assert!(!known.contains_key(bad.tiles()));
                assert_eq!(
                    (outcome.status(), outcome.nodes_expanded()),
                    (Status::Unsolvable, 0)
                );
            }
        }
    }
}

#[test]
fn astar_agrees_with_the_pathfinding_crate() {
    for board in some_eight_puzzles(100) {
        let outcome = solve(method("astar", Some("manhattan")), &board);
        assert_eq!(
            checked_length(&outcome, &board, &Goal::Last),
            oracle::pathfinding_astar::<9>(board.tiles())
        );
    }
}

#[test]
fn astar_reopens_a_board_that_it_reaches_by_a_shorter_way() {
    // It never overestimates but jumps about, so that boards are often first met the long way round.
    let jumpy = tilesolve::Heuristic::from_fn("jumpy", |board| {
        (oracle::manhattan(board.tiles(), 3) * usize::from(board.tiles()[4] % 2)) as u32
    });
    let solver = builder()
        .algorithm(Algorithm::AStar)
        .heuristic(jumpy)
        .build()
        .unwrap();
    for board in some_eight_puzzles(60) {
        let outcome = solver.solve(&board, &mut Workspace::new()).unwrap();
        assert_eq!(
            checked_length(&outcome, &board, &Goal::Last),
            EIGHT_PUZZLES[board.tiles()]
        );
    }
}

#[test]
fn greedy_search_never_calls_a_long_path_optimal() {
    let is_long = |board: &Board| {
        let outcome = solve(method("greedy", Some("manhattan")), board);
        let is_long = checked_length(&outcome, board, &Goal::Last) > EIGHT_PUZZLES[board.tiles()];
        assert!(!is_long || outcome.status() == Status::Solved);
        is_long
    };
    assert!(some_eight_puzzles(200).filter(is_long).count() > 170);
}

#[test]
fn the_first_shortest_path_in_move_order_is_returned() {
    let order = [Move::Down, Move::Left, Move::Right, Move::Up];
    let solvers = ["bfs", "idastar", "lookup"]
        .map(|name| method(name, None).move_order(order).build().unwrap());
    for board in some_eight_puzzles(30).chain(["8 6 7/2 5 4/3 0 1".parse().unwrap()]) {
        let (mut at, mut wanted) = (board.tiles().to_vec(), String::new());
        while let Some((letter, next)) = (["d", "l", "r", "u"].into_iter())
            .filter_map(|letter| Some((letter, oracle::replay(&at, 3, letter)?)))
            .find(|(_, next)| EIGHT_PUZZLES[next] < EIGHT_PUZZLES[&at])
        {
            (at, wanted) = (next, wanted + letter);
        }
        for solver in &solvers {
            assert_eq!(
                letters(
                    &solver.solve(&board, &mut Workspace::new()).unwrap(),
                    &board
                ),
                wanted
            );
        }
    }
}

#[test]
fn a_weight_keeps_its_promise() {
    let mut longer = 0;
    for (board, weight) in some_eight_puzzles(150).zip([1.1, 1.5, 4.0].into_iter().cycle()) {
        for algorithm in ["astar", "idastar"] {
            let outcome = solve(method(algorithm, Some("manhattan")).weight(weight), &board);
            let shortest = EIGHT_PUZZLES[board.tiles()];
            assert!(
                checked_length(&outcome, &board, &Goal::Last) as f64 <= weight * shortest as f64
            );
            assert!(outcome.lower_bound().unwrap() as usize <= shortest);
            longer += usize::from(outcome.moves().unwrap().len() > shortest);
        }
    }
    assert!(longer > 50, "the weight is ignored");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn parity_follows_moves_and_swaps_on_any_rectangle(rows in 2..12usize, cols in 2..12usize, seed: u64) {
        let goal = Goal::Board(Generator::new(shape(rows, cols), &Goal::Last, seed).unwrap().unsolvable());
        let board = Generator::new(shape(rows, cols), &goal, seed).unwrap().walk(seed as usize % 300);
        let swapped: Vec<u16> = board.tiles().iter().map(|&tile| if matches!(tile, 2 | 3) { 5 - tile } else { tile }).collect();
        prop_assert!(board.is_solvable(&goal));
        prop_assert!(!Board::new(board.shape(), swapped).unwrap().is_solvable(&goal));
    }

    #[test]
    fn every_notation_reads_back(rows in 2..7usize, cols in 2..7usize, seed: u64) {
        let board = Generator::new(shape(rows, cols), &Goal::Last, seed).unwrap().solvable();
        let outcome = solve(method("construct", None), &board);
        let moves = outcome.moves().unwrap();
        for notation in [Notation::Blank, Notation::Tile, Notation::Compact, Notation::Numbers] {
            prop_assert_eq!(&notation.parse(&notation.format(moves, &board).unwrap(), &board).unwrap(), moves);
        }
        prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    }
}
