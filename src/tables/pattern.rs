//! Pattern tables with one bit to an entry.
//!
//! An entry is the number of moves *of the pattern's own tiles* that bring them and the blank
//! home, so the entries of disjoint patterns add up to a lower bound. A move changes an entry by
//! exactly 1, and its second-lowest bit is enough to tell up from down.
//!
//! ```text
//! the parent's value    6 = 0b110
//! the child's is        5 = 0b101   or   7 = 0b111
//! its stored bit            0            1
//! ```
//!
//! A bit's address is its block's number (see [`blocks`](super::blocks)) times the bits in a block,
//! plus the order in which the pattern's tiles stand in reading order.

use std::sync::Arc;

use super::blocks::{BlockIndex, Blocks, CellSet, Grid, members, places};
use crate::{
    board::{Shape, Tile},
    rank::{Reorder, factorial, order_of},
    system::{Lease, Words},
};

/// What a table is about: some tiles, each named after its goal cell, and the blank's home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub shape: Shape,
    pub home: Tile,
    pub tiles: CellSet,
}

impl Pattern {
    pub const MAX_CELLS: usize = Blocks::MAX_CELLS;
    /// The most tiles whose orders fit in a [`PatternState`].
    pub const MAX_TILES: usize = 11;

    /// The pattern of all tiles, whose entries are the true distances.
    pub fn complete(shape: Shape, home: Tile) -> Self {
        Self {
            shape,
            home,
            tiles: ((1 << shape.cells()) - 1) ^ 1 << home,
        }
    }

    pub fn len(self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub fn contains(self, tile: usize) -> bool {
        self.tiles >> tile & 1 == 1
    }

    /// Each block holds a bit for every order of the tiles, padded to whole words.
    pub(super) fn words_per_block(self) -> usize {
        factorial(self.len()).div_ceil(64) as usize
    }

    pub fn name(self) -> String {
        let tiles: Vec<String> = members(self.tiles).map(|tile| tile.to_string()).collect();
        format!(
            "pattern-{}-blank{}-tiles{}",
            self.shape,
            self.home,
            tiles.join("_")
        )
    }
}

/// The index that all patterns of one size on one shape share.
#[derive(Debug)]
pub(super) struct PatternIndex {
    pub blocks: Blocks,
    pub reorder: Reorder,
}

impl PatternIndex {
    pub fn new(shape: Shape, tiles: usize) -> Self {
        Self {
            blocks: Blocks::new(shape, tiles),
            reorder: Reorder::new(tiles, shape.cols()),
        }
    }
}

#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct PatternTable {
    pub pattern: Pattern,
    layout: Arc<PatternIndex>,
    bits: Words,
    /// Every entry in full, on boards so small that finding the start's would take as long as the search.
    values: Vec<u8>,
    grid: Grid,
    block_bits: usize,
    _memory: Lease,
}

/// Where a pattern's tiles are and what the table says of that: the occupied cells in the low
/// 28 bits, their order in the next 28, and the entry's value in the top 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PatternState(pub u64);

impl PatternState {
    const FIELD: u64 = (1 << 28) - 1;

    #[inline(always)]
    fn new(cells: CellSet, order: u32, value: u8) -> Self {
        Self(u64::from(cells) | u64::from(order) << 28 | u64::from(value) << 56)
    }

    #[inline(always)]
    pub(super) fn cells(self) -> CellSet {
        (self.0 & Self::FIELD) as CellSet
    }

    #[inline(always)]
    pub(super) fn order(self) -> u32 {
        (self.0 >> 28 & Self::FIELD) as u32
    }

    #[inline(always)]
    pub fn value(self) -> u8 {
        (self.0 >> 56) as u8
    }

    /// With the value one up or down, whichever has `bit` as its second-lowest.
    #[inline(always)]
    fn settled(self, bit: u64) -> Self {
        let rise = !(u64::from(self.value()).wrapping_add(1) >> 1 ^ bit) & 1;
        Self(self.0.wrapping_add((2 * rise).wrapping_sub(1) << 56))
    }
}

