//! Boards within the bound, each a record of bytes with all that its children are made from.
//!
//! For `pdb-7-8` a record takes three chunks of 32 bytes:
//!
//! ```text
//! bytes     0..16    the header
//!          16..32    four tracks: two groups in each of two views
//!          32..48    the board, a tile to a byte
//!          48..96    the path so far, sixteen moves to a word, last move lowest
//! ```

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::{
    board::{Move, Shape, Tile},
    system::{AlignedVec, aligned},
};

/// A record's number in its [`Pool`].
pub(super) type NodeId = u32;

/// Records are copied a chunk at a time.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Chunk(pub [u32; CHUNK_WORDS]);

pub(super) const CHUNK_WORDS: usize = 8;
pub(super) const MOVES_PER_WORD: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// In the low half, the moves that the bound still allows. In the high half, the slot of the
    /// search that it belongs to.
    pub place: u32,
    /// The code of the automaton's state, which also tells the blank's cell.
    pub state: u32,
    /// A byte for each view: how many more rises of its value the bound allows: (bound - g - h) / 2.
    pub slacks: u32,
    /// For each group, the bit that its table has for this board.
    pub bits: u32,
}

/// The word of [`Header::place`].
pub(super) const PLACE: usize = offset_of!(Header, place) / size_of::<u32>();
pub(super) const SLOT_SHIFT: u32 = 16;
/// A state's code is its place in the kernel's `next_states`, then the blank's cell from this bit up,
pub(super) const BLANK_SHIFT: u32 = 23;
/// and then a bit for each move that it allows.
pub(super) const ALLOWED_SHIFT: u32 = 28;
/// The first word of the tracks.
pub(super) const TRACKS: usize = size_of::<Header>() / size_of::<u32>();
/// The last chunks of a record hold no track.
pub(super) const PLAIN_CHUNKS: usize = 2;

/// Where the parts of a record start, and its length.
#[derive(Clone, Copy)]
pub(super) struct NodeLayout {
    /// In bytes.
    pub board: usize,
    /// In words.
    pub trail: usize,
    cells: usize,
    /// That the trail can hold.
    pub most_moves: u32,
    /// One of [`Self::LENGTHS`].
    pub chunks: usize,
}

impl NodeLayout {
    /// The inner loop is compiled for each of these.
    pub const LENGTHS: [usize; 3] = [3, 5, 12];

    /// `None` if no record is large enough.
    pub fn new(shape: Shape, track_words: usize) -> Option<Self> {
        let board = (TRACKS + track_words) * size_of::<u32>();
        let trail = (board + shape.cells()).div_ceil(size_of::<u32>());
        // More than the longest shortest path: 80 moves on 4x4, 140 on 2x8, at most 205 on 5x5.
        let most_moves = match (shape.rows(), shape.cols()) {
            (5, 5) => 208,
            (rows, cols) => rows * cols * (rows + cols - 1),
        };
        let whole = (trail + most_moves.div_ceil(MOVES_PER_WORD)).div_ceil(CHUNK_WORDS);
        let least = whole.max(board.div_ceil(size_of::<Chunk>()) + PLAIN_CHUNKS);
        Some(Self {
            board,
            trail,
            cells: shape.cells(),
            most_moves: most_moves as u32,
            chunks: Self::LENGTHS.into_iter().find(|&chunks| chunks >= least)?,
        })
    }

    /// The blank's cell still has the tile that left it, so the blank's name must be given.
    pub fn tiles(&self, record: &[Chunk], home: Tile) -> Vec<Tile> {
        let bytes = &bytemuck::cast_slice::<_, u8>(record)[self.board..][..self.cells];
        let mut tiles: Vec<Tile> = bytes.iter().copied().map(Tile::from).collect();
        tiles[(header(record).state >> BLANK_SHIFT) as usize % 32] = home;
        tiles
    }

    /// The path of a record that has used up its `bound`.
    pub fn path(&self, record: &[Chunk], bound: u32) -> Vec<Move> {
        let trail = &bytemuck::cast_slice::<_, u32>(record)[self.trail..];
        let step = |left: usize| {
            Move::from_bits((trail[left / MOVES_PER_WORD] >> (left % MOVES_PER_WORD * 2)).into())
        };
        (0..bound as usize).rev().map(step).collect()
    }
}

impl Header {
    pub fn total_slack(&self) -> u32 {
        self.slacks.to_le_bytes().into_iter().map(u32::from).sum()
    }

    /// That of the tightest of the first `views`.
    pub fn least_slack(&self, views: usize) -> Option<u8> {
        self.slacks.to_le_bytes().into_iter().take(views).min()
    }

    #[inline(always)]
    pub fn slot(&self) -> usize {
        (self.place >> SLOT_SHIFT) as usize
    }

    pub fn set_slot(&mut self, slot: usize) {
        self.place = self.moves_left() | (slot as u32) << SLOT_SHIFT;
    }

    #[inline(always)]
    pub fn moves_left(&self) -> u32 {
        self.place % (1 << SLOT_SHIFT)
    }
}

#[inline(always)]
pub(super) fn header(record: &[Chunk]) -> &Header {
    bytemuck::cast_ref::<[u32; TRACKS], _>(record[0].0.first_chunk().expect("it fits"))
}

#[inline(always)]
pub(super) fn header_mut(record: &mut [Chunk]) -> &mut Header {
    bytemuck::cast_mut::<[u32; TRACKS], _>(record[0].0.first_chunk_mut().expect("it fits"))
}

/// One thread's records. The last to be freed is the first to be reused, so they stay in the cache.
pub(super) struct Pool {
    pub chunks: AlignedVec<Chunk>,
    pub free: Vec<NodeId>,
    /// For each node in an open list, the one below it. They lie apart from the records, so that
    /// walking down a stack never waits for a cold record.
    pub links: Vec<NodeId>,
    record_chunks: usize,
}

impl Pool {
    pub fn new(layout: &NodeLayout) -> Self {
        Self {
            chunks: aligned([]),
            free: Vec::new(),
            links: Vec::new(),
            record_chunks: layout.chunks,
        }
    }

    pub fn record(&self, node: NodeId) -> &[Chunk] {
        &self.chunks[node as usize * self.record_chunks..][..self.record_chunks]
    }

    /// Makes sure that `count` records are free.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) {
        if self.free.len() < count {
            self.grow(count.next_multiple_of(64));
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let (first, end) = (self.links.len(), self.links.len() + more);
        self.free.extend((first as NodeId..end as NodeId).rev());
        self.links.resize(end, 0);
        (self.chunks).resize(end * self.record_chunks, Chunk::default());
    }

    pub fn insert(&mut self, record: &[Chunk]) -> (NodeId, &mut [Chunk]) {
        self.reserve(1);
        let node = self.free.pop().expect("one is free");
        let copy = &mut self.chunks[node as usize * self.record_chunks..][..self.record_chunks];
        copy.copy_from_slice(record);
        (node, copy)
    }
}
