//! Streams every input as chunks of numbered records.

use std::{
    collections::VecDeque,
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Result, anyhow, bail};

use super::{
    Parser, ReadOptions, Source,
    decode::decode,
    detect::{Lead, Reading, SampleEnd, detect},
    layout::{Cursor, Cut, Layout, MAX_RECORD, Origin, Record, Split},
    text::Text,
};
use crate::board::{Shape, Spelling};

/// How long a stream must be silent to count as paused.
const PAUSE: Duration = Duration::from_millis(100);

pub struct Chunk {
    pub origin: Arc<Origin>,
    pub text: Vec<u8>,
    pub records: Vec<Record>,
}

/// What the summary says about the inputs.
#[derive(Debug, Default)]
pub struct Findings {
    /// Each layout, with the first input that has it and the number that do.
    pub layouts: Vec<(String, String, usize)>,
    pub notes: Vec<String>,
    /// Inputs that could not be read to their end.
    pub failures: usize,
}

type Report = Box<dyn Fn(&anyhow::Error) + Send>;

pub struct Reader {
    options: ReadOptions,
    sources: VecDeque<Source>,
    current: Option<Input>,
    peeked: Option<Chunk>,
    rows: u64,
    bytes_read: Arc<AtomicU64>,
    total_bytes: Option<u64>,
    report: Report,
    pub findings: Findings,
    /// The first input that has a layout, even if it has no records.
    first_origin: Option<Arc<Origin>>,
}

/// The input that is being read.
struct Input {
    origin: Arc<Origin>,
    text: Text,
    cut: Cut,
    line: u64,
    records: usize,
    lead: Option<Lead>,
    /// Kept until the records before it have been handed out.
    fault: Option<String>,
}

struct Counted(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}

impl Reader {
    /// An input that cannot be read goes to `report`, and does not stop the others.
    pub fn new(sources: Vec<Source>, options: ReadOptions, report: Report) -> Self {
        Self {
            options,
            total_bytes: sources.iter().map(Source::bytes).sum(),
            sources: sources.into(),
            current: None,
            peeked: None,
            rows: 0,
            bytes_read: Arc::default(),
            report,
            findings: Findings::default(),
            first_origin: None,
        }
    }

    /// A reader of bytes in memory.
    #[cfg(any(test, fuzzing))]
    pub fn of_bytes(bytes: Vec<u8>, options: ReadOptions) -> Result<Self> {
        let mut reader = Self::new(Vec::new(), options, Box::new(|_| {}));
        reader.current =
            Some(reader.open(Box::new(io::Cursor::new(bytes)), "memory".into(), false)?);
        Ok(reader)
    }

    /// A guess at the number of rows in all, from the share of the bytes that has been read.
    pub fn expected_rows(&self) -> Option<u64> {
        let (total, read) = (self.total_bytes?, self.bytes_read.load(Relaxed));
        Some((self.rows as f64 * (total as f64 / read.max(1) as f64).max(1.0)) as u64)
    }

    /// How many records are left, if they have all been read.
    pub fn records_left(&self) -> Option<usize> {
        let is_spent = |input: &Input| input.text.ended && input.text.bytes.is_empty();
        let left = self.peeked.as_ref().map_or(0, |chunk| chunk.records.len());
        (self.sources.is_empty() && self.current.as_ref().is_none_or(is_spent)).then_some(left)
    }

    /// The next chunk, which stays next.
    pub fn peek(&mut self) -> Option<&Chunk> {
        self.peeked = self.next_chunk();
        self.peeked.as_ref()
    }

    /// The input that fixes the columns: the first with a record, else the first of all.
    pub fn first_origin(&mut self) -> Option<Arc<Origin>> {
        self.peek()
            .map(|chunk| Arc::clone(&chunk.origin))
            .or_else(|| self.first_origin.clone())
    }

    /// The shape of the first valid board, if one is in the next chunk.
    pub fn first_shape(&mut self) -> Option<Shape> {
        let (
            Chunk {
                origin,
                text,
                records,
            },
            mut parser,
        ) = (self.peek()?, Parser::default());
        let shape = |record: &Record| {
            let item = parser.parse(record.of(text), &origin.layout);
            item.fault.is_none().then(|| item.board.shape())
        };
        records.iter().find_map(shape)
    }

    /// Blocks until there is at least one more record.
    pub fn next_chunk(&mut self) -> Option<Chunk> {
        if self.peeked.is_some() {
            return self.peeked.take();
        }
        loop {
            let (name, chunk) = if let Some(mut input) = self.current.take() {
                let (chunk, name) = (input.next_chunk(), input.origin.name.clone());
                self.current = matches!(chunk, Ok(Some(_))).then_some(input);
                (name, chunk)
            } else {
                let source = self.sources.pop_front()?;
                (source.name(), self.begin(&source))
            };
            match chunk {
                Ok(Some(mut chunk)) => {
                    chunk
                        .records
                        .iter_mut()
                        .zip(self.rows + 1..)
                        .for_each(|(record, row)| record.row = row);
                    self.rows += chunk.records.len() as u64;
                    return Some(chunk);
                }
                Ok(None) => {}
                Err(error) => {
                    self.findings.failures += 1;
                    (self.report)(&error.context(name));
                }
            }
        }
    }

