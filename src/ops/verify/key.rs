//! The inputs of `verify --key`. The run goes through the key's records, and looks up each input's
//! answer to them here.

use std::{
    borrow::Cow,
    iter::repeat,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::FxHashMap;

use crate::{
    board::Board,
    error::excerpt,
    input::{Chunk, Findings, InputColumns, ParsedRecord, Parser, Projection, Source},
    ops::{Input, Session, job::text_or_empty},
    report::figures::counted,
    system::{Budget, Lease},
};

/// What a key's record and its answers have in common.
pub enum Join {
    /// With the key's column `id`, if it has one, which can show that the order is wrong.
    Order(Option<String>),
    Board,
    Column(String),
}

/// A record of one of the inputs.
#[derive(Clone, Copy, PartialEq)]
pub struct RecordId {
    pub input: usize,
    chunk: usize,
    record: usize,
}

#[derive(Default)]
struct Answered {
    /// By input, and then in the order of its records.
    places: Vec<RecordId>,
    is_in_the_key: AtomicBool,
}

pub struct Submissions {
    pub sources: Vec<Source>,
    pub names: Vec<String>,
    pub columns: InputColumns,
    pub findings: Findings,
    /// Each input's first record.
    pub firsts: Vec<Option<RecordId>>,
    pub join: Join,
    chunks: Vec<Chunk>,
    by_id: FxHashMap<Vec<u8>, Answered>,
    /// Under a join by order, the answers that have each value in the column `id`.
    by_own_id: FxHashMap<Vec<u8>, Vec<RecordId>>,
    _memory: Lease,
}

impl Join {
    pub fn new(on: Option<&str>, key: &InputColumns) -> Result<Self> {
        Ok(match on.map(|on| (on, key.find(on))) {
            None => Self::Order(key.find("id").ok()),
            Some((on, Err(_))) if on.eq_ignore_ascii_case("board") => Self::Board,
            Some((_, name)) => Self::Column(name.context("--on: in the key")?),
        })
    }

    fn column(&self) -> Option<&str> {
        match self {
            Self::Order(_) => None,
            Self::Board => Some("board"),
            Self::Column(name) => Some(name),
        }
    }

    pub fn projection(&self) -> Projection {
        let name = match self {
            Self::Order(id) => id.as_deref(),
            _ => self.column(),
        };
        Projection::new(Vec::from_iter(name.map(String::from)))
    }

    /// Of the key's record, or of an answer with this `number` in its input.
    fn id(&self, parsed: &ParsedRecord<'_>, number: u64, column: &mut Projection) -> Vec<u8> {
        match self {
            Self::Order(_) => number.to_string().into(),
            Self::Column(_) => cell_of(parsed, column).unwrap_or_default(),
            Self::Board => match cell_of(parsed, column) {
                None => parsed.item.board.to_string().into(),
                Some(text) => {
                    let board = String::from_utf8_lossy(&text).parse::<Board>();
                    board.map_or(text, |board| board.to_string().into())
                }
            },
        }
    }
}

fn are_of_one_input(first: &Chunk, second: &Chunk) -> bool {
    Arc::ptr_eq(&first.origin, &second.origin)
}

fn cell_of(parsed: &ParsedRecord<'_>, column: &mut Projection) -> Option<Vec<u8>> {
    let cell = column.of(parsed).get(0)?;
    Some(text_or_empty(cell).trim_ascii().to_vec())
}

impl Submissions {
    /// Reads every input whole. One that has no column of the `join` has failed, and has no answers.
    pub fn read(
        input: &Input,
        join: Join,
        memory: u64,
        budget: &Arc<Budget>,
        session: &Session,
    ) -> Result<Self> {
        let has_own_ids = matches!(join, Join::Order(Some(_)));
        let bytes_per_answer = if has_own_ids { 400 } else { 200 };
        let mut by_own_id = FxHashMap::<_, Vec<RecordId>>::default();
        let sources = input.sources()?;
        let names = Vec::from_iter(sources.iter().map(Source::name));
        let mut reader = input.reader(&sources, memory, session);
        let columns = reader.columns();
        let (mut chunks, mut by_id) = (Vec::<Chunk>::new(), FxHashMap::<_, Answered>::default());
        let (mut firsts, mut counts) = (vec![None; names.len()], vec![0; names.len()]);
        let (mut parser, mut column, mut lease) =
            (Parser::default(), join.projection(), budget.lease());
        let mut next_input = 0;
        while let Some(chunk) = reader.next_chunk() {
            session.cancel.check()?;
            if !chunks
                .last()
                .is_some_and(|last| are_of_one_input(last, &chunk))
            {
                let without_records = names[next_input..]
                    .iter()
                    .take_while(|it| **it != chunk.origin.name);
                next_input += 1 + without_records.count();
            }
            let input = next_input - 1;
            let bytes = chunk.bytes() + bytes_per_answer * chunk.records.len();
            let kept = lease.keep(lease.bytes() + bytes as u64, "the answers to --key");
            kept.map_err(anyhow::Error::msg)?;
            for (index, record) in chunk.records.iter().enumerate() {
                chunk.parse(record, &mut parser);
                counts[input] += 1;
                let place = RecordId {
                    input,
                    chunk: chunks.len(),
                    record: index,
                };
                let parsed = chunk.parsed(record, &parser);
                firsts[input].get_or_insert(place);
                if has_own_ids && let Some(id) = cell_of(&parsed, &mut column) {
                    by_own_id.entry(id).or_default().push(place);
                }
                let lacking = (join.column()).filter(|_| column.of(&parsed).get(0).is_none());
                match lacking {
                    None => {
                        let id = join.id(&parsed, counts[input], &mut column);
                        by_id.entry(id).or_default().places.push(place);
                    }
                    Some(on) if counts[input] == 1 => {
                        let why = anyhow!("{}: there is no column '{on}' for --on", names[input]);
                        reader.findings.failures += 1;
                        session.reporter.input_failed(&why);
                    }
                    Some(_) => {}
                }
            }
            chunks.push(chunk);
        }
        Ok(Self {
            sources,
            names,
            columns,
            findings: reader.findings,
            firsts,
            join,
            chunks,
            by_id,
            by_own_id,
            _memory: lease,
        })
    }

    pub fn parse<'a>(&'a self, place: RecordId, parser: &'a mut Parser) -> ParsedRecord<'a> {
        let chunk = &self.chunks[place.chunk];
        chunk.parse(&chunk.records[place.record], parser);
        chunk.parsed(&chunk.records[place.record], parser)
    }

    /// All the answers to a record of the key. Fails if another record has had them.
    pub fn answers_to(
        &self,
        key: &ParsedRecord<'_>,
        column: &mut Projection,
    ) -> Result<&[RecordId], String> {
        let id = self.join.id(key, key.record.row, column);
        let answered = self.by_id.get(&id);
        if answered.is_some_and(|it| it.is_in_the_key.swap(true, Relaxed)) {
            let (name, id) = (&key.origin.name, excerpt(&String::from_utf8_lossy(&id), 60));
            return Err(format!(
                "{name}: the key has '{id}' twice, so --on cannot join by it"
            ));
        }
        let places = answered.map_or(&[][..], |it| &it.places);
        self.check_order(key, places, column)?;
        Ok(places)
    }

    /// Fails if an input answers the `id` of the key's record, but in none of these `places`.
    fn check_order(
        &self,
        key: &ParsedRecord<'_>,
        places: &[RecordId],
        column: &mut Projection,
    ) -> Result<(), String> {
        let id = (!self.by_own_id.is_empty()).then(|| cell_of(key, column));
        let id = id.flatten().filter(|id| !id.is_empty());
        let Some((id, named)) = id.and_then(|id| self.by_own_id.get_key_value(&id)) else {
            return Ok(());
        };
        for of_an_input in named.chunk_by(|a, b| a.input == b.input) {
            if !of_an_input.iter().any(|place| places.contains(place)) {
                return Err(format!(
                    "{}: the answer to '{}' is not in the key's order; give --on id",
                    self.parse(of_an_input[0], &mut Parser::default()).place(),
                    excerpt(&String::from_utf8_lossy(id), 60)
                ));
            }
        }
        Ok(())
    }

    /// Fails unless each input has one value in this column, under which its missing answers count.
    pub fn check_is_constant(&self, name: &str) -> Result<()> {
        let (mut parser, mut column) = (Parser::default(), Projection::new(vec![name.into()]));
        for chunks in self.chunks.chunk_by(are_of_one_input) {
            let mut first = None;
            for (chunk, record) in chunks.iter().flat_map(|it| repeat(it).zip(&it.records)) {
                if chunk.parse(record, &mut parser).fault.is_some() {
                    continue;
                }
                let parsed = chunk.parsed(record, &parser);
                let value = column.of(&parsed).get(0).map(text_or_empty);
                let value = value.map(Cow::into_owned);
                ensure!(
                    *first.get_or_insert_with(|| value.clone()) == value,
                    "{}: '{name}' changes here, but each input is graded on the whole key; give \
                     each value a file of its own, or put the column in the key",
                    parsed.place()
                );
            }
        }
        Ok(())
    }

    /// What to say of the answers to boards that the key lacks, once it has been read.
    pub fn ungraded(&self) -> Option<String> {
        let unused = (self.by_id.values()).filter(|it| !it.is_in_the_key.load(Relaxed));
        let places = unused.flat_map(|it| &it.places);
        let first = places.clone().min_by_key(|it| (it.chunk, it.record))?;
        Some(format!(
            "left {} ungraded that the key has no board for; the first is at {}",
            counted(places.count() as u64, "answer"),
            self.parse(*first, &mut Parser::default()).place()
        ))
    }
}
