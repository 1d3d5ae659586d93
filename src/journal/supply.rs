//! Chunks from the reader, without ever waiting long for one.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    task::Poll,
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};

use crate::input::{Chunk, Findings, Reader};

pub(super) enum ChunkSupply {
    /// Regular files, which always have more to give.
    Direct(Box<Reader>),
    /// Nothing portable interrupts a read from a silent pipe, so a thread of its own does the
    /// waiting. If the run ends early, that thread ends when the pipe next speaks or closes.
    Relayed {
        chunks: Receiver<(Chunk, bool)>,
        reading: Option<JoinHandle<Findings>>,
        findings: Findings,
    },
}

fn read(reader: &mut Reader) -> Option<(Chunk, bool)> {
    Some((reader.next_chunk()?, reader.findings.failures > 0))
}

impl ChunkSupply {
    pub fn new(mut reader: Reader, may_block: bool) -> Result<Self> {
        if !may_block {
            return Ok(Self::Direct(Box::new(reader)));
        }
        let (sender, chunks) = mpsc::sync_channel(1);
        let relay = move || {
            while let Some(chunk) = read(&mut reader)
                && sender.send(chunk).is_ok()
            {}
            reader.findings
        };
        let reading = thread::Builder::new().spawn(relay);
        Ok(Self::Relayed {
            chunks,
            reading: Some(reading.context("cannot start a thread")?),
            findings: Findings::default(),
        })
    }

    /// The next chunk, and whether an input before it failed.
    pub fn next(&mut self, patience: Duration) -> Result<Poll<Option<(Chunk, bool)>>> {
        match self {
            Self::Direct(reader) => Ok(Poll::Ready(read(reader))),
            Self::Relayed {
                chunks,
                reading,
                findings,
            } => match chunks.recv_timeout(patience) {
                Ok(chunk) => Ok(Poll::Ready(Some(chunk))),
                Err(RecvTimeoutError::Timeout) => Ok(Poll::Pending),
                Err(RecvTimeoutError::Disconnected) => {
                    if let Some(reading) = reading.take() {
                        let bug = |_| anyhow!("a thread failed; this is a bug in tilesolve");
                        *findings = reading.join().map_err(bug)?;
                    }
                    Ok(Poll::Ready(None))
                }
            },
        }
    }

    /// A guess at the number of records in all. A stream allows none.
    pub fn expected_rows(&self) -> Option<u64> {
        match self {
            Self::Direct(reader) => reader.expected_rows(),
            Self::Relayed { .. } => None,
        }
    }

    /// Whether an input has failed. It is sure once [`Self::next`] has reported the end.
    pub fn has_failed(&self) -> bool {
        match self {
            Self::Direct(reader) => reader.findings.failures > 0,
            Self::Relayed { findings, .. } => findings.failures > 0,
        }
    }

    /// Complete once [`Self::next`] has reported the end.
    pub fn into_findings(self) -> Findings {
        match self {
            Self::Direct(reader) => reader.findings,
            Self::Relayed { findings, .. } => findings,
        }
    }
}
