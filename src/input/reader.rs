//! Streams every input as chunks of numbered records.

use std::{
    collections::VecDeque,
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{
    arguments,
    bytes::Bytes,
    chunk::{Chunk, Content},
    columns::{InputColumn, InputColumns, columns_of},
    cursor::Record,
    detect::Reading,
    fields::Fields,
    findings::{Findings, Listener},
    format::lines,
    layout::Origin,
    limits::{MOST_LATE_COLUMNS, MOST_PARTS},
    open::{Input, Unopened},
    options::ReadOptions,
    pairs,
    parser::Parser,
    source::{CHANGED, Source},
};
use crate::board::Shape;

pub struct Reader {
    options: ReadOptions,
    waiting: VecDeque<Listed>,
    current: Option<(Listed, Input)>,
    peeked: Option<Chunk>,
    rows: u64,
    bytes_read: Arc<AtomicU64>,
    /// The size of the inputs that have been opened, and of all.
    bytes_opened: u64,
    total_bytes: Option<u64>,
    /// The columns of the inputs up to the first with a record, and of all once they are asked for.
    columns: InputColumns,
    has_all_columns: bool,
    listener: Box<dyn Listener>,
    pub findings: Findings,
}

/// An input, and how its text is read if that has been detected already.
struct Listed {
    source: Source,
    reading: Option<Box<Reading>>,
}

/// Counts the bytes that are read, and fails if a file ends before the length that it was listed with.
struct Counted {
    bytes: Bytes,
    missing: u64,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.missing > 0 {
            return Err(io::Error::other(CHANGED));
        }
        self.missing = self.missing.saturating_sub(count as u64);
        self.count.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Listed {
    fn open(&mut self, options: &ReadOptions, count: Arc<AtomicU64>) -> Result<Input> {
        let source = &self.source;
        if let Source::Table(table) = source {
            return Input::in_memory(source.name(), table, options);
        }
        let counted = Counted {
            bytes: source.open()?,
            missing: source.bytes().unwrap_or(0),
            count,
        };
        let unopened = Unopened {
            name: source.name(),
            bytes: Box::new(counted),
            path: source.regular_file(),
            is_stream: source.bytes().is_none(),
            reading: &mut self.reading,
        };
        let input = Input::open(unopened, options);
        source.check_unchanged().and(input)
    }

    /// The input's columns, if it can be read twice. Its faults are left for the real reading.
    fn look_ahead(&mut self, options: &ReadOptions, listener: &dyn Listener) -> Vec<InputColumn> {
        let is_readable = self.source.regular_file().is_some() || self.table_rows().is_some();
        let opens = is_readable && !listener.is_cancelled();
        let Some(Ok(mut input)) = opens.then(|| self.open(options, Arc::default())) else {
            return Vec::new();
        };
        let layout = &Arc::clone(input.origin()).layout;
        let mut columns = own_columns(input.origin());
        // The names of the late columns, and of the late parts.
        let mut seen: [FxHashSet<String>; 2] = Default::default();
        let mut fields = Fields::cut_to(0);
        while layout.syntax.may_have_late_fields()
            && !listener.is_cancelled()
            && let Ok(Some(chunk)) = input.next_chunk()
            && let Content::Text(text) = &chunk.content
        {
            for record in &chunk.records {
                let _ = layout.split(pairs::halves(record.of(text)).0, &mut fields);
                for (name, is_part) in layout.late_columns(&fields) {
                    let most = if is_part {
                        MOST_PARTS
                    } else {
                        MOST_LATE_COLUMNS
                    };
                    let seen = &mut seen[usize::from(is_part)];
                    if seen.len() < most && seen.insert(name.into()) {
                        let name = name.into();
                        columns.push(InputColumn {
                            name,
                            field: None,
                            is_part,
                            number: None,
                        });
                    }
                }
            }
        }
        columns
    }

    fn table_rows(&self) -> Option<u64> {
        match &self.source {
            Source::Table(table) => Some(table.num_rows() as u64),
            _ => None,
        }
    }
}

fn own_columns(origin: &Origin) -> Vec<InputColumn> {
    let columns = columns_of(&origin.layout).into_iter();
    columns.map(|(_, column)| column).collect()
}

impl Reader {
    pub fn new(sources: Vec<Source>, options: ReadOptions, listener: Box<dyn Listener>) -> Self {
        let listed = |source| Listed {
            source,
            reading: None,
        };
        Self {
            options,
            total_bytes: sources.iter().map(Source::bytes).sum(),
            waiting: sources.into_iter().map(listed).collect(),
            current: None,
            peeked: None,
            rows: 0,
            bytes_read: Arc::default(),
            bytes_opened: 0,
            columns: InputColumns::default(),
            has_all_columns: false,
            listener,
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
        let in_memory: u64 = self.waiting.iter().map_while(Listed::table_rows).sum();
        Some((rows as f64 * scale) as u64 + in_memory)
    }

    /// How many records are left, if that is known.
    pub fn records_left(&self) -> Option<usize> {
        let peeked = self.peeked.as_ref().map_or(0, |chunk| chunk.records.len());
        let waiting: Option<u64> = self.waiting.iter().map(Listed::table_rows).sum();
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
            let is_open_ended = |input: &Input| input.origin().layout.syntax.may_have_late_fields();
            let current = self
                .current
                .as_mut()
                .filter(|(_, input)| is_open_ended(input));
            for listed in current
                .map(|(listed, _)| listed)
                .into_iter()
                .chain(&mut self.waiting)
            {
                self.columns
                    .add(listed.look_ahead(&self.options, &*self.listener));
            }
            // A pipe that is still to come may give any column another type.
            if self
                .waiting
                .iter()
                .any(|listed| listed.source.bytes().is_none())
            {
                self.columns
                    .0
                    .iter_mut()
                    .for_each(|column| column.field = None);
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
                None => {
                    let listed = self.waiting.pop_front()?;
                    let name = listed.source.name();
                    self.begin(listed).map_err(|why| why.context(name))
                }
            };
            match next {
                Ok(Some(mut chunk)) => {
                    let rows = self.rows + 1..;
                    (chunk.records.iter_mut().zip(rows)).for_each(|(record, row)| record.row = row);
                    self.rows += chunk.records.len() as u64;
                    return Some(chunk);
                }
                Ok(None) => {}
                Err(error) => {
                    self.findings.failures += 1;
                    self.listener.fail(&error);
                }
            }
        }
    }

    fn read_on(&mut self, listed: Listed, mut input: Input) -> Result<Option<Chunk>> {
        let next = input.next_chunk();
        // The check follows the reading, so that it vouches for all that has been read.
        let next = listed.source.check_unchanged().and(next);
        let next = next.map_err(|why| why.context(listed.source.name()));
        if let Ok(Some(_)) = next {
            self.current = Some((listed, input));
        } else {
            input.close(&mut self.findings);
        }
        next
    }

    fn begin(&mut self, mut listed: Listed) -> Result<Option<Chunk>> {
        let source = &listed.source;
        if let Source::Arguments(boards) = source {
            let chunk = arguments::chunk(source.name(), boards, &self.options)?;
            self.findings.add_spelling(&chunk.origin);
            self.columns.add(own_columns(&chunk.origin));
            return Ok(Some(chunk));
        }
        // A binary format does not read its file from start to end, so the count starts afresh.
        self.bytes_read.store(self.bytes_opened, Relaxed);
        self.bytes_opened += source.bytes().unwrap_or(0);
        let input = listed.open(&self.options, Arc::clone(&self.bytes_read))?;
        let (origin, description) = (input.origin(), &input.description);
        let is_new =
            listed.table_rows().is_none() && self.findings.count_layout(description, &origin.name);
        // Plain lines leave nothing to guess, and nor does a column that is called `board`.
        if is_new && description != lines::DESCRIPTION && !origin.layout.names_its_parts() {
            self.listener.announce(&origin.name, description);
        }
        if self.rows == 0 {
            self.columns.add(own_columns(origin));
        }
        self.current = Some((listed, input));
        Ok(None)
    }
}
