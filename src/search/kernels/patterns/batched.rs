//! Several searches on one thread, which share their rounds.
//!
//! One search can offer only a few boards at a time without wasting work on the wrong ones, while
//! vectors and memory want hundreds. So each running search adds its own few to every round:
//!
//! ```text
//! search    waiting   limit  adds
//! 0           57        8      8
//! 1            3        8      3
//! 2          900       32     32     a round of 43 parents
//! ```
//!
//! Each has its own open list and counts, so what it finds does not depend on the others.

use super::{
    columns::MOST_PARENTS,
    expand::{Round, Survivors},
    kernel::{Kernel, children_of},
    nodes::{self, Header, Line, Links, NodeId, Pool},
    open_list::OpenList,
};
use crate::{
    board::Move,
    search::Counts,
    system::{
        cpu::Simd,
        lanes::{self, Lanes, Vectorised},
    },
};

/// One iteration, or one subtree of an iteration.
#[derive(Clone, Copy)]
pub(super) struct Descent {
    pub bound: u32,
    /// How many of its boards are expanded in each round.
    pub nodes_per_round: usize,
    /// How many of its boards may wait in order of priority.
    pub room: usize,
    pub max_nodes: u64,
}

pub(super) enum Ending {
    Found(Vec<Move>),
    Exhausted,
    OutOfNodes,
}

/// A search that has ended.
pub(super) struct Finished {
    /// The id that it was started with.
    pub search_id: usize,
    pub ending: Ending,
    pub counts: Counts,
}

struct Search {
    /// `None` while this slot is free.
    search_id: Option<usize>,
    descent: Descent,
    open_list: OpenList,
    /// A board's children are counted when it joins the open list, and taken back if it stays there.
    counts: Counts,
    goal: Option<NodeId>,
}

pub(super) struct BatchedSearch<'k> {
    pub kernel: &'k Kernel,
    pub simd: Simd,
    pool: Pool,
    round: Box<Round<'k>>,
    searches: Vec<Search>,
    /// The nodes per round of the running searches, added up.
    load: usize,
}

