//! From files to boards, in stages that every command shares.
//!
//! 1. [`source`] lists the inputs, and [`open`] opens each in its [`context`]. [`bytes`] turns text
//!    into plain UTF-8, and [`binary`] turns Parquet, Feather and `.npy` into Arrow record batches.
//! 2. The first records give the input's [`layout`]. For text, [`detect::probes`] tries each
//!    [`format`] in a fixed order; for a table it is [`table_layout`]. In both, [`detect::roles`]
//!    picks the board and the goal among the fields, and one test of evidence judges the result.
//! 3. The [`reader`] hands out [`chunk`]s of records, on one thread. [`text_input`] cuts them from
//!    text and accounts for every line that is [`skipped`], and [`table_input`] from batches.
//! 4. On the workers, [`parser`] makes an [`item`] of each record: [`tiles`] reads its board, and
//!    [`goals`] its goal. [`columns`] picks out the user's own values.

// Each module imports only from those above it.
mod limits;
mod options;
mod source;

mod bytes;
mod line_kind;

mod fields;
mod names;
mod skipped;

mod context;
mod cursor;
mod stated_shape;
mod value;

mod batch;
mod blank;
mod layout;

mod between;
mod findings;
mod item;
mod pairs;
mod tiles;

mod goals;
mod parser;

mod chunk;
mod columns;
mod detect;
mod format;
mod table_layout;

mod table_input;
mod text_input;

mod arguments;
mod binary;
mod open;
mod reader;

#[cfg(any(test, fuzzing))]
mod in_memory;

#[cfg(test)]
mod tests;

#[cfg(any(test, fuzzing))]
pub use self::in_memory::read_everything;
pub use self::{
    chunk::{Chunk, ParsedRecord},
    columns::{InputColumn, InputColumns, Projected, Projection},
    cursor::Record,
    fields::FieldType,
    findings::Findings,
    format::input_formats,
    layout::Origin,
    limits::LONGEST_RECORD,
    options::ReadOptions,
    parser::{Parser, advice},
    reader::Reader,
    source::Source,
    table_layout::{GOAL_KEY, SHAPE_KEY},
    value::Value,
};
