//! A typed table as an input. Its record batches become chunks as they are.

use std::sync::Arc;

use anyhow::{Result, bail};
use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde::Deserialize;

use super::{
    batch::{Batch, Part, fields_of},
    chunk::{Chunk, Content, Input},
    context::InputContext,
    cursor::Record,
    detect::SEARCHED_RECORDS,
    layout::Origin,
    limits::BATCH_ROWS,
    options::ReadOptions,
    table_layout,
};

/// The rows of a table, as its reader gives them.
pub struct Batches {
    /// What the announcement calls it.
    pub kind: String,
    pub schema: SchemaRef,
    /// How many rows there are, if that is known beforehand.
    pub rows: Option<u64>,
    pub batches: Box<dyn Iterator<Item = Result<RecordBatch>> + Send>,
}

pub struct TableInput {
    origin: Arc<Origin>,
    parts: Arc<[Part]>,
    supply: Supply,
    rows_handed_out: u64,
}

/// Joins batches that are too small.
struct Supply {
    table: Batches,
    /// The rows that have been read and not yet handed out, and the mean size of one.
    pending: RecordBatch,
    row_bytes: usize,
}

/// An index of evenly spaced numbers. pandas keeps it in the metadata, and not as a column.
#[derive(Deserialize)]
struct RangeIndex {
    name: Option<String>,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// `None` for the default index too, which has no name and counts from 0.
    fn of(schema: &Schema) -> Option<Self> {
        let pandas: serde_json::Value =
            serde_json::from_str(schema.metadata.get("pandas")?).ok()?;
        let index = Self::deserialize(pandas.get("index_columns")?.get(0)?).ok()?;
        (index.name.is_some() || (index.start, index.step) != (0, 1)).then_some(index)
    }

    fn len(&self) -> Option<u64> {
        let (length, step) = (self.stop.checked_sub(self.start)?, self.step);
        let is_forwards = length.signum() == step.signum() && step != 0;
        is_forwards.then(|| length.unsigned_abs().div_ceil(step.unsigned_abs()))
    }

    /// Adds the index to rows that follow so many `earlier` ones.
    fn add_to(&self, rows: RecordBatch, earlier: u64) -> Result<RecordBatch> {
        // pandas gives this name to an unnamed index that it stores as a column.
        let name = self.name.as_deref().unwrap_or("__index_level_0__");
        let (schema, mut columns, count) = rows.into_parts();
        let value = |row: u64| self.start.wrapping_add(self.step.wrapping_mul(row as i64));
        let values = (earlier..).take(count).map(value);
        columns.push(Arc::new(Int64Array::from_iter_values(values)));
        let mut fields = schema.fields().to_vec();
        fields.push(Field::new(name, DataType::Int64, true).into());
        Ok(RecordBatch::try_new(Schema::new(fields).into(), columns)?)
    }
}

impl Batches {
    /// A table in memory. The options that concern text and files are refused.
    pub fn in_memory(table: &RecordBatch, options: &ReadOptions) -> Result<Self> {
        let applies = |name: &str| {
            matches!(
                name,
                "size" | "blank" | "positions" | "no-positions" | "board-column" | "goal-column"
            )
        };
        if let Some((name, _)) = options.settings().iter().find(|(name, _)| !applies(name)) {
            bail!("--{name} applies only to files");
        }
        Ok(Self {
            kind: "a table".into(),
            schema: table.schema(),
            rows: Some(table.num_rows() as u64),
            batches: Box::new(std::iter::once(Ok(table.clone()))),
        })
    }

    fn with_range_index(mut self) -> Self {
        // Rows that were filtered or split after pandas wrote them keep an index that no longer fits.
        let fits = |index: &RangeIndex| self.rows.is_some() && index.len() == self.rows;
        if let Some(index) = RangeIndex::of(&self.schema).filter(fits) {
            let mut rows_read = 0;
            self.batches = Box::new(self.batches.map(move |rows| {
                let rows = index.add_to(rows?, rows_read)?;
                rows_read += rows.num_rows() as u64;
                Ok(rows)
            }));
        }
        self
    }
}

