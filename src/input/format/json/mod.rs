//! JSON lines, JSON arrays, and what Python, numpy or MATLAB prints.
//!
//! The brackets decide what the records are. An object is a record, never a list of boards, unless
//! it is the whole input and a [`document`] that holds records.

mod brackets;
mod document;
mod members;
mod python;
mod syntax;
mod values;

use anyhow::{Result, bail};

use self::{
    brackets::{Extent, closed_value, extent, is_object},
    syntax::{Framing, Json, Value},
    values::{as_json, try_members},
};
use crate::{
    error::excerpt,
    input::{
        detect::{MOST_RECORDS, Reading, Sample, SampleEnd, first_fit, roles::Remarks},
        layout::Fielding,
        limits::too_deep,
        line_kind::{LineKind, is_meant_as_board, near_board, prefix},
        names::GoalWords,
    },
};

/// How many lines tell whether there is a record to a line.
const TELLING_LINES: usize = 8;

/// The first value in brackets.
struct Opening<'a> {
    /// Where its line starts, and where it does.
    line: usize,
    bracket: usize,
    /// The text from there on, and the value if it is closed.
    rest: &'a [u8],
    value: Option<&'a [u8]>,
}

impl<'a> Opening<'a> {
    /// Only titles may come before it, and on its line a name as in `boards = array(`.
    fn of(sample: &Sample<'a>) -> Option<Self> {
        for (line, text, kind) in sample.content() {
            let head = prefix(text).as_bytes();
            let before = |at: usize| head[..at].trim_ascii().last();
            let tuple = memchr::memchr(b'(', head).filter(|&at| before(at).is_none());
            if let Some(at) = tuple.or(memchr::memchr2(b'[', b'{', head))
                && before(at).is_none_or(|it| b"=(:\x1e".contains(it))
            {
                let (bracket, rest) = (line + at, &sample.text[line + at..]);
                return Some(Self {
                    line,
                    bracket,
                    rest,
                    value: closed_value(rest),
                });
            } else if kind != LineKind::Prose {
                break;
            }
        }
        None
    }

    fn is_on_one_line(&self) -> bool {
        self.value.is_some_and(|value| !value.contains(&b'\n'))
    }

    /// Whether no other value follows it.
    fn is_alone(&self) -> bool {
        self.value
            .is_none_or(|value| memchr::memchr2(b'[', b'{', &self.rest[value.len()..]).is_none())
    }
}

/// If there is a value to a line, though some may be torn, where the first starts.
fn first_of_lines(sample: &Sample<'_>) -> Option<usize> {
    let is_bracketed = |line: &[u8]| line.first().is_some_and(|byte| b"[{(".contains(byte));
    let is_title = |line: &[u8]| !is_bracketed(line) && !line.ends_with(b"}");
    let lines = sample.content().skip_while(|(_, line, _)| is_title(line));
    let lines = Vec::from_iter(lines.take(TELLING_LINES));
    let is_whole =
        |line: &[u8]| is_bracketed(line) && closed_value(line) == Some(line.trim_ascii());
    let [(start, first, _), others @ ..] = &lines[..] else {
        return None;
    };
    let whole = others.iter().filter(|(_, line, _)| is_whole(line)).count();
    // In a list only the last item is whole, and the first line's bracket is closed in the end.
    let is_torn = || {
        first.len() > 1 && (!is_bracketed(first) || closed_value(&sample.text[*start..]).is_none())
    };
    (!others.is_empty() && is_whole(first) || 2 * whole > others.len() && is_torn())
        .then_some(*start)
}

/// Whether the records are objects. Other formats would find boards in those too, and lose their
/// names.
pub fn has_objects(sample: &Sample<'_>) -> bool {
    let starts_with_one = |text: &[u8]| {
        let is_outside = |mark: char| "[\x1e".contains(mark) || mark.is_whitespace();
        is_object(prefix(text).trim_start_matches(is_outside).as_bytes())
    };
    let is_a_line = |(_, line, _): (usize, &[u8], _)| {
        line.starts_with(b"{") && is_object(line) && !line.contains(&b'\t')
    };
    sample.content().take(2).any(is_a_line)
        || Opening::of(sample).is_some_and(|it| starts_with_one(it.rest))
}

/// Whether the input may be one object, which must be seen whole to know what it holds.
pub fn is_unfinished_object(sample: &Sample<'_>) -> bool {
    let may_go_on =
        |it: &Opening<'_>| it.value.is_none() || sample.end == SampleEnd::More && it.is_alone();
    Opening::of(sample).is_some_and(|it| is_object(it.rest) && may_go_on(&it))
        && first_of_lines(sample).is_none()
}

/// Fails if an input has no board because its brackets cannot be followed.
pub fn check(sample: &Sample<'_>) -> Result<()> {
    let Some(opening) = Opening::of(sample) else {
        return Ok(());
    };
    let Opening { rest, value, .. } = opening;
    let line = sample.cursor(opening.bracket).line();
    let parse = |json: &str| try_members(json).map(drop);
    if matches!(extent(rest, |_| false), Extent::TooDeep) {
        bail!("line {line}: {}", too_deep());
    } else if is_object(rest) && value.is_none() && sample.end == SampleEnd::Largest {
        bail!("the object is too large to be read whole; save it as JSON lines, or as an array");
    } else if is_object(rest)
        && let Err(why) = as_json(value.unwrap_or(rest), parse)
    {
        bail!("the object that starts on line {line} is not valid JSON: {why}");
    }
    Ok(())
}

