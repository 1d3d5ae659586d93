//! Excel workbooks: one sheet, a cell at a time, as CSV.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, Write},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, Sheet, SheetVisible, Xlsx};
use zip::ZipArchive;

use crate::{
    error::Error,
    input::{
        bytes::{Bytes, unpack::ZIP_ARCHIVE},
        context::InputContext,
        detect::{SampleEnd, probes::choose},
        limits::LARGEST_COPY,
        line_kind::UNSAVED_FORMULA,
        options::{Declined, ReadOptions},
    },
};

/// A sheet is streamed, while the strings and styles that sheets share are held in memory.
const LARGEST_SHEET: u64 = 4 << 30;
const LARGEST_SHARED_PARTS: u64 = 256 << 20;

/// Excel's own limits.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

/// How much of a sheet's text is searched for boards.
const SAMPLE: usize = 256 << 10;

type Workbook = Xlsx<BufReader<File>>;

/// Returns the sheet's text, and tells the `context` of the sheet.
pub fn open(mut file: File, context: &mut InputContext) -> Result<Bytes> {
    check_limits(&file, &context.options)?;
    file.rewind()?;
    let mut workbook = Workbook::new(BufReader::new(file))?;
    (context.options.delimiter, context.extension) = (None, Some(b','));
    let sheets = workbook.sheets_metadata().iter().cloned();
    let (visible, hidden): (Vec<_>, Vec<_>) =
        sheets.partition(|it| it.visible == SheetVisible::Visible);
    let Sheet { name, .. } = if let Some(given) = &context.options.sheet {
        find_sheet(&visible, &hidden, given).context("--sheet")?
    } else {
        let without_folders = Arc::new(InputContext {
            folders: Vec::new(),
            ..context.clone()
        });
        let has_boards = |sheet: &&Sheet| has_boards(&mut workbook, &sheet.name, &without_folders);
        let with_boards = Vec::from_iter(visible.iter().chain(&hidden).filter(has_boards));
        let first = with_boards.iter().copied().find(|it| visible.contains(it));
        let chosen = first.or(visible.first());
        let chosen = chosen.context("it has no visible sheet; --sheet picks a hidden one")?;
        for other in with_boards.into_iter().filter(|it| *it != chosen) {
            let kind = if hidden.contains(other) {
                "hidden "
            } else {
                ""
            };
            let hint = format!(
                "the {kind}sheet '{}' holds boards too; --sheet picks it",
                other.name
            );
            context.hints.push(hint);
        }
        chosen
    };
    let mut csv = tempfile::spooled_tempfile(SAMPLE);
    let merged = workbook.merge_cells_by_sheet_name(name)?;
    context.has_unsaved_formulas = write_sheet(&mut workbook, name, merged, &mut csv)?;
    context.sheet = Some(name.clone());
    csv.rewind()?;
    Ok(Box::new(csv))
}

/// The sizes that an archive states may be false, so the shared parts are measured.
fn check_limits(file: &File, options: &ReadOptions) -> Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let is_workbook = archive.index_for_name("[Content_Types].xml").is_some();
    ensure!(is_workbook, Declined(format!("it is {ZIP_ARCHIVE}")));
    let mut room = LARGEST_SHARED_PARTS;
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        if name.contains("worksheets/") && name.ends_with(".xml") {
            ensure!(
                part.size() <= LARGEST_SHEET,
                "a sheet unpacks to more than 4 GiB"
            );
        } else if name.ends_with(".xml") || name.ends_with(".rels") {
            let size = io::copy(&mut part.take(room + 1), &mut io::sink())?;
            room = (room.checked_sub(size))
                .context("its strings and styles unpack to more than 256 MiB; save it as CSV")?;
        }
    }
    Ok(options.check_memory(LARGEST_SHARED_PARTS - room, "its strings and styles")?)
}

/// Any sheet by its name in any case, or a visible one by its number from 1.
fn find_sheet<'a>(visible: &'a [Sheet], hidden: &'a [Sheet], given: &str) -> Result<&'a Sheet> {
    let all = || visible.iter().chain(hidden);
    let named = all().find(|it| it.name.to_lowercase() == given.to_lowercase());
    let numbered = || visible.get(given.parse::<usize>().ok()?.checked_sub(1)?);
    let unknown = || Error::unknown("sheet", given, all().map(|it| &*it.name));
    Ok(named.or_else(numbered).ok_or_else(unknown)?)
}

