//! One board drawn as it looks, a row to a line: where it ends, and what its text is.

use crate::{
    board::{Board, BoardReader, Shape, Tokens},
    input::{
        between::is_end_mark,
        cursor::Cursor,
        detect::Sample,
        fields::{FieldType, Fields},
        layout::Layout,
        limits::LONGEST_BOARD,
        line_kind::{self, LineKind, announcement, prefix},
    },
};

#[derive(Clone, Copy, Debug, Default)]
pub struct GridStyle {
    /// Grids are square unless this, or their size line, says otherwise.
    pub height: Option<usize>,
    pub has_size_line: bool,
    /// Whether there is an empty line after every row, so that one does not end a grid.
    pub is_double_spaced: bool,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a [u8],
    words: usize,
    end: usize,
}

/// The rows of one grid and perhaps of those that touch it, read as they are asked for.
struct Rows<'a, 'b> {
    cursor: &'b Cursor<'a>,
    layout: &'b Layout,
    style: GridStyle,
    found: Vec<Row<'a>>,
    next: usize,
    is_closed: bool,
}

impl GridStyle {
    /// The styles worth trying on a sample, given its first run of rows.
    pub fn candidates(sample: &Sample<'_>) -> Vec<Self> {
        let run = first_run(sample);
        let Some(first) = run.first() else {
            return Vec::new();
        };
        let plain = Self::default();
        let mut styles = Vec::from_iter(size_line(first).map(|_| Self {
            has_size_line: true,
            ..plain
        }));
        let heights = heights(sample, &run).into_iter();
        styles.extend(heights.map(|height| Self { height, ..plain }));
        styles.extend((run.len() == 1).then(|| Self {
            height: sample.shape.map(Shape::rows),
            is_double_spaced: true,
            ..plain
        }));
        styles
    }

    /// Where the grid that starts at `start` ends, or `None` until more text arrives.
    pub fn end(self, cursor: &Cursor<'_>, start: usize, layout: &Layout) -> Option<usize> {
        let first = cursor.line_at(start)?;
        let first_end = start + first.len();
        let size = size_line(first).filter(|_| self.has_size_line);
        let mut rows = Rows {
            cursor,
            layout,
            style: self,
            found: Vec::new(),
            next: if size.is_some() { first_end + 1 } else { start },
            is_closed: false,
        };
        if rows.gather(2)? == 0 {
            return Some(first_end);
        }
        // An empty cell can make one row look short, but not two.
        let widest = rows.found.iter().map(|row| row.words).max();
        let width = widest.unwrap_or(2).clamp(2, Shape::MAX_SIDE);
        let announced = size.map(|size| oriented(size, width).0.clamp(2, Shape::MAX_SIDE));
        let height = announced.or(self.height).unwrap_or(width);
        let count = rows.gather(height)?.min(height);
        if count < height || height > Shape::MAX_SIDE || is_board(&rows.found[..count], layout) {
            return Some(rows.found[count - 1].end);
        }
        // A torn or overgrown grid ends where the next good one begins.
        let count = rows.gather(3 * height)?;
        let is_good = |&start: &usize| is_board(&rows.found[start..start + height], layout);
        let count = match (1..=count - height).find(is_good) {
            _ if rows.is_closed && is_board(&rows.found, layout) => count,
            Some(start) if start < 2 * height => start,
            None if count < 2 * height => count,
            _ => height,
        };
        Some(rows.found[count - 1].end)
    }

    /// Adds the text of a grid's board as a field, and returns what its size line says.
    pub fn push(
        self,
        grid: &[u8],
        layout: &Layout,
        fields: &mut Fields,
    ) -> Result<Option<Shape>, String> {
        let lines = line_kind::lines(grid).map(|(_, line)| (line, layout.blank.classify(line)));
        let mut lines = lines.filter(|(_, kind)| kind.has_content()).peekable();
        let mut shape = None;
        if self.has_size_line {
            let size = lines.next().and_then(|(line, _)| size_line(line));
            let size = size.ok_or("expected a size line, then a grid")?;
            let (rows, cols) = match lines.peek() {
                Some(&(_, LineKind::Tiles(width))) => oriented(size, width),
                _ => size,
            };
            shape = Some(Shape::new(rows, cols).map_err(|error| error.to_string())?);
        }
        lines.peek().ok_or("no grid follows this line")?;
        fields.push(b"", FieldType::Untyped);
        lines.for_each(|(line, _)| push_row(line, layout, fields));
        Ok(shape)
    }
}

