//! Additive pattern databases: the greatest, over some views of the board, of a sum of tables.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::{
    board::{Puzzle, Slide, Symmetry, Tile},
    system::{AlignedVec, aligned, cpu},
    tables::{NoRoom, Partition, Pattern, PatternState, PatternTable, Store},
};

#[derive(Clone)]
pub(crate) struct Pdb {
    home: Tile,
    pub views: Vec<View>,
    /// One for each table of each view. The memo holds a [`PatternState`] for each, then each view's sum.
    pub tables: AlignedVec<Arc<PatternTable>>,
}

/// One partition, applied to the board itself or to its mirror image.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct View {
    /// What each cell, and so each tile, is called in the tables. Renaming twice changes nothing.
    pub rename: [u8; 32],
    /// Which of [`Pdb::tables`] holds each tile.
    pub table_of: [u8; 32],
    tables: std::ops::Range<usize>,
}

/// A reflection that keeps the blank's home maps the goal to itself, and so keeps distances.
pub(super) fn mirror_of(puzzle: &Puzzle) -> Option<Symmetry> {
    let (shape, home) = (puzzle.shape, usize::from(puzzle.home));
    let keeps_goal = |turn: &Symmetry| turn.shape(shape) == shape && turn.cell(shape, home) == home;
    // Transposing comes last in the list, and is the one that changes a partition most.
    Symmetry::all().skip(1).filter(keeps_goal).last()
}

impl Pdb {
    /// Each partition must hold every tile.
    pub fn new(puzzle: &Puzzle, partitions: &[Partition], store: &Store) -> Result<Self, NoRoom> {
        let mirror = mirror_of(puzzle);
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

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        let (states, sums) = memo.split_at_mut(self.tables.len());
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
                let state = cpu::accelerated(
                    #[inline(always)]
                    || self.tables[table].locate(&seen[..tiles.len()], blank),
                );
                states[table] = state.0;
                *sum += u64::from(state.value());
            }
        }
        sums.iter().max().map_or(0, |&sum| sum as u32)
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        memo.copy_from_slice(parent.memo);
        let (states, sums) = memo.split_at_mut(self.tables.len());
        let mut greatest = 0;
        for (view, sum) in self.views.iter().zip(sums) {
            let table = usize::from(view.table_of[usize::from(slide.tile) % 32]);
            let rename = |name: usize| view.rename[name % 32];
            let seen = Slide {
                tile: rename(slide.tile.into()).into(),
                from: rename(slide.from).into(),
                to: rename(slide.to).into(),
            };
            let tile_at = |cell| rename(parent.tiles[usize::from(rename(cell))].into()).into();
            let before = PatternState(states[table]);
            let after = self.tables[table].step(before, seen, tile_at);
            states[table] = after.0;
            *sum = *sum + u64::from(after.value()) - u64::from(before.value());
            greatest = greatest.max(*sum);
        }
        greatest as u32
    }
}
