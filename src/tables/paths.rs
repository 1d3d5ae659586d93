//! The first shortest path of every board of up to 9 cells, in one word each.

use crate::{
    board::{Move, Puzzle, Tile},
    rank::factorial,
};

/// How many moves an entry holds. The few longer paths go on in the entry of the board they reach.
const STORED_MOVES: usize = 28;
const UNKNOWN: u64 = u64::MAX;

/// An entry has the distance in its top byte and the moves below, the first one lowest.
#[derive(Debug)]
pub(crate) struct PathTable {
    entries: Vec<u64>,
    /// Half the number of orders of the tiles.
    per_blank: usize,
}

/// The four moves of each byte.
const UNPACKED: [[Move; 4]; 256] = {
    let mut table = [[Move::Up; 4]; 256];
    let mut i = 0;
    while i < 1024 {
        table[i / 4][i % 4] = Move::from_bits((i as u64 / 4) >> (i % 4 * 2));
        i += 1;
    }
    table
};

impl PathTable {
    pub const MAX_CELLS: usize = 9;

    pub fn build(puzzle: &Puzzle) -> Self {
        let per_blank = factorial(puzzle.cells() - 1) as usize / 2;
        let mut this = Self { entries: vec![UNKNOWN; puzzle.cells() * per_blank], per_blank };
        let goal: [Tile; Self::MAX_CELLS] = std::array::from_fn(|cell| cell as Tile);
        let index = |this: &Self, tiles: &[Tile; Self::MAX_CELLS]| this.index(puzzle, &tiles[..puzzle.cells()]).0;
        let preference = |step: Move| puzzle.order.iter().position(|&other| other == step);
        let goal_index = index(&this, &goal);
        this.entries[goal_index] = 0;
        let mut layer = vec![(goal, usize::from(puzzle.home), goal_index)];
        for distance in 1u64.. {
            let mut next = Vec::new();
            for (tiles, blank, nearer) in layer {
                for (step, cell) in puzzle.exits(blank) {
                    let mut child = tiles;
                    child.swap(blank, cell);
                    let (at, first) = (index(&this, &child), step.opposite());
                    let moves = (this.entries[nearer] << 2 | first as u64) & ((1 << (2 * STORED_MOVES)) - 1);
                    let entry = &mut this.entries[at];
                    if *entry == UNKNOWN {
                        next.push((child, cell, at));
                    } else if *entry >> 56 != distance || preference(Move::from_bits(*entry)) < preference(first) {
                        continue;
                    }
                    *entry = distance << 56 | moves;
                }
            }
            if next.is_empty() {
                break;
            }
            layer = next;
        }
        this
    }

    /// A board's place among the solvable ones, and whether it is one of them.
    #[inline(always)]
    fn index(&self, puzzle: &Puzzle, tiles: &[Tile]) -> (usize, bool) {
        const HALF_WEIGHTS: [u64; PathTable::MAX_CELLS] = [0, 0, 1, 3, 12, 60, 360, 2520, 20160];
        // Nibble t counts the tiles so far that are larger than t.
        let (mut larger, mut half_order, mut inversions, mut blank) = (0u64, 0, 0, 0);
        let mut placed = 0;
        for (cell, &tile) in tiles.iter().enumerate() {
            let (shift, is_tile) = (4 * u32::from(tile % 16), u64::from(tile != puzzle.home));
            let digit = (larger >> shift & 15) * is_tile;
            // Parity fixes the digit of weight 1, so leaving it out halves the table.
            half_order += digit * HALF_WEIGHTS[placed.min(8)];
            inversions += digit;
            larger += (0x1111_1111_1111_1111 & ((1 << shift) - 1)) * is_tile;
            placed += is_tile as usize;
            blank += cell * (1 - is_tile as usize);
        }
        // A vertical move takes a tile past cols - 1 others.
        let rows_from_home = puzzle.place(blank)[0].abs_diff(puzzle.place(puzzle.home.into())[0]);
        let solvable = (inversions + u64::from(rows_from_home) * (puzzle.shape.cols() as u64 - 1)).is_multiple_of(2);
        (blank * self.per_blank + half_order as usize, solvable)
    }

    /// Appends the path. Returns false for an unsolvable board.
    #[inline]
    pub fn path(&self, puzzle: &Puzzle, tiles: &[Tile], moves: &mut Vec<Move>) -> bool {
        // The fixed length lets the compiler unroll the 8-puzzle's case.
        let (index, solvable) = match <&[Tile; 9]>::try_from(tiles) {
            Ok(nine) => self.index(puzzle, nine),
            Err(_) => self.index(puzzle, tiles),
        };
        if !solvable {
            return false;
        }
        let [packed @ .., distance] = self.entries[index].to_le_bytes();
        let start = moves.len();
        moves.extend_from_slice(packed.map(|byte| UNPACKED[usize::from(byte)]).as_flattened());
        moves.truncate(start + usize::from(distance));
        usize::from(distance) <= STORED_MOVES || self.path_after(puzzle, tiles, start, moves)
    }

    #[cold]
    fn path_after(&self, puzzle: &Puzzle, tiles: &[Tile], start: usize, moves: &mut Vec<Move>) -> bool {
        let mut reached = tiles.to_vec();
        puzzle.play(&mut reached, &moves[start..]);
        self.path(puzzle, &reached, moves)
    }
}
