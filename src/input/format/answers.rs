//! The answers to a key, which need no boards: a table whose header names their column, or else an
//! answer to a line.

use super::table::Table;
use crate::input::{
    cursor::Cursor,
    detect::{Reading, Sample, roles::Remarks},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    line_kind,
};

struct AnswerLines;

pub fn reading(sample: &Sample<'_>, column: &str) -> Reading {
    let (at, header, _) = sample
        .content()
        .next()
        .unwrap_or((0, b"", line_kind::LineKind::Empty));
    let table = |&delimiter: &u8| {
        let (layout, mut fields) = (
            sample.layout(Table::Mark(delimiter), Fielding::Fixed),
            Fields::default(),
        );
        layout.split(header, &mut fields).ok()?;
        let mut names = Vec::from_iter(
            fields
                .iter()
                .map(|it| String::from_utf8_lossy(it).trim().to_owned()),
        );
        *names
            .iter_mut()
            .find(|name| name.eq_ignore_ascii_case(column))? = column.into();
        Some((layout, names, sample.text.len().min(at + header.len() + 1)))
    };
    let lines = || {
        (
            sample.layout(AnswerLines, Fielding::Fixed),
            vec![column.into()],
            0,
        )
    };
    let (mut layout, names, start) = b",\t;|".iter().find_map(table).unwrap_or_else(lines);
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
            cursor.mark(cursor.at + line.len());
            cursor.pass(line);
        }
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        fields.push(record, FieldType::Untyped);
        Ok(())
    }
}
