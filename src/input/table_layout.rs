//! The layout of a typed table. Its board and its goal are picked by the same rules as in text, and
//! the metadata of their columns may add a shape and a goal.

use anyhow::{Context, Result, anyhow, bail, ensure};
use arrow_schema::Field;
use serde::Deserialize;

use super::{
    batch::{Batch, TableFields},
    blank::Blank,
    choose::which_shape,
    cursor::Cursor,
    detect::{Spans, roles},
    fields::{FieldType, Fields},
    folders::Folders,
    layout::{Fielding, Layout, Syntax},
    limits::{LONGEST_BOARD, MOST_FIELDS, too_many_fields},
    names::may_state_a_goal,
    options::ReadOptions,
    parser::Parser,
    stated_shape::StatedShape,
};
use crate::{
    board::{Goal, Shape},
    error::Error,
};

/// How many of the first rows are searched for the board.
pub const SAMPLE_ROWS: usize = 256;

/// The keys in a column's metadata that state the shape and the goal of all its boards.
pub const SHAPE_KEY: &str = "tilesolve.shape";
pub const GOAL_KEY: &str = "tilesolve.goal";

/// The syntax of a table, which has no text to cut or to split.
struct Typed;

impl Syntax for Typed {
    fn name(&self) -> String {
        "a table".into()
    }

    fn cut(&self, _: &mut Cursor<'_>, _: &Layout) -> Result<(), String> {
        unreachable!("a table's records are its rows")
    }

    fn split(&self, _: &[u8], _: &Layout, _: &mut Fields) -> Result<(), String> {
        unreachable!("a table's fields are its columns")
    }
}

/// How the first rows fare under a layout.
#[derive(Default)]
struct Trial {
    boards: usize,
    first_shape: Option<Shape>,
    /// The rows that would be valid with `--size`, and how many tiles the last of them has.
    shapeless: usize,
    shapeless_tiles: usize,
}

impl Trial {
    fn of(layout: &Layout, sample: &Batch) -> Self {
        // A bad goal is its row's fault, and no mark against the layout.
        let goalless = Layout {
            goal: None,
            spare_goals: None,
            ..layout.clone()
        };
        let (mut trial, mut parser) = (Self::default(), Parser::of_boards());
        for row in 0..sample.rows().num_rows() {
            let item = parser.parse_rows(sample, row..row + 1, &goalless);
            match item.fault {
                None => {
                    trial.boards += 1;
                    trial.first_shape.get_or_insert(item.board.shape());
                }
                Some(Error::UnknownShape(tiles)) => {
                    trial.shapeless += 1;
                    trial.shapeless_tiles = tiles;
                }
                Some(_) => {}
            }
        }
        trial
    }

    fn found(&self) -> usize {
        self.boards + self.shapeless
    }
}

