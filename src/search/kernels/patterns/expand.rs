//! The inner loop: expands a round of boards, a vector of children at a time.
//!
//! A child is at first only a row in a few [`columns`](super::columns). The steps are:
//!
//! 1. Generate a row for each move that the automaton allows.
//! 2. For one view, move the child's tile in its track.
//! 3. Read the table's bit for that track.
//! 4. Drop the child if its value rose past the bound. Repeat from 2 for each view.
//! 5. Make records of the survivors.
//!
//! ```text
//! children of the parents A and B     A:l  B:l  A:r
//! first view     slack before          1    0    1
//!                value rose?           yes  yes  no
//!                slack after           0    -    1      B:l is dropped
//! second view    reads only            A:l  A:r
//! ```
//!
//! Arithmetic is done in vectors. Whatever reads memory by an index has a short loop to itself, so
//! that the processor waits for dozens of such reads at once. The children stay in the order of
//! direction and then parent, whatever the width of a vector.

use super::{
    columns::{Column, Indexes, MOST_PARENTS, ROWS, vectors},
    kernel::{Kernel, MOST_GROUPS, Read, SLIDES},
    nodes::{
        self, ALLOWED_SHIFT, BLANK_SHIFT, CHUNK_WORDS, Chunk, MOVES_PER_WORD, NodeId, NodeLayout,
        PLAIN_CHUNKS, Pool, SLOT_SHIFT, TRACKS,
    },
    open_list,
    tracks::{self, Packing},
};
use crate::{
    board::Move,
    system::{
        cpu,
        lanes::{Lanes, MOST_LANES},
    },
};

/// A child is its parent's number from this bit up, and then its slide.
const PARENT_SHIFT: u32 = SLIDES.ilog2();

