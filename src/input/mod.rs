//! From files to boards, in stages that every command shares.
//!
//! 1. [`source`] lists the inputs. [`bytes`] turns each into plain UTF-8, and so does [`binary`]
//!    for the formats that are not text.
//! 2. Each [`format`] proposes how to read the first of that text as records with named fields,
//!    [`detect::roles`] picks the board and the goal among those, and [`choose`] takes the best.
//! 3. [`input`] cuts the text into records by that [`layout`], on one thread, and accounts for
//!    every line that is [`skipped`].
//! 4. [`parser`] makes a board of each record, on the workers.

// Each module imports only from those above it.
mod limits;

mod options;

mod findings;

mod bytes;

mod names;

mod line_kind;

mod blank;

mod fields;

mod skipped;

mod cursor;

mod layout;

mod between;

mod pairs;

mod parser;

mod value;

mod columns;

mod detect;

mod format;

mod choose;

mod binary;

mod input;

mod arguments;

mod given;

mod source;
mod stated_shape;

mod reader;

#[cfg(any(test, fuzzing))]
mod in_memory;

#[cfg(test)]
mod tests;

#[cfg(any(test, fuzzing))]
pub use self::in_memory::read_everything;
pub use self::{
    columns::{InputColumn, InputColumns, Projected, Projection},
    cursor::Record,
    fields::FieldType,
    findings::{Findings, Listener},
    format::input_formats,
    given::{Given, GivenRecords},
    input::Chunk,
    layout::Origin,
    limits::LONGEST_RECORD,
    options::ReadOptions,
    parser::{ParsedRecord, Parser, advice},
    reader::Reader,
    source::Source,
    value::Value,
};
