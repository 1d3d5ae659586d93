//! The value of `--depth`.

use std::{collections::BTreeSet, fmt, str::FromStr};

/// No range goes further. Each shape has a lower limit of its own.
const LAST_IN_A_RANGE: usize = 1000;

/// The depths to draw boards at. It is written `22`, `10-60` or `4,8,12`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depths(pub BTreeSet<usize>);

impl FromStr for Depths {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut depths = BTreeSet::new();
        for part in text.split(',') {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            match (first.trim().parse::<usize>(), last.trim().parse()) {
                (Ok(first), Ok(last))
                    if first == last || first < last && last <= LAST_IN_A_RANGE =>
                {
                    depths.extend(first..=last)
                }
                _ => {
                    return Err(format!(
                        "give a depth, a range such as 10-60 or a list such as 4,8,12, up to {LAST_IN_A_RANGE}"
                    ));
                }
            }
        }
        Ok(Self(depths))
    }
}

impl fmt::Display for Depths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depths = Vec::from_iter(self.0.iter().copied());
        let ranges = depths.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        f.pad(&Vec::from_iter(ranges).join(","))
    }
}
