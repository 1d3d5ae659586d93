//! The reading of a sample as rows of fields, under titles and perhaps a header.

use std::ops::Range;

use super::{
    super::{
        cells::Fields,
        layout::{Cut, Layout, Record, Split, member_names},
        line_kind::{Announcement, LineKind, announcement, classify},
        options::InputFormat,
    },
    Reading, Sample, columns, preamble,
    spans::{self, Span},
};

struct Table<'a> {
    sample: &'a Sample<'a>,
    layout: Layout,
    records: Vec<Record>,
    rows: Vec<Fields>,
}

pub(super) fn reading(
    sample: &Sample<'_>,
    cut: Cut,
    split: Split,
    start: usize,
) -> Option<Reading> {
    if split == Split::Whole && sample.names_a_column() {
        return None;
    }
    let table = Table::new(sample, cut, split, start)?;
    if split == Split::Whole {
        Some(table.of_one_column(start))
    } else {
        table.of_columns(start)
    }
}

fn text_of(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell)
        .trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
        .to_owned()
}

fn opens_an_object(line: &[u8]) -> bool {
    let mut marks = line
        .iter()
        .skip_while(|byte| b"[, \t".contains(byte))
        .filter(|byte| !byte.is_ascii_whitespace());
    marks.next() == Some(&b'{') && marks.next().is_none_or(|next| !next.is_ascii_digit())
}

fn is_number(cell: &[u8]) -> bool {
    text_of(cell)
        .replace(',', ".")
        .parse::<f64>()
        .is_ok_and(f64::is_finite)
}

/// The first of these cells, if they count up by one, as the column names that pandas makes do.
fn counts_up_from<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let number = |cell| text_of(cell).parse::<usize>().ok();
    let first = number(cells.next()?).filter(|&first| first <= 1)?;
    cells
        .zip(first + 1..)
        .all(|(cell, expected)| number(cell) == Some(expected))
        .then_some(first)
}

fn header_or_board(record: &Record) -> String {
    format!(
        "line {} can be a header or a board; give --header or --no-header",
        record.line
    )
}

impl<'a> Table<'a> {
    fn new(sample: &'a Sample<'a>, cut: Cut, split: Split, start: usize) -> Option<Self> {
        let records = sample.records(&cut, start);
        // JSON can be cut at its commas or colons too, and a bad first object would then pass for a header.
        let is_guessed = matches!(split, Split::Delimiter(_) | Split::Spaces(_))
            && sample.options.delimiter.is_none();
        if is_guessed
            && records
                .iter()
                .take(3)
                .any(|record| opens_an_object(record.of(sample.text)))
        {
            return None;
        }
        let mut layout = Layout::plain(cut, split, sample.spelling);
        if let Split::Members { deep } = split {
            layout.names.clear();
            let mut known = rustc_hash::FxHashSet::default();
            for names in records
                .iter()
                .map(|record| member_names(record.of(sample.text), deep))
            {
                layout.width = if layout.names.is_empty() {
                    names.len()
                } else {
                    layout.width
                };
                layout.names.extend(
                    names
                        .into_iter()
                        .filter(|name| known.len() < 1024 && known.insert(name.clone())),
                );
            }
            layout.width = layout.width.min(layout.names.len());
            // A row's own goal counts, however late the first one comes.
            layout
                .names
                .extend(known.insert("goal".into()).then(|| "goal".into()));
        }
        let cells = |record: &Record| {
            let mut cells = Fields::default();
            split
                .split(record.of(sample.text), &layout.names, &mut cells)
                .map_or_else(|_| Fields::default(), |()| cells)
        };
        let rows: Vec<Fields> = if split == Split::Whole {
            Vec::new()
        } else {
            records.iter().map(cells).collect()
        };
        let least = if matches!(split, Split::Members { .. })
            || sample.names_a_column()
            || sample.options.delimiter.is_some()
        {
            1
        } else {
            2
        };
        (split == Split::Whole || rows.iter().any(|row| row.len() >= least)).then_some(Self {
            sample,
            layout,
            records,
            rows,
        })
    }

