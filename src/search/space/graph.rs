//! The boards that a search has met, each with the cheapest known way to it.

use std::{hash::BuildHasher, ops::Index};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Cursor;
use crate::{
    board::{Edge, Move, Tile},
    heuristic::Estimator,
    search::{
        Stop, Task,
        open_list::Entry,
        states::{Reopening, States},
    },
    system::Lease,
};

/// Boards are numbered as they are met.
pub(in crate::search) type Id = u32;

#[derive(Clone, Copy)]
pub(in crate::search) struct Node {
    pub g: u64,
    pub h: u32,
    /// In edges.
    pub depth: u32,
    /// Whether it waits to be expanded.
    pub is_open: bool,
    /// How many openings came before its latest. It tells a current entry from an outdated one.
    pub opening: u32,
    came_by: Option<(Id, Edge)>,
}

impl Node {
    pub fn f(&self) -> u64 {
        self.g + u64::from(self.h)
    }
}

pub(in crate::search) struct Graph<'a> {
    cursor: Cursor<'a>,
    nodes: Vec<Node>,
    /// The tiles and the heuristic's memo of each node in turn.
    boards: Vec<Tile>,
    memos: Vec<u64>,
    ids: HashTable<Id>,
    waiting: usize,
    pub reopening: Reopening,
    /// How often a board was opened, each time with entries in the search's queues.
    openings: usize,
    memory: Lease,
}

impl<'a> Graph<'a> {
    pub const ROOT: Id = 0;

    /// Only the root is known, and it is open.
    pub fn new<'t: 'a>(task: &Task<'t>, estimator: &'a dyn Estimator, root: &[Tile]) -> Self {
        let mut graph = Self {
            cursor: Cursor::new(task, estimator, root),
            nodes: Vec::new(),
            boards: Vec::new(),
            memos: Vec::new(),
            ids: HashTable::new(),
            waiting: 0,
            reopening: Reopening::Always,
            openings: 0,
            memory: task.store.budget.lease(),
        };
        graph.open(None);
        graph
    }

    pub fn tiles(&self, id: Id) -> &[Tile] {
        nth(&self.boards, self.cursor.tiles().len(), id)
    }

    pub fn find(&self, tiles: &[Tile]) -> Option<Id> {
        let hash = FxBuildHasher.hash_one(tiles);
        self.ids.find(hash, |&id| self.tiles(id) == tiles).copied()
    }

    pub fn is_goal(&self, id: Id) -> bool {
        self[id].h == 0 && self.cursor.puzzle.is_goal(self.tiles(id))
    }

    pub fn entry(&self, id: Id) -> Entry<Id> {
        Entry {
            node: id,
            h: self[id].h,
            serial: self[id].opening,
        }
    }

    /// The number of open boards.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The single moves from the root.
    pub fn path(&self, id: Id) -> Vec<Move> {
        let links = std::iter::successors(self[id].came_by, |&(parent, _)| self[parent].came_by);
        let mut moves: Vec<Move> = links.flat_map(|(_, edge)| edge.moves()).collect();
        moves.reverse();
        moves
    }

    /// Closes an open board, which the search has ranked at `rank`. Returns the children that this
    /// opens, in move order.
    pub fn expand(&mut self, id: Id, rank: u64, task: &mut Task<'_>) -> Result<Vec<Id>, Stop> {
        self.make_room()?;
        task.meter.expand()?;
        self.nodes[id as usize].is_open = false;
        self.waiting -= 1;
        let Node {
            g,
            h,
            depth,
            came_by,
            ..
        } = self[id];
        let tiles = nth(&self.boards, self.cursor.tiles().len(), id);
        let memo = nth(&self.memos, self.cursor.memo().len(), id);
        self.cursor.jump_to(tiles, g, h, memo);

        let mut children = Vec::new();
        for edge in self.cursor.edges_after(came_by.map(|(_, edge)| edge.step)) {
            task.meter.counts.generated += 1;
            self.cursor.advance(edge);
            children.extend(self.open(Some((id, edge))));
            self.cursor.retreat();
        }
        if task.is_watched() {
            task.note_depth(depth + u32::from(!children.is_empty()));
            let h = (!task.heuristic.is_empty()).then_some(h);
            let last = came_by.map(|(_, edge)| edge);
            task.trace(&|cell| self.cursor.tiles()[cell], last, g, h, rank);
        }
        Ok(children)
    }

