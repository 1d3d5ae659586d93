//! The memory of a graph search.

use rustc_hash::FxHashSet;

use super::{Node, Visited};
use crate::{
    board::Tile,
    search::{
        Stop,
        open_list::{Buckets, Heap},
    },
    system::Lease,
};

/// Everything that a search allocates.
#[derive(Default)]
pub(in crate::search) struct Arena<V: Visited> {
    pub visited: [V; 2],
    pub layers: [Vec<Node<V::Key>>; 3],
    pub open: OpenLists<V::Key>,
    pub memos: Vec<u64>,
    pub tiles: Vec<Tile>,
    pub frontier: FxHashSet<V::Key>,
    /// Last, so that it is given back only after the memory is.
    pub memory: Memory,
}

/// A search uses one of these. They are kept for their memory.
#[derive(Default)]
pub(in crate::search) struct OpenLists<K> {
    pub buckets: Buckets<Node<K>>,
    pub heap: Heap<Node<K>>,
}

#[derive(Default)]
pub(in crate::search) struct Memory {
    pub(super) lease: Option<Lease>,
    granted: u64,
}

impl Memory {
    /// Makes sure that the budget covers `bytes`, asking for a little more so as to ask seldom.
    #[inline(always)]
    pub fn cover<V: Visited>(&mut self, bytes: impl FnOnce() -> u64) -> Result<(), Stop> {
        const MARGIN: u64 = 256 << 10;
        let Some(lease) = self.lease.as_mut().filter(|_| !V::IS_FIXED) else {
            return Ok(());
        };
        let bytes = bytes();
        if bytes > self.granted || bytes + 2 * MARGIN < self.granted {
            self.granted = bytes + MARGIN;
            if !lease.resize(self.granted) {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }
}

/// What a list holds, spare room included.
pub(in crate::search) fn bytes<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}
