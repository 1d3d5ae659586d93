//! The factor by which a weighted search trusts its heuristic.

/// A factor of at least 1, as a fraction, so that g + w * h is exact and equal values tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight {
    numerator: u64,
    denominator: u64,
}

impl Weight {
    pub const ONE: Self = Self {
        numerator: 1,
        denominator: 1,
    };
    pub const MAX: f64 = 1000.0;

    /// Exact for up to six decimals. A longer factor gets a convergent of its continued fraction,
    /// so 1.3333333333 is 4/3.
    pub fn new(factor: f64) -> Option<Self> {
        /// With this, no priority overflows.
        const MOST_DENOMINATOR: f64 = 1e6;
        (1.0..=Self::MAX).contains(&factor).then_some(())?;
        let (mut before, mut last, mut rest) = ([1.0, 0.0], [factor.floor(), 1.0], factor);
        loop {
            rest = rest.fract().recip();
            let next = [0, 1].map(|part| rest.floor() * last[part] + before[part]);
            if next[1] > MOST_DENOMINATOR {
                return Some(Self {
                    numerator: last[0] as u64,
                    denominator: last[1] as u64,
                });
            }
            (before, last) = (last, next);
        }
    }

    /// g + w * h, counted in [`Self::parts`] of a tick.
    #[inline(always)]
    pub fn priority(self, g: u64, h: u32) -> u64 {
        g * self.denominator + u64::from(h) * self.numerator
    }

    pub fn parts(self) -> u64 {
        self.denominator
    }

    /// The least that a path can cost, if a weighted search has come as far as this priority.
    #[inline(always)]
    pub fn bound(self, priority: u64) -> u64 {
        priority.div_ceil(self.numerator)
    }

    /// The most ticks that are within this factor of `cost`.
    pub fn inflate_ticks(self, cost: u64) -> u64 {
        (u128::from(cost) * u128::from(self.numerator) / u128::from(self.denominator)) as u64
    }

    /// The fewest ticks of which `cost` is within this factor.
    pub fn deflate_ticks(self, cost: u64) -> u64 {
        self.bound(self.priority(cost, 0))
    }
}

#[cfg(test)]
#[test]
fn every_weight_with_few_decimals_is_exact() {
    for millionths in (1_000_000..1_000_000_000).step_by(99_991) {
        for millionths in [millionths, millionths / 10_000 * 10_000] {
            let weight = Weight::new(millionths as f64 / 1e6).unwrap();
            assert_eq!(
                weight.numerator * 1_000_000,
                millionths * weight.denominator
            );
        }
    }
}
