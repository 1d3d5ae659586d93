//! The inner loop: expands many boards at once.
//!
//! A table read misses every cache. So the children go through each view in three passes, one for
//! each stage of a lookup. A child that one view prunes is never shown to the next.

use super::node::{MAX_VIEWS, Node, total};
use crate::{
    board::Puzzle,
    heuristic::Pdb,
    tables::{Aimed, Automaton, Exit, Moved, Probe, Shift, Track},
};

/// The most parents at once.
pub(super) const BATCH: usize = 32;
/// Room for all their children.
const CHILDREN: usize = 4 * BATCH;

/// A move under consideration. Only those that survive every view become nodes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Child {
    slack: [i8; MAX_VIEWS],
    exit: Exit,
    parent: u8,
    tile: u8,
}

/// A view's table for one tile, and which of a node's tracks follows it.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Lane<'a> {
    probe: &'a Probe<'a>,
    track: usize,
}

#[derive(Clone)]
pub(super) struct View<'a> {
    lanes: [Lane<'a>; 32],
    /// By the cell that the blank goes to, then its move.
    shifts: [[Shift; 4]; 32],
}

pub(super) struct Batch<'a> {
    views: &'a [View<'a>],
    automaton: &'a Automaton,
    children: [Child; CHILDREN],
    /// The children that no view has pruned yet, and their lookups in the view at hand.
    alive: [u8; CHILDREN],
    moved: [Moved<'a>; CHILDREN],
    aimed: [Aimed<'a>; CHILDREN],
    survivors: usize,
    /// By view, then child.
    tracks: [[Track; CHILDREN]; MAX_VIEWS],
}

pub(super) struct Survivor<'a, const CELLS: usize, const TRACKS: usize> {
    pub parent: &'a Node<CELLS, TRACKS>,
    batch: &'a Batch<'a>,
    id: usize,
}

impl<'a> View<'a> {
    /// `probes` has one for each of the heuristic's tables.
    pub fn all(puzzle: &Puzzle, pdb: &Pdb, probes: &'a [Probe<'a>]) -> Vec<Self> {
        let views = pdb.views.iter().map(|view| {
            let mut shifts = [[Shift::default(); 4]; 32];
            for (from, shifts) in shifts.iter_mut().enumerate().take(puzzle.cells()) {
                for (back, to) in puzzle.exits(from) {
                    shifts[back.opposite() as usize] =
                        Shift::new(view.rename[from].into(), view.rename[to].into());
                }
            }
            Self {
                lanes: view.table_of.map(usize::from).map(|track| Lane {
                    probe: &probes[track],
                    track,
                }),
                shifts,
            }
        });
        views.collect()
    }
}

