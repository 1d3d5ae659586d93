//! The records that this run has to do: those of its shard that no earlier run finished.
//!
//! They are numbered by their *place* in the shard's output, from 0.

use std::{collections::VecDeque, fmt, ops::Range, str::FromStr, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    record::{Checkpoint, Journal, Note},
    resume::Recalled,
};
use crate::{
    cli::signals,
    read::{Chunk, Reader, Record},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// How many of the first `rows` rows are this shard's.
    pub fn share_of(self, rows: u64) -> u64 {
        rows.saturating_sub(self.index).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = parts
            .map(|(index, count)| Self { index, count })
            .filter(|shard| shard.index < shard.count);
        shard.ok_or("write I/N, with I from 0 to N - 1, such as 0/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Records with consecutive places.
#[derive(Clone)]
pub(super) struct Work {
    pub chunk: Arc<Chunk>,
    range: Range<usize>,
    pub first: u64,
}

impl Work {
    #[inline]
    pub fn records(&self) -> &[Record] {
        &self.chunk.records[self.range.clone()]
    }

    /// Keeps at most `count` records, and returns the rest.
    pub fn split_off(&mut self, count: usize) -> Self {
        let count = count.min(self.range.len());
        let rest = self.range.start + count..self.range.end;
        self.range.end = rest.start;
        Self {
            chunk: Arc::clone(&self.chunk),
            range: rest,
            first: self.first + count as u64,
        }
    }
}

pub struct Feed {
    pub reader: Reader,
    pub shard: Shard,
    /// Whether a person types the input on the terminal that the bar would use.
    pub is_typed: bool,
    /// The places that an earlier run wrote, in rising order.
    pub(super) done: VecDeque<Range<u64>>,
    pub(super) recalled: Recalled,
    /// Set for input that cannot be summed beforehand. It is told what has been read before any of it is solved.
    pub(super) witness: Option<Arc<Journal>>,
    read: Checkpoint,
    ready: VecDeque<Work>,
}

impl Feed {
    pub fn new(reader: Reader, is_typed: bool) -> Self {
        let (done, recalled, read, ready) = Default::default();
        Self {
            reader,
            shard: Shard::WHOLE,
            is_typed,
            done,
            recalled,
            witness: None,
            read,
            ready,
        }
    }

    /// The rows of this shard among those read so far.
    pub(super) fn rows(&self) -> u64 {
        self.shard.share_of(self.read.rows)
    }

    pub(super) fn records_left(&self) -> Option<usize> {
        self.reader.records_left().filter(|_| self.ready.is_empty())
    }

    pub(super) fn expected_rows(&self) -> Option<u64> {
        self.reader
            .expected_rows()
            .map(|rows| self.shard.share_of(rows))
    }

    pub(super) fn next(&mut self) -> Result<Option<Work>> {
        while self.ready.is_empty()
            && let Some(chunk) = self.reader.next_chunk()
        {
            signals::yield_to_a_stop();
            if let Some(journal) = &self.witness {
                self.read = sum(self.read, &chunk, &chunk.records);
                journal.append(&Note::Read(self.read))?;
            }
            self.admit(chunk);
        }
        Ok(self.ready.pop_front())
    }

    /// Reads as far as an earlier run did, and says whether the records were the same.
    pub(super) fn agrees_with(&mut self, earlier: Checkpoint, was_the_end: bool) -> bool {
        let mut reached = self.read;
        while self.read.rows < earlier.rows
            && let Some(chunk) = self.reader.next_chunk()
        {
            let (before, after) = chunk.records.split_at(
                chunk
                    .records
                    .partition_point(|record| record.row <= earlier.rows),
            );
            reached = sum(self.read, &chunk, before);
            self.read = sum(reached, &chunk, after);
            self.admit(chunk);
        }
        reached == earlier
            && !(was_the_end && (self.read != earlier || self.reader.peek().is_some()))
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        self.read
    }

    fn admit(&mut self, mut chunk: Chunk) {
        let Shard { index, count } = self.shard;
        self.read.rows = chunk.records.last().map_or(self.read.rows, |last| last.row);
        if count > 1 {
            chunk
                .records
                .retain(|record| (record.row - 1) % count == index);
        }
        let first = self.rows() - chunk.records.len() as u64;
        let mut work = Work {
            range: 0..chunk.records.len(),
            chunk: Arc::new(chunk),
            first,
        };
        while !work.range.is_empty() {
            let rest = match self.done.front() {
                Some(done) if done.end <= work.first => {
                    self.done.pop_front();
                    continue;
                }
                Some(done) if done.start <= work.first => {
                    work.split_off((done.end - work.first) as usize)
                }
                done => {
                    let rest = work.split_off(
                        done.map_or(usize::MAX, |done| (done.start - work.first) as usize),
                    );
                    self.ready.push_back(work);
                    rest
                }
            };
            work = rest;
        }
    }
}

/// A sum over records, not bytes, so that it does not depend on how a pipe happens to cut its input.
fn sum(before: Checkpoint, chunk: &Chunk, records: &[Record]) -> Checkpoint {
    let of = |record: &Record| {
        xxh3_64_with_seed(
            record.of(&chunk.text),
            record.row.rotate_left(32) ^ record.line,
        )
    };
    Checkpoint {
        rows: before.rows + records.len() as u64,
        sum: records.iter().map(of).fold(before.sum, u64::wrapping_add),
    }
}
