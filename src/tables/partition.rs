//! Ways to split the tiles into patterns: the presets, and the default for each shape.
//!
//! A map has a letter for each cell, and a tile belongs to the group of its goal cell. So
//! `.aaa aaaa bbbb bbbb` is:
//!
//! ```text
//!  .  1  2  3     a: the tiles 1 to 7
//!  4  5  6  7
//!  8  9 10 11     b: the tiles 8 to 15
//! 12 13 14 15
//! ```

use super::{
    Pattern,
    blocks::{Blocks, choose},
};
use crate::board::{Cost, Shape, Tile};

/// Disjoint patterns, whose entries add up.
pub(crate) type Partition = Vec<Pattern>;

/// A named partition. Its map has a letter for each cell, with the blank at home in the first.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Preset {
    pub name: &'static str,
    pub side: usize,
    map: &'static str,
}

impl Preset {
    pub const ALL: [Self; 4] = [
        Self {
            name: "pdb-5-5-5",
            side: 4,
            map: ".aab aaab ccbb cccb",
        },
        Self {
            name: "pdb-6-6-3",
            side: 4,
            map: ".aab aaab ccab cccc",
        },
        Self {
            name: "pdb-7-8",
            side: 4,
            map: ".aaa aaaa bbbb bbbb",
        },
        Self {
            name: "pdb-6-6-6-6",
            side: 5,
            map: ".aabb aaabb accbb ccddd ccddd",
        },
    ];

    pub fn partition(&self, shape: Shape, home: Tile) -> Option<Partition> {
        ((shape.rows(), shape.cols()) == (self.side, self.side))
            .then(|| from_map(self.map, shape, home))
    }

    pub fn largest_group(&self) -> usize {
        let size = |letter| self.map.matches(letter).count();
        ('a'..='z').map(size).max().unwrap_or(0)
    }

    /// The choices for `pdb` on an upright shape, strongest first. Each is the maximum of some partitions.
    pub fn defaults(shape: Shape, home: Tile) -> Vec<Vec<Partition>> {
        let measured: &[&[&str]] = match (shape.rows(), shape.cols()) {
            (3, 3) => &[&[".ab aab aaa"]],
            (4, 4) => &[&[Self::ALL[2].map], &[Self::ALL[1].map]],
            (5, 5) => &[
                &[Self::ALL[3].map, ".abbb aabbb aaccc addcc ddddc"],
                &[Self::ALL[3].map],
            ],
            _ => &[],
        };
        let largest = match shape.cells() {
            ..=9 => 6,
            10..=16 => 8,
            17..=22 => 7,
            _ => 6,
        };
        let from_maps =
            |maps: &&[&str]| maps.iter().map(|map| from_map(map, shape, home)).collect();
        let banded = (3..=largest)
            .rev()
            .map(|size| vec![bands(shape, home, size)]);
        measured.iter().map(from_maps).chain(banded).collect()
    }

    /// The same for a cost other than 1, up to 16 cells.
    pub fn defaults_for(cost: Cost, shape: Shape, home: Tile) -> Vec<Vec<Partition>> {
        let measured: &[&str] = match (shape.rows(), shape.cols()) {
            (4, 4) if cost.has_prices() => &[Self::ALL[1].map, ".aac aaac bacc bbcc"],
            // Its tables do not add up, so a small group would never have the greatest entry.
            (4, 4) => &[".aab aaad ccae cccc"],
            _ => &[],
        };
        let from_maps = measured.iter().map(|map| from_map(map, shape, home));
        let best = Some(from_maps.collect()).filter(|_| !measured.is_empty());
        let largest = match shape.cells() {
            ..=9 => 4,
            10..=12 => 5,
            _ => 6,
        };
        let banded = (3..=largest)
            .rev()
            .map(|size| vec![bands(shape, home, size)]);
        best.into_iter().chain(banded).collect()
    }
}

fn from_map(map: &str, shape: Shape, home: Tile) -> Partition {
    from_groups(
        map.bytes()
            .filter(|&letter| letter != b' ')
            .map(|letter| usize::from(letter.saturating_sub(b'a'))),
        shape,
        home,
    )
}

/// Groups of `size` tiles in reading order. The smaller remainder lies at the blank's end, where
/// tiles get in each other's way least.
fn bands(shape: Shape, home: Tile, size: usize) -> Partition {
    let size = size.min(shape.cells() - 2);
    from_groups(
        (0..shape.cells()).rev().map(|from_end| from_end / size),
        shape,
        home,
    )
}

/// Takes a group for each cell. If the blank's home is not the first cell, the two trade places.
fn from_groups(groups: impl Iterator<Item = usize>, shape: Shape, home: Tile) -> Partition {
    let mut sets = [0; Pattern::MAX_CELLS];
    for (cell, group) in groups.enumerate().skip(1) {
        sets[group] |= 1 << if cell == usize::from(home) { 0 } else { cell };
    }
    sets.into_iter()
        .filter(|&tiles| tiles != 0)
        .map(|tiles| Pattern { shape, home, tiles })
        .collect()
}

/// The bytes of one table.
pub(super) fn table_size(pattern: Pattern) -> u64 {
    let (sets, block_bytes) = (
        choose(pattern.shape.cells(), pattern.len()),
        8 * pattern.words_per_block() as u64,
    );
    // Counting the regions of a table that no machine could hold would only delay its refusal.
    let blocks = if sets > 1 << 20 {
        2 * sets
    } else {
        Blocks::count_for(pattern.shape, pattern.len()) as u64
    };
    blocks * block_bytes
}

pub(crate) fn tables_size(patterns: &[Pattern]) -> u64 {
    patterns.iter().copied().map(table_size).sum()
}
