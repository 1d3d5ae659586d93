//! Encodes typed rows: as delimited text, as JSON lines, or into Arrow arrays.

mod arrow;
mod delimited;
mod digits;
mod json;
mod row;

use arrow_array::RecordBatch;

use self::{
    arrow::{ArrowCells, BatchBuilder},
    delimited::DelimitedCells,
    json::JsonCells,
};
pub use self::{
    delimited::BETWEEN_CELLS,
    row::{Cells, ColumnType, OutputColumn, Row},
};
use super::{Format, write_segment};
use crate::{batch::RowBuffer, error::Error, input::FieldType};

/// Encodes the rows of one result. Workers share it, and each encodes into [`Rows`] of its own.
#[derive(Clone)]
pub struct Encoder {
    columns: Vec<OutputColumn>,
    encoding: Encoding,
}

#[derive(Clone)]
enum Encoding {
    Delimited {
        delimiter: u8,
        has_header: bool,
        on_terminal: bool,
        tile_columns: usize,
    },
    /// With the text that comes before each column's value.
    Json(Vec<Vec<u8>>),
    Arrow {
        /// Whether the batches stay in memory. For a file they are serialised.
        is_for_memory: bool,
    },
}

/// Encoded rows, in buffers that a worker reuses.
#[derive(Default)]
pub struct Rows {
    /// What goes into a file.
    pub bytes: Vec<u8>,
    /// What goes into a result in memory.
    pub batch: Option<RecordBatch>,
    builder: BatchBuilder,
    /// Whether a row is `invalid`, `limit` or `wrong`.
    pub has_trouble: bool,
    /// Why the run must end before these rows.
    pub failure: Option<Error>,
}

impl Encoder {
    /// For a file or a stream.
    pub fn new(columns: Vec<OutputColumn>, format: Format, on_terminal: bool) -> Self {
        let width_of_tiles = |column: &OutputColumn| match column.kind {
            ColumnType::Tiles(width) => Some(width),
            _ => None,
        };
        let encoding = match format {
            Format::Jsonl | Format::Json => Encoding::Json(json::keys(&columns)),
            _ if format.is_binary() => Encoding::Arrow {
                is_for_memory: false,
            },
            Format::Table => Encoding::Delimited {
                delimiter: BETWEEN_CELLS,
                has_header: true,
                on_terminal: true,
                tile_columns: columns.iter().find_map(width_of_tiles).unwrap_or(0),
            },
            // Plain lines are CSV with one column and no header.
            _ => Encoding::Delimited {
                delimiter: format.delimiter().unwrap_or(b','),
                has_header: format.delimiter().is_some(),
                on_terminal,
                tile_columns: columns.iter().find_map(width_of_tiles).unwrap_or(0),
            },
        };
        Self { columns, encoding }
    }

    pub fn for_memory(columns: Vec<OutputColumn>) -> Self {
        let encoding = Encoding::Arrow {
            is_for_memory: true,
        };
        Self { columns, encoding }
    }

    pub fn columns(&self) -> &[OutputColumn] {
        &self.columns
    }

    /// How many columns a list of tiles is spread over, if it is.
    pub fn tile_columns(&self) -> Option<usize> {
        match self.encoding {
            Encoding::Delimited { tile_columns, .. } => Some(tile_columns).filter(|&it| it > 0),
            _ => None,
        }
    }

    /// The names of the columns, as the file has them.
    pub fn names(&self) -> Vec<String> {
        let spread = |column: &OutputColumn| match (&column.kind, self.tile_columns()) {
            (ColumnType::Tiles(_), Some(width)) => {
                (0..width).map(|cell| format!("tile_{cell}")).collect()
            }
            _ => vec![column.name.clone()],
        };
        self.columns.iter().flat_map(spread).collect()
    }

    /// What comes before the first row. In Arrow that is an empty batch, which gives the schema.
    pub fn header(&self) -> Rows {
        struct Names(Vec<String>);
        impl Row for Names {
            fn write(&self, cells: &mut impl Cells) {
                for name in &self.0 {
                    cells.text(name.as_bytes(), FieldType::String);
                }
            }
        }
        let mut header = Rows::default();
        match self.encoding {
            Encoding::Delimited {
                has_header: true, ..
            } => self.encode(&Names(self.names()), &mut header),
            _ => self.finish(&mut header),
        }
        header
    }

    /// Appends a row. Each encoding gets its own copy of the row's code, with no call for a cell.
    #[inline(always)]
    pub fn encode(&self, row: &impl Row, rows: &mut Rows) {
        let out = &mut rows.bytes;
        match self.encoding {
            Encoding::Delimited {
                delimiter,
                on_terminal,
                tile_columns,
                ..
            } => {
                let start = out.len();
                row.write(&mut DelimitedCells {
                    out,
                    delimiter,
                    on_terminal,
                    tile_columns,
                });
                delimited::end_row(out, start);
            }
            Encoding::Json(ref keys) => {
                let keys = keys.iter();
                row.write(&mut JsonCells { out, keys });
                out.extend_from_slice(b"}\n");
            }
            Encoding::Arrow { .. } => {
                rows.builder.begin_row(&self.columns, row);
                row.write(&mut ArrowCells::new(&mut rows.builder));
            }
        }
    }

    /// Makes the `rows` ready to be written. No more may be appended until they are cleared.
    pub fn finish(&self, rows: &mut Rows) {
        if let Encoding::Arrow { is_for_memory } = self.encoding {
            let finished = rows
                .builder
                .finish(&self.columns, !is_for_memory)
                .and_then(|batch| {
                    match is_for_memory {
                        true => rows.batch = Some(batch),
                        false => write_segment(&batch, &mut rows.bytes)?,
                    }
                    Ok(())
                });
            if let Err(why) = finished {
                rows.fail(format!("cannot store the rows: {why}"));
            }
        }
    }
}

impl Rows {
    /// Ends the run before these rows are written.
    #[cold]
    pub fn fail(&mut self, why: String) {
        self.failure.get_or_insert(Error::Options(why));
    }
}

impl RowBuffer for Rows {
    fn clear(&mut self) {
        /// A buffer keeps its room for the next rows, unless a huge row made it larger than this.
        const MOST_KEPT: usize = 1 << 20;
        self.bytes.clear();
        self.bytes.shrink_to(MOST_KEPT);
        self.batch = None;
        self.has_trouble = false;
        self.failure = None;
    }

    fn bytes(&self) -> usize {
        let batch = self.batch.as_ref();
        self.bytes.len() + batch.map_or(0, RecordBatch::get_array_memory_size)
    }

    fn take(&mut self) -> Self {
        Self {
            bytes: self.bytes.clone(),
            batch: self.batch.take(),
            builder: BatchBuilder::default(),
            has_trouble: self.has_trouble,
            failure: self.failure.take(),
        }
    }
}
