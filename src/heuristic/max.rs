//! The greatest of several heuristics.

use super::{Estimator, Evaluator, Parent};
use crate::board::{Slide, Tile};

/// The memo holds, for each part, its value and then its own memo.
pub(super) struct Max(pub Vec<Evaluator>);

impl Max {
    /// Calls `value` with each part and the place of its memo, and keeps the greatest.
    fn greatest(
        &self,
        memo: &mut [u64],
        value: impl Fn(&dyn Estimator, usize, &mut [u64]) -> u32,
    ) -> u32 {
        let (mut start, mut greatest) = (0, 0);
        for part in self.0.iter().map(Evaluator::as_dyn) {
            let end = start + 1 + part.memo_words();
            let value = value(part, start, &mut memo[start + 1..end]);
            memo[start] = value.into();
            (start, greatest) = (end, greatest.max(value));
        }
        greatest
    }
}

impl Estimator for Max {
    fn memo_words(&self) -> usize {
        self.0
            .iter()
            .map(|part| 1 + part.as_dyn().memo_words())
            .sum()
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        self.greatest(memo, |part, _, memo| part.start(tiles, memo))
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        self.greatest(memo, |part, start, memo| {
            let (value, own) = (
                parent.memo[start] as u32,
                &parent.memo[start + 1..][..memo.len()],
            );
            part.step(
                Parent {
                    value,
                    memo: own,
                    ..parent
                },
                slide,
                memo,
            )
        })
    }
}
