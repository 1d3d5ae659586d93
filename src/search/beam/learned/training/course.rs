//! The boards that each guide learns from.

use crate::{
    board::{Board, Goal, Move, Puzzle, Shape, Symmetry, Tile},
    generate::Generator,
};

/// Tests and benchmarks use small seeds, and so never meet a board of the training.
const FIRST_SEED: u64 = 1 << 32;

pub struct Course {
    pub longest: usize,
    /// Each is solved from both ends.
    pub boards: usize,
    /// The beam widens up to this as the guide gets better, since the guide is meant for wide ones.
    pub last_width: usize,
    /// Of every ten boards, so many are random walks.
    walks: u64,
    /// Rows and columns, taken in turn.
    shapes: &'static [(usize, usize)],
}

#[rustfmt::skip]
pub const COURSES: [Course; 4] = [
    Course { longest: 5, boards: 24_000, last_width: 1500, walks: 3, shapes: &[
        (5, 5), (5, 5), (5, 5), (5, 4), (5, 5), (5, 5), (5, 5), (5, 5), (5, 5), (5, 5), (4, 4),
    ] },
    Course { longest: 6, boards: 16_000, last_width: 1500, walks: 5, shapes: &[
        (6, 6), (6, 6), (6, 5), (6, 6), (6, 6), (6, 4), (6, 6), (6, 6), (6, 3),
    ] },
    Course { longest: 7, boards: 12_000, last_width: 1500, walks: 5, shapes: &[
        (7, 7), (7, 7), (7, 5), (7, 7), (7, 7), (7, 4), (7, 7), (7, 7), (7, 6), (7, 7), (7, 7), (7, 3),
    ] },
    Course { longest: 12, boards: 4_000, last_width: 600, walks: 1, shapes: &[
        (10, 10), (12, 4), (8, 8), (9, 6), (12, 12), (8, 4), (10, 10), (12, 7), (9, 9), (11, 3),
    ] },
];

impl Course {
    /// Board `number`, whose blank belongs in the first cell.
    pub fn board(&self, number: usize) -> (Puzzle, Vec<Tile>) {
        // A beam that gets lost teaches nothing, so the larger boards come in by degrees.
        let longest = 6 + number / 40;
        let (rows, cols) = self.shapes[number % self.shapes.len()];
        let shape = Shape::new(rows.min(longest), cols.min(longest)).unwrap();
        let (puzzle, seed) = (Puzzle::new(shape, 0, Move::ALL), FIRST_SEED + number as u64);
        let mut random = Generator::new(shape, &Goal::First, seed).unwrap();
        let doublings = random.below(5);
        let board = match random.below(10) {
            // A walk is disordered all over and only a little, as no board on a uniform one's path is.
            kind if kind < self.walks => random.walk(shape.cells() << (3 + doublings)),
            // A turned board is far from the goal and yet in good order, as no uniform one is.
            9 => {
                let turned = Goal::Board(turned(&puzzle, &mut random));
                let mut walks = Generator::new(shape, &turned, seed).unwrap();
                walks.walk(shape.cells() << doublings >> 2)
            }
            _ => random.solvable(),
        };
        (puzzle, board.tiles().to_vec())
    }
}

/// The goal under any of its reflections and rotations, with two tiles swapped if parity asks for it.
fn turned(puzzle: &Puzzle, random: &mut Generator) -> Board {
    let shape = puzzle.shape;
    let turns: Vec<Symmetry> = Symmetry::of(shape).skip(1).collect();
    let turn = turns[random.below(turns.len() as u64) as usize];
    let mut tiles: Vec<Tile> = (0..shape.cells())
        .map(|cell| turn.cell(shape, cell) as Tile)
        .collect();
    if !puzzle.is_solvable(&tiles) {
        // The blank is in a corner, so it is in neither cell.
        tiles.swap(1, shape.cols());
    }
    Board::new(shape, tiles).unwrap()
}
