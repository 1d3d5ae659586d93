//! Visited boards of more than 9 cells, in a hash table.

use std::{collections::hash_map::Entry, hash::Hash};

use rustc_hash::FxHashMap;

use super::{Mark, Visited};
use crate::board::{Puzzle, Slide, Tile};

/// A board in as few bytes as its size allows.
pub(in crate::search) trait Packed: Clone + Default + Eq + Hash {
    fn pack(tiles: &[Tile]) -> Self;
    fn tile(&self, cell: usize) -> Tile;
    fn slid(&self, slide: Slide, home: Tile) -> Self;
    fn heap_bytes(_cells: usize) -> usize {
        0
    }
}

macro_rules! packed_in_a_word {
    ($word:ty, $bits:expr) => {
        impl Packed for $word {
            fn pack(tiles: &[Tile]) -> Self {
                tiles
                    .iter()
                    .rev()
                    .fold(0, |word, &tile| word << $bits | Self::from(tile))
            }

            fn tile(&self, cell: usize) -> Tile {
                (self >> ($bits * cell)) as Tile & ((1 << $bits) - 1)
            }

            fn slid(&self, slide: Slide, home: Tile) -> Self {
                let swap = Self::from(slide.tile ^ home);
                self ^ swap << ($bits * slide.from) ^ swap << ($bits * slide.to)
            }
        }
    };
}

packed_in_a_word!(u64, 4);
packed_in_a_word!(u128, 5);

impl Packed for Box<[Tile]> {
    fn pack(tiles: &[Tile]) -> Self {
        tiles.into()
    }

    fn tile(&self, cell: usize) -> Tile {
        self[cell]
    }

    fn slid(&self, slide: Slide, _: Tile) -> Self {
        let mut tiles = self.clone();
        tiles.swap(slide.from, slide.to);
        tiles
    }

    /// One copy in the table and one in the queue, each with the allocator's header.
    fn heap_bytes(cells: usize) -> usize {
        2 * (cells * size_of::<Tile>() + 32)
    }
}

#[derive(Default)]
pub(super) struct Hashed<K> {
    marks: FxHashMap<K, Mark>,
    heap_bytes: usize,
}

impl<K: Packed> Visited for Hashed<K> {
    type Key = K;
    const IS_FIXED: bool = false;

    fn begin(&mut self, puzzle: &Puzzle) {
        self.marks.clear();
        self.heap_bytes = K::heap_bytes(puzzle.cells());
    }

    fn key(&self, _: &Puzzle, tiles: &[Tile]) -> K {
        K::pack(tiles)
    }

    fn tile(key: &K, cell: usize) -> Tile {
        key.tile(cell)
    }

    fn child(&self, key: &K, slide: Slide, home: Tile) -> K {
        key.slid(slide, home)
    }

    fn get(&self, key: &K) -> Option<Mark> {
        self.marks.get(key).copied()
    }

    fn improve(&mut self, key: &K, mark: Mark) -> bool {
        match self.marks.entry(key.clone()) {
            Entry::Occupied(old) if old.get().depth() <= mark.depth() => false,
            entry => {
                entry.insert_entry(mark);
                true
            }
        }
    }

    fn bytes(&self) -> u64 {
        let (len, capacity) = (self.marks.len(), self.marks.capacity());
        let table = capacity / 7 * 8 * (size_of::<(K, Mark)>() + 1);
        // While the table doubles, the old and the new one both exist.
        let tables = if len + 4 > capacity { 3 * table } else { table };
        (tables + len * self.heap_bytes) as u64
    }
}
