//! A board within the bound, with all that its children are made from.

use crate::{
    board::{Move, Tile},
    tables::{Exit, PatternState, Track},
};

pub(super) const MAX_VIEWS: usize = 8;

/// `CELLS` and `TRACKS` are capacities.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Node<const CELLS: usize, const TRACKS: usize> {
    pub tracks: [Track; TRACKS],
    pub tiles: [u8; CELLS],
    /// The path so far, four moves to a byte: room for more than any board of this size needs.
    trail: [[u8; CELLS]; 3],
    /// For each view, how many more of its rises the bound allows.
    pub slack: [i8; MAX_VIEWS],
    /// The automaton's.
    pub state: u32,
    pub depth: u16,
    blank: u8,
}

/// The sum of slacks that are not negative, by one multiplication. It only orders work, so an overflow is harmless.
#[inline(always)]
pub(super) fn total(slack: [i8; MAX_VIEWS]) -> usize {
    (bytemuck::cast::<_, u64>(slack).wrapping_mul(u64::MAX / 255) >> 56) as usize
}

impl<const CELLS: usize, const TRACKS: usize> Node<CELLS, TRACKS> {
    /// From the heuristic's memo: a slot for each table, and a sum for each view.
    pub fn root(tiles: &[Tile], blank: usize, (slots, sums): (&[u64], &[u64]), bound: u32) -> Self {
        Self {
            tracks: std::array::from_fn(|index| {
                PatternState(slots.get(index).copied().unwrap_or(0)).into()
            }),
            tiles: std::array::from_fn(|cell| tiles.get(cell).map_or(0, |&tile| tile as u8)),
            trail: [[0; CELLS]; 3],
            slack: std::array::from_fn(|view| {
                sums.get(view).map_or(0, |sum| (u64::from(bound) - sum) / 2) as i8
            }),
            state: blank as u32,
            depth: 0,
            blank: blank as u8,
        }
    }

    /// Becomes its own child, but for the tracks.
    #[inline(always)]
    pub fn advance(&mut self, exit: Exit, tile: u8, slack: [i8; MAX_VIEWS]) {
        let made = usize::from(self.depth);
        self.tiles[usize::from(self.blank) % CELLS] = tile;
        self.trail.as_flattened_mut()[made / 4] |= (exit.step as u8) << (made % 4 * 2);
        (self.slack, self.state, self.depth, self.blank) =
            (slack, exit.state, self.depth + 1, exit.cell as u8);
    }

    pub fn total_slack(&self) -> usize {
        total(self.slack)
    }

    pub fn path(&self) -> impl Iterator<Item = Move> {
        let trail = self.trail.as_flattened();
        (0..usize::from(self.depth))
            .map(|made| Move::from_bits(u64::from(trail[made / 4]) >> (made % 4 * 2)))
    }
}
