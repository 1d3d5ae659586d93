//! The answers to a key, which need no boards: a table whose header names their column, or else an
//! answer to a line.

use super::table::Table;
use crate::input::{
    cursor::Cursor,
    detect::{Reading, Sample, roles::Remarks},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
};

struct AnswerLines;

pub fn reading(sample: &Sample<'_>, column: &str) -> Reading {
    let first = sample.content().next();
    let (at, header) = first.map_or((0, &[][..]), |(at, line, _)| (at, line));
    let table = |&delimiter: &u8| {
        let layout = sample.layout(Table::Mark(delimiter), Fielding::Fixed);
        let mut fields = Fields::default();
        layout.split(header, &mut fields).ok()?;
        let name = |field| String::from_utf8_lossy(field).trim().to_owned();
        let mut names = Vec::from_iter(fields.iter().map(name));
        let answers = names.iter_mut().find(|it| it.eq_ignore_ascii_case(column));
        *answers? = column.into();
        Some((layout, names, sample.text.len().min(at + header.len() + 1)))
    };
    let lines = sample.layout(AnswerLines, Fielding::Fixed);
    let found = b",\t;|".iter().find_map(table);
    let (mut layout, names, start) = found.unwrap_or((lines, vec![column.into()], 0));
    (layout.board, layout.spare_goals) = (0..0, None);
    (layout.width, layout.most_fields, layout.names) = (names.len(), names.len(), names);
    let mut reading = sample.reading(layout, start, Remarks::default());
    reading.preface.push(at..start);
    reading
}

impl Syntax for AnswerLines {
    fn name(&self) -> String {
        "an answer to a line".into()
    }

    /// An empty line is an answer too, so that those after it keep their boards.
    fn cut(&self, cursor: &mut Cursor<'_>, _: &Layout) -> Result<(), String> {
        while cursor.wants_more()
            && let Some(line) = cursor.line_at(cursor.at)
        {
            cursor.take_line(line);
        }
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        fields.push(record, FieldType::Untyped);
        Ok(())
    }
}
