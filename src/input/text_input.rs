//! An input of text: its layout is detected, and then it is cut into chunks of records.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};

use super::{
    bytes::{encoding::Guess, text::Text},
    chunk::{Chunk, Input},
    context::InputContext,
    cursor::{Cursor, Progress, Record},
    detect::{Lead, Reading, SampleEnd, probes::choose},
    layout::{Fielding, Origin},
    limits::{LONGEST_RECORD, too_long},
    line_kind::{self, LineKind},
    pairs::Pairing,
    skipped::Aside,
    source::CHANGED,
};
use crate::board::Goal;

/// How long a stream must be silent to count as paused.
const PAUSE: Duration = Duration::from_millis(100);

const FIRST_SAMPLE: usize = 16 << 10;

/// A chunk is cut short here, so that text which has piled up does not become records all at once.
const MOST_RECORDS: usize = 8 << 10;

pub struct TextInput {
    origin: Arc<Origin>,
    text: Text,
    progress: Progress,
    pairing: Pairing,
    records: usize,
    lead: Option<Lead>,
    lead_hint: Option<String>,
    guess: Guess,
    /// Kept until the records before it have been handed out.
    fault: Option<String>,
}

impl TextInput {
    /// `guess` gets the text's encoding, if that has to be guessed.
    pub fn new(mut text: Text, guess: Guess, mut reading: Reading) -> Result<Self> {
        if let Some(rewritten) = reading.rewritten.take() {
            text.replace(rewritten);
        }
        text.fill_to(reading.start, Duration::MAX)?;
        let preface = text.bytes().get(..reading.start).context(CHANGED)?;
        // Nothing shows whether such a formula is a title or the first board.
        ensure!(
            !(reading.layout.context.has_unsaved_formulas
                && line_kind::is_unsaved_formula(preface)),
            "above the first row, {}",
            line_kind::unsaved_formula()
        );
        let progress = account_for_preface(text.bytes(), &reading);
        text.discard(reading.start);
        Ok(Self {
            origin: Origin::new(reading.layout, reading.remarks.warnings),
            text,
            progress,
            pairing: Pairing::default(),
            records: 0,
            lead: reading.lead,
            lead_hint: None,
            guess,
            fault: None,
        })
    }

    /// There are none at the input's end.
    fn next_records(&mut self) -> Result<(Vec<u8>, Vec<Record>)> {
        let mut is_paused = false;
        loop {
            if let Some(why) = self.fault.take() {
                bail!("line {}: {why}", self.progress.lines + 1);
            }
            let (length, records) = self.cut(is_paused);
            if !records.is_empty() {
                self.records += records.len();
                return Ok((self.text.take(length), records));
            }
            self.text.discard(length);
            let pending = self.text.bytes().len();
            if self.fault.is_some() {
                continue;
            } else if self.text.ended {
                return Ok(Default::default());
            } else if pending > LONGEST_RECORD {
                let why = format!("{}; is a quote or a bracket left open?", too_long());
                self.fault = Some(why);
                continue;
            }
            if is_paused || pending == 0 {
                self.text.fill()?;
            }
            // A long record is scanned from its start each time, so let it double between scans.
            let wanted = (2 * pending).min(LONGEST_RECORD + 1);
            let patience = if pending > FIRST_SAMPLE {
                PAUSE
            } else {
                Duration::ZERO
            };
            is_paused = !self.text.fill_to(wanted, patience)?;
        }
    }

    /// The records that the text holds, and the length of the part that is done with.
    fn cut(&mut self, is_paused: bool) -> (usize, Vec<Record>) {
        let text = self.text.bytes();
        let mut cursor = Cursor {
            is_paused,
            progress: std::mem::take(&mut self.progress),
            records: Vec::with_capacity(MOST_RECORDS.min(text.len() / 16)),
            limit: MOST_RECORDS,
            ..Cursor::new(text, self.text.ended)
        };
        let layout = &self.origin.layout;
        self.fault = layout.syntax.cut(&mut cursor, layout).err();
        self.progress = cursor.progress;
        (cursor.at, cursor.records)
    }
}

impl Input for TextInput {
    fn origin(&self) -> &Arc<Origin> {
        &self.origin
    }

