//! JSON lines, JSON arrays, and what Python, numpy or MATLAB prints.
//!
//! The brackets decide what the records are. An object is a record, never a list of boards, unless
//! it is the whole input and a [`document`] that holds records.

pub mod brackets;
mod document;
mod members;
mod syntax;

use self::{
    brackets::{Extent, closed_value, extent, is_object},
    document::Document,
    members::Inner,
    syntax::{Framing, Json, Value},
};
use super::Format;
use crate::{
    board::{BoardReader, Shape},
    error::excerpt,
    input::{
        cursor::offset_in,
        detect::{Reading, Sample, SampleEnd, Table},
        fields::Place,
        layout::{Fielding, Layout},
        limits::too_deep,
        line_kind::{LineKind, prefix},
        names::means_goal,
        parser::read_goal,
        stated_shape::StatedShape,
    },
};

pub const FORMAT: Format = Format {
    names: &["json"],
    is_detected: true,
    propose,
};

/// How many lines tell whether there is a record to a line.
const TELLING_LINES: usize = 8;

const OBJECTS: [Value; 2] = [Value::Object(Inner::Whole), Value::Object(Inner::Opened)];

/// Where the first bracket of the data is.
#[derive(Clone, Copy)]
struct Opening {
    line: usize,
    bracket: usize,
}

/// Only titles may come before it, and on its line a name as in `boards = array(`.
fn opening(sample: &Sample<'_>) -> Option<Opening> {
    const LONGEST_NAME: usize = 200;
    for (start, line, kind) in sample.content() {
        let head = &line[..line.len().min(LONGEST_NAME)];
        let is_first = |&at: &usize| head[..at].trim_ascii().is_empty();
        let bracket = head.iter().position(|byte| b"[{".contains(byte));
        let bracket = bracket.or(head.iter().position(|&byte| byte == b'(').filter(is_first));
        let opens_a_value = |&at: &usize| {
            matches!(
                head[..at].trim_ascii().last(),
                None | Some(b'=' | b'(' | b':' | 0x1e)
            )
        };
        match bracket.filter(opens_a_value) {
            Some(at) => {
                return Some(Opening {
                    line: start,
                    bracket: start + at,
                });
            }
            None if kind == LineKind::Prose => {}
            None => break,
        }
    }
    None
}

/// Whether most of the first lines are each a value, or what is left of one.
fn is_line_wise(sample: &Sample<'_>) -> bool {
    let is_bracketed = |line: &[u8]| line.first().is_some_and(|byte| b"[{(".contains(byte));
    // What is left of an object that has lost its start.
    let is_a_tail =
        |line: &[u8]| line.len() > 2 && line.ends_with(b"}") && !line[0].is_ascii_whitespace();
    let lines = sample.content().map(|(_, line, _)| line);
    let lines: Vec<&[u8]> = lines
        .skip_while(|line| !is_bracketed(line) && !is_a_tail(line))
        .take(TELLING_LINES)
        .collect();
    let is_whole = |line: &&[u8]| {
        is_bracketed(line)
            && closed_value(line).is_some_and(|it| it.len() == line.trim_ascii().len())
    };
    let is_torn = |line: &&[u8]| {
        (is_bracketed(line) || is_a_tail(line)) && line.trim_ascii().len() > 1 && !is_whole(line)
    };
    let whole = lines.iter().copied().filter(is_whole).count();
    // In a list only the last item is whole, and the lines before it end in a comma.
    let goes_on = |line: &&&[u8]| {
        line.trim_ascii()
            .last()
            .is_some_and(|end| b",[{".contains(end))
    };
    let opens_a_list = lines
        .first()
        .is_some_and(|first| first.starts_with(b"[") && goes_on(&first));
    let is_list = opens_a_list && lines.iter().filter(goes_on).count() >= whole;
    let torn = lines.iter().copied().filter(is_torn).count();
    whole > 0 && whole + torn > 1 && 2 * (whole + torn) > lines.len() && !is_list
}

