//! Sixteen lanes. An [`Avx512`] is made only in [`run`], which needs the instructions.

use std::arch::x86_64::*;

use super::{Lanes, MOST_LANES, Mask, Vectorised, operators};

#[derive(Clone, Copy)]
struct Avx512(());

#[derive(Clone, Copy)]
struct Vector(__m512i);

#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2,avx512f")]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run(Avx512(()))
}

operators! { Vector:
    Add add _mm512_add_epi32,
    Sub sub _mm512_sub_epi32,
    Mul mul _mm512_mullo_epi32,
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512,
    Shl shl _mm512_sllv_epi32,
    Shr shr _mm512_srlv_epi32,
}

impl Lanes for Avx512 {
    type Vector = Vector;
    const COUNT: usize = 16;

    #[inline(always)]
    fn splat(self, value: u32) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, words: &[u32; MOST_LANES]) -> Vector {
        // SAFETY: `self` proves AVX-512, and the array holds a vector.
        Vector(unsafe { _mm512_loadu_si512(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MOST_LANES], vector: Vector) {
        // SAFETY: `self` proves AVX-512, and the array holds a vector.
        unsafe { _mm512_storeu_si512(words.as_mut_ptr().cast(), vector.0) }
    }

    /// By way of a register: compressing straight to memory is very slow on Zen 4.
    #[inline(always)]
    fn compress(self, words: &mut [u32; MOST_LANES], vector: Vector, mask: Mask) {
        // SAFETY: `self` proves AVX-512.
        let packed = unsafe { _mm512_maskz_compress_epi32(mask as u16, vector.0) };
        self.store(words, Vector(packed));
    }

    #[inline(always)]
    fn min(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_min_epu32(a.0, b.0) })
    }

    #[inline(always)]
    fn signs(self, vector: Vector) -> Mask {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_cmplt_epi32_mask(vector.0, self.splat(0).0).into() }
    }

    #[inline(always)]
    fn less(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_maskz_set1_epi32(_mm512_cmplt_epi32_mask(a.0, b.0), -1) })
    }

    #[inline(always)]
    fn select(self, table: &[u32; 8], index: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512, and the array holds half a vector.
        unsafe {
            let table = _mm512_zextsi256_si512(_mm256_loadu_si256(table.as_ptr().cast()));
            Vector(_mm512_permutexvar_epi32(index.0, table))
        }
    }

    #[inline(always)]
    fn unzip(self, pairs: [u64; MOST_LANES]) -> [Vector; 2] {
        let [first, second]: [__m512i; 2] = bytemuck::cast(pairs);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
            let odd = Vector(even) + self.splat(1);
            [
                Vector(_mm512_permutex2var_epi32(first, even, second)),
                Vector(_mm512_permutex2var_epi32(first, odd.0, second)),
            ]
        }
    }

    #[inline(always)]
    fn dot(self, a: [i16; 16], b: [i16; 16]) -> i32 {
        // SAFETY: `self` proves AVX-512, and so AVX2.
        let pairs = unsafe { _mm256_madd_epi16(bytemuck::cast(a), bytemuck::cast(b)) };
        let pairs: [i32; 8] = bytemuck::cast(pairs);
        pairs.into_iter().fold(0, i32::wrapping_add)
    }
}