    fn records_left(&self) -> Option<u64> {
        let is_spent = self.text.ended && self.text.bytes().is_empty();
        (is_spent && !self.origin.layout.is_paired).then_some(0)
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let is_paired = self.origin.layout.is_paired;
        loop {
            let (mut text, mut records) = self.next_records()?;
            let has_ended = records.is_empty();
            if is_paired {
                (text, records) = self.pairing.pair(&text, &records, has_ended);
            }
            if !records.is_empty() {
                return Ok(Some(Chunk::of_text(&self.origin, text, records)));
            }
            if has_ended {
                if let Some(lead) = self.lead.take() {
                    self.lead_hint = lead.check(self.records, is_paired)?;
                }
                return Ok(None);
            }
        }
    }

    fn remarks(&self) -> (Vec<String>, Vec<String>) {
        let skipped = &self.progress.skipped;
        let encoding = self.guess.get().map(|found| found.name());
        let legacy = encoding.filter(|name| !name.starts_with("UTF"));
        let legacy = legacy.map(|name| format!("read as {name}; --encoding names another"));
        let replaced = "some bytes are not valid text, and became U+FFFD; give --encoding";
        let replaced = self.text.has_replacements.then(|| replaced.into());
        let notes = [skipped.summary(), legacy].into_iter();
        let hints = [self.lead_hint.clone(), skipped.unused_board(), replaced].into_iter();
        (notes.flatten().collect(), hints.flatten().collect())
    }
}

/// How the text is to be read. None of it is used up. The probes see more and more of it, until
/// one is sure.
pub fn detect(text: &mut Text, context: &Arc<InputContext>) -> Result<Reading> {
    let mut wanted = FIRST_SAMPLE;
    let mut reading = loop {
        let flows = text.fill_to(wanted + 1, PAUSE)?;
        let all = text.bytes();
        let end = match flows {
            false => SampleEnd::Pause,
            true if all.len() <= wanted => SampleEnd::End,
            true if wanted >= LONGEST_RECORD => SampleEnd::Largest,
            true => SampleEnd::More,
        };
        let sample = &all[..all.len().min(wanted)];
        match choose(sample, end, context)? {
            Some(reading) => break reading,
            None if flows => wanted = LONGEST_RECORD.min(4 * wanted),
            None => text.fill()?,
        }
    };
    reading.settle()?;
    let options = &context.options;
    if !options.pairs && options.goal.is_none() && looks_paired(&reading, text.ended) {
        let hint = "if every second board is the goal of the one before, give --pairs";
        reading.remarks.warnings.insert(0, hint.into());
    }
    reading.evidence = Default::default();
    Ok(reading)
}

/// Counts the lines above the first record.
fn account_for_preface(text: &[u8], reading: &Reading) -> Progress {
    let mut progress = Progress::default();
    for (at, line) in line_kind::lines(&text[..reading.start]) {
        let is_data = reading.preface.iter().any(|part| part.contains(&at));
        let aside = match line_kind::classify(line) {
            LineKind::Empty | LineKind::Ruling => None,
            LineKind::Comment => Some(Aside::Comment),
            LineKind::Prose | LineKind::Tiles(_) => Some(Aside::Title),
        };
        if let Some(aside) = aside.filter(|_| !is_data) {
            progress.skipped.add(aside, line, progress.lines + 1);
        }
        progress.lines += u64::from(at + line.len() < reading.start);
    }
    progress
}

/// Whether every second board is the same, or the input is just two grids, or a board and a goal
/// that has a name.
fn looks_paired(reading: &Reading, is_whole: bool) -> bool {
    let (layout, evidence) = (&reading.layout, &reading.evidence);
    let is_plain = layout.width == 1
        && layout.shared_goal.is_none()
        && evidence.boards.len() == evidence.records;
    match &evidence.boards[..] {
        _ if !is_plain || layout.has_names() => false,
        [start, goal] => {
            is_whole
                && start.shape() == goal.shape()
                && (layout.fielding == Fielding::Fixed || Goal::of(goal).name().is_some())
        }
        [start, goal, rest @ ..] => {
            start != goal && rest.len() > 1 && rest.iter().skip(1).step_by(2).all(|it| it == goal)
        }
        _ => false,
    }
}