/// The layout, and what the user should know about it. `is_given` is that of
/// [`TableInput::open`](super::table_input::TableInput::open).
pub fn detect(
    fields: &TableFields,
    sample: &Batch,
    is_given: bool,
    options: &ReadOptions,
    folders: &Folders,
) -> Result<(Layout, Vec<String>)> {
    let columns = sample.rows().num_columns();
    ensure!(columns <= MOST_FIELDS, too_many_fields());
    let names = Vec::from_iter(fields.all.iter().map(|field| field.name().clone()));
    let fielding = match &names[..] {
        [only] if only.is_empty() => Fielding::Fixed,
        _ => Fielding::Named,
    };
    let mut unassigned = Layout {
        types: fields.all.clone(),
        folders: folders.columns.clone(),
        // The board and the goal may be members of structs.
        first_part: fields.first_in_a_list,
        ..Layout::new(Typed, fielding)
            .with_names(names)
            .spelt_as(options)
    };
    unassigned.stated_shape = StatedShape::default().with(unassigned.places());

    let named = |wanted: &str| {
        unassigned
            .names
            .iter()
            .any(|it| it.eq_ignore_ascii_case(wanted))
    };
    let mut options = options.clone();
    if fielding == Fielding::Fixed {
        options.board_column.get_or_insert_with(|| "1".into());
    } else if is_given && named("board") {
        options.board_column.get_or_insert_with(|| "board".into());
    }
    let options = &options;
    let is_settled = is_given && options.board_column.is_some();
    // Only the rows can tell whether a column such as `target` holds goals.
    let may_be_goal = |name: &String| !name.eq_ignore_ascii_case("goal") && may_state_a_goal(name);
    let rows = match is_settled && !unassigned.names.iter().any(may_be_goal) {
        true => Vec::new(),
        false => spelt_rows(sample, fields.first_in_a_list),
    };
    let with_blank = |blank: Blank| -> Result<(Layout, Vec<String>)> {
        let mut layout = Layout {
            blank,
            ..unassigned.clone()
        };
        let spans = Spans::in_rows(&rows, &layout);
        let roles = roles::assign(&mut layout, &rows, &spans, options)
            .context("no column holds the board; give --board-column")?
            .map_err(|why| anyhow!(why))?;
        layout.first_part = columns;
        follow_metadata(&mut layout, options)?;
        let hints = if is_settled {
            Vec::new()
        } else {
            roles.warnings(&layout)
        };
        Ok((layout, hints))
    };

    let mut found = with_blank(unassigned.blank.clone());
    if is_settled {
        return found;
    }
    if found.is_err() && rows.is_empty() {
        // A table with no rows is empty, whatever its columns.
        let layout = Layout {
            board: 0..0,
            fielding: Fielding::Fixed,
            first_part: columns,
            ..unassigned
        };
        return Ok((layout, Vec::new()));
    }
    let boards_in = |layout: &Layout| Trial::of(layout, sample).found();
    let is_sound = found
        .as_ref()
        .is_ok_and(|(layout, _)| 2 * boards_in(layout) > rows.len());
    if !is_sound && options.blank.is_none() {
        // Another blank is assumed only if no board has a usual one.
        let needs_it = |(layout, _): &(Layout, _)| {
            let usual = Layout {
                blank: Blank::Usual,
                ..layout.clone()
            };
            boards_in(layout) > 0 && boards_in(&usual) == 0
        };
        let others = [Blank::Highest, Blank::Odd].into_iter();
        found = others.flat_map(with_blank).find(needs_it).map_or(found, Ok);
    }
    let (mut layout, hints) = found?;
    let trial = Trial::of(&layout, sample);
    if trial.shapeless > trial.boards {
        bail!(which_shape(trial.shapeless_tiles));
    }
    layout.is_paired = options.pairs && layout.goal.is_none();
    folders.share_goal(&mut layout, trial.first_shape, options)?;
    if layout.shared_goal.is_none() && options.goal.is_none() {
        let stated = layout.types[layout.board.start].metadata().get(GOAL_KEY);
        let goal = stated.map(|text| Goal::parse(text, trial.first_shape));
        layout.shared_goal = goal.transpose().context(GOAL_KEY)?;
    }
    Ok((layout, hints))
}

/// The first so many fields of each row as text, in which boards are looked for.
fn spelt_rows(sample: &Batch, fields: usize) -> Vec<Fields> {
    let spelt = |row| {
        let mut spelt = Fields::cut_to(LONGEST_BOARD + 1);
        (0..fields).for_each(|field| spelt.push(&sample.text(field, row), FieldType::Untyped));
        spelt
    };
    (0..sample.rows().num_rows()).map(spelt).collect()
}

/// Takes the shape that the board's column states, and the order of a tensor's tiles.
fn follow_metadata(layout: &mut Layout, options: &ReadOptions) -> Result<()> {
    let board = &layout.types[layout.board.start];
    if let Some(stated) = board.metadata().get(SHAPE_KEY) {
        layout.stated_shape.of_all = Some(stated.parse().context(SHAPE_KEY)?);
    }
    if let Some((shape, order)) = tensor(board) {
        if let Some(size) = options.size.filter(|size| *size != shape) {
            bail!("its boards are {shape}, which is not what --size says: {size}");
        }
        (layout.shape, layout.tile_orders[0]) = (Some(shape), order);
    }
    if let Some((_, order)) = layout
        .goal
        .as_ref()
        .and_then(|goal| tensor(&layout.types[goal.start]))
    {
        layout.tile_orders[1] = order;
    }
    Ok(())
}

/// The shape of a column of Arrow's fixed-shape tensors, and where each cell's tile is stored if
/// that is not row by row.
fn tensor(column: &Field) -> Option<(Shape, Option<Vec<usize>>)> {
    #[derive(Deserialize)]
    struct Tensor {
        shape: Vec<usize>,
        permutation: Option<Vec<usize>>,
    }
    column
        .extension_type_name()
        .filter(|name| *name == "arrow.fixed_shape_tensor")?;
    let tensor: Tensor = serde_json::from_str(column.extension_type_metadata()?).ok()?;
    // The axes in the order in which they are meant. One of length 1, such as a channel, says nothing.
    let mut axes = (tensor.permutation).unwrap_or_else(|| (0..tensor.shape.len()).collect());
    axes.retain(|&axis| tensor.shape.get(axis).is_some_and(|&length| length > 1));
    let [down, across] = axes[..] else {
        return None;
    };
    let (rows, cols) = (tensor.shape[down], tensor.shape[across]);
    let shape = Shape::new(rows, cols).ok()?;
    let by_columns = || {
        (0..rows * cols)
            .map(|cell| cell % cols * rows + cell / cols)
            .collect()
    };
    Some((shape, (down > across).then(by_columns)))
}
