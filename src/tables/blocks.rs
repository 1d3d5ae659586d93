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

/// A set of slides: the cells that they start from, for left, right, up and down in turn.
pub(super) type SlideSet = u128;

#[inline(always)]
fn slide_set([left, right, up, down]: [CellSet; 4]) -> SlideSet {
    u128::from(left) | u128::from(right) << 32 | u128::from(up) << 64 | u128::from(down) << 96
}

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
    count: usize,
    most_regions: usize,
    /// The sets in the order in which their blocks are numbered.
    sets: Vec<CellSet>,
}

/// The order in which sets get their blocks' numbers. Within each class, sets rise.
#[derive(Clone, Copy)]
pub(super) enum Numbering {
    /// For the builder: first the sets with an even number of dark squares. Every move leads from that kind to the other.
    ByParity,
    /// For searches: by the count of tiles in each row, so that a sideways slide leads to a block nearby.
    ByRows,
}

/// For one set of cells: each free cell's region in 4 bits, then from bit 100 the set's first block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Regions([u8; 16]);

impl Regions {
    const FIRST_BLOCK_SHIFT: u32 = 100;

    #[inline(always)]
    pub fn first_block(&self) -> usize {
        (u128::from_le_bytes(self.0) >> Self::FIRST_BLOCK_SHIFT) as usize
    }

    #[inline(always)]
    fn block(&self, blank: usize) -> usize {
        self.first_block() + (usize::from(self.0[blank / 2 % 16]) >> (blank % 2 * 4) & 15)
    }

    /// The free cells outside the first region, each with the number of its own.
    pub fn beyond_the_first(&self) -> impl Iterator<Item = (u32, u8)> {
        let mut left = u128::from_le_bytes(self.0) % (1 << Self::FIRST_BLOCK_SHIFT);
        std::iter::from_fn(move || {
            let cell = (left != 0).then(|| left.trailing_zeros() / 4)?;
            let number = (left >> (4 * cell)) as u8 & 15;
            left ^= u128::from(number) << (4 * cell);
            Some((cell, number))
        })
    }
}

impl Blocks {
    pub const MAX_CELLS: usize = 25;

    pub(super) fn new(shape: Shape, tiles: usize, numbering: Numbering) -> Self {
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
            count: 0,
            most_regions: 0,
            sets: sets(cells, tiles).collect(),
        };
        let grid = Grid::new(shape);
        match numbering {
            Numbering::ByParity => this.sets.sort_by_key(|&set| grid.parity(set)),
            Numbering::ByRows => this.sets.sort_by_cached_key(|&set| grid.row_counts(set)),
        }
        for &set in &this.sets {
            let mut entry = (this.count as u128) << Regions::FIRST_BLOCK_SHIFT;
            for (number, region) in (0..).zip(grid.regions(set)) {
                if number > 0 {
                    members(region).for_each(|cell| entry |= number << (4 * cell));
                }
                this.count += 1;
                this.most_regions = this.most_regions.max(number as usize + 1);
            }
            let rank = this.rank(set);
            this.entries[rank] = Regions(entry.to_le_bytes());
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

    pub fn tiles(&self) -> usize {
        self.tiles
    }

    /// Each block's occupied cells and its blank's region, in the order of their numbers.
    pub(super) fn all(&self) -> impl Iterator<Item = (CellSet, CellSet)> {
        let grid = Grid::new(self.shape);
        self.sets
            .iter()
            .flat_map(move |&set| grid.regions(set).map(move |region| (set, region)))
    }

    /// The number of sets.
    pub(super) fn sets(&self) -> usize {
        self.entries.len()
    }

    /// Each set with its entry, by rank.
    pub(super) fn by_rank(&self) -> impl Iterator<Item = (CellSet, &Regions)> {
        sets(self.shape.cells(), self.tiles).zip(self.entries.iter())
    }

    /// The most that one set has.
    pub(super) fn most_regions(&self) -> usize {
        self.most_regions
    }

    pub(super) fn low_ranks(&self) -> &[u32] {
        &self.low_ranks
    }

    pub(super) fn high_ranks(&self) -> &[u32] {
        &self.high_ranks
    }

    #[inline(always)]
    pub(super) fn rank(&self, set: CellSet) -> usize {
        let low = set & ((1 << self.half) - 1);
        (self.low_ranks[low as usize] + self.high_ranks[(set >> self.half) as usize]) as usize
    }

    #[inline(always)]
    pub fn block(&self, set: CellSet, blank: usize) -> usize {
        self.entries[self.rank(set)].block(blank)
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
    /// The row and column of each cell.
    places: [[u8; 2]; 32],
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
            places: std::array::from_fn(|cell| {
                <[usize; 2]>::from(shape.place(cell)).map(|at| at as u8)
            }),
        }
    }

    pub fn parity(self, set: CellSet) -> u32 {
        (set & self.dark).count_ones() % 2
    }

    /// How many of `set` each row has, as the digits of one number.
    fn row_counts(self, set: CellSet) -> u32 {
        let row = (1 << self.cols) - 1;
        let rows = (0..self.all.count_ones()).step_by(self.cols).rev();
        rows.fold(0, |counts, first| {
            counts * (self.cols as u32 + 1) + (set >> first & row).count_ones()
        })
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

    /// The slides of any tile in `cells`.
    #[inline(always)]
    pub fn slides_from(cells: CellSet) -> SlideSet {
        slide_set([cells; 4])
    }

    /// The slides that take a tile from `cell` nearer to its `home`.
    #[inline(always)]
    pub fn slides_towards(&self, home: usize, cell: usize) -> SlideSet {
        let ([row, col], [home_row, home_col]) = (self.places[cell % 32], self.places[home % 32]);
        let from_here = |is_nearer| CellSet::from(is_nearer) << (cell % 32);
        slide_set([
            from_here(col > home_col),
            from_here(col < home_col),
            from_here(row > home_row),
            from_here(row < home_row),
        ])
    }

    /// The slides that end in `region`.
    #[inline(always)]
    pub fn slides_into(&self, region: CellSet) -> SlideSet {
        slide_set([
            region << 1 & !self.left_edge,
            (region & !self.left_edge) >> 1,
            region << self.cols,
            region >> self.cols,
        ])
    }

    /// The cells that the slide with this bit's number leads from and to.
    #[inline(always)]
    pub fn ends_of(&self, slide: usize) -> (usize, usize) {
        let (from, down) = (slide % 32, self.cols as isize);
        (
            from,
            from.wrapping_add_signed([-1, 1, -down, down][slide / 32 % 4]),
        )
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
                    Blocks::new(shape, tiles, Numbering::ByRows).count(),
                    Blocks::count_for(shape, tiles)
                ),
                (count, count)
            );
        }
    }

    #[test]
    fn every_cell_of_a_region_leads_to_its_block() {
        let blocks = Blocks::new(Shape::new(5, 3).unwrap(), 6, Numbering::ByRows);
        for (number, (set, region)) in blocks.all().enumerate() {
            assert!(members(region).all(|blank| blocks.block(set, blank) == number));
        }
    }
}
