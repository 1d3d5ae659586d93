//! The whole reader on bytes in memory, for tests and the fuzzers.

use std::io::Cursor;

use super::{Parser, Projection, ReadOptions, Source, open::Listed};

/// A board, or `board > goal` if it has a goal of its own; or else the record and its fault.
type Row = Result<String, String>;

/// Each record's row, or why the input is refused.
pub fn read_everything(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Row>, String> {
    // Like arguments, these bytes are neither a file nor a stream.
    let mut listed = Listed::new(Source::Arguments(Vec::new()));
    let bytes = Box::new(Cursor::new(bytes.to_vec()));
    let worded = |error: anyhow::Error| format!("{error:#}");
    let mut input = listed.open_bytes(bytes, options).map_err(worded)?;
    let (mut parser, mut rows) = (Parser::default(), Vec::new());
    let mut projection = Projection::default();
    while let Some(chunk) = input.next_chunk().map_err(worded)? {
        for record in &chunk.records {
            chunk.parse(record, &mut parser);
            let parsed = chunk.parsed(record, &parser);
            let item = parsed.item;
            // The fuzzer is to reach these too.
            projection.of(&parsed).left_out();
            chunk.hash(record);
            rows.push(match (&item.fault, &item.goal) {
                (Some(fault), _) => Err(format!("{}: {fault}", parsed.board_text())),
                (None, Some(goal)) => Ok(format!("{} > {goal}", item.board)),
                (None, None) => Ok(item.board.to_string()),
            });
        }
    }
    Ok(rows)
}