/// Whether the records are objects. Other formats would find boards in those too, and lose their
/// names.
pub fn has_objects(sample: &Sample<'_>) -> bool {
    let starts_with_one = |text: &[u8]| {
        let mut marks =
            prefix(text).trim_start_matches(|mark: char| mark == '[' || mark.is_whitespace());
        marks = marks.trim_start_matches('\x1e');
        is_object(marks.as_bytes())
    };
    let mut first_lines = sample.content().take(3);
    first_lines.any(|(_, line, _)| starts_with_one(line) && !line.contains(&b'\t'))
        && sample
            .content()
            .take(3)
            .all(|(_, line, _)| !prefix(line).contains(",\"{"))
        || opening(sample).is_some_and(|it| starts_with_one(&sample.text[it.bracket..]))
}

/// Whether the input may be one object, which must be seen whole to know what it holds.
pub fn is_unfinished_object(sample: &Sample<'_>) -> bool {
    opening(sample).is_some_and(|opening| {
        let text = &sample.text[opening.bracket..];
        is_object(text) && matches!(extent(text, true, |_| false), Extent::Unfinished)
    }) && !is_line_wise(sample)
}

/// Why the brackets of an input without a board cannot be followed, if that is the trouble.
pub fn fault(sample: &Sample<'_>) -> Option<String> {
    let Opening { bracket, .. } = opening(sample)?;
    let line = sample.cursor(bracket).line();
    let is_too_deep = matches!(
        extent(&sample.text[bracket..], true, |_| false),
        Extent::TooDeep
    );
    is_too_deep.then(|| format!("line {line}: {}", too_deep()))
}

fn propose(sample: &Sample<'_>) -> Vec<Reading> {
    if sample.options.delimiter.is_some() {
        return Vec::new();
    }
    let opening = opening(sample);
    if is_line_wise(sample) {
        let is_data = |(_, line, kind): &(usize, &[u8], LineKind)| {
            kind.is_tiles()
                || line.contains(&b'}')
                || line.starts_with(b"{")
                || line.starts_with(b"[")
        };
        let first = sample
            .content()
            .find(is_data)
            .map_or(sample.start, |(at, ..)| at);
        let values = OBJECTS.into_iter().chain([Value::Items]);
        return readings(sample, Framing::Lines, values, first).collect();
    }
    let Some(Opening { line, bracket }) = opening else {
        return Vec::new();
    };
    let text = &sample.text[bracket..];
    let value = closed_value(text);
    let is_one_line = value.is_some_and(|value| !value.contains(&b'\n'));
    let after = value.map_or(&[][..], |value| &text[value.len()..]);
    let is_alone = !after.iter().any(|byte| b"[{".contains(byte));
    let mut found = Vec::new();
    if is_object(text) && is_alone {
        found = of_document(
            sample,
            value.unwrap_or(text),
            is_one_line && bracket == line,
        );
    } else if is_object(text) {
        found.extend(readings(sample, Framing::Loose, OBJECTS, bracket));
    } else {
        let values = [Value::Board, OBJECTS[0], OBJECTS[1], Value::Items];
        // One board on a line is the business of `lines`, whatever follows it later.
        let is_a_line = is_one_line && bracket == line && value.is_some_and(document::is_board);
        if !is_a_line {
            found.extend(readings(sample, Framing::Listed, values, bracket));
            found.extend(readings(sample, Framing::Loose, values, line));
        }
        if bracket > line {
            found.extend(readings(sample, Framing::Loose, values, bracket));
        }
    }
    for reading in &mut found {
        reading.preface.push(line..reading.start.max(line));
    }
    found
}

fn readings(
    sample: &Sample<'_>,
    framing: Framing,
    values: impl IntoIterator<Item = Value>,
    start: usize,
) -> impl Iterator<Item = Reading> {
    let reading = move |value| {
        let syntax = Json { framing, value };
        let least = if sample.options.names_a_column() {
            1
        } else {
            2
        };
        match value {
            Value::Board if sample.options.names_a_column() => None,
            Value::Board => Some(sample.reading(sample.layout(syntax, Fielding::Bare), start)),
            Value::Object(inner) => {
                let mut layout = sample.layout(syntax, Fielding::Named);
                let records = sample.records(&layout, start);
                inner.name_fields(records.iter().map(|it| it.of(sample.text)), &mut layout);
                Table::new(sample, layout, start, 1)?.reading(0, start)
            }
            Value::Items => {
                let layout = sample.layout(syntax, Fielding::Ordered);
                let mut table = Table::new(sample, layout, start, least)?;
                let names = vec![String::new(); table.usual_width()];
                table.layout = table.layout.with_names(names);
                // A list that is all board is no list of fields.
                table
                    .reading(0, start)
                    .filter(|it| it.layout.width > it.layout.board.len())
            }
        }
    };
    values.into_iter().filter_map(reading)
}

