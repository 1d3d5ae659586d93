//! How every board in the beam was reached, in half a byte each.
//!
//! A board carries its last few moves, and the index of the ancestor that they start from. Only
//! every sixteenth layer is saved, and a path is pieced together from those.

use bytemuck::{Pod, Zeroable};

use crate::board::Move;

/// The moves that fit into a [`History`].
const SPAN: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    /// An index into the last layer that was saved.
    ancestor: u32,
    /// Two bits for each move since then, the last move lowest.
    moves: u32,
}

impl History {
    #[inline(always)]
    pub fn after(self, step: Move) -> Self {
        let moves = self.moves << 2 | step as u32;
        Self { moves, ..self }
    }
}

#[derive(Default)]
pub(super) struct Trail {
    saved: Vec<Vec<History>>,
    depth: usize,
    bytes: u64,
}

impl Trail {
    /// Counts a new layer. If its histories are full, it saves them and starts them afresh.
    pub fn push<'a>(&mut self, histories: impl Iterator<Item = &'a mut History>) {
        self.depth += 1;
        if self.depth.is_multiple_of(SPAN) {
            let restart = |(index, history): (usize, &mut History)| {
                let ancestor = index as u32;
                std::mem::replace(history, History { ancestor, moves: 0 })
            };
            let layer: Vec<History> = histories.enumerate().map(restart).collect();
            self.bytes += (size_of_val(&*layer) + size_of_val(&layer)) as u64;
            self.saved.push(layer);
        }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The moves to a child at `depth`, whose history is its parent's and one move more.
    pub fn path(&self, depth: usize, mut history: History) -> Vec<Move> {
        let mut moves = Vec::with_capacity(depth);
        for before in (0..depth).rev() {
            moves.push(Move::from_bits(history.moves.into()));
            history.moves >>= 2;
            if before > 0 && before.is_multiple_of(SPAN) {
                history = self.saved[before / SPAN - 1][history.ancestor as usize];
            }
        }
        moves.reverse();
        moves
    }
}
