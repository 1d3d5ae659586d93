//! The boards of `--board`. Each is one record, so there is nothing to detect but the blank.

use std::sync::Arc;

use anyhow::Result;

use super::{
    chunk::Chunk,
    cursor::Record,
    detect::{Reading, roles::Remarks, with_any_blank},
    fields::{FieldType, Fields},
    format::{lines::Lines, scramble},
    layout::{Fielding, Layout, Origin},
    options::ReadOptions,
    pairs::Pairing,
};

pub fn chunk(name: String, boards: &[String], options: &ReadOptions) -> Result<Chunk> {
    let (mut text, mut records) = (Vec::new(), Vec::new());
    for (board, line) in boards.iter().zip(1..) {
        let start = text.len() as u32;
        text.extend_from_slice(board.as_bytes());
        records.push(Record {
            row: 0,
            line,
            start,
            end: text.len() as u32,
        });
    }
    let row = |board: &String| {
        let mut fields = Fields::default();
        fields.push(board.as_bytes(), FieldType::Untyped);
        fields
    };
    let rows = Vec::from_iter(boards.iter().map(row));
    let plain = Layout::new(Lines, Fielding::Bare, options);
    let remarks = Remarks {
        is_named: true,
        ..Remarks::default()
    };
    let read = |blank| {
        Some(Reading::new(
            Layout {
                blank,
                ..plain.clone()
            },
            &rows,
            false,
            remarks.clone(),
        ))
    };
    let mut layout = match options.format.as_deref() {
        Some("scramble") => scramble::layout(options)?,
        _ => with_any_blank(options, read).map_or(plain.clone(), |reading| reading.layout),
    };
    if options.pairs {
        layout.is_paired = true;
        (text, records) = Pairing::default().pair(&text, &records, true);
    }
    Ok(Chunk::of_text(
        Arc::new(Origin::new(name, layout)),
        text,
        records,
    ))
}
