//! Numbers the orders in which a pattern's tiles can stand.
//!
//! Call the tiles 0, 1, 2, ... and read them off the board. Each has a digit: how many smaller
//! tiles follow it. The digit of tile t is worth t!.
//!
//! ```text
//! read off     2   0   3   1
//! digit        2   0   1   0
//! worth        2!  0!  3!  1!      the order is 2 * 2 + 1 * 6 = 10
//! ```
//!
//! When 0 passes 3, only the larger one's digit changes, and the order is 10 + 3! = 16. So a slide
//! costs one addition for each tile that it passes, and a sideways slide passes none.

use super::blocks::{CellSet, members};
use crate::rank::factorial;

/// What an order gains when the first tile moves on past the second. Backwards it loses as much.
pub(crate) type Passing = [[i32; 32]; 32];

/// The worth of a tile's digit among `group`.
fn worth(group: CellSet, tile: usize) -> u32 {
    factorial((group & ((1 << tile) - 1)).count_ones() as usize) as u32
}

/// The order of the tiles of `group`, given in reading order.
#[inline(always)]
pub(crate) fn order_of(group: CellSet, tiles: impl Iterator<Item = usize>) -> u32 {
    let mut following = group;
    let mut order = 0;
    for tile in tiles {
        following ^= 1 << tile;
        order += (following & ((1 << tile) - 1)).count_ones() * worth(group, tile);
    }
    order
}

pub(crate) fn passing(group: CellSet) -> Passing {
    let mut gains = [[0; 32]; 32];
    for larger in members(group) {
        for smaller in members(group).take_while(|&tile| tile < larger) {
            gains[smaller][larger] = worth(group, larger) as i32;
            gains[larger][smaller] = -gains[smaller][larger];
        }
    }
    gains
}
