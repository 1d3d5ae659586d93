//! Korf and Felner's pattern tables: for each placement of the tiles, the fewest of their own moves
//! over all cells of the blank. Neighbouring entries may differ by more than 1, so each takes a byte.
//!
//! An entry's address is the rank of its set of cells times the number of orders, plus its order.

use std::io;

use super::{
    Pattern,
    blocks::{Blocks, CellSet, Numbering, choose, members},
    build::Layer,
};
use crate::{
    board::Tile,
    rank::{factorial, order_of},
    system::{Lease, SharedWords, Words},
};

pub(crate) struct ClassicTable {
    pattern: Pattern,
    blocks: Blocks,
    orders: usize,
    /// Each is 1 more than its value, so that a fresh table of zeros has met no placement.
    entries: SharedWords,
    _memory: Lease,
}

impl ClassicTable {
    pub const MAX_CELLS: usize = 16;

    pub(super) fn new(pattern: Pattern, entries: SharedWords, memory: Lease) -> Self {
        Self {
            pattern,
            blocks: Blocks::new(pattern.shape, pattern.len(), Numbering::ByParity),
            orders: factorial(pattern.len()) as usize,
            entries,
            _memory: memory,
        }
    }

    pub(super) fn words(pattern: Pattern) -> usize {
        let entries = choose(pattern.shape.cells(), pattern.len()) * factorial(pattern.len());
        entries.div_ceil(8) as usize
    }

    /// `search` must report each layer of the pattern's zero-aware table. The first that reaches a
    /// placement has the least value over the blank's cells.
    pub(super) fn build(
        pattern: Pattern,
        search: impl FnOnce(&mut (dyn FnMut(Layer<'_>) + Send)) -> io::Result<Words>,
    ) -> io::Result<SharedWords> {
        let blocks = Blocks::new(pattern.shape, pattern.len(), Numbering::ByParity);
        let start = |set| blocks.rank(set) * factorial(pattern.len()) as usize;
        let starts = Vec::from_iter(blocks.all().map(|(set, _)| start(set)));
        let mut words = Words::zeroed(Self::words(pattern))?;
        let entries: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        entries[start(pattern.tiles)] = 1;
        search(&mut |layer| {
            layer.each_entry(|block, order| {
                let entry = &mut entries[starts[block] + order];
                *entry = if *entry == 0 {
                    layer.distance as u8 + 1
                } else {
                    *entry
                };
            });
        })?;
        words.try_into()
    }

    #[inline]
    pub fn value(&self, tiles: &[Tile]) -> u32 {
        let mut cells = 0;
        for (cell, &tile) in tiles.iter().enumerate() {
            cells |= CellSet::from(self.pattern.contains(tile.into())) << cell;
        }
        let order = order_of(members(cells).map(|cell| tiles[cell])) as usize;
        let entries: &[u8] = bytemuck::cast_slice(&self.entries);
        entries[self.blocks.rank(cells) * self.orders + order]
            .saturating_sub(1)
            .into()
    }
}
