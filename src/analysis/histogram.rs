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
        std::mem::take(&mut self.counts)
            .into_iter()
            .for_each(|(value, count)| self.add(value, count));
    }

    pub fn merge(&mut self, other: &Self) {
        if other.significant_bits < self.significant_bits {
            self.coarsen(other.significant_bits);
        }
        other
            .counts
            .iter()
            .for_each(|(&value, &count)| self.add(value, count));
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

    /// Interpolates between the two nearest values, so that `quantile(0.5)` is the usual median.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let cumulative = self.cumulative();
        let place = share * (cumulative.last()?.1 - 1) as f64;
        let at = |place: f64| {
            cumulative[cumulative.partition_point(|&(_, seen)| seen <= place as u64)].0 as f64
        };
        Some(at(place.floor()) + place.fract() * (at(place.ceil()) - at(place.floor())))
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
        assert_eq!(
            of([9, 1, 4, 1_000_001].into_iter()).quantile(0.5),
            Some(6.5)
        );
        assert_eq!(of([].into_iter()).quantile(0.5), None);
    }

    #[test]
    fn many_values_stay_small_and_close_in_any_order() {
        let whole = of(0..1_000_000);
        let mut halves = of((500_000..1_000_000).rev());
        halves.merge(&of(0..500_000));
        assert!(whole.counts.len() <= Histogram::MOST_VALUES);
        assert!((whole.quantile(0.5).unwrap() / 500_000.0 - 1.0).abs() < 0.004);
        assert_eq!(whole.cumulative(), halves.cumulative());
    }
}
