//! Vectors of 32-bit lanes, so that one source serves AVX-512, AVX2 and any other processor.
//!
//! Every operation is safe. A value of a [`Lanes`] type is the proof that the processor has its
//! instructions, and no index can leave its table.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod scalar;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::cpu::Simd;

pub(crate) const MOST_LANES: usize = 16;

/// A bit for each lane, the first lane's lowest.
pub(crate) type Mask = u32;

/// Only code that is inlined into [`Vectorised::run`] is compiled for the vector instructions. So
/// its callees must be `#[inline(always)]`, and none of them a closure.
pub(crate) trait Lanes: Copy {
    /// Arithmetic wraps. A shift is lane by lane, and must be by less than 32.
    type Vector: Copy
        + Add<Output = Self::Vector>
        + Sub<Output = Self::Vector>
        + Mul<Output = Self::Vector>
        + BitAnd<Output = Self::Vector>
        + BitOr<Output = Self::Vector>
        + BitXor<Output = Self::Vector>
        + Shl<Output = Self::Vector>
        + Shr<Output = Self::Vector>;

    const COUNT: usize;

    fn splat(self, value: u32) -> Self::Vector;
    /// The first [`Self::COUNT`] of `words`.
    fn load(self, words: &[u32; MOST_LANES]) -> Self::Vector;
    fn store(self, words: &mut [u32; MOST_LANES], vector: Self::Vector);
    /// Stores the lanes of `mask` side by side. The words after them may be overwritten.
    fn compress(self, words: &mut [u32; MOST_LANES], vector: Self::Vector, mask: Mask);
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The lanes whose top bit is set.
    fn signs(self, vector: Self::Vector) -> Mask;
    /// Reads a small table that stays in registers. Each index must be below 32.
    fn look_up(self, table: &[u8; 32], index: Self::Vector) -> Self::Vector;
    /// Reads a smaller table of whole words. Each index must be below 8.
    fn select(self, table: &[u32; 8], index: Self::Vector) -> Self::Vector;
    /// The little-endian word at each offset into `bytes`. An offset too near the end, or past it,
    /// reads some other word, so lanes that are not in use may hold anything.
    ///
    /// It loads lane by lane. The gather instructions are slower than that on AMD's processors, and
    /// more than twice as slow on Intel's with the microcode against Downfall.
    fn gather(self, bytes: &Gatherable<'_>, offset: Self::Vector) -> Self::Vector;
    /// That word and the next, for the price of one.
    fn gather_pair(self, bytes: &Gatherable<'_>, offset: Self::Vector) -> [Self::Vector; 2];
}

/// Bytes whose length has been checked for [`Lanes::gather`].
#[derive(Clone, Copy)]
pub(crate) struct Gatherable<'a> {
    bytes: &'a [u8],
    /// The offset of the last whole pair of words.
    last: u32,
}

impl<'a> Gatherable<'a> {
    /// The bytes that must follow the last word which is to be read.
    pub const PADDING: usize = 4;

    #[inline(always)]
    pub fn new<T: bytemuck::NoUninit>(items: &'a [T]) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        assert!((8..=u32::MAX as usize).contains(&bytes.len()));
        Self {
            bytes,
            last: bytes.len() as u32 - 8,
        }
    }

    /// One `T` for each lane, and zeros after them.
    #[inline(always)]
    fn fetch<L: Lanes, T: bytemuck::Pod>(&self, l: L, offset: L::Vector) -> [T; MOST_LANES] {
        const { assert!(size_of::<T>() <= 8) };
        let mut offsets = [0; MOST_LANES];
        l.store(&mut offsets, l.min(offset, l.splat(self.last)));
        let mut items = [T::zeroed(); MOST_LANES];
        for lane in 0..L::COUNT {
            // SAFETY: eight bytes follow every offset up to `last`, and any bits are a valid `T`.
            // The volatile read only keeps the compiler from taking offsets out of the register,
            // which is slower.
            items[lane] = unsafe {
                let offset = match L::COUNT {
                    1 => offsets[lane],
                    _ => std::ptr::read_volatile(&offsets[lane]),
                };
                let start = self.bytes.as_ptr().add(offset as usize);
                start.cast::<T>().read_unaligned()
            };
        }
        items
    }
}

/// Work that is written once, for any [`Lanes`].
pub(crate) trait Vectorised {
    type Output;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// Runs `work` with the widest vectors that the processor has, up to `cap`.
#[inline]
pub(crate) fn run<W: Vectorised>(cap: Simd, work: W) -> W::Output {
    match cap.min(Simd::detected()) {
        // SAFETY: the processor has every feature that the function is compiled for.
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 => unsafe { avx512::run(work) },
        // SAFETY: likewise.
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 => unsafe { avx2::run(work) },
        _ => work.run(scalar::Scalar),
    }
}

/// Gives a wrapper of a register its operators, each by one intrinsic.
#[cfg(target_arch = "x86_64")]
macro_rules! operators {
    ($vector:ident: $($name:ident $method:ident $intrinsic:ident,)*) => {$(
        impl std::ops::$name for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: only the `Lanes` that proves the instruction can make such a vector.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
use operators;
