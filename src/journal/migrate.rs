//! Continues the runs of earlier releases.
//!
//! Under record formats 1 and 2, their rows stand in `FILE` itself, and [`resume`](super::resume)
//! moves them to `FILE.part`. What else differs is here.

use std::{fs::File, io, mem};

use anyhow::{Context, Result};

use super::{
    Identity, RowReader, Run, RunRecord,
    lines::RowEnds,
    marks::{Agreement, Mark, Marks},
    record::Held,
};
use crate::{
    board::Tile,
    input::{FieldType, InputColumn},
    output::{Cells, ColumnType, Encoder, Row, Rows},
};

impl Identity {
    /// Whether this run took the name of one of our columns to mean the input's column of that name.
    pub fn means_the_inputs(&self, name: &str) -> bool {
        const NAMES: &str = "path_cost max_frontier max_depth weight beam_width method \
                             optimal_length optimal_cost step fold start_fold tiles";
        let is_brought_by_an_option = name == "step" && self.settings.contains_key("each-state");
        self.is_migrated && NAMES.split(' ').any(|it| it == name) && !is_brought_by_an_option
    }

    /// Whether any A* of this run takes the newest of equal boards, as it then did by default. The
    /// run keeps that rule to its end.
    pub fn began_under_lifo(&self) -> bool {
        let get = |name: &str| self.settings.get(name);
        let may_be_astar = get("algorithm").is_none_or(|it| it == "astar");
        let other_rules = ["tie-break", "cost", "weight", Self::METHODS].map(get);
        !self.has_exact_searches && may_be_astar && other_rules.iter().all(Option::is_none)
    }

    /// How the searches that this run names differ from those that the same options name today.
    pub(super) fn outdated_searches(&self) -> Option<&'static str> {
        let get = |name: &str| self.settings.get(name);
        let is_astar = get("algorithm").map_or(get("weight").is_some(), |names| {
            names.split(',').any(|name| name == "astar")
        });
        if self.has_exact_searches {
            None
        } else if get("weight").is_some_and(|weights| weights.contains('.')) {
            Some("by an earlier release, which rounded weighted estimates down")
        } else {
            (is_astar && get("tie-break").or(get("cost")).is_none())
                .then_some("by an earlier release, whose astar broke ties in another way")
        }
    }

    /// Makes the input's columns what this run saw: only those of the first record, and all as text.
    pub fn restrict(&self, inputs: &mut Vec<InputColumn>) {
        if self.is_migrated {
            let bare = |name: &str| name.trim_start_matches("input_").to_lowercase();
            let known = Vec::from_iter(self.columns.iter().map(|name| bare(name)));
            for input in inputs {
                let is_unnamed = input.name.starts_with("input_");
                input.is_part |= !known.contains(&bare(&input.name)) && !is_unnamed;
                input.field = None;
            }
        }
    }
}

/// Makes the marks that a record of format 1 lacks. All that can be checked is the header, and the
/// rows' numbers if they come first.
pub(super) fn mark_rows(
    file: &File,
    identity: &Identity,
    run: &Run<'_>,
) -> io::Result<(Marks, Agreement)> {
    let header = run.encoder.header().bytes;
    let is_numbered = run.is_ordered && identity.columns.first().is_some_and(|name| name == "row");
    let mut reader = RowReader::new(file, identity.format, 256 << 10);
    let mut marks = Marks::default();
    let mut end = Mark::default();
    while let Some(row) = reader.next()? {
        let is_header = end.bytes == 0 && !header.is_empty();
        let is_right = if is_header {
            row == header
        } else {
            !is_numbered || first_number(row) == identity.shard.row_at(end.rows)
        };
        if !is_right {
            return Ok((marks, Agreement::ChangedAfter(end)));
        }
        end = end.after(row, u64::from(!is_header));
        marks.push(end);
    }
    Ok((marks, Agreement::UpTo(end)))
}