fn has_boards(workbook: &mut Workbook, sheet: &str, context: &Arc<InputContext>) -> bool {
    let mut sample = io::Cursor::new(vec![0; SAMPLE].into_boxed_slice());
    let end = match write_sheet(workbook, sheet, Vec::new(), &mut sample) {
        Ok(_) => SampleEnd::End,
        Err(_) => SampleEnd::Largest,
    };
    let text = &sample.get_ref()[..sample.position() as usize];
    let reading = choose(text, end, context).ok().flatten();
    reading.is_some_and(|reading| reading.evidence.found() > 0)
}

/// The ranges of a sheet whose cells are merged. Only the first cell of each has a value.
struct MergedCells {
    /// The ranges further down, the nearest last.
    below: Vec<Dimensions>,
    /// The ranges that have begun, each with its value.
    open: Vec<(Dimensions, String)>,
}

impl MergedCells {
    fn new(mut ranges: Vec<Dimensions>) -> Self {
        ranges.sort_unstable_by_key(|range| std::cmp::Reverse(range.start));
        Self {
            below: ranges,
            open: Vec::new(),
        }
    }

    /// Gives each merged cell of a row the value of its range.
    fn fill(&mut self, line: u32, row: &mut Vec<String>) {
        self.open.retain(|(range, _)| range.end.0 >= line);
        while let Some(range) = self.below.pop_if(|range| range.start.0 <= line) {
            let value = row.get(range.start.1 as usize);
            let value = value.filter(|it| range.start.0 == line && !it.is_empty());
            self.open.extend(value.map(|it| (range, it.clone())));
        }
        // A title that is merged across the table must not become a row of names.
        let is_alone = row.iter().filter(|cell| !cell.is_empty()).count() == 1;
        for (range, value) in &self.open {
            if !(is_alone && range.start.0 == line) {
                let columns =
                    range.start.1 as usize..range.end.1.min(MOST_COLUMNS - 1) as usize + 1;
                row.resize(row.len().max(columns.end), String::new());
                columns.for_each(|column| row[column].clone_from(value));
            }
        }
    }
}

/// Writes a sheet as CSV, with a record for each row, be it empty. Returns whether it has a formula
/// with no saved value.
fn write_sheet(
    workbook: &mut Workbook,
    sheet: &str,
    merged: Vec<Dimensions>,
    out: &mut dyn Write,
) -> Result<bool> {
    /// Rows are filled up to the sheet's stated width, since a last cell that is empty may be the
    /// blank. Stray formatting can make a sheet seem far wider.
    const WIDEST_PADDING: u32 = 256;
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let width = (cells.dimensions().end.1.saturating_add(1)).min(WIDEST_PADDING) as usize;
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(out);
    let (mut merged, mut room) = (MergedCells::new(merged), LARGEST_COPY);
    let mut write_row = |line, mut row: Vec<String>| {
        // A row with no value of its own only makes the merged row above it taller.
        if !row.is_empty() {
            merged.fill(line, &mut row);
        }
        row.resize(row.len().max(width), String::new());
        let bytes: usize = row.iter().map(|cell| cell.len() + 1).sum();
        room = (room.checked_sub(bytes as u64)).context("a sheet has more than 4 GiB of text")?;
        anyhow::Ok(csv.write_record(row)?)
    };
    let (mut row, mut written, mut has_unsaved_formulas) = (Vec::new(), 0, false);
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let (line, column) = cell.pos;
        let text = match text_of(&cell.value) {
            Some(text) => text,
            None if cell.formula.is_some() => {
                has_unsaved_formulas = true;
                UNSAVED_FORMULA.into()
            }
            None => continue,
        };
        if line < written || line >= MOST_ROWS || column >= MOST_COLUMNS {
            bail!("the sheet '{sheet}' has a cell out of place");
        }
        for earlier in written..line {
            write_row(earlier, std::mem::take(&mut row))?;
        }
        written = line;
        row.resize(row.len().max(column as usize + 1), String::new());
        row[column as usize] = text;
    }
    write_row(written, row)?;
    csv.flush()?;
    Ok(has_unsaved_formulas)
}

fn text_of(value: &DataRef<'_>) -> Option<String> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => iso_time(time),
        DataRef::Error(error) => error.to_string(),
    })
}

fn iso_time(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let mut clock = format!("{hour:02}:{minute:02}:{second:02}");
    if milli > 0 {
        clock += &format!(".{milli:03}");
    }
    match time.as_f64() {
        days if time.is_duration() && days >= 1.0 => days.to_string(),
        days if days < 1.0 => clock,
        days if days.fract() == 0.0 => date,
        _ => format!("{date} {clock}"),
    }
}
