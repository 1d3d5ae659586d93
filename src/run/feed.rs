//! The records that this run has to do: those of its shard that no earlier run finished.
//!
//! They are numbered by their *place* in the shard's output, from 0.

use std::{collections::VecDeque, mem, ops::Range, sync::Arc, task::Poll, time::Duration};

use anyhow::Result;

use super::{
    Shard,
    record::{Checkpoint, Journal, Note},
    resume::Recalled,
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
    selection: Selection,
    pub(super) recalled: Recalled,
    /// The run record, if the input is a pipe and so cannot be summed beforehand. It gets a sum of
    /// the records before any of them is solved, by which `--resume` knows the same input again.
    pub(super) witness: Option<Arc<Journal>>,
}

/// The input while the engine draws on it.
pub(super) struct StartedFeed {
    supply: ChunkSupply,
    selection: Selection,
    witness: Option<Arc<Journal>>,
    cancel: CancelToken,
    records_left: Option<usize>,
    has_ended: bool,
}

/// Picks this run's records out of each chunk.
struct Selection {
    shard: Shard,
    /// The places that an earlier run wrote, in rising order.
    done: VecDeque<Range<u64>>,
    read: Checkpoint,
    ready: VecDeque<Work<Chunk>>,
}

impl RecordFeed {
    pub fn new(reader: Reader, shard: Shard) -> Self {
        let selection = Selection {
            shard,
            done: VecDeque::new(),
            read: Checkpoint::default(),
            ready: VecDeque::new(),
        };
        Self {
            reader,
            selection,
            recalled: Recalled::new(),
            witness: None,
        }
    }

    /// Leaves out places that an earlier run wrote.
    pub(super) fn skip(&mut self, mut done: Vec<Range<u64>>) {
        done.sort_by_key(|places| places.start);
        self.selection.done = done.into();
    }

    /// Reads as far as an earlier run did, and says whether the records were the same.
    pub(super) fn agrees_with(&mut self, earlier: Checkpoint, was_the_end: bool) -> bool {
        let selection = &mut self.selection;
        let mut reached = selection.read;
        while selection.read.rows < earlier.rows
            && let Some(chunk) = self.reader.next_chunk()
        {
            let known = (chunk.records).partition_point(|record| record.row <= earlier.rows);
            let (before, after) = chunk.records.split_at(known);
            reached = sum(selection.read, &chunk, before);
            selection.read = sum(reached, &chunk, after);
            selection.admit(chunk);
        }
        let mut has_more = || selection.read != earlier || self.reader.peek().is_some();
        reached == earlier && !(was_the_end && has_more())
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        self.selection.read
    }

    pub(super) fn take_recalled(&mut self) -> Recalled {
        mem::take(&mut self.recalled)
    }

    pub(super) fn start(self, cancel: &CancelToken) -> Result<StartedFeed> {
        let unread = self.reader.records_left();
        let has_a_stream = self.reader.expected_rows().is_none();
        Ok(StartedFeed {
            records_left: unread.filter(|_| self.selection.ready.is_empty()),
            supply: ChunkSupply::new(self.reader, has_a_stream && unread.is_none())?,
            selection: self.selection,
            witness: self.witness,
            cancel: cancel.clone(),
            has_ended: false,
        })
    }
}

impl StartedFeed {
    /// The rows of this shard among those read so far.
    pub fn rows(&self) -> u64 {
        self.selection.rows()
    }

    pub fn into_findings(self) -> Findings {
        self.supply.into_findings()
    }

    fn read(&mut self, patience: Duration) -> Result<()> {
        match self.supply.next(patience)? {
            Poll::Pending => {}
            // What stops this run may also have ended the writer of its pipe, in mid-record.
            Poll::Ready(_) if self.cancel.is_cancelled() => {}
            Poll::Ready(None) => self.has_ended = true,
            Poll::Ready(Some(chunk)) => {
                if let Some(journal) = &self.witness {
                    self.selection.read = sum(self.selection.read, &chunk, &chunk.records);
                    journal.append(&Note::Read(self.selection.read))?;
                }
                self.selection.admit(chunk);
            }
        }
        Ok(())
    }
}

impl Feed for StartedFeed {
    type Block = Chunk;
    type Error = anyhow::Error;

    fn next(&mut self, patience: Duration) -> Result<Next<Chunk>> {
        if self.selection.ready.is_empty() {
            self.read(patience)?;
        }
        Ok(match self.selection.ready.pop_front() {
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
        Some(self.selection.shard.share_of(guess))
    }
}

impl Selection {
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
fn sum(before: Checkpoint, chunk: &Chunk, records: &[Record]) -> Checkpoint {
    let of = |record: &Record| chunk.hash(record);
    Checkpoint {
        rows: before.rows + records.len() as u64,
        sum: records.iter().map(of).fold(before.sum, u64::wrapping_add),
    }
}
