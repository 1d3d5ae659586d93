//! One board drawn as it looks, a row to a line: where it ends, and what its text is.

use super::labels;
use crate::{
    board::{Board, BoardReader, Shape},
    input::{
        between::is_end_mark,
        blank::Blank,
        cursor::Cursor,
        layout::Layout,
        limits::LONGEST_BOARD,
        line_kind::{self, LineKind, announcement, is_meant_as_board},
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridStyle {
    /// Grids that touch are square unless this, or their size line, says otherwise.
    pub height: Option<usize>,
    /// Whether there is an empty line after every row, so that one does not end a grid.
    pub is_double_spaced: bool,
    /// The rows and the columns of most grids. One that is as wide and less tall has lost a row.
    pub usual: Option<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub text: &'a [u8],
    /// The number of its tiles.
    pub width: usize,
    end: usize,
}

/// The number of tiles in a line that can be a row, or a size line.
pub fn row_width(line: &[u8], layout: &Layout) -> Option<usize> {
    let length = || layout.blank.uncommented(line).trim_ascii().len();
    match layout.blank.classify(line) {
        _ if labels::are_in(line) => None,
        // The tiles are run together.
        LineKind::Tiles(1) if length() > 2 => Some(length()),
        LineKind::Tiles(words) => Some(words),
        LineKind::Prose => announcement(line).map(|numbers| numbers.len()),
        _ => None,
    }
}

impl GridStyle {
    /// The rows that follow one another from `start`, as many as three grids may have, and whether
    /// they end there. `None` for that if more text has yet to arrive.
    pub fn run<'a>(
        self,
        cursor: &Cursor<'a>,
        start: usize,
        layout: &Layout,
    ) -> (Vec<Row<'a>>, Option<bool>) {
        let (mut rows, mut at) = (Vec::<Row<'a>>::new(), start);
        while let Some(text) = cursor.line_at(at) {
            let end = at + text.len();
            at = end + 1;
            let may_be_size =
                rows.len() == 1 && announcement(rows[0].text).is_some_and(|it| it.len() < 3);
            match row_width(text, layout) {
                Some(_) if rows.last().is_some_and(|row| row.width > 1) && is_end_mark(text) => {
                    return (rows, Some(true));
                }
                Some(width) => rows.push(Row { text, width, end }),
                None => match layout.blank.classify(text) {
                    LineKind::Empty if self.is_double_spaced || may_be_size => continue,
                    LineKind::Comment | LineKind::Ruling => continue,
                    _ => return (rows, Some(true)),
                },
            }
            let are_boards = rows.len() == 2 && rows.iter().all(|row| is_whole(row));
            let most = match width_of(&rows) {
                _ if are_boards => 2,
                1 => Shape::MAX_SIDE,
                width => 3 * self.height.unwrap_or(0).max(width.min(Shape::MAX_SIDE)) + 8,
            };
            if rows.len() >= most {
                return (rows, Some(false));
            }
        }
        (rows, cursor.ended.then_some(true))
    }

    /// Where the board that starts at `start` ends, or `None` until more text arrives.
    pub fn end(self, cursor: &Cursor<'_>, start: usize, layout: &Layout) -> Option<usize> {
        let (rows, is_closed) = self.run(cursor, start, layout);
        let Some(first) = rows.first() else {
            return Some(start + cursor.line_at(start)?.len());
        };
        let good = |from: usize| self.good_rows(&rows[from..], is_closed == Some(true), layout);
        let count = match (good(0), is_closed) {
            (Some(count), Some(_)) => count,
            // A program that waits for its answer sends no line that would end the grid.
            (count, None) => count.filter(|_| cursor.is_paused)?,
            _ if is_whole(first) && first.width > 6 => 1,
            // A torn or overgrown grid ends where the next good one begins.
            _ => {
                let height = self.height.unwrap_or(width_of(&rows)).max(2);
                let is_next = |&from: &usize| {
                    good(from).is_some_and(|count| {
                        count >= height.min(rows[from].width) || is_whole(&rows[from])
                    })
                };
                let is_one = rows.len() < 2 * height;
                let most = if is_one { rows.len() } else { height };
                let next = (1..rows.len().min(2 * height)).find(is_next);
                next.unwrap_or(most)
            }
        };
        Some(rows[count - 1].end)
    }

    /// How many of these rows are a valid board, counting any size line.
    fn good_rows(self, rows: &[Row<'_>], is_closed: bool, layout: &Layout) -> Option<usize> {
        if let Some((_, count)) = under_size_line(rows, layout) {
            return Some(count);
        }
        let height = self.height.unwrap_or(width_of(rows));
        let is_one_line = is_whole(&rows[0]) && rows.get(1).is_none_or(is_whole);
        let counts = [
            is_one_line.then_some(1),
            is_closed.then_some(rows.len()),
            Some(height),
        ];
        let is_good =
            |&count: &usize| count <= rows.len() && is_board(&rows[..count], layout.shape, layout);
        counts.into_iter().flatten().find(is_good)
    }

    /// The text of a grid's board, and what its size line says.
    pub fn board(self, grid: &[u8], layout: &Layout) -> Result<(Vec<u8>, Option<Shape>), String> {
        let row = |(at, text): (usize, _)| {
            let (width, end) = (row_width(text, layout)?, at + text.len());
            Some(Row { text, width, end })
        };
        let rows = Vec::from_iter(line_kind::lines(grid).filter_map(row));
        if let Some((shape, _)) = under_size_line(&rows, layout) {
            return Ok((text_of(&rows[1..], layout), Some(shape)));
        }
        let count = rows.len();
        match self.usual {
            Some((height, width)) if count < height && width_of(&rows) == width => Err(format!(
                "the grid has {count} of the {height} rows that the others have"
            )),
            _ if count < 2 => Ok((layout.blank.uncommented(grid).into(), None)),
            _ => Ok((text_of(&rows, layout), None)),
        }
    }
}

/// An empty cell can make one row look short, but not two.
pub fn width_of(rows: &[Row<'_>]) -> usize {
    rows.iter().take(2).map(|row| row.width).max().unwrap_or(1)
}

/// Whether a line is nearly a board by itself. The first row of a large grid may be one too.
fn is_whole(row: &Row<'_>) -> bool {
    const NARROWEST: usize = 6;
    row.width >= NARROWEST && is_meant_as_board(Blank::Usual.uncommented(row.text))
}

/// If the first row gives the sides of a valid board below it: its shape, and the rows of both.
/// Some authors give the width first.
fn under_size_line(rows: &[Row<'_>], layout: &Layout) -> Option<(Shape, usize)> {
    let (size, below) = rows.split_first().filter(|(size, _)| size.width <= 3)?;
    let (first, second) = match announcement(size.text)?[..] {
        [side] => (side, side),
        [first, second] => (first, second),
        _ => return None,
    };
    let width = width_of(below);
    let shape = match width == first {
        true => Shape::new(second, first).ok()?,
        false => Shape::new(first, second).ok()?,
    };
    let is_one_line = below.first()?.width == shape.cells();
    let count = if is_one_line { 1 } else { shape.rows() };
    is_board(below.get(..count)?, Some(shape), layout).then_some((shape, count + 1))
}

fn is_board(rows: &[Row<'_>], shape: Option<Shape>, layout: &Layout) -> bool {
    let (mut reader, mut board) = (BoardReader::default(), Board::placeholder());
    let text = match rows {
        [line] => layout.blank.uncommented(line.text),
        _ => &text_of(rows, layout),
    };
    let read = layout.read_board(&mut reader, text, shape, &mut board);
    read.is_ok()
}

/// The rows without their comments and frames. Between bars, an empty cell is the blank.
fn text_of(rows: &[Row<'_>], layout: &Layout) -> Vec<u8> {
    const BARS: [char; 4] = ['|', '│', '┃', '║'];
    let mut text = String::new();
    for row in rows {
        let room = (LONGEST_BOARD + 1).saturating_sub(text.len());
        let line = &row.text[..row.text.len().min(room)];
        let line = String::from_utf8_lossy(layout.blank.uncommented(line));
        let framed = line.trim().strip_prefix(BARS);
        let inside = framed.and_then(|it| it.strip_suffix(BARS)).unwrap_or(&line);
        // Inside a row a semicolon can only part tiles, or end the row as in MATLAB.
        text += &inside.replace(|mark| mark == ';' || BARS.contains(&mark), ",");
        text.push('\n');
    }
    text.into_bytes()
}
