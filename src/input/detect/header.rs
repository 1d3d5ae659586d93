//! Where the rows of a table begin, and which line above them names its columns.

use std::{cmp::Reverse, ops::Range};

use super::{
    Sample, Spans,
    roles::{families, is_board_name},
};
use crate::input::{
    blank::Blank,
    cursor::Record,
    fields::Fields,
    layout::Layout,
    line_kind::{self, is_meant_as_board, prefix},
    names::board_rank,
};

/// A sample, as the records and the fields of a table.
pub struct Search<'a> {
    pub sample: &'a Sample<'a>,
    pub layout: &'a Layout,
    pub records: &'a [Record],
    pub rows: &'a [Fields],
    pub spans: &'a Spans,
    /// How many fields the rows have.
    pub width: usize,
    /// Spaces part the words of a title too, so a header must then fit its columns exactly.
    pub is_spaced: bool,
}

#[derive(Default)]
pub struct Header {
    /// Empty if there is no header.
    pub names: Vec<String>,
    pub place: Range<usize>,
    /// The first record that is a row.
    pub first_row: usize,
    pub doubt: Option<String>,
}

fn text_of(field: &[u8]) -> &str {
    prefix(field).trim_matches(|mark: char| mark.is_whitespace() || mark == '\u{feff}')
}

fn names_of(row: &Fields) -> Vec<String> {
    row.iter().map(|field| text_of(field).into()).collect()
}

/// The first of these fields, if they count up by one, as the column names that pandas makes do.
fn counts_up_from<'a>(mut fields: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let number = |field| text_of(field).parse::<usize>().ok();
    let first = number(fields.next()?).filter(|&first| first <= 1)?;
    let mut rest = fields.zip(first + 1..).peekable();
    rest.peek()?;
    rest.all(|(field, expected)| number(field) == Some(expected))
        .then_some(first)
}

