//! Takahashi's walking distance: the vertical moves needed if a tile may slide into the blank
//! from anywhere in the next row, plus the same for columns.
//!
//! All that matters for the rows is how many tiles of each goal row stand in each row. Those
//! censuses are few, so breadth-first search lists them all, with where each move leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Estimator, Parent};
use crate::board::{Puzzle, Slide, Tile};

const MAX_LINES: usize = 6;

/// For each line and goal line, a count in 3 bits.
type Census = u128;

pub(super) struct WalkingDistance {
    puzzle: Arc<Puzzle>,
    /// Rows, then columns. The memo has a state for each.
    axes: [Axis; 2],
}

struct Axis {
    numbers: FxHashMap<Census, u32>,
    distances: Vec<u8>,
    /// By state, whether the tile comes from the later line, and the tile's goal line.
    next: Vec<[[u32; MAX_LINES]; 2]>,
}

fn one(line: usize, goal_line: usize) -> Census {
    1 << (3 * (line * MAX_LINES + goal_line))
}

fn census(puzzle: &Puzzle, axis: usize, tiles: &[Tile]) -> Census {
    let line = |cell| usize::from(puzzle.place(cell)[axis]);
    puzzle
        .placed(tiles)
        .map(|(tile, cell)| one(line(cell), line(tile)))
        .sum()
}

impl WalkingDistance {
    /// On 5x5 there would be 65 million censuses.
    pub fn new(puzzle: &Arc<Puzzle>) -> Result<Self, String> {
        if puzzle.cells() > 16 || puzzle.shape.rows().max(puzzle.shape.cols()) > MAX_LINES {
            return Err(format!(
                "walking-distance serves up to 16 cells and {MAX_LINES} to a side; use pdb or linear-conflict"
            ));
        }
        Ok(Self {
            puzzle: Arc::clone(puzzle),
            axes: [0, 1].map(|axis| Axis::new(puzzle, axis)),
        })
    }

    fn value(&self, states: &[u64]) -> u32 {
        self.axes
            .iter()
            .zip(states)
            .map(|(axis, &state)| u32::from(axis.distances[state as usize]))
            .sum()
    }
}

impl Axis {
    fn new(puzzle: &Puzzle, axis: usize) -> Self {
        let lines = [puzzle.shape.rows(), puzzle.shape.cols()][axis];
        let goal = census(puzzle, axis, &puzzle.goal());
        let mut this = Self {
            numbers: FxHashMap::from_iter([(goal, 0)]),
            distances: vec![0],
            next: Vec::new(),
        };
        let mut states = vec![(goal, usize::from(puzzle.place(puzzle.home.into())[axis]))];
        while let Some(&(census, blank)) = states.get(this.next.len()) {
            let (distance, mut next) = (this.distances[this.next.len()], [[0; MAX_LINES]; 2]);
            for from in [blank.wrapping_sub(1), blank + 1]
                .into_iter()
                .filter(|&line| line < lines)
            {
                for goal_line in
                    (0..lines).filter(|&goal_line| census & (7 * one(from, goal_line)) != 0)
                {
                    let moved = census - one(from, goal_line) + one(blank, goal_line);
                    next[usize::from(from > blank)][goal_line] =
                        *this.numbers.entry(moved).or_insert_with(|| {
                            states.push((moved, from));
                            this.distances.push(distance + 1);
                            states.len() as u32 - 1
                        });
                }
            }
            this.next.push(next);
        }
        this
    }
}

impl Estimator for WalkingDistance {
    fn memo_words(&self) -> usize {
        2
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        for (index, axis) in self.axes.iter().enumerate() {
            memo[index] = axis.numbers[&census(&self.puzzle, index, tiles)].into();
        }
        self.value(memo)
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let axis = usize::from(slide.from.abs_diff(slide.to) == 1);
        let goal_line = usize::from(self.puzzle.place(slide.tile.into())[axis]);
        memo[1 - axis] = parent.memo[1 - axis];
        memo[axis] = self.axes[axis].next[parent.memo[axis] as usize]
            [usize::from(slide.from > slide.to)][goal_line]
            .into();
        self.value(memo)
    }
}