pub(super) struct Round<'k> {
    kernel: &'k Kernel,
    /// The bits of each group's table.
    tables: [&'k [u32]; MOST_GROUPS],
    parents: Parents,

    /// The number of children, and their columns.
    len: usize,
    child: Column,
    slacks: Column,
    bits: Column,

    /// For the view in hand.
    read: Column,
    order: Column,
    blank: Column,
    awaited: [&'k u32; ROWS + MOST_LANES],
    word: Column,
    bit: Column,

    /// For the survivors.
    place: Column,
    state: Column,
    priority: Column,
    /// In the low half, the byte of the record that its tile goes to. In the high half, the word
    /// that its move goes in.
    places: Column,

    at: Places,
}

/// Where the next items to gather are, for each table.
struct Places {
    record_byte: Indexes,
    record_word: Indexes,
    record_pair: Indexes,
    read: Indexes,
    low: Indexes,
    high: Indexes,
    entry: Indexes,
    next_state: Indexes,
}

struct Parents {
    len: usize,
    node: Column,
    state: Column,
    slacks: Column,
    bits: Column,
}

/// A child within the bound, with two words of its header.
#[derive(Clone, Copy)]
pub(super) struct Survivor {
    pub node: NodeId,
    pub place: u32,
    pub state: u32,
    pub priority: u32,
}

/// What takes the survivors.
pub(super) trait Survivors {
    fn take(&mut self, survivor: Survivor, links: &mut [NodeId]);
}

impl<'k> Round<'k> {
    pub fn new(kernel: &'k Kernel) -> Box<Self> {
        let groups = &kernel.pdb.groups;
        Box::new(Self {
            kernel,
            tables: std::array::from_fn(|group| groups[group % groups.len()].table.half_words()),
            parents: Parents {
                len: 0,
                node: Column::ZERO,
                state: Column::ZERO,
                slacks: Column::ZERO,
                bits: Column::ZERO,
            },
            len: 0,
            child: Column::ZERO,
            slacks: Column::ZERO,
            bits: Column::ZERO,
            read: Column::ZERO,
            awaited: [&0; _],
            order: Column::ZERO,
            blank: Column::ZERO,
            word: Column::ZERO,
            bit: Column::ZERO,
            place: Column::ZERO,
            state: Column::ZERO,
            priority: Column::ZERO,
            places: Column::ZERO,
            at: Places {
                record_byte: Indexes::ZERO,
                record_word: Indexes::ZERO,
                record_pair: Indexes::ZERO,
                read: Indexes::ZERO,
                low: Indexes::ZERO,
                high: Indexes::ZERO,
                entry: Indexes::ZERO,
                next_state: Indexes::ZERO,
            },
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
        let (at, common) = (&mut self.at, &*self.kernel.common);
        at.record_byte
            .aim_at::<u8>(bytemuck::cast_slice(&pool.chunks));
        at.record_word
            .aim_at::<u32>(bytemuck::cast_slice(&pool.chunks));
        at.record_pair
            .aim_at::<u64>(bytemuck::cast_slice(&pool.chunks));
        at.read.aim_at(&self.kernel.reads[0]);
        at.low.aim_at(&common.finder.low);
        at.high.aim_at(&common.finder.high);
        at.entry.aim_at(&common.finder.entries);
        at.next_state.aim_at(&common.next_states);
        self.generate(l, &pool.chunks);
        for reads in self.kernel.reads.iter() {
            match self.kernel.common.packing {
                0 => self.move_tiles::<L, 0>(l, reads, &pool.chunks),
                1 => self.move_tiles::<L, 1>(l, reads, &pool.chunks),
                _ => self.move_tiles::<L, 2>(l, reads, &pool.chunks),
            }
            self.read_tables(l);
            self.prune(l);
        }

        self.finish_headers(l, &pool.chunks);
        pool.reserve(self.len);
        let still_free = pool.free.len() - self.len;
        let (nodes, chunks) = (&pool.free[still_free..], &mut pool.chunks[..]);
        const LENGTHS: [usize; 3] = NodeLayout::LENGTHS;
        match LENGTHS
            .iter()
            .position(|&it| it == self.kernel.layout.chunks)
        {
            Some(0) => self.make_records::<{ LENGTHS[0] }>(nodes, chunks),
            Some(1) => self.make_records::<{ LENGTHS[1] }>(nodes, chunks),
            _ => self.make_records::<{ LENGTHS[2] }>(nodes, chunks),
        }
        let links = &mut pool.links[..];
        for (row, &node) in (0..ROWS).zip(nodes) {
            let survivor = Survivor {
                node,
                place: self.place.0[row],
                state: self.state.0[row],
                priority: self.priority.0[row],
            };
            survivors.take(survivor, links);
        }
        pool.free.truncate(still_free);
        (pool.free).extend_from_slice(&self.parents.node.0[..self.parents.len]);
        self.parents.len = 0;
    }

    /// Step 1.
    #[inline(always)]
    fn generate<L: Lanes>(&mut self, l: L, records: &[Chunk]) {
        let (parents, layout) = (&mut self.parents, self.kernel.layout);
        let (at, pairs) = (&mut self.at, bytemuck::cast_slice(records));
        let record_pairs = l.splat((layout.chunks * CHUNK_WORDS / 2) as u32);
        for (row, _) in vectors::<L>(parents.len) {
            (at.record_pair).store(l, row, parents.node.load(l, row) * record_pairs);
        }
        for (row, _) in vectors::<L>(parents.len) {
            let [_, state] = at.record_pair.gather_pairs(l, row, pairs);
            parents.state.store(l, row, state);
        }
        for (row, _) in vectors::<L>(parents.len) {
            (at.record_pair).store(
                l,
                row,
                parents.node.load(l, row) * record_pairs + l.splat(1),
            );
        }
        for (row, _) in vectors::<L>(parents.len) {
            let [slacks, bits] = at.record_pair.gather_pairs(l, row, pairs);
            parents.slacks.store(l, row, slacks);
            parents.bits.store(l, row, bits);
        }
        for &node in &parents.node.0[..parents.len] {
            cpu::prefetch(records, (node as usize + 1) * layout.chunks - 1);
        }
        let mut len = 0;
        for step in [Move::Up, Move::Down, Move::Left, Move::Right] {
            let to_sign = l.splat(31 - ALLOWED_SHIFT - step as u32);
            let offset = l.splat(self.kernel.common.offset(step));
            for (row, in_use) in vectors::<L>(parents.len) {
                let state = parents.state.load(l, row);
                let allowed = l.signs(state << to_sign) & in_use;
                let blank = state >> l.splat(BLANK_SHIFT) & l.splat(31);
                let parent = parents.node.load(l, row) << l.splat(PARENT_SHIFT);
                // The cell that the blank goes to stands in for the tile that is there.
                let child = parent | (blank + offset) << l.splat(2) | l.splat(step as u32);
                self.child.compress(l, len, child, allowed);
                (self.slacks).compress(l, len, parents.slacks.load(l, row), allowed);
                (self.bits).compress(l, len, parents.bits.load(l, row), allowed);
                len += allowed.count_ones() as usize;
            }
        }
        self.len = len;

        let record_bytes = l.splat((layout.chunks * size_of::<Chunk>()) as u32);
        for (row, _) in vectors::<L>(len) {
            let child = self.child.load(l, row);
            let board =
                (child >> l.splat(PARENT_SHIFT)) * record_bytes + l.splat(layout.board as u32);
            (at.record_byte).store(l, row, board + (child >> l.splat(2) & l.splat(31)));
        }
        for (row, _) in vectors::<L>(len) {
            let child = self.child.load(l, row) & l.splat(!(31 << 2));
            let tile = at
                .record_byte
                .gather::<L, u8>(l, row, bytemuck::cast_slice(records));
            self.child.store(l, row, child | tile << l.splat(2));
        }
    }

    /// Step 2.
    #[inline(always)]
    fn move_tiles<L: Lanes, const PACKING: usize>(
        &mut self,
        l: L,
        reads: &[u32; SLIDES],
        records: &[Chunk],
    ) {
        let packing = const { Packing::ALL[PACKING] };
        let (at, common) = (&mut self.at, &*self.kernel.common);
        let record_words = l.splat((self.kernel.layout.chunks * CHUNK_WORDS) as u32);
        for (row, _) in vectors::<L>(self.len) {
            (at.read).store(l, row, self.child.load(l, row) & l.splat(SLIDES as u32 - 1));
        }
        for (row, _) in vectors::<L>(self.len) {
            let read = at.read.gather(l, row, reads);
            self.read.store(l, row, read);
            let parent = self.child.load(l, row) >> l.splat(PARENT_SHIFT);
            let track = Read::Group.of(l, read) * l.splat(packing.words() as u32);
            let word = parent * record_words + track + l.splat(TRACKS as u32);
            match packing.words() {
                1 => at.record_word.store(l, row, word),
                _ => at.record_pair.store(l, row, word >> l.splat(1)),
            }
        }
        let tags = common.tags;
        for (row, _) in vectors::<L>(self.len) {
            let read = self.read.load(l, row);
            let ([first, second], in_second) = match packing.words() {
                1 => {
                    let track =
                        at.record_word
                            .gather::<L, u32>(l, row, bytemuck::cast_slice(records));
                    ([track; 2], l.splat(0))
                }
                _ => {
                    let track = at
                        .record_pair
                        .gather_pairs(l, row, bytemuck::cast_slice(records));
                    (track, l.splat(0) - Read::Word.of(l, read))
                }
            };
            // The blank goes where the tile was.
            let field = Read::Field.of(l, read);
            let blank = (first ^ (first ^ second) & in_second) >> field;
            self.blank.store(l, row, blank & l.splat(packing.vacant()));

            let change = (Read::Step.of(l, read) - l.splat(Read::NO_STEP)) << field;
            let moved = [
                first + change - (change & in_second),
                second + (change & in_second),
            ];
            let [set, order] = tracks::set_and_order::<L, PACKING>(l, moved);
            let [low, high] = common
                .finder
                .halves(l, set + l.select(&tags, Read::Size.of(l, read)));
            at.low.store(l, row, low);
            at.high.store(l, row, high);
            self.order.store(l, row, order);
        }
    }

    /// Step 3.
    #[inline(always)]
    fn read_tables<L: Lanes>(&mut self, l: L) {
        let (at, common, len) = (&mut self.at, &*self.kernel.common, self.len.min(ROWS));
        let finder = &common.finder;
        let (low, high, entries) = (&finder.low[..], &finder.high[..], &finder.entries[..]);
        for (row, _) in vectors::<L>(len) {
            let entry = at.low.gather(l, row, low) + at.high.gather(l, row, high);
            at.entry.store(l, row, entry);
        }
        // On 5x5 the entries are too many to stay in the cache beside the tables.
        if entries.len() > 1 << 16 {
            for row in 0..len {
                cpu::prefetch(entries, at.entry.get(row));
            }
        }
        let blocks = common.blocks;
        for (row, _) in vectors::<L>(len) {
            let entry = at.entry.gather_pairs(l, row, entries);
            let (read, found) = (
                self.read.load(l, row),
                finder.block(l, entry, self.blank.load(l, row)),
            );
            // That makes it the lowest bit of the child's value.
            (self.read).store(l, row, read ^ found << l.splat(Read::Parity as u32));

            // The bit's address, order * blocks + block, may not fit in a lane.
            let blocks = l.select(&blocks, Read::Size.of(l, read));
            let order = self.order.load(l, row);
            let odd_bits = order * (blocks & l.splat(31)) + (found >> l.splat(1));
            let word = order * (blocks >> l.splat(5)) + (odd_bits >> l.splat(5));
            self.word.store(l, row, word);
            self.bit.store(l, row, odd_bits & l.splat(31));
        }
        for row in 0..len {
            let table = self.tables[self.read.0[row] as usize % MOST_GROUPS];
            self.awaited[row] = &table[self.word.0[row] as usize];
            cpu::prefetch(table, self.word.0[row] as usize);
        }
    }

    /// Step 4.
    #[inline(always)]
    fn prune<L: Lanes>(&mut self, l: L) {
        let mut kept = 0;
        for (row, in_use) in vectors::<L>(self.len) {
            let (read, bits) = (self.read.load(l, row), self.bits.load(l, row));
            let group = Read::Group.of(l, read);
            let mut words = [0; MOST_LANES];
            for (word, awaited) in words
                .iter_mut()
                .zip(&self.awaited[row % ROWS..][..L::COUNT])
            {
                *word = **awaited;
            }
            let stored = l.load(&words) >> self.bit.load(l, row);
            let changed = (stored ^ bits >> group) & l.splat(1);
            // The stored bit changes when the value rises to an even one, or falls to an odd one.
            let rose = changed ^ Read::Parity.of(l, read);

            let (slacks, shift) = (self.slacks.load(l, row), Read::Slack.of(l, read));
            let alive = !l.signs((slacks >> shift & l.splat(255)) - rose) & in_use;
            let child = self.child.load(l, row);
            self.slacks
                .compress(l, kept, slacks - (rose << shift), alive);
            self.bits.compress(l, kept, bits ^ changed << group, alive);
            self.child.compress(l, kept, child, alive);
            kept += alive.count_ones() as usize;
        }
        self.len = kept;
    }

    /// Works out all else that is new in a survivor.
    #[inline(always)]
    fn finish_headers<L: Lanes>(&mut self, l: L, records: &[Chunk]) {
        let (at, layout) = (&mut self.at, self.kernel.layout);
        let record_pairs = l.splat((layout.chunks * CHUNK_WORDS / 2) as u32);
        for (row, _) in vectors::<L>(self.len) {
            let parent = self.child.load(l, row) >> l.splat(PARENT_SHIFT);
            at.record_pair.store(l, row, parent * record_pairs);
        }
        for (row, _) in vectors::<L>(self.len) {
            let [place, state] = at
                .record_pair
                .gather_pairs(l, row, bytemuck::cast_slice(records));
            let step = self.child.load(l, row) & l.splat(3);
            (at.next_state).store(l, row, (state & l.splat((1 << BLANK_SHIFT) - 1)) + step);
            let place = place - l.splat(1);
            self.place.store(l, row, place);

            let left = place & l.splat((1 << SLOT_SHIFT) - 1);
            let trail = (left >> l.splat(MOVES_PER_WORD.ilog2())) + l.splat(layout.trail as u32);
            let cell = (state >> l.splat(BLANK_SHIFT) & l.splat(31)) + l.splat(layout.board as u32);
            self.places.store(l, row, cell | trail << l.splat(16));

            // The top byte of this product adds up the four bytes.
            let total_slack = (self.slacks.load(l, row) * l.splat(0x0101_0101)) >> l.splat(24);
            let priority = open_list::priority(l, left, total_slack, self.kernel.slack_worth);
            self.priority.store(l, row, priority);
        }
        let next_states = &self.kernel.common.next_states[..];
        for (row, _) in vectors::<L>(self.len) {
            (self.state).store(l, row, at.next_state.gather(l, row, next_states));
        }
    }

    /// Step 5: copies each survivor's parent to one of `nodes`, and makes its slide there.
    #[inline(always)]
    fn make_records<const CHUNKS: usize>(&mut self, nodes: &[NodeId], chunks: &mut [Chunk]) {
        let records: &mut [[Chunk; CHUNKS]] = chunks.as_chunks_mut().0;
        let changes: &[[Chunk; CHUNKS]] = &self.kernel.changes.as_chunks().0[..SLIDES];
        for (row, &node) in (0..ROWS).zip(nodes) {
            let child = self.child.0[row] as usize;
            let (parent, slide) = (child >> PARENT_SHIFT, child % SLIDES);
            let places = self.places.0[row] as usize;
            let (cell, trail) = (places % (1 << 16), places >> 16);
            let moves = bytemuck::cast_slice::<_, u32>(&records[parent])[trail];
            for chunk in 0..CHUNKS {
                let mut words = records[parent][chunk];
                if chunk < CHUNKS - PLAIN_CHUNKS {
                    for (word, change) in words.0.iter_mut().zip(changes[slide][chunk].0) {
                        *word = word.wrapping_add(change);
                    }
                }
                records[node as usize][chunk] = words;
            }

            let record = &mut records[node as usize];
            let header = nodes::header_mut(record);
            header.state = self.state.0[row];
            header.slacks = self.slacks.0[row];
            header.bits = self.bits.0[row];
            bytemuck::cast_slice_mut::<_, u8>(record)[cell] = (slide / 4) as u8;
            bytemuck::cast_slice_mut::<_, u32>(record)[trail] = 4 * moves + slide as u32 % 4;
        }
    }
}
