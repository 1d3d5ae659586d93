//! Pattern tables for costs other than 1, with a byte to an entry. Up to 16 cells.
//!
//! An index has a nibble for each tile's cell, above one for the blank's. That wastes most of the
//! array, but a slide changes the index by one addition. For the tiles 4 and 9:
//!
//! ```text
//! cell of 9   cell of 4   blank   index
//!    13           5         6     0xd56
//! ```
//!
//! Where tiles have prices, an entry is what their detours add to Manhattan distance, wherever the
//! blank is, and the entries of disjoint patterns add up. Under `mtm` it is the number of all moves,
//! since one move slides tiles of several patterns, and only the greatest entry counts.

use std::io;

use super::{Pattern, blocks::members};
use crate::{
    board::{Cost, Metric, Move, Puzzle, Tile},
    cancel::CancelToken,
    system::{Words, cpu},
};

/// What a table is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CostPattern {
    pub pattern: Pattern,
    /// What each tile's detour adds to an entry. Empty under `mtm`.
    detours: Vec<u8>,
}

/// Under `mtm`, the low bits of an entry say along which axes a shortest path can begin.
const AXIS_BITS: u32 = 2;

fn axis_bit(is_vertical: bool) -> u8 {
    1 << u8::from(is_vertical)
}

/// An entry counts down from 255, so that a fresh table of zeros has met no board.
pub(crate) struct CostEntry;

impl CostEntry {
    /// The detours of an entry where tiles have prices, in [`CostPattern::new`]'s ticks.
    #[inline(always)]
    pub fn detours(entry: u8) -> u32 {
        u32::from(!entry)
    }

    /// The moves of an entry under `mtm`, if the first may go along either axis.
    #[inline(always)]
    pub fn lines(entry: u8) -> u32 {
        u32::from(!entry >> AXIS_BITS)
    }

    /// The same if the first must go along one.
    #[inline(always)]
    pub fn lines_beginning(entry: u8, is_vertical: bool) -> u32 {
        Self::lines(entry) + u32::from(entry & axis_bit(is_vertical) == 0)
    }
}

impl CostPattern {
    pub const MAX_CELLS: usize = 16;
    pub const MAX_TILES: usize = 6;

    /// With the ticks that a detour of 1 in its table stands for.
    pub fn new(pattern: Pattern, metric: &Metric) -> (Self, u32) {
        /// Prices are rounded down to this many steps, so that their sums fit in a byte.
        const STEPS: u32 = 16;
        if metric.cost == Cost::MultiTile {
            return (
                Self {
                    pattern,
                    detours: Vec::new(),
                },
                1,
            );
        }
        let prices = || members(pattern.tiles).map(|tile| metric.price(tile as Tile));
        let step = prices().max().unwrap_or(1).div_ceil(STEPS);
        let detours = prices().map(|price| (price / step) as u8).collect();
        // A slide the wrong way must also be undone.
        (Self { pattern, detours }, 2 * step)
    }

    /// The most memory that these tables need at any moment, if all must be built.
    pub fn peak(patterns: &[Pattern], metric: &Metric) -> u64 {
        let all = patterns.iter().map(|&pattern| Self::new(pattern, metric).0);
        let scratch = all.clone().map(|it| it.scratch_bytes()).max();
        all.map(|it| it.bytes()).chain(scratch).sum()
    }

    fn slides_lines(&self) -> bool {
        self.detours.is_empty()
    }

    /// The tiles in the order of their nibbles in a finished table, lowest first.
    pub fn nibbles(&self) -> impl Iterator<Item = usize> {
        let blank = self.slides_lines().then_some(self.pattern.home.into());
        blank.into_iter().chain(members(self.pattern.tiles))
    }

    pub fn bytes(&self) -> u64 {
        1 << (4 * self.nibbles().count())
    }

    /// What building needs beside the table: the entries for each cell of the blank, and the queues.
    pub fn scratch_bytes(&self) -> u64 {
        let with_blank = 16 << (4 * self.pattern.len());
        with_blank * u64::from(!self.slides_lines()) + with_blank / 2
    }

    /// The frame renames tiles, so their prices are part of it.
    pub fn name(&self) -> String {
        if self.slides_lines() {
            return format!("{}-mtm", self.pattern.name());
        }
        let prices: Vec<String> = self.detours.iter().map(u8::to_string).collect();
        format!("{}-prices{}", self.pattern.name(), prices.join("_"))
    }

    /// Tells `progress` which share of the entries is done.
    pub(super) fn build(&self, cancel: &CancelToken, progress: impl Fn(f64)) -> io::Result<Words> {
        let puzzle = Puzzle::new(self.pattern.shape, self.pattern.home, Move::ALL);
        let tiles: Vec<usize> = members(self.pattern.tiles).collect();
        let cells = puzzle.cells();
        let mut search = Dijkstra {
            entries: Words::zeroed(2 << (4 * tiles.len()))?,
            flag_bits: if self.slides_lines() { AXIS_BITS } else { 0 },
            boards: (cells - tiles.len()..=cells).product(),
            cancel,
        };
        let goal = tiles.iter().rev().fold(0, |index, tile| index << 4 | tile) << 4;
        let goal = goal as u32 | u32::from(self.pattern.home);
        if self.slides_lines() {
            search.run(goal, progress, |index, entry, offers| {
                slide_lines(&puzzle, Nibbles::new(index, tiles.len()), entry, offers)
            })?;
            return Ok(search.entries);
        }
        search.run(goal, progress, |index, entry, offers| {
            let board = Nibbles::new(index, tiles.len());
            for (_, from) in puzzle.exits(board.blank) {
                let detour = board.slot_at(from).map_or(0, |slot| {
                    // The search runs backwards, so on a path to the goal the tile would leave home.
                    let home = tiles[slot];
                    let is_detour =
                        puzzle.distance(home, board.blank) < puzzle.distance(home, from);
                    self.detours[slot] * u8::from(is_detour)
                });
                offers.push((
                    board.slid(index, from, board.blank),
                    entry.saturating_sub(detour),
                ));
            }
        })?;
        for_any_blank(&search.entries)
    }
}

