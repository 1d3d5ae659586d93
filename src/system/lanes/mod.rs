//! Vectors of 32-bit lanes, so that one source serves AVX-512, AVX2 and any other processor.
//!
//! Every operation is safe. A value of a [`Lanes`] type is the proof that the processor has its
//! instructions, and no index can leave its table.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod gather;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

pub(crate) use self::gather::Indexes;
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
    /// All ones where `a` is less than `b`, and else 0. Both must be below 2^31.
    fn less(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Reads a table that stays in a register. Each index must be below 8.
    fn select(self, table: &[u32; 8], index: Self::Vector) -> Self::Vector;
    /// The low and the high halves of the first [`Self::COUNT`] of `pairs`.
    fn unzip(self, pairs: [u64; MOST_LANES]) -> [Self::Vector; 2];
    /// The sum of the products, which wraps.
    fn dot(self, a: [i16; 16], b: [i16; 16]) -> i32;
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
        _ => work.run(portable::Portable),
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
