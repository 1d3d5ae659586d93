//! Keeps every allocation on cache lines of its own.
//!
//! The worker that first needs a heuristic allocates it beside its own small, busy buffers. When
//! the two share a line, every other worker stalls on it, and two threads can be slower than one.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, with a gap after each block.
pub struct Spaced;

#[inline]
fn with_gap(size: usize, align: usize) -> Option<Layout> {
    const CACHE_LINE: usize = 64;
    Layout::from_size_align(size.checked_add(CACHE_LINE)?, align).ok()
}

// SAFETY: every call goes to `System` with the same alignment and a size that is larger by a
// constant, so each block is freed with the layout that it was made with.
unsafe impl GlobalAlloc for Spaced {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not zero.
        with_gap(layout.size(), layout.align()).map_or(std::ptr::null_mut(), |layout| unsafe {
            System.alloc(layout)
        })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not zero.
        with_gap(layout.size(), layout.align()).map_or(std::ptr::null_mut(), |layout| unsafe {
            System.alloc_zeroed(layout)
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let Some(layout) = with_gap(layout.size(), layout.align()) {
            // SAFETY: the caller got `block` from us, and so from `System` with this very layout.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let layouts =
            with_gap(layout.size(), layout.align()).zip(with_gap(new_size, layout.align()));
        // SAFETY: as for `dealloc`, and the new size makes a valid layout.
        layouts.map_or(std::ptr::null_mut(), |(old, new)| unsafe {
            System.realloc(block, old, new.size())
        })
    }
}
