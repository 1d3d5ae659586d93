//! Streams every input as chunks of numbered records.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::{
    arguments,
    chunk::{Chunk, Content, Input},
    columns::{InputColumn, InputColumns, columns_of},
    context::InputContext,
    cursor::Record,
    fields::Fields,
    findings::Findings,
    format::lines,
    limits::{MOST_LATE_COLUMNS, MOST_PARTS},
    open::Listed,
    options::ReadOptions,
    pairs,
    parser::Parser,
    source::Source,
};
use crate::{board::Shape, cancel::CancelToken, reporter::Reporter};

pub struct Reader {
    options: ReadOptions,
    waiting: VecDeque<Listed>,
    current: Option<(Listed, Box<dyn Input>)>,
    peeked: Option<Chunk>,
    rows: u64,
    bytes_read: Arc<AtomicU64>,
    /// The size of the inputs that have been opened, and of all.
    bytes_opened: u64,
    total_bytes: Option<u64>,
    /// The columns of the inputs up to the first with a record, and of all once they are asked for.
    columns: InputColumns,
    has_all_columns: bool,
    /// It hears at once of each failed input, and of each new layout that is more than plain lines.
    reporter: Arc<dyn Reporter>,
    cancel: CancelToken,
    pub findings: Findings,
}

/// An input's columns, if it can be read twice. Its faults are left for the real reading.
fn look_ahead(
    listed: &mut Listed,
    options: &ReadOptions,
    cancel: &CancelToken,
) -> Vec<InputColumn> {
    let is_readable = listed.source.regular_file().is_some() || listed.source.rows().is_some();
    let opens = is_readable && !cancel.is_cancelled();
    let Some(Ok(mut input)) = opens.then(|| listed.open(options, Arc::default())) else {
        return Vec::new();
    };
    let layout = &Arc::clone(input.origin()).layout;
    let mut columns = columns_of(layout).1;
    // The names of the late columns, and of the late parts.
    let mut seen: [FxHashSet<String>; 2] = Default::default();
    let most = [MOST_LATE_COLUMNS, MOST_PARTS];
    let mut fields = Fields::cut_to(0);
    while layout.syntax.may_have_late_fields()
        && !cancel.is_cancelled()
        && let Ok(Some(chunk)) = input.next_chunk()
        && let Content::Text(text) = &chunk.content
    {
        for record in &chunk.records {
            let _ = layout.split(pairs::halves(record.of(text)).0, &mut fields);
            for (name, is_part) in layout.late_columns(&fields) {
                let kind = usize::from(is_part);
                if seen[kind].len() < most[kind] && seen[kind].insert(name.into()) {
                    columns.push(InputColumn::untyped(name.into(), is_part));
                }
            }
        }
    }
    columns
}

impl Reader {
    pub fn new(
        sources: Vec<Source>,
        options: ReadOptions,
        reporter: Arc<dyn Reporter>,
        cancel: CancelToken,
    ) -> Self {
        Self {
            options,
            total_bytes: sources.iter().map(Source::bytes).sum(),
            waiting: sources.into_iter().map(Listed::new).collect(),
            current: None,
            peeked: None,
            rows: 0,
            bytes_read: Arc::default(),
            bytes_opened: 0,
            columns: InputColumns::default(),
            has_all_columns: false,
            reporter,
            cancel,
            findings: Findings::default(),
        }
    }

    /// A guess at the number of rows in all, from the share of the bytes that has been read. It is
    /// exact for tables in memory.
    pub fn expected_rows(&self) -> Option<u64> {
        let (rows, read) = match self.left_in_current() {
            Some(left) => (self.rows + left, self.bytes_opened),
            None => (self.rows, self.bytes_read.load(Relaxed)),
        };
        let scale = (self.total_bytes? as f64 / read.max(1) as f64).max(1.0);
        let in_memory: u64 = self.waiting.iter().map_while(|it| it.source.rows()).sum();
        Some((rows as f64 * scale) as u64 + in_memory)
    }

    /// How many records are left, if that is known.
    pub fn records_left(&self) -> Option<usize> {
        let peeked = self.peeked.as_ref().map_or(0, |chunk| chunk.records.len());
        let waiting: Option<u64> = self.waiting.iter().map(|it| it.source.rows()).sum();
        Some(peeked + (self.left_in_current()? + waiting?) as usize)
    }

