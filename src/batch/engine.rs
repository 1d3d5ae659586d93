//! Starts the workers, feeds and watches them, and joins them however the run ends.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{BatchError, Feed, Job, Next, Sink, order::Order, queue::Queue};
use crate::{
    cancel::CancelToken,
    system::{CacheAligned, lock},
};

/// The longest that the calling thread goes without a look at the token.
const PATIENCE: Duration = Duration::from_millis(20);
/// How long a stopped run waits for the rows that outlast a cancellation.
const LAST_ROWS: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

/// The share of the machine that a run may use.
#[derive(Clone, Copy)]
pub struct Capacity {
    /// With 0, the calling thread does all the work, and nothing is watched meanwhile.
    pub threads: usize,
    /// How many bytes of finished rows may wait for an earlier one.
    pub waiting_bytes: usize,
}

impl Capacity {
    /// More than this is of no use, however much memory there is.
    pub const MOST_WAITING_BYTES: usize = 16 << 20;
}

/// What the threads of one run share.
pub(super) struct Engine<'a, J: Job, S: Sink> {
    pub job: &'a J,
    pub cancel: &'a CancelToken,
    pub queue: CacheAligned<Queue<J::Block>>,
    pub order: CacheAligned<Mutex<Order<'a, S>>>,
    /// The error or the panic that ended the run.
    first_halt: Mutex<Option<thread::Result<S::Error>>>,
}

/// Does the job for every input, and returns the workers' states. A panic on any thread is the outer
/// error. `watch` is called on this thread ten times a second, with the number of finished inputs
/// and [`Feed::expected`].
///
/// `cancel` must be the token of the job's solvers: a failure cancels it, to end their searches.
/// Whatever the result, every thread that was started has ended.
pub fn run<J, F, S>(
    job: &J,
    feed: &mut F,
    sink: &mut S,
    capacity: Capacity,
    cancel: &CancelToken,
    watch: impl FnMut(u64, Option<u64>),
) -> thread::Result<Result<Vec<J::Worker>, S::Error>>
where
    J: Job,
    F: Feed<Block = J::Block, Error = S::Error>,
    S: Sink<Rows = J::Rows>,
{
    let most_useful = feed.most_left().unwrap_or(usize::MAX);
    let engine = Engine {
        job,
        cancel,
        queue: CacheAligned(Queue::new(capacity.threads)),
        order: CacheAligned(Mutex::new(Order::new(sink, capacity.waiting_bytes))),
        first_halt: Mutex::new(None),
    };
    let workers = engine.or_halt(|| {
        lock(&engine.order).accept_held()?;
        match capacity.threads {
            0 => Ok(vec![engine.run_on_this_thread(feed)?]),
            threads => Ok(engine.run_on_a_pool(most_useful.clamp(1, threads), feed, watch)?),
        }
    });
    match lock(&engine.first_halt).take() {
        Some(halt) => halt.map(Err),
        None => Ok(Ok(workers.unwrap_or_default())),
    }
}

/// Dropping a rayon pool only asks its threads to end. This waits until they have.
fn with_pool(threads: usize, work: impl FnOnce(&ThreadPool)) -> Result<(), BatchError> {
    let mut handles: Vec<JoinHandle<()>> = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .spawn_handler(|thread| {
            let named = thread::Builder::new().name("batch-worker".into());
            handles.push(named.spawn(|| thread.run())?);
            Ok(())
        })
        .build();
    let result = pool.map(|pool| work(&pool));
    for handle in handles {
        handle.join().expect("rayon catches every panic");
    }
    result.map_err(|error| BatchError::NoThreads(error.to_string()))
}

impl<J: Job, S: Sink<Rows = J::Rows>> Engine<'_, J, S> {
    fn run_on_a_pool(
        &self,
        threads: usize,
        feed: &mut impl Feed<Block = J::Block, Error = S::Error>,
        watch: impl FnMut(u64, Option<u64>),
    ) -> Result<Vec<J::Worker>, BatchError> {
        let workers = Mutex::new(Vec::new());
        // Nothing is sent. The channel closes when the last worker leaves.
        let (at_work, all_left) = mpsc::channel::<()>();
        let at_work = Mutex::new(vec![at_work; threads]);
        with_pool(threads, |pool| {
            pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| {
                    let _at_work = lock(&at_work).pop();
                    if let Some(worker) = self.or_halt(|| self.work()) {
                        lock(&workers).push(worker);
                    }
                });
                if self.or_halt(|| self.supervise(feed, watch)).is_none() {
                    let _ = all_left.recv_timeout(LAST_ROWS);
                    // Before the join, so that a search which is slow to stop costs no finished row.
                    lock(&self.order).seal();
                }
            });
        })?;
        Ok(std::mem::take(&mut lock(&workers)))
    }

    /// For a feed so short that the queue can hold all of it.
    fn run_on_this_thread(
        &self,
        feed: &mut impl Feed<Block = J::Block, Error = S::Error>,
    ) -> Result<J::Worker, S::Error> {
        while !self.cancel.is_cancelled() && self.feed_once(feed)? {}
        self.queue.close();
        let worker = self.work()?;
        match self.cancel.is_cancelled() {
            true => Err(BatchError::Cancelled.into()),
            false => Ok(worker),
        }
    }

    /// Moves the feed's next block to the queue. Returns whether more may come.
    fn feed_once(
        &self,
        feed: &mut impl Feed<Block = J::Block, Error = S::Error>,
    ) -> Result<bool, S::Error> {
        match feed.next(PATIENCE)? {
            Next::Ready(work) => self.queue.push(work),
            Next::Pending => {}
            Next::End => return Ok(false),
        }
        Ok(true)
    }

    /// The calling thread's part: feeds the queue and ticks, until all is done.
    fn supervise(
        &self,
        feed: &mut impl Feed<Block = J::Block, Error = S::Error>,
        mut watch: impl FnMut(u64, Option<u64>),
    ) -> Result<(), S::Error> {
        let mut last_tick = Instant::now();
        let mut is_fed = false;
        let mut is_drained = false;
        while !self.cancel.is_cancelled() {
            if is_drained {
                return Ok(());
            } else if is_fed {
                is_drained = self.queue.wait_until_drained(PATIENCE);
            } else if self.queue.wait_for_room(PATIENCE) && !self.feed_once(feed)? {
                self.queue.close();
                is_fed = true;
            }
            if last_tick.elapsed() >= TICK && !is_drained {
                let done = lock(&self.order).tick()?;
                watch(done, feed.expected());
                last_tick = Instant::now();
            }
        }
        Err(BatchError::Cancelled.into())
    }

    /// Runs one thread's part. If that fails or panics, the other threads are told to stop.
    fn or_halt<T>(&self, part: impl FnOnce() -> Result<T, S::Error>) -> Option<T> {
        let halt = match catch_unwind(AssertUnwindSafe(part)) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(error)) => Ok(error),
            Err(panic) => Err(panic),
        };
        lock(&self.first_halt).get_or_insert(halt);
        self.cancel.cancel();
        self.queue.abandon();
        None
    }
}