    fn text(&self, index: usize) -> &'a [u8] {
        self.records[index].of(self.sample.text)
    }

    fn has_titles(&self) -> bool {
        matches!(self.layout.cut, Cut::Lines(_))
    }

    /// The first record that cannot be a title.
    fn first_data(&self) -> usize {
        let is_data =
            |text: &[u8]| matches!(classify(text), LineKind::Tiles(_)) || opens_an_object(text);
        let count = self.records.len();
        (0..count)
            .find(|&index| !self.has_titles() || is_data(self.text(index)))
            .unwrap_or(count)
    }

    /// The reading whose data begins at record `first`, below the header if there is one.
    fn finish(self, start: usize, header: Option<usize>, first: usize) -> Reading {
        let (sample, has_titles) = (self.sample, self.has_titles());
        let after = |index: usize| sample.text.len().min(self.records[index].end as usize + 1);
        let start = match self.records.get(first) {
            _ if !has_titles => start,
            Some(record) => record.start as usize,
            None => first.checked_sub(1).map_or(start, after),
        };
        let mut reading = sample.reading(self.layout, start, &self.records[first..]);
        if let Some(header) = header {
            reading.titles =
                preamble::titles(&sample.text[sample.start..self.records[header].start as usize]);
            reading.has_header = true;
        }
        reading
    }

    fn of_one_column(self, start: usize) -> Reading {
        let (options, first) = (self.sample.options, self.first_data());
        if !self.has_titles() || first == self.records.len() {
            let is_bare_header = self.has_titles()
                && first == 1
                && columns::is_board_name(&text_of(self.text(0)), options);
            return self.finish(start, is_bare_header.then_some(0), first);
        }
        if options.header == Some(true) && first == 0 {
            return self.finish(start, Some(0), 1);
        }
        let (record, line) = (self.records[first], self.text(first));
        let cells = line
            .split(|byte| b",;\t".contains(byte))
            .map(|cell| cell.trim_ascii());
        let cells = cells.map(|cell| {
            cell.strip_prefix(b"\"")
                .and_then(|cell| cell.strip_suffix(b"\""))
                .unwrap_or(cell)
        });
        let is_free = options.header != Some(false) && options.format != Some(InputFormat::Lines);
        let has_names_above = first > 0
            && self
                .text(first - 1)
                .split(|byte| b",;\t".contains(byte))
                .count()
                == cells.clone().count();
        let counts_from = counts_up_from(cells.clone())
            .filter(|_| is_free && !has_names_above && cells.count() >= 4);
        let below = Self {
            layout: self.layout.clone(),
            records: self.records.clone(),
            rows: Vec::new(),
            ..self
        };
        let mut reading = self.finish(start, None, first);
        match counts_from {
            Some(_) if options.header == Some(true) => {
                return below.finish(start, Some(first), first + 1);
            }
            Some(1) if !reading.layout.spelling.highest_is_blank => {
                return below.finish(start, Some(first), first + 1);
            }
            Some(_) => reading.doubt = Some(header_or_board(&record)),
            None => {}
        }
        reading
    }

    fn of_columns(mut self, start: usize) -> Option<Reading> {
        let options = self.sample.options;
        let (spans, rival) = spans::find(
            &self.rows,
            self.layout.split.separator(),
            self.sample.spelling,
        );
        let (mut header, mut first, mut doubt) = (None, self.first_data(), None);
        let first_board = spans.first().map(|best| best.rows[0]);
        if matches!(self.layout.split, Split::Members { .. }) {
            first = first.min(first_board.unwrap_or(first));
        } else {
            let width = self.usual_width(spans.first());
            header = self
                .find_header(spans.first(), width)
                .map_err(|why| doubt = Some(why))
                .unwrap_or(None);
            let is_row = |index: &usize| {
                self.rows[*index].filled_len() == width && self.rows[*index].iter().any(is_number)
            };
            let first_row = (0..first)
                .find(is_row)
                .filter(|_| matches!(self.layout.split, Split::Delimiter(_)));
            first = header.map_or(
                first_row.unwrap_or(first).min(first_board.unwrap_or(first)),
                |header| header + 1,
            );
            self.name_columns(header, width);
        }
        let is_named = header.is_some() || matches!(self.layout.split, Split::Members { .. });
        let has_sure_name = self
            .layout
            .names
            .iter()
            .any(|name| columns::is_board_name(name, options));
        let rows_agree =
            |best: &Span| best.rows.len() >= 2 && 2 * best.rows.len() >= self.rows.len() - first;
        let is_believable = |best: &Span| !best.is_among_figures || is_named || rows_agree(best);
        if !spans.first().is_some_and(is_believable)
            && !has_sure_name
            && options.board_column.is_none()
        {
            return None;
        }
        if let Err(why) = columns::assign(&mut self.layout, &spans, rival, options) {
            self.layout.board = spans.first().map_or(0..1, |best| best.fields.clone());
            doubt = Some(why);
        }
        self.layout.width = self.layout.width.max(self.layout.board.end);
        self.layout.names.resize(
            self.layout.names.len().max(self.layout.width),
            String::new(),
        );
        let mut reading = self.finish(start, header, first);
        reading.has_header |= is_named;
        Some(Reading { doubt, ..reading })
    }

    /// The commonest number of fields in the rows that hold boards.
    fn usual_width(&self, best: Option<&Span>) -> usize {
        let Some(best) = best else {
            return self.rows.iter().map(Fields::filled_len).max().unwrap_or(1);
        };
        let mut widths: Vec<usize> = best
            .rows
            .iter()
            .map(|&row| self.rows[row].filled_len().max(best.fields.end))
            .collect();
        widths.sort_unstable();
        widths
            .chunk_by(usize::eq)
            .max_by_key(|same| same.len())
            .map_or(1, |same| same[0])
    }

    fn name_columns(&mut self, header: Option<usize>, width: usize) {
        let header = header.map(|header| &self.rows[header]);
        let mut names: Vec<String> = header.map_or_else(Vec::new, |row| {
            row.iter().take(row.filled_len()).map(text_of).collect()
        });
        if matches!(self.layout.split, Split::Spaces(_)) && names.len() + 1 == width {
            // pandas and R print no name above the index.
            names.insert(0, String::new());
        }
        names.resize(names.len().max(width), String::new());
        (self.layout.width, self.layout.names) = (names.len(), names);
    }

    /// The header's record. An error says what the user must settle.
    fn find_header(&self, best: Option<&Span>, width: usize) -> Result<Option<usize>, String> {
        let options = self.sample.options;
        if options.header == Some(false) || !self.has_titles() {
            return Ok(None);
        }
        let is_figure = |index: usize| {
            matches!(
                announcement(self.text(index)),
                Some(Announcement::Number(_))
            )
        };
        let is_tiles = |index: usize| {
            matches!(classify(self.text(index)), LineKind::Tiles(_)) && !is_figure(index)
        };
        let first_board = best.map_or(self.rows.len(), |best| best.rows[0]);
        let end = (0..first_board)
            .find(|&index| is_tiles(index))
            .unwrap_or(first_board);
        let is_by_spaces = matches!(self.layout.split, Split::Spaces(_));
        let fits = |row: &Fields| {
            if is_by_spaces {
                row.len() == width || row.len() + 1 == width
            } else {
                row.len() >= best.map_or(1, |best| best.fields.end)
            }
        };
        let names_the_board = |row: &Fields| {
            fits(row)
                && row
                    .iter()
                    .any(|cell| columns::is_board_name(&text_of(cell), options))
        };
        let is_all_names = |row: &Fields| {
            let named = row
                .iter()
                .filter(|cell| !cell.trim_ascii().is_empty())
                .count();
            fits(row)
                && row.len() >= width.min(2)
                && 2 * named > width
                && !row.iter().any(is_number)
        };
        let named = (0..end).rfind(|&index| names_the_board(&self.rows[index]));
        let most_names = |index: &usize| {
            (
                self.rows[*index].filled_len().min(width),
                std::cmp::Reverse(*index),
            )
        };
        let worded = (0..end)
            .filter(|&index| is_all_names(&self.rows[index]))
            .max_by_key(most_names);
        if let Some(best) = best.filter(|_| named.is_none() && end < self.rows.len())
            && self.is_numbered_header(end, &best.fields, width)?
        {
            return Ok(Some(end));
        }
        Ok(named.or(worded).or((options.header == Some(true))
            .then(|| end.saturating_sub(1))
            .filter(|_| !self.rows.is_empty())))
    }

    /// Whether a row numbers the columns of the tiles, as pandas does.
    fn is_numbered_header(
        &self,
        index: usize,
        board: &Range<usize>,
        width: usize,
    ) -> Result<bool, String> {
        let (row, options) = (&self.rows[index], self.sample.options);
        let is_shifted = matches!(self.layout.split, Split::Spaces(_))
            && row.len() + 1 == width
            && board.start > 0;
        let all_count_up = counts_up_from(row.iter().skip_while(|cell| cell.is_empty())).is_some();
        let tiles = row
            .iter()
            .skip(board.start - usize::from(is_shifted))
            .take(board.len());
        let Some(counts_from) = counts_up_from(tiles).or(all_count_up.then_some(1)) else {
            return Ok(false);
        };
        let Some(next) = self.rows.get(index + 1) else {
            return Ok(options.header == Some(true));
        };
        let others = || (0..width).filter(|field| !board.contains(field));
        let names_figures =
            others().any(|field| !is_number(row.get(field)) && is_number(next.get(field)));
        let is_a_board = board.len() > 1
            && (counts_from == 0
                || !board
                    .clone()
                    .any(|field| text_of(next.get(field)).parse() == Ok(0.0)));
        let has_figures = others().any(|field| is_number(row.get(field))) && !all_count_up;
        match self.layout.split {
            _ if options.header == Some(true)
                || is_shifted
                || names_figures
                || !is_a_board && !has_figures =>
            {
                Ok(true)
            }
            Split::Delimiter(_)
                if !has_figures && index == 0 && options.format != Some(InputFormat::Lines) =>
            {
                Err(header_or_board(&self.records[index]))
            }
            _ => Ok(false),
        }
    }
}
