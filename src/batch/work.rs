//! Inputs on their way to a worker.

use std::{ops::Range, sync::Arc};

/// Inputs that arrive together, and that several workers may share out.
pub trait Block: Send + Sync {
    fn count(&self) -> usize;

    /// The memory that it holds, which bounds how many are queued.
    fn bytes(&self) -> usize;
}

/// Some inputs of a block, with consecutive places.
pub struct Work<B> {
    pub block: Arc<B>,
    pub range: Range<usize>,
    /// The place of the first.
    pub first: u64,
}

impl<B: Block> Work<B> {
    pub fn new(block: B, first: u64) -> Self {
        Self {
            range: 0..block.count(),
            block: Arc::new(block),
            first,
        }
    }

    /// Keeps at most `count` inputs, and returns the rest.
    pub fn split_off(&mut self, count: usize) -> Self {
        let count = count.min(self.range.len());
        let rest = self.range.start + count..self.range.end;
        self.range.end = rest.start;
        Self {
            block: Arc::clone(&self.block),
            range: rest,
            first: self.first + count as u64,
        }
    }
}