impl<'k> BatchedSearch<'k> {
    pub fn new(kernel: &'k Kernel, simd: Simd) -> Self {
        Self {
            kernel,
            simd,
            pool: Pool::new(&kernel.layout),
            round: Round::new(kernel),
            searches: Vec::new(),
            load: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.load == 0
    }

    pub fn has_room_for(&self, nodes_per_round: usize) -> bool {
        self.load + nodes_per_round <= MOST_PARENTS
    }

    /// Starts a search below `root`. There must be room for its nodes per round.
    pub fn start(&mut self, search_id: usize, root: &[Line], descent: Descent) {
        let search = Search {
            search_id: Some(search_id),
            descent,
            open_list: OpenList::new(descent.room),
            counts: Counts::default(),
            goal: None,
        };
        let free = (self.searches.iter()).position(|search| search.search_id.is_none());
        let slot = free.unwrap_or(self.searches.len());
        match self.searches.get_mut(slot) {
            Some(vacant) => *vacant = search,
            None => self.searches.push(search),
        }
        self.load += descent.nodes_per_round;
        let (node, record) = self.pool.insert(root);
        let header = nodes::header_mut(record);
        header.place = u32::from(header.moves_left()) | (slot as u32) << nodes::SLOT_SHIFT;
        let header = *header;
        self.searches[..].take(node, &header, 0, &mut self.pool.links);
    }

    /// Drops the searches whose ids no longer matter, and tells `dropped` what they had counted.
    pub fn abandon(
        &mut self,
        is_needless: impl Fn(usize) -> bool,
        mut dropped: impl FnMut(usize, Counts),
    ) {
        for slot in 0..self.searches.len() {
            if let Some(search_id) = self.searches[slot]
                .search_id
                .filter(|&search_id| is_needless(search_id))
            {
                dropped(search_id, self.free_slot(slot));
            }
        }
    }

    fn free_slot(&mut self, slot: usize) -> Counts {
        let Self { pool, searches, .. } = self;
        let search = &mut searches[slot];
        let first = pool.free.len();
        pool.free.resize(first + search.open_list.len(), 0);
        search
            .open_list
            .take(&mut pool.free[first..], &mut pool.links);
        for &node in &pool.free[first..] {
            search.counts.generated -= children_of(nodes::header(pool.record(node)).state);
        }
        search.search_id = None;
        self.load -= search.descent.nodes_per_round;
        search.counts
    }

    /// Does rounds until a search ends, or for a small fraction of a millisecond.
    pub fn run_rounds(&mut self) -> Option<Finished> {
        const ROUNDS: usize = 16;
        for _ in 0..ROUNDS {
            if let Some(finished) = self.take_finished() {
                return Some(finished);
            }
            lanes::run(self.simd, NextRound(self));
        }
        None
    }

    fn take_finished(&mut self) -> Option<Finished> {
        let slot = self.searches.iter().position(Search::has_ended)?;
        let search = &self.searches[slot];
        let ending = match search.goal {
            Some(goal) => {
                let record = self.pool.record(goal);
                Ending::Found(self.kernel.layout.path(record, search.descent.bound))
            }
            None if search.open_list.len() == 0 => Ending::Exhausted,
            None => Ending::OutOfNodes,
        };
        Some(Finished {
            search_id: search.search_id?,
            ending,
            counts: self.free_slot(slot),
        })
    }

    /// The records of the children of `parents` that are within the bound, and the count of all
    /// their children. No search may be running.
    pub fn children(&mut self, parents: &[Line], children: &mut Vec<Line>) -> u64 {
        let mut generated = 0;
        for parent in parents.chunks(self.kernel.layout.lines) {
            let (node, record) = self.pool.insert(parent);
            generated += children_of(nodes::header(record).state);
            self.round.add(1)[0] = node;
        }
        let nodes = lanes::run(self.simd, NextLayer(self));
        for &node in &nodes {
            children.extend_from_slice(self.pool.record(node));
        }
        self.pool.free.extend(nodes);
        generated
    }
}

impl Search {
    fn has_ended(&self) -> bool {
        let is_spent = self.open_list.len() == 0 || self.counts.expanded == self.descent.max_nodes;
        self.search_id.is_some() && (is_spent || self.goal.is_some())
    }
}

impl Survivors for [Search] {
    #[inline(always)]
    fn take(&mut self, node: NodeId, header: &Header, priority: u8, links: &mut Links) {
        let search = &mut self[header.slot()];
        search.open_list.push(node, priority, links);
        search.counts.generated += children_of(header.state);
        // A board that has used up the bound has nothing left to pay in any table.
        if header.moves_left() == 0 {
            search.goal.get_or_insert(node);
        }
    }
}

impl Survivors for Vec<NodeId> {
    fn take(&mut self, node: NodeId, _: &Header, _: u8, _: &mut Links) {
        self.push(node);
    }
}

struct NextRound<'a, 'k>(&'a mut BatchedSearch<'k>);

impl Vectorised for NextRound<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let BatchedSearch {
            pool,
            round,
            searches,
            ..
        } = self.0;
        for search in &mut *searches {
            let wanted = search.open_list.len().min(search.descent.nodes_per_round) as u64;
            let granted = wanted.min(search.descent.max_nodes - search.counts.expanded);
            (search.open_list).take(round.add(granted as usize), &mut pool.links);
            search.counts.expanded += granted;
        }

        round.expand(lanes, pool, &mut searches[..]);
    }
}

struct NextLayer<'a, 'k>(&'a mut BatchedSearch<'k>);

impl Vectorised for NextLayer<'_, '_> {
    type Output = Vec<NodeId>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        self.0.round.expand(lanes, &mut self.0.pool, &mut nodes);
        nodes
    }
}
