//! The parallel engine: order, cancellation, and the threads that it leaves behind.

use std::{
    cell::OnceCell,
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use tilesolve::{
    Batch, BatchError, Board, CancelToken, Generator, Goal, Heuristic, Outcome, Solver, Status,
    Workspace,
};

use crate::{builder, method, shape};

/// 80 moves from the goal, which Manhattan IDA* would take years to show.
const HARDEST: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

fn generator(side: usize) -> Generator {
    Generator::new(shape(side, side), &Goal::Last, 1).unwrap()
}

#[test]
fn outcomes_come_in_order_and_are_those_of_one_thread() {
    let mut quick = generator(3);
    let mut slow = generator(5);
    let board = |place| match place % 700 {
        0 | 1 | 350 => slow.walk(14),
        7 => quick.unsolvable(),
        _ => quick.solvable(),
    };
    let boards: Vec<Board> = (0..10_000).map(board).collect();
    let untimed = |outcome: Outcome| {
        let path = outcome.moves().map(<[_]>::to_vec);
        (outcome.status(), path, outcome.nodes_expanded())
    };
    let alone = builder().build().unwrap();
    let mut workspace = Workspace::new();
    let mut solve = |board| alone.solve(board, &mut workspace).map(untimed);
    let expected: Vec<_> = (boards.iter())
        .map(|board| (board.clone(), solve(board)))
        .collect();
    for threads in [1, 2, 7] {
        let solver = builder().threads(threads).build().unwrap();
        let mut seen = Vec::new();
        let ending = Batch::new(&solver).run(boards.clone(), |board, outcome| {
            seen.push((board.clone(), outcome.map(untimed)));
        });
        assert_eq!(ending, Ok(()));
        assert!(seen == expected, "on {threads} threads");
    }
}

#[test]
fn a_board_that_does_not_fit_the_goal_fails_alone() {
    let goal = "1 2 3/4 5 6/7 8 0".parse().unwrap();
    let solver = builder().goal(goal).build().unwrap();
    let boards = ["123456708", "1 2/0 3", "123456078"].map(|text| text.parse().unwrap());
    let mut bounds = Vec::new();
    let ending = Batch::new(&solver).run(boards, |_, outcome| {
        bounds.push(outcome.ok().and_then(|outcome| outcome.lower_bound()));
    });
    assert_eq!(ending, Ok(()));
    assert_eq!(bounds, [Some(1), None, Some(2)]);
}

#[test]
fn no_boards_are_no_trouble() {
    let ending = Batch::new(&Solver::new()).run([], |_, _| panic!("there is no board"));
    assert_eq!(ending, Ok(()));
}

#[test]
fn a_cancelled_search_is_not_delivered_and_nor_is_any_board_after_it() {
    let token = CancelToken::new();
    let solver = method("idastar", Some("manhattan")).threads(2);
    let solver = solver.cancel_token(token.clone()).build().unwrap();
    let boards = ["123456708", HARDEST, "123456078"].map(|text| text.parse().unwrap());
    let mut statuses = Vec::new();
    let ending = Batch::new(&solver)
        .on_progress(|done| {
            if done == 2 {
                token.cancel();
            }
        })
        .run(boards, |_, outcome| {
            statuses.push(outcome.unwrap().status());
        });
    assert_eq!(ending, Err(BatchError::Cancelled));
    assert_eq!(statuses, [Status::Optimal]);
}

/// Counts the threads that have checked in, and those of them that have since ended.
#[derive(Default)]
struct Census {
    arrived: AtomicUsize,
    ended: AtomicUsize,
}

struct Resident(Arc<Census>);

impl Drop for Resident {
    fn drop(&mut self) {
        // A thread that is not joined is still here when the test looks.
        std::thread::sleep(std::time::Duration::from_millis(100));
        self.0.ended.fetch_add(1, SeqCst);
    }
}

fn check_in(census: &Arc<Census>) {
    thread_local!(static RESIDENT: OnceCell<Resident> = const { OnceCell::new() });
    RESIDENT.with(|resident| {
        resident.get_or_init(|| {
            census.arrived.fetch_add(1, SeqCst);
            Resident(Arc::clone(census))
        });
    });
}

#[test]
fn no_thread_is_left_behind_however_the_batch_ends() {
    const LAST: usize = 200;
    for way in ["finish", "cancel", "panic"] {
        let census = Arc::new(Census::default());
        let counted = Arc::clone(&census);
        let heuristic = Heuristic::from_fn("census", move |_| {
            check_in(&counted);
            0
        });
        let token = CancelToken::new();
        let solver = method("astar", None).heuristic(heuristic).threads(3);
        let solver = solver.cancel_token(token.clone()).build().unwrap();
        let mut generator = generator(3);
        let count = if way == "finish" { LAST } else { usize::MAX };
        let boards = iter::repeat_with(|| generator.walk(6)).take(count);
        let mut seen = 0;
        let ending = catch_unwind(AssertUnwindSafe(|| {
            Batch::new(&solver).run(boards, |_, _| {
                seen += 1;
                match way {
                    "cancel" if seen == LAST => token.cancel(),
                    "panic" if seen == LAST => panic!("on purpose"),
                    _ => {}
                }
            })
        }));
        match (way, ending) {
            ("finish", Ok(Ok(()))) | ("cancel", Ok(Err(BatchError::Cancelled))) => {}
            ("panic", Err(panic)) => assert_eq!(panic.downcast_ref(), Some(&"on purpose")),
            (_, ending) => panic!("{way}: {ending:?}"),
        }
        let arrived = census.arrived.load(SeqCst);
        assert!(arrived > 0, "{way}");
        assert_eq!(census.ended.load(SeqCst), arrived, "{way}");
        assert_eq!(seen, LAST, "{way}");
    }
}