    /// Opens the cursor's board, unless a way to it is known that is as good.
    fn open(&mut self, came_by: Option<(Id, Edge)>) -> Option<Id> {
        let node = Node {
            g: self.cursor.g(),
            h: self.cursor.h(),
            depth: came_by.map_or(0, |(parent, _)| self[parent].depth + 1),
            is_open: true,
            opening: self.openings as u32,
            came_by,
        };
        let may_open = |known: &Node| match self.reopening {
            Reopening::Never => false,
            Reopening::UntilExpanded => known.is_open,
            Reopening::Always => true,
        };
        let id = match self.find(self.cursor.tiles()) {
            None => self.add(node),
            Some(id) if may_open(&self[id]) && node.g < self[id].g => {
                self.waiting -= usize::from(self[id].is_open);
                self.nodes[id as usize] = node;
                id
            }
            Some(_) => return None,
        };
        self.waiting += 1;
        self.openings += 1;
        Some(id)
    }

    fn add(&mut self, node: Node) -> Id {
        let id = self.nodes.len() as Id;
        let tiles = self.cursor.tiles();
        self.nodes.push(node);
        self.boards.extend_from_slice(tiles);
        self.memos.extend_from_slice(self.cursor.memo());
        let hash = |&id: &Id| FxBuildHasher.hash_one(nth(&self.boards, tiles.len(), id));
        self.ids.insert_unique(hash(&id), id, hash);
        id
    }

    /// Makes sure that the budget covers the children of one more board.
    fn make_room(&mut self) -> Result<(), Stop> {
        /// MM and EES, which need most, have three queues.
        const QUEUE_BYTES: usize = 112;
        /// The table of ids is at its emptiest while it doubles.
        const ID_BYTES: usize = 18;
        const MARGIN: u64 = 256 << 10;
        let board_bytes = size_of_val(self.cursor.tiles()) + size_of_val(self.cursor.memo());
        let node_bytes = size_of::<Node>() + board_bytes + ID_BYTES;
        let bytes = (self.nodes.len() * node_bytes + self.openings * QUEUE_BYTES) as u64;
        let has_ids_left = self.nodes.len() < Id::MAX as usize / 2;
        let is_covered =
            bytes <= self.memory.bytes() || self.memory.resize_unless_small(bytes + MARGIN);
        (has_ids_left && is_covered)
            .then_some(())
            .ok_or(Stop::Memory)
    }
}

impl States for Graph<'_> {
    type Node = Id;

    fn g(&self, entry: &Entry<Id>) -> Option<u64> {
        let node = &self[entry.node];
        (node.opening == entry.serial).then_some(node.g)
    }

    fn visit(&mut self, entry: &Entry<Id>, task: &mut Task<'_>) -> bool {
        task.note_waiting(self.waiting);
        let is_goal = self.is_goal(entry.node);
        if is_goal {
            *task.moves = self.path(entry.node);
        }
        is_goal
    }

    fn expand(
        &mut self,
        entry: &Entry<Id>,
        priority: u64,
        task: &mut Task<'_>,
        mut open: impl FnMut(u64, Entry<Id>),
    ) -> Result<(), Stop> {
        for child in self.expand(entry.node, priority, task)? {
            open(self[child].g, self.entry(child));
        }
        Ok(())
    }
}

fn nth<T>(items: &[T], each: usize, id: Id) -> &[T] {
    &items[id as usize * each..][..each]
}

impl Index<Id> for Graph<'_> {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}
