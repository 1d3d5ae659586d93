//! Makes a board, a goal and fields of each record.

use std::{ops::Range, sync::Arc};

use super::{
    blank::Blank,
    cursor::Record,
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Origin},
    limits::LONGEST_BOARD,
    line_kind::prefix,
    pairs,
};
use crate::{
    board::{Board, BoardReader, Goal, Shape, Tile},
    error::{Error, excerpt},
};

/// One record, read.
pub struct Item {
    /// Meaningless if there is a `fault`.
    pub board: Board,
    /// The row's own goal.
    pub goal: Option<Goal>,
    pub fault: Option<Error>,
    fields: Fields,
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
        (self.fields.get(index), self.fields.kind(index))
    }

    /// Whether the record has fields that the first record of its file had not.
    #[inline]
    pub fn has_more_fields(&self, layout: &Layout) -> bool {
        let width = layout.width.saturating_add_signed(self.stretch);
        let later = width..self.fields.len().min(layout.first_part);
        let is_other =
            |field| !layout.has_role(field) && !self.fields.get(field).trim_ascii().is_empty();
        self.fields.has_stranger || later.into_iter().any(is_other)
    }
}

impl<'a> ParsedRecord<'a> {
    /// The field that the layout has at `index`.
    #[inline]
    pub fn value(&self, index: usize) -> super::Value<'a> {
        let (text, kind) = self.item.field(index);
        super::Value::Text(text, kind)
    }

    /// Where the record is, for a message.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.origin.name, self.record.line)
    }

    /// The start of the text that should have been a board.
    pub fn board_text(&self) -> String {
        let Item { fields, span, .. } = self.item;
        let mut joined = Vec::new();
        let separator = self.origin.layout.syntax.separator();
        let mut text = fields
            .joined(span.clone(), separator, &mut joined)
            .trim_ascii();
        if text.is_empty() || fields.len() < span.end {
            text = self.record.of(self.chunk_text).trim_ascii();
        }
        let rows: Vec<&str> = prefix(text).lines().map(str::trim).collect();
        excerpt(&rows.join("/"), 80)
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
        Self::with(Fields::default())
    }
}

impl Parser {
    /// A parser that keeps no more of a field than a board can take up.
    pub(super) fn of_boards() -> Self {
        Self::with(Fields::cut_to(LONGEST_BOARD + 1))
    }

