//! The partitions that a hard 24-puzzle chooses among, and the tables that they need.
//!
//! Each has four groups of six, and each group holds a 2x2 square. One group walls the blank's home
//! in, since that is where zero-aware tables gain. The others have the same table for any home.
//!
//! ```text
//! . a a b b
//! a a a b b
//! a c c b b      one of the 96 partitions for a corner
//! c c d d d
//! c c d d d
//! ```

use std::{collections::BTreeSet, sync::LazyLock};

use super::{
    Partition, Pattern, Store,
    blocks::{CellSet, Grid, members},
    build,
    partition::table_size,
};
use crate::board::{Shape, Symmetry, Tile};

/// Some of the pool's tables, a bit for each.
pub(crate) type TableSet = u64;

pub(crate) struct Pool {
    shape: Shape,
    /// By the blank's home.
    candidates: Vec<Vec<Candidate>>,
    /// In canonical form.
    tables: Vec<Pattern>,
}

pub(crate) struct Candidate {
    pub partition: Partition,
    pub tables: TableSet,
}

impl Pool {
    /// Only 5x5 has one.
    pub fn for_shape(shape: Shape) -> Option<&'static Self> {
        static POOL: LazyLock<Pool> =
            LazyLock::new(|| Pool::new(Shape::new(5, 5).expect("it is a shape"), 6));
        ((shape.rows(), shape.cols()) == (5, 5)).then(|| &*POOL)
    }

    /// For groups of `size` tiles.
    pub fn new(shape: Shape, size: usize) -> Self {
        let (groups, with_home) = (compact_sets(shape, size), compact_sets(shape, size + 1));
        let (mut candidates, mut tables) = (Vec::<Vec<Candidate>>::new(), Vec::new());
        for home in 0..shape.cells() {
            let earlier = |&turn: &Symmetry| turn.cell(shape, home) < home;
            let mut own = Vec::new();
            if let Some(turn) = Symmetry::of(shape).find(earlier) {
                // A mirror image of an earlier home has the images of its partitions.
                let image = turn.cell(shape, home);
                let back = Symmetry::of(shape).find(|turn| turn.cell(shape, image) == home);
                let turned = |it: &Pattern| it.image(back.unwrap_or_default());
                own.extend(candidates[image].iter().map(|other| Candidate {
                    partition: other.partition.iter().map(turned).collect(),
                    tables: other.tables,
                }));
            } else {
                for partition in partitions(shape, home as Tile, &groups, &with_home) {
                    let bits = partition
                        .iter()
                        .map(|it| bit_of(it.canonical(), &mut tables));
                    let tables = bits.fold(0, |all, bit| all | bit);
                    own.push(Candidate { partition, tables });
                }
            }
            candidates.push(own);
        }
        Self {
            shape,
            candidates,
            tables,
        }
    }

    pub fn candidates(&self, home: Tile) -> &[Candidate] {
        &self.candidates[usize::from(home)]
    }

    pub fn tables(&self, set: TableSet) -> impl Iterator<Item = Pattern> {
        let all = self.tables.iter().enumerate();
        all.filter_map(move |(bit, &table)| (set >> bit & 1 == 1).then_some(table))
    }

    pub fn tables_where(&self, test: impl Fn(Pattern) -> bool) -> TableSet {
        let all = self.tables.iter().enumerate();
        all.map(|(bit, &table)| TableSet::from(test(table)) << bit)
            .sum()
    }

    /// Adds up to `count` of the `allowed` tables to `held`. The `homes` take turns to complete
    /// their cheapest partition, so that any number of tables is of use.
    pub fn extend(
        &self,
        mut held: TableSet,
        homes: &[Tile],
        allowed: TableSet,
        count: u32,
    ) -> TableSet {
        let most = held.count_ones().saturating_add(count);
        loop {
            let before = held;
            for &home in homes {
                let needs = || self.candidates(home).iter().map(|it| it.tables);
                let complete = |held: TableSet| needs().filter(|it| it & !held == 0).count();
                let options = needs().filter(|it| it & !allowed == 0).map(|it| it | held);
                let best = options
                    .filter(|&more| more != held && more.count_ones() <= most)
                    .min_by_key(|&more| (more.count_ones(), usize::MAX - complete(more)));
                held = best.unwrap_or(held);
            }
            if held == before {
                return held;
            }
        }
    }

    /// As many tables as the memory limit could hold beside those `in_use`. They are the same for
    /// every board, so no board's search depends on which others run beside it.
    pub fn affordable(&self, in_use: &[Pattern], store: &Store) -> TableSet {
        /// For the beam, and for the numbering of blocks.
        const MARGIN: u64 = 128 << 20;
        let size = table_size(self.tables[0]);
        let fixed = Store::peak(in_use) + (build::ARRAYS - 1) * size + MARGIN;
        let fits = |count: &u32| store.budget.could_hold(fixed + u64::from(*count) * size);
        let count = (1..=self.tables.len() as u32).take_while(fits).count() as u32;
        let held = self.tables_where(|table| in_use.iter().any(|it| it.canonical() == table));
        let homes: Vec<Tile> = (0..self.shape.cells() as Tile).collect();
        match count as usize == self.tables.len() {
            true => self.tables_where(|_| true),
            false => self.extend(held, &homes, TableSet::MAX, count),
        }
    }
}

