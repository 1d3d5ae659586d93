//! Where the rows of a table begin, and which line above them names its columns.

use std::{cmp::Reverse, ops::Range};

use super::{
    roles::{families, is_board_name},
    sample::Reading,
    spans::Span,
    table::Table,
};
use crate::input::{
    cursor::Record,
    fields::Fields,
    line_kind::{self, LineKind, announcement, is_meant_as_board, prefix},
    names::{board_rank, is_goal_label},
};

/// What parts the columns of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Delimiter,
    /// Spaces part the words of a title too, so a header must fit its columns exactly.
    Spaces,
}

pub fn text_of(field: &[u8]) -> String {
    let is_padding = |character: char| character.is_whitespace() || character == '\u{feff}';
    prefix(field).trim_matches(is_padding).to_owned()
}

fn is_number(field: &[u8]) -> bool {
    let number = text_of(field).replace(',', ".").parse::<f64>();
    number.is_ok_and(f64::is_finite)
}

/// The first of these fields, if they count up by one, as the column names that pandas makes do.
pub fn counts_up_from<'a>(mut fields: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let number = |field| text_of(field).parse::<usize>().ok();
    let first = number(fields.next()?).filter(|&first| first <= 1)?;
    let mut rest = fields.zip(first + 1..).peekable();
    rest.peek()?;
    rest.all(|(field, expected)| number(field) == Some(expected))
        .then_some(first)
}

pub fn header_or_board(record: &Record) -> String {
    format!(
        "line {} can be a header or a board; give --header or --no-header",
        record.line
    )
}

/// The reading of a table that may have titles and a header above its rows.
pub fn reading(mut table: Table<'_>, parting: Parting) -> Option<Reading> {
    let search = Search {
        width: table.usual_width(),
        table: &table,
        parting,
    };
    let found = search.header();
    let header_row = found.clone().unwrap_or(None);
    let first = header_row.map_or_else(|| search.first_row(), |header| header + 1);
    let start_of = |record: &Record| record.start as usize;
    let end = table.sample.text.len();
    let start = match header_row {
        Some(header) => end.min(table.records[header].end as usize + 1),
        None => table.records.get(first).map_or(end, start_of),
    };
    let header = match header_row {
        Some(row) => {
            let Record { start, end, .. } = table.records[row];
            Some((names_of(&table.rows[row]), start as usize..end as usize))
        }
        None => search.commented_header(start),
    };
    let names = search.aligned(header.as_ref().map_or(&[], |(names, _)| names));

    table.layout.has_headings = header.is_none() && table.sample.has_title_above(start);
    table.layout = table.layout.with_names(names);
    let goal_row =
        (first..table.rows.len()).find(|&row| header_row.is_none() && says_goal(&table.rows[row]));
    let goal_line = goal_row.map(|row| table.records[row].line);
    let mut reading = table.reading(first, start)?;
    if let Some(line) = goal_line.filter(|_| reading.layout.goal.is_none()) {
        let warning =
            format!("line {line} speaks of a goal, but is read as a start; see --pairs and --goal");
        reading.warnings.push(warning);
        // A comment that happens to speak of boards must not outrank the labels.
        reading.is_named = false;
    }
    // A lone word above a column of boards may as well be a label.
    reading.is_named &= reading.layout.width > 1;
    reading.preface.extend(header.map(|(_, place)| place));
    reading.doubt = reading.doubt.or(found.err());
    Some(reading)
}

fn says_goal(row: &Fields) -> bool {
    const SEARCHED_FIELDS: usize = 4;
    let mut fields = row.iter().take(SEARCHED_FIELDS);
    fields.any(|field| is_goal_label(prefix(field)))
}

fn names_of(row: &Fields) -> Vec<String> {
    row.iter().map(text_of).collect()
}

struct Search<'a> {
    table: &'a Table<'a>,
    parting: Parting,
    /// How many fields the rows have.
    width: usize,
}

