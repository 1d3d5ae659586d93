//! A function that estimates many boards at once guides the search.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use tilesolve::{Batch, Board, Generator, Goal, Heuristic, Outcome, Shape, SolverBuilder, Status};

use crate::{EIGHT_PUZZLES, builder, checked_length, oracle, shape, solve};

fn manhattan(shape: Shape, tiles: &[u16]) -> Option<Vec<f64>> {
    let estimate = |board| oracle::manhattan(board, shape.cols()) as f64;
    Some(tiles.chunks(shape.cells()).map(estimate).collect())
}

fn guided(
    batch: usize,
    is_admissible: bool,
    function: impl Fn(Shape, &[u16]) -> Option<Vec<f64>> + Send + Sync + 'static,
) -> SolverBuilder {
    let heuristic = Heuristic::from_batch_fn("mine", batch, is_admissible, function).unwrap();
    builder().heuristic(heuristic).threads(1)
}

type Calls = Arc<Mutex<Vec<Vec<u16>>>>;

/// Manhattan distance that records each call, and asks to stop at the call with this number.
fn recorded(batch: usize, last_call: usize) -> (SolverBuilder, Calls) {
    let calls = Calls::default();
    let record = Arc::clone(&calls);
    let builder = guided(batch, true, move |shape, tiles| {
        let mut calls = record.lock().unwrap();
        calls.push(tiles.to_vec());
        manhattan(shape, tiles).filter(|_| calls.len() != last_call)
    });
    (builder, calls)
}

fn random(shape: Shape, count: usize) -> Vec<Board> {
    let mut generator = Generator::new(shape, &Goal::Last, 1).unwrap();
    (0..count).map(|_| generator.solvable()).collect()
}

fn solve_all(builder: SolverBuilder, boards: &[Board]) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let keep = |_: &Board, outcome: Result<_, _>| outcomes.push(outcome.unwrap());
    let solver = builder.build().unwrap();
    Batch::new(&solver).run(boards.to_vec(), keep).unwrap();
    assert_eq!(outcomes.len(), boards.len());
    outcomes
}

#[test]
fn an_admissible_function_proves_paths_shortest() {
    let boards = random(shape(3, 3), 60);
    for batch in [1, 7, 1000] {
        let outcomes = solve_all(guided(batch, true, manhattan), &boards);
        for (board, outcome) in boards.iter().zip(outcomes) {
            let length = checked_length(&outcome, board, &Goal::Last);
            assert_eq!(length, EIGHT_PUZZLES[board.tiles()], "{board}");
            assert_eq!(outcome.status(), Status::Optimal);
            assert_eq!(outcome.heuristic(), Some("mine"));
            let estimate = oracle::manhattan(board.tiles(), 3) as u32;
            assert_eq!(outcome.initial_h(), Some(estimate));
        }
    }
}

#[test]
fn nothing_is_called_optimal_on_a_functions_word() {
    let inflated =
        |shape, tiles: &[u16]| Some(manhattan(shape, tiles)?.iter().map(|h| 5.0 * h).collect());
    let boards = random(shape(3, 3), 60);
    let mut long_paths = 0;
    for (board, outcome) in boards
        .iter()
        .zip(solve_all(guided(3, false, inflated), &boards))
    {
        let shortest = EIGHT_PUZZLES[board.tiles()];
        assert!(outcome.lower_bound().unwrap() as usize <= shortest);
        if checked_length(&outcome, board, &Goal::Last) > shortest {
            assert_eq!(outcome.status(), Status::Solved);
            long_paths += 1;
        }
    }
    assert!(long_paths > 0);
}

