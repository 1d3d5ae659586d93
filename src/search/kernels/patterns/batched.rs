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
//! The oldest search goes first, and one whose boards no longer fit sits the round out.
//!
//! Each has its own open list and counts, so what it finds does not depend on the others.

use super::{
    columns::MOST_PARENTS,
    expand::{Round, Survivor, Survivors},
    kernel::{Kernel, children_of},
    nodes::{self, Chunk, NodeId, Pool, SLOT_SHIFT},
    open_list::OpenList,
};
use crate::{
    board::Move,
    search::{Counts, Meter, Stop},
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
    search_id: usize,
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
    /// By slot.
    searches: Vec<Search>,
    /// The slots in use, the oldest first, and the others.
    running: Vec<usize>,
    vacant: Vec<usize>,
    /// How many boards the running searches have to offer.
    demand: usize,
    /// The expansions of all rounds since a caller last took this count.
    pub expanded: u64,
}

/// A search counts as offering this many, since one that has just begun soon will.
const LEAST_DEMAND: usize = 4;

impl<'k> BatchedSearch<'k> {
    pub fn new(kernel: &'k Kernel, simd: Simd) -> Self {
        Self {
            kernel,
            simd,
            pool: Pool::new(&kernel.layout),
            round: Round::new(kernel),
            searches: Vec::new(),
            running: Vec::new(),
            vacant: Vec::new(),
            demand: 0,
            expanded: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    /// Whether another search would help to fill the rounds.
    pub fn has_room(&self) -> bool {
        self.demand < MOST_PARENTS
    }

    /// Starts a search below `root`.
    pub fn start(&mut self, search_id: usize, root: &[Chunk], descent: Descent) {
        let search = Search {
            search_id,
            descent,
            open_list: OpenList::new(descent.room),
            counts: Counts::default(),
            goal: None,
        };
        let slot = self.vacant.pop().unwrap_or(self.searches.len());
        match self.searches.get_mut(slot) {
            Some(vacant) => *vacant = search,
            None => self.searches.push(search),
        }
        self.running.push(slot);
        self.demand += LEAST_DEMAND;
        let (node, record) = self.pool.insert(root);
        let header = nodes::header_mut(record);
        header.set_slot(slot);
        let root = Survivor {
            node,
            place: header.place,
            state: header.state,
            priority: 0,
        };
        self.searches[..].take(root, &mut self.pool.links);
    }

    /// Drops the searches whose ids no longer matter, and tells `dropped` what they had counted.
    pub fn abandon(
        &mut self,
        is_needless: impl Fn(usize) -> bool,
        mut dropped: impl FnMut(usize, Counts),
    ) {
        for place in (0..self.running.len()).rev() {
            let search_id = self.searches[self.running[place]].search_id;
            if is_needless(search_id) {
                dropped(search_id, self.remove(place));
            }
        }
    }

    /// Ends the search at this place among those that are running.
    fn remove(&mut self, place: usize) -> Counts {
        let slot = self.running.remove(place);
        self.vacant.push(slot);
        self.demand = self.demand.saturating_sub(LEAST_DEMAND) * usize::from(!self.is_empty());
        let (pool, search) = (&mut self.pool, &mut self.searches[slot]);
        let first = pool.free.len();
        pool.free.resize(first + search.open_list.len(), 0);
        search
            .open_list
            .take(&mut pool.free[first..], &mut pool.links);
        for &node in &pool.free[first..] {
            search.counts.generated -= children_of(nodes::header(pool.record(node)).state);
        }
        search.counts
    }

    /// Returns a search that has ended, or else does a round.
    pub fn advance(&mut self) -> Option<Finished> {
        let has_ended = |&slot: &usize| self.searches[slot].has_ended();
        let Some(place) = self.running.iter().position(has_ended) else {
            lanes::run(self.simd, NextRound(self));
            return None;
        };
        let search = &self.searches[self.running[place]];
        let ending = match search.goal {
            Some(goal) => {
                let record = self.pool.record(goal);
                Ending::Found(self.kernel.layout.path(record, search.descent.bound))
            }
            None if search.open_list.len() == 0 => Ending::Exhausted,
            None => Ending::OutOfNodes,
        };
        Some(Finished {
            search_id: search.search_id,
            ending,
            counts: self.remove(place),
        })
    }

    /// The records of the children of `parents` that are within the bound. No search may be running.
    pub fn children(
        &mut self,
        mut parents: &[Chunk],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Chunk>, Stop> {
        let (chunks, mut children) = (self.kernel.layout.chunks, Vec::new());
        while !parents.is_empty() {
            let count = meter.expand_up_to(MOST_PARENTS.min(parents.len() / chunks))?;
            let round;
            (round, parents) = parents.split_at(count * chunks);
            for parent in round.chunks(chunks) {
                let (node, record) = self.pool.insert(parent);
                meter.counts.generated += children_of(nodes::header(record).state);
                self.round.add(1)[0] = node;
            }
            let nodes = lanes::run(self.simd, NextLayer(self));
            for &node in &nodes {
                children.extend_from_slice(self.pool.record(node));
            }
            self.pool.free.extend(nodes);
        }
        Ok(children)
    }
}

impl Search {
    fn has_ended(&self) -> bool {
        let is_spent = self.open_list.len() == 0 || self.counts.expanded == self.descent.max_nodes;
        is_spent || self.goal.is_some()
    }
}

impl Survivors for [Search] {
    #[inline(always)]
    fn take(&mut self, survivor: Survivor, links: &mut [NodeId]) {
        let search = &mut self[(survivor.place >> SLOT_SHIFT) as usize];
        (search.open_list).push(survivor.node, survivor.priority, links);
        search.counts.generated += children_of(survivor.state);
        // A board that has used up the bound has nothing left to pay in any table.
        if survivor.place as u16 == 0 {
            search.goal.get_or_insert(survivor.node);
        }
    }
}

impl Survivors for Vec<NodeId> {
    fn take(&mut self, survivor: Survivor, _: &mut [NodeId]) {
        self.push(survivor.node);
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
            running,
            demand,
            expanded,
            ..
        } = self.0;
        let mut room = MOST_PARENTS;
        *demand = 0;
        for &slot in &*running {
            let search = &mut searches[slot];
            let wanted = search.open_list.len().min(search.descent.nodes_per_round);
            let granted = (search.descent.max_nodes - search.counts.expanded).min(wanted as u64);
            *demand += wanted.max(LEAST_DEMAND);
            if let Some(left) = room.checked_sub(granted as usize) {
                room = left;
                (search.open_list).take(round.add(granted as usize), &mut pool.links);
                search.counts.expanded += granted;
                *expanded += granted;
            }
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
