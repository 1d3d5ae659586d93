//! A table with a byte to an entry. Its pattern knows what the bytes mean.

use crate::system::{Lease, SharedWords};

pub(crate) struct ByteTable {
    pub(super) entries: SharedWords,
    pub(super) _memory: Lease,
}

impl ByteTable {
    #[inline(always)]
    pub fn entries(&self) -> &[u8] {
        bytemuck::cast_slice(&self.entries)
    }
}
