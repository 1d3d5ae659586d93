//! Every Nth row of a run, for one of several processes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The rows with (`row` - 1) mod `count` = `index`. It is written `0/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

/// The whole run.
impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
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
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.parse(), count.parse()) {
            (Ok(index), Ok(count)) if index < count => Ok(Self { index, count }),
            _ => Err("write I/N, with I from 0 to N - 1, such as 0/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
