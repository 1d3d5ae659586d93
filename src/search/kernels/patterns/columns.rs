//! The boards of a round, laid out so that a vector holds one word of each of several boards.
//!
//! ```text
//! row       0     1     2
//! parent    4     4     7       the first two are children of one parent
//! move      up    down  up
//! slacks    1,0   1,0   2,2
//! ```

use crate::system::lanes::{self, Lanes, MOST_LANES, Mask};

/// The most parents in a round.
pub(super) const MOST_PARENTS: usize = 128;
/// Each has at most four children.
pub(super) const ROWS: usize = 4 * MOST_PARENTS;

/// An index for each board.
pub(super) type Indexes = lanes::Indexes<ROWS, { ROWS + MOST_LANES }>;

/// One word of each board, with room for a whole vector past the last.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Column(pub [u32; ROWS + MOST_LANES]);

impl Column {
    pub const ZERO: Self = Self([0; ROWS + MOST_LANES]);

    #[inline(always)]
    pub fn load<L: Lanes>(&self, l: L, row: usize) -> L::Vector {
        l.load(self.0[row % ROWS..].first_chunk().expect("there is room"))
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, l: L, row: usize, vector: L::Vector) {
        l.store(self.at(row), vector);
    }

    /// Stores the lanes of `mask` from `row` on.
    #[inline(always)]
    pub fn compress<L: Lanes>(&mut self, l: L, row: usize, vector: L::Vector, mask: Mask) {
        l.compress(self.at(row), vector, mask);
    }

    #[inline(always)]
    fn at(&mut self, row: usize) -> &mut [u32; MOST_LANES] {
        let rest = &mut self.0[row % ROWS..];
        rest.first_chunk_mut().expect("there is room")
    }
}

/// The first row of each vector in `len` rows, and the lanes of it that are in use.
#[inline(always)]
pub(super) fn vectors<L: Lanes>(len: usize) -> impl Iterator<Item = (usize, Mask)> {
    let len = len.min(ROWS);
    (0..len.div_ceil(L::COUNT)).map(move |vector| {
        let row = vector * L::COUNT;
        (row, (1 << L::COUNT.min(len - row)) - 1)
    })
}
