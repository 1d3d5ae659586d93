//! Finds the bits of boards a vector at a time, for tables of several sizes at once.
//!
//! It works as [`Blocks`] does, on entries that are packed as tightly as the shape allows. They
//! compete with the tables for the processor's cache, and every search reads them all the time.
//! On 4x4 an entry is 8 bytes:
//!
//! ```text
//! bits  0..16    the set's first block
//!      16..19    what to add to it for a blank in cell 0
//!      19..22    in cell 1, and so on
//! ```

use std::sync::Arc;

use super::{PatternTable, blocks::Blocks};
use crate::system::{
    AlignedVec, Words, aligned, cpu,
    lanes::{Gatherable, Lanes},
};

pub(crate) struct BitFinder {
    /// The numbers of tiles that the tables have.
    sizes: Vec<usize>,
    /// The number of blocks, by size.
    blocks: [u32; 8],
    widths: Widths,
    /// The parts of an entry's offset: by the low half of its set, and by its size and high half.
    low: AlignedVec<u32>,
    high: AlignedVec<u32>,
    entries: Words,
}

/// In bits.
#[derive(Clone, Copy)]
struct Widths {
    low_half: u32,
    high_half: u32,
    first_block: u32,
    /// 2 if no set has more than four regions, and else 3 or 4.
    region: u32,
}

/// A [`BitFinder`] as an inner loop wants it.
pub(crate) struct FinderArrays<'a> {
    blocks: [u32; 8],
    widths: Widths,
    low: Gatherable<'a>,
    high: Gatherable<'a>,
    entries: Gatherable<'a>,
    entry_bytes: &'a [u8],
}

impl BitFinder {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.low[..]) + size_of_val(&self.high[..]) + self.entries.len()
    }

    /// `None` if a lane cannot index the words of some table.
    pub fn new(tables: &[Arc<PatternTable>]) -> Option<Self> {
        for table in tables {
            u32::try_from(table.half_words().len()).ok()?;
        }
        let cells = tables[0].pattern.shape.cells();
        let mut all: Vec<&Blocks> = tables.iter().map(|table| table.blocks()).collect();
        all.sort_by_key(|blocks| blocks.tiles());
        all.dedup_by_key(|blocks| blocks.tiles());
        let bits_for = |count: &dyn Fn(&Blocks) -> usize| {
            all.iter()
                .map(|blocks| count(blocks).next_power_of_two().ilog2())
                .max()
                .unwrap_or(0)
        };
        let widths = Widths {
            low_half: cells as u32 / 2,
            high_half: cells.div_ceil(2) as u32,
            first_block: bits_for(&Blocks::count),
            region: bits_for(&Blocks::most_regions).max(2),
        };
        let entry_bytes = (widths.first_block + cells as u32 * widths.region).div_ceil(8);

        let mut high = Vec::new();
        let mut entries = Vec::new();
        for blocks in &all {
            let start = entries.len() as u32;
            high.extend(
                blocks
                    .high_ranks()
                    .iter()
                    .map(|rank| start + rank * entry_bytes),
            );
            for regions in blocks.entries() {
                let mut entry = regions.first_block() as u128;
                for (cell, number) in regions.beyond_the_first() {
                    entry |= u128::from(number) << (widths.first_block + cell * widths.region);
                }
                entries.extend_from_slice(&entry.to_le_bytes()[..entry_bytes as usize]);
            }
        }
        entries.extend([0; 4 + Gatherable::PADDING]);
        high.push(0);
        let mut words = Words::zeroed(entries.len().div_ceil(8)).ok()?;
        bytemuck::cast_slice_mut(&mut words)[..entries.len()].copy_from_slice(&entries);
        Some(Self {
            blocks: std::array::from_fn(|size| all[size % all.len()].count() as u32),
            sizes: all.iter().map(|blocks| blocks.tiles()).collect(),
            widths,
            low: aligned(
                all[0]
                    .low_ranks()
                    .iter()
                    .map(|rank| rank * entry_bytes)
                    .chain([0]),
            ),
            high: aligned(high),
            entries: words,
        })
    }

    /// What [`FinderArrays::find`] calls this table's size.
    pub fn size_of(&self, table: &PatternTable) -> u8 {
        self.sizes
            .partition_point(|&size| size < table.pattern.len()) as u8
    }

    #[inline(always)]
    pub fn arrays(&self) -> FinderArrays<'_> {
        FinderArrays {
            blocks: self.blocks,
            widths: self.widths,
            low: Gatherable::new(&self.low),
            high: Gatherable::new(&self.high),
            entries: Gatherable::new(&self.entries),
            entry_bytes: bytemuck::cast_slice(&self.entries),
        }
    }
}

impl FinderArrays<'_> {
    /// Whether the entries are too many to stay in the cache beside the tables.
    #[inline(always)]
    pub fn wants_prefetch(&self) -> bool {
        self.entry_bytes.len() > 1 << 19
    }

    #[inline(always)]
    pub fn prefetch(&self, entry: u32) {
        cpu::prefetch(self.entry_bytes, entry as usize);
    }

    /// Where a table of each size has a board: in which of its half words, and which bit of that.
    #[inline(always)]
    pub fn find<L: Lanes>(
        &self,
        l: L,
        size: L::Vector,
        entry: L::Vector,
        blank: L::Vector,
        order: L::Vector,
    ) -> (L::Vector, L::Vector) {
        let block = self.block(l, entry, blank);
        // The bit's address, order * blocks + block, may not fit in a lane.
        let blocks = l.select(&self.blocks, size);
        let odd_bits = order * (blocks & l.splat(31)) + block;
        let word = order * (blocks >> l.splat(5)) + (odd_bits >> l.splat(5));
        (word, odd_bits & l.splat(31))
    }

    /// The offset of each set's entry.
    #[inline(always)]
    pub fn entry<L: Lanes>(&self, l: L, size: L::Vector, set: L::Vector) -> L::Vector {
        let Widths {
            low_half,
            high_half,
            ..
        } = self.widths;
        let low = set & l.splat((1 << low_half) - 1);
        let high = set >> l.splat(low_half) | size << l.splat(high_half);
        l.gather(&self.low, low << l.splat(2)) + l.gather(&self.high, high << l.splat(2))
    }

    #[inline(always)]
    fn block<L: Lanes>(&self, l: L, entry: L::Vector, blank: L::Vector) -> L::Vector {
        let Widths {
            first_block,
            region,
            ..
        } = self.widths;
        // The blank's cell times 2, 3 or 4.
        let scaled = (blank << l.splat(region / 2)) + (blank & l.splat(31 * (region % 2)));
        let bit = scaled + l.splat(first_block);
        let first = l.gather(&self.entries, entry) & l.splat((1 << first_block) - 1);
        let number = l.gather(&self.entries, entry + (bit >> l.splat(3))) >> (bit & l.splat(7));
        first + (number & l.splat((1 << region) - 1))
    }
}
