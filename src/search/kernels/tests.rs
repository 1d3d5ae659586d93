//! Each kernel against the textbook algorithm that it stands in for.

use std::sync::{Arc, LazyLock};

use proptest::{prelude::*, sample::select};

use crate::{
    Generator, Goal, Solver,
    board::{Cost, Frame, Move, Shape},
    search::{
        Buffers, Counts, Meter, Parameters, PuzzleTables, Stop, Task, Weight,
        algorithms::{
            astar,
            best_first::{self, Priority},
            idastar,
        },
    },
    system::cpu::Simd,
    tables::Store,
};

/// On one thread, and on three.
static STORES: LazyLock<[Arc<Store>; 2]> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tmp/tables");
    [1, 3].map(|threads| Solver::builder().cache_dir(folder).threads(threads).store())
});

/// A few boards, each some random moves from the goal, and how to search them.
#[derive(Clone, Debug)]
struct Case {
    shape: Shape,
    goal: Goal,
    order: [Move; 4],
    seed: u64,
    walks: Vec<usize>,
    heuristic: &'static str,
    weight: f64,
    max_nodes: u64,
    has_idle_cores: bool,
}

type Ending = Result<(), Stop>;

#[derive(Debug, PartialEq)]
struct Found {
    /// It has been seen to reach the goal.
    path: Result<Vec<Move>, Stop>,
    counts: Counts,
}

