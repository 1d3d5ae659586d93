//! One lane, for any processor.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{Gatherable, Lanes, MOST_LANES, Mask};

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
    fn look_up(self, table: &[u8; 32], index: Word) -> Word {
        Word(table[index.0 as usize % 32].into())
    }

    #[inline(always)]
    fn select(self, table: &[u32; 8], index: Word) -> Word {
        Word(table[index.0 as usize % 8])
    }

    #[inline(always)]
    fn gather(self, bytes: &Gatherable<'_>, offset: Word) -> Word {
        self.load(&bytes.fetch(self, offset))
    }

    #[inline(always)]
    fn gather_pair(self, bytes: &Gatherable<'_>, offset: Word) -> [Word; 2] {
        let [[first, second], ..] = bytes.fetch(self, offset);
        [Word(first), Word(second)]
    }
}
