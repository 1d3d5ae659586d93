//! All that is known of how one input holds its boards.

use std::{
    ops::Range,
    sync::{Arc, atomic::AtomicU64},
};

use arrow_schema::FieldRef;

use super::{
    blank::Blank,
    context::InputContext,
    cursor::Cursor,
    fields::{Fields, ValueSource},
    limits::{MOST_FIELDS, too_many_fields},
    names::GoalWords,
    stated_shape::StatedShape,
};
use crate::{
    board::{Board, BoardReader, Goal, Shape},
    error::{Error, excerpt},
};

/// How text is cut into records, and a record split into fields. Each format has its own.
pub trait Syntax: Send + Sync {
    /// What the announcement calls it.
    fn name(&self) -> String;

    /// Cuts as many whole records as there are, and accounts for the lines between them. An error
    /// means that the rest cannot be read. This runs on the reader's thread.
    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String>;

    /// Adds a record's fields, in the order of the layout's names. This runs on the workers.
    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String>;

    /// What goes between the fields of a board that takes up several.
    fn separator(&self) -> u8 {
        b','
    }

    /// Whether each record names its fields, so that any record may bring a new column.
    fn may_have_late_fields(&self) -> bool {
        false
    }
}

/// How a record's fields are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fielding {
    /// The record is the text of a board, which need not even be copied.
    Bare,
    /// By their order, which a board of another size shifts.
    Ordered,
    /// By names that each record carries.
    Named,
    /// By the syntax itself, which gives the same ones for every record.
    Fixed,
}

#[derive(Clone)]
pub struct Layout {
    pub context: Arc<InputContext>,
    pub syntax: Arc<dyn Syntax>,
    pub fielding: Fielding,
    /// Whether prose between the records is a heading, and not a faulty record.
    pub has_headings: bool,

    /// A name for every field. An unnamed field's is empty.
    pub names: Vec<String>,
    /// How many fields most records have. It is 0 while detection has yet to find out.
    pub width: usize,
    /// The names from here on, such as `reply.text`, stand for parts of other fields.
    pub first_part: usize,
    /// The Arrow type of every field, if the input is a typed table.
    pub types: Vec<FieldRef>,

    /// A row with more fields than this is faulty, since there is no column for them.
    pub most_fields: usize,
    /// Whether a number follows a board that has a field for each tile. In a row that is too short
    /// or too long, it could take the place of a tile.
    pub has_figure_after_tiles: bool,

    /// The fields that hold the board: one, or one for each tile. Answers to a key have none.
    pub board: Range<usize>,
    pub goal: Option<Range<usize>>,
    /// Where else a record that has no goal may state one: in these fields, or in a late one.
    /// `None` if no other goal is looked for.
    pub spare_goals: Option<Vec<usize>>,
    pub goal_words: GoalWords,
    /// For the board and for the goal, the place in those fields of each cell's tile, if their
    /// names put them in another order.
    pub tile_orders: [Option<Vec<usize>>; 2],
    /// The goal that the input states once for all its boards.
    pub shared_goal: Option<Goal>,
    pub shared_goal_lost_zero: bool,
    /// Whether every second record is the goal of the one before.
    pub is_paired: bool,

    pub shape: Option<Shape>,
    pub stated_shape: StatedShape,
    pub blank: Blank,
    /// The cells of the boards, if they are run together as one number, which can lose a leading 0.
    pub packed_cells: Option<usize>,
    /// Whether the nth number is the cell of tile n.
    pub lists_positions: bool,
    /// Whether a board may have equal tiles, since some goal has them.
    pub allows_equal_tiles: bool,
    /// Whether that is so of the goal for the records that have none of their own.
    pub given_goal_has_equal_tiles: bool,
}

/// What all the records of one input share.
pub struct Origin {
    pub name: String,
    pub layout: Layout,
    /// Whether the name can go into any result as it is.
    pub has_plain_name: bool,
    /// What detection found that may have been meant in another way.
    pub hints: Vec<String>,
    /// The boards and the goals whose leading 0 has been put back.
    pub lost_zeros: Arc<AtomicU64>,
}

impl Origin {
    pub fn new(layout: Layout, hints: Vec<String>) -> Arc<Self> {
        let name = layout.context.name.clone();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte);
        Arc::new(Self {
            has_plain_name: !name.starts_with('-') && name.bytes().all(is_plain),
            lost_zeros: Arc::new(AtomicU64::new(layout.shared_goal_lost_zero.into())),
            name,
            layout,
            hints,
        })
    }
}

impl Layout {
    /// A layout whose records have no field but the board, spelt as the options say.
    pub fn new(
        syntax: impl Syntax + 'static,
        fielding: Fielding,
        context: &Arc<InputContext>,
    ) -> Self {
        let options = &context.options;
        let has_equal_tiles = options.goal.as_ref().is_some_and(Goal::has_equal_tiles);
        Self {
            context: Arc::clone(context),
            syntax: Arc::new(syntax),
            fielding,
            has_headings: false,
            names: vec![String::new()],
            width: 1,
            first_part: usize::MAX,
            types: Vec::new(),
            most_fields: usize::MAX,
            has_figure_after_tiles: false,
            board: 0..1,
            goal: None,
            spare_goals: Some(Vec::new()),
            goal_words: GoalWords::of(options),
            tile_orders: [None, None],
            shared_goal: None,
            shared_goal_lost_zero: false,
            is_paired: false,
            shape: options.size,
            stated_shape: StatedShape::default(),
            blank: options.blank.clone().map_or(Blank::Usual, Blank::Named),
            packed_cells: None,
            lists_positions: options.positions == Some(true),
            allows_equal_tiles: has_equal_tiles,
            given_goal_has_equal_tiles: has_equal_tiles,
        }
    }

