//! Grids, perhaps each under its size.

use super::{
    Format,
    grid::{self, GridStyle},
};
use crate::input::{
    between::{next_record_line, take_block},
    cursor::Cursor,
    detect::{Reading, Sample},
    fields::Fields,
    layout::{Fielding, Layout, Syntax},
    line_kind::{LineKind, classify},
};

pub const FORMAT: Format = Format {
    names: &["grids"],
    is_detected: true,
    propose,
};

struct Grids(GridStyle);

fn propose(sample: &Sample<'_>) -> Vec<Reading> {
    let options = sample.options;
    let is_allowed = !options.names_a_column() && options.delimiter.is_none();
    let Some(start) = grid::first_numbers(sample).filter(|_| is_allowed) else {
        return Vec::new();
    };
    let reading = |style| {
        let mut layout = sample.layout(Grids(style), Fielding::Fixed);
        layout.has_headings = sample.has_title_above(start);
        let mut reading = sample.reading(layout, start);
        reading.score.looks_like_tiles = true;
        reading
    };
    // Long lines that make no grid are mistyped boards of their own.
    let may_be_a_row = |line: &&[u8]| match classify(line) {
        LineKind::Tiles(1) => line.len() <= 6,
        LineKind::Tiles(words) => words < 7 && line.len() < 36,
        _ => true,
    };
    let may_be_grids = grid::first_run(sample).iter().all(may_be_a_row) || options.format.is_some();
    let readings = GridStyle::candidates(sample).into_iter().map(reading);
    readings
        .filter(|reading| may_be_grids || reading.score.tiles > 0)
        .collect()
}

impl Syntax for Grids {
    fn name(&self) -> String {
        let sized = if self.0.has_size_line {
            ", each under its size"
        } else {
            ""
        };
        format!("grids{sized}")
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_size_line =
            |line: &[u8], kind| kind == LineKind::Prose && grid::is_numbers(line, kind);
        while let Some(line) = next_record_line(cursor, layout, is_size_line) {
            let end = if grid::is_numbers(line, layout.blank.classify(line)) {
                self.0.end(cursor, cursor.at, layout)
            } else {
                Some(cursor.at + line.len())
            };
            let Some(end) = end else { break };
            take_block(cursor, layout, end);
        }
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        fields.shape = self.0.push(record, layout, fields)?;
        Ok(())
    }
}
