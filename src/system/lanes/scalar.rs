//! One lane, for any processor.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{Lanes, MOST_LANES, Mask};

#[derive(Clone, Copy)]
pub(super) struct Scalar;

#[derive(Clone, Copy)]
pub(super) struct Word(u32);

macro_rules! operators {
    ($($name:ident $method:ident $operation:ident,)*) => {$(
        impl $name for Word {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$operation(other.0))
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

impl Lanes for Scalar {
    type Vector = Word;
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(self, value: u32) -> Word {
        Word(value)
    }

    #[inline(always)]
    fn load(self, words: &[u32; MOST_LANES]) -> Word {
        Word(words[0])
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MOST_LANES], vector: Word) {
        words[0] = vector.0;
    }

    #[inline(always)]
    fn compress(self, words: &mut [u32; MOST_LANES], vector: Word, _: Mask) {
        words[0] = vector.0;
    }

    #[inline(always)]
    fn min(self, a: Word, b: Word) -> Word {
        Word(a.0.min(b.0))
    }

    #[inline(always)]
    fn signs(self, vector: Word) -> Mask {
        vector.0 >> 31
    }

    #[inline(always)]
    fn less(self, a: Word, b: Word) -> Word {
        Word(u32::from(a.0 < b.0).wrapping_neg())
    }

    #[inline(always)]
    fn select(self, table: &[u32; 8], index: Word) -> Word {
        Word(table[index.0 as usize % 8])
    }

    #[inline(always)]
    fn unzip(self, [pair, ..]: [u64; MOST_LANES]) -> [Word; 2] {
        [Word(pair as u32), Word((pair >> 32) as u32)]
    }
}
