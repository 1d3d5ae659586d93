//! A heuristic's tables and an automaton, rearranged into the flat arrays that vectors can read.
//!
//! A *slide* is a tile and a move of the blank. Each slide has a [`Read`] for each view. For
//! `pdb-7-8`, when the blank moves down and tile 9 slides up:
//!
//! ```text
//! view      calls the tile   reads the table of   adds to its track
//! mirror          6               1 to 7          -1 in field 5        read first
//! board           9               8 to 15         -4 in field 1
//! ```

use std::sync::Arc;

use super::{
    nodes::{self, ALLOWED_SHIFT, BLANK_SHIFT, Chunk, NodeLayout},
    open_list,
    tracks::Packing,
};
use crate::{
    board::{Move, Shape},
    heuristic::{Group, Pdb},
    system::{AlignedVec, aligned, lanes::Lanes},
    tables::{Automaton, BlockFinder, PatternTable},
};

/// A node has a word with a byte for each.
pub(super) const MOST_VIEWS: usize = 4;
/// A node has a word with a bit for each.
pub(super) const MOST_GROUPS: usize = 32;
/// A slide's number is 4 times its tile, plus its move.
pub(super) const SLIDES: usize = 128;

#[derive(Clone)]
#[repr(align(64))]
pub(in crate::search) struct Kernel {
    pub(super) common: Arc<Common>,
    pub(super) pdb: Pdb,
    pub(super) layout: NodeLayout,
    /// For each pass through the children, each slide's [`Read`].
    pub(super) reads: AlignedVec<[u32; SLIDES]>,
    /// For each slide, what it adds to the first words of a record.
    pub(super) changes: AlignedVec<Chunk>,
    pub(super) slack_worth: u32,
}

/// What kernels share whose tables are of the same sizes.
#[repr(align(64))]
pub(super) struct Common {
    pub shape: Shape,
    pub finder: BlockFinder,
    /// A place in [`Packing::ALL`].
    pub packing: usize,
    /// By the finder's sizes: what turns the sum of a track's cells into a tagged set,
    pub tags: [u32; 8],
    /// and the number of blocks.
    pub blocks: [u32; 8],
    /// By the code of one of the automaton's states, plus a move: the next state's code.
    pub next_states: AlignedVec<u32>,
    /// By the blank's cell.
    pub start_states: Vec<u32>,
}

/// A part of the word that says how one view sees a slide. Its value is its lowest bit.
#[derive(Clone, Copy)]
pub(super) enum Read {
    /// The group that holds the tile.
    Group = 0,
    /// The lowest bit of the tile's field, in its word of the track.
    Field = 5,
    /// What the slide adds to that field, plus [`Read::NO_STEP`].
    Step = 10,
    /// The lowest bit of the view's slack.
    Slack = 15,
    /// The finder's name for the size of the group.
    Size = 20,
    /// Which word of the track has the field.
    Word = 25,
    /// [`PatternTable::parity`].
    Parity = 31,
}

impl Read {
    pub const NO_STEP: u32 = 16;

    #[inline(always)]
    pub fn of<L: Lanes>(self, l: L, reads: L::Vector) -> L::Vector {
        reads >> l.splat(self as u32) & l.splat(31)
    }
}

impl Common {
    fn new(pdb: &Pdb, automaton: &Automaton) -> Option<Self> {
        assert!(4 * automaton.states() <= 1 << BLANK_SHIFT);
        let tables: Vec<&PatternTable> = pdb.groups.iter().map(|group| &*group.table).collect();
        for table in &tables {
            u32::try_from(table.half_words().len()).ok()?;
        }
        let (shape, finder) = (tables[0].pattern.shape, BlockFinder::new(&tables)?);
        let sizes = finder.sizes();
        let packing = Packing::choose(shape, *sizes.last()?)?;
        let by_size =
            |value: &dyn Fn(usize) -> u32| std::array::from_fn(|it| value(it % sizes.len()));
        let excess = |size: usize| Packing::ALL[packing].excess(sizes[size]);
        let blocks = |size: usize| {
            let table = tables.iter().find(|it| it.pattern.len() == sizes[size]);
            table.map_or(0, |table| table.blocks().count() as u32)
        };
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
            shape,
            packing,
            tags: by_size(&|size| finder.tag(size).wrapping_sub(excess(size))),
            blocks: by_size(&blocks),
            finder,
            next_states: aligned((0..automaton.states()).flat_map(onward)),
            start_states: (0..shape.cells() as u32).map(|at| code(at, at)).collect(),
        })
    }

    /// What a move adds to the blank's cell.
    #[inline(always)]
    pub fn offset(&self, step: Move) -> u32 {
        let cols = self.shape.cols() as i32;
        [-cols, -1, 1, cols][step as usize] as u32
    }
}

