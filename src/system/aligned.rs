//! Keeps data on cache lines of its own.
//!
//! The worker that first needs a table allocates it beside its own small, busy buffers. If the two
//! share a line, every write stalls the other workers, and two threads can be slower than one.

use std::ops::{Deref, DerefMut};

use aligned_vec::{AVec, ConstAlign};

const CACHE_LINE: usize = 64;

/// A value that shares no cache line with another.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct CacheAligned<T: ?Sized>(pub T);

impl<T: ?Sized> Deref for CacheAligned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> DerefMut for CacheAligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// The same for an array, when it is made by [`aligned`].
pub(crate) type AlignedVec<T> = AVec<T, ConstAlign<CACHE_LINE>>;

pub(crate) fn aligned<T>(items: impl IntoIterator<Item = T>) -> AlignedVec<T> {
    let mut array = AlignedVec::from_iter(CACHE_LINE, items);
    // Spare room keeps the next allocation off the last line.
    array.reserve_exact(CACHE_LINE.div_ceil(size_of::<T>()));
    array
}