    fn with(fields: Fields) -> Self {
        let item = Item {
            board: Board::placeholder(),
            goal: None,
            fault: None,
            fields,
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

    /// The item that was parsed last.
    #[inline]
    pub fn item(&self) -> &Item {
        &self.item
    }

    #[inline(always)]
    pub fn parse(&mut self, record: &[u8], layout: &Layout) -> &Item {
        // Most lines are a board and nothing else, and need not be copied into fields.
        let is_bare = layout.fielding == Fielding::Bare
            && !(layout.is_paired | layout.lists_positions)
            && (layout.blank)
                .read(&mut self.reader, record, layout.shape, &mut self.item.board)
                .is_ok();
        if !(is_bare && self.was_bare && layout.shared_goal.is_none()) {
            self.parse_fields(record, layout, is_bare);
        }
        &self.item
    }

    fn parse_fields(&mut self, record: &[u8], layout: &Layout, is_bare: bool) {
        self.was_bare = is_bare && layout.shared_goal.is_none();
        self.item.goal = None;
        self.item.fault = if is_bare {
            self.item.fields.clear();
            None
        } else if layout.is_paired {
            self.read_pair(record, layout).err()
        } else {
            self.read(record, layout).err()
        };
        if self.item.goal.is_none() {
            self.item.goal.clone_from(&layout.shared_goal);
        }
    }

    fn read_pair(&mut self, pair: &[u8], layout: &Layout) -> Result<(), Error> {
        let (start, goal) = pairs::halves(pair);
        let goal = match goal {
            Some(goal) => self.read(goal, layout).map_err(of_the_goal),
            None => Err(Error::Syntax("no goal follows this board".into())),
        };
        let goal = goal.map(|()| Goal::Board(self.item.board.clone()));
        self.read(start, layout)?;
        self.item.goal = Some(goal?);
        Ok(())
    }

    fn read(&mut self, record: &[u8], layout: &Layout) -> Result<(), Error> {
        self.item.span = layout.board.clone();
        self.item.stretch = 0;
        (layout.split(record, &mut self.item.fields)).map_err(Error::Syntax)?;
        let shape = match (self.item.fields.shape, layout.shape) {
            (Some(own), Some(wanted)) if own != wanted => {
                return Err(Error::Shape(format!(
                    "the size line says {own}, not {wanted}"
                )));
            }
            (own, wanted) => own.or(wanted),
        };
        let stated = layout.stated_shape.filter(|_| shape.is_none());
        let stated = stated.and_then(|stated| stated.of(&self.item.fields));
        // A stated shape that the tiles do not fit is taken to speak of something else.
        if stated.is_none() || self.read_tiles(layout, stated).is_err() {
            self.read_tiles(layout, shape)?;
        }
        let [board_order, goal_order] = &layout.tile_orders;
        if let Some(order) = board_order {
            self.item.board = reordered(&self.item.board, order)?;
        }
        if layout.lists_positions {
            self.item.board = from_positions(&self.item.board, &layout.blank)?;
        }
        if let Some(span) = &layout.goal {
            let separator = layout.syntax.separator();
            let text = (self.item.fields).joined(span.clone(), separator, &mut self.joined);
            let shape = Some(self.item.board.shape());
            self.item.goal = read_goal(&mut self.reader, text, shape, layout)?;
        }
        if let (Some(Goal::Board(goal)), Some(order)) = (&mut self.item.goal, goal_order) {
            *goal = reordered(goal, order).map_err(of_the_goal)?;
        }
        Ok(())
    }

    #[inline]
    fn read_tiles(&mut self, layout: &Layout, shape: Option<Shape>) -> Result<(), Error> {
        if layout.board.len() > 1 && layout.fielding == Fielding::Ordered {
            self.read_tile_fields(layout, shape)
        } else {
            self.read_board(layout, shape, 0)
        }
    }

    #[inline]
    fn read_board(
        &mut self,
        layout: &Layout,
        shape: Option<Shape>,
        stretch: isize,
    ) -> Result<(), Error> {
        let Range { start, end } = layout.board;
        let span = start..end.saturating_add_signed(stretch).max(start);
        self.item.stretch = stretch;
        self.item.span = span.clone();
        let separator = layout.syntax.separator();
        match self.item.fields.joined(span, separator, &mut self.joined) {
            [] if layout.width == 1 || layout.fielding == Fielding::Fixed => {
                Err(Error::Syntax("there is no board".into()))
            }
            [] => Err(Error::Syntax(format!(
                "there is no board in {}",
                layout.describe_fields(&layout.board)
            ))),
            text => (layout.blank).read(&mut self.reader, text, shape, &mut self.item.board),
        }
    }

    /// A row with more or fewer fields than the others may hold a board of another size. It must
    /// never be read as a part of itself.
    fn read_tile_fields(&mut self, layout: &Layout, shape: Option<Shape>) -> Result<(), Error> {
        let fields = &self.item.fields;
        let stretch = fields.filled_len() as isize - layout.width as isize;
        if stretch == 0 {
            return self.read_board(layout, shape, 0);
        }
        let first_extra = fields.get(layout.width).trim_ascii();
        let has_stray_tile = stretch > 0 && first_extra.first().is_some_and(u8::is_ascii_digit);
        if !has_stray_tile && self.read_board(layout, shape, 0).is_ok() {
            return Ok(());
        }
        self.read_board(layout, shape, stretch)
    }
}

/// A goal's name or its board. An empty text is no goal.
pub fn read_goal(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    if text.iter().all(|byte| b", ".contains(byte)) {
        return Ok(None);
    }
    let mut board = Board::placeholder();
    let goal = match layout.blank.read(reader, text, shape, &mut board) {
        Ok(()) if layout.lists_positions => from_positions(&board, &layout.blank).map(Goal::Board),
        Ok(()) => Ok(Goal::Board(board)),
        Err(fault) if text.iter().any(u8::is_ascii_digit) => Err(fault),
        Err(_) => Goal::parse(prefix(text), None),
    };
    goal.map(Some).map_err(of_the_goal)
}

fn of_the_goal(fault: Error) -> Error {
    Error::Syntax(format!("the goal: {fault}"))
}

fn reordered(board: &Board, order: &[usize]) -> Result<Board, Error> {
    let tiles = order
        .iter()
        .filter_map(|&place| board.tiles().get(place).copied());
    Board::new(board.shape(), Vec::from_iter(tiles))
}

/// The board whose tile n is in the nth of the `listed` cells.
fn from_positions(listed: &Board, blank: &Blank) -> Result<Board, Error> {
    let cells = listed.tiles().len();
    // Numbers from 1 count both cells and tiles from 1, and the last tile is the blank.
    let first = usize::from(*blank == Blank::Highest);
    let mut tiles = vec![0; cells];
    for (index, &cell) in listed.tiles().iter().enumerate() {
        tiles[(usize::from(cell) + cells - first) % cells] = ((index + first) % cells) as Tile;
    }
    Board::new(listed.shape(), tiles)
}
