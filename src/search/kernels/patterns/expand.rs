//! The inner loop: expands a round of boards, a vector of children at a time.
//!
//! A child is at first only a row in a few [`columns`](super::columns). It goes through the views
//! one by one: *aim* works out where its bit is and starts to fetch it, and *settle* reads the bit
//! and drops the child if its value rose past the bound. Only the survivors become records.
//!
//! ```text
//! children of the parents A and B     A:l  B:l  A:r
//! first view     slack before          1    0    1
//!                value rose?           yes  yes  no
//!                slack after           0    -    1      B:l is dropped
//! second view    reads only            A:l  A:r
//! ```
//!
//! The children along the two axes take turns, so that one's bits arrive while the other aims. They
//! stay in the order of direction and then parent, whatever the width of a vector.

use super::{
    columns::{Column, MOST_PARENTS, ROWS, count, vectors},
    kernel::{ALLOWED_SHIFT, AXES, BLANK_SHIFT, Kernel, MOST_VIEWS, View},
    nodes::{self, Header, Line, Links, NodeId, Pool, SLACKS_PER_WORD, TRACK_BYTES, VALUE_SHIFT},
    open_list,
};
use crate::system::{
    cpu,
    lanes::{Gatherable, Lanes},
};

const SLACK_WORDS: usize = MOST_VIEWS / SLACKS_PER_WORD;

/// The bits of the table that holds each tile, in one view.
type Tables<'k> = [&'k [u32]; 32];

pub(super) struct Round<'k> {
    kernel: &'k Kernel,
    tables: Vec<Tables<'k>>,
    parents: Parents,
    children: [Children<'k>; 2],
}

struct Parents {
    len: usize,
    node: Column,
    state: Column,
    slack: [Column; SLACK_WORDS],
}

/// The children along one axis, on their way through the views.
struct Children<'k> {
    len: usize,
    /// The parent's record.
    node: Column,
    /// A byte each for the tile's old cell, its new cell, the blank's move and the tile.
    slide: Column,
    slack: [Column; SLACK_WORDS],
    /// The new track from each pass so far: its cells and its order.
    tracks: [[Column; 2]; MOST_VIEWS],

    /// The word that each is waiting for: by its index, by reference, and at last its value.
    word: Column,
    awaited: [&'k u32; ROWS],
    bit: Column,

    /// The rest of a survivor's header.
    state: Column,
    place: Column,
    /// A byte each for its priority and for the bits of its move, then the offset of those bits.
    extras: Column,
}

/// What takes the survivors.
pub(super) trait Survivors {
    fn take(&mut self, node: NodeId, header: &Header, priority: u8, links: &mut Links);
}

impl<'k> Round<'k> {
    pub fn new(kernel: &'k Kernel) -> Box<Self> {
        let tables = |view: &'k View| view.tables.each_ref().map(|table| table.half_words());
        Box::new(Self {
            kernel,
            tables: kernel.views.iter().map(tables).collect(),
            parents: Parents {
                len: 0,
                node: Column::ZERO,
                state: Column::ZERO,
                slack: [Column::ZERO; _],
            },
            children: [Children::NONE; 2],
        })
    }

    /// The slots for `count` more parents, which the caller must fill.
    #[inline(always)]
    pub fn add(&mut self, count: usize) -> &mut [NodeId] {
        let first = self.parents.len;
        self.parents.len += count;
        &mut self.parents.node.0[..MOST_PARENTS][first..first + count]
    }

