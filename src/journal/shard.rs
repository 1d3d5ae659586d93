//! Every Nth row of a run, for one of several processes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The rows with (`row` - 1) mod `count` = `index`. It is written `0/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// The `row` of the input that has this place in the shard's output.
    pub(super) fn row_at(self, place: u64) -> Option<u64> {
        place.checked_mul(self.count)?.checked_add(self.index + 1)
    }

    /// How many of the first `rows` rows are this shard's.
    pub(crate) fn share_of(self, rows: u64) -> u64 {
        rows.saturating_sub(self.index).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = parts
            .map(|(index, count)| Self { index, count })
            .filter(|shard| shard.index < shard.count);
        shard.ok_or("write I/N, with I from 0 to N - 1, such as 0/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