fn first_number(row: &[u8]) -> Option<u64> {
    let mut runs = row.split(|byte| !byte.is_ascii_digit());
    let digits = runs.find(|digits| !digits.is_empty())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// These formats do not say how many places the held rows take, so the rows are counted. Under
/// `--each-state` that tells nothing, and their boards are solved again.
pub(super) fn split_held_rows(
    record: &mut RunRecord,
    convert: impl Fn(&[u8]) -> Result<Vec<u8>>,
) -> Result<()> {
    let (settings, format) = (&record.identity.settings, record.identity.format);
    let held = mem::take(&mut record.held);
    if settings.contains_key("each-state") {
        return Ok(());
    }
    let methods = settings.get(Identity::METHODS);
    let methods = methods.and_then(|it| it.parse().ok()).unwrap_or(1);
    let mut ends = RowEnds::new(format);
    let mut length_of_a_place =
        |text: &[u8]| (0..methods).try_fold(0, |end, _| Some(end + ends.first(&text[end..])?));
    for held in held.values() {
        let (mut rest, mut place) = (held.text.as_bytes(), held.first);
        while let Some(length @ 1..) = length_of_a_place(rest) {
            let rows = convert(&rest[..length])?;
            let one = Held::new(&(place..place + 1), &rows, format);
            record.held.insert(place, one);
            (rest, place) = (&rest[length..], place + 1);
        }
    }
    Ok(())
}

/// Makes a segment of an Arrow spool out of the lines that stood in for a Parquet file in format 2.
/// Their cells are apart by tabs:
///
/// | Cell | Value |
/// | --- | --- |
/// | Nothing | Null |
/// | `"text` | Text, with `\t`, `\n`, `\0` and `\\` for those bytes |
/// | `[1 2 3` | A list of tiles |
/// | Anything else | A number or a truth value, as JSON spells it |
///
/// The first line has each column's name behind a letter for its type, and comes by itself.
pub(super) fn convert_spool(lines: &[u8], encoder: &Encoder) -> Result<Vec<u8>> {
    let mut rows = Rows::default();
    for line in str::from_utf8(lines)?.split_terminator('\n') {
        let cells = Vec::from_iter(line.split('\t'));
        let is_a_name = |(cell, name): (&&str, String)| cell.get(1..).map(unescaped) == Some(name);
        let is_header = line.starts_with(['i', 't', 'l', '?'])
            && cells.iter().zip(encoder.names()).all(is_a_name);
        if !is_header {
            let kinds = encoder.columns().iter().map(|column| &column.kind);
            let row: Option<Vec<_>> = cells.into_iter().zip(kinds).map(SpoolCell::parse).collect();
            let row = row.filter(|row| row.len() == encoder.columns().len());
            encoder.encode(&row.context("a row does not fit its columns")?, &mut rows);
        }
    }
    encoder.finish(&mut rows);
    rows.failure.map_or(Ok(rows.bytes), |why| Err(why.into()))
}

enum SpoolCell {
    Null,
    Integer(u64),
    Real(f64),
    Text(String, FieldType),
    Tiles(Vec<Tile>),
}

impl SpoolCell {
    fn parse((cell, kind): (&str, &ColumnType)) -> Option<Self> {
        Some(match (kind, cell.strip_prefix('"')) {
            _ if cell.is_empty() => Self::Null,
            (ColumnType::Integer, _) => Self::Integer(cell.parse().ok()?),
            (ColumnType::Real, _) => Self::Real(cell.parse().ok()?),
            (ColumnType::Tiles(_), _) => {
                let tiles = cell
                    .get(1..)?
                    .split(' ')
                    .map(|tile| tile.parse::<Tile>().ok());
                Self::Tiles(tiles.collect::<Option<_>>()?)
            }
            (_, Some(text)) => Self::Text(unescaped(text), FieldType::String),
            (_, None) => Self::Text(cell.into(), FieldType::Json),
        })
    }
}

impl Row for Vec<SpoolCell> {
    fn write(&self, cells: &mut impl Cells) {
        for cell in self {
            match cell {
                SpoolCell::Null => cells.null(),
                SpoolCell::Integer(number) => cells.integer(*number),
                SpoolCell::Real(number) => cells.real(*number),
                SpoolCell::Text(text, kind) => cells.text(text.as_bytes(), *kind),
                SpoolCell::Tiles(tiles) => cells.tiles(Some(tiles)),
            }
        }
    }
}

fn unescaped(text: &str) -> String {
    let control = |part: &str| {
        part.replace("\\t", "\t")
            .replace("\\n", "\n")
            .replace("\\0", "\0")
    };
    Vec::from_iter(text.split("\\\\").map(control)).join("\\")
}