    /// Replaces the parents' records by those of their children within the bound.
    #[inline(always)]
    pub fn expand<L: Lanes>(
        &mut self,
        l: L,
        pool: &mut Pool,
        survivors: &mut (impl Survivors + ?Sized),
    ) {
        let Self {
            kernel,
            tables,
            parents,
            children,
        } = self;
        let records = &Gatherable::new(&pool.lines);
        // Reading a header brings in only the first line of its record.
        for &node in &parents.node.0[..parents.len] {
            cpu::prefetch(&pool.lines, node as usize / size_of::<Line>() + 1);
        }
        parents.read_headers(l, kernel, records);
        for (axis, children) in children.iter_mut().enumerate() {
            children.generate(l, kernel, axis, parents, records);
        }
        for pass in 0..=kernel.views.len() {
            for (axis, children) in children.iter_mut().enumerate() {
                if pass > 0 {
                    children.settle(l, kernel, pass - 1, kernel.passes[axis][pass - 1]);
                }
                if let Some(&view) = kernel.passes[axis].get(pass) {
                    children.slide_tiles(l, kernel, axis, pass, records);
                    children.aim(l, kernel, pass, view, &tables[view]);
                } else {
                    children.finish_headers(l, kernel, records);
                }
            }
        }
        for (axis, children) in children.iter().enumerate() {
            match kernel.layout.lines {
                2 => children.make_records::<2>(kernel, axis, pool, survivors),
                4 => children.make_records::<4>(kernel, axis, pool, survivors),
                _ => children.make_records::<8>(kernel, axis, pool, survivors),
            }
        }
        pool.free.extend_from_slice(&parents.node.0[..parents.len]);
        parents.len = 0;
    }
}

impl Parents {
    #[inline(always)]
    fn read_headers<L: Lanes>(&mut self, l: L, kernel: &Kernel, records: &Gatherable<'_>) {
        for (row, _) in vectors::<L>(self.len) {
            let node = self.node.load(l, row);
            let [state, slack] = l.gather_pair(records, node + l.splat(nodes::STATE));
            self.state.store(l, row, state);
            self.slack[0].store(l, row, slack);
            if kernel.has_more_slacks() {
                let field = l.gather(records, node + l.splat(nodes::SLACK + 4));
                self.slack[1].store(l, row, field);
            }
        }
    }
}

impl<'k> Children<'k> {
    const NONE: Self = Self {
        len: 0,
        node: Column::ZERO,
        slide: Column::ZERO,
        slack: [Column::ZERO; _],
        tracks: [[Column::ZERO; 2]; _],
        word: Column::ZERO,
        awaited: [&0; ROWS],
        bit: Column::ZERO,
        state: Column::ZERO,
        place: Column::ZERO,
        extras: Column::ZERO,
    };

    /// Makes a row for each move along `axis` that the automaton allows.
    #[inline(always)]
    fn generate<L: Lanes>(
        &mut self,
        l: L,
        kernel: &Kernel,
        axis: usize,
        parents: &Parents,
        records: &Gatherable<'_>,
    ) {
        let has_more_slacks = kernel.has_more_slacks();
        let mut len = 0;
        for step in AXES[axis] {
            // The blank's cell goes in two bytes, and the lower one then moves.
            let offset = kernel.puzzle.after(0, step) as u32;
            let moved = l.splat(offset.wrapping_add((step as u32) << 16));
            let to_sign = l.splat(31 - ALLOWED_SHIFT - step as u32);
            for (row, in_use) in vectors::<L>(parents.len) {
                let state = parents.state.load(l, row);
                let allowed = l.signs(state << to_sign) & in_use;
                let blank = state >> l.splat(BLANK_SHIFT) & l.splat(31);
                let slide = (blank | blank << l.splat(8)) + moved;
                self.slide.compress(l, len, slide, allowed);
                self.node
                    .compress(l, len, parents.node.load(l, row), allowed);
                self.slack[0].compress(l, len, parents.slack[0].load(l, row), allowed);
                if has_more_slacks {
                    self.slack[1].compress(l, len, parents.slack[1].load(l, row), allowed);
                }
                len += count::<L>(allowed);
            }
        }
        self.len = len;
        let board = l.splat(kernel.layout.boards[0] as u32);
        for (row, _) in vectors::<L>(len) {
            let slide = self.slide.load(l, row);
            let cell = self.node.load(l, row) + board + (slide & l.splat(31));
            let tile = l.gather(records, cell);
            self.slide.store(l, row, slide | tile << l.splat(24));
        }
    }

