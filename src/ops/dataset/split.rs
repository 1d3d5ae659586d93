//! The value of `--split`, and how many boards of each depth it gives each file.

use std::{cmp::Reverse, fmt, str::FromStr};

/// Shares count in so many parts.
const WHOLE: i64 = 1_000_000;

/// The shares of the train, the validation and the test set. It is written `80,10,10` or `0.8,0.1,0.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split([i64; 3]);

impl Split {
    /// The names of the three sets.
    pub const NAMES: [&str; 3] = ["train", "validation", "test"];

    /// Divides a depth's `count` boards, so that each set is less than one from its share. The odd
    /// boards go to the sets that are furthest behind with the `earlier` depths, so the shares hold
    /// over all depths too.
    pub(super) fn divide(self, count: usize, earlier: [usize; 3]) -> [usize; 3] {
        let due = |set: usize, boards: usize| self.0[set] * boards as i64;
        let mut counts = [0, 1, 2].map(|set| (due(set, count) / WHOLE) as usize);
        let all = count + earlier.iter().sum::<usize>();
        let mut sets = [0, 1, 2];
        sets.sort_by_key(|&set| {
            let behind = due(set, all) - (earlier[set] + counts[set]) as i64 * WHOLE;
            (due(set, count) % WHOLE == 0, Reverse(behind))
        });
        for &set in &sets[..count - counts.iter().sum::<usize>()] {
            counts[set] += 1;
        }
        counts
    }
}

impl Default for Split {
    fn default() -> Self {
        Self([80, 10, 10].map(|percent| percent * WHOLE / 100))
    }
}

impl FromStr for Split {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str =
            "give the shares of train, validation and test, which add up to 100, as in 80,10,10";
        let share = |text: &str| text.trim().parse().ok().filter(|it: &f64| *it >= 0.0);
        let shares: Option<Vec<f64>> = text.split(',').map(share).collect();
        let [train, validation, test] = shares.ok_or(ADVICE)?.try_into().or(Err(ADVICE))?;
        let sum = train + validation + test;
        if ![1.0, 100.0]
            .iter()
            .any(|whole| (sum / whole - 1.0).abs() < 1e-6)
        {
            return Err(ADVICE);
        }
        // Rounding the boundaries keeps the sum whole.
        let [first, second] =
            [train, train + validation].map(|it| (it / sum * WHOLE as f64).round() as i64);
        Ok(Self([first, second - first, WHOLE - second]))
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [train, validation, test] = self.0.map(|share| (100 * share) as f64 / WHOLE as f64);
        write!(f, "{train},{validation},{test}")
    }
}
