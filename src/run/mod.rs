//! A run over files: the reader, the batch engine and the writers, put together.
//!
//! The [`feed`] hands the engine the reader's records. A [`job`] parses them on the workers, where
//! [`solve`], [`verify`] or [`compare`] makes their rows, and the [`sink`] writes those. On top of
//! that, the run [`record`] lets a run [`resume`], and lets [`merge`] join its shards. Every
//! command's files are opened by [`outputs`].

mod compare;
mod feed;
mod fingerprint;
mod job;
mod marks;
mod merge;
mod outputs;
mod record;
mod resume;
mod shard;
mod sink;
mod solve;
mod supply;
mod trace;
mod verify;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use self::job::Parsing;
pub use self::{
    compare::{Collector, CompareJob, InputColumns, Referee, RowsKind, SavedRows},
    feed::RecordFeed,
    fingerprint::Fingerprint,
    job::RecordJob,
    merge::Shards,
    outputs::{Outputs, WholeOutput},
    record::{Identity, RunRecord},
    resume::{Refusal, RunFile, RunOptions, RunStart},
    shard::Shard,
    sink::RowSink,
    solve::{SolveJob, SolveWorker},
    trace::TraceFile,
    verify::{Answers, Extract, Groups, VerifyJob, all_groups},
};
use crate::{
    batch::{self, BatchError, BatchProgress, Capacity, Halt},
    cancel::CancelToken,
    input::Findings,
    system::CacheAligned,
};

pub struct Finished<W> {
    pub workers: Vec<W>,
    pub findings: Findings,
    /// The rows of the output, those of an earlier run included.
    pub rows: u64,
    /// Whether any of them is `invalid`, `limit` or `wrong`.
    pub has_trouble: bool,
    pub elapsed: Duration,
}

/// Writes the job's rows for every record of the feed. See [`batch::run`] for `cancel` and `watch`.
pub fn write_rows<J: RecordJob>(
    job: J,
    mut feed: RecordFeed,
    mut sink: RowSink,
    capacity: Capacity,
    cancel: &CancelToken,
    mut watch: impl FnMut(BatchProgress),
) -> Result<Finished<J::Worker>> {
    let started = Instant::now();
    let job = CacheAligned(Parsing::new(job, feed.take_recalled()));
    let mut feed = feed.start(cancel)?;
    let kept = sink.rows();
    let watch = |progress: BatchProgress| {
        let done = kept + progress.done;
        watch(BatchProgress { done, ..progress });
    };
    let workers = match batch::run(&*job, &mut feed, &mut sink, capacity, cancel, watch) {
        Ok(workers) => workers,
        Err(Halt::Failed(error)) => return Err(error),
        Err(Halt::Cancelled) => bail!(BatchError::Cancelled),
        Err(Halt::NoThreads(why)) => bail!(BatchError::NoThreads(why)),
        Err(Halt::Panicked(_)) => bail!("a thread failed; this is a bug in tilesolve"),
    };
    sink.close(feed.rows())?;
    Ok(Finished {
        workers: workers.into_iter().map(|worker| worker.own).collect(),
        findings: feed.into_findings(),
        rows: sink.rows(),
        has_trouble: sink.has_trouble(),
        elapsed: started.elapsed(),
    })
}
