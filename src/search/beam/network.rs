//! The small network of a learned guide.
//!
//! As in a chess engine's NNUE, a board carries the sums that its tiles put into the hidden units,
//! and a move only swaps one tile's share:
//!
//! ```text
//! sums    = parent's sums - inputs[from][tile] + inputs[to][tile]
//! outlook = outputs[blank] · max(0, sums + thresholds[blank])
//! ```
//!
//! The blank's cell picks the last layer, so the network can tell whether the blank is where there
//! is work to do. All is in whole numbers, which wrap, so every processor agrees.

use bytemuck::{Pod, Zeroable};

use crate::system::lanes::Lanes;

/// The number of hidden units. Two or four times as many give no shorter paths.
pub(super) const HIDDEN: usize = 16;

/// A weight is a whole number of this fraction.
pub(super) const SCALE: i32 = 128;

/// A number for each hidden unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Sums(pub [i16; HIDDEN]);

pub(super) struct Network {
    /// By a cell, then the tile in it. The blank's are 0.
    pub inputs: Vec<Sums>,
    /// The thresholds and the outputs, by the blank's cell.
    pub last_layers: Vec<[Sums; 2]>,
}

impl Network {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.inputs) + size_of_val(&*self.last_layers)
    }

    pub fn sums<T: Copy + Into<usize>>(&self, board: &[T]) -> Sums {
        let mut sums = Sums::zeroed();
        for (inputs, &tile) in self.inputs.chunks_exact(board.len()).zip(board) {
            let Sums(inputs) = &inputs[tile.into()];
            for (sum, input) in sums.0.iter_mut().zip(inputs) {
                *sum = sum.wrapping_add(*input);
            }
        }
        sums
    }

    #[inline(always)]
    pub fn slide(&self, from: usize, to: usize) -> Slide<'_> {
        let cells = self.last_layers.len();
        let inputs = |cell: usize| &self.inputs[cell * cells..][..cells];
        Slide {
            left: inputs(from),
            entered: inputs(to),
            last_layer: self.last_layers[from],
        }
    }
}

/// The part of the network that serves a move between two cells, whichever tile makes it.
pub(super) struct Slide<'a> {
    left: &'a [Sums],
    entered: &'a [Sums],
    last_layer: [Sums; 2],
}

impl Slide<'_> {
    /// The sums once `tile` has moved.
    #[inline(always)]
    pub fn after(&self, sums: &Sums, tile: usize) -> Sums {
        let (Sums(left), Sums(entered)) = (&self.left[tile], &self.entered[tile]);
        let mut after = *sums;
        for (unit, sum) in after.0.iter_mut().enumerate() {
            *sum = sum.wrapping_add(entered[unit]).wrapping_sub(left[unit]);
        }
        after
    }

    /// What the network adds to the score once `tile` has moved.
    #[inline(always)]
    pub fn outlook<L: Lanes>(&self, l: L, sums: &Sums, tile: usize) -> i32 {
        let [Sums(thresholds), Sums(outputs)] = &self.last_layer;
        let Sums(mut active) = self.after(sums, tile);
        for unit in 0..HIDDEN {
            active[unit] = active[unit].wrapping_add(thresholds[unit]).max(0);
        }
        l.dot(active, *outputs) >> SCALE.ilog2()
    }
}