impl Case {
    fn together(&self, search: impl FnOnce(&mut [&mut Task<'_>]) -> Vec<Ending>) -> Vec<Found> {
        let frame = Frame::standard(&self.goal.board(self.shape).unwrap());
        let mut generator = Generator::new(self.shape, &self.goal, self.seed).unwrap();
        let mut boards = vec![(Vec::new(), Vec::new()); self.walks.len()];
        for (&walk, (tiles, _)) in self.walks.iter().zip(&mut boards) {
            frame.enter(&generator.walk(walk), tiles);
        }
        let store = &STORES[usize::from(self.has_idle_cores)];
        let tables = PuzzleTables::new(&frame, None, self.order, Cost::Unit, &store.budget);
        let parameters = Parameters {
            heuristic: Some(self.heuristic.parse().unwrap()),
            weight: Weight::new(self.weight).unwrap(),
            ..Parameters::default()
        };
        let mut tasks = Vec::new();
        for (tiles, moves) in &mut boards {
            tasks.push(Task {
                puzzle: &tables.puzzle,
                tiles,
                parameters: &parameters,
                frame: &frame,
                tables: &tables,
                store,
                meter: Meter::new(self.max_nodes, None, store),
                moves,
                length_in_hand: None,
                algorithm: None,
                heuristic: "",
            });
        }
        let endings = search(&mut tasks.iter_mut().collect::<Vec<_>>());
        let found = |(task, ending): (Task<'_>, Ending)| {
            let mut tiles = task.tiles.to_vec();
            task.puzzle.play(&mut tiles, task.moves);
            assert!(ending.is_err() || task.puzzle.is_goal(&tiles), "{self:?}");
            Found {
                path: ending.map(|()| task.moves.clone()),
                counts: task.meter.counts,
            }
        };
        tasks.into_iter().zip(endings).map(found).collect()
    }

    /// The boards share their buffers, as they do on a thread.
    fn one_by_one(&self, search: impl Fn(&mut Task<'_>, &mut Buffers) -> Ending) -> Vec<Found> {
        let mut buffers = Buffers::default();
        self.together(|tasks| {
            tasks
                .iter_mut()
                .map(|task| search(task, &mut buffers))
                .collect()
        })
    }
}

const SHAPES: &[(usize, usize)] = &[(3, 3), (2, 5), (3, 4), (4, 4), (2, 8), (3, 6), (5, 5)];
/// On 5x5 these tables, with one for each other tile, are more than the pattern kernel reads.
const SMALL_SHAPES: &[(usize, usize)] = SHAPES.split_at(SHAPES.len() - 1).0;
const WEAK_TABLES: &[&str] = &["pdb(1 2 3/4 5)", "pdb(1 3 5 7/2 4 6 8)"];

prop_compose! {
    fn cases(sides: &'static [(usize, usize)], heuristics: &'static [&str], longest_walk: usize)(
        (rows, cols) in select(sides),
        goal in select(&[Goal::Last, Goal::First, Goal::Snail][..]),
        order in Just(Move::ALL).prop_shuffle(),
        seed: u64,
        walks in prop::collection::vec(0..longest_walk, 1..5),
        heuristic in select(heuristics),
    ) -> Case {
        Case {
            shape: Shape::new(rows, cols).unwrap(),
            goal,
            order,
            seed,
            walks,
            heuristic,
            weight: 1.0,
            max_nodes: u64::MAX,
            has_idle_cores: false,
        }
    }
}

fn textbook_idastar(task: &mut Task<'_>, _: &mut Buffers) -> Ending {
    let evaluator = task.evaluator()?;
    idastar::plain(task, evaluator.as_dyn())
}

fn pattern_kernel(tasks: &mut [&mut Task<'_>], simd: Simd) -> Vec<Ending> {
    let kernel = tasks[0]
        .kernel()
        .unwrap()
        .expect("these are pattern tables");
    super::patterns::search_with(tasks, kernel, simd)
}

/// All that every IDA* with the same heuristic agrees on.
fn proofs(found: &[Found]) -> Vec<(usize, u32, Option<u32>, u32)> {
    let proof = |Found { path, counts }: &Found| {
        let length = path.as_ref().unwrap().len();
        (length, counts.bound, counts.initial_h, counts.iterations)
    };
    found.iter().map(proof).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn the_tuned_idastar_has_the_textbooks_path_and_counts(
        case in cases(SHAPES, &["manhattan", "linear-conflict", "pdb(1 2 3/4 5)"], 36),
        weight in select(&[1.0, 1.0, 1.5][..]),
    ) {
        let case = Case { weight, ..case };
        let tuned = case.one_by_one(|task, buffers| {
            let (evaluator, automaton) = (task.evaluator()?, task.without_reversals());
            super::idastar::search(task, evaluator, automaton, &mut buffers.stack)
        });
        prop_assert_eq!(tuned, case.one_by_one(textbook_idastar));
    }

    #[test]
    fn the_eight_puzzle_kernel_has_the_textbooks_path_and_counts(
        case in cases(&[(3, 3)], &["pdb"], 200),
        max_nodes in prop_oneof![Just(u64::MAX), 0..60u64],
    ) {
        let case = Case { max_nodes, ..case };
        let tuned = case.one_by_one(astar::SPEC.search);
        let textbook = case.one_by_one(|task, buffers| {
            let evaluator = task.evaluator()?;
            best_first::search(task, evaluator, Priority::Plain, buffers)
        });
        prop_assert_eq!(tuned, textbook);
    }

    #[test]
    fn the_pattern_kernel_proves_the_textbooks_length(case in cases(SMALL_SHAPES, WEAK_TABLES, 36)) {
        let textbook = proofs(&case.one_by_one(textbook_idastar));
        for simd in Simd::ALL {
            let tuned = case.together(|tasks| pattern_kernel(tasks, simd));
            prop_assert_eq!(&proofs(&tuned), &textbook);
        }
    }

    #[test]
    fn neither_batching_nor_vectors_change_what_the_pattern_kernel_finds(
        case in cases(SMALL_SHAPES, WEAK_TABLES, 44),
        max_nodes in prop_oneof![Just(100_000), 0..2_000u64],
    ) {
        let case = Case { max_nodes, ..case };
        let alone = case.one_by_one(|task, _| pattern_kernel(&mut [task], Simd::Off).remove(0));
        for simd in Simd::ALL {
            prop_assert_eq!(&case.together(|tasks| pattern_kernel(tasks, simd)), &alone);
        }
    }
}

#[test]
fn subtrees_give_one_outcome_on_any_number_of_cores() {
    let hard = Case {
        shape: Shape::new(4, 4).unwrap(),
        goal: Goal::Last,
        order: Move::ALL,
        seed: 1,
        walks: vec![200; 3],
        heuristic: WEAK_TABLES[1],
        weight: 1.0,
        max_nodes: u64::MAX,
        has_idle_cores: false,
    };
    let whole = hard.together(|tasks| pattern_kernel(tasks, Simd::Off));
    let most_nodes = whole
        .iter()
        .map(|found| found.counts.expanded)
        .max()
        .unwrap();
    assert!(
        most_nodes > 5 * super::patterns::LARGE_ITERATION,
        "{most_nodes}"
    );
    let depth_first = hard.one_by_one(|task, buffers| {
        let (evaluator, automaton) = (task.evaluator()?, task.without_duplicates()?);
        super::idastar::search(task, evaluator, automaton, &mut buffers.stack)
    });
    assert_eq!(proofs(&whole), proofs(&depth_first));

    for max_nodes in [u64::MAX, most_nodes * 3 / 4] {
        let [one, many] = [false, true].map(|has_idle_cores| {
            let case = Case {
                max_nodes,
                has_idle_cores,
                ..hard.clone()
            };
            case.together(|tasks| pattern_kernel(tasks, Simd::Avx512))
        });
        assert_eq!(one, many);
        assert_eq!(one == whole, max_nodes == u64::MAX);
    }
}
