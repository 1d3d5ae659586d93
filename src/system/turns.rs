//! Lets many threads take turns on a few cores, so that each can stop in mid-work and wait.
//!
//! A thread works only while it has a turn. One that needs an answer [`rest`]s, and its turn goes to
//! the next. Once all are resting or done there is a *standstill*, which is the moment to answer
//! them all at once.

use std::{
    cell::RefCell,
    collections::VecDeque,
    sync::{
        Arc, Mutex,
        mpsc::{self, Sender},
    },
};

use super::lock;

pub(crate) struct Turns {
    count: usize,
    state: Mutex<TurnsState>,
    /// Is handed the last turn, and should wake every [`Sleeper`] before it drops that.
    at_a_standstill: Box<dyn Fn(Turn) + Send + Sync>,
}

#[derive(Default)]
struct TurnsState {
    taken: usize,
    /// Each thread that waits for a turn is sent one, in order.
    queue: VecDeque<Sender<Turn>>,
    resting: usize,
}

/// The right to use a core, passed on when it is dropped.
pub(crate) struct Turn(Arc<Turns>);

/// A resting thread. Dropping this lets it queue for a turn again.
pub(crate) struct Sleeper {
    turns: Arc<Turns>,
    thread: Sender<Turn>,
}

thread_local! {
    /// So that code deep in a search can give up the turn without having been handed it.
    static OWN_TURN: RefCell<Option<Turn>> = const { RefCell::new(None) };
}

impl Turns {
    pub fn new(count: usize, at_a_standstill: impl Fn(Turn) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            count,
            state: Mutex::default(),
            at_a_standstill: Box::new(at_a_standstill),
        })
    }

    /// Waits for a turn, and does the work in it.
    pub fn take<R>(self: &Arc<Self>, work: impl FnOnce() -> R) -> R {
        /// Passes the turn on after a panic too.
        struct End;
        impl Drop for End {
            fn drop(&mut self) {
                OWN_TURN.take();
            }
        }
        self.wait_for_one();
        let _end = End;
        work()
    }

    fn wait_for_one(self: &Arc<Self>) {
        let (thread, granted) = mpsc::channel();
        self.enqueue(thread);
        OWN_TURN.set(granted.recv().ok());
    }

    fn enqueue(self: &Arc<Self>, thread: Sender<Turn>) {
        let mut state = lock(&self.state);
        if state.taken == self.count {
            return state.queue.push_back(thread);
        }
        state.taken += 1;
        drop(state);
        let _ = thread.send(Turn(Arc::clone(self)));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let turns = &self.0;
        let mut state = lock(&turns.state);
        if let Some(thread) = state.queue.pop_front() {
            drop(state);
            let _ = thread.send(Self(Arc::clone(turns)));
        } else if state.taken == 1 && state.resting > 0 {
            drop(state);
            (turns.at_a_standstill)(Self(Arc::clone(turns)));
        } else {
            state.taken -= 1;
        }
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        lock(&self.turns.state).resting -= 1;
        self.turns.enqueue(self.thread.clone());
    }
}

/// Gives up this thread's turn until the sleeper that it `leaves` somewhere is dropped.
pub(crate) fn rest(leave: impl FnOnce(Sleeper)) {
    let turn = OWN_TURN.take().expect("only a thread with a turn rests");
    let turns = Arc::clone(&turn.0);
    let (thread, granted) = mpsc::channel();
    lock(&turns.state).resting += 1;
    leave(Sleeper { turns, thread });
    drop(turn);
    OWN_TURN.set(granted.recv().ok());
}

/// Waits without this thread's turn, if it has one. That is a must where a resting thread may hold
/// what is waited for, since no standstill would come to wake it.
pub(crate) fn stand_aside<R>(wait: impl FnOnce() -> R) -> R {
    let turns = OWN_TURN.take().map(|turn| Arc::clone(&turn.0));
    let result = wait();
    if let Some(turns) = turns {
        turns.wait_for_one();
    }
    result
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicUsize, Ordering::SeqCst},
        thread,
    };

    use super::*;

    #[test]
    fn no_more_threads_work_than_there_are_turns_and_none_is_left_resting() {
        let sleepers = Arc::new(Mutex::new(Vec::new()));
        let to_wake = Arc::clone(&sleepers);
        let turns = Turns::new(2, move |_turn| drop(std::mem::take(&mut *lock(&to_wake))));
        let [working, most_working, steps] = [0; 3].map(AtomicUsize::new);
        let work = || {
            for _ in 0..50 {
                most_working.fetch_max(working.fetch_add(1, SeqCst) + 1, SeqCst);
                thread::yield_now();
                steps.fetch_add(1, SeqCst);
                working.fetch_sub(1, SeqCst);
                rest(|sleeper| lock(&sleepers).push(sleeper));
                stand_aside(thread::yield_now);
            }
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| turns.take(work));
            }
        });
        assert_eq!(steps.into_inner(), 400);
        assert!(most_working.into_inner() <= 2);
        assert_eq!(lock(&turns.state).taken, 0);
    }
}
