//! Commands that run inside the process, and the search that a function guides.

use std::{
    cell::Cell,
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind},
};

use proptest::prelude::*;
use tilesolve::{Board, Call, CallError, Generator, Goal, ResultColumn, Session, Shape, Values};

use crate::{EIGHT_PUZZLES, goals, oracle, seeded, shape};

fn call<'a>(command: &str) -> Call<'a> {
    let tables = concat!(env!("CARGO_TARGET_TMPDIR"), "/tables");
    Call::new(command).option("cache_dir", [tables])
}

/// Every cell as text, by the name of its column.
fn run(call: Call<'_>) -> HashMap<String, Vec<Option<String>>> {
    let columns = call.run(&mut Session::new()).unwrap().into_iter();
    columns.map(|it| (it.name().into(), cells(it))).collect()
}

fn cells(column: ResultColumn) -> Vec<Option<String>> {
    let missing = column.missing().unwrap_or_default().to_vec();
    let texts: Vec<String> = match column.into_values() {
        Values::Integers(numbers) => numbers.iter().map(i64::to_string).collect(),
        Values::Reals(numbers) => numbers.iter().map(f64::to_string).collect(),
        Values::Texts(texts) => texts.collect(),
        other => panic!("{other:?}"),
    };
    let cell = |(row, text)| (missing.get(row) != Some(&true)).then_some(text);
    texts.into_iter().enumerate().map(cell).collect()
}

fn texts(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.into()).collect()
}

fn boards(shape: Shape, goal: &Goal, seed: u64, count: usize) -> Vec<Board> {
    let mut generator = Generator::new(shape, goal, seed).unwrap();
    (0..count).map(|_| generator.solvable()).collect()
}

fn end_to_end(boards: &[Board]) -> Vec<u16> {
    boards.iter().flat_map(Board::tiles).copied().collect()
}

#[test]
fn each_command_gives_typed_columns() {
    let given = || texts(&["123456708", "123456780", "213456780", "123"]);
    let solved = run(call("solve").column("board", given()));
    let some = |text: &str| Some(text.to_owned());
    assert_eq!(solved["moves"], [some("r"), some(""), None, None]);
    assert_eq!(solved["path_length"], [some("1"), some("0"), None, None]);

    let answers = texts(&["lrr", "", "r", "r"]);
    let graded = run((call("verify").column("board", given())).column("moves", answers));
    let verdicts = ["correct", "optimal", "wrong", "invalid"].map(some);
    assert_eq!(graded["verdict"], verdicts);

    let compared = run((call("compare").column("board", given())).heuristic("mine", "misplaced"));
    assert_eq!(compared["heuristic"], [some("mine")]);
    assert_eq!(compared["mean_length"], [some("0.5")]);

    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/sample_inputs/hardest-eight.txt"
    );
    let read = run(Call::new("read").path(path));
    assert_eq!(
        read["board"],
        ["6 4 7/8 5 0/3 2 1", "8 6 7/2 5 4/3 0 1"].map(some)
    );

    let generating = call("generate")
        .option("count", ["9"])
        .option("seed", ["4"]);
    let drawn = generating.run(&mut Session::new()).unwrap().remove(0);
    let wanted = end_to_end(&boards(shape(3, 3), &Goal::Last, 4, 9));
    assert!(matches!(drawn.into_values(), Values::Boards(_, tiles) if tiles == wanted));
}

