//! A board drawn as it looks, a row to a line.

use super::{
    super::{
        cells::{FieldType, Fields},
        line_kind::{Announcement, LineKind, announcement, classify, without_comment},
    },
    Cursor,
};
use crate::board::{Board, BoardReader, Shape, Spelling};

#[derive(Clone, Copy, Debug)]
pub struct Grids {
    /// Grids are square unless this, or their size line, says otherwise.
    pub height: Option<usize>,
    pub heading: Heading,
    /// Whether there is a blank line after every row, so that one does not end a grid.
    pub double_spaced: bool,
}

/// What stands above each grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Nothing,
    Size,
    /// Prose such as `Board 7:`, which is carried to the result.
    Label,
}

/// The rows of one grid and perhaps of those that touch it, read as they are asked for.
struct Rows<'a, 'b> {
    cursor: &'b Cursor<'a>,
    grids: Grids,
    /// Each row's text, its number of words, and where it ends.
    found: Vec<(&'a [u8], usize, usize)>,
    next: usize,
    is_closed: bool,
}

/// Reads rows to see whether they make a board.
struct Checker {
    spelling: Spelling,
    reader: BoardReader,
    board: Board,
    cells: Fields,
}

fn size_line(line: &[u8]) -> Option<(usize, usize)> {
    announcement(line).map(|size| match size {
        Announcement::Number(side) => (side, side),
        Announcement::Shape(shape) => (shape.rows(), shape.cols()),
    })
}

impl Grids {
    pub(super) fn cut(self, cursor: &mut Cursor<'_>, spelling: Spelling) {
        let mut checker = Checker {
            spelling,
            reader: BoardReader::default(),
            board: Board::placeholder(),
            cells: Fields::default(),
        };
        while cursor.wants_more()
            && let Some(line) = cursor.line_at(cursor.at)
        {
            let mut end = cursor.at + line.len();
            if !matches!(classify(line), LineKind::Blank | LineKind::Aside) {
                let Some(grid_end) = self.grid_end(cursor, line, &mut checker) else {
                    return;
                };
                end = grid_end;
                cursor.mark(end);
            }
            cursor.skip_to(end + 1);
        }
    }

    /// Where the record that starts with `first` ends, or `None` until more text arrives.
    fn grid_end(self, cursor: &Cursor<'_>, first: &[u8], checker: &mut Checker) -> Option<usize> {
        let first_end = cursor.at + first.len();
        let size = size_line(first).filter(|_| self.heading == Heading::Size);
        let is_prose = size.is_none() && classify(first) == LineKind::Prose;
        if is_prose && self.heading != Heading::Label {
            return Some(first_end);
        }
        let next = if size.is_some() || is_prose {
            first_end + 1
        } else {
            cursor.at
        };
        let mut rows = Rows {
            cursor,
            grids: self,
            found: Vec::new(),
            next,
            is_closed: false,
        };
        if rows.gather(2)? == 0 {
            return Some(first_end);
        }
        // An empty cell can make one row look short, but not two.
        let width = rows
            .found
            .iter()
            .map(|row| row.1)
            .max()
            .unwrap_or(2)
            .clamp(2, Shape::MAX_SIDE);
        let height = size
            .map(|(height, _)| height.clamp(2, Shape::MAX_SIDE))
            .or(self.height)
            .unwrap_or(width);
        let count = rows.gather(height)?.min(height);
        if count < height || checker.is_board(&rows.found[..count]) || height > Shape::MAX_SIDE {
            return Some(rows.found[count - 1].2);
        }
        // A torn or overgrown grid ends where the next good one begins.
        let count = rows.gather(3 * height)?;
        let mut starts = 1..=count - height;
        let next_good = starts.find(|&start| checker.is_board(&rows.found[start..start + height]));
        let count = match next_good {
            _ if rows.is_closed && checker.is_board(&rows.found) => count,
            Some(start) if start < 2 * height => start,
            None if count < 2 * height => count,
            _ => height,
        };
        Some(rows.found[count - 1].2)
    }
}

impl Rows<'_, '_> {
    /// Reads on to `wanted` rows. Returns how many there are, or `None` until more text arrives.
    fn gather(&mut self, wanted: usize) -> Option<usize> {
        while self.found.len() < wanted && !self.is_closed {
            let Some(line) = self.cursor.line_at(self.next) else {
                self.is_closed = true;
                return self.cursor.ended.then_some(self.found.len());
            };
            let end = self.next + line.len();
            let is_next_size = self.grids.heading == Heading::Size
                && matches!(announcement(line), Some(Announcement::Number(_)))
                && !self.found.is_empty();
            match classify(line) {
                LineKind::Tiles(words) if !is_next_size => self.found.push((line, words, end)),
                LineKind::Blank if self.found.is_empty() || self.grids.double_spaced => {}
                LineKind::Prose
                    if self.found.is_empty() && self.grids.heading == Heading::Label => {}
                LineKind::Aside => {}
                _ => self.is_closed = true,
            }
            self.next = end + 1;
        }
        Some(self.found.len())
    }
}

impl Checker {
    fn is_board(&mut self, rows: &[(&[u8], usize, usize)]) -> bool {
        self.cells.clear();
        self.cells.push(b"", FieldType::Untyped);
        rows.iter().for_each(|row| push_row(row.0, &mut self.cells));
        self.reader
            .read(self.cells.get(0), self.spelling, &mut self.board)
            .is_ok()
    }
}

/// Adds a row to the last cell. Between bars, as between commas, an empty cell is the blank.
fn push_row(line: &[u8], cells: &mut Fields) {
    let line = String::from_utf8_lossy(without_comment(line));
    let is_bar = |character| matches!(character, '|' | '│' | '┃' | '║');
    let inside = line
        .trim()
        .strip_prefix(is_bar)
        .map(|rest| rest.strip_suffix(is_bar).unwrap_or(rest));
    // Inside a row a semicolon can only part tiles, or end the row as in MATLAB.
    let row = inside
        .unwrap_or(&line)
        .replace(|character| is_bar(character) || character == ';', ",");
    cells.extend_last(row.as_bytes());
    cells.extend_last(b"\n");
}

/// The first cell is the label and the second the rows.
pub(super) fn split(record: &[u8], heading: Heading, cells: &mut Fields) -> Result<(), String> {
    let lines = record.split(|&byte| byte == b'\n');
    let mut lines = lines
        .filter(|line| !matches!(classify(line), LineKind::Blank | LineKind::Aside))
        .peekable();
    cells.push(b"", FieldType::Untyped);
    while let Some(label) =
        lines.next_if(|line| heading == Heading::Label && classify(line) == LineKind::Prose)
    {
        cells.extend_last(if cells.get(0).is_empty() { b"" } else { b" " });
        cells.extend_last(label.trim_ascii());
    }
    if heading == Heading::Size {
        let (rows, cols) = lines
            .next()
            .and_then(size_line)
            .ok_or("expected a size line, then a grid")?;
        cells.shape = Some(Shape::new(rows, cols).map_err(|error| error.to_string())?);
    }
    cells.push(b"", FieldType::Untyped);
    lines.for_each(|line| push_row(line, cells));
    if cells.get(1).is_empty() {
        Err("no grid follows this line".into())
    } else {
        Ok(())
    }
}