/// The readings of an input that is one object. One that fills a line may be the first of many.
fn of_document(sample: &Sample<'_>, object: &[u8], is_a_line: bool) -> Vec<Reading> {
    let start = offset_in(sample.text, object);
    let in_list = |at| {
        let values = [Value::Board, OBJECTS[0], OBJECTS[1], Value::Items];
        readings(sample, Framing::Wrapped, values, at)
    };
    let (mut found, list): (Vec<Reading>, &[u8]) = match document::survey(object) {
        Document::Record if sample.end == SampleEnd::Largest => {
            // The list of records is the member that the sample ends in.
            let complete = brackets::members(object).map_while(Result::ok).last();
            let from = complete.map_or(start, |it| {
                offset_in(sample.text, it.value) + it.value.len()
            });
            let list = memchr::memchr(b'[', &sample.text[from..]).map(|at| from + at);
            (list.into_iter().flat_map(in_list).collect(), &[])
        }
        Document::Record => {
            let framing = if is_a_line {
                Framing::Lines
            } else {
                Framing::Loose
            };
            return readings(sample, framing, OBJECTS, start).collect();
        }
        Document::Wrapped(list) => (in_list(offset_in(sample.text, list)).collect(), list),
        Document::Rewritten(text) => (rewritten(sample, &text), &[]),
    };
    for reading in &mut found {
        account_for_members(sample, object, list, reading);
    }
    found
}

fn rewritten(sample: &Sample<'_>, text: &[u8]) -> Vec<Reading> {
    let whole = Sample {
        text,
        start: 0,
        ..*sample
    };
    let with_text = |reading| Reading {
        rewritten: Some(text.to_vec()),
        ..reading
    };
    let mut found: Vec<Reading> = readings(&whole, Framing::Loose, OBJECTS, 0)
        .map(with_text)
        .collect();
    if sample.end == SampleEnd::Largest {
        let why = "the object is too large to be read whole; save it as JSON lines";
        found
            .iter_mut()
            .for_each(|reading| reading.doubt = Some(why.into()));
    }
    found
}

/// Takes the goal and the shape that a container states for all its boards, and names the members
/// that are left.
fn account_for_members(sample: &Sample<'_>, object: &[u8], list: &[u8], reading: &mut Reading) {
    let mut left = Vec::new();
    let members = Vec::from_iter(brackets::members(object).map_while(Result::ok));
    let names = Vec::from_iter(members.iter().map(document::name));
    let places = names
        .iter()
        .map(|name| &**name)
        .zip((0..).map(Place::Field));
    let stated = StatedShape::default().with(places).of(|place| match place {
        Place::Field(index) => brackets::content(members[index].value).0,
        Place::Folder(_) => Default::default(),
    });
    reading.layout.stated_shape.of_all = stated;
    let fits = |stated: &Shape| {
        reading
            .score
            .shape()
            .is_some_and(|it| it.cells() == stated.cells())
    };
    let first_shape = stated.filter(fits).or(reading.score.shape());
    for (member, name) in members.iter().zip(names) {
        let text = brackets::content(member.value).0;
        let is_goal = name.eq_ignore_ascii_case("goal") && reading.layout.first_goal().is_none()
            || means_goal(&name) && document::is_board(member.value);
        if is_goal {
            let layout: &Layout = &reading.layout;
            let shape = layout.shape.or(first_shape);
            match read_goal(&mut BoardReader::default(), &text, shape, layout) {
                Ok(goal) => reading.layout.shared_goal = goal,
                Err(_) if sample.options.goal.is_some() => {
                    reading.layout.shared_goal.clone_from(&sample.options.goal);
                }
                Err(why) => reading.doubt = Some(format!("{why}; give --goal")),
            }
        } else if reading.rewritten.is_none()
            && !member.value.as_ptr_range().contains(&list.as_ptr())
        {
            left.push(format!("'{name}'"));
        }
    }
    if !left.is_empty() {
        let names = excerpt(&left.join(", "), 80);
        (reading.warnings).push(format!(
            "the members beside the list of boards are not used: {names}"
        ));
    }
}
