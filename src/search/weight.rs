//! The factor by which a weighted search trusts its heuristic.

/// A factor of at least 1, in fixed point and rounded down so that the bound on the path holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(u64);

const FRACTION_BITS: u32 = 16;

impl Weight {
    pub const ONE: Self = Self(1 << FRACTION_BITS);
    pub const MAX: f64 = 1000.0;

    pub fn new(factor: f64) -> Option<Self> {
        let fixed = (factor * Self::ONE.0 as f64) as u64;
        (1.0..=Self::MAX).contains(&factor).then_some(Self(fixed))
    }

    #[inline(always)]
    pub fn inflate(self, h: u32) -> u32 {
        ((u64::from(h) * self.0) >> FRACTION_BITS) as u32
    }

    /// The same for costs, which are far larger numbers.
    pub fn inflate_ticks(self, h: u64) -> u64 {
        ((u128::from(h) * u128::from(self.0)) >> FRACTION_BITS) as u64
    }

    /// The least that the shortest path can be, if a weighted search has come as far as `cost`.
    #[inline(always)]
    pub fn deflate(self, cost: u32) -> u32 {
        self.deflate_ticks(cost.into()) as u32
    }

    #[inline(always)]
    pub fn deflate_ticks(self, cost: u64) -> u64 {
        (cost << FRACTION_BITS).div_ceil(self.0)
    }
}
