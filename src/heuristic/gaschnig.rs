//! The exact distance in an easier puzzle, where any tile may jump into the blank.
//!
//! Each misplaced tile jumps once, and each cycle of them that lacks the blank costs one more
//! jump to bring the blank in.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::board::{Puzzle, Slide, Tile};

pub(super) struct Gaschnig(pub Arc<Puzzle>);

impl Estimator for Gaschnig {
    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        let (mut counted, mut jumps) = (vec![false; tiles.len()], 0);
        for first in 0..tiles.len() {
            if !counted[first] && usize::from(tiles[first]) != first {
                let length = cycle(tiles, first)
                    .inspect(|&cell| counted[cell] = true)
                    .count() as u32;
                let has_blank = cycle(tiles, first).any(|cell| tiles[cell] == self.0.home);
                jumps += if has_blank { length - 1 } else { length + 1 };
            }
        }
        jumps
    }

    /// A swap with the blank either joins the tile's cycle to the blank's, or splits the blank's in two.
    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        let home = usize::from(slide.tile);
        let joins_a_cycle =
            home != slide.from && cycle(parent.tiles, slide.from).all(|cell| cell != slide.to);
        if home == slide.to || joins_a_cycle {
            parent.value - 1
        } else {
            parent.value + 1
        }
    }
}

/// The cells met by going from each tile to its home, until back at `first`.
fn cycle(tiles: &[Tile], first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&cell| {
        Some(usize::from(tiles[cell])).filter(|&next| next != first)
    })
}
