//! Pattern tables with one bit to an entry.
//!
//! An entry is the number of moves *of the pattern's own tiles* that bring them and the blank
//! home, so the entries of disjoint patterns add up to a lower bound. A move changes an entry by
//! exactly 1, and its second-lowest bit is enough to tell up from down.
//!
//! ```text
//! the parent's value    6 = 0b110
//! the child's is        5 = 0b101   or   7 = 0b111
//! its stored bit            0            1
//! ```
//!
//! A bit's address is the [`order`](super::order) of the pattern's tiles times the number of
//! [`blocks`](super::blocks), plus the number of their block.

use std::sync::Arc;

use super::{
    blocks::{Blocks, CellSet, Grid, SlideSet, members},
    order::{Passing, order_of, passing},
};
use crate::{
    board::{Shape, Slide, Symmetry, Tile},
    rank::factorial,
    system::{Lease, SharedWords, cpu},
};

/// What a table is about: some tiles, each named after its goal cell, and the blank's home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub shape: Shape,
    pub home: Tile,
    pub tiles: CellSet,
}

impl Pattern {
    pub const MAX_CELLS: usize = Blocks::MAX_CELLS;
    /// The most tiles whose orders fit in a [`PatternState`].
    pub const MAX_TILES: usize = 11;

    /// The pattern of all tiles, whose entries are the true distances.
    pub fn complete(shape: Shape, home: Tile) -> Self {
        Self {
            shape,
            home,
            tiles: ((1 << shape.cells()) - 1) ^ 1 << home,
        }
    }

    pub fn len(self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub fn contains(self, tile: usize) -> bool {
        self.tiles >> tile & 1 == 1
    }

    /// The same tiles and home, reflected. The shape must be its own image.
    pub fn image(self, turn: Symmetry) -> Self {
        Self {
            home: turn.cell(self.shape, self.home.into()) as Tile,
            tiles: (members(self.tiles).map(|tile| 1 << turn.cell(self.shape, tile))).sum(),
            ..self
        }
    }

    /// The cells that the blank can reach from its home while the tiles stay in theirs.
    pub(super) fn home_region(self) -> CellSet {
        Grid::new(self.shape).flood(1 << self.home, self.tiles)
    }

    /// The blank moves for free, so any home in one region gives the same table. This has the first.
    fn with_first_home(self) -> Self {
        let home = self.home_region().trailing_zeros() as Tile;
        Self { home, ..self }
    }

    /// The same for all the patterns that one table can serve.
    pub fn canonical(self) -> Self {
        let images = Symmetry::of(self.shape).map(|turn| self.image(turn).with_first_home());
        images.min_by_key(|it| (it.home, it.tiles)).unwrap_or(self)
    }

    /// The reflection under which the table of `other` serves this pattern, if it does.
    pub(super) fn turn_into(self, other: Self) -> Option<Symmetry> {
        let other = other.with_first_home();
        Symmetry::of(self.shape).find(|&turn| self.image(turn).with_first_home() == other)
    }

    /// The length of a table with this many blocks. A spare word lets bits be written 64 at a time.
    pub(super) fn words(self, blocks: usize) -> usize {
        (blocks * factorial(self.len()) as usize).div_ceil(64) + 1
    }

    /// As built, each block holds a bit for every order of the tiles, padded to whole words.
    pub(super) fn words_per_block(self) -> usize {
        factorial(self.len()).div_ceil(64) as usize
    }

    pub fn name(self) -> String {
        let tiles: Vec<String> = members(self.tiles).map(|tile| tile.to_string()).collect();
        format!(
            "pattern-{}-blank{}-tiles{}",
            self.shape,
            self.home,
            tiles.join("_")
        )
    }

    /// The pattern of this [`name`](Self::name), if there is one.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (shape, rest) = name.strip_prefix("pattern-")?.split_once("-blank")?;
        let (home, tiles) = rest.split_once("-tiles")?;
        let shape: Shape = shape.parse().ok()?;
        let cells = Some(shape.cells()).filter(|&cells| cells <= Self::MAX_CELLS)?;
        let cell = |text: &str| text.parse().ok().filter(|&cell: &usize| cell < cells);
        let add = |set: CellSet, tile| Some(set | 1 << cell(tile)?);
        Some(Self {
            shape,
            home: cell(home)? as Tile,
            tiles: tiles.split('_').try_fold(0, add)?,
        })
    }
}

