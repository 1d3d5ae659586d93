//! A board and its goal in one run of numbers, perhaps after their side.

use super::{Format, lines};
use crate::{
    board::Shape,
    input::{
        cursor::Cursor,
        detect::{Reading, Sample},
        fields::{FieldType, Fields},
        layout::{Fielding, Layout, Syntax},
        limits::MOST_FIELDS,
    },
};

pub const FORMAT: Format = Format {
    names: &["lines"],
    is_detected: true,
    propose: |sample| Vec::from_iter(reading(sample)),
};

struct PairLines;

fn reading(sample: &Sample<'_>) -> Option<Reading> {
    let options = sample.options;
    if options.names_a_column() || options.delimiter.is_some() {
        return None;
    }
    let (start, first, _) = sample.content().find(|(.., kind)| kind.is_tiles())?;
    let mut names = vec![String::new(); 2];
    names.extend((numbers(first).count() % 2 == 1).then(String::new));
    let layout = Layout {
        goal: Some(1..2),
        has_headings: sample.has_title_above(start),
        ..sample.layout(PairLines, Fielding::Fixed).with_names(names)
    };
    let mut reading = sample.reading(layout, start);
    if !options.pairs {
        let why = "there are two boards to a line; give --pairs if the second is the goal, or else --board-column";
        reading.doubt = Some(why.into());
    }
    (reading.score.goals > 0).then_some(reading)
}

fn numbers(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t,;".contains(byte))
        .filter(|word| !word.is_empty())
        .take(MOST_FIELDS)
}

impl Syntax for PairLines {
    fn name(&self) -> String {
        "a board and its goal to a line".into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        lines::cut(cursor, layout, |_, _| false);
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        let numbers: Vec<&[u8]> = numbers(layout.blank.uncommented(record)).collect();
        let (lead, tiles) = numbers.split_at(numbers.len().min(layout.width - 2));
        let cells = tiles.len() / 2;
        let fits = layout.shape.is_some() || Shape::square(cells).is_some();
        if tiles.len() % 2 == 1 || !fits {
            return Err(format!(
                "{} tiles are not a board and its goal",
                tiles.len()
            ));
        }
        for board in tiles.chunks(cells.max(1)) {
            fields.push(&board.join(&b' '), FieldType::Untyped);
        }
        lead.iter()
            .for_each(|lead| fields.push(lead, FieldType::Untyped));
        Ok(())
    }
}
