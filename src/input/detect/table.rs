//! A sample as rows of fields, on its way to being a [`Reading`].

use super::{
    roles,
    sample::{Reading, Sample},
    spans::Spans,
};
use crate::input::{cursor::Record, fields::Fields, layout::Layout, limits::LONGEST_BOARD};

pub struct Table<'a> {
    pub sample: &'a Sample<'a>,
    pub layout: Layout,
    pub records: Vec<Record>,
    /// A record that cannot be split has no fields.
    pub rows: Vec<Fields>,
    pub spans: Spans,
}

impl<'a> Table<'a> {
    /// `None` if no record has `least` fields.
    pub fn new(sample: &'a Sample<'a>, layout: Layout, start: usize, least: usize) -> Option<Self> {
        let records = sample.records(&layout, start);
        let split = |record: &Record| {
            let mut fields = Fields::cut_to(LONGEST_BOARD + 1);
            let is_split = layout.split(record.of(sample.text), &mut fields).is_ok();
            if is_split { fields } else { Fields::default() }
        };
        let rows: Vec<Fields> = records.iter().map(split).collect();
        rows.iter().any(|row| row.len() >= least).then(|| Self {
            sample,
            spans: Spans::in_rows(&rows, &layout),
            layout,
            records,
            rows,
        })
    }

    pub fn text(&self, row: usize) -> &'a [u8] {
        self.records[row].of(self.sample.text)
    }

    /// The commonest number of fields in the rows that hold boards.
    pub fn usual_width(&self) -> usize {
        let Some(best) = self.spans.best() else {
            return self.rows.iter().map(Fields::filled_len).max().unwrap_or(1);
        };
        let width = |&row: &usize| self.rows[row].filled_len().max(best.fields.end);
        let mut widths: Vec<usize> = best.rows.iter().map(width).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(usize::eq).max_by_key(|same| same.len());
        commonest.map_or(1, |same| same[0])
    }

    /// Picks the board and the goal, once the layout has its names. The data begins with row
    /// `first`, at `start`. `None` if nothing speaks for this table.
    pub fn reading(mut self, first: usize, start: usize) -> Option<Reading> {
        let has_names = self.layout.names.iter().any(|name| !name.is_empty());
        let rows = &self.rows[first..];
        let roles = roles::assign(&mut self.layout, rows, &self.spans, self.sample.options)?;
        let mut reading = self.sample.reading(self.layout, start);
        reading.has_header = has_names;
        match roles {
            Ok(roles) => {
                reading.is_named = roles.is_named;
                reading.warnings = roles.warnings(&reading.layout);
            }
            Err(why) => reading.doubt = Some(why),
        }
        Some(reading)
    }
}
