//! Boards within the bound, each a record of bytes with all that its children are made from.
//!
//! For `pdb-7-8` a record takes two cache lines:
//!
//! ```text
//! bytes     0..16    the header
//!          16..48    four tracks: where the tiles of each table stand, in each of two views
//!          48..80    the board and its mirror image, a tile to a byte
//!          80..128   the path so far, four moves to a byte, last move first
//! ```

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use super::kernel::{Kernel, MOST_VIEWS};
use crate::{
    board::{Move, Shape, Tile},
    system::{AlignedVec, aligned},
    tables::PatternState,
};

/// A record's offset in its [`Pool`], in bytes.
pub(super) type NodeId = u32;

/// Records are made of whole cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([u8; 64]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// In the low half, the moves that the bound still allows. In the high half, the slot of the
    /// search that it belongs to.
    pub place: u32,
    /// The code of the automaton's state, which also tells the blank's cell.
    pub state: u32,
    /// A byte for each view: how many more rises of its value the bound allows, (bound - g - h) / 2.
    pub slack: [u32; MOST_VIEWS / SLACKS_PER_WORD],
}

pub(super) const SLACKS_PER_WORD: usize = 4;
pub(super) const STATE: u32 = offset_of!(Header, state) as u32;
pub(super) const PLACE: u32 = offset_of!(Header, place) as u32;
pub(super) const SLACK: u32 = offset_of!(Header, slack) as u32;
pub(super) const SLOT_SHIFT: u32 = 16;

/// A track is two words: the cells of a table's tiles, and their order. The first word also has
/// the two lowest bits of the table's value, from this bit up.
pub(super) const VALUE_SHIFT: u32 = 30;
pub(super) const TRACK_BYTES: usize = 8;
pub(super) const TRACKS: usize = size_of::<Header>();

/// Where the parts of a record start, and its length.
#[derive(Clone, Copy)]
pub(super) struct NodeLayout {
    pub boards: [usize; 2],
    pub trail: usize,
    /// 2, 4 or 8.
    pub lines: usize,
}

impl NodeLayout {
    /// `None` if no record is large enough.
    pub fn new(shape: Shape, boards: usize, tracks: usize) -> Option<Self> {
        let first_board = TRACKS + tracks * TRACK_BYTES;
        let trail = first_board + boards * shape.cells();
        // More than the longest shortest path: 80 moves on 4x4, 140 on 2x8, at most 205 on 5x5.
        let most_moves = shape.cells() * (shape.rows() + shape.cols() - 1);
        let bytes = trail + most_moves.div_ceil(4);
        let fits = |lines: &usize| lines * size_of::<Line>() >= bytes;
        Some(Self {
            boards: [first_board, first_board + (boards - 1) * shape.cells()],
            trail,
            lines: [2, 4, 8].into_iter().find(fits)?,
        })
    }

    /// The path of a record that has used up its `bound`.
    pub fn path(&self, record: &[Line], bound: u32) -> Vec<Move> {
        let trail = &bytemuck::cast_slice::<_, u8>(record)[self.trail..];
        let step = |left: usize| Move::from_bits(u64::from(trail[left / 4]) >> (left % 4 * 2));
        (0..bound as usize).rev().map(step).collect()
    }
}

impl Header {
    #[inline(always)]
    pub fn slot(&self) -> usize {
        (self.place >> SLOT_SHIFT) as usize
    }

    #[inline(always)]
    pub fn moves_left(&self) -> u16 {
        self.place as u16
    }

    pub fn total_slack(&self) -> u32 {
        let bytes = bytemuck::bytes_of(&self.slack);
        bytes.iter().copied().map(u32::from).sum()
    }
}

#[inline(always)]
pub(super) fn header(record: &[Line]) -> &Header {
    bytemuck::from_bytes(&record[0].0[..TRACKS])
}

#[inline(always)]
pub(super) fn header_mut(record: &mut [Line]) -> &mut Header {
    bytemuck::from_bytes_mut(&mut record[0].0[..TRACKS])
}

/// The record of a search's start, from the heuristic's memo: a state for each table, and then a
/// sum for each view.
pub(super) fn root(kernel: &Kernel, tiles: &[Tile], memo: &[u64], bound: u32) -> Vec<Line> {
    let (states, sums) = memo.split_at(memo.len() - kernel.views.len());
    let mut record = vec![Line::zeroed(); kernel.layout.lines];
    let header = header_mut(&mut record);
    header.state = kernel.start_states[kernel.puzzle.blank(tiles)];
    header.place = bound;
    for (view, &sum) in sums.iter().enumerate() {
        let slack = (bound - sum as u32) / 2;
        header.slack[view / SLACKS_PER_WORD] |= slack << (8 * (view % SLACKS_PER_WORD));
    }
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut record);
    for (track, &state) in states.iter().enumerate() {
        let state = PatternState(state);
        let cells = state.cells() | u32::from(state.value()) << VALUE_SHIFT;
        set_track(bytes, TRACKS / TRACK_BYTES + track, cells, state.order());
    }
    for view in &kernel.views {
        for (&cell, &tile) in view.cell.iter().zip(tiles) {
            bytes[kernel.layout.boards[view.board] + usize::from(cell)] = tile as u8;
        }
    }
    record
}

/// `track` counts from the start of the record, in steps of a track's length.
#[inline(always)]
pub(super) fn set_track(record: &mut [u8], track: usize, cells: u32, order: u32) {
    let words: &mut [[u32; 2]] = bytemuck::cast_slice_mut(record);
    words[track % words.len()] = [cells, order];
}

/// One thread's records. The last to be freed is the first to be reused, so they stay in the cache.
pub(super) struct Pool {
    pub lines: AlignedVec<Line>,
    pub free: Vec<NodeId>,
    pub links: Links,
    record_lines: usize,
}

/// For each node in an open list, the one below it. They lie apart from the records, so that walking
/// down a stack never waits for a cold record.
#[derive(Default)]
pub(super) struct Links(Vec<NodeId>);

impl Links {
    const LEAST_RECORD: usize = 2 * size_of::<Line>();

    #[inline(always)]
    pub fn below(&mut self, node: NodeId) -> &mut NodeId {
        &mut self.0[node as usize / Self::LEAST_RECORD]
    }
}

impl Pool {
    pub fn new(layout: &NodeLayout) -> Self {
        Self {
            lines: aligned([]),
            free: Vec::new(),
            links: Links::default(),
            record_lines: layout.lines,
        }
    }

    pub fn record(&self, node: NodeId) -> &[Line] {
        &self.lines[node as usize / size_of::<Line>()..][..self.record_lines]
    }

    /// Makes sure that `count` records are free.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) {
        while self.free.len() < count {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.free.push(size_of_val(&self.lines[..]) as NodeId);
        let lines = self.lines.len() + self.record_lines;
        self.lines.resize(lines, Line::zeroed());
        self.links.0.resize(lines / 2, 0);
    }

    pub fn insert(&mut self, record: &[Line]) -> (NodeId, &mut [Line]) {
        self.reserve(1);
        let node = self.free.pop().expect("one is free");
        let copy = &mut self.lines[node as usize / size_of::<Line>()..][..self.record_lines];
        copy.copy_from_slice(record);
        (node, copy)
    }
}
