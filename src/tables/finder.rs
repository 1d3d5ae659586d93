//! Finds the blocks of boards in an inner loop, for tables of several sizes at once.
//!
//! It works as [`Blocks`] does, on entries of half the length. They compete with the tables for the
//! processor's cache, and every search reads them all the time. Two free cells side by side are in
//! one region, so an entry needs only a number for each domino of a covering:
//!
//! ```text
//! 0 0 1        bit  0        the parity of the set's dark squares
//! 2 2 1        bits 1..26    the set's first block
//! 3 3 4             26..29   what to add to it for a blank in domino 1, and so on
//! ```

use super::{
    PatternTable,
    blocks::{Blocks, Grid},
};
use crate::system::{AlignedVec, Words, aligned, lanes::Lanes};

const REGIONS_SHIFT: u32 = 26;
const REGION_BITS: u32 = 3;

pub(crate) struct BlockFinder {
    /// The numbers of tiles that the tables have. A *size* is a place in this list.
    sizes: Vec<usize>,
    cells: u32,
    /// The parts of an entry's index: by the low half of its set, and by its size and high half.
    pub low: AlignedVec<u32>,
    pub high: AlignedVec<u32>,
    pub entries: Words,
    /// A byte for each cell: the lowest bit of its domino's number.
    shifts: [u32; 8],
}

impl BlockFinder {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.low[..]) + size_of_val(&self.high[..]) + size_of_val(&self.entries[..])
    }

    /// For tables of these sizes. `None` if an entry cannot hold their blocks.
    pub fn new(tables: &[&PatternTable]) -> Option<Self> {
        let shape = tables[0].pattern.shape;
        let mut all: Vec<&Blocks> = tables.iter().map(|table| table.blocks()).collect();
        all.sort_by_key(|blocks| blocks.tiles());
        all.dedup_by_key(|blocks| blocks.tiles());
        let fits = |blocks: &&Blocks| {
            2 * blocks.count() < 1 << REGIONS_SHIFT && blocks.most_regions() <= 1 << REGION_BITS
        };
        all.iter().all(fits).then_some(())?;

        // The dominoes wind through the rows, there and back. The first is always in the first
        // region, so it gets the two spare bits at the top.
        let shifts: [u8; 32] = std::array::from_fn(|cell| {
            let (row, col) = shape.place(cell % shape.cells());
            match (row * shape.cols() + [col, shape.cols() - 1 - col][row % 2]) as u32 / 2 {
                0 => 62,
                domino => (REGIONS_SHIFT + REGION_BITS * (domino - 1)) as u8,
            }
        });
        let mut entries = Words::zeroed(all.iter().map(|it| it.sets()).sum()).ok()?;
        let (grid, mut high, mut start) = (Grid::new(shape), Vec::new(), 0);
        for blocks in &all {
            high.extend(blocks.high_ranks().iter().map(|rank| start as u32 + rank));
            for (entry, (set, regions)) in entries[start..].iter_mut().zip(blocks.by_rank()) {
                *entry = 2 * regions.first_block() as u64 + u64::from(grid.parity(set));
                for (cell, number) in regions.beyond_the_first() {
                    *entry |= u64::from(number) << shifts[cell as usize];
                }
            }
            start += blocks.sets();
        }
        Some(Self {
            sizes: all.iter().map(|blocks| blocks.tiles()).collect(),
            cells: shape.cells() as u32,
            low: aligned(all[0].low_ranks().iter().copied()),
            high: aligned(high),
            entries,
            shifts: bytemuck::cast::<_, [u32; 8]>(shifts).map(u32::from_le),
        })
    }

    /// The number of tiles, by size.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// What [`Self::halves`] wants added to a set of cells of this size.
    pub fn tag(&self, size: usize) -> u32 {
        (size as u32) << self.cells
    }

    /// The indexes of each tagged set in `low` and in `high`.
    #[inline(always)]
    pub fn halves<L: Lanes>(&self, l: L, set: L::Vector) -> [L::Vector; 2] {
        let half = self.cells / 2;
        [set & l.splat((1 << half) - 1), set >> l.splat(half)]
    }

    /// From the halves of an entry: twice the number of the block that has the blank in this cell,
    /// plus the parity of its dark squares.
    #[inline(always)]
    pub fn block<L: Lanes>(
        &self,
        l: L,
        [low, high]: [L::Vector; 2],
        blank: L::Vector,
    ) -> L::Vector {
        let byte = (blank & l.splat(3)) << l.splat(3);
        let shift = l.select(&self.shifts, blank >> l.splat(2)) >> byte & l.splat(63);
        let half = low ^ (low ^ high) & l.less(l.splat(31), shift);
        let region = half >> (shift & l.splat(31)) & l.splat((1 << REGION_BITS) - 1);
        (low & l.splat((1 << REGIONS_SHIFT) - 1)) + region + region
    }
}
