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

use super::{
    arguments,
    bytes::Bytes,
    cursor::Record,
    findings::{Findings, Listener},
    format::lines,
    input::{Chunk, Input, Unopened, blank_note},
    layout::Origin,
    options::ReadOptions,
    parser::Parser,
    source::Source,
};
use crate::board::Shape;

pub struct Reader {
    options: ReadOptions,
    sources: VecDeque<Source>,
    current: Option<Input>,
    peeked: Option<Chunk>,
    rows: u64,
    bytes_read: Arc<AtomicU64>,
    total_bytes: Option<u64>,
    listener: Box<dyn Listener>,
    pub findings: Findings,
    /// The first input that has a layout, even if it has no records.
    first_origin: Option<Arc<Origin>>,
}

struct Counted(Bytes, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Reader {
    pub fn new(sources: Vec<Source>, options: ReadOptions, listener: Box<dyn Listener>) -> Self {
        Self {
            options,
            total_bytes: sources.iter().map(Source::bytes).sum(),
            sources: sources.into(),
            current: None,
            peeked: None,
            rows: 0,
            bytes_read: Arc::default(),
            listener,
            findings: Findings::default(),
            first_origin: None,
        }
    }

    /// A guess at the number of rows in all, from the share of the bytes that has been read.
    pub fn expected_rows(&self) -> Option<u64> {
        let (total, read) = (self.total_bytes?, self.bytes_read.load(Relaxed));
        Some((self.rows as f64 * (total as f64 / read.max(1) as f64).max(1.0)) as u64)
    }

    /// How many records are left, if they have all been read.
    pub fn records_left(&self) -> Option<usize> {
        let left = self.peeked.as_ref().map_or(0, |chunk| chunk.records.len());
        let is_spent = self.current.as_ref().is_none_or(Input::is_spent);
        (self.sources.is_empty() && is_spent).then_some(left)
    }

    /// The next chunk, which stays next.
    pub fn peek(&mut self) -> Option<&Chunk> {
        self.peeked = self.next_chunk();
        self.peeked.as_ref()
    }

    /// The input that fixes the columns: the first with a record, else the first of all.
    pub fn first_origin(&mut self) -> Option<Arc<Origin>> {
        let next = self.peek().map(|chunk| Arc::clone(&chunk.origin));
        next.or_else(|| self.first_origin.clone())
    }

    /// The columns of the inputs. Call it before the first chunk is taken.
    pub fn columns(&mut self) -> super::InputColumns {
        let origin = self.first_origin();
        origin
            .as_deref()
            .map(super::InputColumns::of)
            .unwrap_or_default()
    }

    /// The shape of the first valid board, if one is in the next chunk.
    pub fn first_shape(&mut self) -> Option<Shape> {
        let chunk = self.peek()?;
        let mut parser = Parser::of_boards();
        let shape = |record: &Record| {
            let item = parser.parse(record.of(&chunk.text), &chunk.origin.layout);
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
                Some(input) => self.read_on(input),
                None => {
                    let source = self.sources.pop_front()?;
                    self.begin(&source)
                        .map_err(|why| why.context(source.name()))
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

    fn read_on(&mut self, mut input: Input) -> Result<Option<Chunk>> {
        let next = input.next_chunk();
        let next = next.map_err(|why| why.context(input.origin.name.clone()));
        if let Ok(Some(_)) = next {
            self.current = Some(input);
        } else {
            input.close(&mut self.findings);
        }
        next
    }

    fn begin(&mut self, source: &Source) -> Result<Option<Chunk>> {
        if let Source::Arguments(boards) = source {
            let chunk = arguments::chunk(source.name(), boards, &self.options);
            self.findings.notes.extend(blank_note(&chunk.origin));
            return Ok(Some(chunk));
        }
        if let Source::Given(given) = source {
            let origin = Arc::new(Origin::new(source.name(), given.layout(&self.options)?));
            let origin = self.first_origin.get_or_insert(origin);
            let (chunk, has_more) = given.next_chunk(origin).unzip();
            if has_more == Some(true) {
                self.sources.push_front(source.clone());
            }
            return Ok(chunk);
        }
        let unopened = Unopened {
            name: source.name(),
            bytes: Box::new(Counted(source.open()?, Arc::clone(&self.bytes_read))),
            path: source.regular_file(),
            is_stream: source.bytes().is_none(),
        };
        let input = Input::open(unopened, &self.options)?;
        let is_new = self
            .findings
            .count_layout(&input.description, &input.origin.name);
        // Plain lines leave nothing to guess, and `solve | head` should be silent.
        if is_new && input.description != lines::DESCRIPTION {
            self.listener
                .announce(&input.origin.name, &input.description);
        }
        self.first_origin
            .get_or_insert_with(|| Arc::clone(&input.origin));
        self.current = Some(input);
        Ok(None)
    }
}
