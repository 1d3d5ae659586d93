//! The counters and limits that every search shares.

use std::time::Instant;

use crate::observer::Observer;

/// Why a search ended without a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Nodes,
    Time,
    Memory,
    /// The method cannot serve this board; the text says what can.
    Unable(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub expanded: u64,
    pub generated: u64,
    pub iterations: u32,
    pub initial_h: Option<u32>,
    /// No path is shorter than this.
    pub bound: u32,
}

#[derive(Clone)]
pub(crate) struct Meter<'a> {
    pub counts: Counts,
    pub max_nodes: u64,
    pub deadline: Option<Instant>,
    /// Limits are looked at only when `expanded` gets here, since the clock costs more than a node.
    next_check: u64,
    observer: &'a dyn Observer,
}

impl<'a> Meter<'a> {
    const CHECK_EVERY: u64 = 512;
    const LONG_SEARCH: u64 = 1 << 20;

    pub fn new(max_nodes: u64, deadline: Option<Instant>, observer: &'a dyn Observer) -> Self {
        Self {
            counts: Counts::default(),
            max_nodes,
            deadline,
            next_check: max_nodes.min(Self::CHECK_EVERY),
            observer,
        }
    }

    /// A fresh meter with the same deadline, for at most `nodes` of the nodes that are left.
    pub fn part(&self, nodes: u64) -> Self {
        Self::new(nodes.min(self.nodes_left()), self.deadline, self.observer)
    }

    pub fn nodes_left(&self) -> u64 {
        self.max_nodes - self.counts.expanded
    }

    /// Counts the work of a [`Self::part`].
    pub fn add(&mut self, part: Counts) {
        self.counts.expanded += part.expanded;
        self.counts.generated += part.generated;
    }

    /// Records the start's value under a heuristic that never overestimates.
    pub fn begin(&mut self, initial_h: u32) {
        self.counts.initial_h = Some(initial_h);
        self.raise_bound(initial_h);
    }

    pub fn raise_bound(&mut self, bound: u32) {
        self.counts.bound = self.counts.bound.max(bound);
    }

    /// Counts one expansion, unless a limit forbids it.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Stop> {
        self.expand_up_to(1).map(|_| ())
    }

    /// Counts as many of `wanted` expansions as the limits allow, and at least one.
    #[inline(always)]
    pub fn expand_up_to(&mut self, wanted: usize) -> Result<usize, Stop> {
        let mut granted = wanted as u64;
        if self.counts.expanded + granted > self.next_check {
            granted = self.check(granted)?;
        }
        self.counts.expanded += granted;
        Ok(granted as usize)
    }

    #[cold]
    fn check(&mut self, wanted: u64) -> Result<u64, Stop> {
        if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        }
        self.check_time()?;
        self.report(self.counts.expanded);
        self.next_check = self.max_nodes.min(self.counts.expanded + Self::CHECK_EVERY);
        Ok(wanted.min(self.nodes_left()))
    }

    pub fn check_time(&self) -> Result<(), Stop> {
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Tells the front end how a long search is getting on. A part has no bound, and keeps quiet.
    pub fn report(&self, expanded: u64) {
        if expanded >= Self::LONG_SEARCH && self.counts.bound > 0 {
            self.observer.searching(self.counts.bound, expanded);
        }
    }
}