    /// Moves each child's tile in one view, and finds the finder's entry for where that leads.
    #[inline(always)]
    fn slide_tiles<L: Lanes>(
        &mut self,
        l: L,
        kernel: &Kernel,
        axis: usize,
        pass: usize,
        records: &Gatherable<'_>,
    ) {
        let view = &kernel.views[kernel.passes[axis][pass]];
        let [new_cells, new_orders] = &mut self.tracks[pass];
        let passing = &Gatherable::new(&view.passing);
        let passed_tiles = view.passed_tiles[axis];
        let after_first = l.splat(kernel.layout.boards[view.board] as u32 + 1);
        let finder = kernel.finder.arrays();
        for (row, _) in vectors::<L>(self.len) {
            let node = self.node.load(l, row);
            let slide = self.slide.load(l, row);
            let tile = slide >> l.splat(24) & l.splat(31);
            let from = l.look_up(&view.cell, slide & l.splat(31));
            let to = l.look_up(&view.cell, slide >> l.splat(8) & l.splat(31));

            let track = node + (l.look_up(&view.track, tile) << l.splat(TRACK_BYTES.ilog2()));
            let [cells, mut order] = l.gather_pair(records, track);
            let cells = cells ^ l.splat(1) << from ^ l.splat(1) << to;
            if passed_tiles > 0 {
                let mut passed = l.gather(records, node + after_first + l.min(from, to));
                let is_backwards = (to - from) >> l.splat(31);
                let gains = (is_backwards << l.splat(5) | tile) << l.splat(7);
                for _ in 0..passed_tiles {
                    order = order + l.gather(passing, gains | (passed & l.splat(31)) << l.splat(2));
                    passed = passed >> l.splat(8);
                }
            }
            // The value is taken to rise until the bit says otherwise.
            new_cells.store(l, row, cells + l.splat(1 << VALUE_SHIFT));
            new_orders.store(l, row, order);

            let size = l.look_up(&view.size, tile);
            let occupied = cells & l.splat((1 << VALUE_SHIFT) - 1);
            self.word.store(l, row, finder.entry(l, size, occupied));
        }
        // Fetching the entries all at once makes the search of 5x5 a third faster.
        if finder.wants_prefetch() {
            for &entry in &self.word.0[..self.len] {
                finder.prefetch(entry);
            }
        }
    }

    /// Works out where each child's bit is, and starts to fetch it.
    #[inline(always)]
    fn aim<L: Lanes>(
        &mut self,
        l: L,
        kernel: &Kernel,
        pass: usize,
        view: usize,
        tables: &Tables<'k>,
    ) {
        let view = &kernel.views[view];
        let [_, orders] = &self.tracks[pass];
        let finder = kernel.finder.arrays();
        for (row, in_use) in vectors::<L>(self.len) {
            let slide = self.slide.load(l, row);
            let size = l.look_up(&view.size, slide >> l.splat(24) & l.splat(31));
            let blank = l.look_up(&view.cell, slide & l.splat(31));
            let entry = self.word.load(l, row);
            let (word, bit) = finder.find(l, size, entry, blank, orders.load(l, row));
            self.word.store(l, row, word);
            self.bit.store(l, row, bit);
            for row in row..(row + count::<L>(in_use)).min(ROWS) {
                let table = tables[(self.slide.0[row] >> 24) as usize % 32];
                self.awaited[row] = &table[self.word.0[row] as usize];
                cpu::prefetch_far(self.awaited[row]);
            }
        }
    }

    /// Reads the bits, and keeps the children that are still within the bound.
    #[inline(always)]
    fn settle<L: Lanes>(&mut self, l: L, kernel: &Kernel, pass: usize, view: usize) {
        for (word, awaited) in self.word.0.iter_mut().zip(&self.awaited[..self.len]) {
            *word = **awaited;
        }
        let has_more_slacks = kernel.has_more_slacks();
        let [low, high] = &mut self.slack;
        let (own, other) = if view < SLACKS_PER_WORD {
            (low, high)
        } else {
            (high, low)
        };
        let shift = 8 * (view % SLACKS_PER_WORD) as u32;
        let ([new_cells, new_orders], earlier) =
            self.tracks[..=pass].split_last_mut().expect("there is one");
        let mut kept = 0;
        for (row, in_use) in vectors::<L>(self.len) {
            // The top bit of a track is the second-lowest of its value, which the table stores.
            let risen = new_cells.load(l, row);
            let stored = self.word.load(l, row) >> self.bit.load(l, row);
            let fell = (risen >> l.splat(31) ^ stored) & l.splat(1);
            let slack = own.load(l, row) - ((fell ^ l.splat(1)) << l.splat(shift));
            // A slack that goes below zero sets the top bit of its byte.
            let alive = !l.signs(slack << l.splat(24 - shift)) & in_use;

            own.compress(l, kept, slack, alive);
            new_cells.compress(l, kept, risen ^ fell << l.splat(31), alive);
            new_orders.keep(l, row, kept, alive);
            self.node.keep(l, row, kept, alive);
            self.slide.keep(l, row, kept, alive);
            for [cells, orders] in &mut *earlier {
                cells.keep(l, row, kept, alive);
                orders.keep(l, row, kept, alive);
            }
            if has_more_slacks {
                other.keep(l, row, kept, alive);
            }
            kept += count::<L>(alive);
        }
        self.len = kept;
    }

