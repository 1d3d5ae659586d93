//! A board, an arrow and its goal to a line: `123406758 -> 123456708`, perhaps after a label.

use super::{Format, lines};
use crate::input::{
    cursor::Cursor,
    detect::{Reading, Sample},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
};

pub const FORMAT: Format = Format {
    names: &["lines"],
    is_detected: true,
    propose: |sample| Vec::from_iter(reading(sample)),
};

struct Arrows;

fn reading(sample: &Sample<'_>) -> Option<Reading> {
    const LINES_SEARCHED: usize = 16;
    if sample.options.names_a_column() || sample.options.delimiter.is_some() {
        return None;
    }
    let mut first_lines = sample.content().take(LINES_SEARCHED);
    let (start, (before, _)) = first_lines.find_map(|(at, line, _)| Some((at, sides(line)?)))?;
    let has_labels = before.contains(&b':');
    let names = vec![String::new(); 2 + usize::from(has_labels)];
    let layout = Layout {
        goal: Some(1..2),
        has_headings: sample.has_title_above(start),
        ..sample.layout(Arrows, Fielding::Fixed).with_names(names)
    };
    // Lines of tiles above the first arrow are records too, though faulty ones.
    let first_tiles = sample.content().find(|(.., kind)| kind.is_tiles());
    let start = first_tiles.map_or(start, |(at, ..)| at.min(start));
    let reading = sample.reading(layout, start);
    (reading.score.goals > 0).then_some(reading)
}

/// What stands before the first arrow, and what after it.
fn sides(line: &[u8]) -> Option<(&[u8], &[u8])> {
    const ARROWS: [&str; 7] = ["-->", "==>", "->", "=>", "→", "⇒", "⟶"];
    let find = |arrow: &str| Some((memchr::memmem::find(line, arrow.as_bytes())?, arrow.len()));
    let (at, length) = ARROWS.into_iter().filter_map(find).min()?;
    Some((&line[..at], &line[at + length..]))
}

impl Syntax for Arrows {
    fn name(&self) -> String {
        "a board, an arrow and its goal to a line".into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_record = |line: &[u8], _| !line.starts_with(b"#") && sides(line).is_some();
        lines::cut(cursor, layout, is_record);
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        let (before, goal) = sides(layout.blank.uncommented(record))
            .filter(|(_, goal)| !goal.trim_ascii().is_empty())
            .ok_or("no arrow leads to a goal")?;
        let colon = memchr::memrchr(b':', before).filter(|_| layout.width > 2);
        lines::push_board(before[colon.map_or(0, |at| at + 1)..].trim_ascii(), fields);
        lines::push_board(goal.trim_ascii(), fields);
        if let Some(colon) = colon {
            fields.push(before[..colon].trim_ascii(), FieldType::Untyped);
        }
        Ok(())
    }
}
