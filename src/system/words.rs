//! Large zeroed arrays on huge pages.

use std::{
    io,
    ops::{Deref, DerefMut},
};

use memmap2::MmapMut;

/// An array of 64-bit words in an anonymous map.
///
/// Random reads of a table miss the TLB unless its pages are huge, and Linux gives huge pages
/// only to anonymous memory that asks. Unlike a map of the file, it also survives truncation.
#[derive(Debug)]
pub(crate) struct Words {
    map: MmapMut,
    len: usize,
}

impl Words {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = len * size_of::<u64>();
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
        Ok(Self { map, len })
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map[..self.len * size_of::<u64>()])
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<u64>()])
    }
}