    fn begin(&mut self, source: &Source) -> Result<Option<Chunk>> {
        if let Source::Arguments(boards) = source {
            return Ok(Some(self.arguments(source.name(), boards)));
        }
        let bytes = Box::new(Counted(source.open()?, Arc::clone(&self.bytes_read)));
        self.current = Some(self.open(bytes, source.name(), source.bytes().is_none())?);
        Ok(None)
    }

    /// Each `--board` is one record, so there is nothing to detect but the blank.
    fn arguments(&mut self, name: String, boards: &[String]) -> Chunk {
        let (mut text, mut records) = (Vec::new(), Vec::new());
        for (board, line) in boards.iter().zip(1..) {
            let start = text.len() as u32;
            text.extend_from_slice(board.as_bytes());
            records.push(Record {
                row: 0,
                line,
                start,
                end: text.len() as u32,
            });
        }
        let spelling = Spelling {
            shape: self.options.size,
            highest_is_blank: false,
        };
        let mut layout = Layout::plain(Cut::Lines(None), Split::Whole, spelling);
        super::detect::score(&mut layout, &text, &records);
        Chunk {
            origin: self.origin(name, layout),
            text,
            records,
        }
    }

    fn origin(&mut self, name: String, layout: Layout) -> Arc<Origin> {
        if layout.spelling.highest_is_blank {
            self.findings.notes.push(format!(
                "{name}: no board has a blank, so the highest number is read as the blank"
            ));
        }
        let has_plain_name = !name.starts_with('-')
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
        let origin = Arc::new(Origin {
            name,
            layout,
            has_plain_name,
        });
        self.first_origin.get_or_insert_with(|| Arc::clone(&origin));
        origin
    }

    fn open(
        &mut self,
        bytes: Box<dyn Read + Send>,
        name: String,
        is_stream: bool,
    ) -> Result<Input> {
        let mut text = Text::new(decode(bytes)?, is_stream);
        let Reading {
            layout,
            start,
            lead,
            titles,
            ..
        } = read_until_detected(&mut text, &self.options)?;
        let line = 1 + memchr::memchr_iter(b'\n', &text.bytes[..start]).count() as u64;
        text.bytes.drain(..start);

        let description = layout.describe();
        match self
            .findings
            .layouts
            .iter_mut()
            .find(|(known, ..)| *known == description)
        {
            Some((.., count)) => *count += 1,
            None => self.findings.layouts.push((description, name.clone(), 1)),
        }
        self.findings.notes.extend(
            titles
                .into_iter()
                .map(|title| format!("{name}: skipped {title}")),
        );
        let cut = layout.cut.clone();
        Ok(Input {
            origin: self.origin(name, layout),
            text,
            cut,
            line,
            records: 0,
            lead,
            fault: None,
        })
    }
}

/// Shows detection more and more of the text, until it is sure.
fn read_until_detected(text: &mut Text, options: &ReadOptions) -> Result<Reading> {
    let mut wanted = 16 << 10;
    loop {
        let flows = text.fill_to(wanted + 1, PAUSE)?;
        let sample = &text.bytes[..text.bytes.len().min(wanted)];
        // Only a few very long lines call for the largest sample.
        let is_largest = wanted >= MAX_RECORD
            || wanted >= 1 << 20 && memchr::memchr_iter(b'\n', sample).nth(8).is_some();
        let sample_end = match flows {
            false => SampleEnd::Pause,
            true if sample.len() == text.bytes.len() => SampleEnd::End,
            true if is_largest => SampleEnd::Largest,
            true => SampleEnd::More,
        };
        match detect(sample, sample_end, options).map_err(|why| anyhow!(why))? {
            Some(reading) => return Ok(reading),
            None if flows => wanted = MAX_RECORD.min(8 * wanted),
            None => text.fill()?,
        }
    }
}

impl Input {
    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            if let Some(why) = self.fault.take() {
                bail!("line {}: {why}", self.line);
            }
            let mut cursor = Cursor::new(&self.text.bytes, self.text.ended, self.line);
            cursor
                .records
                .reserve(self.text.bytes.len().min(1 << 17) / 16);
            self.fault = self.cut.cut(&mut cursor, self.origin.layout.spelling).err();
            let Cursor {
                at, line, records, ..
            } = cursor;
            self.line = line;
            self.records += records.len();
            if !records.is_empty() {
                let rest = self.text.bytes[at..].to_vec();
                let text = std::mem::replace(&mut self.text.bytes, rest);
                return Ok(Some(Chunk {
                    origin: Arc::clone(&self.origin),
                    text,
                    records,
                }));
            }
            self.text.bytes.drain(..at);
            let pending = self.text.bytes.len();
            if self.fault.is_some() {
                continue;
            } else if self.text.ended {
                return self
                    .lead
                    .map_or(Ok(()), |lead| lead.check(self.records))
                    .map(|()| None)
                    .map_err(|why| anyhow!(why));
            } else if pending > MAX_RECORD {
                bail!(
                    "line {line}: a record is longer than 16 MiB; is a quote or a bracket left open?"
                );
            }
            self.text.fill()?;
            // A long record is scanned from its start each time, so let it double between scans.
            self.text
                .fill_to((2 * pending).min(MAX_RECORD + 1), Duration::ZERO)?;
        }
    }
}
