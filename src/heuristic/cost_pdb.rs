//! Pattern databases under costs other than 1: the greatest, over some views, of a sum of tables.
//!
//! A board's [`Keys`] are its index in each table, and its priced Manhattan distance. Every tile
//! adds its share to each, so a slide changes them all by one vector addition.

use std::{ops::Range, sync::Arc};

use super::{Context, Estimator, Parent, pdb::mirror_of};
use crate::{
    board::{Cost, Move, Slide, Symmetry, Tile},
    system::cpu,
    tables::{ByteTable, CostEntry, CostPattern, Partition, Pattern},
};

const MOST_TABLES: usize = 7;
const MANHATTAN: usize = MOST_TABLES;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Keys([u32; MOST_TABLES + 1]);

pub(crate) struct CostPdb {
    /// By tile and cell.
    shares: Box<[[Keys; 16]; 16]>,
    readings: Vec<Reading>,
    /// The readings that add up.
    views: Vec<Range<usize>>,
    slides_lines: bool,
}

/// One table, applied to the board or to its mirror image.
struct Reading {
    table: Arc<ByteTable>,
    ticks: u32,
    swaps_axes: bool,
}

/// A view, as an inner loop wants it.
pub(crate) struct CostView<'a> {
    first: usize,
    readings: &'a [Reading],
    slides_lines: bool,
}

impl CostPdb {
    pub fn new(context: &Context<'_>, partitions: &[Partition]) -> Result<Self, String> {
        let Context { puzzle, metric, .. } = *context;
        let mut this = Self {
            shares: Box::default(),
            readings: Vec::new(),
            views: Vec::new(),
            slides_lines: metric.cost == Cost::MultiTile,
        };
        // A tile alone makes no detour.
        let is_worth_a_table = |group: &&Pattern| group.len() > 1;
        if partitions.iter().flatten().filter(is_worth_a_table).count() > MOST_TABLES {
            return Err(format!(
                "under a cost there may be up to {MOST_TABLES} groups"
            ));
        }
        // A reflection keeps the number of moves, but not the tiles' prices.
        let mirror = mirror_of(puzzle).filter(|_| this.slides_lines);
        for turn in [Symmetry::default()].into_iter().chain(mirror) {
            for partition in partitions {
                let first = this.readings.len();
                for &group in partition
                    .iter()
                    .filter(is_worth_a_table)
                    .take(MOST_TABLES - first)
                {
                    let (pattern, ticks) = CostPattern::new(group, metric);
                    this.add_reading(context, &pattern, ticks, turn)?;
                }
                this.views.push(first..this.readings.len());
            }
        }
        if this.slides_lines && !this.readings.is_empty() {
            this.views = (0..this.readings.len())
                .map(|reading| reading..reading + 1)
                .collect();
        }
        for tile in (0..puzzle.cells()).filter(|&tile| tile != usize::from(puzzle.home)) {
            for cell in 0..puzzle.cells() {
                this.shares[tile][cell].0[MANHATTAN] =
                    metric.price(tile as Tile) * puzzle.distance(tile, cell);
            }
        }
        Ok(this)
    }

    fn add_reading(
        &mut self,
        context: &Context<'_>,
        pattern: &CostPattern,
        ticks: u32,
        turn: Symmetry,
    ) -> Result<(), String> {
        let shape = context.puzzle.shape;
        let key = self.readings.len();
        for (nibble, tile) in pattern.nibbles().enumerate() {
            for cell in 0..shape.cells() {
                let share = turn.cell(shape, cell) << (4 * nibble);
                self.shares[turn.cell(shape, tile)][cell].0[key] = share as u32;
            }
        }
        self.readings.push(Reading {
            table: context.store.cost_table(pattern)?,
            ticks,
            swaps_axes: !turn.step(Move::Up).is_vertical(),
        });
        Ok(())
    }

    pub fn keys(&self, tiles: impl Iterator<Item = Tile>) -> Keys {
        let mut keys = Keys::default();
        for (cell, tile) in tiles.enumerate() {
            let share = &self.shares[usize::from(tile)][cell];
            keys.0 = std::array::from_fn(|key| keys.0[key] + share.0[key]);
        }
        keys
    }

    /// The keys once a tile, or the blank, has gone from one cell to another.
    #[inline(always)]
    pub fn moved(&self, keys: Keys, Slide { tile, from, to }: Slide) -> Keys {
        let shares = &self.shares[usize::from(tile) % 16];
        let (old, new) = (&shares[from % 16], &shares[to % 16]);
        Keys(std::array::from_fn(|key| {
            keys.0[key]
                .wrapping_sub(old.0[key])
                .wrapping_add(new.0[key])
        }))
    }

    #[inline(always)]
    pub fn views(&self) -> impl Iterator<Item = CostView<'_>> {
        self.views.iter().map(|view| CostView {
            first: view.start,
            readings: &self.readings[view.clone()],
            slides_lines: self.slides_lines,
        })
    }

    fn value(&self, keys: &Keys) -> u32 {
        self.views()
            .map(|view| view.value(keys, None))
            .max()
            .unwrap_or(0)
    }
}

impl CostView<'_> {
    #[inline(always)]
    pub fn prefetch(&self, keys: &Keys) {
        for (reading, &key) in self.readings.iter().zip(&keys.0[self.first..]) {
            cpu::prefetch(reading.table.entries(), key as usize);
        }
    }

    /// Under `mtm` it helps to know whether the next move must be vertical, or must not.
    #[inline(always)]
    pub fn value(&self, keys: &Keys, is_vertical_next: Option<bool>) -> u32 {
        let mut value = if self.slides_lines {
            0
        } else {
            keys.0[MANHATTAN]
        };
        for (reading, &key) in self.readings.iter().zip(&keys.0[self.first..]) {
            let entry = reading.table.entries()[key as usize];
            value += match is_vertical_next {
                _ if !self.slides_lines => CostEntry::detours(entry) * reading.ticks,
                Some(is_vertical) => {
                    CostEntry::lines_beginning(entry, is_vertical != reading.swaps_axes)
                }
                None => CostEntry::lines(entry),
            };
        }
        value
    }
}

impl Estimator for CostPdb {
    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        self.value(&self.keys(tiles.iter().copied()))
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        let cells = 0..parent.tiles.len();
        self.value(&self.keys(cells.map(|cell| slide.tile_after(parent.tiles, cell))))
    }
}
