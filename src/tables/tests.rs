//! The tables against plain breadth-first search.

use std::collections::{HashMap, VecDeque};

use super::{Automaton, Pattern, PatternState, Pool, TableSet};
use crate::{
    Solver,
    board::{Move, Puzzle, Shape, Slide, Tile},
};

/// Stands for any tile outside the pattern.
const OTHER: Tile = 31;

/// The fewest moves of the pattern's own tiles from each arrangement of them and the blank.
fn plain_distances(puzzle: &Puzzle, pattern: Pattern) -> HashMap<Vec<Tile>, u8> {
    let shown = |tile: Tile| {
        if tile == puzzle.home || pattern.contains(tile.into()) {
            tile
        } else {
            OTHER
        }
    };
    let (mut found, mut queue) = (
        HashMap::new(),
        VecDeque::from([(puzzle.goal().into_iter().map(shown).collect::<Vec<_>>(), 0)]),
    );
    while let Some((tiles, distance)) = queue.pop_front() {
        if found.contains_key(&tiles) {
            continue;
        }
        let blank = puzzle.blank(&tiles);
        for (_, cell) in puzzle.exits(blank) {
            let mut child = tiles.clone();
            child.swap(blank, cell);
            if tiles[cell] == OTHER {
                queue.push_front((child, distance))
            } else {
                queue.push_back((child, distance + 1))
            }
        }
        found.insert(tiles, distance);
    }
    found
}

#[test]
fn every_entry_and_every_step_is_right_wherever_the_blank_belongs() {
    let folder = tempfile::tempdir().unwrap();
    let store = Solver::builder().cache_dir(folder.path()).store();
    for (rows, cols, tiles) in [
        (3, 3, 0b1110_1100),
        (5, 2, 0b11_1101_0000),
        (4, 3, 0b1001_0110_0000),
        (4, 4, 0x8840),
        (5, 5, 0x100_0200),
    ] {
        let shape = Shape::new(rows, cols).unwrap();
        for home in [0, 1, cols as Tile + 1] {
            let (puzzle, pattern) = (
                Puzzle::new(shape, home, Move::ALL),
                Pattern { shape, home, tiles },
            );
            let (table, plain) = (
                store.patterns(&[pattern]).unwrap().remove(0),
                plain_distances(&puzzle, pattern),
            );
            for (tiles, &distance) in &plain {
                let blank = puzzle.blank(tiles);
                let slot: PatternState = table.locate(tiles, blank);
                assert_eq!(slot.value(), distance, "{pattern:?} at {tiles:?}");
                for (_, cell) in puzzle
                    .exits(blank)
                    .filter(|&(_, cell)| tiles[cell] != OTHER)
                {
                    let mut child = tiles.clone();
                    child.swap(blank, cell);
                    assert_eq!(
                        table
                            .step(
                                slot,
                                Slide {
                                    tile: tiles[cell],
                                    from: cell,
                                    to: blank
                                },
                                |cell| tiles[cell]
                            )
                            .value(),
                        plain[&child]
                    );
                }
            }
        }
    }
}

/// The least depth at which an automaton lets a search meet each board, and the number of paths.
fn reached(
    puzzle: &Puzzle,
    automaton: &Automaton,
    depth: usize,
) -> (HashMap<Vec<Tile>, usize>, usize) {
    let (mut found, mut paths) = (HashMap::new(), 0);
    let mut layer = vec![(puzzle.goal(), u32::from(puzzle.home))];
    for depth in 0..=depth {
        paths += layer.len();
        layer
            .iter()
            .for_each(|(tiles, _)| _ = found.entry(tiles.clone()).or_insert(depth));
        let children = |(tiles, state): &(Vec<Tile>, u32)| {
            let child = |exit: &super::automaton::Exit| {
                let mut child = tiles.clone();
                puzzle.play(&mut child, &[exit.step]);
                (child, exit.state)
            };
            automaton
                .exits(*state)
                .all()
                .iter()
                .map(child)
                .collect::<Vec<_>>()
        };
        layer = layer.iter().flat_map(children).collect();
    }
    (found, paths)
}

#[test]
fn an_automaton_prunes_paths_but_no_board_and_survives_the_cache() {
    for (rows, cols, home, depth) in [(3, 3, 4, 17), (5, 2, 3, 22), (4, 3, 1, 16), (4, 4, 5, 14)] {
        let shape = Shape::new(rows, cols).unwrap();
        let puzzle = Puzzle::new(shape, home, Move::ALL);
        let automaton = Automaton::decode(
            shape,
            &Automaton::learn(shape, |_| Ok(())).unwrap().encode(),
        )
        .unwrap();
        let (pruned, plain) = (
            reached(&puzzle, &automaton, depth),
            reached(&puzzle, &Automaton::without_reversals(&puzzle), depth),
        );
        assert!(pruned.0 == plain.0 && pruned.1 < plain.1, "{shape}");
    }
}

#[test]
fn each_partition_of_the_pool_holds_every_tile_once() {
    let pool = Pool::for_shape(Shape::new(5, 5).unwrap()).unwrap();
    for home in 0..25 {
        assert!(!pool.candidates(home).is_empty());
        for candidate in pool.candidates(home) {
            let groups = &candidate.partition;
            assert!(groups.iter().all(|it| it.len() == 6 && it.home == home));
            let tiles = groups.iter().fold(1 << home, |all, it| all | it.tiles);
            assert_eq!((groups.len(), tiles), (4, (1 << 25) - 1));
            let is_needed = |table| groups.iter().any(|it| it.canonical() == table);
            assert_eq!(candidate.tables, pool.tables_where(is_needed));
        }
    }
}

#[test]
fn a_few_earned_tables_complete_a_partition_for_each_end() {
    let pool = Pool::for_shape(Shape::new(5, 5).unwrap()).unwrap();
    assert_eq!(pool.extend(0, &[7, 0], TableSet::MAX, 0), 0);
    for home in 0..25 {
        let held = pool.extend(0, &[home, 0], TableSet::MAX, 8);
        let has_one = |home| {
            pool.candidates(home)
                .iter()
                .any(|it| it.tables & !held == 0)
        };
        assert!(held.count_ones() <= 8 && has_one(home) && has_one(0));
    }
}
