//! Additive pattern databases: the greatest, over some views of the board, of a sum of tables.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::{
    board::{Puzzle, Slide, Symmetry, Tile},
    system::{AlignedVec, aligned, cpu},
    tables::{NoRoom, Partition, Pattern, PatternState, PatternTable, Probe, Store},
};

pub(crate) struct Pdb {
    home: Tile,
    pub views: Vec<View>,
    /// One for each table of each view. The memo holds a [`PatternState`] for each, then each view's sum.
    pub tables: AlignedVec<Arc<PatternTable>>,
}

/// One partition, applied to the board itself or to its mirror image.
#[repr(align(64))]
pub(crate) struct View {
    /// What each cell, and so each tile, is called in the tables.
    pub rename: [u8; 32],
    /// Which of [`Pdb::tables`] holds each tile.
    pub table_of: [u8; 32],
    tables: std::ops::Range<usize>,
}

/// Two tables and their mirror images, as the 8-puzzle has. Fixed sizes let the compiler unroll a step.
pub(crate) struct Pair<'a> {
    pdb: &'a Pdb,
    probes: [Probe<'a>; 2],
}

impl Pdb {
    /// Each partition must hold every tile.
    pub fn new(puzzle: &Puzzle, partitions: &[Partition], store: &Store) -> Result<Self, NoRoom> {
        let (shape, home) = (puzzle.shape, usize::from(puzzle.home));
        // A reflection that keeps the blank's home maps the goal to itself, and so keeps distances.
        // Transposing comes last in the list, and is the one that changes a partition most.
        let keeps_goal =
            |turn: &Symmetry| turn.shape(shape) == shape && turn.cell(shape, home) == home;
        let mirror = Symmetry::all().skip(1).filter(keeps_goal).last();
        let loaded = store.patterns(&partitions.concat())?;
        let mut this = Self {
            home: puzzle.home,
            views: Vec::new(),
            tables: aligned([]),
        };
        let mut rest = &loaded[..];
        for partition in partitions {
            let tables;
            (tables, rest) = rest.split_at(partition.len());
            let turns = [
                Some(Symmetry::default()),
                mirror.filter(|_| partition.len() > 1),
            ];
            turns
                .into_iter()
                .flatten()
                .for_each(|turn| this.add_view(puzzle, turn, tables));
        }
        Ok(this)
    }

    pub fn as_pair(&self) -> Option<Pair<'_>> {
        let ([_, _], [first, second, _, _]) = (&self.views[..], &self.tables[..]) else {
            return None;
        };
        Arc::ptr_eq(first, &self.tables[2]).then(|| Pair {
            pdb: self,
            probes: [first.probe(), second.probe()],
        })
    }

    fn add_view(&mut self, puzzle: &Puzzle, turn: Symmetry, tables: &[Arc<PatternTable>]) {
        let first = self.tables.len();
        let rename: [u8; 32] =
            std::array::from_fn(|cell| turn.cell(puzzle.shape, cell % puzzle.cells()) as u8);
        let holder = |tile: u8| {
            tables
                .iter()
                .position(|table| table.pattern.contains(tile.into()))
                .unwrap_or(0)
        };
        self.views.push(View {
            rename,
            table_of: rename.map(|tile| (first + holder(tile)) as u8),
            tables: first..first + tables.len(),
        });
        self.tables = aligned(self.tables.iter().chain(tables).cloned());
    }
}

impl Estimator for Pdb {
    #[inline(always)]
    fn memo_words(&self) -> usize {
        self.tables.len() + self.views.len()
    }

    fn reads_tiles(&self) -> bool {
        false
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        let (slots, sums) = memo.split_at_mut(self.tables.len());
        for (view, sum) in self.views.iter().zip(&mut *sums) {
            let (mut seen, mut blank) = ([0; Pattern::MAX_CELLS], 0);
            for (&cell, &tile) in view.rename.iter().zip(tiles) {
                seen[usize::from(cell)] = view.rename[usize::from(tile)].into();
                blank = if tile == self.home {
                    cell.into()
                } else {
                    blank
                };
            }
            *sum = 0;
            for table in view.tables.clone() {
                let slot = cpu::accelerated(
                    #[inline(always)]
                    || self.tables[table].locate(&seen[..tiles.len()], blank),
                );
                slots[table] = slot.0;
                *sum += u64::from(slot.value());
            }
        }
        sums.iter().max().map_or(0, |&sum| sum as u32)
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        memo.copy_from_slice(parent.memo);
        let (slots, sums) = memo.split_at_mut(self.tables.len());
        let mut greatest = 0;
        for (view, sum) in self.views.iter().zip(sums) {
            let table = usize::from(view.table_of[usize::from(slide.tile) % 32]);
            let [from, to] = [slide.from, slide.to].map(|cell| usize::from(view.rename[cell % 32]));
            let before = PatternState(slots[table]);
            let after = self.tables[table].probe().step(before, from, to);
            slots[table] = after.0;
            *sum = *sum + u64::from(after.value()) - u64::from(before.value());
            greatest = greatest.max(*sum);
        }
        greatest as u32
    }
}

impl Estimator for Pair<'_> {
    #[inline(always)]
    fn memo_words(&self) -> usize {
        4
    }

    fn reads_tiles(&self) -> bool {
        false
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        let mut with_sums = [0; 6];
        let value = self.pdb.start(tiles, &mut with_sums);
        memo.copy_from_slice(&with_sums[..4]);
        value
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let mut greatest = 0;
        for (index, view) in self.pdb.views[..2].iter().enumerate() {
            let table = usize::from(view.table_of[usize::from(slide.tile) % 32]) % 2;
            let (own, other) = (2 * index + table, 2 * index + 1 - table);
            let rename = |cell: usize| usize::from(view.rename[cell % 32]);
            let moved = self.probes[table].step(
                PatternState(parent.memo[own]),
                rename(slide.from),
                rename(slide.to),
            );
            (memo[own], memo[other]) = (moved.0, parent.memo[other]);
            greatest = greatest.max(
                u32::from(moved.value()) + u32::from(PatternState(parent.memo[other]).value()),
            );
        }
        greatest
    }
}
