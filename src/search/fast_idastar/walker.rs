//! The inner loop: a depth-first search that takes a batch of boards off its stack at once.
//!
//! A table read misses every cache. So a batch goes through each view in three passes (move the
//! tile, find the bit, read it), and each pass prefetches for the next. A child that one view
//! prunes is never shown to the next.

use crate::{
    board::{Move, Tile},
    heuristic::Pdb,
    search::{Meter, Stop},
    system::cpu,
    tables::{Automaton, Probe, Slot},
};

const BATCH: usize = 32;
/// Room for every child of a batch, and the range of the `u8` that numbers them.
const CHILDREN: usize = 256;
const MAX_VIEWS: usize = 8;

/// A board within the bound. `CELLS` and `SLOTS` are capacities.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Node<const CELLS: usize, const SLOTS: usize> {
    slots: [Slot; SLOTS],
    tiles: [u8; CELLS],
    /// The path so far, four moves to a byte: room for more than any board of this size needs.
    trail: [[u8; CELLS]; 3],
    /// A byte for each view: how many more of its rises the bound allows.
    slack: u64,
    state: u32,
    depth: u16,
    blank: u8,
}

impl<const CELLS: usize, const SLOTS: usize> Node<CELLS, SLOTS> {
    pub fn root(tiles: &[Tile], blank: usize, (slots, sums): (&[u64], &[u64]), bound: u32) -> Self {
        Self {
            slots: std::array::from_fn(|index| Slot(slots.get(index).copied().unwrap_or(0))),
            tiles: std::array::from_fn(|cell| tiles.get(cell).map_or(0, |&tile| tile as u8)),
            trail: [[0; CELLS]; 3],
            slack: sums.iter().rev().fold(0, |slack, sum| slack << 8 | ((u64::from(bound) - sum) / 2)),
            state: blank as u32,
            depth: 0,
            blank: blank as u8,
        }
    }

    pub fn path(&self) -> impl Iterator<Item = Move> {
        let trail = self.trail.as_flattened();
        (0..usize::from(self.depth)).map(|made| Move::from_bits(u64::from(trail[made / 4]) >> (made % 4 * 2)))
    }
}

/// A move under consideration. Only those that survive every view become nodes.
#[derive(Clone, Copy, Default)]
struct Child {
    slack: u64,
    state: u32,
    parent: u8,
    tile: u8,
    from: u8,
    /// The move in the top two bits, above the cell that the tile goes to.
    step_and_to: u8,
}

/// A view's table for one tile.
#[derive(Clone, Copy)]
struct Lane<'a> {
    probe: Probe<'a>,
    slot: usize,
}

#[derive(Clone)]
struct View<'a> {
    lanes: [Lane<'a>; 32],
    rename: [u8; 32],
}

pub(super) struct Walker<'a, const CELLS: usize, const SLOTS: usize> {
    views: Vec<View<'a>>,
    automaton: &'a Automaton,
    bound: u16,
    stack: Vec<Node<CELLS, SLOTS>>,
    parents: Vec<Node<CELLS, SLOTS>>,
    batch: Box<Batch>,
}

struct Batch {
    children: [Child; CHILDREN],
    /// The children that no view has pruned yet.
    alive: [u8; CHILDREN],
    /// A rank after the first pass, an address after the second.
    places: [usize; CHILDREN],
    slots: [[Slot; CHILDREN]; MAX_VIEWS],
}

impl<'a, const CELLS: usize, const SLOTS: usize> Walker<'a, CELLS, SLOTS> {
    pub fn new(pdb: &'a Pdb, automaton: &'a Automaton) -> Self {
        assert!(pdb.views.len() <= MAX_VIEWS && pdb.tables.len() <= SLOTS);
        let lane = |table: u8| Lane { probe: pdb.tables[usize::from(table)].probe(), slot: table.into() };
        let views = pdb.views.iter().map(|view| View { lanes: view.table_of.map(lane), rename: view.rename });
        Self::with_views(views.collect(), automaton, 0)
    }

    /// A walker for another thread.
    pub fn twin(&self) -> Self {
        Self::with_views(self.views.clone(), self.automaton, self.bound)
    }

    fn with_views(views: Vec<View<'a>>, automaton: &'a Automaton, bound: u16) -> Self {
        let batch = Box::new(Batch {
            children: [Child::default(); CHILDREN],
            alive: [0; CHILDREN],
            places: [0; CHILDREN],
            slots: [[Slot::default(); CHILDREN]; MAX_VIEWS],
        });
        Self { views, automaton, bound, stack: Vec::new(), parents: Vec::new(), batch }
    }

    pub fn set_bound(&mut self, bound: u32) {
        self.bound = bound as u16;
    }

    /// Searches below `roots` until it finds the goal, runs out of boards, or is told to give up.
    pub fn search(
        &mut self,
        roots: &[Node<CELLS, SLOTS>],
        meter: &mut Meter<'_>,
        give_up: impl Fn() -> bool,
    ) -> Result<Option<Node<CELLS, SLOTS>>, Stop> {
        self.stack.clear();
        self.stack.extend_from_slice(roots);
        let mut fresh = 0;
        while !self.stack.is_empty() && !give_up() {
            // A board as deep as the bound has nothing left to pay in any table.
            if let Some(goal) = self.stack[fresh..].iter().find(|node| node.depth == self.bound) {
                return Ok(Some(*goal));
            }
            fresh = self.stack.len() - meter.expand_up_to(self.stack.len().min(BATCH))?;
            self.parents.clear();
            self.parents.extend_from_slice(&self.stack[fresh..]);
            self.stack.truncate(fresh);
            meter.counts.generated += self.expand();
        }
        Ok(None)
    }

