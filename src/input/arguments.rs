//! The boards of `--board`. Each is one record, so there is nothing to detect but the blank.

use std::sync::Arc;

use super::{
    blank::Blank,
    chunk::Chunk,
    cursor::Record,
    detect::Score,
    format::lines::Lines,
    layout::{Fielding, Layout, Origin},
    options::ReadOptions,
    pairs::Pairing,
};

pub fn chunk(name: String, boards: &[String], options: &ReadOptions) -> Chunk {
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
    let with_blank = |blank| Layout {
        blank,
        ..Layout::new(Lines, Fielding::Bare).spelt_as(options)
    };
    let finds_a_board = |layout: &Layout| Score::of(layout, &text, &records, false).tiles > 0;
    let mut layout = match &options.blank {
        Some(name) => with_blank(Blank::Named(name.clone())),
        None => {
            let layouts = [Blank::Usual, Blank::Highest, Blank::Odd].map(with_blank);
            let found = layouts.into_iter().find(finds_a_board);
            found.unwrap_or_else(|| with_blank(Blank::Usual))
        }
    };
    if options.pairs {
        layout.is_paired = true;
        (text, records) = Pairing::default().pair(&text, &records, true);
    }
    Chunk::of_text(Arc::new(Origin::new(name, layout)), text, records)
}
