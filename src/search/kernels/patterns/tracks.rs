//! A *track* says where the tiles of one group stand, in the cells of the group's table.
//!
//! It has a field for each tile. So a slide adds a constant to a track, whichever way the table is
//! turned, and all that a table is indexed by follows from the track by arithmetic:
//!
//! ```text
//! tile         1   2   3   none
//! its cell     4   9   2    15        the track is 0xf294
//! set          {2, 4, 9}
//! order        2 * 2! = 4             tiles 1 and 2 follow tile 3
//! ```

use crate::{board::Shape, system::lanes::Lanes};

/// The fields of a track. Those that a group has no tile for are all ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packing {
    pub bits: u32,
    pub fields: usize,
}

impl Packing {
    /// The inner loop is compiled for each of these.
    pub const ALL: [Self; 3] = [
        Self { bits: 5, fields: 6 },
        Self { bits: 4, fields: 8 },
        Self {
            bits: 5,
            fields: 11,
        },
    ];

    /// The place in [`Self::ALL`] of the cheapest that holds groups of this many tiles.
    pub fn choose(shape: Shape, tiles: usize) -> Option<usize> {
        let holds = |it: &Self| shape.cells() <= 1 << it.bits && tiles <= it.fields;
        Self::ALL.iter().position(holds)
    }

    pub const fn words(self) -> usize {
        self.fields.div_ceil(32 / self.bits as usize)
    }

    pub const fn vacant(self) -> u32 {
        (1 << self.bits) - 1
    }

    /// The word of a field, and its lowest bit in that word.
    pub const fn place(self, field: usize) -> (usize, u32) {
        let per_word = 32 / self.bits as usize;
        (field / per_word, (field % per_word) as u32 * self.bits)
    }

    /// What the vacant fields add to the set of a group with this many tiles.
    pub fn excess(self, tiles: usize) -> u32 {
        (self.fields.saturating_sub(tiles) as u32) << self.vacant()
    }
}

/// The set of each track's cells, with its [`excess`](Packing::excess), and the
/// [`order`](crate::tables::order) of its tiles.
#[inline(always)]
pub(super) fn set_and_order<L: Lanes, const PACKING: usize>(
    l: L,
    track: [L::Vector; 2],
) -> [L::Vector; 2] {
    let packing = const { Packing::ALL[PACKING] };
    let [mut set, mut order] = [l.splat(0); 2];
    let mut cells = [l.splat(0); Packing::ALL[2].fields];
    for (field, cell) in cells[..packing.fields].iter_mut().enumerate() {
        let (word, shift) = packing.place(field);
        *cell = track[word] >> l.splat(shift) & l.splat(packing.vacant());
        set = set + (l.splat(1) << *cell);
    }
    for tile in (1..packing.fields).rev() {
        let mut minus_digit = l.splat(0);
        for smaller in 0..tile {
            minus_digit = minus_digit + l.less(cells[tile], cells[smaller]);
        }
        order = (order - minus_digit) * l.splat(tile as u32);
    }
    [set, order]
}
