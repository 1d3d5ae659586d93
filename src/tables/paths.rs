//! The first shortest path of every board of up to 9 cells, in one word each.

use crate::{
    board::{Move, Puzzle, Tile},
    rank::factorial,
    system::cpu,
};

/// How many moves an entry holds. The few longer paths go on in the entry of the board they reach.
const STORED_MOVES: usize = 28;
const UNSOLVABLE: u64 = u64::MAX;

/// An entry for each Cantor rank, with the distance in its top byte and the moves below, the first one lowest.
#[derive(Debug)]
pub(crate) struct PathTable {
    entries: Vec<u64>,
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
        let mut entries = vec![UNSOLVABLE; factorial(puzzle.cells()) as usize];
        let preference = |step: Move| puzzle.order.iter().position(|&other| other == step);
        entries[0] = 0;
        let goal: [Tile; Self::MAX_CELLS] = std::array::from_fn(|cell| cell as Tile);
        let mut layer = vec![(goal, usize::from(puzzle.home), 0)];
        for distance in 1u64.. {
            let mut next = Vec::new();
            for (tiles, blank, nearer) in layer {
                for (step, cell) in puzzle.exits(blank) {
                    let mut child = tiles;
                    child.swap(blank, cell);
                    let (at, first) = (Self::rank(&child[..puzzle.cells()], |tile| tile), step.opposite());
                    let moves = (entries[nearer] << 2 | first as u64) & ((1 << (2 * STORED_MOVES)) - 1);
                    let entry = &mut entries[at];
                    if *entry == UNSOLVABLE {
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
        Self { entries }
    }

    /// The Cantor rank of the tiles under their new names.
    #[inline(always)]
    pub fn rank(tiles: &[Tile], rename: impl Fn(Tile) -> Tile) -> usize {
        let rank = |tiles: &[Tile]| {
            // Nibble t counts the tiles smaller than t that are still to come.
            let (mut smaller, mut rank) = (0x8_7654_3210u64, 0);
            for (cell, &tile) in tiles[..tiles.len() - 1].iter().enumerate() {
                let shift = 4 * u32::from(rename(tile) % 16);
                rank = rank * (tiles.len() - cell) + (smaller >> shift & 15) as usize;
                smaller = smaller.wrapping_sub(0x1_1111_1110 << shift);
            }
            rank
        };
        // The fixed length lets the compiler unroll the 8-puzzle's case.
        if tiles.len() == 9 { rank(&tiles[..9]) } else { rank(tiles) }
    }

    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        cpu::prefetch(&self.entries, rank);
    }

    /// Appends the path of the board with this rank. Returns false for an unsolvable one.
    #[inline(always)]
    pub fn path(&self, puzzle: &Puzzle, rank: usize, moves: &mut Vec<Move>) -> bool {
        if self.entries[rank] == UNSOLVABLE {
            return false;
        }
        let ([packed @ .., distance], start) = (self.entries[rank].to_le_bytes(), moves.len());
        let mut unpacked = [[Move::Up; 4]; STORED_MOVES / 4];
        unpacked.iter_mut().zip(packed).for_each(|(four, byte)| *four = UNPACKED[usize::from(byte)]);
        moves.extend_from_slice(unpacked.as_flattened());
        moves.truncate(start + usize::from(distance));
        usize::from(distance) <= STORED_MOVES || self.path_after(puzzle, rank, start, moves)
    }

    #[cold]
    fn path_after(&self, puzzle: &Puzzle, rank: usize, start: usize, moves: &mut Vec<Move>) -> bool {
        let mut unused = puzzle.goal();
        let digit = |after: usize| rank / factorial(after) as usize % (after + 1);
        let mut reached: Vec<Tile> = (0..puzzle.cells()).rev().map(|after| unused.remove(digit(after))).collect();
        puzzle.play(&mut reached, &moves[start..]);
        self.path(puzzle, Self::rank(&reached, |tile| tile), moves)
    }
}
