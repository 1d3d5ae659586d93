//! The memory that one thread keeps between searches.

use super::{kernels, packed};

/// The memory that searches reuse from board to board, on one thread.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) ranked: packed::RankedArena,
    pub(super) eight: kernels::eight::Arrays,
    pub(super) stack: kernels::idastar::Stack,
    /// Of the boards whose stored paths are being fetched.
    pub ranks: Vec<usize>,
}
