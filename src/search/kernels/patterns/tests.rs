//! Searches from either end, with any partitions, against the `pathfinding` crate's.

use std::sync::{Arc, LazyLock, Mutex};

use proptest::{prelude::*, sample::select};

use super::{
    Kernel,
    batched::BatchedSearch,
    choose::Chooser,
    sample::Sample,
    subtrees,
    tree::{End, Tree},
};
use crate::{
    Board, CancelToken, Generator, Goal, Observer, Solver, Status, Workspace,
    board::{Cost, Frame, Move, Shape, Symmetry, Tile},
    heuristic::Pdb,
    search::{
        Meter, Parameters, PuzzleTables, Task,
        checkpoint::{Checkpoint, Checkpoints},
    },
    system::{cpu::Simd, lock},
    tables::{Partition, Pattern, Pool, Store, TableSet},
};

const CACHE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tmp/tables");
static STORE: LazyLock<Arc<Store>> =
    LazyLock::new(|| Solver::builder().cache_dir(CACHE).threads(2).store());

/// Gives `test` a board that is a random walk from a goal with the blank at `home`.
fn with_task(shape: Shape, home: usize, (seed, walk): (u64, usize), test: impl FnOnce(&mut Task)) {
    let mut goal: Vec<Tile> = (0..shape.cells() as Tile).collect();
    goal.swap(0, home);
    let goal = Board::new(shape, goal).unwrap();
    let frame = Frame::new(&goal, Symmetry::default());
    let board = Generator::new(shape, &Goal::Board(goal), seed)
        .unwrap()
        .walk(walk);
    let mut tiles = Vec::new();
    frame.enter(&board, &mut tiles);
    let tables = PuzzleTables::new(&frame, None, Move::ALL, Cost::Unit, &STORE.budget);
    test(&mut Task {
        puzzle: &tables.puzzle,
        tiles: &tiles,
        parameters: &Parameters {
            heuristic: None,
            ..Parameters::default()
        },
        frame: &frame,
        tables: &tables,
        store: &STORE,
        meter: Meter::new(u64::MAX, None, &STORE),
        moves: &mut Vec::new(),
        length_in_hand: None,
        algorithm: None,
        heuristic: "",
    });
}

/// By A* with a Manhattan distance of its own.
fn shortest_length(task: &Task<'_>) -> usize {
    let (cols, home) = (task.puzzle.shape.cols(), task.puzzle.home);
    let apart = |a: usize, b: usize| (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols);
    let manhattan = |tiles: &Vec<Tile>| -> usize {
        let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != home);
        placed.map(|(cell, &tile)| apart(cell, tile.into())).sum()
    };
    let children = |tiles: &Vec<Tile>| {
        let blank = tiles.iter().position(|&tile| tile == home).unwrap();
        let child = |cell: usize| {
            let mut child = tiles.clone();
            child.swap(blank, cell);
            (child, 1)
        };
        let cells = (0..tiles.len()).filter(|&cell| apart(cell, blank) == 1);
        cells.map(child).collect::<Vec<_>>()
    };
    let is_goal = |tiles: &Vec<Tile>| manhattan(tiles) == 0;
    let found = pathfinding::prelude::astar(&task.tiles.to_vec(), children, manhattan, is_goal);
    found.unwrap().1
}

fn tree(task: &mut Task<'_>, end: End, partitions: &[Partition]) -> Tree {
    let pdb = Pdb::new(partitions, &STORE).unwrap();
    let kernel = Kernel::new(pdb, task.without_duplicates().unwrap());
    Tree::new(end, kernel.unwrap())
}

/// The path from the start, if the tree has one within `bound`.
fn search(task: &mut Task<'_>, tree: &Tree, bound: usize, simd: Simd) -> Option<Vec<Move>> {
    let path = subtrees::search(
        &mut BatchedSearch::new(&tree.kernel, simd),
        (tree.root(bound as u32)?, 20),
        Default::default(),
        (&mut task.meter, &STORE.cores),
        &mut |_, _| {},
    );
    Some(tree.end.forwards(path.unwrap()?))
}

fn assert_proves_the_length(task: &mut Task<'_>, tree: &Tree) {
    let length = shortest_length(task);
    for simd in Simd::ALL {
        assert!(length < 2 || search(task, tree, length - 2, simd).is_none());
        let mut tiles = task.tiles.to_vec();
        let path = search(task, tree, length, simd).unwrap();
        task.puzzle.play(&mut tiles, &path);
        assert!(task.puzzle.is_goal(&tiles) && path.len() == length);
    }
}

/// The tiles of `order` in groups of `size`.
fn partition(shape: Shape, home: Tile, order: &[usize], size: usize) -> Partition {
    let is_a_tile = |tile: &&usize| **tile < shape.cells() && **tile != usize::from(home);
    let bits: Vec<u32> = order.iter().filter(is_a_tile).map(|it| 1 << it).collect();
    let pattern = |bits: &[u32]| Pattern {
        shape,
        home,
        tiles: bits.iter().sum(),
    };
    bits.chunks(size).map(pattern).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    /// The sizes of the groups reach every packing of a track.
    #[test]
    fn any_partitions_prove_the_length_from_either_end_and_for_every_home(
        (rows, cols, size) in select(&[(2, 2, 2), (3, 2, 5), (3, 3, 3), (3, 3, 7), (5, 2, 9), (4, 3, 4), (4, 4, 3), (6, 3, 3), (5, 5, 3)][..]),
        orders in prop::collection::vec(Just(Vec::from_iter(0..25)).prop_shuffle(), 1..=4),
        walk in (any::<u64>(), 0..30usize),
    ) {
        let shape = Shape::new(rows, cols).unwrap();
        for home in 0..shape.cells() {
            with_task(shape, home, walk, |task| {
                for end in [false, true].map(|is_backwards| End::of(task, is_backwards)) {
                    let split = |order: &Vec<usize>| partition(shape, end.home, order, size);
                    let partitions: Vec<Partition> = orders.iter().map(split).collect();
                    let tree = tree(task, end, &partitions);
                    assert_proves_the_length(task, &tree);
                }
            });
        }
    }
}

