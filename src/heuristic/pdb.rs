//! Additive pattern databases: the greatest, over some partitions of the tiles, of a sum of tables.

use std::{ops::Range, sync::Arc};

use super::{Estimator, Parent};
use crate::{
    board::{Puzzle, Shape, Slide, Symmetry, Tile, cell_of},
    system::{AlignedVec, aligned, cpu},
    tables::{Partition, Pattern, PatternState, PatternTable, Store},
};

#[derive(Clone)]
pub(crate) struct Pdb {
    pub home: Tile,
    pub views: Vec<View>,
    /// Those of every view. The memo holds a [`PatternState`] for each, then each view's sum.
    pub groups: AlignedVec<Group>,
}

/// One partition.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct View {
    /// Which of [`Pdb::groups`] holds each tile.
    pub group_of: [u8; 32],
    groups: Range<usize>,
}

/// Some tiles, and a table that serves them once the board is reflected.
#[derive(Clone)]
pub(crate) struct Group {
    pub table: Arc<PatternTable>,
    pub turn: Symmetry,
    /// What the table calls each cell, and so each tile.
    pub rename: [u8; 32],
    /// The way back.
    pub original: [u8; 32],
}

/// A reflection that keeps the blank's home maps the goal to itself, and so keeps distances.
pub(super) fn mirror_of(puzzle: &Puzzle) -> Option<Symmetry> {
    let (shape, home) = (puzzle.shape, usize::from(puzzle.home));
    // Transposing comes last in the list, and is the one that changes a partition most.
    let turns = Symmetry::of(shape).skip(1);
    turns.filter(|turn| turn.cell(shape, home) == home).last()
}

impl Group {
    /// One for each of `patterns`.
    pub fn all(patterns: &[Pattern], store: &Store) -> Result<Vec<Self>, String> {
        let group = |(table, turn): (Arc<PatternTable>, Symmetry)| {
            let shape: Shape = table.pattern.shape;
            let (mut rename, mut original) = ([0; 32], [0; 32]);
            for cell in 0..shape.cells() {
                rename[cell] = turn.cell(shape, cell) as u8;
                original[usize::from(rename[cell])] = cell as u8;
            }
            Self {
                table,
                turn,
                rename,
                original,
            }
        };
        Ok(store.serving(patterns)?.into_iter().map(group).collect())
    }

    /// Looks up a solvable board from nothing.
    pub fn locate(&self, tiles: &[Tile], blank: usize) -> PatternState {
        let (seen, blank) = self.as_seen(tiles, blank);
        cpu::accelerated(
            #[inline(always)]
            || self.table.locate(&seen[..tiles.len()], blank),
        )
    }

    /// The board and its blank's cell in the table's terms.
    #[inline(always)]
    fn as_seen(&self, tiles: &[Tile], blank: usize) -> ([Tile; 32], usize) {
        let mut seen = [0; 32];
        for (&cell, &tile) in self.rename.iter().zip(tiles) {
            seen[usize::from(cell) % 32] = self.rename[usize::from(tile) % 32].into();
        }
        (seen, self.rename[blank].into())
    }
}

impl Pdb {
    /// A view for each partition, and one for its mirror image.
    pub fn mirrored(
        puzzle: &Puzzle,
        partitions: &[Partition],
        store: &Store,
    ) -> Result<Self, String> {
        let mirror = mirror_of(puzzle);
        let mut views = Vec::new();
        for partition in partitions {
            views.push(partition.clone());
            if let Some(turn) = mirror.filter(|_| partition.len() > 1) {
                views.push(partition.iter().map(|it| it.image(turn)).collect());
            }
        }
        Self::new(&views, store)
    }

    /// A view for each partition. They are for one home, and each must hold every tile.
    pub fn new(partitions: &[Partition], store: &Store) -> Result<Self, String> {
        let mut first = 0;
        let view = |partition: &Partition| {
            let groups = first..first + partition.len();
            let holder = |tile| partition.iter().position(|it| it.contains(tile));
            let group_of = std::array::from_fn(|tile| (first + holder(tile).unwrap_or(0)) as u8);
            first = groups.end;
            View { group_of, groups }
        };
        Ok(Self {
            home: partitions[0][0].home,
            views: partitions.iter().map(view).collect(),
            groups: aligned(Group::all(&partitions.concat(), store)?),
        })
    }
}

impl Estimator for Pdb {
    #[inline(always)]
    fn memo_words(&self) -> usize {
        self.groups.len() + self.views.len()
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        let (states, sums) = memo.split_at_mut(self.groups.len());
        let blank = cell_of(tiles, self.home);
        for (group, state) in self.groups.iter().zip(&mut *states) {
            *state = group.locate(tiles, blank).0;
        }
        for (view, sum) in self.views.iter().zip(&mut *sums) {
            let value = |&state: &u64| u64::from(PatternState(state).value());
            *sum = states[view.groups.clone()].iter().map(value).sum();
        }
        sums.iter().max().map_or(0, |&sum| sum as u32)
    }

    fn start_each(&self, boards: &[Tile], cells: usize, values: &mut [u32]) {
        /// The walks of so many boards stay in the first-level cache.
        const AT_ONCE: usize = 64;
        values.fill(0);
        for (boards, values) in boards
            .chunks(AT_ONCE * cells)
            .zip(values.chunks_mut(AT_ONCE))
        {
            for view in &self.views {
                let mut sums = [0; AT_ONCE];
                for group in &self.groups[view.groups.clone()] {
                    let seen = boards
                        .chunks_exact(cells)
                        .map(|it| group.as_seen(it, cell_of(it, self.home)));
                    cpu::accelerated(
                        #[inline(always)]
                        || group.table.add_values(seen, &mut sums),
                    );
                }
                for (value, sum) in values.iter_mut().zip(sums) {
                    *value = sum.max(*value);
                }
            }
        }
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        memo.copy_from_slice(parent.memo);
        let (states, sums) = memo.split_at_mut(self.groups.len());
        let mut greatest = 0;
        for (view, sum) in self.views.iter().zip(sums) {
            let index = usize::from(view.group_of[usize::from(slide.tile) % 32]);
            let group = &self.groups[index];
            let rename = |name: usize| group.rename[name % 32];
            let seen = Slide {
                tile: rename(slide.tile.into()).into(),
                from: rename(slide.from).into(),
                to: rename(slide.to).into(),
            };
            let tile_at = |cell: usize| {
                rename(parent.tiles[usize::from(group.original[cell % 32])].into()).into()
            };
            let before = PatternState(states[index]);
            let after = group.table.step(before, seen, tile_at);
            states[index] = after.0;
            *sum = *sum + u64::from(after.value()) - u64::from(before.value());
            greatest = greatest.max(*sum);
        }
        greatest as u32
    }
}
