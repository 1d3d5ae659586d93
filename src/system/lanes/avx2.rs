//! Eight lanes. An [`Avx2`] is made only in [`run`], which needs the instructions.

use std::arch::x86_64::*;

use super::{Lanes, MOST_LANES, Mask, Vectorised, operators};

#[derive(Clone, Copy)]
struct Avx2(());

#[derive(Clone, Copy)]
struct Vector(__m256i);

#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run(Avx2(()))
}

operators! { Vector:
    Add add _mm256_add_epi32,
    Sub sub _mm256_sub_epi32,
    Mul mul _mm256_mullo_epi32,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256,
    Shl shl _mm256_sllv_epi32,
    Shr shr _mm256_srlv_epi32,
}

/// AVX2 cannot compress, so this lists the lanes of each mask for a permutation to fetch.
static LANES_OF: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (mask, lane) = (at / 8, at % 8);
        let lower = mask & ((1 << lane) - 1);
        if mask >> lane & 1 == 1 {
            table[mask][(lower as u8).count_ones() as usize] = lane as u8;
        }
        at += 1;
    }
    table
};

impl Lanes for Avx2 {
    type Vector = Vector;
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(self, value: u32) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, words: &[u32; MOST_LANES]) -> Vector {
        // SAFETY: `self` proves AVX2, and the array holds a vector.
        Vector(unsafe { _mm256_loadu_si256(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MOST_LANES], vector: Vector) {
        // SAFETY: `self` proves AVX2, and the array holds a vector.
        unsafe { _mm256_storeu_si256(words.as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn compress(self, words: &mut [u32; MOST_LANES], vector: Vector, mask: Mask) {
        let lanes = i64::from_le_bytes(LANES_OF[mask as usize % 256]);
        // SAFETY: `self` proves AVX2.
        let packed = unsafe {
            _mm256_permutevar8x32_epi32(vector.0, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lanes)))
        };
        self.store(words, Vector(packed));
    }

    #[inline(always)]
    fn min(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_min_epu32(a.0, b.0) })
    }

    #[inline(always)]
    fn signs(self, vector: Vector) -> Mask {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(vector.0)) as Mask }
    }

    #[inline(always)]
    fn less(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_cmpgt_epi32(b.0, a.0) })
    }

    #[inline(always)]
    fn select(self, table: &[u32; 8], index: Vector) -> Vector {
        // SAFETY: `self` proves AVX2, and the array holds a vector.
        unsafe {
            let table = _mm256_loadu_si256(table.as_ptr().cast());
            Vector(_mm256_permutevar8x32_epi32(table, index.0))
        }
    }

    #[inline(always)]
    fn unzip(self, pairs: [u64; MOST_LANES]) -> [Vector; 2] {
        let [a, b, c, d, e, f, g, h, ..] = pairs;
        // A shuffle works within each half, so the halves are dealt out first.
        let [first, second]: [__m256; 2] = bytemuck::cast([a, b, e, f, c, d, g, h]);
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                Vector(_mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(
                    first, second,
                ))),
                Vector(_mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(
                    first, second,
                ))),
            ]
        }
    }

    #[inline(always)]
    fn dot(self, a: [i16; 16], b: [i16; 16]) -> i32 {
        // SAFETY: `self` proves AVX2.
        let pairs = unsafe { _mm256_madd_epi16(bytemuck::cast(a), bytemuck::cast(b)) };
        let pairs: [i32; 8] = bytemuck::cast(pairs);
        pairs.into_iter().fold(0, i32::wrapping_add)
    }
}
