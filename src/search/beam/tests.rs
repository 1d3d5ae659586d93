//! The beam's scores, which go move by move, against sums over whole boards.

use proptest::prelude::*;

use super::{
    choose::guide_for,
    ends::other_end,
    guide::{AROUND, Guide},
    layer::{Layer, NO_CHILD},
    network::{HIDDEN, SCALE},
    scorer::beside,
    search::{self, Effort},
};
use crate::{
    Generator, Goal, Move, Shape, Solver,
    board::{Puzzle, Tile},
    search::Meter,
};

/// All but the blank's own term.
pub(super) fn score(puzzle: &Puzzle, guide: &dyn Guide, stage: usize, tiles: &[Tile]) -> i32 {
    let (mut score, kinds) = (0, 1 + usize::from(guide.counts_corners()));
    for (tile, cell) in puzzle.placed(tiles) {
        score += guide.placement(stage, tile, cell);
        for (other, later) in puzzle.placed(tiles).filter(|&(_, later)| later > cell) {
            for &offset in AROUND[..kinds].as_flattened() {
                if beside(puzzle, cell, offset) == Some(later) {
                    score += i32::from(guide.adjacency(stage, offset, tile, other));
                }
            }
            let in_line = |axis: usize| {
                [tile, other, later].map(|it| puzzle.place(it)[axis])
                    == [puzzle.place(cell)[axis]; 3]
            };
            if in_line(0) || in_line(1) {
                score += i32::from(guide.conflict(stage, tile, other));
            }
        }
    }
    let Some(network) = guide.network(stage) else {
        return score;
    };
    let [thresholds, outputs] = network.last_layers[puzzle.blank(tiles)];
    let unit = |unit: usize| {
        let input = |(tile, cell): (usize, usize)| {
            i32::from(network.inputs[cell * tiles.len() + tile].0[unit])
        };
        let sum: i32 = puzzle.placed(tiles).map(input).sum();
        (sum + i32::from(thresholds.0[unit])).max(0) * i32::from(outputs.0[unit])
    };
    score + (0..HIDDEN).map(unit).sum::<i32>().div_euclid(SCALE)
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn a_child_has_the_score_of_its_board(rows in 2..8usize, cols in 2..7usize, width in 1..3000usize, seed: u64) {
        let shape = Shape::new(rows, cols).unwrap();
        let mut random = Generator::new(shape, &Goal::First, seed).unwrap();
        let (puzzle, start) = other_end(&Puzzle::new(shape, 0, Move::ALL), random.solvable().tiles());
        let (guide, store) = (&*guide_for(&puzzle, 0), Solver::builder().store());
        let check = |layer: &Layer<u8>, _| {
            let Some(index) = layer.indexes().nth(random.below(layer.len().max(1) as u64) as usize) else {
                return;
            };
            let board: Vec<Tile> = layer.board(index).iter().map(|&tile| tile.into()).collect();
            let group = &layer.groups[puzzle.blank(&board)];
            let mut ways_back = 0;
            for (step, _) in puzzle.exits(puzzle.blank(&board)) {
                let mut child = board.clone();
                puzzle.play(&mut child, &[step]);
                match layer.scores[group.children_by(step)][index - group.start] {
                    NO_CHILD => ways_back += 1,
                    found => assert_eq!(found, score(&puzzle, guide, layer.stage, &child)),
                }
            }
            assert_eq!(ways_back, 1);
        };
        let effort = Effort { guide, width, most_moves: usize::MAX };
        let mut meter = Meter::new(u64::MAX, None, &store);
        let found = search::watched(&puzzle, &start, &effort, &mut meter, &store, check);
        let mut end = start;
        puzzle.play(&mut end, &found.moves);
        prop_assert_eq!(found.ending.unwrap() == search::Ending::Goal, puzzle.is_goal(&end));
    }
}
