//! From typed rows to files.
//!
//! 1. A [`column`] turns a row into a typed value, and a [`selection`] says which columns a result
//!    has and what they are called.
//! 2. The worker that made a row [`encode`]s it, as text or into Arrow arrays. One shared encoder
//!    would be slower than the lookups that feed it.
//! 3. A [`writer`] appends the encoded rows to a [`stream`], to memory or to a [`part_file`]. If
//!    the [`format`] cannot be appended to, the writer [`pack`]s the rows at the end.

mod cell;
mod column;
mod encode;
mod escape;
mod format;
mod infer;
mod pack;
mod part_file;
pub mod paths;
mod row_stream;
mod selection;
mod stream;
mod writer;

pub use self::format::Format;
pub use self::infer::holds_json;
pub(crate) use self::{
    cell::{Alternatives, Amount, BoardOrText, CellValue, Grid, Mask, Moves, Tiles, Word},
    column::{Column, ColumnInfo, columns},
    encode::{BETWEEN_CELLS, Cells, ColumnType, Encoder, OutputColumn, Row, Rows},
    escape::{printable, unguarded},
    pack::{Spool, write_segment},
    part_file::{PartFile, create_like, sync, writing},
    row_stream::RowStream,
    selection::{RowWriter, Selection},
    stream::{Stream, stdout_as_a_file},
    writer::{Layout, ResultWriter},
};
#[cfg(feature = "parquet")]
pub(crate) use self::{
    infer::{is_inferred, keep_shared_puzzle, original_text},
    pack::read_parquet,
};
