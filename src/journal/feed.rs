//! The records that this run has to do: those of its shard that no earlier run finished.
//!
//! They are numbered by their *place* in the shard's output, from 0.

use std::{collections::VecDeque, mem, ops::Range, sync::Arc, time::Duration};

use anyhow::Result;

use super::{
    Shard,
    record::{InputSum, Journal, Note},
    supply::ChunkSupply,
};
use crate::{
    batch::{Block, Feed, Next, Work},
    cancel::CancelToken,
    input::{Chunk, Findings, Reader, Record},
};

impl Block for Chunk {
    fn count(&self) -> usize {
        self.records.len()
    }

    fn bytes(&self) -> usize {
        Chunk::bytes(self)
    }
}

/// The input before the run starts, when its first records can still be looked at.
pub struct RecordFeed {
    pub reader: Reader,
    pub(super) remaining: Remaining,
}

/// The input while the engine draws on it.
pub struct StartedFeed {
    supply: ChunkSupply,
    remaining: Remaining,
    cancel: CancelToken,
    records_left: Option<usize>,
    has_a_gap: bool,
    /// The inputs that have given records, each with the place after its last.
    input_ends: Vec<(String, u64)>,
    has_ended: bool,
}

/// Picks this run's records out of each chunk.
#[derive(Default)]
pub(super) struct Remaining {
    shard: Shard,
    /// The places that an earlier run wrote, in rising order.
    done: VecDeque<Range<u64>>,
    pub read: InputSum,
    ready: VecDeque<Work<Chunk>>,
    pub journal: Option<Arc<Journal>>,
    /// Whether an input is a pipe, and so cannot be summed beforehand. The journal then gets a sum
    /// of the records before any of them is solved, by which `--resume` knows the same input again.
    pub sums_records: bool,
}

impl RecordFeed {
    pub fn new(reader: Reader) -> Self {
        let remaining = Remaining::default();
        Self { reader, remaining }
    }

    /// Leaves out the records of other shards.
    pub fn keep_to(&mut self, shard: Shard) {
        self.remaining.shard = shard;
    }

    /// Leaves out places that an earlier run finished.
    pub(super) fn skip(&mut self, mut done: Vec<Range<u64>>) {
        done.sort_by_key(|places| places.start);
        self.remaining.done = done.into();
    }

    /// Reads as far as an earlier run did, and says whether the records were the same.
    pub(super) fn agrees_with(&mut self, earlier: InputSum, was_the_end: bool) -> bool {
        let remaining = &mut self.remaining;
        let mut reached = remaining.read;
        while remaining.read.rows < earlier.rows
            && let Some(chunk) = self.reader.next_chunk()
        {
            let known = (chunk.records).partition_point(|record| record.row <= earlier.rows);
            let (before, after) = chunk.records.split_at(known);
            reached = sum(remaining.read, &chunk, before);
            remaining.read = sum(reached, &chunk, after);
            remaining.admit(chunk);
        }
        let mut has_more = || remaining.read != earlier || self.reader.peek().is_some();
        reached == earlier && !(was_the_end && has_more())
    }

    pub fn start(self, cancel: &CancelToken) -> Result<StartedFeed> {
        let unread = self.reader.records_left();
        let has_a_stream = self.reader.expected_rows().is_none();
        Ok(StartedFeed {
            records_left: unread.filter(|_| self.remaining.ready.is_empty()),
            supply: ChunkSupply::new(self.reader, has_a_stream && unread.is_none())?,
            remaining: self.remaining,
            has_a_gap: false,
            input_ends: Vec::new(),
            cancel: cancel.clone(),
            has_ended: false,
        })
    }
}

impl StartedFeed {
    /// The rows of this shard among those read so far.
    pub fn rows(&self) -> u64 {
        self.remaining.rows()
    }

    pub fn into_findings(self) -> Result<Findings> {
        self.supply.into_findings()
    }

    fn read(&mut self, patience: Duration) -> Result<()> {
        // What stops this run may also have ended the writer of its pipe, in mid-record.
        let delivery = self.supply.next(patience)?;
        let Some(delivery) = delivery.filter(|_| !self.cancel.is_cancelled()) else {
            return Ok(());
        };
        if delivery.follows_a_failure {
            self.note_the_gap()?;
        }
        let Some(chunk) = delivery.chunk else {
            self.has_ended = true;
            return Ok(());
        };
        let remaining = &mut self.remaining;
        if let (Some(journal), true) = (&remaining.journal, remaining.sums_records) {
            remaining.read = sum(remaining.read, &chunk, &chunk.records);
            journal.append(&[Note::Read(remaining.read)])?;
        }
        let origin = Arc::clone(&chunk.origin);
        remaining.admit(chunk);
        match self.input_ends.last_mut() {
            Some((name, end)) if *name == origin.name => *end = remaining.rows(),
            _ => self.input_ends.push((origin.name.clone(), self.rows())),
        }
        Ok(())
    }

    /// Notes where the first input failed.
    fn note_the_gap(&mut self) -> Result<()> {
        match &self.remaining.journal {
            Some(journal) if !mem::replace(&mut self.has_a_gap, true) => {
                let ends = Note::InputEnds(mem::take(&mut self.input_ends));
                journal.append(&[ends, Note::Gap(self.rows())])
            }
            _ => Ok(()),
        }
    }
}

impl Feed for StartedFeed {
    type Block = Chunk;
    type Error = anyhow::Error;

    fn next(&mut self, patience: Duration) -> Result<Next<Chunk>> {
        if self.remaining.ready.is_empty() {
            self.read(patience)?;
        }
        Ok(match self.remaining.ready.pop_front() {
            Some(work) => Next::Ready(work),
            None if self.has_ended => Next::End,
            None => Next::Pending,
        })
    }

    fn most_left(&self) -> Option<usize> {
        self.records_left
    }

    fn expected(&self) -> Option<u64> {
        let guess = self.supply.expected_rows()?;
        if self.has_ended {
            return Some(self.rows());
        }
        Some(self.remaining.shard.share_of(guess))
    }
}

impl Remaining {
    fn rows(&self) -> u64 {
        self.shard.share_of(self.read.rows)
    }

    fn admit(&mut self, mut chunk: Chunk) {
        let Shard { index, count } = self.shard;
        self.read.rows = chunk.records.last().map_or(self.read.rows, |last| last.row);
        if count > 1 {
            (chunk.records).retain(|record| (record.row - 1) % count == index);
        }
        let first = self.rows() - chunk.records.len() as u64;
        let mut work = Work::new(chunk, first);
        while !work.range.is_empty() {
            match self.done.front() {
                Some(done) if done.end <= work.first => drop(self.done.pop_front()),
                Some(done) if done.start <= work.first => {
                    work = work.split_off((done.end - work.first) as usize);
                }
                done => {
                    let to_do = done.map_or(usize::MAX, |done| (done.start - work.first) as usize);
                    let rest = work.split_off(to_do);
                    self.ready.push_back(mem::replace(&mut work, rest));
                }
            }
        }
    }
}

/// A sum over records, not bytes, so that it does not depend on how a pipe happens to cut its input.
fn sum(before: InputSum, chunk: &Chunk, records: &[Record]) -> InputSum {
    let sums = records.iter().map(|record| chunk.hash(record));
    InputSum {
        rows: before.rows + records.len() as u64,
        sum: sums.fold(before.sum, u64::wrapping_add),
    }
}
