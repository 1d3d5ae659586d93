//! Chunks from the reader, without ever waiting long for one.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};

use crate::input::{Chunk, Findings, Reader};

const THREAD_FAILED: &str = "a thread failed; this is a bug in tilesolve";

pub(super) enum ChunkSupply {
    /// Regular files, which always have more to give.
    Direct(Box<Reader>),
    /// Nothing portable interrupts a read from a silent pipe, so a thread of its own does the
    /// waiting. If the run ends early, that thread ends when the pipe next speaks or closes.
    Relayed(Receiver<Delivery>, JoinHandle<Findings>),
}

pub(super) struct Delivery {
    /// `None` at the end.
    pub chunk: Option<Chunk>,
    /// Whether an input before it has failed.
    pub follows_a_failure: bool,
}

fn read(reader: &mut Reader) -> Delivery {
    Delivery {
        chunk: reader.next_chunk(),
        follows_a_failure: reader.findings.failures > 0,
    }
}

impl ChunkSupply {
    pub fn new(mut reader: Reader, may_block: bool) -> Result<Self> {
        if !may_block {
            return Ok(Self::Direct(Box::new(reader)));
        }
        let (sender, receiver) = mpsc::sync_channel(1);
        let relay = move || {
            loop {
                let delivery = read(&mut reader);
                let is_the_end = delivery.chunk.is_none();
                if sender.send(delivery).is_err() || is_the_end {
                    return reader.findings;
                }
            }
        };
        let reading = thread::Builder::new().spawn(relay);
        let reading = reading.context("cannot start a thread")?;
        Ok(Self::Relayed(receiver, reading))
    }

    /// `None` if nothing comes within `patience`. It must not be called after the end.
    pub fn next(&mut self, patience: Duration) -> Result<Option<Delivery>> {
        match self {
            Self::Direct(reader) => Ok(Some(read(reader))),
            Self::Relayed(receiver, _) => match receiver.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => bail!(THREAD_FAILED),
                received => Ok(received.ok()),
            },
        }
    }

    /// A guess at the number of records in all. A stream allows none.
    pub fn expected_rows(&self) -> Option<u64> {
        match self {
            Self::Direct(reader) => reader.expected_rows(),
            Self::Relayed(..) => None,
        }
    }

    /// For after the end.
    pub fn into_findings(self) -> Result<Findings> {
        match self {
            Self::Direct(reader) => Ok(reader.findings),
            Self::Relayed(_, reading) => reading.join().map_err(|_| anyhow!(THREAD_FAILED)),
        }
    }
}
