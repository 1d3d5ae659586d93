//! A lookup in three stages, so that a search can overlap the waits of many.
//!
//! Each stage starts to fetch what the next will read, and hands on only what that one needs.
//!
//! ```text
//! stage     reads                        fetches                  for 3 children
//! Moved     the parent's track           the set's regions        1 2 3
//! Aimed     the regions                  the word with the bit          1 2 3
//! settle    the word                                                          1 2 3
//! ```

use super::{
    PatternState, Probe,
    blocks::{CellSet, Regions},
};
use crate::system::cpu::prefetch;

/// What a search that only counts rises must know of one table: a [`PatternState`] with two bits of its value.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct Track {
    /// The occupied cells, and in the top two bits the value.
    cells: CellSet,
    order: u32,
}

const VALUE_SHIFT: u32 = 30;

/// A tile's slide, as masks that serve any table.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Shift {
    both_cells: CellSet,
    before: CellSet,
    /// The cells that it passes in reading order, and whether forwards (1) or backwards (-1).
    passed: CellSet,
    direction: i16,
    /// Where the blank ends.
    from: u16,
}

/// After the first stage.
#[derive(Clone, Copy)]
pub(crate) struct Moved<'a> {
    probe: &'a Probe<'a>,
    entry: &'a Regions,
    order: u32,
    blank: u32,
}

/// After the second.
#[derive(Clone, Copy)]
pub(crate) struct Aimed<'a> {
    word: &'a u64,
    bit: u32,
}

impl From<PatternState> for Track {
    fn from(slot: PatternState) -> Self {
        Self {
            cells: slot.cells() | u32::from(slot.value() % 4) << VALUE_SHIFT,
            order: slot.order(),
        }
    }
}

impl Shift {
    pub fn new(from: usize, to: usize) -> Self {
        let below = |cell: usize| (1 << cell) - 1;
        let (passed, direction) = (
            (below(from) ^ below(to)) & !(1 << from | 1 << to),
            if to > from { 1 } else { -1 },
        );
        Self {
            both_cells: 1 << from | 1 << to,
            before: below(from),
            passed,
            direction,
            from: from as u16,
        }
    }
}

impl<'a> Moved<'a> {
    /// Something to fill an array with.
    pub fn placeholder(probe: &'a Probe<'a>) -> Self {
        Self {
            probe,
            entry: probe.index.entry(0),
            order: 0,
            blank: 0,
        }
    }

    /// The first stage: moves the tile. The new track's value is as if it rose.
    #[inline(always)]
    pub fn new(probe: &'a Probe<'a>, track: Track, shift: &Shift) -> (Track, Self) {
        let place = (track.cells & shift.before).count_ones();
        let passed = (track.cells & shift.passed).count_ones() as i32 * i32::from(shift.direction);
        let order = probe
            .reorder
            .apply(probe.reorder.jump_by(place, passed), track.order);
        let cells = track.cells ^ shift.both_cells;
        let entry = probe
            .index
            .entry(probe.index.rank(cells % (1 << VALUE_SHIFT)));
        prefetch(std::slice::from_ref(entry), 0);
        (
            Track {
                cells: cells.wrapping_add(1 << VALUE_SHIFT),
                order,
            },
            Self {
                probe,
                entry,
                order,
                blank: shift.from.into(),
            },
        )
    }

    /// The second stage: finds the entry's bit.
    #[inline(always)]
    pub fn aim(&self) -> Aimed<'a> {
        let address =
            self.entry.block(self.blank as usize) * self.probe.block_bits + self.order as usize;
        let word = &self.probe.bits[address / 64];
        prefetch(std::slice::from_ref(word), 0);
        Aimed {
            word,
            bit: address as u32,
        }
    }
}

impl Aimed<'_> {
    /// The third stage: reads the bit, corrects the track's value if it fell, and says whether it rose.
    #[inline(always)]
    pub fn settle(&self, track: &mut Track) -> bool {
        let fell = ((self.word.wrapping_shr(self.bit) as u32) << 31 ^ track.cells) & 1 << 31;
        track.cells ^= fell;
        fell == 0
    }
}
