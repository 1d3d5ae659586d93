//! Numbers above the data, which announce its sides, its tiles or how many boards there are.

use std::ops::Range;

use anyhow::{Result, bail};

use super::sample::Sample;
use crate::{
    board::Shape,
    input::line_kind::{LineKind, announcement},
};

/// They are checked once the boards have been counted.
#[derive(Clone, Debug)]
pub struct Lead {
    pub(super) numbers: Vec<usize>,
    pub(super) place: Range<usize>,
    line: u64,
    /// The shape of the first board.
    pub(super) shape: Option<Shape>,
    pub(super) is_above_grids: bool,
}

impl Lead {
    /// The leads that a sample may have, the longest first. None starts later than `latest`.
    pub fn candidates(sample: &Sample<'_>, latest: usize) -> Vec<Self> {
        const MOST_NUMBERS: usize = 3;
        let is_title = |&(_, line, kind): &(usize, &[u8], LineKind)| {
            !kind.is_tiles() && announcement(line).is_none()
        };
        let lines = sample.content().skip_while(is_title);
        let (mut leads, mut numbers, mut first) = (Vec::new(), Vec::new(), None);
        for (at, line, more) in
            lines.map_while(|(at, line, _)| Some((at, line, announcement(line)?)))
        {
            numbers.extend(more);
            let start = *first.get_or_insert(at);
            if numbers.len() > MOST_NUMBERS || start > latest || sample.options().pattern.is_some()
            {
                break;
            }
            leads.push(Self {
                numbers: numbers.clone(),
                place: start..sample.text.len().min(at + line.len() + 1),
                line: sample.cursor(start).line(),
                shape: None,
                is_above_grids: false,
            });
        }
        leads.reverse();
        leads
    }

    /// The rest of the sample, with each two numbers that may be the sides of its boards.
    pub fn below<'a>(&self, sample: &Sample<'a>) -> Vec<Sample<'a>> {
        let sides = self.numbers.windows(2);
        let shapes = sides.flat_map(|sides| Shape::new(sides[0], sides[1]));
        let shapes = shapes.map(Some).chain([None]);
        let start = self.place.end;
        let under = |announced| Sample {
            start,
            announced,
            ..*sample
        };
        let most = self.numbers.len().max(2) - 1;
        shapes.take(most).map(under).collect()
    }

    /// Whether the numbers give the boards' size: as sides in either order, or as tiles.
    pub(super) fn give_the_size(&self, numbers: &[usize]) -> bool {
        let Some(shape) = self.shape else {
            return numbers.is_empty();
        };
        let sides = (shape.rows(), shape.cols());
        match *numbers {
            [] => true,
            [one] => sides == (one, one) || one == shape.cells() || one + 1 == shape.cells(),
            [first, second] => sides == (first, second) || sides == (second, first),
            _ => false,
        }
    }

    /// Each number that would be the count, with the others giving the size.
    pub(super) fn counts(&self) -> impl Iterator<Item = usize> {
        (0..self.numbers.len()).filter_map(|index| {
            let mut others = self.numbers.clone();
            let count = others.remove(index);
            self.give_the_size(&others).then_some(count)
        })
    }

    /// Holds the numbers against the whole input. Returns a warning if they could mean two things.
    pub fn check(&self, boards: usize, is_paired: bool) -> Result<Option<String>> {
        let is_right = |count| count == boards || is_paired && 2 * count == boards;
        // The size of a lone faulty board is not known, and its row has the error already.
        if self.counts().any(is_right) || self.shape.is_none() && boards == 1 {
            return Ok(None);
        }
        let numbers: Vec<String> = self.numbers.iter().map(usize::to_string).collect();
        let announces = format!("line {} announces {}", self.line, numbers.join(" "));
        let is_one_problem = boards == 1 || is_paired && boards == 2;
        match self.numbers[..] {
            _ if !self.give_the_size(&self.numbers) => {}
            _ if is_one_problem => return Ok(None),
            [_] if !self.is_above_grids => {}
            [count] if boards < count => {
                return Ok(Some(format!(
                    "{announces}, which is read as the size; if it counts the boards, \
                     the input is cut short after {boards}"
                )));
            }
            _ => return Ok(None),
        }
        let noun = if boards == 1 { "board" } else { "boards" };
        let shape = self.shape.map_or(String::new(), |it| format!(" of {it}"));
        let advice = match self.counts().any(|count| 2 * count == boards) {
            true => "; if each is followed by its goal, give --pairs",
            false => "",
        };
        bail!("{announces}, but the input has {boards} {noun}{shape}{advice}")
    }
}
