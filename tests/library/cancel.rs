//! One token stops every search and every table build, and one observer hears of them.

use std::sync::Arc;

use tilesolve::{Board, CancelToken, Generator, Goal, Observer, Outcome, SolverBuilder, Status};

use crate::{builder, checked_length, method, shape, solve};

/// 80 moves from the goal: far beyond any of the methods here.
const HARDEST: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

/// Cancels at the first news, which shows that the work was under way.
struct Impatient {
    token: CancelToken,
    of_tables: bool,
}

impl Observer for Impatient {
    fn building(&self, _: &str, _: f64) {
        if self.of_tables {
            self.token.cancel();
        }
    }

    fn searching(&self, _: u32, _: u64) {
        self.token.cancel();
    }
}

fn interrupted(builder: SolverBuilder, board: &Board, of_tables: bool) -> Outcome {
    let token = CancelToken::new();
    let observer = Arc::new(Impatient {
        token: token.clone(),
        of_tables,
    });
    let outcome = solve(
        builder.cancel_token(token.clone()).observer(observer),
        board,
    );
    assert!(token.is_cancelled(), "{outcome:?}");
    outcome
}

#[test]
fn a_search_under_way_stops() {
    for (algorithm, heuristic) in [
        ("bfs", None),
        ("bidirectional", None),
        ("astar", Some("manhattan")),
        ("idastar", Some("manhattan")),
        ("idastar", Some("misplaced")),
        ("fast-idastar", Some("pdb(1 2 3)")),
    ] {
        let outcome = interrupted(
            method(algorithm, heuristic),
            &HARDEST.parse().unwrap(),
            false,
        );
        assert_eq!(outcome.reason(), Some("cancelled"), "{algorithm}");
        assert!(
            (1 << 19..1 << 23).contains(&outcome.nodes_expanded()),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_beam_keeps_the_path_in_hand() {
    let board = Generator::new(shape(7, 7), &Goal::Last, 3)
        .unwrap()
        .solvable();
    let outcome = interrupted(builder(), &board, false);
    checked_length(&outcome, &board, &Goal::Last);
    assert_eq!(outcome.status(), Status::Solved);
    assert!(outcome.nodes_expanded() < 1 << 21);
}

#[test]
fn a_table_that_is_cut_short_is_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    let builder = method("fast-idastar", Some("pdb-6-6-3")).cache_dir(folder.path());
    let outcome = interrupted(builder, &HARDEST.parse().unwrap(), true);
    assert_eq!(outcome.reason(), Some("cancelled"));
    for file in folder.path().read_dir().unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().len(), 0);
    }
}
