//! How every board in the beam was reached, in half a byte each.
//!
//! A layer keeps its boards in the order of their parents. So four bits for each parent, which say
//! which of its moves were kept, are enough: board k of the next layer is the k-th bit that is set.

use crate::board::Move;

#[derive(Default)]
pub(super) struct Trail {
    bits: Vec<u64>,
    /// Where each layer's bits begin.
    starts: Vec<usize>,
}

impl Trail {
    /// Adds a layer, given each board's parent and move, in order.
    pub fn push(&mut self, parents: usize, links: impl Iterator<Item = (usize, Move)>) {
        let start = self.bits.len();
        self.starts.push(start);
        self.bits.resize(start + parents.div_ceil(16), 0);
        links.for_each(|(parent, step)| {
            self.bits[start + parent / 16] |= 1 << (parent % 16 * 4 + step as usize)
        });
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn bytes(&self) -> u64 {
        8 * (self.bits.len() + self.starts.len()) as u64
    }

    /// The moves to board `index` of the layer at `depth`.
    pub fn path(&self, depth: usize, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for &start in self.starts[..depth].iter().rev() {
            let mut words = self.bits[start..].iter().enumerate();
            let (at, word) = loop {
                let (at, &word) = words.next().expect("every board has its bit");
                match index.checked_sub(word.count_ones() as usize) {
                    Some(later) => index = later,
                    None => break (at, word),
                }
            };
            let bit = (0..index)
                .fold(word, |left, _| left & (left - 1))
                .trailing_zeros();
            moves.push(Move::from_bits(bit.into()));
            index = 16 * at + bit as usize / 4;
        }
        moves.reverse();
        moves
    }
}
