//! The work that has been fed and not yet begun. It is bounded, and so are the rows that wait.

use std::{
    collections::BTreeMap,
    mem,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use super::{Block, Work};
use crate::system::lock;

/// Huge inputs fill the queue by their bytes before they do by their count.
const MOST_BYTES: usize = 8 << 20;

pub(super) struct Queue<B> {
    state: Mutex<QueueState<B>>,
    wakes_workers: Condvar,
    wakes_feeder: Condvar,
    threads: usize,
}

struct QueueState<B> {
    work: BTreeMap<u64, Work<B>>,
    /// While too many rows wait for this place, nothing later may be begun.
    awaited: Option<u64>,
    /// Workers with work in hand. The others stay until there are none, since work may be put back.
    busy: usize,
    is_closed: bool,
    is_abandoned: bool,
}

impl<B> QueueState<B> {
    fn is_drained(&self) -> bool {
        self.is_closed && self.work.is_empty() && self.busy == 0
    }
}

impl<B: Block> Queue<B> {
    pub fn new(threads: usize) -> Self {
        let state = QueueState {
            work: BTreeMap::new(),
            awaited: None,
            busy: 0,
            is_closed: false,
            is_abandoned: false,
        };
        Self {
            state: Mutex::new(state),
            wakes_workers: Condvar::new(),
            wakes_feeder: Condvar::new(),
            threads,
        }
    }

    /// Returns false if there is still none after `patience`.
    pub fn wait_for_room(&self, patience: Duration) -> bool {
        self.wait_until(patience, |state| {
            let bytes = state.work.values().map(|work| work.block.bytes());
            state.work.len() < 2 * self.threads + 2 && bytes.sum::<usize>() <= MOST_BYTES
        })
    }

    /// Returns false if some work is still not done after `patience`.
    pub fn wait_until_drained(&self, patience: Duration) -> bool {
        self.wait_until(patience, QueueState::is_drained)
    }

    fn wait_until(&self, patience: Duration, holds: impl Fn(&QueueState<B>) -> bool) -> bool {
        let must_wait = |state: &mut QueueState<B>| !holds(state) && !state.is_abandoned;
        let (state, _) = self
            .wakes_feeder
            .wait_timeout_while(lock(&self.state), patience, must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        holds(&state) && !state.is_abandoned
    }

    /// Adds new work, or work that a worker gives back.
    pub fn push(&self, work: Work<B>) {
        if !work.range.is_empty() {
            lock(&self.state).work.insert(work.first, work);
            self.wakes_workers.notify_all();
        }
    }

    /// No new work will come.
    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.wakes_workers.notify_all();
    }

    /// Sends every worker home, whatever is left.
    pub fn abandon(&self) {
        lock(&self.state).is_abandoned = true;
        self.wakes_workers.notify_all();
        self.wakes_feeder.notify_all();
    }

    /// Reports that the work which was taken has become a finished piece.
    pub fn done(&self, awaited: Option<u64>) {
        let mut state = lock(&self.state);
        state.busy -= 1;
        if mem::replace(&mut state.awaited, awaited) != awaited {
            self.wakes_workers.notify_all();
        }
    }

    /// The earliest inputs, at most `count` of them, or `None` at the end. Calls `when_idle` before
    /// it waits.
    pub fn take<E>(
        &self,
        count: usize,
        when_idle: impl FnOnce() -> Result<(), E>,
    ) -> Result<Option<Work<B>>, E> {
        let mut when_idle = Some(when_idle);
        let mut state = lock(&self.state);
        loop {
            if state.is_abandoned || state.is_drained() {
                self.wakes_workers.notify_all();
                self.wakes_feeder.notify_all();
                return Ok(None);
            }
            let awaited = state.awaited;
            if let Some(earliest) = state.work.first_entry()
                && awaited.is_none_or(|place| place == *earliest.key())
            {
                let mut work = earliest.remove();
                let rest = work.split_off(count);
                if rest.range.is_empty() {
                    self.wakes_feeder.notify_one();
                } else {
                    state.work.insert(rest.first, rest);
                }
                state.busy += 1;
                return Ok(Some(work));
            }
            state = match when_idle.take() {
                Some(when_idle) => {
                    drop(state);
                    when_idle()?;
                    lock(&self.state)
                }
                None => (self.wakes_workers.wait(state)).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}
