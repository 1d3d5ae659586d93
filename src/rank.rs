//! Perfect hashes of permutations, and how a move changes one.

use crate::{
    board::{Board, Tile},
    system::{AlignedVec, aligned},
};

/// The most cells whose ranks fit in 128 bits.
pub(crate) const MAX_RANKED_CELLS: usize = 34;

pub(crate) const fn factorial(n: usize) -> u64 {
    const FACTORIALS: [u64; 21] = {
        let (mut table, mut n) = ([1; 21], 2);
        while n < table.len() {
            table[n] = n as u64 * table[n - 1];
            n += 1;
        }
        table
    };
    FACTORIALS[n]
}

/// The board's place among all permutations in dictionary order.
pub(crate) fn cantor_rank(board: &Board) -> Option<u128> {
    has_a_rank(board).then(|| rank_among(board.tiles()))
}

fn has_a_rank(board: &Board) -> bool {
    board.tiles().len() <= MAX_RANKED_CELLS && !board.has_equal_tiles()
}

/// The place of some distinct tiles among all their orders.
pub(crate) fn rank_among(tiles: &[Tile]) -> u128 {
    tiles.iter().enumerate().fold(0, |rank, (cell, tile)| {
        let smaller_after = tiles[cell..].iter().filter(|other| *other < tile).count();
        rank * (tiles.len() - cell) as u128 + smaller_after as u128
    })
}

/// The [`order_of`] the tiles, plus (cells - 1)! for each cell after the blank.
pub(crate) fn inversion_rank(board: &Board) -> Option<u128> {
    let tiles = board.tiles();
    has_a_rank(board).then(|| {
        let (mut rank, mut weight, mut placed) = (0, 1, 0);
        for (cell, tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            rank += weight * tiles[..cell].iter().filter(|other| *other > tile).count() as u128;
            placed += 1;
            weight *= placed;
        }
        rank + weight * (tiles.len() - 1 - board.blank()) as u128
    })
}

/// Ranks up to 12 distinct tiles below 32: the sum of i! times the count of larger tiles before tile i.
pub(crate) fn order_of(tiles: impl Iterator<Item = Tile>) -> u32 {
    let (mut seen, mut order, mut weight) = (0u32, 0, 1);
    for (tile, placed) in tiles.zip(1..) {
        order += weight * (seen >> tile).count_ones();
        seen |= 1 << tile;
        weight *= placed;
    }
    order
}

/// Updates an [`order_of`] tiles when one of them jumps over its neighbours in reading order.
///
/// A sideways move keeps the order. A vertical one takes a tile from place `a` to place `b`,
/// which changes only the factorial digits `a..=b`, in a way that depends on nothing but those
/// digits. So a small table for each jump holds the difference.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Reorder {
    /// By 16 times the place before, plus the place after.
    jumps: [Jump; 256],
    differences: AlignedVec<i32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jump {
    /// 2^64 over the weight of the first digit above the window. A wrapping product with it
    /// drops those digits and leaves the rest as a fraction.
    reciprocal: u64,
    /// How many values the window's digits can take.
    span: u32,
    start: u32,
}

impl Reorder {
    /// For `tiles` tiles on a board `cols` wide.
    pub fn new(tiles: usize, cols: usize) -> Self {
        // The default jump reads the first difference, which is none.
        let mut jumps = [Jump::default(); 256];
        let mut differences = vec![0];
        for (from, to) in (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to))) {
            if (1..cols).contains(&from.abs_diff(to)) {
                let (unit, above) = (factorial(from.min(to)), factorial(from.max(to) + 1));
                let (span, start) = ((above / unit) as u32, differences.len() as u32);
                jumps[from << 4 | to] = Jump {
                    reciprocal: u64::MAX / above + 1,
                    span,
                    start,
                };
                let orders = (0..span).map(|window| window * unit as u32);
                differences
                    .extend(orders.map(|order| jumped(order, from, to) as i32 - order as i32));
            }
        }
        Self {
            jumps,
            differences: aligned(differences),
        }
    }

    /// Makes [`Self::jump`] take the cells of a full board. Places in the order skip the blank.
    pub fn by_cells(self) -> Self {
        let jump =
            |from: u32, to: u32| self.jump(from - u32::from(from > to), to - u32::from(to > from));
        Self {
            jumps: std::array::from_fn(|index| jump(index as u32 >> 4, index as u32 & 15)),
            ..self
        }
    }

    #[inline(always)]
    pub fn jump(&self, from: u32, to: u32) -> Jump {
        self.jumps[usize::from((from << 4 | to) as u8)]
    }

    /// The order after the jump. Multiples of the tiles' factorial pass through unchanged.
    #[inline(always)]
    pub fn apply(&self, jump: Jump, order: u32) -> u32 {
        let fraction = jump.reciprocal.wrapping_mul(order.into());
        let window = (u128::from(fraction) * u128::from(jump.span)) >> 64;
        order.wrapping_add_signed(self.differences[jump.start as usize + window as usize])
    }
}

/// The slow way: swap neighbours, one pair of digits at a time.
fn jumped(mut order: u32, from: usize, to: usize) -> u32 {
    for made in 0..from.abs_diff(to) {
        let place = if from < to {
            from + made
        } else {
            from - made - 1
        };
        let (unit, base) = (factorial(place) as u32, place as u32 + 1);
        let (first, second) = (order / unit % base, order / unit / base % (base + 1));
        // The second tile is the smaller exactly when more tiles before it are larger.
        let swapped = if second > first {
            second - 1 + first * base
        } else {
            second + (first + 1) * base
        };
        order = order - (first + second * base) * unit + swapped * unit;
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ranks_match_the_classic_examples() {
        assert_eq!(cantor_rank(&"123456780".parse().unwrap()), Some(46233));
        assert_eq!(inversion_rank(&"137246805".parse().unwrap()), Some(55596));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_jump_equals_ranking_afresh(
            mut tiles in Just((0..11).collect::<Vec<Tile>>()).prop_shuffle(), from in 0..11usize, offset in -2..=2isize,
        ) {
            let to = from.saturating_add_signed(offset).min(10);
            let (reorder, before) = (Reorder::new(11, 3), order_of(tiles.iter().copied()));
            let tile = tiles.remove(from);
            tiles.insert(to, tile);
            prop_assert_eq!(reorder.apply(reorder.jump(from as u32, to as u32), before), order_of(tiles.into_iter()));
        }
    }
}
