//! Numbers the blocks of a pattern table.
//!
//! A block is a set of cells that the pattern's tiles occupy, together with the connected region
//! of the other cells that holds the blank. Within a region the blank moves for free, so that is
//! all a table needs to know of it (the zero-aware tables of Clausecker and Reinefeld, 2019).
//!
//! Two tiles on a 3x2 board, in the cells 2 and 3, cut the free cells in two:
//!
//! ```text
//! 0 1     a a
//! 2 3     # #     one set of cells, {2, 3}; two blocks, a and b
//! 4 5     b b
//! ```
//!
//! The set's rank is C(2, 1) + C(3, 2) = 5. Entry 5 holds the number of block a, and for each cell
//! how many to add to it: 0 for the cells 0 and 1, and 1 for the cells 4 and 5.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex},
};

use crate::{
    board::Shape,
    system::{AlignedVec, aligned, lock},
};

/// A set of cells, one bit to each.
pub(crate) type CellSet = u32;

/// The cells of a set, lowest first.
pub(super) fn members(mut cells: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        cell
    })
}

#[derive(Debug)]
pub(crate) struct Blocks {
    shape: Shape,
    tiles: usize,
    /// A set's rank among those of its size is the sum of an entry for each half of its bits.
    low_ranks: AlignedVec<u32>,
    high_ranks: AlignedVec<u32>,
    half: u32,
    entries: AlignedVec<Regions>,
    /// Blocks whose tiles stand on an even number of dark squares come first. Every move leads
    /// from that kind to the other.
    even_count: usize,
    count: usize,
}

/// For one set of cells: each free cell's region in 4 bits, then from bit 100 the set's first block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Regions([u8; 16]);

impl Regions {
    #[inline(always)]
    pub fn block(&self, blank: usize) -> usize {
        let Self(bytes) = self;
        let first = u32::from_le_bytes([bytes[12], bytes[13], bytes[14], bytes[15]]) >> 4;
        first as usize + (usize::from(bytes[blank / 2 % 16]) >> (blank % 2 * 4) & 15)
    }
}

/// [`Blocks`] as plain slices, for inner loops.
#[derive(Clone, Copy)]
pub(super) struct BlockIndex<'a> {
    low_ranks: &'a [u32],
    high_ranks: &'a [u32],
    half: u32,
    entries: &'a [Regions],
}

impl Blocks {
    pub const MAX_CELLS: usize = 25;

    pub fn new(shape: Shape, tiles: usize) -> Self {
        let (cells, half) = (shape.cells(), shape.cells() as u32 / 2);
        let rank_part = |set: CellSet, below: usize| -> u32 {
            members(set)
                .zip(below + 1..)
                .map(|(cell, nth)| choose(cell, nth) as u32)
                .sum()
        };
        let high_rank = |high: CellSet| {
            rank_part(
                high << half,
                tiles.saturating_sub(high.count_ones() as usize),
            )
        };
        let mut this = Self {
            shape,
            tiles,
            low_ranks: aligned((0..1 << half).map(|low| rank_part(low, 0))),
            high_ranks: aligned((0..1 << (cells as u32 - half)).map(high_rank)),
            half,
            entries: aligned((0..choose(cells, tiles)).map(|_| Regions::default())),
            even_count: 0,
            count: 0,
        };
        let grid = Grid::new(shape);
        for parity in [0, 1] {
            this.even_count = this.count;
            for (rank, set) in this
                .sets()
                .enumerate()
                .filter(|&(_, set)| grid.parity(set) == parity)
            {
                let mut entry = (this.count as u128) << 100;
                for (number, region) in (0..).zip(grid.regions(set)) {
                    if number > 0 {
                        members(region).for_each(|cell| entry |= number << (4 * cell));
                    }
                    this.count += 1;
                }
                this.entries[rank] = Regions(entry.to_le_bytes());
            }
        }
        this
    }

    /// The number of blocks, without building the index.
    pub fn count_for(shape: Shape, tiles: usize) -> usize {
        // Choosing tables asks this many times over, and on 5x5 one count takes milliseconds.
        static COUNTED: LazyLock<Mutex<HashMap<(Shape, usize), usize>>> =
            LazyLock::new(Mutex::default);
        let grid = Grid::new(shape);
        let count = || {
            sets(shape.cells(), tiles)
                .map(|set| grid.regions(set).count())
                .sum()
        };
        *lock(&COUNTED).entry((shape, tiles)).or_insert_with(count)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn even_count(&self) -> usize {
        self.even_count
    }

    fn sets(&self) -> impl Iterator<Item = CellSet> + use<> {
        sets(self.shape.cells(), self.tiles)
    }

    /// Each block's occupied cells and its blank's region, in the order of their numbers.
    pub(super) fn all(&self) -> impl Iterator<Item = (CellSet, CellSet)> {
        let grid = Grid::new(self.shape);
        let sets = [0, 1]
            .into_iter()
            .flat_map(move |parity| self.sets().filter(move |&set| grid.parity(set) == parity));
        sets.flat_map(move |set| grid.regions(set).map(move |region| (set, region)))
    }

    pub(super) fn index(&self) -> BlockIndex<'_> {
        BlockIndex {
            low_ranks: &self.low_ranks,
            high_ranks: &self.high_ranks,
            half: self.half,
            entries: &self.entries,
        }
    }
}