fn bit_of(table: Pattern, tables: &mut Vec<Pattern>) -> TableSet {
    if !tables.contains(&table) {
        tables.push(table);
    }
    1 << tables.iter().take_while(|&&other| other != table).count()
}

/// Every 2x2 square.
fn squares(shape: Shape) -> impl Iterator<Item = CellSet> {
    let cols = shape.cols();
    let corners = (0..shape.cells() - cols).filter(move |cell| cell % cols + 1 < cols);
    corners.map(move |cell| (3 | 3 << cols) << cell)
}

/// The connected sets of `size` cells that hold a square.
fn compact_sets(shape: Shape, size: usize) -> BTreeSet<CellSet> {
    let grid = Grid::new(shape);
    let grown = |&set: &CellSet| members(grid.around(set) & !set).map(move |it| set | 1 << it);
    (4..size).fold(squares(shape).collect(), |sets: BTreeSet<_>, _| {
        sets.iter().flat_map(grown).collect()
    })
}

fn partitions(
    shape: Shape,
    home: Tile,
    groups: &BTreeSet<CellSet>,
    with_home: &BTreeSet<CellSet>,
) -> Vec<Partition> {
    let (all, blank) = ((1 << shape.cells()) - 1, 1 << home);
    let pattern = |tiles| Pattern { shape, home, tiles };
    let leaves_the_rest_open =
        |&set: &CellSet| set & blank == 0 && pattern(set).home_region() == all ^ set;
    let open: Vec<CellSet> = groups
        .iter()
        .copied()
        .filter(leaves_the_rest_open)
        .collect();

    // Away from a corner the walls are many, so only the most compact count.
    let neighbours = Grid::new(shape).around(blank);
    let is_compact = |set: CellSet| squares(shape).filter(|square| square & !set == 0).count() > 1;
    let is_a_wall = |&set: &CellSet| {
        (blank | neighbours) & !set == 0 && (neighbours.count_ones() == 2 || is_compact(set))
    };
    let walls: Vec<CellSet> = (with_home.iter().copied().filter(is_a_wall))
        .map(|set| set ^ blank)
        .collect();

    let mut found = Vec::new();
    for &wall in &walls {
        cover(all ^ blank ^ wall, &open, &mut vec![wall], &mut found);
    }
    if found.is_empty() {
        cover(all ^ blank, &open, &mut Vec::new(), &mut found);
    }
    let patterns = |sets: Vec<CellSet>| sets.into_iter().map(pattern).collect();
    found.into_iter().map(patterns).collect()
}

/// Finds every way to cover the cells that are `left` with `sets`, after those `taken`.
fn cover(left: CellSet, sets: &[CellSet], taken: &mut Vec<CellSet>, found: &mut Vec<Vec<CellSet>>) {
    if left == 0 {
        return found.push(taken.clone());
    }
    let first = 1 << left.trailing_zeros();
    for &set in sets
        .iter()
        .filter(|&&set| set & first != 0 && set & !left == 0)
    {
        taken.push(set);
        cover(left ^ set, sets, taken, found);
        taken.pop();
    }
}
