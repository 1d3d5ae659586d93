//! A typed table as an input. Its record batches become chunks as they are.

use std::{borrow::Cow, sync::Arc};

use anyhow::{Result, bail};
use arrow_array::{Int64Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde::Deserialize;

use super::{
    batch::{Batch, Part, TableFields, bytes_of},
    chunk::{Chunk, Content},
    cursor::Record,
    detect::SEARCHED_RECORDS,
    folders::Folders,
    layout::Origin,
    limits::BATCH_ROWS,
    options::ReadOptions,
    table_layout,
};

/// The rows of a table, as its reader gives them.
pub struct Batches {
    pub schema: SchemaRef,
    /// How many rows there are, if that is known beforehand.
    pub rows: Option<u64>,
    pub batches: Box<dyn Iterator<Item = Result<RecordBatch>> + Send>,
}

pub struct TableInput {
    pub origin: Arc<Origin>,
    pub hints: Vec<String>,
    parts: Arc<[Part]>,
    supply: Supply,
}

/// Cuts batches of any size into pieces of a chunk's size.
struct Supply {
    table: Batches,
    index: Option<RangeIndex>,
    /// The rows that have been read and not yet handed out, and the mean size of one.
    pending: RecordBatch,
    row_bytes: usize,
    rows_read: u64,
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
    fn add_to(&self, rows: &RecordBatch, earlier: u64) -> Result<RecordBatch> {
        // pandas gives this name to an unnamed index that it stores as a column.
        let name = self.name.as_deref().unwrap_or("__index_level_0__");
        let (schema, mut columns, count) = rows.clone().into_parts();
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
        const HONOURED: [&str; 6] = [
            "size",
            "blank",
            "positions",
            "no-positions",
            "board-column",
            "goal-column",
        ];
        let settings = options.settings();
        if let Some((name, _)) = settings.iter().find(|(name, _)| !HONOURED.contains(name)) {
            bail!("--{name} applies only to files");
        }
        Ok(Self {
            schema: table.schema(),
            rows: Some(table.num_rows() as u64),
            batches: Box::new(std::iter::once(Ok(table.clone()))),
        })
    }
}

impl Supply {
    fn new(mut table: Batches) -> Result<Self> {
        // Rows that were filtered or split after pandas wrote them keep an index that no longer fits.
        let fits = |index: &RangeIndex| table.rows.is_some() && index.len() == table.rows;
        let index = RangeIndex::of(&table.schema).filter(fits);
        let first = table.batches.next().transpose()?;
        let first = first.unwrap_or_else(|| RecordBatch::new_empty(Arc::clone(&table.schema)));
        let mut supply = Self {
            table,
            index,
            pending: first.clone(),
            row_bytes: 0,
            rows_read: 0,
        };
        supply.pending = supply.admit(first)?;
        Ok(supply)
    }

    fn admit(&mut self, mut rows: RecordBatch) -> Result<RecordBatch> {
        if let Some(index) = &self.index {
            rows = index.add_to(&rows, self.rows_read)?;
        }
        self.rows_read += rows.num_rows() as u64;
        self.row_bytes = bytes_of(&rows).div_ceil(rows.num_rows().max(1));
        Ok(rows)
    }

    /// Reads until so many rows are pending, or the table ends.
    fn fill_to(&mut self, wanted: usize) -> Result<()> {
        while self.pending.num_rows() < wanted
            && let Some(next) = self.table.batches.next()
        {
            let next = self.admit(next?)?;
            self.pending = match self.pending.num_rows() {
                0 => next,
                _ => arrow_select::concat::concat_batches(&next.schema(), [&self.pending, &next])?,
            };
        }
        Ok(())
    }

    fn first_rows(&self, most: usize) -> Cow<'_, RecordBatch> {
        match self.pending.num_rows() {
            rows if rows <= most => Cow::Borrowed(&self.pending),
            _ => Cow::Owned(self.pending.slice(0, most)),
        }
    }

    fn rows_handed_out(&self) -> u64 {
        self.rows_read - self.pending.num_rows() as u64
    }
}

impl TableInput {
    /// A table `is_given` if a program made it, and so means by `board` nothing but the board.
    pub fn open(
        name: String,
        table: Batches,
        is_given: bool,
        options: &ReadOptions,
        folders: &Folders,
    ) -> Result<Self> {
        /// So that a table in very small batches does not show its layout by a single row.
        const FEWEST_SAMPLE_ROWS: usize = 8;
        const LARGE_ROW: usize = 64 << 10;
        let mut supply = Supply::new(table)?;
        supply.fill_to(if supply.row_bytes > LARGE_ROW {
            1
        } else {
            FEWEST_SAMPLE_ROWS
        })?;
        let sample = supply.first_rows(SEARCHED_RECORDS).into_owned();
        let fields = TableFields::of(&sample);
        let sample = Batch::new(sample, &fields.parts);
        let (layout, hints) = table_layout::detect(&fields, &sample, is_given, options, folders)?;
        Ok(Self {
            origin: Arc::new(Origin::new(name, layout)),
            hints,
            parts: fields.parts,
            supply,
        })
    }

    fn rows_per_record(&self) -> usize {
        1 + usize::from(self.origin.layout.is_paired)
    }

    pub fn records_left(&self) -> Option<u64> {
        let rows = (self.supply.table.rows?).saturating_sub(self.supply.rows_handed_out());
        Some(rows.div_ceil(self.rows_per_record() as u64))
    }

    pub fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let step = self.rows_per_record();
        let supply = &mut self.supply;
        supply.fill_to(step)?;
        let (pending, earlier) = (supply.pending.num_rows(), supply.rows_handed_out());
        // A pair stays in one chunk. Only the table's last row may go out alone.
        let count = match pending {
            0 => return Ok(None),
            1 => 1,
            _ => pending.min(BATCH_ROWS) / step * step,
        };
        let rows = supply.first_rows(count).into_owned();
        supply.pending = supply.pending.slice(count, pending - count);
        let record = |start: usize| Record {
            row: 0,
            line: earlier + start as u64 + 1,
            start: start as u32,
            end: count.min(start + step) as u32,
        };
        Ok(Some(Chunk {
            origin: Arc::clone(&self.origin),
            records: (0..count).step_by(step).map(record).collect(),
            content: Content::Arrow {
                batch: Batch::new(rows, &self.parts),
                bytes: count * (supply.row_bytes + size_of::<Record>()),
            },
        }))
    }
}