/// The first lines of numbers that follow one another.
pub fn first_run<'a>(sample: &Sample<'a>) -> Vec<&'a [u8]> {
    let Some(start) = first_numbers(sample) else {
        return Vec::new();
    };
    line_kind::lines(&sample.text[start..])
        .take(4 * Shape::MAX_SIDE)
        .map(|(_, line)| (line, sample.blank.classify(line)))
        .filter(|(_, kind)| !matches!(kind, LineKind::Comment | LineKind::Ruling))
        .take_while(|&(line, kind)| is_numbers(line, kind))
        .map(|(line, _)| prefix(line).as_bytes())
        .collect()
}

/// Where the first line of numbers starts.
pub fn first_numbers(sample: &Sample<'_>) -> Option<usize> {
    let first = sample
        .content()
        .find(|&(_, line, kind)| is_numbers(line, kind));
    first.map(|(at, ..)| at)
}

pub fn is_numbers(line: &[u8], kind: LineKind) -> bool {
    kind.is_tiles() || size_line(line).is_some()
}

fn size_line(line: &[u8]) -> Option<(usize, usize)> {
    match announcement(line)?[..] {
        [side] => Some((side, side)),
        [rows, cols] => Shape::new(rows, cols).is_ok().then_some((rows, cols)),
        _ => None,
    }
}

/// Rows and columns, though some authors give the width first.
fn oriented((first, second): (usize, usize), width: usize) -> (usize, usize) {
    if width == first {
        (second, first)
    } else {
        (first, second)
    }
}

fn heights(sample: &Sample<'_>, run: &[&[u8]]) -> Vec<Option<usize>> {
    if let Some(shape) = sample.shape {
        return vec![Some(shape.rows()), Some(shape.cells())];
    }
    let (mut tokens, mut highest, mut width) = (Tokens::default(), 0, 1);
    for line in run {
        if tokens.scan(line).is_ok() {
            highest = tokens.filled().fold(highest, u16::max);
            width = width.max(tokens.tiles.len());
        }
    }
    if width > Shape::MAX_SIDE {
        return Vec::new();
    }
    let run_together = run[0].trim_ascii().len() * usize::from(width == 1);
    let mut heights = vec![None];
    for height in [run.len(), (usize::from(highest) + 1) / width, run_together] {
        if height > 1 && height != width && !heights.contains(&Some(height)) {
            heights.push(Some(height));
        }
    }
    heights
}

impl Rows<'_, '_> {
    /// Reads on to `wanted` rows. Returns how many there are, or `None` until more text arrives.
    fn gather(&mut self, wanted: usize) -> Option<usize> {
        while self.found.len() < wanted && !self.is_closed {
            let Some(text) = self.cursor.line_at(self.next) else {
                self.is_closed = true;
                return self.cursor.ended.then_some(self.found.len());
            };
            let end = self.next + text.len();
            match self.layout.blank.classify(text) {
                LineKind::Tiles(2..) if !self.found.is_empty() && is_end_mark(text) => {
                    self.is_closed = true
                }
                LineKind::Tiles(words) if !self.is_next_size_line(text, words) => {
                    self.found.push(Row { text, words, end });
                }
                LineKind::Empty if self.found.is_empty() || self.style.is_double_spaced => {}
                LineKind::Comment | LineKind::Ruling => {}
                _ => self.is_closed = true,
            }
            self.next = end + 1;
        }
        Some(self.found.len())
    }

    fn is_next_size_line(&self, line: &[u8], words: usize) -> bool {
        let is_narrower = |first: &Row<'_>| words == 1 || words + 1 < first.words;
        self.style.has_size_line
            && self.found.first().is_some_and(is_narrower)
            && announcement(line).is_some()
    }
}

fn is_board(rows: &[Row<'_>], layout: &Layout) -> bool {
    let mut fields = Fields::cut_to(LONGEST_BOARD + 1);
    fields.push(b"", FieldType::Untyped);
    rows.iter()
        .for_each(|row| push_row(row.text, layout, &mut fields));
    let (mut reader, mut board) = (BoardReader::default(), Board::placeholder());
    let read = (layout.blank).read(&mut reader, fields.get(0), layout.shape, &mut board);
    read.is_ok()
}

/// Adds a row to the last field. Between bars, as between commas, an empty cell is the blank.
fn push_row(line: &[u8], layout: &Layout, fields: &mut Fields) {
    let line = &line[..line.len().min(LONGEST_BOARD + 1)];
    let line = String::from_utf8_lossy(layout.blank.uncommented(line));
    let is_bar = |character| matches!(character, '|' | '│' | '┃' | '║');
    let opened = line.trim().strip_prefix(is_bar);
    let inside = opened.and_then(|rest| rest.strip_suffix(is_bar));
    // Inside a row a semicolon can only part tiles, or end the row as in MATLAB.
    let parts_tiles = |character| is_bar(character) || character == ';';
    fields.extend_last(inside.unwrap_or(&line).replace(parts_tiles, ",").as_bytes());
    fields.extend_last(b"\n");
}