impl<'a> BlockIndex<'a> {
    #[inline(always)]
    pub fn rank(&self, set: CellSet) -> usize {
        let (low, high) = (set & ((1 << self.half) - 1), set >> self.half);
        (self.low_ranks[low as usize] + self.high_ranks[high as usize]) as usize
    }

    #[inline(always)]
    pub fn entry(&self, rank: usize) -> &'a Regions {
        &self.entries[rank]
    }

    #[inline(always)]
    pub fn block(&self, rank: usize, blank: usize) -> usize {
        self.entry(rank).block(blank)
    }
}

pub(super) fn choose(n: usize, k: usize) -> u64 {
    if k > n {
        0
    } else {
        (0..k as u64).fold(1, |product, i| product * (n as u64 - i) / (i + 1))
    }
}

/// Every set of `size` out of `cells` cells in rising order, which is the order of their ranks.
fn sets(cells: usize, size: usize) -> impl Iterator<Item = CellSet> {
    let next = |&set: &CellSet| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |set| set >> cells == 0)
}

/// The geometry of a shape as bit masks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    cols: usize,
    all: CellSet,
    left_edge: CellSet,
    dark: CellSet,
}

impl Grid {
    pub fn new(shape: Shape) -> Self {
        let cells_where = |holds: fn(usize, usize) -> bool| {
            (0..shape.cells())
                .map(|cell| (cell, shape.place(cell)))
                .filter(|(_, (row, col))| holds(*row, *col))
                .map(|(cell, _)| 1 << cell)
                .sum()
        };
        Self {
            cols: shape.cols(),
            all: cells_where(|_, _| true),
            left_edge: cells_where(|_, col| col == 0),
            dark: cells_where(|row, col| (row + col) % 2 == 1),
        }
    }

    pub fn parity(self, set: CellSet) -> u32 {
        (set & self.dark).count_ones() % 2
    }

    /// The cells next to any of `set`.
    #[inline(always)]
    pub fn around(self, set: CellSet) -> CellSet {
        (set << self.cols
            | set >> self.cols
            | (set << 1) & !self.left_edge
            | (set & !self.left_edge) >> 1)
            & self.all
    }

    /// The free cells that can be reached from `seed`.
    #[inline(always)]
    pub fn flood(self, seed: CellSet, occupied: CellSet) -> CellSet {
        let mut region = seed;
        loop {
            let grown = region | self.around(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn regions(self, occupied: CellSet) -> impl Iterator<Item = CellSet> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let region = (free != 0).then(|| self.flood(free & free.wrapping_neg(), occupied))?;
            free ^= region;
            Some(region)
        })
    }

    /// Every way to slide a tile of `occupied` into `region`, as (from, to).
    #[inline(always)]
    pub fn slides(
        self,
        occupied: CellSet,
        region: CellSet,
    ) -> impl Iterator<Item = (usize, usize)> {
        let movable = self.around(region) & occupied;
        members(movable).flat_map(move |from| {
            members(self.around(1 << from) & region).map(move |to| (from, to))
        })
    }
}

/// Where a tile stands among the occupied cells in reading order, before and after it slides.
#[inline(always)]
pub(super) fn places(occupied: CellSet, from: usize, to: usize) -> (u32, u32) {
    let others = occupied ^ 1 << from;
    (
        (others & ((1 << from) - 1)).count_ones(),
        (others & ((1 << to) - 1)).count_ones(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn block_counts_match_the_known_ones() {
        for (side, tiles, count) in [(4, 8, 35_347), (4, 7, 27_748), (5, 6, 251_400)] {
            let shape = Shape::new(side, side).unwrap();
            assert_eq!(
                (
                    Blocks::new(shape, tiles).count(),
                    Blocks::count_for(shape, tiles)
                ),
                (count, count)
            );
        }
    }

    #[test]
    fn every_cell_of_a_region_leads_to_its_block() {
        let blocks = Blocks::new(Shape::new(5, 3).unwrap(), 6);
        let index = blocks.index();
        for (number, (set, region)) in blocks.all().enumerate() {
            assert!(members(region).all(|blank| index.block(index.rank(set), blank) == number));
        }
    }
}
