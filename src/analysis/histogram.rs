//! Quantiles in bounded memory.

use rustc_hash::FxHashMap;

/// Exact up to [`Self::MOST_VALUES`] distinct values. Beyond, values lose their lowest bits, as
/// few as will do, so the result does not depend on the order in which they came.
#[derive(Clone)]
pub struct Histogram {
    counts: FxHashMap<u64, u64>,
    significant_bits: u32,
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            counts: FxHashMap::default(),
            significant_bits: u64::BITS,
        }
    }
}

impl Histogram {
    const MOST_VALUES: usize = 8192;

    /// One that is small from the start, for values that are only drawn.
    pub fn coarse() -> Self {
        Self {
            significant_bits: 6,
            ..Self::default()
        }
    }

    #[inline]
    pub fn add(&mut self, value: u64, count: u64) {
        let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(self.significant_bits);
        *self.counts.entry(value >> dropped << dropped).or_default() += count;
        if self.counts.len() > Self::MOST_VALUES {
            self.coarsen(self.significant_bits - 1);
        }
    }

    #[cold]
    fn coarsen(&mut self, significant_bits: u32) {
        self.significant_bits = significant_bits;
        for (value, count) in std::mem::take(&mut self.counts) {
            self.add(value, count);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if other.significant_bits < self.significant_bits {
            self.coarsen(other.significant_bits);
        }
        for (&value, &count) in &other.counts {
            self.add(value, count);
        }
    }

    pub fn bytes(&self) -> usize {
        self.counts.capacity() / 7 * 8 * (size_of::<(u64, u64)>() + 1)
    }

    /// Each value, in rising order, with how many are no greater.
    pub fn cumulative(&self) -> Vec<(u64, u64)> {
        let mut counts = Vec::from_iter(self.counts.clone());
        counts.sort_unstable();
        (1..counts.len()).for_each(|index| counts[index].1 += counts[index - 1].1);
        counts
    }

    /// Each interpolates between the two nearest values. `None` if there are no values.
    pub fn quantiles<const N: usize>(&self, shares: [f64; N]) -> Option<[f64; N]> {
        let cumulative = self.cumulative();
        let last = (cumulative.last()?.1 - 1) as f64;
        let at = |place: f64| {
            cumulative[cumulative.partition_point(|&(_, seen)| seen <= place as u64)].0 as f64
        };
        let between = |it: f64| at(it.floor()) + it.fract() * (at(it.ceil()) - at(it.floor()));
        Some(shares.map(|share| between(share * last)))
    }

    pub fn median(&self) -> Option<f64> {
        Some(self.quantiles([0.5])?[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl Iterator<Item = u64>) -> Histogram {
        let mut histogram = Histogram::default();
        values.for_each(|value| histogram.add(value, 1));
        histogram
    }

    #[test]
    fn few_values_give_the_exact_median() {
        assert_eq!(of([9, 1, 4, 1_000_001].into_iter()).median(), Some(6.5));
        assert_eq!(of([].into_iter()).median(), None);
    }

    #[test]
    fn many_values_stay_small_and_close_in_any_order() {
        let whole = of(0..1_000_000);
        let mut halves = of((500_000..1_000_000).rev());
        halves.merge(&of(0..500_000));
        assert!(whole.counts.len() <= Histogram::MOST_VALUES);
        assert!((whole.median().unwrap() / 500_000.0 - 1.0).abs() < 0.004);
        assert_eq!(whole.cumulative(), halves.cumulative());
    }
}
