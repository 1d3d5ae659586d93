//! The boards of `--board`. Each is one record, so there is nothing to detect but the blank.

use std::sync::Arc;

use anyhow::Result;

use super::{
    chunk::Chunk,
    context::InputContext,
    cursor::Record,
    detect::{Reading, roles::Remarks, with_any_blank},
    fields::{FieldType, Fields},
    format::{lines::Lines, scramble},
    layout::{Fielding, Layout, Origin},
    pairs::Pairing,
};

pub fn chunk(boards: &[String], context: &Arc<InputContext>) -> Result<Chunk> {
    let (mut text, mut records, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for (board, line) in boards.iter().zip(1..) {
        records.push(Record::new(line, text.len()..text.len() + board.len()));
        text.extend_from_slice(board.as_bytes());
        let mut fields = Fields::default();
        fields.push(board.as_bytes(), FieldType::Untyped);
        rows.push(fields);
    }
    let options = &context.options;
    let plain = Layout::new(Lines, Fielding::Bare, context);
    let read = |blank| Reading::new(plain.with_blank(blank), &rows, false, Remarks::named(true));
    let mut layout = match options.format.as_deref() {
        Some("scramble") => scramble::layout(context)?,
        _ => with_any_blank(options, |blank| Some(read(blank))).map_or(plain, |it| it.layout),
    };
    if options.pairs {
        layout.is_paired = true;
        (text, records) = Pairing::default().pair(&text, &records, true);
    }
    let origin = Origin::new(layout, Vec::new());
    Ok(Chunk::of_text(&origin, text, records))
}