impl Kernel {
    /// What it takes beside the tables.
    pub fn bytes(&self) -> u64 {
        let own = size_of_val(&self.changes[..]) + size_of_val(&self.common.next_states[..]);
        (own + self.common.finder.bytes()) as u64
    }

    /// `None` for tables that are too many for a record, or too large for a lane to index.
    pub fn new(pdb: Pdb, automaton: &Automaton) -> Option<Self> {
        Self::arrange(Arc::new(Common::new(&pdb, automaton)?), pdb)
    }

    /// A kernel for other tables. `None` unless they have the sizes of this one's.
    pub(super) fn with(&self, pdb: Pdb) -> Option<Self> {
        Self::arrange(Arc::clone(&self.common), pdb)
    }

    fn arrange(common: Arc<Common>, pdb: Pdb) -> Option<Self> {
        let (views, packing) = (pdb.views.len(), Packing::ALL[common.packing]);
        if views > MOST_VIEWS || pdb.groups.len() > MOST_GROUPS {
            return None;
        }
        let layout = NodeLayout::new(common.shape, pdb.groups.len() * packing.words())?;
        let mut reads = aligned((0..views).map(|_| [0; SLIDES]));
        let mut changes = aligned((0..SLIDES * layout.chunks).map(|_| Chunk::default()));
        for slide in 0..4 * common.shape.cells() {
            let (tile, step) = (slide / 4, Move::from_bits(slide as u64));
            if tile == usize::from(pdb.home) {
                continue;
            }
            let change: &mut [u32] =
                bytemuck::cast_slice_mut(&mut changes[slide * layout.chunks..]);
            change[nodes::PLACE] = 1u32.wrapping_neg();
            let mut by_view = Vec::new();
            for (view, own) in pdb.views.iter().enumerate() {
                let index = usize::from(own.group_of[tile]);
                let group = &pdb.groups[index];
                let seen = group.turn.step(step.opposite());
                let (word, shift) = packing.place(field_of(group, tile));
                change[nodes::TRACKS + index * packing.words() + word] =
                    common.offset(seen) << shift;
                let size = common
                    .finder
                    .sizes()
                    .binary_search(&group.table.pattern.len());
                let parts = [
                    (Read::Group, index as u32),
                    (Read::Field, shift),
                    (Read::Step, common.offset(seen).wrapping_add(Read::NO_STEP)),
                    (Read::Slack, 8 * view as u32),
                    (Read::Size, size.ok()? as u32),
                    (Read::Word, word as u32),
                    (Read::Parity, group.table.parity()),
                ];
                let read = parts.iter().map(|&(part, value)| value << part as u32);
                by_view.push((seen.is_vertical(), read.sum()));
            }
            // A sideways read seldom misses the cache, and may spare the child those that do.
            by_view.sort_by_key(|&(is_vertical, _)| is_vertical);
            for (pass, (_, read)) in reads.iter_mut().zip(by_view) {
                pass[slide] = read;
            }
        }
        Some(Self {
            common,
            slack_worth: open_list::slack_worth(views),
            pdb,
            layout,
            reads,
            changes,
        })
    }
}

/// A track has its tiles in the order of their names in the table.
pub(super) fn field_of(group: &Group, tile: usize) -> usize {
    let smaller = group.table.pattern.tiles & ((1 << group.rename[tile]) - 1);
    smaller.count_ones() as usize
}

/// The number of moves that a state's code allows.
#[inline(always)]
pub(super) fn children_of(state: u32) -> u64 {
    /// The number of bits in each nibble.
    const COUNTS: u64 = 0x4332_3221_3221_2110;
    COUNTS >> (4 * (state >> ALLOWED_SHIFT)) & 15
}