    /// Works out all else that is new in a survivor.
    #[inline(always)]
    fn finish_headers<L: Lanes>(&mut self, l: L, kernel: &Kernel, records: &Gatherable<'_>) {
        let next_states = &Gatherable::new(&kernel.next_states);
        for (row, _) in vectors::<L>(self.len) {
            let node = self.node.load(l, row);
            let step = self.slide.load(l, row) >> l.splat(16) & l.splat(3);
            let [place, state] = l.gather_pair(records, node + l.splat(nodes::PLACE));
            let exit = (state & l.splat((1 << BLANK_SHIFT) - 1)) + step;
            self.state
                .store(l, row, l.gather(next_states, exit << l.splat(2)));
            let place = place - l.splat(1);
            self.place.store(l, row, place);

            let left = place & l.splat((1 << nodes::SLOT_SHIFT) - 1);
            let slacks = self.slack[0].load(l, row) + self.slack[1].load(l, row);
            // The top byte of this product adds up the four bytes.
            let total_slack = (slacks * l.splat(0x0101_0101)) >> l.splat(24);
            let priority = open_list::priority(l, left, total_slack, kernel.slack_worth);
            let trail_bits = step << ((left & l.splat(3)) << l.splat(1));
            let trail_byte = (left >> l.splat(2)) + l.splat(kernel.layout.trail as u32);
            let extras = priority | trail_bits << l.splat(8) | trail_byte << l.splat(16);
            self.extras.store(l, row, extras);
        }
    }

    /// Copies each survivor's parent, and changes what its move has changed.
    #[inline(always)]
    fn make_records<const LINES: usize>(
        &self,
        kernel: &Kernel,
        axis: usize,
        pool: &mut Pool,
        survivors: &mut (impl Survivors + ?Sized),
    ) {
        let len = self.len.min(ROWS);
        pool.reserve(len);
        let still_free = pool.free.len() - len;
        let records: &mut [[Line; LINES]] = pool.lines.as_chunks_mut().0;
        let bytes = size_of::<[Line; LINES]>();
        let [board, mirror_board] = kernel.layout.boards;
        let mirror = &kernel.views[kernel.views.len() - 1].cell;
        let tracks_of = &kernel.tracks_by_pass[axis][..kernel.views.len().min(MOST_VIEWS)];
        for (row, &child) in (0..len).zip(&pool.free[still_free..]) {
            let (parent, own) = (self.node.0[row] as usize / bytes, child as usize / bytes);
            #[expect(
                clippy::needless_range_loop,
                reason = "one copy of the whole record calls memmove"
            )]
            for line in 0..LINES {
                records[own][line] = records[parent][line];
            }
            let header = Header {
                state: self.state.0[row],
                place: self.place.0[row],
                slack: [self.slack[0].0[row], self.slack[1].0[row]],
            };
            *nodes::header_mut(&mut records[own]) = header;

            let record: &mut [u8] = bytemuck::cast_slice_mut(&mut records[own]);
            let [_, to, _, tile] = self.slide.0[row].to_le_bytes().map(usize::from);
            record[(board + to) % bytes] = tile as u8;
            record[(mirror_board + usize::from(mirror[to % 32])) % bytes] = tile as u8;
            for (track_of, [cells, orders]) in tracks_of.iter().zip(&self.tracks) {
                let track = track_of[tile % 32].into();
                nodes::set_track(record, track, cells.0[row], orders.0[row]);
            }
            let extras = self.extras.0[row];
            record[(extras >> 16) as usize % bytes] |= (extras >> 8) as u8;
            survivors.take(child, &header, extras as u8, &mut pool.links);
        }
        pool.free.truncate(still_free);
    }
}