#[test]
fn searches_share_calls_and_get_the_rows_that_they_would_alone() {
    let shapes = [shape(3, 3), shape(2, 4), shape(4, 2)];
    let boards = shapes.map(|shape| random(shape, 60)).concat();
    let (builder, calls) = recorded(1, 0);
    let outcomes = solve_all(builder.weight(2.0), &boards);
    let expanded: u64 = outcomes.iter().map(Outcome::nodes_expanded).sum();
    assert!((calls.lock().unwrap().len() as u64) < expanded / 4);
    for (board, outcome) in boards.iter().zip(outcomes) {
        let alone = solve(guided(1, true, manhattan).weight(2.0), board);
        checked_length(&outcome, board, &Goal::Last);
        assert_eq!(outcome.moves(), alone.moves());
        assert_eq!(outcome.nodes_expanded(), alone.nodes_expanded());
    }
}

#[test]
fn a_large_batch_leaves_fewer_searches_under_way() {
    let (builder, calls) = recorded(5000, 0);
    solve_all(builder, &random(shape(2, 4), 8));
    // The first call has the start of each search, and 16,384 / 5,000 rounds up to 4.
    assert_eq!(calls.lock().unwrap()[0].len(), 4 * 8);
}

#[test]
fn no_board_is_asked_about_twice_and_the_goal_never() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let (builder, calls) = recorded(10, 0);
    solve(builder, &board);
    let calls = calls.lock().unwrap();
    assert_eq!(calls[0], board.tiles());
    let (tiles, goal) = (calls.concat(), oracle::ordered(9));
    let mut seen = HashSet::from([&goal[..]]);
    assert!(tiles.chunks(9).all(|board| seen.insert(board)));
}

#[test]
fn a_function_that_stops_cancels_the_searches_and_is_not_called_again() {
    let (builder, calls) = recorded(1, 5);
    let outcomes = solve_all(builder.max_nodes(1000), &random(shape(4, 4), 20));
    assert!(outcomes.iter().all(|it| it.reason() == Some("cancelled")));
    assert_eq!(calls.lock().unwrap().len(), 5);
}

#[test]
fn a_bad_answer_or_batch_is_explained() {
    let board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    for (answer, why) in [
        (vec![f64::NAN], "gave NaN for 8"),
        (vec![1.0, 2.0], "gave 2 for 1"),
    ] {
        let outcome = solve(guided(1, true, move |_, _| Some(answer.clone())), &board);
        assert!(outcome.reason().unwrap().contains(why), "{outcome:?}");
    }
    for batch in [0, 1_000_001] {
        let error = Heuristic::from_batch_fn("mine", batch, true, manhattan).unwrap_err();
        let why = format!("the batch must be from 1 to 1000000, not {batch}");
        assert_eq!(error.to_string(), why);
    }
}

#[test]
fn limits_hold_for_each_board() {
    let boards = random(shape(5, 5), 3);
    let builder = || guided(1000, true, manhattan);
    for (builder, why) in [
        (builder().max_nodes(500), "500 nodes"),
        (builder().timeout(Duration::from_millis(20)), "time limit"),
        (builder().memory(20 << 20), "memory limit"),
    ] {
        for outcome in solve_all(builder, &boards) {
            assert!(outcome.reason().unwrap().contains(why), "{outcome:?}");
        }
    }
}

#[test]
fn a_search_that_others_leave_no_memory_is_run_again_alone() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let (builder, calls) = recorded(100, 0);
    let boards = vec![board.clone(); 16];
    for outcome in solve_all(builder.memory(16 << 20), &boards) {
        assert_eq!(checked_length(&outcome, &board, &Goal::Last), 31);
    }
    assert!(
        calls
            .lock()
            .unwrap()
            .iter()
            .any(|call| call == board.tiles())
    );
}

#[test]
fn boards_share_the_functions_time() {
    let pause = Duration::from_millis(5);
    let slow = move |shape, tiles: &[u16]| {
        thread::sleep(pause);
        manhattan(shape, tiles)
    };
    let began = Instant::now();
    let outcomes = solve_all(guided(100, true, slow), &random(shape(3, 3), 60));
    let total: Duration = outcomes.iter().map(Outcome::elapsed).sum();
    assert!(10 * pause < total && total < began.elapsed(), "{total:?}");
}
