//! A heuristic's tables and an automaton, rearranged into the flat arrays that vectors can read.
//!
//! A *view* is one partition of the tiles, applied to the board or to its mirror image. For
//! `pdb-7-8`, when tile 9 slides up from cell 13 to cell 9:
//!
//! ```text
//! view      calls the tile   and the cells   so the slide is   and reads the table of
//! board           9            13 and 9        upwards            8 to 15
//! mirror          6             7 and 6        sideways           1 to 7
//! ```

use std::sync::Arc;

use super::{
    nodes::{NodeLayout, SLACKS_PER_WORD, TRACK_BYTES, TRACKS},
    open_list,
};
use crate::{
    board::{Move, Puzzle},
    heuristic::Pdb,
    system::{AlignedVec, aligned},
    tables::{Automaton, BitFinder, PatternTable},
};

pub(super) const MOST_VIEWS: usize = 8;
/// A state's code is its place in [`Kernel::next_states`], then the blank's cell from this bit up,
pub(super) const BLANK_SHIFT: u32 = 23;
/// and then a bit for each move that it allows.
pub(super) const ALLOWED_SHIFT: u32 = 28;

#[repr(align(64))]
pub(in crate::search) struct Kernel {
    pub(super) puzzle: Arc<Puzzle>,
    pub(super) pdb: Pdb,
    pub(super) layout: NodeLayout,
    pub(super) views: Vec<View>,
    /// For each axis of the blank's move, the views in the order in which they are read.
    pub(super) passes: [Vec<usize>; 2],
    /// [`View::track`] in that order.
    pub(super) tracks_by_pass: [[[u8; 32]; MOST_VIEWS]; 2],
    pub(super) slack_worth: u32,
    pub(super) finder: BitFinder,
    /// By the code of one of the automaton's states, plus a move: the next state's code.
    pub(super) next_states: AlignedVec<u32>,
    /// By the blank's cell.
    pub(super) start_states: Vec<u32>,
}

/// Its arrays are indexed by the cells and tiles of the board itself.
#[repr(align(64))]
pub(super) struct View {
    /// What this view calls each cell.
    pub cell: [u8; 32],
    /// Where a record has the track that follows each tile, in steps of a track's length.
    pub track: [u8; 32],
    /// Which of the [`Kernel::finder`]'s sizes each tile's group has.
    pub size: [u8; 32],
    /// Which of a node's boards has the tiles in this view's reading order.
    pub board: usize,
    /// How many tiles a slide along each axis passes in that order. A sideways one passes none.
    pub passed_tiles: [usize; 2],
    /// What an order gains: by whether the slide is backwards, its tile, and a tile that it passes.
    pub passing: [[[i32; 32]; 32]; 2],
    pub tables: [Arc<PatternTable>; 32],
}

/// The blank's moves along each axis.
pub(super) const AXES: [[Move; 2]; 2] = [[Move::Up, Move::Down], [Move::Left, Move::Right]];

impl Kernel {
    /// What it takes beside the tables.
    pub fn bytes(&self) -> u64 {
        let own = size_of_val(&self.views[..]) + size_of_val(&self.next_states[..]);
        (own + self.finder.bytes()) as u64
    }

    /// `None` for tables that are too many for a record, or too large for a lane to index.
    pub fn new(puzzle: &Arc<Puzzle>, pdb: Pdb, automaton: &Automaton) -> Option<Self> {
        assert!(pdb.views.len() <= MOST_VIEWS && 4 * automaton.states() <= 1 << BLANK_SHIFT);
        let finder = BitFinder::new(&pdb.tables)?;
        let views: Vec<View> = (pdb.views.iter())
            .map(|view| View::new(puzzle, &pdb, view, &finder))
            .collect();
        let boards = 1 + views.iter().map(|view| view.board).max().unwrap_or(0);
        // A sideways read seldom misses the cache, and may spare the child those that do.
        let passes = [0, 1].map(|axis| {
            let mut order: Vec<usize> = (0..views.len()).collect();
            order.sort_by_key(|&view| views[view].passed_tiles[axis]);
            order
        });
        let tracks =
            |order: &Vec<usize>| std::array::from_fn(|pass| views[order[pass % order.len()]].track);
        let code = |state: u32, blank: u32| {
            let allowed = automaton.exits(state).all().iter();
            let allowed: u32 = allowed.map(|exit| 1 << exit.step as u32).sum();
            (4 * state) | blank << BLANK_SHIFT | allowed << ALLOWED_SHIFT
        };
        let onward = |state: u32| {
            let mut codes = [0; 4];
            for exit in automaton.exits(state).all() {
                codes[exit.step as usize] = code(exit.state, exit.cell.into());
            }
            codes
        };
        Some(Self {
            puzzle: Arc::clone(puzzle),
            layout: NodeLayout::new(puzzle.shape, boards, pdb.tables.len())?,
            tracks_by_pass: passes.each_ref().map(tracks),
            slack_worth: open_list::slack_worth(views.len()),
            pdb,
            views,
            passes,
            finder,
            next_states: aligned((0..automaton.states()).flat_map(onward).chain([0])),
            start_states: (0..puzzle.cells() as u32)
                .map(|cell| code(cell, cell))
                .collect(),
        })
    }

    /// Whether the views' slacks need a second word.
    #[inline(always)]
    pub(super) fn has_more_slacks(&self) -> bool {
        self.views.len() > SLACKS_PER_WORD
    }
}

/// The number of moves that a state's code allows.
#[inline(always)]
pub(super) fn children_of(state: u32) -> u64 {
    /// The number of bits in each nibble.
    const COUNTS: u64 = 0x4332_3221_3221_2110;
    COUNTS >> (4 * (state >> ALLOWED_SHIFT)) & 15
}

impl View {
    fn new(puzzle: &Puzzle, pdb: &Pdb, view: &crate::heuristic::View, finder: &BitFinder) -> Self {
        let name = view.rename.map(usize::from);
        let tables = view
            .table_of
            .map(|table| Arc::clone(&pdb.tables[usize::from(table)]));
        let forwards: [[i32; 32]; 32] = std::array::from_fn(|tile| {
            name.map(|passed| tables[tile].passing()[name[tile]][passed])
        });
        let is_mirror = (0..puzzle.cells()).any(|cell| name[cell] != cell);
        Self {
            cell: view.rename,
            track: view
                .table_of
                .map(|table| table + (TRACKS / TRACK_BYTES) as u8),
            size: tables.each_ref().map(|table| finder.size_of(table)),
            board: is_mirror.into(),
            passed_tiles: [puzzle.shape.cols(), 1].map(|next| name[0].abs_diff(name[next]) - 1),
            passing: [forwards, forwards.map(|gains| gains.map(|gain| -gain))],
            tables,
        }
    }
}