    pub fn with_blank(&self, blank: Blank) -> Self {
        let layout = self.clone();
        Self { blank, ..layout }
    }

    /// The text of a board that takes up these fields of a `row`.
    #[inline]
    pub fn joined<'a>(
        &self,
        row: &'a Fields,
        span: &Range<usize>,
        scratch: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        row.joined(span.clone(), self.syntax.separator(), scratch)
    }

    /// Overwrites `board` with the one that a text spells, or says what is wrong.
    #[inline(always)]
    pub fn read_board(
        &self,
        reader: &mut BoardReader,
        text: &[u8],
        shape: Option<Shape>,
        board: &mut Board,
    ) -> Result<(), Error> {
        (self.blank).read(reader, text, (shape, self.allows_equal_tiles), board)
    }

    /// Gives it these fields, of which most records have `width`. Any that are left have no name.
    pub fn set_names(&mut self, mut names: Vec<String>, width: usize) {
        names.resize(names.len().max(width), String::new());
        (self.names, self.width) = (names, width);
    }

    pub fn name(&self, field: usize) -> &str {
        self.names.get(field).map_or("", |name| name)
    }

    pub fn has_names(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty())
    }

    /// Replaces `fields` by those of a record.
    #[inline]
    pub fn split(&self, record: &[u8], fields: &mut Fields) -> Result<(), String> {
        fields.clear();
        // The names in a torn record are not to be trusted.
        (self.syntax.split(record, self, fields)).inspect_err(|_| fields.forget_late())?;
        if fields.len() > MOST_FIELDS {
            return Err(too_many_fields());
        }
        Ok(())
    }

    /// Every field and then every folder, with its name. A field hides a folder of the same name.
    pub fn places(&self) -> impl Iterator<Item = (&str, ValueSource)> {
        let fields = self.names.iter().zip((0..).map(ValueSource::Field));
        let folders = self.context.folders.iter().map(|(name, _)| name);
        let folders = folders.zip((0..).map(ValueSource::Folder));
        let shown = folders.filter(|(name, _)| !self.names.contains(name));
        fields.chain(shown).map(|(name, place)| (&**name, place))
    }

    /// The columns that a record has beyond those, and whether each is a part of another.
    pub fn late_columns<'a>(&self, fields: &'a Fields) -> impl Iterator<Item = (&'a str, bool)> {
        let is_goal = |name: &str| self.spare_goals.is_some() && name.eq_ignore_ascii_case("goal");
        let late = fields.late().into_iter();
        late.filter(move |(name, _)| !is_goal(name))
            .map(|(name, field)| (name, field.is_part))
    }

    /// Whether its names alone say where the board is, and the goal if it has one.
    pub fn names_its_parts(&self) -> bool {
        let is_called = |span: &Range<usize>, name| {
            span.len() == 1 && self.name(span.start).eq_ignore_ascii_case(name)
        };
        let is_goal_named = self.goal.iter().all(|goal| is_called(goal, "goal"));
        let has_other_goals = self.shared_goal.is_some() || self.is_paired;
        is_called(&self.board, "board") && is_goal_named && !has_other_goals
    }

    pub fn has_role(&self, field: usize) -> bool {
        self.board.contains(&field) || self.goal.as_ref().is_some_and(|goal| goal.contains(&field))
    }

    /// For the announcement.
    pub fn describe(&self) -> String {
        let sheet = self.context.sheet.as_ref();
        let kind = sheet.map_or_else(|| self.syntax.name(), |name| format!("the sheet '{name}'"));
        let mut parts = vec![kind];
        if matches!(self.fielding, Fielding::Ordered | Fielding::Named) && !self.board.is_empty() {
            let board = self.describe_fields(&self.board);
            parts.push(format!("the board in {board}"));
            let goal = self.goal.as_ref().map(|goal| self.describe_fields(goal));
            parts.extend(goal.map(|goal| format!("the goal in {goal}")));
        }
        parts.extend(self.is_paired.then(|| "each followed by its goal".into()));
        let shared = self.shared_goal.as_ref().map(Goal::to_string);
        parts.extend(shared.map(|goal| format!("all with the goal {}", excerpt(&goal, 60))));
        parts.join(", ")
    }

    pub fn describe_fields(&self, span: &Range<usize>) -> String {
        match self.names.get(span.start).filter(|name| !name.is_empty()) {
            _ if span.len() > 1 => format!("columns {}-{}", span.start + 1, span.end),
            Some(name) => format!("column '{}'", excerpt(name, 40)),
            None => format!("column {}", span.end),
        }
    }
}
