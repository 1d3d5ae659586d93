//! Finds a file's layout by trying each on a sample, with the very code that will read the rest.
//!
//! The reading that puts most tiles into valid boards wins. A board is a permutation, so a wrong
//! reading almost never finds one; where two readings both do, the file is refused.

mod columns;
mod grids;
mod preamble;
mod score;
mod spans;
mod table;

use std::cmp::Reverse;

use self::score::Score;
pub use self::{preamble::Lead, score::score};
use super::{
    ReadOptions,
    layout::{Cursor, Cut, Layout, MAX_RECORD, Nested, Record, Split, lists},
    line_kind::{LineKind, classify},
    options::InputFormat,
};
use crate::{board::Spelling, error::excerpt};

/// How many records a layout is tried on.
const SAMPLED: usize = 256;

/// What comes after the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleEnd {
    End,
    /// The stream is silent, perhaps because it waits for an answer.
    Pause,
    /// More text, which a larger sample can take in.
    More,
    /// More text, but the sample will not grow.
    Largest,
}

/// One way to read a file.
pub struct Reading {
    pub layout: Layout,
    /// Where the first record starts.
    pub start: usize,
    pub lead: Option<Lead>,
    /// What is skipped, worded for the summary.
    pub titles: Vec<String>,
    has_header: bool,
    /// Why this reading cannot be taken without an option.
    doubt: Option<String>,
    score: Score,
}

#[derive(Clone, Copy)]
struct Sample<'a> {
    text: &'a [u8],
    sample_end: SampleEnd,
    options: &'a ReadOptions,
    /// Where to look for records: past a count or size line, if one is assumed.
    start: usize,
    spelling: Spelling,
}

