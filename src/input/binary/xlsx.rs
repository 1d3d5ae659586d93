//! Excel workbooks: one sheet, a cell at a time, as CSV.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, Write},
};

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, ExcelDateTime, Reader, Xlsx};
use zip::ZipArchive;

use super::{BinaryFormat, Opened};
use crate::{
    error::Error,
    input::{choose::choose, detect::SampleEnd, options::ReadOptions},
};

pub const FORMAT: BinaryFormat = BinaryFormat {
    noun: "an Excel workbook",
    magic: b"PK\x03\x04",
    open,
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

fn open(mut file: File, options: &mut ReadOptions) -> Result<Opened> {
    check_limits(&file)?;
    file.rewind()?;
    let mut workbook = Workbook::new(BufReader::new(file))?;
    let names = workbook.sheet_names();
    options.delimiter = None;
    let mut warnings = Vec::new();
    let sheet = match &options.sheet {
        Some(given) => find_sheet(&names, given).context("--sheet")?,
        None => {
            let has_boards = |name: &&String| has_boards(&mut workbook, name, options);
            let with_boards: Vec<&String> = names.iter().filter(has_boards).collect();
            let unused = |name| format!("the sheet '{name}' holds boards too; --sheet picks it");
            warnings.extend(with_boards.iter().skip(1).map(unused));
            with_boards
                .first()
                .copied()
                .or(names.first())
                .context("it has no sheet")?
        }
    };
    let sheet = sheet.clone();
    Ok(Opened {
        description: format!("the sheet '{sheet}'"),
        warnings,
        write_text: Box::new(move |out| write_sheet(&mut workbook, &sheet, out)),
    })
}

/// The sizes that an archive states may be false, so the shared parts are measured.
fn check_limits(file: &File) -> Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let is_workbook = archive.index_for_name("[Content_Types].xml").is_some();
    ensure!(is_workbook, "it is another kind of zip archive; unpack it");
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
    Ok(())
}

/// By its name in any case, or by a number from 1.
fn find_sheet<'a>(names: &'a [String], given: &str) -> Result<&'a String, Error> {
    let named = names
        .iter()
        .find(|name| name.to_lowercase() == given.to_lowercase());
    let numbered = || names.get(given.parse::<usize>().ok()?.checked_sub(1)?);
    let known = names.iter().map(|name| &**name);
    named
        .or_else(numbered)
        .ok_or_else(|| Error::unknown("sheet", given, known))
}

fn has_boards(workbook: &mut Workbook, sheet: &str, options: &ReadOptions) -> bool {
    let mut sample = io::Cursor::new(vec![0; SAMPLE].into_boxed_slice());
    let end = match write_sheet(workbook, sheet, &mut sample) {
        Ok(()) => SampleEnd::End,
        Err(_) => SampleEnd::Largest,
    };
    let text = &sample.get_ref()[..sample.position() as usize];
    match choose(text, end, options) {
        Ok(reading) => reading.is_some_and(|reading| reading.score.boards > 0),
        // Boards that need an option to be read are boards all the same.
        Err(refusal) => refusal.is_doubt,
    }
}

/// Line n is row n, so that a message can name it.
fn write_sheet(workbook: &mut Workbook, sheet: &str, out: &mut dyn Write) -> Result<()> {
    /// Rows are filled up to the sheet's stated width, since a last cell that is empty may be the
    /// blank. Stray formatting can make a sheet seem far wider.
    const WIDEST_PADDING: u32 = 256;
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let width = cells
        .dimensions()
        .end
        .1
        .saturating_add(1)
        .min(WIDEST_PADDING) as usize;
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(out);
    let (mut row, mut written) = (vec![String::new(); width], 0);
    while let Some(cell) = cells.next_cell()? {
        let (line, column) = cell.get_position();
        let Some(text) = text_of(cell.get_value()) else {
            continue;
        };
        if line < written || line >= MOST_ROWS || column >= MOST_COLUMNS {
            bail!("the sheet '{sheet}' has a cell out of place");
        }
        for _ in written..line {
            csv.write_record(&row)?;
            row = vec![String::new(); width];
        }
        written = line;
        row.resize(row.len().max(column as usize + 1), String::new());
        row[column as usize] = text;
    }
    csv.write_record(&row)?;
    Ok(csv.flush()?)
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
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let clock = format!("{hour:02}:{minute:02}:{second:02}");
    match time.as_f64() {
        days if time.is_duration() && days >= 1.0 => days.to_string(),
        days if days < 1.0 => clock,
        days if days.fract() == 0.0 => date,
        _ => format!("{date} {clock}"),
    }
}
