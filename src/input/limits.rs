//! How large things may be. The manual states these.

use crate::board::Shape;

/// A record's bytes. The longest 128x128 path, as tile numbers, fits with room to spare.
pub const LONGEST_RECORD: usize = 64 << 20;

/// A board's bytes: 128x128 tiles as numpy writes floats take 410 kB.
pub const LONGEST_BOARD: usize = 1 << 20;

/// The bytes of a quoted field that spans lines. A quote that stays open for longer is a stray one.
pub const LONGEST_QUOTE: usize = 16 << 20;

/// A record's fields: enough for the largest board and its goal, a tile to a column.
pub const MOST_FIELDS: usize = 3 * Shape::MAX_CELLS;

/// The parts of columns, such as `reply.text`, that can be asked for by name.
pub const MOST_PARTS: usize = 1024;

/// The columns that are looked for beyond those of a file's first records.
pub const MOST_LATE_COLUMNS: usize = 4096;

/// The items of a list of objects that can be named, as in `choices.0.text`.
pub const NAMED_ITEMS: usize = 8;

/// A chunk's rows of a typed table, and about how many bytes they may take.
pub const BATCH_ROWS: usize = 4096;
pub const BATCH_BYTES: usize = 1 << 20;

/// Binary formats are not read from start to end, so one that is piped or compressed goes to a
/// temporary file first, as does the text of a sheet. This is the most that does.
pub const LARGEST_COPY: u64 = 4 << 30;

/// Brackets within brackets.
pub const DEEPEST_NESTING: usize = 64;

pub fn too_long() -> String {
    format!("a record is longer than {} MiB", LONGEST_RECORD >> 20)
}

pub fn too_many_fields() -> String {
    format!("more than {MOST_FIELDS} fields")
}

pub fn too_deep() -> String {
    format!("brackets are nested more than {DEEPEST_NESTING} deep")
}
