//! Each kernel against the textbook algorithm that it stands in for.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use crate::{
    Generator, Goal, Solver,
    board::{Frame, Move, Puzzle, Shape},
    heuristic::Evaluator,
    search::{Buffers, Counts, Meter, Parameters, PuzzleTables, Stop, Task, Weight, idastar},
    tables::Store,
};

static STORE: LazyLock<Arc<Store>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tmp/tables");
    Solver::builder().cache_dir(folder).store()
});

/// A board some random moves from the goal, and how to search it.
#[derive(Clone, Debug)]
struct Case {
    shape: Shape,
    goal: Goal,
    seed: u64,
    walk: usize,
    heuristic: &'static str,
    weight: f64,
}

type Search = fn(&mut Task<'_>, &Evaluator) -> Result<(), Stop>;

impl Case {
    /// The path, which has been seen to reach the goal, and the counts.
    fn run(&self, search: Search) -> (Vec<Move>, Counts) {
        let frame = Frame::standard(&self.goal.board(self.shape).unwrap());
        let board = Generator::new(self.shape, &self.goal, self.seed)
            .unwrap()
            .walk(self.walk);
        let mut tiles = Vec::new();
        frame.enter(&board, &mut tiles);
        let tables = PuzzleTables::new(Puzzle::new(frame.shape(), frame.home(), Move::ALL));
        let parameters = Parameters {
            heuristic: Some(self.heuristic.parse().unwrap()),
            weight: Weight::new(self.weight).unwrap(),
            beam_width: None,
            takes_any_path: false,
        };
        let mut moves = Vec::new();
        let mut task = Task {
            puzzle: &tables.puzzle,
            tiles: &tiles,
            parameters: &parameters,
            frame: &frame,
            tables: &tables,
            store: &STORE,
            meter: Meter::new(u64::MAX, None, &STORE),
            moves: &mut moves,
            algorithm: None,
            heuristic: "",
        };
        let evaluator = task.evaluator().unwrap();
        search(&mut task, evaluator).unwrap();
        let counts = task.meter.counts;
        tables.puzzle.play(&mut tiles, &moves);
        assert!(Puzzle::is_goal(&tiles), "{self:?}");
        (moves, counts)
    }
}

fn cases(heuristics: &'static [&str], weights: &'static [f64]) -> impl Strategy<Value = Case> {
    use prop::sample::select;
    let sides = select(&[(3, 3), (2, 5), (3, 4), (4, 4), (3, 6), (5, 5)][..]);
    let goals = select(&[Goal::Last, Goal::First, Goal::Snail][..]);
    let parts = (
        sides,
        goals,
        any::<u64>(),
        0..36usize,
        select(heuristics),
        select(weights),
    );
    parts.prop_map(|((rows, cols), goal, seed, walk, heuristic, weight)| Case {
        shape: Shape::new(rows, cols).unwrap(),
        goal,
        seed,
        walk,
        heuristic,
        weight,
    })
}

fn textbook(task: &mut Task<'_>, evaluator: &Evaluator) -> Result<(), Stop> {
    idastar::search(task, evaluator.as_dyn())
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn the_tuned_idastar_has_the_textbooks_path_and_counts(
        case in cases(&["manhattan", "linear-conflict", "pdb(1 2 3/4 5)"], &[1.0, 1.0, 1.5]),
    ) {
        let tuned = case.run(|task, evaluator| {
            let automaton = task.without_reversals();
            super::idastar::search(task, evaluator, automaton, &mut Buffers::default().stack)
        });
        prop_assert_eq!(tuned, case.run(textbook));
    }

    #[test]
    fn the_pattern_kernel_proves_the_textbooks_length(
        case in cases(&["pdb(1 2 3/4 5)", "pdb(1 3 5 7/2 4 6 8)"], &[1.0]),
    ) {
        let (path, counts) = case.run(|task, evaluator| {
            let Evaluator::Pdb(pdb) = evaluator else { panic!("these are pattern tables") };
            let automaton = task.without_duplicates()?;
            super::patterns::search(task, pdb, automaton)
        });
        let (shortest, expected) = case.run(textbook);
        prop_assert_eq!(path.len(), shortest.len());
        prop_assert_eq!(counts.bound, expected.bound);
        prop_assert_eq!(counts.initial_h, expected.initial_h);
        prop_assert_eq!(counts.iterations, expected.iterations);
    }
}
