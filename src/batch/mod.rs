//! The parallel pipeline that `solve`, `compare` and `verify` share.
//!
//! One thread takes numbered pieces of work from the [`feed`] and puts them in the [`queue`].
//! Long-lived workers on a rayon pool do the [`Job`], and the [`sink`] puts their rows in order.
//! The calling thread only watches: it moves the bar, flushes, and returns at the first failure.

mod feed;
mod fingerprint;
mod queue;
mod record;
mod resume;
mod sink;
mod worker;

use std::{
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};

pub use self::{
    feed::{Feed, Shard},
    fingerprint::Fingerprint,
    record::{Identity, RunRecord},
    resume::{Opening, RunFile},
    sink::Sink,
    worker::Job,
};
use self::{queue::Queue, resume::Recalled};
use crate::{
    cli::{console::Console, signals},
    read::Findings,
    system::lock,
};

const TICK: Duration = Duration::from_millis(100);

/// The share of the machine that a run may use.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub threads: usize,
    /// How many bytes of finished rows may wait for an earlier one.
    pub waiting_bytes: usize,
}

pub struct Finished<W> {
    pub workers: Vec<W>,
    pub findings: Findings,
    /// The rows of the output, those of an earlier run included.
    pub rows: u64,
    /// Whether any of them is `invalid`, `limit` or `wrong`.
    pub has_trouble: bool,
    pub elapsed: Duration,
}

struct Pipeline<J> {
    job: Arc<J>,
    queue: Queue,
    sink: Mutex<Sink>,
    recalled: Recalled,
    expected_rows: AtomicU64,
}

enum Event<W> {
    Fed(Box<Feed>),
    Worked(Vec<W>),
}

/// On a failure the threads are left behind, perhaps deep in a search, and the process should end.
pub fn run<J: Job>(
    job: Arc<J>,
    mut feed: Feed,
    sink: Sink,
    capacity: Capacity,
    console: &Console,
) -> Result<Finished<J::Worker>> {
    let started = Instant::now();
    let (has_total, shows_bar) = (feed.expected_rows().is_some(), !feed.is_typed);
    // Starting a thread takes longer than solving a small board.
    let threads = feed.records_left().map_or(capacity.threads, |records| {
        records.clamp(1, capacity.threads)
    });
    let pipeline = Arc::new(Pipeline {
        job,
        queue: Queue::new(capacity),
        sink: Mutex::new(sink),
        recalled: mem::take(&mut feed.recalled),
        expected_rows: feed.expected_rows().unwrap_or(0).into(),
    });
    let stopped = Arc::clone(&pipeline);
    signals::on_stop(move || stopped.seal());

    let (sender, events) = mpsc::channel();
    let (feeding, working, failing) =
        (Arc::clone(&pipeline), Arc::clone(&pipeline), sender.clone());
    spawn(sender.clone(), move || {
        feeding.feed(feed).map(|feed| Event::Fed(Box::new(feed)))
    })?;
    spawn(sender, move || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build()?;
        let work = |_: rayon::BroadcastContext<'_>| {
            caught(|| working.work())
                .map_err(|error| failing.send(Err(error)))
                .ok()
        };
        Ok(Event::Worked(
            pool.broadcast(work).into_iter().flatten().collect(),
        ))
    })?;

    let (mut fed, mut workers) = (None, None);
    let (feed, workers) = loop {
        match events.recv_timeout(TICK) {
            Ok(event) => match event.inspect_err(|_| pipeline.abandon())? {
                Event::Fed(feed) => fed = Some(feed),
                Event::Worked(all) => workers = Some(all),
            },
            Err(RecvTimeoutError::Disconnected) => {
                return Err(anyhow!("a thread ended without a word"));
            }
            Err(RecvTimeoutError::Timeout) => {
                let done = lock(&pipeline.sink).tick()?;
                if shows_bar {
                    console.progress(
                        done,
                        has_total.then(|| pipeline.expected_rows.load(Relaxed)),
                    );
                }
            }
        }
        match (fed.take(), workers.take()) {
            (Some(feed), Some(workers)) => break (feed, workers),
            unfinished => (fed, workers) = unfinished,
        }
    };
    signals::yield_to_a_stop();
    let (rows, has_trouble) = lock(&pipeline.sink).close(feed.rows())?;
    console.clear();
    Ok(Finished {
        workers,
        findings: feed.reader.findings,
        rows,
        has_trouble,
        elapsed: started.elapsed(),
    })
}

impl<J> Pipeline<J> {
    fn feed(&self, mut feed: Feed) -> Result<Feed> {
        while let Some(work) = feed.next()? {
            self.expected_rows
                .store(feed.expected_rows().unwrap_or(0), Relaxed);
            self.queue.push(work);
        }
        self.expected_rows.store(feed.rows(), Relaxed);
        self.queue.close();
        Ok(feed)
    }

    /// Saves what can be saved, and lets no more be written.
    fn seal(&self) {
        let mut sink = lock(&self.sink);
        let _ = sink.save(Duration::ZERO);
        // The lock is never given back, so no row is half written when the process ends.
        mem::forget(sink);
    }

    /// After a failure. A signal must then not wait for the sealed sink.
    fn abandon(&self) {
        self.seal();
        signals::on_stop(|| {});
    }
}

fn spawn<T: Send + 'static>(
    events: Sender<Result<T>>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<()> {
    thread::Builder::new()
        .spawn(move || events.send(caught(work)))
        .map(drop)
        .context("cannot start a thread")
}

/// A panic must end the run, not leave the other threads waiting.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("a thread failed; this is a bug in tilesolve")))
}
