//! Makes a board, a goal and fields of each record.

use std::{ops::Range, sync::Arc};

use super::{
    cells::{FieldType, Fields},
    layout::{Layout, Origin, Record, Split},
};
use crate::{
    board::{Board, BoardReader, Goal, Spelling},
    error::Error,
};

/// One record, read.
pub struct Item {
    /// Meaningless if there is a `fault`.
    pub board: Board,
    /// The row's own goal.
    pub goal: Option<Goal>,
    pub fault: Option<Error>,
    cells: Fields,
    /// The fields that the board really took up, and how many more that is than in other rows.
    span: Range<usize>,
    stretch: isize,
}

/// An item, and where it comes from.
pub struct ParsedRecord<'a> {
    pub item: &'a Item,
    pub record: &'a Record,
    pub chunk_text: &'a [u8],
    pub origin: &'a Arc<Origin>,
}

/// One thread's means of reading records, without allocating for each.
pub struct Parser {
    item: Item,
    reader: BoardReader,
    joined: Vec<u8>,
    /// Whether the item has nothing but a board.
    was_bare: bool,
}

impl Item {
    /// The field that the layout has at `index`.
    #[inline]
    pub fn field(&self, index: usize) -> (&[u8], FieldType) {
        let index = if index > self.span.start {
            index.saturating_add_signed(self.stretch)
        } else {
            index
        };
        (self.cells.get(index), self.cells.kind(index))
    }

    /// Whether the record has fields that the first record of its file had not.
    #[inline]
    pub fn has_more_fields(&self, layout: &Layout) -> bool {
        let width = layout.width.saturating_add_signed(self.stretch);
        let is_other =
            |field| !layout.has_role(field) && !self.cells.get(field).trim_ascii().is_empty();
        self.cells.has_stranger || (width..self.cells.len()).any(is_other)
    }
}

impl ParsedRecord<'_> {
    /// The start of the text that should have been a board.
    pub fn board_text(&self) -> String {
        let (Item { cells, span, .. }, mut joined) = (self.item, Vec::new());
        let text = cells
            .joined(
                span.clone(),
                self.origin.layout.split.separator(),
                &mut joined,
            )
            .trim_ascii();
        let text = if text.is_empty() || cells.len() < span.end {
            self.record.of(self.chunk_text).trim_ascii()
        } else {
            text
        };
        let start = String::from_utf8_lossy(&text[..text.len().min(400)]);
        crate::error::excerpt(
            &start.lines().map(str::trim).collect::<Vec<_>>().join("/"),
            80,
        )
    }
}

/// A record's fault, with the option that would mend it.
pub fn advice(fault: &Error) -> String {
    if matches!(fault, Error::UnknownShape(_)) {
        format!("{fault}; give --size")
    } else {
        fault.to_string()
    }
}

impl Default for Parser {
    fn default() -> Self {
        let item = Item {
            board: Board::placeholder(),
            goal: None,
            fault: None,
            cells: Fields::default(),
            span: 0..1,
            stretch: 0,
        };
        Self {
            item,
            reader: BoardReader::default(),
            joined: Vec::new(),
            was_bare: false,
        }
    }
}

impl Parser {
    /// The item that was parsed last.
    #[inline]
    pub fn item(&self) -> &Item {
        &self.item
    }

    #[inline(always)]
    pub fn parse(&mut self, record: &[u8], layout: &Layout) -> &Item {
        // Most lines are a board and nothing else, and need not be copied into cells.
        let is_bare = layout.split == Split::Whole
            && self
                .reader
                .read(record, layout.spelling, &mut self.item.board)
                .is_ok();
        if !(is_bare && self.was_bare) {
            let item = &mut self.item;
            (item.goal, item.span, item.stretch, self.was_bare) =
                (None, layout.board.clone(), 0, is_bare);
            item.cells.clear();
            self.item.fault = if is_bare {
                None
            } else {
                self.read(record, layout).err()
            };
        }
        &self.item
    }

    fn read(&mut self, record: &[u8], layout: &Layout) -> Result<(), Error> {
        layout
            .split
            .split(record, &layout.names, &mut self.item.cells)
            .map_err(Error::Syntax)?;
        let shape = match (self.item.cells.shape, layout.spelling.shape) {
            (Some(own), Some(wanted)) if own != wanted => {
                return Err(Error::Shape(format!(
                    "the size line says {own}, not {wanted}"
                )));
            }
            (own, wanted) => own.or(wanted),
        };
        let spelling = Spelling {
            shape,
            ..layout.spelling
        };
        if layout.board.len() == 1 {
            self.read_board(layout, spelling, 0)?;
        } else {
            self.read_tile_fields(layout, spelling)?;
        }
        if let Some(span) = &layout.goal {
            self.item.goal = self
                .read_goal(span.clone(), layout)
                .map_err(|error| Error::Syntax(format!("the goal: {error}")))?;
        }
        Ok(())
    }

    #[inline]
    fn read_board(
        &mut self,
        layout: &Layout,
        spelling: Spelling,
        stretch: isize,
    ) -> Result<(), Error> {
        self.item.stretch = stretch;
        let Item {
            board, cells, span, ..
        } = &mut self.item;
        *span = layout.board.start
            ..layout
                .board
                .end
                .saturating_add_signed(stretch)
                .max(layout.board.start);
        match cells.joined(span.clone(), layout.split.separator(), &mut self.joined) {
            [] if layout.width == 1 => Err(Error::Syntax("there is no board".into())),
            [] => Err(Error::Syntax(format!(
                "there is no board in {}",
                layout.describe_fields(&layout.board)
            ))),
            text => self.reader.read(text, spelling, board),
        }
    }

    /// A row with more or fewer fields than the others may hold a board of another size. It must
    /// never be read as a part of itself.
    fn read_tile_fields(&mut self, layout: &Layout, spelling: Spelling) -> Result<(), Error> {
        let cells = &self.item.cells;
        let stretch = cells.filled_len() as isize - layout.width as isize;
        if stretch == 0 || matches!(layout.split, Split::Members { .. }) {
            return self.read_board(layout, spelling, 0);
        }
        let is_tile = |field| {
            cells
                .get(field)
                .trim_ascii()
                .first()
                .is_some_and(u8::is_ascii_digit)
        };
        let has_stray_tile = stretch > 0 && is_tile(layout.width);
        if !has_stray_tile && self.read_board(layout, spelling, 0).is_ok() {
            return Ok(());
        }
        self.read_board(layout, spelling, stretch)
    }

    fn read_goal(&mut self, span: Range<usize>, layout: &Layout) -> Result<Option<Goal>, Error> {
        let text = self
            .item
            .cells
            .joined(span, layout.split.separator(), &mut self.joined);
        if text.iter().all(|byte| b", ".contains(byte)) {
            return Ok(None);
        }
        if !text.iter().any(u8::is_ascii_digit) {
            return Goal::parse(&String::from_utf8_lossy(text), None).map(Some);
        }
        let mut goal = Board::placeholder();
        self.reader.read(
            text,
            Spelling {
                shape: Some(self.item.board.shape()),
                ..layout.spelling
            },
            &mut goal,
        )?;
        Ok(Some(Goal::Board(goal)))
    }
}