    fn left_in_current(&self) -> Option<u64> {
        (self.current.as_ref()).map_or(Some(0), |(_, input)| input.records_left())
    }

    /// The next chunk, which stays next.
    pub fn peek(&mut self) -> Option<&Chunk> {
        self.peeked = self.next_chunk();
        self.peeked.as_ref()
    }

    /// The columns of all inputs. Call it before the first chunk is taken.
    ///
    /// This opens every regular file, and reads to its end any whose records name their own fields.
    /// Of a pipe it knows only the first records, and only if no record comes before them.
    pub fn columns(&mut self) -> InputColumns {
        self.peek();
        if !std::mem::replace(&mut self.has_all_columns, true) {
            let current = self.current.iter_mut().filter_map(|(listed, input)| {
                (input.origin().layout.syntax.may_have_late_fields()).then_some(listed)
            });
            for listed in current.chain(&mut self.waiting) {
                let columns = look_ahead(listed, &self.options, &self.cancel);
                self.columns.add(columns);
            }
            // A pipe that is still to come may give any column another type.
            if self.waiting.iter().any(|it| it.source.bytes().is_none()) {
                self.columns.0.iter_mut().for_each(|it| it.field = None);
            }
        }
        self.columns.clone()
    }

    /// The shape of the first valid board, if one is in the next chunk.
    pub fn first_shape(&mut self) -> Option<Shape> {
        let chunk = self.peek()?;
        let mut parser = Parser::of_boards();
        let shape = |record: &Record| {
            let item = chunk.parse(record, &mut parser);
            item.fault.is_none().then(|| item.board.shape())
        };
        chunk.records.iter().find_map(shape)
    }

    /// Blocks until there is at least one more record.
    pub fn next_chunk(&mut self) -> Option<Chunk> {
        if self.peeked.is_some() {
            return self.peeked.take();
        }
        loop {
            let next = match self.current.take() {
                Some((listed, input)) => self.read_on(listed, input),
                None => self.waiting.pop_front().map(|listed| self.begin(listed))?,
            };
            match next {
                Ok(Some(mut chunk)) => {
                    for record in &mut chunk.records {
                        self.rows += 1;
                        record.row = self.rows;
                    }
                    return Some(chunk);
                }
                Ok(None) => {}
                Err(error) => {
                    self.findings.failures += 1;
                    self.reporter.input_failed(&error);
                }
            }
        }
    }

    fn read_on(&mut self, listed: Listed, mut input: Box<dyn Input>) -> Result<Option<Chunk>> {
        let next = input.next_chunk();
        // The check follows the reading, so that it vouches for all that has been read.
        let next = listed.source.check_unchanged().and(next);
        let next = next.with_context(|| listed.source.name());
        if let Ok(Some(_)) = next {
            self.current = Some((listed, input));
        } else {
            self.findings.add(input.origin(), input.remarks());
        }
        next
    }

    fn begin(&mut self, mut listed: Listed) -> Result<Option<Chunk>> {
        let (source, name) = (&listed.source, listed.source.name());
        if let Source::Arguments(boards) = source {
            let context = Arc::new(InputContext::of(source, &self.options));
            let chunk = arguments::chunk(boards, &context).context(name)?;
            self.findings.add(&chunk.origin, Default::default());
            self.columns.add(columns_of(&chunk.origin.layout).1);
            return Ok(Some(chunk));
        }
        // A binary format does not read its file from start to end, so the count starts afresh.
        self.bytes_read.store(self.bytes_opened, Relaxed);
        self.bytes_opened += source.bytes().unwrap_or(0);
        let input = listed.open(&self.options, Arc::clone(&self.bytes_read));
        let input = input.with_context(|| name.clone())?;
        let layout = &input.origin().layout;
        if listed.source.rows().is_none() {
            let description = layout.describe();
            // Plain lines leave nothing to guess, and nor does a column that is called `board`.
            let is_guessed = description != lines::DESCRIPTION && !layout.names_its_parts();
            if self.findings.count_layout(&description, &name) && is_guessed {
                self.reporter.note(&format!("{name}: {description}"));
            }
        }
        if self.rows == 0 {
            self.columns.add(columns_of(layout).1);
        }
        self.current = Some((listed, input));
        Ok(None)
    }
}
