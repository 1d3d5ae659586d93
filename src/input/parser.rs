//! Splits each record into fields, and finds its board among them.

use super::{
    fields::Fields,
    goals::{check_equal_tiles, goal_in_fields, of_the_goal, spare_goal},
    item::{Item, Row, stretched},
    layout::{Fielding, Layout},
    limits::LONGEST_BOARD,
    line_kind::{is_unsaved_formula, unsaved_formula},
    pairs,
    tiles::{TileReader, arrange},
};
use crate::{
    board::{Board, Goal, Shape},
    error::Error,
};

/// One thread's means of reading records, without allocating for each.
pub struct Parser {
    item: Item,
    tiles: TileReader,
    /// Whether the item has nothing but a board.
    was_bare: bool,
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
            joined: Vec::new(),
        };
        Self {
            item,
            tiles: TileReader::default(),
            was_bare: false,
        }
    }

    /// The item that was parsed last.
    #[inline]
    pub fn item(&self) -> &Item {
        &self.item
    }

    /// How many of that item's board and goal had lost a leading 0.
    #[inline]
    pub(super) fn lost_zeros(&self) -> u8 {
        self.tiles.lost_zeros
    }

    #[inline(always)]
    pub(super) fn parse(&mut self, record: &[u8], layout: &Layout) {
        let (reader, board) = (&mut self.tiles.reader, &mut self.item.board);
        // Most lines are a board and nothing else, and need not be copied into fields.
        let is_bare = layout.fielding == Fielding::Bare
            && !(layout.is_paired | layout.lists_positions)
            && layout.stated_shape.is_absent()
            && (layout.read_board(reader, record, layout.shape, board)).is_ok()
            && (layout.given_goal_has_equal_tiles || !board.has_equal_tiles());
        if !(is_bare && self.was_bare && layout.shared_goal.is_none()) {
            self.parse_fields(record, layout, is_bare);
        }
    }

    fn parse_fields(&mut self, record: &[u8], layout: &Layout, is_bare: bool) {
        self.was_bare = is_bare && layout.shared_goal.is_none();
        if is_bare {
            self.tiles.lost_zeros = 0;
            self.item.fields.clear();
            self.item.fault = None;
            self.item.goal.clone_from(&layout.shared_goal);
        } else if layout.is_paired {
            let (start, goal) = pairs::halves(record);
            self.parse_rows(Row::Text(start), goal.map(Row::Text), layout);
        } else {
            self.parse_rows(Row::Text(record), None, layout);
        }
    }

    /// Under `--pairs`, a second row is the `goal` of the first.
    #[inline]
    pub(super) fn parse_rows(&mut self, start: Row<'_>, goal: Option<Row<'_>>, layout: &Layout) {
        self.was_bare = false;
        (self.item.goal, self.tiles.lost_zeros) = (None, 0);
        self.item.fault = match layout.is_paired {
            true => self.read_pair(start, goal, layout).err(),
            false => self.read(start, layout).err(),
        };
        let item = &mut self.item;
        if item.goal.is_none() {
            item.goal.clone_from(&layout.shared_goal);
        }
        if layout.allows_equal_tiles && item.fault.is_none() {
            item.fault = check_equal_tiles(&item.board, item.goal.as_ref(), layout).err();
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
        self.tiles.lost_zeros = 0;
        self.read_start(Row::Text(b""), layout).map(|()| &self.item)
    }

    fn read(&mut self, row: Row<'_>, layout: &Layout) -> Result<(), Error> {
        (self.item.span, self.item.stretch) = (layout.board.clone(), 0);
        let fields = &mut self.item.fields;
        match row {
            Row::Text(record) => layout.split(record, fields).map_err(Error::Syntax)?,
            Row::Arrow(..) => fields.clear(),
        }
        if layout.context.has_unsaved_formulas && fields.iter().any(is_unsaved_formula) {
            return Err(Error::Syntax(unsaved_formula()));
        }
        self.read_start(row, layout)?;
        let Self { item, tiles, .. } = self;
        let most_fields = layout.most_fields.saturating_add_signed(item.stretch);
        if item.fields.len() > most_fields && item.width() > layout.most_fields {
            return Err(wrong_width(item.width(), layout.most_fields));
        }
        arrange(&mut item.board, layout.tile_orders[0].as_deref(), layout)?;
        if let Some(span) = &layout.goal {
            item.goal = goal_in_fields(tiles, item, row, span, layout)?;
        }
        if item.goal.is_none() {
            item.goal = spare_goal(tiles, item, row, layout)?;
        }
        Ok(())
    }

    /// Reads the board, in the shape that its size line, an option or a field gives.
    #[inline]
    fn read_start(&mut self, row: Row<'_>, layout: &Layout) -> Result<(), Error> {
        let shape = match (self.item.fields.shape, layout.shape) {
            (Some(own), Some(wanted)) if own != wanted => {
                let why = format!("the size line says {own}, not {wanted}");
                return Err(Error::Shape(why));
            }
            (own, wanted) => own.or(wanted),
        };
        // A stated shape that the tiles do not fit is taken to speak of something else.
        if shape.is_none()
            && let Some(stated) = self.item.stated_shape(row, layout)
            && self.read_tiles(row, layout, Some(stated)).is_ok()
        {
            return Ok(());
        }
        self.read_tiles(row, layout, shape)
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
            let (span, board) = (&layout.board, &mut self.item.board);
            if (self.tiles).read_numbers((batch, row), span, shape, &layout.blank, board) {
                return Ok(());
            }
            self.item.spell(batch, row, span);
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
            let why = "the board and its goal differ in size";
            return Err(Error::Syntax(why.into()));
        }
        let own = if goal.is_some() { stretch / 2 } else { stretch };
        let item = &mut self.item;
        (item.span, item.stretch) = (stretched(&layout.board, own, goal), stretch);
        let text = layout.joined(&item.fields, &item.span, &mut item.joined);
        if text.is_empty() {
            let place = layout.describe_fields(&layout.board);
            return Err(Error::Syntax(match layout.fielding {
                Fielding::Bare | Fielding::Fixed => "there is no board".into(),
                Fielding::Ordered | Fielding::Named => format!("there is no board in {place}"),
            }));
        }
        self.tiles.read_text(text, shape, layout, &mut item.board)
    }
}

fn wrong_width(fields: usize, columns: usize) -> Error {
    Error::Syntax(format!(
        "the row has {fields} fields, but the table has {columns} columns"
    ))
}
