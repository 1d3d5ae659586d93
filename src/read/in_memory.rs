//! The whole reader on bytes in memory, for tests and the fuzzer.

use super::{ParsedRecord, Parser, ReadOptions, Reader};

/// Each record's board or fault, or why the input is refused.
pub fn read_everything(bytes: &[u8]) -> Result<Vec<Result<String, String>>, String> {
    let mut reader = Reader::of_bytes(bytes.to_vec(), ReadOptions::default())
        .map_err(|error| format!("{error:#}"))?;
    let (mut parser, mut rows) = (Parser::default(), Vec::new());
    while let Some(chunk) = reader.next_chunk() {
        for record in &chunk.records {
            let item = parser.parse(record.of(&chunk.text), &chunk.origin.layout);
            let entry = ParsedRecord {
                item,
                record,
                origin: &chunk.origin,
                chunk_text: &chunk.text,
            };
            item.has_more_fields(&chunk.origin.layout);
            rows.push(item.fault.as_ref().map_or_else(
                || Ok(item.board.to_string()),
                |fault| Err(format!("{}: {fault}", entry.board_text())),
            ));
        }
    }
    if reader.findings.failures > 0 {
        Err("it cannot be read to its end".into())
    } else {
        Ok(rows)
    }
}
