//! Reads a table at a vector of indexes, in two steps: one loop stores the indexes, and a later
//! loop loads the items lane by lane.
//!
//! That takes less than half the time of doing both at once, where each index must cross from a
//! vector to a register. The gather instructions are slower on AMD's processors, and far slower on
//! Intel's with the microcode against Downfall.

use bytemuck::Pod;

use super::{Lanes, MOST_LANES};

/// `ROWS` indexes, in an array of `ROOM` that has space for a whole vector past the last.
#[repr(C, align(64))]
pub(crate) struct Indexes<const ROWS: usize, const ROOM: usize> {
    /// None is above `last`.
    indexes: [u32; ROOM],
    last: u32,
}

impl<const ROWS: usize, const ROOM: usize> Indexes<ROWS, ROOM> {
    pub const ZERO: Self = Self {
        indexes: [0; ROOM],
        last: 0,
    };

    /// Starts to index `table`, which must be no shorter than the one before it.
    #[inline(always)]
    pub fn aim_at<T>(&mut self, table: &[T]) {
        let last = u32::try_from(table.len() - 1).unwrap_or(u32::MAX);
        self.last = self.last.max(last);
    }

    /// An index past the table's end becomes its last, so lanes that are not in use may hold anything.
    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, l: L, row: usize, indexes: L::Vector) {
        let slots = self.indexes[row % ROWS..].first_chunk_mut();
        l.store(
            slots.expect("there is room"),
            l.min(indexes, l.splat(self.last)),
        );
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> usize {
        self.indexes[row % ROWS] as usize
    }

    #[inline(always)]
    pub fn gather<L: Lanes, T: Pod + Into<u32>>(&self, l: L, row: usize, table: &[T]) -> L::Vector {
        l.load(&self.items::<L, T, u32>(row, table))
    }

    /// The low and the high halves of the items.
    #[inline(always)]
    pub fn gather_pairs<L: Lanes>(&self, l: L, row: usize, table: &[u64]) -> [L::Vector; 2] {
        l.unzip(self.items::<L, u64, u64>(row, table))
    }

    #[inline(always)]
    fn items<L: Lanes, T: Pod + Into<U>, U: Pod>(
        &self,
        row: usize,
        table: &[T],
    ) -> [U; MOST_LANES] {
        assert!((self.last as usize) < table.len());
        let indexes = &self.indexes[row % ROWS..][..L::COUNT];
        let mut items = [U::zeroed(); MOST_LANES];
        for lane in 0..L::COUNT {
            // SAFETY: no index is above `last`, which is within the table. The volatile read only
            // keeps the compiler from loading the indexes as a vector, and taking that apart.
            items[lane] = unsafe {
                let index = std::ptr::read_volatile(&indexes[lane]);
                (*table.get_unchecked(index as usize)).into()
            };
        }
        items
    }
}
