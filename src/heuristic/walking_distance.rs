//! Takahashi's walking distance: the vertical moves needed if a tile may slide into the blank
//! from anywhere in the next row, plus the same for columns.
//!
//! All that matters for the rows is how many tiles of each goal row stand in each row. Those
//! censuses are few, so breadth-first search lists them all, with where each move leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Context, Estimator, Parent};
use crate::{
    board::{Puzzle, Slide, Tile},
    system::Lease,
};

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
    memory: Lease,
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
    pub fn new(Context { puzzle, store, .. }: &Context<'_>) -> Result<Self, String> {
        if puzzle.cells() > 16 || puzzle.shape.rows().max(puzzle.shape.cols()) > MAX_LINES {
            return Err(format!(
                "walking-distance serves up to 16 cells and {MAX_LINES} to a side; use pdb or linear-conflict"
            ));
        }
        let axis = |axis| {
            Axis::new(puzzle, axis, store.budget.lease())
                .ok_or_else(|| store.budget.refusal("the tables of walking-distance"))
        };
        Ok(Self {
            puzzle: Arc::clone(puzzle),
            axes: [axis(0)?, axis(1)?],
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
    /// `None` if the budget has no room.
    fn new(puzzle: &Puzzle, axis: usize, memory: Lease) -> Option<Self> {
        let lines = [puzzle.shape.rows(), puzzle.shape.cols()][axis];
        let goal = census(puzzle, axis, &puzzle.goal());
        let mut this = Self {
            numbers: FxHashMap::from_iter([(goal, 0)]),
            distances: vec![0],
            next: Vec::new(),
            memory,
        };
        let mut states = vec![(goal, usize::from(puzzle.place(puzzle.home.into())[axis]))];
        while let Some(&(census, blank)) = states.get(this.next.len()) {
            let bytes = this.bytes() + size_of_val(&states[..]) as u64;
            if bytes > this.memory.bytes() && !this.memory.resize_unless_small(bytes + bytes / 16) {
                return None;
            }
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
        this.memory.resize(this.bytes());
        Some(this)
    }

    /// With what the next state's neighbours may add.
    fn bytes(&self) -> u64 {
        let capacity = self.numbers.capacity();
        let map = capacity / 7 * 8 * (size_of::<(Census, u32)>() + 1);
        // While the map doubles, the old and the new one both exist.
        let may_double = self.numbers.len() + 2 * MAX_LINES > capacity;
        let maps = if may_double { 3 * map } else { map };
        (maps + size_of_val(&self.next[..]) + self.distances.len()) as u64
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