#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct PatternTable {
    pub pattern: Pattern,
    blocks: Arc<Blocks>,
    bits: SharedWords,
    /// Every entry in full, on boards so small that finding the start's would take as long as the search.
    values: Vec<u8>,
    grid: Grid,
    passing: Passing,
    _memory: Lease,
}

/// Where a pattern's tiles are and what the table says of that: the occupied cells in the low
/// 28 bits, their order in the next 28, and the entry's value in the top 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PatternState(pub u64);

impl PatternState {
    const FIELD: u64 = (1 << 28) - 1;

    #[inline(always)]
    fn new(cells: CellSet, order: u32, value: u8) -> Self {
        Self(u64::from(cells) | u64::from(order) << 28 | u64::from(value) << 56)
    }

    #[inline(always)]
    fn cells(self) -> CellSet {
        (self.0 & Self::FIELD) as CellSet
    }

    #[inline(always)]
    fn order(self) -> u32 {
        (self.0 >> 28 & Self::FIELD) as u32
    }

    #[inline(always)]
    pub fn value(self) -> u8 {
        (self.0 >> 56) as u8
    }

    /// With the value one up or down, whichever has `bit` as its second-lowest.
    #[inline(always)]
    fn settled(self, bit: u64) -> Self {
        let rise = !(u64::from(self.value()).wrapping_add(1) >> 1 ^ bit) & 1;
        Self(self.0.wrapping_add((2 * rise).wrapping_sub(1) << 56))
    }
}

impl PatternTable {
    pub(super) fn new(
        pattern: Pattern,
        blocks: Arc<Blocks>,
        bits: SharedWords,
        values: Vec<u8>,
        memory: Lease,
    ) -> Self {
        Self {
            pattern,
            blocks,
            bits,
            values,
            grid: Grid::new(pattern.shape),
            passing: passing(pattern.tiles),
            _memory: memory,
        }
    }

    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// The lowest bit of the entries whose tiles stand on an even number of dark squares.
    pub fn parity(&self) -> u32 {
        self.grid.parity(self.pattern.tiles)
    }

    /// The bits, 32 to a word.
    pub fn half_words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.bits)
    }

    /// The state, with its value, after one of the pattern's tiles slides. `tile_at` is asked only for
    /// the cells that it passes in reading order.
    #[inline(always)]
    pub fn step(
        &self,
        state: PatternState,
        slide: Slide,
        tile_at: impl Fn(usize) -> Tile,
    ) -> PatternState {
        let moved = self.moved(state, slide, tile_at);
        moved.settled(self.bit(self.address(moved, slide.from)))
    }

    /// The same, but still with the value from before the slide.
    #[inline(always)]
    fn moved(
        &self,
        state: PatternState,
        slide: Slide,
        tile_at: impl Fn(usize) -> Tile,
    ) -> PatternState {
        let Slide { tile, from, to } = slide;
        let gains = &self.passing[usize::from(tile) % 32];
        let mut gain = 0;
        for cell in from.min(to) + 1..from.max(to) {
            gain += gains[usize::from(tile_at(cell)) % 32];
        }
        let order = state
            .order()
            .wrapping_add_signed(if to > from { gain } else { -gain });
        PatternState::new(state.cells() ^ (1 << from | 1 << to), order, state.value())
    }

    #[inline(always)]
    fn bit(&self, address: usize) -> u64 {
        self.bits[address / 64] >> (address % 64) & 1
    }

    #[inline(always)]
    fn address(&self, state: PatternState, blank: usize) -> usize {
        state.order() as usize * self.blocks.count() + self.blocks.block(state.cells(), blank)
    }

    /// Looks up a solvable board from nothing.
    #[inline(always)]
    pub fn locate(&self, tiles: &[Tile], blank: usize) -> PatternState {
        let state = self.without_value(tiles);
        let value = match self.values.get(self.address(state, blank)) {
            Some(&value) => value,
            None => {
                let mut walk = Walk::new(self, state, tiles, blank);
                while walk.try_a_slide(self) {}
                walk.steps
            }
        };
        PatternState::new(state.cells(), state.order(), value)
    }

    /// Adds the value of each board, which comes with its blank's cell, to its sum. The walks take
    /// turns, so that their waits for memory overlap.
    #[inline(always)]
    pub fn add_values(&self, boards: impl Iterator<Item = ([Tile; 32], usize)>, sums: &mut [u32]) {
        let mut walks = Vec::with_capacity(sums.len());
        for ((tiles, blank), sum) in boards.zip(sums) {
            let tiles = &tiles[..self.pattern.shape.cells()];
            let state = self.without_value(tiles);
            match self.values.get(self.address(state, blank)) {
                Some(&value) => *sum += u32::from(value),
                None => walks.push((Walk::new(self, state, tiles, blank), sum)),
            }
        }
        while !walks.is_empty() {
            for index in (0..walks.len()).rev() {
                if !walks[index].0.try_a_slide(self) {
                    let (walk, sum) = walks.swap_remove(index);
                    *sum += u32::from(walk.steps);
                }
            }
            // A prefetch waits for its page, and only in a short loop do those waits overlap.
            for (_, _, address) in walks.iter().flat_map(|(walk, _)| &walk.trial) {
                cpu::prefetch(&self.bits, address / 64);
            }
        }
    }

    #[inline(always)]
    fn without_value(&self, tiles: &[Tile]) -> PatternState {
        let mut cells = 0;
        for (cell, &tile) in tiles.iter().enumerate() {
            cells |= CellSet::from(self.pattern.contains(tile.into())) << cell;
        }
        let in_reading_order = members(cells).map(|cell| tiles[cell].into());
        PatternState::new(cells, order_of(self.pattern.tiles, in_reading_order), 0)
    }
}

