//! The file of `solve --trace`: a CSV row for each expansion.

use std::{io::Write, sync::Mutex};

use anyhow::Result;

use crate::{
    output::Destination,
    solver::{Expansion, Tracer},
    system::lock,
};

const HEADER: &str = "row,order,board,g,h,f,frontier\n";

/// It must hear of one board at a time.
pub struct TraceFile(Mutex<Tracing>);

struct Tracing {
    out: Destination,
    text: Vec<u8>,
    /// The input's row that is being solved, and its expansions so far.
    row: u64,
    order: u64,
    rows: u64,
    bytes: usize,
    is_cut_short: bool,
    /// After a failed write, nothing may follow the torn row.
    failure: Option<anyhow::Error>,
}

impl TraceFile {
    pub const MOST_ROWS: u64 = 1_000_000;
    pub const MOST_BYTES: usize = 64 << 20;

    pub fn new(out: Destination) -> Self {
        Self(Mutex::new(Tracing {
            out,
            text: HEADER.into(),
            row: 0,
            order: 0,
            rows: 0,
            bytes: HEADER.len(),
            is_cut_short: false,
            failure: None,
        }))
    }

    /// What follows is the search of this row of the input.
    pub(super) fn begin(&self, row: u64) {
        let mut tracing = lock(&self.0);
        tracing.row = row;
        tracing.order = 0;
    }

    /// Writes what it holds, so that a stop keeps the traces of finished boards.
    pub(super) fn flush(&self) {
        lock(&self.0).flush();
    }

    /// Returns how many rows it has, if it met its limit.
    pub fn finish(&self) -> Result<Option<u64>> {
        let mut tracing = lock(&self.0);
        tracing.flush();
        tracing.failure.take().map_or(Ok(()), Err)?;
        tracing.out.finish()?;
        Ok(tracing.is_cut_short.then_some(tracing.rows))
    }
}

impl Tracer for TraceFile {
    fn wants_more(&self) -> bool {
        let tracing = lock(&self.0);
        !tracing.is_cut_short && tracing.failure.is_none()
    }

    fn expanding(&self, expansion: &Expansion) {
        let tracing = &mut *lock(&self.0);
        let Expansion {
            board,
            g,
            h,
            f,
            frontier,
        } = expansion;
        let h = h.map(|h| h.to_string()).unwrap_or_default();
        tracing.order += 1;
        let start = tracing.text.len();
        // Writing to memory cannot fail, and no cell needs quotes.
        let _ = write!(tracing.text, "{},{},", tracing.row, tracing.order);
        board.write(&mut tracing.text);
        let _ = writeln!(tracing.text, ",{g},{h},{f},{frontier}");
        tracing.bytes += tracing.text.len() - start;
        if tracing.rows == Self::MOST_ROWS || tracing.bytes > Self::MOST_BYTES {
            tracing.text.truncate(start);
            tracing.is_cut_short = true;
            return;
        }
        tracing.rows += 1;
        if tracing.text.len() >= Destination::WORTH_WRITING {
            tracing.flush();
        }
    }
}

impl Tracing {
    fn flush(&mut self) {
        if self.failure.is_none() && !self.text.is_empty() {
            self.failure = self.out.write(&self.text).err();
        }
        self.text.clear();
    }
}
