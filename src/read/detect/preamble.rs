//! What stands above the data: titles, and a line that announces a count or a size.

use super::{
    super::{
        layout::Cut,
        line_kind::{Announcement, LineKind, announcement, classify},
    },
    Reading, Sample,
};
use crate::{
    board::{Shape, Spelling},
    error::excerpt,
};

/// A number on a line of its own above the data, to be checked once the data has been counted.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    number: usize,
    line: usize,
    /// The shape of the first board.
    shape: Option<Shape>,
    above_grids: bool,
}

impl Lead {
    pub fn check(self, records: usize) -> Result<(), String> {
        let Self { number, line, .. } = self;
        let is_size = |shape: Shape| {
            shape.rows() == number && shape.cols() == number
                || records == 1 && shape.cells() == number
        };
        // Fewer boards than the number may be a file cut short, so that is never taken for a size.
        let may_be_size = records == 1 || self.above_grids && records > number;
        if records == number || may_be_size && self.shape.is_some_and(is_size) {
            return Ok(());
        }
        let boards = if records == 1 { "board" } else { "boards" };
        let shape = self
            .shape
            .map(|shape| format!(" of {shape}"))
            .unwrap_or_default();
        Err(format!(
            "line {line} announces {number}, but the input has {records} {boards}{shape}"
        ))
    }
}

/// Each whole line of `text`, with where it starts.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    text.split(|&byte| byte == b'\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len() + 1), line))
    })
}

pub(super) fn titles(text: &[u8]) -> Vec<String> {
    let prose = lines(text)
        .map(|(_, line)| line)
        .filter(|line| !matches!(classify(line), LineKind::Blank | LineKind::Aside));
    prose
        .map(|line| {
            format!(
                "the title '{}'",
                excerpt(String::from_utf8_lossy(line).trim(), 60)
            )
        })
        .collect()
}

/// The start of the first line that opens a list, and the bracket's place. Only titles may come before.
pub(super) fn first_bracket(text: &[u8]) -> Option<(usize, usize)> {
    for (start, line) in lines(text).take(super::SAMPLED) {
        let head = &line[..line.len().min(200)];
        let opener = head.iter().position(|byte| b"[{".contains(byte));
        let opener = opener.or(head
            .iter()
            .position(|&byte| byte == b'(')
            .filter(|&at| head[..at].trim_ascii().is_empty()));
        let opens_a_list = |&at: &usize| {
            matches!(
                head[..at].trim_ascii().last(),
                None | Some(b'=' | b'(' | b':' | 0x1e)
            )
        };
        match (classify(head), opener.filter(opens_a_list)) {
            (LineKind::Aside, _) | (LineKind::Blank | LineKind::Prose, None) => {}
            (_, opener) => return opener.map(|at| (start, start + at)),
        }
    }
    None
}

/// The readings in which the first line of numbers is a count or a size.
pub(super) fn readings_under_a_lead(sample: &Sample<'_>) -> Vec<Reading> {
    let is_numbers =
        |line| matches!(classify(line), LineKind::Tiles(_)) || announcement(line).is_some();
    let first = lines(sample.text)
        .take(super::SAMPLED)
        .zip(1..)
        .find(|((_, line), _)| is_numbers(line));
    let Some(((at, text), line)) = first else {
        return Vec::new();
    };
    let Some(announced) = announcement(text) else {
        return Vec::new();
    };
    let shape = if let Announcement::Shape(shape) = announced {
        Some(shape)
    } else {
        None
    };
    let spelling = Spelling {
        shape: sample.spelling.shape.or(shape),
        ..sample.spelling
    };
    let below = Sample {
        start: sample.text.len().min(at + text.len() + 1),
        spelling,
        ..*sample
    };
    let mut readings = below.readings();
    readings.retain(|reading| reading.score.tiles > 0);
    for reading in &mut readings {
        reading.titles.splice(..0, titles(&sample.text[..at]));
        let above_grids = matches!(reading.layout.cut, Cut::Grids(_));
        match announced {
            // pandas heads an unnamed column with 0.
            Announcement::Number(0) => reading.titles.extend(titles(text)),
            Announcement::Number(number) => {
                reading.lead = Some(Lead {
                    number,
                    line,
                    shape: reading.score.shape,
                    above_grids,
                })
            }
            Announcement::Shape(shape) if Some(shape) != spelling.shape => {
                reading.doubt = Some(format!(
                    "line {line} announces {shape}, which is not what --size says"
                ));
            }
            Announcement::Shape(_) => {}
        }
    }
    readings
}
