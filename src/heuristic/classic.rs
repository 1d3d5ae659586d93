//! Disjoint pattern databases as Korf and Felner (2002) define them: one sum of tables that do not
//! know where the blank is. It never overestimates, but a move may change it by more than 1.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::{
    board::{Slide, Symmetry, Tile},
    tables::{ClassicTable, Pattern, Store},
};

/// The memo holds each group's value.
pub(super) struct Classic {
    groups: Vec<Group>,
    group_of: [usize; ClassicTable::MAX_CELLS],
}

/// Some tiles, and a table that serves them once the board is reflected.
struct Group {
    table: Arc<ClassicTable>,
    /// What the table calls each cell, and so each tile.
    rename: [u8; ClassicTable::MAX_CELLS],
}

impl Classic {
    pub fn new(partition: &[Pattern], store: &Store) -> Result<Self, String> {
        let group = |&pattern: &Pattern| {
            let (table, turn): (_, Symmetry) = store.classic_table(pattern)?;
            let cell = |cell: usize| turn.cell(pattern.shape, cell % pattern.shape.cells()) as u8;
            let rename = std::array::from_fn(cell);
            Ok(Group { table, rename })
        };
        let holder = |tile| partition.iter().position(|it| it.contains(tile));
        Ok(Self {
            groups: partition.iter().map(group).collect::<Result<_, String>>()?,
            group_of: std::array::from_fn(|tile| holder(tile).unwrap_or(0)),
        })
    }
}

impl Group {
    fn value(&self, tiles: &[Tile], slide: Option<Slide>) -> u32 {
        let mut seen = [0; ClassicTable::MAX_CELLS];
        for (&cell, &tile) in self.rename.iter().zip(tiles) {
            seen[usize::from(cell)] = self.rename[usize::from(tile)].into();
        }
        if let Some(Slide { from, to, .. }) = slide {
            seen.swap(self.rename[from].into(), self.rename[to].into());
        }
        self.table.value(&seen[..tiles.len()])
    }
}

impl Estimator for Classic {
    fn memo_words(&self) -> usize {
        self.groups.len()
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        for (group, value) in self.groups.iter().zip(&mut *memo) {
            *value = group.value(tiles, None).into();
        }
        memo.iter().sum::<u64>() as u32
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let index = self.group_of[usize::from(slide.tile)];
        let value = self.groups[index].value(parent.tiles, Some(slide));
        memo.copy_from_slice(parent.memo);
        memo[index] = value.into();
        parent.value - parent.memo[index] as u32 + value
    }
}
