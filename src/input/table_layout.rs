//! The layout of a typed table. Its board and its goal are picked by the same rules as in text, and
//! the metadata of their columns may add a shape and a goal.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arrow_schema::{Field, FieldRef};
use serde::Deserialize;

use super::{
    batch::Batch,
    context::InputContext,
    cursor::Cursor,
    detect::{Reading, Spans, roles, with_any_blank},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Origin, Syntax},
    limits::{LONGEST_BOARD, MOST_FIELDS, too_many_fields},
    names::is_in_a_list,
};
use crate::board::{Goal, Shape};

/// The keys in a column's metadata that state the shape and the goal of all its boards.
pub const SHAPE_KEY: &str = "tilesolve.shape";
pub const GOAL_KEY: &str = "tilesolve.goal";

/// The syntax of a table, which has no text to cut or to split.
struct Typed {
    kind: String,
}

impl Syntax for Typed {
    fn name(&self) -> String {
        self.kind.clone()
    }

    fn cut(&self, _: &mut Cursor<'_>, _: &Layout) -> Result<(), String> {
        unreachable!("a table's records are its rows")
    }

    fn split(&self, _: &[u8], _: &Layout, _: &mut Fields) -> Result<(), String> {
        unreachable!("a table's fields are its columns")
    }
}

/// `is_given` is that of [`TableInput::open`](super::table_input::TableInput::open).
pub fn detect(
    kind: &str,
    fields: Vec<FieldRef>,
    sample: &Batch,
    mut context: InputContext,
    is_given: bool,
) -> Result<Arc<Origin>> {
    let columns = sample.rows().num_columns();
    ensure!(columns <= MOST_FIELDS, too_many_fields());
    let names = Vec::from_iter(fields.iter().map(|field| field.name().clone()));
    let (board_column, mut fielding) = (&mut context.options.board_column, Fielding::Named);
    if names == [""] {
        fielding = Fielding::Fixed;
        board_column.get_or_insert_with(|| "1".into());
    } else if is_given && names.iter().any(|name| name.eq_ignore_ascii_case("board")) {
        board_column.get_or_insert_with(|| "board".into());
    }
    let is_settled = is_given && board_column.is_some();
    let context = Arc::new(context);
    let mut unassigned = Layout::new(Typed { kind: kind.into() }, fielding, &context);
    unassigned.set_names(names, fields.len());
    (unassigned.types, unassigned.first_part) = (fields, columns);

    // Only the rows can tell whether a column such as `target` holds goals.
    let may_be_goal =
        |name: &String| !name.eq_ignore_ascii_case("goal") && unassigned.goal_words.may_name(name);
    let rows = match is_settled && !unassigned.names.iter().any(may_be_goal) {
        true => Vec::new(),
        false => spelt_rows(sample, &unassigned.names),
    };
    let tested = if is_settled { &[] } else { &rows[..] };
    let read = |blank| {
        let mut layout = unassigned.with_blank(blank);
        let spans = Spans::in_rows(&rows, &layout);
        let mut remarks = roles::assign(&mut layout, &rows, &spans)?;
        let conflict = follow_metadata(&mut layout).err();
        remarks.doubt = remarks.doubt.or(conflict.map(|why| format!("{why:#}")));
        remarks.warnings.retain(|_| !is_settled);
        Some(Reading::new(layout, tested, false, remarks))
    };
    let Some(mut reading) = with_any_blank(&context.options, read) else {
        if !rows.is_empty() {
            bail!("found no board in any column; give --board-column");
        }
        // A table with no rows is empty, whatever its columns.
        (unassigned.board, unassigned.fielding) = (0..0, Fielding::Fixed);
        return Ok(Origin::new(unassigned, Vec::new()));
    };
    reading.settle()?;
    let mut layout = reading.layout;
    if layout.shared_goal.is_none() && context.options.goal.is_none() {
        let stated = layout.types[layout.board.start].metadata().get(GOAL_KEY);
        let goal = stated.map(|text| Goal::parse(text, reading.evidence.shape()));
        layout.shared_goal = goal.transpose().context(GOAL_KEY)?;
        layout.allows_equal_tiles |= layout.shared_goal.is_some();
    }
    Ok(Origin::new(layout, reading.remarks.warnings))
}

/// The rows as text, in which boards are looked for.
fn spelt_rows(sample: &Batch, names: &[String]) -> Vec<Fields> {
    let spelt = |row| {
        let mut spelt = Fields::cut_to(LONGEST_BOARD + 1);
        for field in (0..names.len()).filter(|&field| !is_in_a_list(&names[field])) {
            spelt.set(field, &sample.text(field, row), FieldType::Untyped);
        }
        spelt
    };
    (0..sample.rows().num_rows()).map(spelt).collect()
}

/// Takes the shape that the board's column states, and the order of a tensor's tiles.
fn follow_metadata(layout: &mut Layout) -> Result<()> {
    let board = &layout.types[layout.board.start];
    if let Some(stated) = board.metadata().get(SHAPE_KEY) {
        layout.stated_shape.of_all = Some(stated.parse().context(SHAPE_KEY)?);
    }
    if let Some((shape, order)) = tensor(board) {
        if let Some(size) = layout.context.options.size.filter(|size| *size != shape) {
            bail!("its boards are {shape}, which is not what --size says: {size}");
        }
        (layout.shape, layout.tile_orders[0]) = (Some(shape), order);
    }
    if let Some(goal) = &layout.goal
        && let Some((_, order)) = tensor(&layout.types[goal.start])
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
    if column.extension_type_name()? != "arrow.fixed_shape_tensor" {
        return None;
    }
    let tensor: Tensor = serde_json::from_str(column.extension_type_metadata()?).ok()?;
    // The axes in the order in which they are meant. One of length 1, such as a channel, says nothing.
    let mut axes = (tensor.permutation).unwrap_or_else(|| (0..tensor.shape.len()).collect());
    axes.retain(|&axis| tensor.shape.get(axis).is_some_and(|&length| length > 1));
    let [down, across] = axes[..] else {
        return None;
    };
    let (rows, cols) = (tensor.shape[down], tensor.shape[across]);
    let shape = Shape::new(rows, cols).ok()?;
    let by_columns = (0..rows * cols).map(|cell| cell % cols * rows + cell / cols);
    Some((shape, (down > across).then(|| by_columns.collect())))
}