impl<'a> Batch<'a> {
    pub fn new(views: &'a [View<'a>], automaton: &'a Automaton) -> Box<Self> {
        assert!(views.len() <= MAX_VIEWS);
        let moved = Moved::placeholder(views[0].lanes[0].probe);
        Box::new(Self {
            views,
            automaton,
            children: [Child::default(); CHILDREN],
            alive: [0; CHILDREN],
            moved: [moved; CHILDREN],
            aimed: [moved.aim(); CHILDREN],
            survivors: 0,
            tracks: [[Track::default(); CHILDREN]; MAX_VIEWS],
        })
    }

    pub fn views(&self) -> usize {
        self.views.len()
    }

    /// A batch for another thread.
    pub fn twin(&self) -> Box<Self> {
        Self::new(self.views, self.automaton)
    }

    /// Finds the children of the first `count` parents that are within the bound. Returns how many were generated.
    #[inline(always)]
    pub fn expand<const CELLS: usize, const TRACKS: usize>(
        &mut self,
        parents: &[Node<CELLS, TRACKS>; BATCH],
        count: usize,
    ) -> u64 {
        let generated = self.generate(&parents[..count]);
        let mut alive = generated;
        for (index, view) in self.views.iter().enumerate().take(MAX_VIEWS) {
            alive = self.prune(alive.min(CHILDREN), parents, index, view);
        }
        self.survivors = alive;
        generated as u64
    }

    #[inline(always)]
    fn generate<const CELLS: usize, const TRACKS: usize>(
        &mut self,
        parents: &[Node<CELLS, TRACKS>],
    ) -> usize {
        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let exits = self.automaton.exits(parent.state);
            let children = &mut self.children[count.min(CHILDREN - 4)..][..4];
            let mut write = |nth: usize| {
                let exit = exits.padded()[nth];
                children[nth] = Child {
                    slack: parent.slack,
                    exit,
                    parent: index as u8,
                    tile: parent.tiles[usize::from(exit.cell) % CELLS],
                };
            };
            // Writing a child too many costs less than a branch on their number. Only the start has four.
            (0..3).for_each(&mut write);
            if exits.len() == 4 {
                write(3);
            }
            count += exits.len();
        }
        self.alive = std::array::from_fn(|child| child as u8);
        count
    }

    /// Looks up the first `count` living children in one view. Returns how many it leaves alive.
    #[inline(always)]
    fn prune<const CELLS: usize, const TRACKS: usize>(
        &mut self,
        count: usize,
        parents: &[Node<CELLS, TRACKS>; BATCH],
        index: usize,
        view: &View<'a>,
    ) -> usize {
        let Self {
            children,
            alive,
            moved,
            aimed,
            tracks,
            ..
        } = self;
        let tracks = &mut tracks[index];
        for (moved, &id) in moved.iter_mut().zip(&alive[..count]) {
            let (id, child) = (
                usize::from(id) % CHILDREN,
                &children[usize::from(id) % CHILDREN],
            );
            let Lane { probe, track } = view.lanes[usize::from(child.tile) % 32];
            let shift = &view.shifts[usize::from(child.exit.cell) % 32][child.exit.step as usize];
            (tracks[id], *moved) = Moved::new(
                probe,
                parents[usize::from(child.parent) % BATCH].tracks[track % TRACKS],
                shift,
            );
        }
        for (aimed, moved) in aimed.iter_mut().zip(&moved[..count]) {
            *aimed = moved.aim();
        }
        let mut kept = 0;
        for (nth, aimed) in aimed[..count].iter().enumerate() {
            let id = usize::from(alive[nth]) % CHILDREN;
            let slack = &mut children[id].slack[index];
            *slack -= i8::from(aimed.settle(&mut tracks[id]));
            alive[kept % CHILDREN] = id as u8;
            kept += usize::from(*slack >= 0);
        }
        kept
    }

    /// The children that the last expansion left within the bound.
    #[inline(always)]
    pub fn survivors<'b, const CELLS: usize, const TRACKS: usize>(
        &'b self,
        parents: &'b [Node<CELLS, TRACKS>; BATCH],
    ) -> impl Iterator<Item = Survivor<'b, CELLS, TRACKS>> {
        self.alive[..self.survivors].iter().map(move |&id| {
            let id = usize::from(id) % CHILDREN;
            Survivor {
                parent: &parents[usize::from(self.children[id].parent) % BATCH],
                batch: self,
                id,
            }
        })
    }
}

impl<const CELLS: usize, const TRACKS: usize> Survivor<'_, CELLS, TRACKS> {
    #[inline(always)]
    pub fn total_slack(&self) -> usize {
        total(self.batch.children[self.id].slack)
    }

    /// Makes a copy of the parent into this child.
    #[inline(always)]
    pub fn finish(&self, node: &mut Node<CELLS, TRACKS>) {
        let Batch {
            views,
            automaton,
            children,
            tracks,
            ..
        } = self.batch;
        let child = &children[self.id];
        automaton.prefetch(child.exit.state);
        node.advance(child.exit, child.tile, child.slack);
        for (view, tracks) in views.iter().zip(tracks) {
            node.tracks[view.lanes[usize::from(child.tile) % 32].track % TRACKS] = tracks[self.id];
        }
    }
}
