//! The counters and limits that every search shares.

use std::time::{Duration, Instant};

use super::Extent;
use crate::{board::Cost, tables::Store};

/// Why a search ended without a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Nodes,
    Time,
    Memory,
    Cancelled,
    /// No more than the heuristic's value was asked for.
    Estimated,
    /// The method cannot serve this board; the text says what can.
    Unable(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub expanded: u64,
    pub generated: u64,
    pub iterations: u32,
    pub initial_h: Option<u32>,
    /// No path costs less than this, in the metric's ticks.
    pub bound: u32,
    /// Only of a watched search.
    pub extent: Option<Extent>,
}

#[derive(Clone)]
pub(crate) struct Meter<'a> {
    pub counts: Counts,
    /// The expansions that came before each iteration but the first.
    pub iteration_starts: Vec<u64>,
    pub max_nodes: u64,
    pub deadline: Option<Instant>,
    /// Limits are looked at only when `expanded` gets here, since the clock costs more than a node.
    next_check: u64,
    waited: Duration,
    /// What earlier runs spent on this board.
    pub earlier: Duration,
    /// How many ticks make a cost of 1.
    ticks: u32,
    /// For its observer and its token.
    store: &'a Store,
}

impl<'a> Meter<'a> {
    const CHECK_EVERY: u64 = 512;
    const LONG_SEARCH: u64 = 1 << 20;

    pub fn new(max_nodes: u64, deadline: Option<Instant>, store: &'a Store) -> Self {
        Self {
            counts: Counts::default(),
            iteration_starts: Vec::new(),
            max_nodes,
            deadline,
            next_check: max_nodes.min(Self::CHECK_EVERY),
            waited: Duration::ZERO,
            earlier: Duration::ZERO,
            ticks: 1,
            store,
        }
    }

    /// For bounds that are costs of this kind.
    pub fn under(self, cost: Cost) -> Self {
        Self {
            ticks: cost.ticks(),
            ..self
        }
    }

    /// A fresh meter with the same deadline, for at most `nodes` of the nodes that are left.
    pub fn part(&self, nodes: u64) -> Self {
        let nodes = nodes.min(self.nodes_left());
        Self {
            waited: self.waited,
            ticks: self.ticks,
            ..Self::new(nodes, self.deadline, self.store)
        }
    }

    /// Brings the deadline forward, if `time` is earlier.
    pub fn end_by(&mut self, time: Option<Instant>) {
        self.deadline = self.deadline.into_iter().chain(time).min();
    }

    /// Does work, such as loading a table, that is not this board's and must not use up its time.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.leave_out(started.elapsed());
        result
    }

    /// Takes time that was not this board's off its clock.
    pub fn leave_out(&mut self, time: Duration) {
        self.waited += time;
        self.deadline = self
            .deadline
            .and_then(|deadline| deadline.checked_add(time));
    }

    /// Puts the time that earlier runs spent on this board on its clock.
    pub fn resume_after(&mut self, time: Duration) {
        self.earlier = time;
        let sooner = |deadline: Instant| deadline.checked_sub(time).unwrap_or_else(Instant::now);
        self.deadline = self.deadline.map(sooner);
    }

    /// The time spent [`Self::off_the_clock`].
    pub fn waited(&self) -> Duration {
        self.waited
    }

    pub fn nodes_left(&self) -> u64 {
        self.max_nodes - self.counts.expanded
    }

    /// Counts the work of a [`Self::part`].
    pub fn add(&mut self, part: Counts) {
        self.counts.expanded += part.expanded;
        self.counts.generated += part.generated;
    }

    /// The same for work that was done side by side, each part with all the nodes that were left.
    pub fn add_up_to_the_limit(&mut self, part: Counts) {
        self.add(Counts {
            expanded: part.expanded.min(self.nodes_left()),
            ..part
        });
    }

    /// Records the start's value under a heuristic that never overestimates.
    pub fn begin(&mut self, initial_h: u32) {
        self.counts.initial_h = Some(initial_h);
        self.prove(initial_h);
    }

    pub fn begin_iteration(&mut self) {
        if self.counts.iterations > 0 {
            self.iteration_starts.push(self.counts.expanded);
        }
        self.counts.iterations += 1;
    }

    /// Records a proof that no path is shorter than `bound`.
    #[inline(always)]
    pub fn prove(&mut self, bound: u32) {
        self.counts.bound = self.counts.bound.max(bound);
    }

    /// The same for a bound that may be too large to keep whole.
    pub fn prove_ticks(&mut self, bound: u64) {
        self.prove(bound.try_into().unwrap_or(u32::MAX));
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
        self.check_stop()?;
        self.report(self.counts.expanded);
        self.next_check = self.max_nodes.min(self.counts.expanded + Self::CHECK_EVERY);
        Ok(wanted.min(self.nodes_left()))
    }

    /// Fails if the time is up or the work is cancelled.
    pub fn check_stop(&self) -> Result<(), Stop> {
        if self.store.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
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
            self.store
                .observer
                .searching(self.counts.bound / self.ticks, expanded);
        }
    }
}