impl Search<'_> {
    pub fn header(&self) -> Header {
        let tiles = self.first_with_tiles();
        let found = self.header_row(tiles);
        if let Ok(Some(row)) = found {
            return Header {
                names: self.aligned(names_of(&self.rows[row])),
                place: self.records[row].range(),
                first_row: row + 1,
                doubt: None,
            };
        }
        // A full row with a figure in it is no title, even if its board is lost.
        let is_row = |row: &Fields| {
            let is_full = !self.is_spaced && self.width > 1 && row.filled_len() == self.width;
            is_full && (0..self.width).any(|field| row.is_number(field))
        };
        let first_row = self.rows[..tiles].iter().position(is_row).unwrap_or(tiles);
        Header {
            first_row,
            doubt: found.err(),
            ..self.commented_header(first_row).unwrap_or_default()
        }
    }

    fn board(&self) -> Option<&Range<usize>> {
        self.spans.best().map(|best| &best.fields)
    }

    /// The first record that is mostly tiles, or that has a board where the others have theirs.
    fn first_with_tiles(&self) -> usize {
        let best = self.spans.best();
        let has_tiles = |(record, row): (&Record, &Fields)| {
            let kind = self.layout.blank.classify(record.of(self.sample.text));
            let mut fields = best.map_or(0..row.len(), |it| it.fields.start..it.fields.start + 1);
            kind.is_tiles() || fields.any(|field| is_meant_as_board(row.get(field)))
        };
        let first_board = best.map_or(self.rows.len(), |best| best.rows[0]);
        let mut above = self.records.iter().zip(&self.rows[..first_board]);
        above.position(has_tiles).unwrap_or(first_board)
    }

    /// The header's record, which is no later than `tiles`. An error says what the user must settle.
    fn header_row(&self, tiles: usize) -> Result<Option<usize>, String> {
        let (rows, options) = (self.rows, self.sample.options());
        if options.header == Some(false) {
            return Ok(None);
        }
        let fits = |&index: &usize| {
            let names = rows[index].len();
            (names..=names + 1).contains(&self.width)
                || !self.is_spaced && names >= self.board().map_or(1, |board| board.end)
        };
        let above = (0..tiles).filter(fits);
        let is_board = |name| is_board_name(text_of(name), options);
        let names_the_board = |&index: &usize| rows[index].iter().any(is_board);
        if let Some(named) = above.clone().rfind(names_the_board) {
            return Ok(Some(named));
        }
        let is_all_names = |&index: &usize| {
            let row = &rows[index];
            let named = row.iter().filter(|field| !field.trim_ascii().is_empty());
            row.len() > 1
                && 2 * named.count() > self.width
                && !(0..row.len()).any(|it| row.is_number(it))
        };
        let most_names =
            |&index: &usize| (rows[index].filled_len().min(self.width), Reverse(index));
        let worded = above.filter(is_all_names).max_by_key(most_names);
        // Under names for all columns, a row that counts up is the goal board.
        if worded.is_none_or(|index| rows[index].filled_len() < self.width)
            && self.numbers_the_columns(tiles)?
        {
            return Ok(Some(tiles));
        }
        let is_asked_for = options.header == Some(true) && !rows.is_empty();
        Ok(worded.or(is_asked_for.then(|| tiles.saturating_sub(1))))
    }

    /// Whether a row numbers the columns of the tiles, as pandas does.
    fn numbers_the_columns(&self, index: usize) -> Result<bool, String> {
        let options = self.sample.options();
        let (Some(board), Some([row, next])) = (self.board(), self.rows[index..].first_chunk())
        else {
            return Ok(false);
        };
        let is_shifted = row.len() + 1 == self.width && board.start > 0;
        let all_count_up =
            counts_up_from(row.iter().skip_while(|field| field.is_empty())).is_some();
        let tiles = row.iter().skip(board.start - usize::from(is_shifted));
        let Some(first) = counts_up_from(tiles.take(board.len())).or(all_count_up.then_some(1))
        else {
            return Ok(false);
        };
        let others = || (0..self.width).filter(|field| !board.contains(field));
        let names_figures = others().any(|field| !row.is_number(field) && next.is_number(field));
        let has_figures = others().any(|field| row.is_number(field)) && !all_count_up;
        let is_a_board = board.len() > 1 && (first == 0 || *self.sample.blank == Blank::Highest);
        let is_header = is_shifted || names_figures || !is_a_board && !has_figures;
        if is_header || options.header == Some(true) {
            return Ok(true);
        }
        if !self.is_spaced && options.format.as_deref() != Some("lines") && !has_figures {
            let line = self.records[index].line;
            return Err(format!(
                "line {line} can be a header or a board; give --header or --no-header"
            ));
        }
        Ok(false)
    }

    /// A header behind `# ` on the line above the first row, as numpy writes it.
    fn commented_header(&self, first_row: usize) -> Option<Header> {
        let start = self.records.get(first_row)?.start as usize;
        let (at, line) = line_kind::lines(self.sample.text[..start].strip_suffix(b"\n")?).last()?;
        let mut fields = Fields::default();
        let line = line.strip_prefix(b"#")?.trim_ascii_start();
        self.layout.split(line, &mut fields).ok()?;
        let mut names = names_of(&fields);
        if names.len() + 1 == self.width {
            names.insert(0, "#".into());
        }
        let board = self.board()?;
        let is_header = names.len() == self.width
            && self.width > 1
            && self.sample.options().header != Some(false)
            && (board_rank(&names[board.start]).is_some() || families(&names).contains(board));
        is_header.then(|| Header {
            names,
            place: at..start,
            ..Header::default()
        })
    }

    /// A name for each column that has one. pandas and R write none above the row names.
    fn aligned(&self, mut names: Vec<String>) -> Vec<String> {
        let board = self.board().map_or(0, |board| board.start);
        let names_a_board =
            |field: usize| names.get(field).is_some_and(|it| board_rank(it).is_some());
        let fits_as_it_is = board == 0 || names_a_board(board) && !names_a_board(board - 1);
        if names.len() + 1 == self.width && !fits_as_it_is {
            names.insert(0, String::new());
        }
        let last = names.iter().rposition(|name| !name.is_empty());
        names.truncate(last.map_or(1, |last| last + 1));
        names
    }
}
