//! Knows the boards that a beam has held lately, by their hashes.

use super::layer::Packed;
use crate::board::{Puzzle, Tile};

/// A board's hash is the sum over its tiles of the tile's key times its cell's, so a move changes
/// it by one product. `N` is a power of two, and no less than the number of cells.
pub(super) struct Keys<const N: usize> {
    tiles: Box<[u64; N]>,
    cells: Box<[u64; N]>,
}

impl<const N: usize> Keys<N> {
    pub fn new() -> Self {
        let key = |index: usize| xxhash_rust::xxh3::xxh3_64(&(index as u64).to_le_bytes());
        Self {
            tiles: Box::new(std::array::from_fn(|tile| key(2 * tile))),
            cells: Box::new(std::array::from_fn(|cell| key(2 * cell + 1))),
        }
    }

    pub fn hash(&self, puzzle: &Puzzle, tiles: &[Tile]) -> u64 {
        let share = |(tile, cell): (usize, usize)| self.tiles[tile].wrapping_mul(self.cells[cell]);
        puzzle.placed(tiles).map(share).fold(0, u64::wrapping_add)
    }

    /// What a move between two cells does to a hash, given the tile that makes it.
    #[inline(always)]
    pub fn slide<T: Packed>(&self, from: usize, to: usize) -> impl Fn(u64, T) -> u64 {
        let (keys, way) = (&*self.tiles, self.cells[to].wrapping_sub(self.cells[from]));
        move |hash, tile| hash.wrapping_add(keys[tile.into() % N].wrapping_mul(way))
    }
}

/// Sets a flag to 1 for each board that was seen before, and else to 0. No two of `hashes` are of
/// the same board. Forgetting one costs only a little width, so a fingerprint simply replaces another.
#[inline(never)]
pub(super) fn mark(hashes: &[u64], seen: &mut [u16], flags: &mut [i32]) {
    let slots = seen.len() as u64;
    let slot = |hash: u64| (((hash >> 32) * slots) >> 32) as usize;
    let fingerprint = |hash: u64| (hash >> 16) as u16;
    for (&hash, flag) in hashes.iter().zip(flags) {
        *flag = (seen[slot(hash)] == fingerprint(hash)).into();
    }
    // Reading four at once keeps each store from holding up the next.
    let (fours, rest) = hashes.as_chunks::<4>();
    let mut store = |hash| seen[slot(hash)] = fingerprint(hash);
    fours
        .iter()
        .for_each(|&four| four.into_iter().for_each(&mut store));
    rest.iter().copied().for_each(store);
}