#[test]
fn a_long_array_comes_back_whole_and_in_order() {
    let boards = boards(shape(3, 3), &Goal::Last, 1, 30_000);
    let tiles = end_to_end(&boards);
    let length = |board: &Board| Some(EIGHT_PUZZLES[board.tiles()].to_string());
    for columns in ["path_length", "path_length,status"] {
        let lookup = Call::new("solve").option("algorithm", ["lookup"]);
        let table = run((lookup.option("columns", [columns])).array("board", &tiles, &[3, 3]));
        assert!(
            table["path_length"]
                .iter()
                .cloned()
                .eq(boards.iter().map(length))
        );
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The function is a random share of the true distance: admissible, and far from consistent.
    #[test]
    fn an_admissible_function_keeps_paths_within_the_weight(
        (rows, cols) in prop_oneof![Just((2, 3)), Just((4, 2)), Just((2, 4))],
        goal in 0..3usize,
        batch in prop_oneof![Just(1), 2..200usize],
        weight in prop_oneof![Just(1.0), 1.0..3.0],
        seed: u64,
    ) {
        let goal = goals(shape(rows, cols))[goal].clone();
        let solved = goal.board(shape(rows, cols)).unwrap();
        let distances = oracle::distances(solved.tiles(), cols);
        let estimate = |board: &[u16]| {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((board, seed));
            distances[board] as f64 * (hash % 11) as f64 / 10.0
        };
        let function = |_, tiles: &[u16]| Some(tiles.chunks(rows * cols).map(estimate).collect());
        let boards = boards(shape(rows, cols), &goal, seed, 12);
        let tiles = end_to_end(&boards);
        let table = run(call("solve")
            .array("board", &tiles, &[rows, cols])
            .option("goal", [goal.to_string()])
            .option("weight", [weight.to_string()])
            .function("noisy", batch, true, function));

        for (row, board) in boards.iter().enumerate() {
            let cell = |name: &str| table[name][row].as_deref().unwrap();
            let (path, shortest) = (cell("moves"), distances[board.tiles()]);
            let end = oracle::replay(board.tiles(), cols, path);
            prop_assert_eq!(end.as_deref(), Some(solved.tiles()));
            prop_assert!(path.len() as f64 <= weight * shortest as f64);
            prop_assert!(cell("lower_bound").parse::<usize>().unwrap() <= shortest);
            prop_assert!(cell("status") == "optimal" || weight > 1.0);
        }
    }

    #[test]
    fn any_text_passes_through_unchanged(notes in prop::collection::vec("(?s)x.{0,40}", 1..20)) {
        let boards = vec!["1 2/0 3".to_owned(); notes.len()];
        let table = run(call("solve").column("note", notes.clone()).column("board", boards));
        prop_assert!(table["note"].iter().cloned().eq(notes.into_iter().map(Some)));
    }
}

/// Searches that rest hold memory, and one that has run short waits for them all to end.
#[test]
fn guided_searches_that_do_not_fit_together_are_solved_alone() {
    let mut generator = Generator::new(shape(4, 4), &Goal::Last, 1).unwrap();
    let board = generator.walk(15);
    let tiles = board.tiles().repeat(4);
    let blind = |_, tiles: &[u16]| Some(vec![0.0; tiles.len() / 16]);
    let solving = call("solve").array("board", &tiles, &[4, 4]);
    let table = run(solving
        .option("memory", ["100M"])
        .function("zero", 500, true, blind));
    let shortest = oracle::pathfinding_astar::<16>(board.tiles());
    assert_eq!(table["path_length"], vec![Some(shortest.to_string()); 4]);
    let generated: u64 = table["nodes_generated"][0]
        .as_ref()
        .unwrap()
        .parse()
        .unwrap();
    assert!(generated > 150_000, "four of {generated} would fit at once");
}

#[test]
fn a_stop_or_a_panic_ends_the_call_and_the_session_goes_on() {
    let hard = end_to_end(&boards(shape(5, 5), &Goal::Last, 1, 3));
    let endless = || call("solve").array("board", &hard, &[5, 5]);
    let mut session = Session::new();

    let stopped = endless()
        .heuristic("h", "manhattan")
        .option("algorithm", ["idastar"]);
    let stopped = stopped.on_event(|_| ControlFlow::Break(()));
    assert_eq!(stopped.run(&mut session).unwrap_err(), CallError::Stopped);

    let calls = Cell::new(0);
    let failing = endless().function("h", 10, false, |_, tiles| {
        assert!(
            calls.replace(calls.get() + 1) < 3,
            "the function's own panic"
        );
        Some(vec![0.0; tiles.len() / 25])
    });
    assert!(catch_unwind(AssertUnwindSafe(|| failing.run(&mut session))).is_err());
    assert_eq!(calls.get(), 4);

    let easy = call("solve").column("board", texts(&["867254301"]));
    let lengths = easy.option("columns", ["path_length"]).run(&mut session);
    assert_eq!(cells(lengths.unwrap().remove(0)), [Some("31".into())]);
}