impl Sample<'_> {
    fn records(&self, cut: &Cut, start: usize) -> Vec<Record> {
        let mut cursor = Cursor {
            limit: SAMPLED,
            ..Cursor::new(self.text, self.sample_end == SampleEnd::End, 1)
        };
        cursor.skip_to(start);
        // The reader meets the same error after the same records, and reports it then.
        let _ = cut.clone().cut(&mut cursor, self.spelling);
        cursor.records
    }

    fn allows(&self, format: InputFormat) -> bool {
        let is_delimited = self.options.delimiter.is_some();
        self.options
            .format
            .map_or(!is_delimited || format == InputFormat::Csv, |only| {
                only == format
            })
    }

    fn names_a_column(&self) -> bool {
        self.options.board_column.is_some() || self.options.goal_column.is_some()
    }

    /// The reading of `records` by `layout`, with everything before them as titles.
    fn reading(&self, mut layout: Layout, start: usize, records: &[Record]) -> Reading {
        let score = score(&mut layout, self.text, records);
        let titles = preamble::titles(&self.text[self.start.min(start)..start]);
        Reading {
            layout,
            start,
            lead: None,
            titles,
            has_header: false,
            doubt: None,
            score,
        }
    }

    fn of_lines(&self) -> Vec<Reading> {
        let mut splits = Vec::new();
        let (lines, csv) = (
            self.allows(InputFormat::Lines),
            self.allows(InputFormat::Csv),
        );
        splits.extend((lines || csv && self.options.delimiter.is_none()).then_some(Split::Whole));
        if self.allows(InputFormat::Json) {
            splits.extend([
                Split::Members { deep: false },
                Split::Members { deep: true },
                Split::Whole,
                Split::Items,
            ]);
        }
        match self.options.delimiter {
            Some(b' ') => splits.push(Split::Spaces(1)),
            Some(delimiter) => splits.push(Split::Delimiter(delimiter)),
            None if csv || lines => {
                splits.extend(b"\t,;|".map(Split::Delimiter));
                splits.extend(
                    [Split::Spaces(2), Split::Delimiter(b':'), Split::Spaces(1)]
                        .into_iter()
                        .filter(|_| lines),
                );
            }
            None => {}
        }
        let mut readings: Vec<Reading> = Vec::new();
        for split in splits {
            let delimiter = if let Split::Delimiter(delimiter) = split {
                Some(delimiter)
            } else {
                None
            };
            readings.extend(table::reading(
                self,
                Cut::Lines(delimiter),
                split,
                self.start,
            ));
            if readings.first().is_some_and(Reading::is_flawless) {
                break;
            }
        }
        readings
    }

    fn of_brackets(&self) -> Vec<Reading> {
        let Some((line, opener)) = preamble::first_bracket(self.text) else {
            return Vec::new();
        };
        let listed = lists(self.text, opener)
            .into_iter()
            .map(|start| (Nested::new(true, start != opener), start));
        let mut readings = Vec::new();
        for (nested, start) in listed.chain([
            (Nested::new(false, false), line),
            (Nested::new(false, false), opener),
        ]) {
            for split in [
                Split::Whole,
                Split::Members { deep: false },
                Split::Members { deep: true },
                Split::Items,
            ] {
                let Some(mut reading) =
                    table::reading(self, Cut::Nested(nested.clone()), split, start)
                else {
                    continue;
                };
                reading.titles = preamble::titles(&self.text[..line]);
                if nested.wrapped {
                    self.note_wrapper(&mut reading);
                }
                readings.push(reading);
            }
        }
        readings
    }

    fn note_wrapper(&self, reading: &mut Reading) {
        reading
            .titles
            .push("the members of the object round the list of boards".into());
        let has_goal = memchr::memmem::find(self.text, b"\"goal\"").is_some();
        if has_goal && reading.layout.goal.is_none() && !self.options.has_goal {
            reading.doubt =
                Some("there is a goal outside the list of boards; give it with --goal".into());
        }
    }

    /// Every reading. Of equally good ones, the earlier is better.
    fn readings(&self) -> Vec<Reading> {
        let mut readings = self.of_lines();
        let has_brackets = self.start == 0
            && self.allows(InputFormat::Json)
            && self.text.iter().any(|byte| b"[{(".contains(byte));
        if has_brackets {
            // A torn first line of JSON lines looks like the start of an object round a list, so lines come before that.
            let is_one_list = |reading: &Reading| matches!(&reading.layout.cut, Cut::Nested(nested) if nested.is_listed() && !nested.wrapped);
            let (listed, loose): (Vec<_>, Vec<_>) =
                self.of_brackets().into_iter().partition(is_one_list);
            readings = listed.into_iter().chain(readings).chain(loose).collect();
        }
        if self.allows(InputFormat::Grids)
            && !self.names_a_column()
            && !readings.iter().any(Reading::is_flawless)
        {
            readings.extend(grids::readings(self));
        }
        readings
    }
}

impl Reading {
    /// Whether every line is a board, so that there is no need to try anything else.
    fn is_flawless(&self) -> bool {
        self.layout.split == Split::Whole
            && self.start == 0
            && self.score.faults == 0
            && self.score.boards > 1
    }

    /// Whether it can be trusted while the writer waits. `1 2 3 0` may yet begin a grid, and
    /// so may `1 2 3 4 5 6 7 8 9`.
    fn is_safe_at_a_pause(&self) -> bool {
        let Score { tiles, boards, .. } = self.score;
        let may_begin_a_grid = matches!(self.layout.cut, Cut::Lines(_))
            && self.layout.width == 1
            && self.layout.spelling.shape.is_none()
            && (tiles == 4 || self.layout.spelling.highest_is_blank);
        boards > 1 || boards == 1 && !may_begin_a_grid || self.score.is_one_mistyped_board
    }