pub fn probe_objects(sample: &Sample<'_>) -> Option<Reading> {
    if let Some(start) = first_of_lines(sample) {
        return objects(sample, Framing::Lines, start)
            .or_else(|| lists(sample, Framing::Lines, start));
    }
    let opening = Opening::of(sample)?;
    let mut reading = match opening.value {
        _ if !is_object(opening.rest) => listed(sample, opening.bracket),
        Some(object) if opening.is_alone() => of_document(sample, &opening, object),
        _ => objects(sample, Framing::Loose, opening.bracket),
    }?;
    reading.preface.push(opening.line..opening.bracket);
    Some(reading)
}

/// Lists of boards, boards that span lines, and lines that are lists of fields.
pub fn probe_lists(sample: &Sample<'_>) -> Option<Reading> {
    if let Some(start) = first_of_lines(sample) {
        return lists(sample, Framing::Lines, start);
    }
    let opening = Opening::of(sample)?;
    // A list of just one board is a list all the same.
    let has_one_item = |value: &[u8]| {
        closed_value(value[1..].trim_ascii()).is_some_and(|it| near_board(it).is_some())
    };
    let is_one_board = |value| is_meant_as_board(value) && !has_one_item(value);
    let name = &sample.text[opening.line..opening.bracket];
    let is_assigned = memchr::memchr2(b'=', b':', name).is_some();
    let mut reading = match opening.value.is_some_and(is_one_board) {
        // A board on a line is the business of a table.
        true if opening.is_on_one_line() => return None,
        true if is_assigned => boards(sample, Framing::Loose, opening.bracket),
        // A wrapper such as `array(` is a part of each.
        true => boards(sample, Framing::Loose, opening.line),
        false => listed(sample, opening.bracket),
    }?;
    reading.preface.push(opening.line..reading.start);
    Some(reading)
}

/// The items of the list at `start`, whatever they are.
fn listed(sample: &Sample<'_>, start: usize) -> Option<Reading> {
    let probes = [objects, boards, lists].into_iter();
    first_fit(probes.filter_map(|probe| probe(sample, Framing::Listed, start)))
}

fn boards(sample: &Sample<'_>, framing: Framing, start: usize) -> Option<Reading> {
    let layout = sample.layout(Json(framing, Value::Board), Fielding::Bare);
    (!sample.options().names_a_column()).then(|| sample.reading(layout, start, Remarks::default()))
}

fn lists(sample: &Sample<'_>, framing: Framing, start: usize) -> Option<Reading> {
    let layout = sample.layout(Json(framing, Value::Items), Fielding::Ordered);
    // A list that is all board is no list of fields.
    (sample.reading_of_fields(layout, start)).filter(|it| it.layout.width > it.layout.board.len())
}

fn objects(sample: &Sample<'_>, framing: Framing, start: usize) -> Option<Reading> {
    let unnamed = sample.layout(Json(framing, Value::Board), Fielding::Named);
    let records = sample.records(&unnamed, start, MOST_RECORDS);
    let objects = records.iter().map(|it| it.of(sample.text));
    let [own, parts] = members::names(objects.filter(|it| is_object(it)));
    let (first_part, names) = (own.len(), [own, parts].concat());
    let places = names.iter().cloned().zip(0..).collect();
    let mut layout = sample.layout(Json(framing, Value::Object(places)), Fielding::Named);
    layout.first_part = first_part;
    layout.set_names(names, 0);
    (first_part > 0).then(|| sample.reading_of_fields(layout, start))?
}

/// The reading of an input that is one object. One that fills a line may be the first of many.
fn of_document(sample: &Sample<'_>, opening: &Opening<'_>, object: &[u8]) -> Option<Reading> {
    let goal_words = GoalWords::of(sample.options());
    let container = as_json(object, |json| document::container(json, goal_words));
    let Some(container) = container.ok()? else {
        let framing = match opening.is_on_one_line() && opening.bracket == opening.line {
            true => Framing::Lines,
            false => Framing::Loose,
        };
        return objects(sample, framing, opening.bracket);
    };
    // What stands above the object stays, so that the lines keep their numbers.
    let text = [&sample.text[..opening.bracket], container.list.as_bytes()].concat();
    let whole = Sample {
        text: &text,
        announced: container.shape,
        ..*sample
    };
    let mut reading = listed(&whole, opening.bracket)?;
    if !container.unused.is_empty() {
        let names = excerpt(&container.unused.join(", "), 80);
        let warning = format!("the members beside the list of boards are not used: {names}");
        reading.remarks.warnings.push(warning);
    }
    (reading.stated_goal, reading.rewritten) = (container.goal, Some(text));
    Some(reading)
}