/// A table holds only differences, so a value is found by counting the steps down to the goal.
struct Walk {
    board: [Tile; 32],
    /// Only the two lowest bits of its value are true.
    state: PatternState,
    steps: u8,
    untried: SlideSet,
    /// The slides that take a tile towards its home.
    homewards: SlideSet,
    /// The slide whose bit is to be read next, the state after it, and that bit's address.
    trial: Option<(Slide, PatternState, usize)>,
}

impl Walk {
    #[inline(always)]
    fn new(table: &PatternTable, start: PatternState, tiles: &[Tile], blank: usize) -> Self {
        // One of the two lowest bits follows from the cells, and the other is stored.
        let parity = table.grid.parity(start.cells() ^ table.pattern.tiles) as u8;
        let stored = table.bit(table.address(start, blank)) as u8;
        let mut walk = Self {
            board: [0; 32],
            state: PatternState::new(start.cells(), start.order(), parity | stored << 1),
            steps: 0,
            untried: 0,
            homewards: 0,
            trial: None,
        };
        walk.board[..tiles.len()].copy_from_slice(tiles);
        for cell in members(start.cells()) {
            walk.homewards |= table.grid.slides_towards(tiles[cell].into(), cell);
        }
        walk.find_slides(table, blank);
        walk
    }

    #[inline(always)]
    fn find_slides(&mut self, table: &PatternTable, blank: usize) {
        let (pattern, cells) = (&table.pattern, self.state.cells());
        let region = table.grid.flood(1 << blank, cells);
        let is_goal =
            cells == pattern.tiles && self.state.order() == 0 && region >> pattern.home & 1 == 1;
        // No true entry is near the cap. It keeps a forged table from making a walk endless.
        self.untried = match is_goal || self.steps == u8::MAX {
            true => 0,
            false => table.grid.slides_into(region) & Grid::slides_from(cells),
        };
    }

    /// Makes the slide on trial if it lowers the value, and puts the next one on trial.
    /// Returns false once `steps` is the start's value.
    #[inline(always)]
    fn try_a_slide(&mut self, table: &PatternTable) -> bool {
        if let Some((slide, moved, address)) = self.trial {
            let next = moved.settled(table.bit(address));
            if next.value() == self.state.value().wrapping_sub(1) {
                self.board.swap(slide.from % 32, slide.to % 32);
                self.homewards &= !Grid::slides_from(1 << slide.from);
                self.homewards |= table.grid.slides_towards(slide.tile.into(), slide.to);
                (self.state, self.steps) = (next, self.steps + 1);
                self.find_slides(table, slide.from);
            }
        }
        // A slide towards home nearly always lowers the value, and a sideways one seldom misses the cache.
        let likeliest = match self.untried & self.homewards {
            0 if self.untried == 0 => return false,
            0 => self.untried,
            homewards => homewards,
        };
        self.untried ^= likeliest & likeliest.wrapping_neg();
        let (from, to) = table.grid.ends_of(likeliest.trailing_zeros() as usize);
        let tile = self.board[from];
        let slide = Slide { tile, from, to };
        let moved = table.moved(self.state, slide, |cell| self.board[cell % 32]);
        let address = table.address(moved, from);
        self.trial = Some((slide, moved, address));
        true
    }
}