    /// The first whole layer below `root` that has `wanted` boards, the most promising first.
    pub fn frontier(
        &mut self,
        root: Node<CELLS, SLOTS>,
        wanted: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Node<CELLS, SLOTS>>, Stop> {
        let mut layer = vec![root];
        while (1..wanted).contains(&layer.len()) && layer[0].depth < self.bound {
            self.stack.clear();
            let mut rest = &layer[..];
            while !rest.is_empty() {
                let parents;
                (parents, rest) = rest.split_at(meter.expand_up_to(rest.len().min(BATCH))?);
                self.parents.clear();
                self.parents.extend_from_slice(parents);
                meter.counts.generated += self.expand();
            }
            std::mem::swap(&mut layer, &mut self.stack);
        }
        let total_slack = |node: &Node<CELLS, SLOTS>| node.slack.to_le_bytes().into_iter().map(u32::from).sum::<u32>();
        layer.sort_by_key(|node| std::cmp::Reverse(total_slack(node)));
        Ok(layer)
    }

    /// Pushes the parents' children that are within the bound. Returns how many were generated.
    #[inline(never)]
    fn expand(&mut self) -> u64 {
        cpu::accelerated(
            #[inline(always)]
            || {
                let generated = self.batch.generate(&self.parents, self.automaton);
                let mut alive = generated;
                for (index, view) in self.views.iter().enumerate() {
                    alive = self.batch.prune(alive, &self.parents, index, view);
                }
                self.batch.push_survivors(alive, &self.parents, &self.views, &mut self.stack);
                generated as u64
            },
        )
    }
}

impl Batch {
    #[inline(always)]
    fn generate<const CELLS: usize, const SLOTS: usize>(
        &mut self,
        parents: &[Node<CELLS, SLOTS>],
        automaton: &Automaton,
    ) -> usize {
        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let exits = automaton.exits(parent.state);
            // Writing a child too many costs less than a branch on their number.
            let written = if exits.len() < 4 { &exits.padded()[..3] } else { exits.padded() };
            for (nth, exit) in written.iter().enumerate() {
                self.children[(count + nth) % CHILDREN] = Child {
                    slack: parent.slack,
                    state: exit.state,
                    parent: index as u8,
                    tile: parent.tiles[usize::from(exit.cell) % CELLS],
                    from: exit.cell as u8,
                    step_and_to: (exit.step as u8) << 6 | parent.blank,
                };
            }
            count += exits.len();
        }
        self.alive[..4 * BATCH].iter_mut().zip(0..).for_each(|(place, child)| *place = child);
        count
    }

    /// Looks up the first `count` living children in one view. Returns how many it leaves alive.
    #[inline(always)]
    fn prune<const CELLS: usize, const SLOTS: usize>(
        &mut self,
        count: usize,
        parents: &[Node<CELLS, SLOTS>],
        index: usize,
        view: &View<'_>,
    ) -> usize {
        let Self { children, alive, places, slots } = self;
        let slots = &mut slots[index];
        let lane = |child: &Child| &view.lanes[usize::from(child.tile) % 32];
        let rename = |cell: u8| usize::from(view.rename[usize::from(cell) % 32]);

        for id in alive[..count].iter().map(|&id| usize::from(id)) {
            let child = &children[id];
            let Lane { probe, slot } = lane(child);
            let before = parents[usize::from(child.parent)].slots[slot % SLOTS];
            slots[id] = probe.moved(before, rename(child.from), rename(child.step_and_to));
            places[id] = probe.rank(slots[id]);
        }
        for id in alive[..count].iter().map(|&id| usize::from(id)) {
            places[id] = lane(&children[id]).probe.address(slots[id], places[id], rename(children[id].from));
        }
        let mut kept = 0;
        for nth in 0..count {
            let id = usize::from(alive[nth % CHILDREN]);
            let child = &mut children[id];
            let rise = slots[id].rise(lane(child).probe.bit(places[id]));
            slots[id] = slots[id].settled(rise);
            let fits = child.slack >> (8 * index) & 255 >= rise;
            child.slack = child.slack.wrapping_sub(rise << (8 * index));
            alive[kept % CHILDREN] = id as u8;
            kept += usize::from(fits);
        }
        kept
    }

    #[inline(always)]
    fn push_survivors<const CELLS: usize, const SLOTS: usize>(
        &self,
        count: usize,
        parents: &[Node<CELLS, SLOTS>],
        views: &[View<'_>],
        stack: &mut Vec<Node<CELLS, SLOTS>>,
    ) {
        let first = stack.len();
        let survivors = self.alive[..count].iter().map(|&id| usize::from(id));
        stack.extend(survivors.clone().map(|id| parents[usize::from(self.children[id].parent)]));
        for (node, id) in stack[first..].iter_mut().zip(survivors) {
            let child = &self.children[id];
            for (view, slots) in views.iter().zip(&self.slots) {
                node.slots[view.lanes[usize::from(child.tile) % 32].slot % SLOTS] = slots[id];
            }
            let made = usize::from(node.depth);
            node.tiles[usize::from(node.blank) % CELLS] = child.tile;
            node.trail.as_flattened_mut()[made / 4] |= child.step_and_to >> 6 << (made % 4 * 2);
            (node.slack, node.state, node.depth, node.blank) = (child.slack, child.state, node.depth + 1, child.from);
        }
    }
}