/// Each board's least cost, over the cells of the blank.
fn for_any_blank(entries: &Words) -> io::Result<Words> {
    let mut least = Words::zeroed(entries.len() / 16)?;
    let by_blank: &[[u8; 16]] = bytemuck::cast_slice(entries);
    for (least, by_blank) in bytemuck::cast_slice_mut(&mut least)
        .iter_mut()
        .zip(by_blank)
    {
        *least = by_blank.iter().copied().fold(0, u8::max);
    }
    Ok(least)
}

/// Offers the boards that are one multi-tile move further from the goal.
#[inline(always)]
fn slide_lines(puzzle: &Puzzle, board: Nibbles, entry: u8, offers: &mut Vec<(u32, u8)>) {
    let further = (entry >> AXIS_BITS).saturating_sub(1) << AXIS_BITS;
    for step in Move::ALL {
        // Otherwise the board that this one was reached from has offered the whole line.
        if entry & axis_bit(!step.is_vertical()) == 0 {
            continue;
        }
        let (mut index, mut blank) = (board.index, board.blank);
        for _ in 0..puzzle.room(board.blank, step) {
            let from = puzzle.after(blank, step);
            index = board.slid(index, from, blank);
            offers.push((index, further | axis_bit(step.is_vertical())));
            blank = from;
        }
    }
}

/// An index, taken apart.
#[derive(Clone, Copy)]
struct Nibbles {
    index: u32,
    blank: usize,
    /// A nibble for each cell: 0, or which nibble of the index has its tile.
    owners: u64,
}

impl Nibbles {
    #[inline(always)]
    fn new(index: u32, tiles: usize) -> Self {
        let owner = |nibble: usize| (nibble as u64) << (4 * (index >> (4 * nibble) & 15));
        Self {
            index,
            blank: index as usize % 16,
            owners: (1..=tiles).map(owner).sum(),
        }
    }

    #[inline(always)]
    fn owner(self, cell: usize) -> u32 {
        (self.owners >> (4 * cell) & 15) as u32
    }

    /// Which of the pattern's tiles is on a cell.
    #[inline(always)]
    fn slot_at(self, cell: usize) -> Option<usize> {
        (self.owner(cell) as usize).checked_sub(1)
    }

    /// `index`, once the blank has gone from the cell `to` to the cell `from`.
    #[inline(always)]
    fn slid(self, index: u32, from: usize, to: usize) -> u32 {
        let change = (from ^ to) as u32;
        index ^ (change | change << (4 * self.owner(from)))
    }
}

/// Dijkstra's algorithm with a queue for each cost (Dial, 1969).
struct Dijkstra<'a> {
    entries: Words,
    /// The low bits of an entry that are not its cost. They gather from all equally cheap ways.
    flag_bits: u32,
    boards: usize,
    cancel: &'a CancelToken,
}

impl Dijkstra<'_> {
    /// `offer` lists a board's neighbours, each with the entry that it would get by way of that board.
    #[inline(always)]
    fn run(
        &mut self,
        goal: u32,
        progress: impl Fn(f64),
        offer: impl Fn(u32, u8, &mut Vec<(u32, u8)>),
    ) -> io::Result<()> {
        /// The neighbours of so many boards are fetched from memory together.
        const BATCH: usize = 64;
        let entries: &mut [u8] = bytemuck::cast_slice_mut(&mut self.entries);
        let flag_bits = self.flag_bits;
        let level = |entry: u8| usize::from(entry >> flag_bits);
        let mut queues = vec![Vec::new(); level(u8::MAX) + 1];
        entries[goal as usize] = u8::MAX;
        queues[level(u8::MAX)].push(goal);
        let mut offers = Vec::new();
        let mut done = 0;
        for current in (1..queues.len()).rev() {
            // Free moves add to the very queue that is being emptied.
            while !queues[current].is_empty() {
                self.cancel.check()?;
                let wave = std::mem::take(&mut queues[current]);
                for (batch, boards) in wave.chunks(BATCH).enumerate() {
                    for &later in wave.iter().skip((batch + 1) * BATCH).take(BATCH) {
                        cpu::prefetch(entries, later as usize);
                    }
                    for &index in boards {
                        let entry = entries[index as usize];
                        if level(entry) == current {
                            offer(index, entry, &mut offers);
                            done += 1;
                        }
                    }
                    for &(index, _) in &offers {
                        cpu::prefetch(entries, index as usize);
                    }
                    for (index, new) in offers.drain(..) {
                        let old = &mut entries[index as usize];
                        if level(new) > level(*old) {
                            *old = new;
                            queues[level(new)].push(index);
                        } else {
                            *old |= new * u8::from(level(new) == level(*old));
                        }
                    }
                }
                progress(done as f64 / self.boards as f64);
            }
        }
        Ok(())
    }
}
