//! The output of `solve --trace`: a row for each expansion.

use std::{path::Path, sync::Mutex};

use anyhow::{Result, anyhow};

use crate::{
    board::{Board, Shape},
    ops::{Completion, Format, Output, Outputs, Session},
    output::{Column, RowStream, Selection, columns},
    report::figures::counted,
    solver::{Expansion, Tracer},
    system::lock,
};

const MOST_ROWS: u64 = 1_000_000;
/// Of the rows, as text.
const MOST_BYTES: usize = 128 << 20;

pub struct TraceRow<'a> {
    row: u64,
    order: u64,
    expansion: &'a Expansion,
}

columns! {
    pub enum TraceColumn for TraceRow, with puzzle = |_| None;

    /// The row of the input that is being solved
    by_default row: u64 = |it| Some(it.row);
    /// Counts that row's expansions from 1
    by_default order: u64 = |it| Some(it.order);
    /// The board that is expanded
    by_default board: &Board = |it| Some(&it.expansion.board);
    /// The cost of the path to it
    by_default g: f64 = |it| Some(it.expansion.g);
    /// The heuristic's value
    by_default h: f64 = |it| it.expansion.h;
    /// What the search orders or bounds its boards by
    by_default f: f64 = |it| Some(it.expansion.f);
    /// The boards that wait, this one among them
    by_default frontier: u64 = |it| Some(it.expansion.frontier);
    /// The board that it was reached from
    by_default parent: &Board = |it| it.expansion.parent.as_ref();
    /// Counts the search's iterations from 1
    by_default iteration: u32 = |it| Some(it.expansion.iteration);
}

/// It must hear of one board at a time.
pub struct TraceFile(Mutex<Tracing>);

struct Tracing {
    /// Or why nothing more can be written.
    stream: Result<RowStream<TraceColumn>>,
    /// The input's row that is being solved, and its expansions so far.
    row: u64,
    order: u64,
    count: u64,
    bytes: usize,
    is_cut_short: bool,
}

impl TraceFile {
    pub fn open(path: &Path, outputs: &mut Outputs<'_>) -> Result<Self> {
        let output = Output::at(path);
        let out = outputs.open_for_rows(&output, output.format(Format::OF_ROWS)?)?;
        let stream = RowStream::new(
            out,
            Selection::of(&TraceColumn::defaults()),
            Shape::EIGHT_PUZZLE,
        )?;
        Ok(Self(Mutex::new(Tracing {
            stream: Ok(stream),
            row: 0,
            order: 0,
            count: 0,
            bytes: 0,
            is_cut_short: false,
        })))
    }

    /// What follows is the search of this row of the input.
    pub(super) fn begin(&self, row: u64) {
        let mut tracing = lock(&self.0);
        (tracing.row, tracing.order) = (row, 0);
    }

    /// Writes what it holds, so that a stop keeps the traces of finished boards.
    pub(super) fn flush(&self) {
        lock(&self.0).flush();
    }

    pub fn finish(&self, completion: Completion, session: &Session) -> Result<()> {
        let mut tracing = lock(&self.0);
        let stream = std::mem::replace(&mut tracing.stream, Err(anyhow!("the trace has ended")))?;
        completion.finish(stream.out, session)?;
        if tracing.is_cut_short {
            let rows = counted(tracing.count, "row");
            (session.reporter).warn(&format!("the trace stops at its limit, after {rows}"));
        }
        Ok(())
    }
}

impl Tracer for TraceFile {
    fn wants_more(&self) -> bool {
        let tracing = lock(&self.0);
        !tracing.is_cut_short && tracing.stream.is_ok()
    }

    fn expanding(&self, expansion: &Expansion) {
        /// A row's other cells take no more than this, as a rule.
        const OTHER_BYTES: usize = 24;
        let tracing = &mut *lock(&self.0);
        let cells = expansion.board.tiles().len();
        // A tile takes a digit and a separator, and a digit more for each power of ten that it reaches.
        let more_digits = [10, 100, 1000, 10_000].map(|power| cells.saturating_sub(power));
        tracing.bytes += 2 * (2 * cells + more_digits.iter().sum::<usize>()) + OTHER_BYTES;
        tracing.is_cut_short |= tracing.count == MOST_ROWS || tracing.bytes > MOST_BYTES;
        if tracing.is_cut_short {
            return;
        }
        tracing.count += 1;
        tracing.order += 1;
        let Tracing { row, order, .. } = *tracing;
        let row = TraceRow {
            row,
            order,
            expansion,
        };
        if (tracing.stream.as_mut()).is_ok_and(|stream| stream.push(&row, 2 * cells)) {
            tracing.flush();
        }
    }
}

impl Tracing {
    fn flush(&mut self) {
        if let Ok(Err(why)) = self.stream.as_mut().map(RowStream::flush) {
            self.stream = Err(why);
        }
    }
}