impl Supply {
    fn new(mut table: Batches) -> Result<Self> {
        let first = table.batches.next().transpose()?;
        let pending = first.unwrap_or_else(|| RecordBatch::new_empty(Arc::clone(&table.schema)));
        Ok(Self {
            table,
            row_bytes: row_bytes(&pending),
            pending,
        })
    }

    /// Reads until so many rows are pending, or the table ends.
    fn fill_to(&mut self, wanted: usize) -> Result<()> {
        while self.pending.num_rows() < wanted
            && let Some(next) = self.table.batches.next().transpose()?
        {
            self.row_bytes = row_bytes(&next);
            self.pending = match self.pending.num_rows() {
                0 => next,
                _ => arrow_select::concat::concat_batches(&next.schema(), [&self.pending, &next])?,
            };
        }
        Ok(())
    }

    fn first_rows(&self, most: usize) -> RecordBatch {
        self.pending.slice(0, most.min(self.pending.num_rows()))
    }
}

/// The memory that a row's values take, on average.
fn row_bytes(rows: &RecordBatch) -> usize {
    let bytes = |column: &ArrayRef| column.to_data().get_slice_memory_size().unwrap_or(0);
    let bytes: usize = rows.columns().iter().map(bytes).sum();
    bytes.div_ceil(rows.num_rows().max(1))
}

impl TableInput {
    /// A table `is_given` if a program made it, and so means by `board` nothing but the board.
    pub fn open(table: Batches, context: InputContext, is_given: bool) -> Result<Box<dyn Input>> {
        /// So that a table in very small batches does not show its layout by a single row.
        const FEWEST_SAMPLE_ROWS: usize = 8;
        const LARGE_ROW: usize = 64 << 10;
        let mut supply = Supply::new(table.with_range_index())?;
        let is_large = supply.row_bytes > LARGE_ROW;
        supply.fill_to(if is_large { 1 } else { FEWEST_SAMPLE_ROWS })?;
        let sample = supply.first_rows(SEARCHED_RECORDS);
        let (fields, parts) = fields_of(&sample);
        let sample = Batch::new(sample, &parts);
        let origin = table_layout::detect(&supply.table.kind, fields, &sample, context, is_given)?;
        Ok(Box::new(Self {
            origin,
            parts,
            supply,
            rows_handed_out: 0,
        }))
    }

    fn rows_per_record(&self) -> usize {
        1 + usize::from(self.origin.layout.is_paired)
    }
}

impl Input for TableInput {
    fn origin(&self) -> &Arc<Origin> {
        &self.origin
    }

    fn records_left(&self) -> Option<u64> {
        let rows = self.supply.table.rows?.saturating_sub(self.rows_handed_out);
        Some(rows.div_ceil(self.rows_per_record() as u64))
    }

    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let step = self.rows_per_record();
        let supply = &mut self.supply;
        supply.fill_to(step)?;
        let pending = supply.pending.num_rows();
        // A pair stays in one chunk. Only the table's last row may go out alone.
        let count = match pending {
            0 => return Ok(None),
            1 => 1,
            _ => pending.min(BATCH_ROWS) / step * step,
        };
        let batch = Batch::new(supply.first_rows(count), &self.parts);
        let bytes = count * (supply.row_bytes + size_of::<Record>());
        supply.pending = supply.pending.slice(count, pending - count);
        let first_line = self.rows_handed_out + 1;
        self.rows_handed_out += count as u64;
        let record = |row: usize| Record::new(first_line + row as u64, row..count.min(row + step));
        Ok(Some(Chunk {
            origin: Arc::clone(&self.origin),
            records: (0..count).step_by(step).map(record).collect(),
            content: Content::Arrow { batch, bytes },
        }))
    }
}
