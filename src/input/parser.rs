//! Makes a board, a goal and fields of each record.

use std::{borrow::Cow, ops::Range};

use super::{
    batch::Batch,
    blank::Blank,
    fields::{FieldType, Fields, Place},
    layout::{Fielding, Layout},
    limits::LONGEST_BOARD,
    line_kind::{self, prefix},
    names::states_a_goal,
    pairs,
};
use crate::{
    board::{Board, BoardReader, Goal, Shape, Tile},
    error::Error,
};

/// What a record is before it is read.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    Text(&'a [u8]),
    Arrow(&'a Batch, usize),
}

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

/// One thread's means of reading records, without allocating for each.
pub struct Parser {
    item: Item,
    reader: BoardReader,
    joined: Vec<u8>,
    tiles: Vec<Tile>,
    /// Whether the item has nothing but a board.
    was_bare: bool,
}

impl Item {
    /// The field that the layout has at `index`.
    #[inline]
    pub(super) fn field(&self, index: usize) -> (&[u8], FieldType) {
        let index = if index > self.span.start {
            index.saturating_add_signed(self.stretch)
        } else {
            index
        };
        (self.fields.get(index), self.fields.kind(index))
    }

    #[inline]
    pub(super) fn fields(&self) -> &Fields {
        &self.fields
    }

    /// How many fields the record has, counting its board as one of the usual size.
    pub(super) fn width(&self) -> usize {
        (self.fields.filled_len()).saturating_add_signed(-self.stretch)
    }