#[test]
fn a_chosen_tree_proves_the_length() {
    let shape = Shape::new(4, 4).unwrap();
    let pool = Pool::new(shape, 5);
    let mut ends = [0; 2];
    for home in 0..shape.cells() {
        with_task(shape, home, (home as u64, 40), |task| {
            let bands = partition(shape, home as Tile, &Vec::from_iter(0..16), 5);
            let like = tree(task, End::of(task, false), &[bands]).kernel;
            let chooser = Chooser {
                pool: &pool,
                tables: TableSet::MAX,
                like: &like,
                simd: Simd::Avx512,
                bound: shortest_length(task) as u32,
                effort: 30,
            };
            if let Some(chosen) = chooser.choose(task).unwrap() {
                ends[usize::from(chosen.choice.is_backwards)] += 1;
                assert_proves_the_length(task, &chosen.tree);
            }
        });
    }
    assert!(!ends.contains(&0), "both ends must be tried: {ends:?}");
}

#[test]
fn a_sample_predicts_the_size_of_an_iteration() {
    let shape = Shape::new(4, 4).unwrap();
    for seed in 0..6 {
        with_task(shape, 0, (seed, 10_000), |task| {
            let bands = partition(shape, 0, &Vec::from_iter(0..16), 4);
            let tree = tree(task, End::of(task, false), &[bands]);
            let parity = task.puzzle.path_parity(task.tiles).unwrap() as usize;
            let sample = |task: &mut Task<'_>, bound, width| {
                let sample = Sample::of(&tree, bound as u32, width, Simd::Avx512, &mut task.meter);
                sample.unwrap().nodes
            };
            for bound in (30 + parity..).step_by(2) {
                let before = task.meter.counts.expanded;
                let is_solved = search(task, &tree, bound, Simd::Avx512).is_some();
                let real = (task.meter.counts.expanded - before) as f64;
                if is_solved || real > 1e6 {
                    break;
                }
                // A sample that thins nothing out is the tree.
                assert!(real > 20_000.0 || sample(task, bound, 20_000) == real);
                let predicted = sample(task, bound, 300);
                assert!((real - predicted).abs() <= 0.4 * real, "{real} {predicted}");
            }
        });
    }
}

/// Cancels the search at the first report past the middle of an iteration, and keeps its checkpoint.
#[derive(Debug, Default)]
struct Interruption {
    token: CancelToken,
    saved: Mutex<Option<Checkpoint>>,
    least_bound: u32,
}

impl Observer for Interruption {
    fn iterating(&self, bound: u32, _: Option<usize>, done: f64, _: std::time::Duration) {
        if bound >= self.least_bound && done > 0.5 {
            self.token.cancel();
        }
    }
}

impl Checkpoints for Interruption {
    fn load(&self, _: u64) -> Option<Checkpoint> {
        lock(&self.saved).clone()
    }

    fn save(&self, _: u64, checkpoint: &Checkpoint) {
        *lock(&self.saved) = Some(checkpoint.clone());
    }
}

#[test]
fn a_24_puzzle_that_is_resumed_in_a_chosen_tree_has_the_unbroken_outcome() {
    // Its last failed iteration, with the bound 74, is just large enough for a choice.
    let board: Board = "1 13 7 3 9/21 5 2 8 6/22 19 10 18 4/20 15 24 0 11/12 16 14 17 23"
        .parse()
        .unwrap();
    let builder = || {
        Solver::builder()
            .cache_dir(CACHE)
            .goal(Goal::First)
            .optimal(true)
    };
    let solve = |solver: Solver, checkpoints: &Arc<Interruption>| {
        solver.keep_checkpoints(Some(checkpoints.clone()));
        let outcome = solver.solve(&board, &mut Workspace::new()).unwrap();
        let counts = (
            outcome.nodes_expanded(),
            outcome.nodes_generated(),
            outcome.iterations(),
        );
        (outcome.status(), outcome.moves().map(<[_]>::to_vec), counts)
    };
    // One store lists the cache once, whatever other tests build meanwhile.
    let resumed = |earlier: &Arc<Interruption>| {
        solve(builder().build_on(Arc::clone(&STORE)).unwrap(), earlier)
    };
    let unbroken = resumed(&Arc::default());
    assert_eq!(unbroken.1.as_ref().map(Vec::len), Some(76));

    let stop = Arc::new(Interruption {
        least_bound: 74,
        ..Interruption::default()
    });
    let stopped = builder()
        .threads(1)
        .cancel_token(stop.token.clone())
        .observer(stop.clone());
    assert_eq!(solve(stopped.build().unwrap(), &stop).0, Status::Limit);
    let saved = stop.load(0).unwrap();
    assert!(
        saved.choice.is_some() && saved.finished.count > 0,
        "{saved:?}"
    );
    assert_eq!(resumed(&stop), unbroken);

    // Subtrees that another release has cut are searched again.
    let mut foreign = saved;
    foreign.finished.fingerprint ^= 1;
    foreign.finished.expanded = 0;
    stop.save(0, &foreign);
    assert_eq!(resumed(&stop), unbroken);
}
