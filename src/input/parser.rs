//! Makes a board, a goal and fields of each record.

use std::{borrow::Cow, ops::Range};

use super::{
    batch::Batch,
    fields::{FieldType, Fields, Place},
    goals::{check_equal_tiles, goal_of, of_the_goal, read_goal, read_listed_goal},
    layout::{Fielding, Layout},
    limits::LONGEST_BOARD,
    line_kind::{self, prefix},
    pairs,
    tiles::{from_positions, read_text, reordered, set_tiles},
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
    /// How many of its board and its goal had lost a leading 0.
    pub(super) lost_zeros: u8,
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
            (Place::Folder(folder), _) => layout.context.folders[folder].1.as_bytes().into(),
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
            (!text.is_empty() && layout.goal_words.states_a_goal(name, &text)).then_some(text)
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
            lost_zeros: 0,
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
            && (layout.read_board(&mut self.reader, record, layout.shape, &mut self.item.board))
                .is_ok()
            && (layout.given_goal_has_equal_tiles || !self.item.board.has_equal_tiles());
        if !(is_bare && self.was_bare && layout.shared_goal.is_none()) {
            self.parse_fields(record, layout, is_bare);
        }
        &self.item
    }

    fn parse_fields(&mut self, record: &[u8], layout: &Layout, is_bare: bool) {
        self.was_bare = is_bare && layout.shared_goal.is_none();
        if is_bare {
            self.item.lost_zeros = 0;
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
        (self.item.goal, self.item.lost_zeros) = (None, 0);
        self.item.fault = match layout.is_paired {
            true => self.read_pair(start, goal, layout).err(),
            false => self.read(start, layout).err(),
        };
        if self.item.goal.is_none() {
            self.item.goal.clone_from(&layout.shared_goal);
        }
        if layout.allows_equal_tiles && self.item.fault.is_none() {
            self.item.fault =
                check_equal_tiles(&self.item.board, self.item.goal.as_ref(), layout).err();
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

    /// The board in a row that has been split already. A bad goal is its row's fault, and no mark
    /// against a layout, so it is not read.
    pub(super) fn board_in(&mut self, row: &Fields, layout: &Layout) -> Result<&Item, Error> {
        self.item.fields.clone_from(row);
        self.item.lost_zeros = 0;
        self.read_start(Row::Text(b""), layout).map(|()| &self.item)
    }

    fn read(&mut self, row: Row<'_>, layout: &Layout) -> Result<(), Error> {
        (self.item.span, self.item.stretch) = (layout.board.clone(), 0);
        match row {
            Row::Text(record) => {
                (layout.split(record, &mut self.item.fields)).map_err(Error::Syntax)?
            }
            Row::Arrow(..) => self.item.fields.clear(),
        }
        if layout.context.has_unsaved_formulas
            && self.item.fields.iter().any(line_kind::is_unsaved_formula)
        {
            return Err(Error::Syntax(line_kind::unsaved_formula()));
        }
        self.read_start(row, layout)?;
        let most_fields = layout.most_fields.saturating_add_signed(self.item.stretch);
        if self.item.fields.len() > most_fields && self.item.width() > layout.most_fields {
            return Err(wrong_width(self.item.width(), layout.most_fields));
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
        let has_spare = self.item.fields.has_late()
            || layout.spare_goals.as_ref().is_some_and(|it| !it.is_empty());
        if has_spare
            && self.item.goal.is_none()
            && let Some(text) = self.item.spare_goal(row, layout)
        {
            let shape = Some(self.item.board.shape());
            self.item.goal = read_goal(&mut self.reader, &text, shape, layout)?;
        }
        Ok(())
    }

    /// Reads the board, in the shape that its size line, an option or a field gives.
    #[inline]
    fn read_start(&mut self, row: Row<'_>, layout: &Layout) -> Result<(), Error> {
        let shape = match (self.item.fields.shape, layout.shape) {
            (Some(own), Some(wanted)) if own != wanted => {
                return Err(Error::Shape(format!(
                    "the size line says {own}, not {wanted}"
                )));
            }
            (own, wanted) => own.or(wanted),
        };
        let may_state_one =
            shape.is_none() && (self.item.fields.has_late() || !layout.stated_shape.is_absent());
        let stated = may_state_one
            .then(|| self.item.stated_shape(row, layout))
            .flatten();
        // A stated shape that the tiles do not fit is taken to speak of something else.
        if stated.is_none() || self.read_tiles(row, layout, stated).is_err() {
            self.read_tiles(row, layout, shape)?;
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
        if layout.board.is_empty() {
            return Ok(());
        }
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
        if layout.board.len() == 1 || layout.fielding != Fielding::Ordered {
            return self.read_board(layout, shape, 0);
        }
        // A row with more or fewer fields than the others may hold a board of another size. It is
        // read as usual only if no number can have moved into the board, or out of it.
        let fields = &self.item.fields;
        let count = fields.len().min(layout.width).max(fields.filled_len());
        let stretch = count as isize - layout.width as isize;
        let end = layout.board.end;
        let has_moved = || {
            layout.has_figure_after_tiles
                || count < end
                || fields.is_number(end) && layout.name(end).is_empty()
        };
        if stretch == 0 {
            return self.read_board(layout, shape, 0);
        } else if !has_moved() && self.read_board(layout, shape, 0).is_ok() {
            return Ok(());
        }
        match self.read_board(layout, shape, stretch) {
            // What is left of a torn row is a 2x2 board now and then.
            Ok(()) if self.item.board.tiles().len() > 4 => Ok(()),
            _ => Err(wrong_width(count, layout.width)),
        }
    }

    /// Puts typed cells into the fields as text. Strings are read this way, and so are numbers that
    /// make no board as they stand, so that their faults are worded as in any other format.
    fn spell(&mut self, batch: &Batch, row: usize, fields: &Range<usize>) {
        for field in fields.clone() {
            (self.item.fields).set(field, &batch.text(field, row), FieldType::Untyped);
        }
    }

    /// `stretch` is how many more fields the row has than others. A goal that has a field for each
    /// tile takes half of them.
    #[inline]
    fn read_board(
        &mut self,
        layout: &Layout,
        shape: Option<Shape>,
        stretch: isize,
    ) -> Result<(), Error> {
        let goal = layout.goal.as_ref().filter(|goal| goal.len() > 1);
        if goal.is_some() && stretch % 2 != 0 {
            return Err(Error::Syntax(
                "the board and its goal differ in size".into(),
            ));
        }
        let own = if goal.is_some() { stretch / 2 } else { stretch };
        let span = stretched(&layout.board, own, goal);
        (self.item.span, self.item.stretch) = (span.clone(), stretch);
        let text = self
            .item
            .fields
            .joined(span, layout.syntax.separator(), &mut self.joined);
        if text.is_empty() {
            let place = layout.describe_fields(&layout.board);
            return Err(Error::Syntax(match layout.fielding {
                Fielding::Bare | Fielding::Fixed => "there is no board".into(),
                Fielding::Ordered | Fielding::Named => format!("there is no board in {place}"),
            }));
        }
        self.item.lost_zeros +=
            read_text(&mut self.reader, text, shape, layout, &mut self.item.board)?;
        Ok(())
    }

    fn read_goal_fields(
        &mut self,
        row: Row<'_>,
        span: &Range<usize>,
        layout: &Layout,
    ) -> Result<Option<Goal>, Error> {
        let shape = Some(self.item.board.shape());
        let order = layout.tile_orders[1].as_deref();
        if let Row::Arrow(batch, row) = row {
            let (rows, mut board) = (
                batch.tiles(span, row, &mut self.tiles),
                Board::placeholder(),
            );
            if set_tiles(&mut board, &mut self.tiles, rows, shape, &layout.blank) {
                return goal_of(board, order, layout).map(Some);
            }
            self.spell(batch, row, span);
        }
        let text = match span.len() {
            1 => self.item.field(span.start).0,
            _ => {
                let span = stretched(span, self.item.stretch / 2, Some(&layout.board));
                (self.item.fields).joined(span, layout.syntax.separator(), &mut self.joined)
            }
        };
        let (goal, lost_zeros) = read_listed_goal(&mut self.reader, text, shape, order, layout)?;
        self.item.lost_zeros += lost_zeros;
        Ok(goal)
    }
}

fn wrong_width(fields: usize, columns: usize) -> Error {
    Error::Syntax(format!(
        "the row has {fields} fields, but the table has {columns} columns"
    ))
}

/// The fields of a board that takes up so many `more`, as does the `other` board in its row.
fn stretched(span: &Range<usize>, more: isize, other: Option<&Range<usize>>) -> Range<usize> {
    let shift = other
        .filter(|other| other.start < span.start)
        .map_or(0, |_| more);
    let start = span.start.saturating_add_signed(shift);
    start..start + span.len().saturating_add_signed(more)
}
