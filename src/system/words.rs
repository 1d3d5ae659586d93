//! Large arrays on huge pages: zeroed ones to fill, and finished ones to read.

use std::{
    fs::File,
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

/// An array in an anonymous map.
///
/// Random reads of a table miss the TLB unless its pages are huge, and Linux gives huge pages
/// only to a map that asks.
#[derive(Debug)]
pub(crate) struct HugeArray<T> {
    map: MmapMut,
    len: usize,
    item: PhantomData<T>,
}

pub(crate) type Words = HugeArray<u64>;

impl<T: Pod> HugeArray<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = len * size_of::<T>();
        let is_large = bytes >= HUGE_PAGE / 2;
        // Linux aligns a map to huge pages when its length is a multiple of them.
        let map = MmapMut::map_anon(if is_large {
            bytes.next_multiple_of(HUGE_PAGE)
        } else {
            bytes.max(8)
        })?;
        #[cfg(target_os = "linux")]
        if is_large && !super::cpu::Simd::is_turned_off() {
            // Only speed depends on the advice being taken.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        let item = PhantomData;
        Ok(Self { map, len, item })
    }
}

impl<T: Pod> Deref for HugeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for HugeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}

/// Words that are only read. Those of a file are shared with every process that maps it.
#[derive(Debug)]
pub(crate) struct SharedWords {
    map: Mmap,
    bytes: std::ops::Range<usize>,
}

impl SharedWords {
    /// The words of `file` after its first `skipped`. Its length must be a whole number of words.
    pub fn of_file(file: &File, skipped: usize) -> io::Result<Self> {
        // SAFETY: a table's file is only ever replaced by a rename, which leaves a map as it is.
        let map = unsafe { Mmap::map(file) }?;
        #[cfg(target_os = "linux")]
        if !super::cpu::Simd::is_turned_off() {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        let bytes = skipped * size_of::<u64>()..map.len();
        Ok(Self { map, bytes })
    }
}

impl TryFrom<Words> for SharedWords {
    type Error = io::Error;

    fn try_from(Words { map, len, .. }: Words) -> io::Result<Self> {
        let (map, bytes) = (map.make_read_only()?, 0..len * size_of::<u64>());
        Ok(Self { map, bytes })
    }
}

impl Deref for SharedWords {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map[self.bytes.clone()])
    }
}
