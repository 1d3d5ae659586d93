//! Lanes for any processor: plain arrays, which the compiler turns into whatever vectors it may use.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{Lanes, MOST_LANES, Mask};

const COUNT: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[derive(Clone, Copy)]
pub(super) struct Vector([u32; COUNT]);

impl Vector {
    /// Unlike `array::from_fn`, this is inlined in every profile.
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u32) -> Self {
        Self([word(0), word(1), word(2), word(3)])
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self::from_fn(|lane| operation(self.0[lane], other.0[lane]))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:ident,)*) => {$(
        impl $name for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u32::$operation)
            }
        }
    )*};
}

operators! {
    Add add wrapping_add,
    Sub sub wrapping_sub,
    Mul mul wrapping_mul,
    BitAnd bitand bitand,
    BitOr bitor bitor,
    BitXor bitxor bitxor,
    Shl shl wrapping_shl,
    Shr shr wrapping_shr,
}

impl Lanes for Portable {
    type Vector = Vector;
    const COUNT: usize = COUNT;

    #[inline(always)]
    fn splat(self, value: u32) -> Vector {
        Vector([value; COUNT])
    }

    #[inline(always)]
    fn load(self, words: &[u32; MOST_LANES]) -> Vector {
        Vector::from_fn(|lane| words[lane])
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MOST_LANES], vector: Vector) {
        words[..COUNT].copy_from_slice(&vector.0);
    }

    #[inline(always)]
    fn compress(self, words: &mut [u32; MOST_LANES], vector: Vector, mask: Mask) {
        let mut kept = 0;
        for (lane, word) in vector.0.into_iter().enumerate() {
            words[kept] = word;
            kept += mask as usize >> lane & 1;
        }
    }

    #[inline(always)]
    fn min(self, a: Vector, b: Vector) -> Vector {
        a.zip(b, u32::min)
    }

    #[inline(always)]
    fn signs(self, vector: Vector) -> Mask {
        (0..COUNT).map(|lane| vector.0[lane] >> 31 << lane).sum()
    }

    #[inline(always)]
    fn less(self, a: Vector, b: Vector) -> Vector {
        a.zip(b, |a, b| u32::from((a as i32) < b as i32).wrapping_neg())
    }

    #[inline(always)]
    fn select(self, table: &[u32; 8], index: Vector) -> Vector {
        Vector::from_fn(|lane| table[index.0[lane] as usize % 8])
    }

    #[inline(always)]
    fn unzip(self, pairs: [u64; MOST_LANES]) -> [Vector; 2] {
        let half = |shift: u32| Vector::from_fn(|lane| (pairs[lane] >> shift) as u32);
        [half(0), half(32)]
    }

    #[inline(always)]
    fn dot(self, a: [i16; 16], b: [i16; 16]) -> i32 {
        let products = std::iter::zip(a, b).map(|(a, b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add)
    }
}
