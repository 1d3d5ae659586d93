//! The work that has been read and not yet begun. It is bounded, and so is what waits in the sink.

use std::{
    collections::BTreeMap,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;

use super::{Capacity, feed::Work, sink::Backlog};
use crate::system::lock;

pub(super) struct Queue {
    state: Mutex<State>,
    has_work: Condvar,
    has_room: Condvar,
    capacity: Capacity,
}

#[derive(Default)]
struct State {
    work: BTreeMap<u64, Work>,
    /// While too many rows wait for this one, nothing later may be begun.
    awaited: Option<u64>,
    /// Workers with work in hand. The others stay until there are none, since work may be put back.
    busy: usize,
    is_closed: bool,
}

fn wait<'a>(signal: &Condvar, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
    signal.wait(state).unwrap_or_else(PoisonError::into_inner)
}

impl Queue {
    pub fn new(capacity: Capacity) -> Self {
        Self {
            state: Mutex::default(),
            has_work: Condvar::new(),
            has_room: Condvar::new(),
            capacity,
        }
    }

    /// Blocks while the queue is full: by count, or by bytes when records are huge.
    pub fn push(&self, work: Work) {
        const MOST_BYTES: usize = 8 << 20;
        let is_full = |state: &State| {
            state.work.len() >= 2 * self.capacity.threads + 2
                || state
                    .work
                    .values()
                    .map(|work| work.chunk.text.len())
                    .sum::<usize>()
                    > MOST_BYTES
        };
        let mut state = lock(&self.state);
        while is_full(&state) {
            state = wait(&self.has_room, state);
        }
        state.work.insert(work.first, work);
        self.has_work.notify_all();
    }

    pub fn put_back(&self, work: Work) {
        if !work.records().is_empty() {
            lock(&self.state).work.insert(work.first, work);
            self.has_work.notify_all();
        }
    }

    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.has_work.notify_all();
    }

    /// Reports that the work which was taken is in the sink.
    pub fn done(&self, backlog: Backlog) {
        let awaited = (backlog.bytes > self.capacity.waiting_bytes).then_some(backlog.awaited);
        let mut state = lock(&self.state);
        state.busy -= 1;
        if std::mem::replace(&mut state.awaited, awaited) != awaited {
            self.has_work.notify_all();
        }
    }

    /// The earliest records, at most `batch_size` of them, or `None` at the end. Calls `when_idle` before waiting.
    pub fn take(
        &self,
        batch_size: usize,
        when_idle: impl FnOnce() -> Result<()>,
    ) -> Result<Option<Work>> {
        let mut when_idle = Some(when_idle);
        let mut state = lock(&self.state);
        loop {
            let awaited = state.awaited;
            if let Some(first) = state
                .work
                .first_entry()
                .filter(|first| awaited.is_none_or(|row| row == *first.key()))
            {
                let mut work = first.remove();
                let rest = work.split_off(batch_size);
                if rest.records().is_empty() {
                    self.has_room.notify_one();
                } else {
                    state.work.insert(rest.first, rest);
                }
                state.busy += 1;
                return Ok(Some(work));
            }
            if state.is_closed && state.work.is_empty() && state.busy == 0 {
                self.has_work.notify_all();
                return Ok(None);
            }
            state = match when_idle.take() {
                Some(when_idle) => {
                    drop(state);
                    when_idle()?;
                    lock(&self.state)
                }
                None => wait(&self.has_work, state),
            };
        }
    }
}
