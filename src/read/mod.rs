//! From files to boards, in stages that every command shares.
//!
//! 1. [`source`] lists the inputs, and [`decode`] and [`text`] turn their bytes into plain UTF-8.
//! 2. [`detect`] tries layouts on the first records, and keeps the one that finds most tiles.
//! 3. [`reader`] cuts the text into records by that [`layout`], on one thread.
//! 4. [`parser`] makes a board of each record, on the workers.

mod cells;
mod decode;
mod detect;
#[cfg(any(test, fuzzing))]
mod in_memory;
mod layout;
mod line_kind;
mod options;
mod parser;
mod reader;
mod source;
#[cfg(test)]
mod tests;
mod text;

#[cfg(any(test, fuzzing))]
pub use self::in_memory::read_everything;
pub use self::{
    cells::FieldType,
    layout::{Origin, Record},
    options::{InputFormat, ReadOptions},
    parser::{ParsedRecord, Parser, advice},
    reader::{Chunk, Findings, Reader},
    source::Source,
};