/// A table as plain slices, for inner loops.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub(super) index: BlockIndex<'a>,
    pub(super) reorder: &'a Reorder,
    pub(super) bits: &'a [u64],
    pub(super) block_bits: usize,
}

impl Probe<'_> {
    /// The slot, with its value, after a tile slides.
    #[inline(always)]
    pub fn step(&self, slot: PatternState, from: usize, to: usize) -> PatternState {
        let (before, after) = places(slot.cells(), from, to);
        let order = self
            .reorder
            .apply(self.reorder.jump(before, after), slot.order());
        let moved = PatternState::new(slot.cells() ^ (1 << from | 1 << to), order, slot.value());
        moved.settled(self.bit(moved, from))
    }

    #[inline(always)]
    fn bit(&self, slot: PatternState, blank: usize) -> u64 {
        let address = self.address(slot, blank);
        self.bits[address / 64] >> (address % 64) & 1
    }

    #[inline(always)]
    fn address(&self, slot: PatternState, blank: usize) -> usize {
        self.index.block(self.index.rank(slot.cells()), blank) * self.block_bits
            + slot.order() as usize
    }
}

impl PatternTable {
    pub(super) fn new(
        pattern: Pattern,
        layout: Arc<PatternIndex>,
        bits: Words,
        values: Vec<u8>,
        memory: Lease,
    ) -> Self {
        let (grid, block_bits) = (Grid::new(pattern.shape), 64 * pattern.words_per_block());
        Self {
            pattern,
            layout,
            bits,
            values,
            grid,
            block_bits,
            _memory: memory,
        }
    }

    #[inline(always)]
    pub fn probe(&self) -> Probe<'_> {
        let PatternIndex { blocks, reorder } = &*self.layout;
        Probe {
            index: blocks.index(),
            reorder,
            bits: &self.bits,
            block_bits: self.block_bits,
        }
    }

    /// Looks up a solvable board from nothing. The table holds only differences, so this walks
    /// down to the goal and counts the steps.
    #[inline(always)]
    pub fn locate(&self, tiles: &[Tile], mut blank: usize) -> PatternState {
        let Self { pattern, grid, .. } = *self;
        let probe = self.probe();
        let inside = |tile: &Tile| pattern.contains(usize::from(*tile));
        let cells = (0..).zip(tiles).fold(0, |cells, (cell, tile)| {
            cells | CellSet::from(inside(tile)) << cell
        });
        let order = order_of(members(cells).map(|cell| tiles[cell]));
        if let Some(&value) = self
            .values
            .get(probe.address(PatternState::new(cells, order, 0), blank))
        {
            return PatternState::new(cells, order, value);
        }

        // The two lowest bits of the value: one follows from the cells, the other is stored.
        let parity = grid.parity(cells ^ pattern.tiles) as u8;
        let mut slot = PatternState::new(
            cells,
            order,
            parity | (probe.bit(PatternState::new(cells, order, 0), blank) as u8) << 1,
        );
        let mut steps = 0;
        // No true entry is near the cap. It keeps a forged table from making this loop for ever.
        while steps < u8::MAX {
            let region = grid.flood(1 << blank, slot.cells());
            if slot.cells() == pattern.tiles && slot.order() == 0 && region >> pattern.home & 1 == 1
            {
                break;
            }
            let lower = slot.value().wrapping_sub(1);
            let mut slides = grid.slides(slot.cells(), region);
            let Some(down) = (loop {
                let Some((from, to)) = slides.next() else {
                    break None;
                };
                let next = probe.step(slot, from, to);
                if next.value() == lower {
                    break Some((next, from));
                }
            }) else {
                break;
            };
            (slot, blank) = down;
            steps += 1;
        }
        PatternState::new(cells, order, steps)
    }
}
