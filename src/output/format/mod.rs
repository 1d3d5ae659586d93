//! The formats of result files. To add one, implement [`RowFormat`] and list it in `formats!`.

mod delimited;
mod jsonl;
pub mod spool;

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cell::ValueType;
use crate::{board::Tile, input::FieldType};

/// How a format spells each type of value, and what it puts between them.
pub trait RowFormat {
    /// The delimiter of a format that quotes as CSV does. Its rows may span lines, and its first
    /// is a header. In any other format, each line is a row.
    const CSV_DELIMITER: Option<u8> = None;

    const HAS_HEADER: bool = Self::CSV_DELIMITER.is_some();

    fn new(on_terminal: bool) -> Self;

    fn header(&self, _names: &[String], _types: &[ValueType]) -> Vec<u8> {
        Vec::new()
    }

    /// What [`Self::begin_cell`] needs to know of each column, worked out once.
    fn keys(&self, _names: &[String]) -> Vec<Vec<u8>> {
        Vec::new()
    }

    #[inline(always)]
    fn begin_cell(&self, _out: &mut Vec<u8>, _keys: &[Vec<u8>], _column: usize) {}

    fn null(&self, out: &mut Vec<u8>);

    /// A path of no moves, which a file does not tell from no path.
    #[inline(always)]
    fn no_moves(&self, out: &mut Vec<u8>) {
        self.null(out);
    }

    /// Text of our own making, which never needs quoting or guarding.
    fn plain(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>));

    /// Any text but the empty one.
    fn text(&self, out: &mut Vec<u8>, text: &[u8], kind: FieldType);

    /// A list, or null. A format that has no lists fills `width` cells.
    fn tiles(&self, out: &mut Vec<u8>, tiles: Option<&[Tile]>, width: usize);

    fn end_cell(&self, out: &mut Vec<u8>);

    /// Ends the row that begins at `start`.
    fn end_row(&self, out: &mut Vec<u8>, start: usize);
}

/// A closure that is generic over the format, so that each format gets code of its own.
pub trait UsesFormat {
    type Output;

    fn with(self, format: impl RowFormat) -> Self::Output;
}

macro_rules! formats {
    ($($variant:ident($name:literal, $extensions:expr) => $type:ty,)+) => {
        /// The names are part of the run record's format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Format {
            $(#[serde(rename = $name)] $variant,)+
        }

        impl Format {
            const LISTED: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            fn extensions(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$extensions,)+
                }
            }

            pub fn csv_delimiter(self) -> Option<u8> {
                match self {
                    $(Self::$variant => <$type>::CSV_DELIMITER,)+
                }
            }

            pub fn has_header(self) -> bool {
                match self {
                    $(Self::$variant => <$type>::HAS_HEADER,)+
                }
            }

            #[inline(always)]
            pub(super) fn apply<U: UsesFormat>(self, on_terminal: bool, user: U) -> U::Output {
                match self {
                    $(Self::$variant => user.with(<$type>::new(on_terminal)),)+
                }
            }
        }
    };
}

formats! {
    Csv("csv", ["csv"]) => delimited::Delimited<b','>,
    Tsv("tsv", ["tsv", "tab"]) => delimited::Delimited<b'\t'>,
    Jsonl("jsonl", ["jsonl", "ndjson", "json"]) => jsonl::JsonLines,
    Json("json", []) => jsonl::JsonLines,
    Parquet("parquet", ["parquet"]) => spool::Spool<false>,
    Typed("typed", []) => spool::TypedLines,
}

impl Format {
    /// Those that a user can ask for. The last that is listed is for a call.
    pub const ALL: &[Self] = Self::LISTED.split_last().unwrap().1;

    /// The format that a file's name asks for, else CSV.
    pub fn of(path: Option<&Path>) -> Self {
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let extension = extension.to_string_lossy().to_lowercase();
        let mut formats = Self::ALL.iter().copied();
        formats
            .find(|format| format.extensions().contains(&&*extension))
            .unwrap_or(Self::Csv)
    }
}