    fn refusal(&self) -> Option<String> {
        let Score {
            boards,
            shapeless,
            shapeless_tiles: tiles,
            ..
        } = self.score;
        if self.doubt.is_some() || shapeless <= boards {
            return self.doubt.clone();
        }
        let rows = (2..=tiles.isqrt())
            .rev()
            .find(|rows| tiles % rows == 0)
            .unwrap_or(1);
        let cols = tiles / rows;
        Some(format!(
            "{tiles} tiles can make more than one shape; give --size {rows}x{cols}, or --size {cols}x{rows}"
        ))
    }
}

/// The layout, `None` if more text could change the verdict, or why the file is refused.
pub fn detect(
    text: &[u8],
    sample_end: SampleEnd,
    options: &ReadOptions,
) -> Result<Option<Reading>, String> {
    if text.len() >= MAX_RECORD
        && !text.contains(&b'\n')
        && preamble::first_bracket(&text[..1024]).is_none()
    {
        return Err("line 1: a record is longer than 16 MiB".into());
    }
    let spelling = Spelling {
        shape: options.size,
        highest_is_blank: false,
    };
    let sample = Sample {
        text,
        sample_end,
        options,
        start: 0,
        spelling,
    };
    let mut readings = sample.readings();
    readings.extend(preamble::readings_under_a_lead(&sample));
    // Of the readings that find nothing, a named column or a grid explains best what is wrong.
    let merit = |reading: &Reading| {
        let Score { tiles, faults, .. } = reading.score;
        (
            Reverse(tiles),
            Reverse(tiles == 0 && reading.has_header),
            faults,
            Reverse(reading.has_header),
        )
    };
    let is_data = |reading: &Reading| {
        reading.score.tiles > 0 || reading.has_header || reading.score.looks_like_tiles
    };
    let best = readings.into_iter().filter(is_data).min_by_key(merit);
    let is_sure = match sample_end {
        SampleEnd::End | SampleEnd::Largest => true,
        SampleEnd::Pause => best
            .as_ref()
            .is_some_and(|best| best.is_safe_at_a_pause() || best.score.shapeless > 1),
        SampleEnd::More => best
            .as_ref()
            .is_some_and(|best| best.score.boards + best.score.shapeless >= 8),
    };
    match best {
        _ if !is_sure => Ok(None),
        Some(best) => best.refusal().map_or(Ok(Some(best)), Err),
        None => nothing_found(&sample).map(Some),
    }
}

/// A file of comments is empty; any other without a trace of a board is refused.
fn nothing_found(sample: &Sample<'_>) -> Result<Reading, String> {
    let text = sample.text;
    if text.contains(&0) {
        return Err("it is not a text file".into());
    }
    if let Some((_, opener)) = preamble::first_bracket(text) {
        let mut cursor = Cursor {
            limit: 1,
            ..Cursor::new(text, false, 1)
        };
        cursor.skip_to(opener);
        Cut::Nested(Nested::new(false, false))
            .cut(&mut cursor, sample.spelling)
            .map_err(|why| format!("line {}: {why}", cursor.line))?;
    }
    let is_content = |line: &&[u8]| {
        !matches!(classify(line), LineKind::Blank | LineKind::Aside) && line.trim_ascii() != b"[]"
    };
    match text
        .split(|&byte| byte == b'\n')
        .zip(1..)
        .find(|(line, _)| is_content(line))
    {
        Some((line, number)) => {
            let start = excerpt(&String::from_utf8_lossy(&line[..line.len().min(300)]), 60);
            let column = sample
                .options
                .board_column
                .as_ref()
                .map(|name| format!(" in a column '{name}'"));
            Err(format!(
                "found no board{}; line {number} reads '{start}'",
                column.unwrap_or_default()
            ))
        }
        None => {
            let end = text
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |last| last + 1);
            let start = if sample.sample_end == SampleEnd::End {
                text.len()
            } else {
                end
            };
            let layout = Layout::plain(Cut::Lines(None), Split::Whole, sample.spelling);
            Ok(Reading {
                titles: Vec::new(),
                ..sample.reading(layout, start, &[])
            })
        }
    }
}