    fn text_at<'a>(&'a self, place: Place, row: Row<'a>, layout: &'a Layout) -> Cow<'a, [u8]> {
        match (place, row) {
            (Place::Folder(folder), _) => layout.folders[folder].1.as_bytes().into(),
            (Place::Field(field), Row::Text(_)) => self.field(field).0.into(),
            (Place::Field(field), Row::Arrow(batch, row)) => batch.text(field, row),
        }
    }

    /// The start of the text that should have been a board. The whole may take megabytes.
    pub(super) fn board_text(&self, row: Row<'_>, layout: &Layout) -> Vec<u8> {
        let start = |text: &[u8]| Vec::from(prefix(text.trim_ascii()));
        let text = |field| match row {
            Row::Text(_) => start(self.fields.get(field)),
            Row::Arrow(batch, row) => start(&batch.text(field, row)),
        };
        let board = Vec::from_iter(self.span.clone().map(text)).join(&layout.syntax.separator());
        match row {
            Row::Text(record) if board.is_empty() || self.fields.len() < self.span.end => {
                start(record)
            }
            _ => board,
        }
    }

    /// The shape that the record states in its fields, or that its input states for it.
    fn stated_shape(&self, row: Row<'_>, layout: &Layout) -> Option<Shape> {
        let late = self.fields.late().into_iter();
        let late = late.map(|(name, field)| (name, Place::Field(field.index)));
        (layout.stated_shape.with(late)).of(|place| self.text_at(place, row, layout))
    }

    /// The text of a goal that stands elsewhere than in the layout's field for it.
    fn spare_goal<'a>(&'a self, row: Row<'a>, layout: &'a Layout) -> Option<Cow<'a, [u8]>> {
        let known = layout.spare_goals.as_ref()?.iter();
        let known = known.map(|&field| (&*layout.names[field], field));
        let late = self.fields.late().into_iter();
        let mut all = known.chain(late.map(|(name, field)| (name, field.index)));
        all.find_map(|(name, field)| {
            let text = self.text_at(Place::Field(field), row, layout);
            (!text.is_empty() && states_a_goal(name, &text)).then_some(text)
        })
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
            tiles: Vec::new(),
            was_bare: false,
        }
    }

    /// The item that was parsed last.
    #[inline]
    pub fn item(&self) -> &Item {
        &self.item
    }

    #[inline(always)]
    pub(super) fn parse(&mut self, record: &[u8], layout: &Layout) -> &Item {
        // Most lines are a board and nothing else, and need not be copied into fields.
        let is_bare = layout.fielding == Fielding::Bare
            && !(layout.is_paired | layout.lists_positions)
            && layout.stated_shape.is_absent()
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
        if is_bare {
            self.item.fields.clear();
            self.item.fault = None;
            self.item.goal.clone_from(&layout.shared_goal);
        } else if layout.is_paired {
            let (start, goal) = pairs::halves(record);
            self.parse_any(Row::Text(start), goal.map(Row::Text), layout);
        } else {
            self.parse_any(Row::Text(record), None, layout);
        }
    }

    /// Parses a row of a typed table. A second row is the goal of the first.
    pub(super) fn parse_rows(
        &mut self,
        batch: &Batch,
        rows: Range<usize>,
        layout: &Layout,
    ) -> &Item {
        self.was_bare = false;
        let goal = (rows.len() > 1).then_some(Row::Arrow(batch, rows.start + 1));
        self.parse_any(Row::Arrow(batch, rows.start), goal, layout);
        &self.item
    }

    #[inline]
    fn parse_any(&mut self, start: Row<'_>, goal: Option<Row<'_>>, layout: &Layout) {
        self.item.goal = None;
        self.item.fault = match layout.is_paired {
            true => self.read_pair(start, goal, layout).err(),
            false => self.read(start, layout).err(),
        };
        if self.item.goal.is_none() {
            self.item.goal.clone_from(&layout.shared_goal);
        }
    }

    fn read_pair(
        &mut self,
        start: Row<'_>,
        goal: Option<Row<'_>>,
        layout: &Layout,
    ) -> Result<(), Error> {
        let goal = match goal {
            Some(goal) => self.read(goal, layout).map_err(of_the_goal),
            None => Err(Error::Syntax("no goal follows this board".into())),
        };
        let goal = goal.map(|()| Goal::Board(self.item.board.clone()));
        self.read(start, layout)?;
        self.item.goal = Some(goal?);
        Ok(())
    }

    fn read(&mut self, row: Row<'_>, layout: &Layout) -> Result<(), Error> {
        self.item.span = layout.board.clone();
        self.item.stretch = 0;
        match row {
            Row::Text(record) => {
                (layout.split(record, &mut self.item.fields)).map_err(Error::Syntax)?
            }
            Row::Arrow(..) => self.item.fields.clear(),
        }
        if layout.has_unsaved_formulas && self.item.fields.iter().any(line_kind::is_unsaved_formula)
        {
            return Err(Error::Syntax(line_kind::unsaved_formula()));
        }
        let shape = match (self.item.fields.shape, layout.shape) {
            (Some(own), Some(wanted)) if own != wanted => {
                return Err(Error::Shape(format!(
                    "the size line says {own}, not {wanted}"
                )));
            }
            (own, wanted) => own.or(wanted),
        };
        let has_late = self.item.fields.has_late();
        let may_state_one = shape.is_none() && (has_late || !layout.stated_shape.is_absent());
        let stated = may_state_one
            .then(|| self.item.stated_shape(row, layout))
            .flatten();
        // A stated shape that the tiles do not fit is taken to speak of something else.
        if stated.is_none() || self.read_tiles(row, layout, stated).is_err() {
            self.read_tiles(row, layout, shape)?;
        }
        let most_fields = layout.most_fields.saturating_add_signed(self.item.stretch);
        if self.item.fields.len() > most_fields && self.item.width() > layout.most_fields {
            return Err(Error::Syntax(format!(
                "the row has {} fields, but the table has {} columns",
                self.item.width(),
                layout.most_fields
            )));
        }
        if let Some(order) = &layout.tile_orders[0] {
            self.item.board = reordered(&self.item.board, order)?;
        }
        if layout.lists_positions {
            self.item.board = from_positions(&self.item.board, &layout.blank)?;
        }
        if let Some(span) = &layout.goal {
            self.item.goal = self.read_goal_fields(row, span, layout)?;
        }
        let has_spare = has_late || layout.spare_goals.as_ref().is_some_and(|it| !it.is_empty());
        if has_spare
            && self.item.goal.is_none()
            && let Some(text) = self.item.spare_goal(row, layout)
        {
            let shape = Some(self.item.board.shape());
            self.item.goal = read_goal(&mut self.reader, &text, shape, layout)?;
        }
        Ok(())
    }

    #[inline]
    fn read_tiles(
        &mut self,
        row: Row<'_>,
        layout: &Layout,
        shape: Option<Shape>,
    ) -> Result<(), Error> {
        if let Row::Arrow(batch, row) = row {
            let rows = batch.tiles(&layout.board, row, &mut self.tiles);
            if set_tiles(
                &mut self.item.board,
                &mut self.tiles,
                rows,
                shape,
                &layout.blank,
            ) {
                return Ok(());
            }
            self.spell(batch, row, &layout.board);
        }
        if layout.board.len() > 1 && layout.fielding == Fielding::Ordered {
            self.read_tile_fields(layout, shape)
        } else {
            self.read_board(layout, shape, 0)
        }
    }

    /// Puts typed cells into the fields as text. Strings are read this way, and so are numbers that
    /// make no board as they stand, so that their faults are worded as in any other format.
    fn spell(&mut self, batch: &Batch, row: usize, fields: &Range<usize>) {
        for field in fields.clone() {
            (self.item.fields).set(field, &batch.text(field, row), FieldType::Untyped);
        }
    }

    fn read_goal_fields(
        &mut self,
        row: Row<'_>,
        span: &Range<usize>,
        layout: &Layout,
    ) -> Result<Option<Goal>, Error> {
        let shape = Some(self.item.board.shape());
        let mut goal = None;
        if let Row::Arrow(batch, row) = row {
            let rows = batch.tiles(span, row, &mut self.tiles);
            goal = rows
                .map(|_| Board::placeholder())
                .and_then(|mut board| {
                    set_tiles(&mut board, &mut self.tiles, rows, shape, &layout.blank)
                        .then_some(board)
                })
                .map(Goal::Board);
            if goal.is_none() {
                self.spell(batch, row, span);
            }
        }
        if goal.is_none() {
            let separator = layout.syntax.separator();
            let text = (self.item.fields).joined(span.clone(), separator, &mut self.joined);
            goal = read_listed_goal(&mut self.reader, text, shape, &layout.blank)?;
        }
        if let (Some(Goal::Board(goal)), Some(order)) = (&mut goal, &layout.tile_orders[1]) {
            *goal = reordered(goal, order).map_err(of_the_goal)?;
        }
        with_tiles_in_cells(goal, layout)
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

/// Makes `board` of numbers that stand in so many `rows`, if they are valid tiles of the wanted
/// `shape`. Returns whether they are.
#[inline]
fn set_tiles(
    board: &mut Board,
    tiles: &mut [Tile],
    rows: Option<usize>,
    shape: Option<Shape>,
    blank: &Blank,
) -> bool {
    let cells = tiles.len();
    let shape = match rows {
        None | Some(0) => None,
        Some(1) if cells == 9 => shape.or(Some(Shape::EIGHT_PUZZLE)),
        Some(1) => shape.or_else(|| Shape::square(cells)),
        Some(rows) => {
            (Shape::new(rows, cells / rows).ok()).filter(|own| shape.is_none_or(|it| it == *own))
        }
    };
    if *blank == Blank::Highest
        && let Some(highest) = tiles.iter_mut().find(|tile| usize::from(**tile) == cells)
    {
        *highest = 0;
    }
    shape.is_some_and(|shape| board.set(shape, tiles))
}

/// A goal's name or its board. An empty text is no goal.
pub fn read_goal(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    with_tiles_in_cells(
        read_listed_goal(reader, text, shape, &layout.blank)?,
        layout,
    )
}

/// The same, with the numbers as they are listed, whether they are tiles or positions.
fn read_listed_goal(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    blank: &Blank,
) -> Result<Option<Goal>, Error> {
    if text.iter().all(|byte| b", ".contains(byte)) {
        return Ok(None);
    }
    let mut board = Board::placeholder();
    let goal = match blank.read(reader, text, shape, &mut board) {
        Ok(()) => Ok(Goal::Board(board)),
        Err(fault) if text.iter().any(u8::is_ascii_digit) => Err(fault),
        Err(_) => Goal::parse(prefix(text), None),
    };
    goal.map(Some).map_err(of_the_goal)
}

fn with_tiles_in_cells(goal: Option<Goal>, layout: &Layout) -> Result<Option<Goal>, Error> {
    match goal {
        Some(Goal::Board(listed)) if layout.lists_positions => {
            let board = from_positions(&listed, &layout.blank).map_err(of_the_goal)?;
            Ok(Some(Goal::Board(board)))
        }
        goal => Ok(goal),
    }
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
