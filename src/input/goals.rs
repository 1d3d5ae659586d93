//! Reads the goal that a record or an input states.

use std::ops::Range;

use super::{
    item::{Item, Row, stretched},
    layout::Layout,
    limits::LONGEST_BOARD,
    line_kind::is_missing,
    tiles::{TileReader, arrange},
};
use crate::{
    board::{Board, Goal, Shape, check_tiles},
    error::Error,
};

/// The goal in the fields that the layout has for it, at `span`. The item has its board already.
pub fn goal_in_fields(
    tiles: &mut TileReader,
    item: &mut Item,
    row: Row<'_>,
    span: &Range<usize>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    let (shape, order) = (Some(item.board.shape()), layout.tile_orders[1].as_deref());
    if let Row::Arrow(batch, row) = row {
        let mut board = Board::placeholder();
        if tiles.read_numbers((batch, row), span, shape, &layout.blank, &mut board) {
            return goal_of(board, order, layout).map(Some);
        }
        item.spell(batch, row, span);
    }
    if span.len() == 1 {
        return read_goal(tiles, item.field(span.start).0, shape, order, layout);
    }
    let span = stretched(span, item.stretch / 2, Some(&layout.board));
    let text = layout.joined(&item.fields, &span, &mut item.joined);
    read_goal(tiles, text, shape, order, layout)
}

/// A goal that stands elsewhere than in the layout's fields for it.
#[inline]
pub fn spare_goal(
    tiles: &mut TileReader,
    item: &Item,
    row: Row<'_>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    let is_worth_a_look = |known: &&Vec<_>| !known.is_empty() || item.fields.has_late();
    let Some(known) = layout.spare_goals.as_ref().filter(is_worth_a_look) else {
        return Ok(None);
    };
    let known = known.iter().map(|&field| (&*layout.names[field], field));
    let late = item.fields.late().into_iter();
    for (name, field) in known.chain(late.map(|(name, field)| (name, field.index))) {
        let text = item.text(field, row);
        if !text.is_empty() && layout.goal_words.states_a_goal(name, &text) {
            return read_goal(tiles, &text, Some(item.board.shape()), None, layout);
        }
    }
    Ok(None)
}

/// A goal's name or its board, whose tiles may stand in another `order`. An empty text is no goal.
pub fn read_goal(
    tiles: &mut TileReader,
    text: &[u8],
    shape: Option<Shape>,
    order: Option<&[usize]>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    if text.split(|byte| b", ".contains(byte)).all(is_missing) {
        return Ok(None);
    }
    let mut board = Board::placeholder();
    let Err(fault) = tiles.read_text(text, shape, layout, &mut board) else {
        return goal_of(board, order, layout).map(Some);
    };
    // It may be a name, or have open cells.
    if text.iter().any(u8::is_ascii_digit) && !text.contains(&b'?') {
        return Err(of_the_goal(fault));
    }
    if text.contains(&b'?') && (order.is_some() || layout.lists_positions) {
        let why = "one with a ? must list its tiles row by row, and this input does not";
        return Err(of_the_goal(Error::Syntax(why.into())));
    }
    let text = String::from_utf8_lossy(&text[..text.len().min(LONGEST_BOARD)]);
    Goal::parse(&text, shape).map(Some).map_err(of_the_goal)
}

fn goal_of(mut listed: Board, order: Option<&[usize]>, layout: &Layout) -> Result<Goal, Error> {
    arrange(&mut listed, order, layout).map_err(of_the_goal)?;
    Ok(Goal::Board(listed))
}

pub fn of_the_goal(fault: Error) -> Error {
    Error::Syntax(format!("the goal: {fault}"))
}

/// Refuses a tile that is repeated in a board or in its goal board alone, since that is a slip.
pub fn check_equal_tiles(board: &Board, own: Option<&Goal>, layout: &Layout) -> Result<(), Error> {
    let are_meant = own.map_or(layout.given_goal_has_equal_tiles, Goal::has_equal_tiles);
    match (own, board.has_equal_tiles(), are_meant) {
        (_, true, false) => check_tiles(board.tiles()),
        (Some(Goal::Board(goal)), false, true) => check_tiles(goal.tiles()).map_err(of_the_goal),
        _ => Ok(()),
    }
}
