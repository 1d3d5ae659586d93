//! One thread's search below one board.

use super::{
    agenda::Agenda,
    batch::{BATCH, Batch},
    node::Node,
};
use crate::{
    search::{Meter, Stop},
    system::cpu,
};

pub(super) struct Walker<'a, const CELLS: usize, const TRACKS: usize> {
    bound: u16,
    /// How many boards are expanded at once.
    pace: usize,
    agenda: Agenda<CELLS, TRACKS>,
    parents: Box<[Node<CELLS, TRACKS>; BATCH]>,
    batch: Box<Batch<'a>>,
}

impl<'a, const CELLS: usize, const TRACKS: usize> Walker<'a, CELLS, TRACKS> {
    pub fn new(batch: Box<Batch<'a>>) -> Self {
        let parents = Box::new([Node::root(&[], 0, (&[], &[]), 0); BATCH]);
        Self {
            bound: 0,
            pace: BATCH,
            agenda: Agenda::new(batch.views()),
            parents,
            batch,
        }
    }

    /// A walker for another thread.
    pub fn twin(&self) -> Self {
        Self {
            bound: self.bound,
            pace: self.pace,
            ..Self::new(self.batch.twin())
        }
    }

    /// A whole batch goes down with the solution, so an iteration that should be small takes smaller ones.
    pub fn begin_iteration(&mut self, bound: u32, previous_size: u64) {
        self.bound = bound as u16;
        self.pace = (8 + previous_size / 128).min(BATCH as u64) as usize;
    }

    /// Searches below `root` until it finds the goal, runs out of boards, or is told to give up.
    pub fn search(
        &mut self,
        root: Node<CELLS, TRACKS>,
        meter: &mut Meter<'_>,
        give_up: impl Fn() -> bool,
    ) -> Result<Option<Node<CELLS, TRACKS>>, Stop> {
        // A board as deep as the bound has nothing left to pay in any table.
        let mut goal = Some(root).filter(|root| root.depth == self.bound);
        self.agenda.restart(root, self.bound.into());
        while goal.is_none() && self.agenda.len() > 0 && !give_up() {
            let count = meter.expand_up_to(self.agenda.len().min(self.pace))?;
            meter.counts.generated += self.advance(count, &mut goal);
        }
        Ok(goal)
    }

    #[inline(never)]
    fn advance(&mut self, count: usize, goal: &mut Option<Node<CELLS, TRACKS>>) -> u64 {
        cpu::accelerated(
            #[inline(always)]
            || {
                self.agenda.take(&mut self.parents[..count]);
                let generated = self.batch.expand(&self.parents, count);
                for child in self.batch.survivors(&self.parents) {
                    let node =
                        self.agenda
                            .push(child.parent.depth + 1, child.total_slack(), child.parent);
                    child.finish(node);
                    if node.depth == self.bound {
                        *goal = Some(*node);
                    }
                }
                generated
            },
        )
    }

    /// The first whole layer below `root` that has `wanted` boards, the most promising first.
    pub fn frontier(
        &mut self,
        root: Node<CELLS, TRACKS>,
        wanted: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Node<CELLS, TRACKS>>, Stop> {
        let mut layer = vec![root];
        while (1..wanted).contains(&layer.len()) && layer[0].depth < self.bound {
            let (mut rest, mut next) = (&layer[..], Vec::new());
            while !rest.is_empty() {
                let parents;
                (parents, rest) = rest.split_at(meter.expand_up_to(rest.len().min(BATCH))?);
                self.parents[..parents.len()].copy_from_slice(parents);
                meter.counts.generated += self.batch.expand(&self.parents, parents.len());
                next.extend(self.batch.survivors(&self.parents).map(|child| {
                    let mut node = *child.parent;
                    child.finish(&mut node);
                    node
                }));
            }
            layer = next;
        }
        layer.sort_by_key(|node| std::cmp::Reverse(node.total_slack()));
        Ok(layer)
    }
}