impl Search<'_> {
    fn best(&self) -> Option<&Span> {
        self.table.spans.best()
    }

    /// The first record that is mostly tiles, or that has a board where the others have theirs.
    fn first_with_tiles(&self) -> usize {
        let table = self.table;
        let has_tiles = |&row: &usize| {
            let is_figure = announcement(table.text(row)).is_some_and(|numbers| numbers.len() == 1);
            let has_board = |span: &Span| is_meant_as_board(table.rows[row].get(span.fields.start));
            table.layout.blank.classify(table.text(row)).is_tiles() && !is_figure
                || table.spans.found.iter().any(has_board)
        };
        let first_board = self.best().map_or(table.rows.len(), |best| best.rows[0]);
        (0..first_board).find(has_tiles).unwrap_or(first_board)
    }

    /// The first record that cannot be a title, in a table with no header.
    fn first_row(&self) -> usize {
        let is_row = |&index: &usize| {
            let row = &self.table.rows[index];
            let is_full = self.parting == Parting::Delimiter && row.filled_len() == self.width;
            is_full && row.iter().any(is_number)
                || line_kind::classify(self.table.text(index)).is_tiles()
        };
        let end = self.first_with_tiles();
        (0..end).find(is_row).unwrap_or(end)
    }

    fn fits(&self, names: usize) -> bool {
        let needed = self.best().map_or(1, |best| best.fields.end);
        match self.parting {
            _ if names == self.width || names + 1 == self.width => true,
            Parting::Delimiter => names >= needed,
            Parting::Spaces => false,
        }
    }

    /// The header's record. An error says what the user must settle.
    fn header(&self) -> Result<Option<usize>, String> {
        let (rows, options) = (&self.table.rows, self.table.sample.options);
        if options.header == Some(false) {
            return Ok(None);
        }
        let end = self.first_with_tiles();
        let above = (0..end).filter(|&index| self.fits(rows[index].len()));
        let names_the_board = |&index: &usize| {
            let is_it = |field| is_board_name(&text_of(field), options);
            rows[index].iter().any(is_it)
        };
        if let Some(named) = above.clone().rfind(names_the_board) {
            return Ok(Some(named));
        }
        if let Some(best) = self.best().filter(|_| end < rows.len())
            && self.numbers_the_columns(end, &best.fields)?
        {
            return Ok(Some(end));
        }
        let is_all_names = |&index: &usize| {
            let row = &rows[index];
            let named = row.iter().filter(|field| !field.trim_ascii().is_empty());
            row.len() >= self.width.min(2)
                && 2 * named.count() > self.width
                && !row.iter().any(is_number)
        };
        let most_names =
            |&index: &usize| (rows[index].filled_len().min(self.width), Reverse(index));
        let worded = above.filter(is_all_names).max_by_key(most_names);
        let is_asked_for = options.header == Some(true) && !rows.is_empty();
        Ok(worded.or(is_asked_for.then(|| end.saturating_sub(1))))
    }

    /// A header behind `# ` on the line above `start`, as numpy writes it, and its place.
    fn commented_header(&self, start: usize) -> Option<(Vec<String>, Range<usize>)> {
        let sample = self.table.sample;
        let above = sample.text[..start].strip_suffix(b"\n")?;
        let at = memchr::memrchr(b'\n', above).map_or(0, |end| end + 1);
        if line_kind::without_content(&above[at..]) != Some(LineKind::Comment) {
            return None;
        }
        let mut fields = Fields::default();
        let line = above[at..].strip_prefix(b"#")?.trim_ascii_start();
        self.table.layout.split(line, &mut fields).ok()?;
        let mut names = names_of(&fields);
        if names.len() + 1 == self.width {
            names.insert(0, "#".into());
        }
        let board = &self.best()?.fields;
        let names_the_board = |name: &String| board_rank(name).is_some();
        let is_header = names.len() == self.width
            && sample.options.header != Some(false)
            && (names.get(board.start).is_some_and(names_the_board)
                || families(&names).contains(board));
        is_header.then_some((names, at..start))
    }

    /// A name for each column. pandas and R write none above the row names.
    fn aligned(&self, header: &[String]) -> Vec<String> {
        let filled = header.iter().rposition(|name| !name.is_empty());
        let mut names = header[..filled.map_or(0, |last| last + 1)].to_vec();
        let board = self.best().map_or(0, |best| best.fields.start);
        let rank_at = |field: Option<usize>| board_rank(header.get(field?)?);
        let fits_as_it_is =
            board == 0 || rank_at(Some(board)).is_some() && rank_at(board.checked_sub(1)).is_none();
        if header.len() + 1 == self.width && (self.parting == Parting::Spaces || !fits_as_it_is) {
            names.insert(0, String::new());
        }
        names.resize(names.len().max(self.width), String::new());
        names
    }

    /// Whether a row numbers the columns of the tiles, as pandas does.
    fn numbers_the_columns(&self, index: usize, board: &Range<usize>) -> Result<bool, String> {
        let (table, options) = (self.table, self.table.sample.options);
        let row = &table.rows[index];
        let is_shifted =
            self.parting == Parting::Spaces && row.len() + 1 == self.width && board.start > 0;
        let named = row.iter().skip_while(|field| field.is_empty());
        // Above one column of boards and its index, pandas writes just `,0`.
        let is_series = row.len() == 2 && row.get(0).is_empty() && row.get(1) == b"0";
        let all_count_up = is_series || counts_up_from(named).is_some();
        let tiles = row.iter().skip(board.start - usize::from(is_shifted));
        let counts_from = counts_up_from(tiles.take(board.len()));
        let Some(counts_from) = counts_from.or(all_count_up.then_some(1)) else {
            return Ok(false);
        };
        let is_asked_for = options.header == Some(true);
        let Some(next) = table.rows.get(index + 1) else {
            return Ok(is_asked_for);
        };
        let others = || (0..self.width).filter(|field| !board.contains(field));
        let names_figures =
            others().any(|field| !is_number(row.get(field)) && is_number(next.get(field)));
        let next_has_zero =
            (board.clone()).any(|field| text_of(next.get(field)).parse() == Ok(0.0));
        let is_a_board = board.len() > 1 && (counts_from == 0 || !next_has_zero);
        let has_figures = others().any(|field| is_number(row.get(field))) && !all_count_up;
        if is_asked_for || is_shifted || names_figures || !is_a_board && !has_figures {
            return Ok(true);
        }
        let may_have_header =
            self.parting == Parting::Delimiter && options.format.as_deref() != Some("lines");
        if may_have_header && !has_figures && index == 0 {
            return Err(header_or_board(&table.records[index]));
        }
        Ok(false)
    }
}
