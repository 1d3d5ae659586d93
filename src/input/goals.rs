//! Reads the goal that a record or an input states.

use super::{
    layout::Layout,
    limits::LONGEST_BOARD,
    line_kind,
    tiles::{from_positions, read_text, reordered},
};
use crate::{
    board::{Board, BoardReader, Goal, Shape, check_tiles},
    error::Error,
};

/// A goal's name or its board. An empty text is no goal.
pub fn read_goal(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    layout: &Layout,
) -> Result<Option<Goal>, Error> {
    read_listed_goal(reader, text, shape, None, layout).map(|(goal, _)| goal)
}

/// The same for tiles that stand in another `order`, with how many leading zeros it had lost.
pub fn read_listed_goal(
    reader: &mut BoardReader,
    text: &[u8],
    shape: Option<Shape>,
    order: Option<&[usize]>,
    layout: &Layout,
) -> Result<(Option<Goal>, u8), Error> {
    if text
        .split(|byte| b", ".contains(byte))
        .all(line_kind::is_missing)
    {
        return Ok((None, 0));
    }
    let mut board = Board::placeholder();
    let fault = match read_text(reader, text, shape, layout, &mut board) {
        Ok(lost_zeros) => return Ok((Some(goal_of(board, order, layout)?), lost_zeros)),
        Err(fault) => fault,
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
    Ok((Some(Goal::parse(&text, shape).map_err(of_the_goal)?), 0))
}

/// The goal whose numbers are `listed` in this `order`, whether they are tiles or positions.
pub fn goal_of(mut listed: Board, order: Option<&[usize]>, layout: &Layout) -> Result<Goal, Error> {
    if let Some(order) = order {
        listed = reordered(&listed, order).map_err(of_the_goal)?;
    }
    if layout.lists_positions {
        listed = from_positions(&listed, &layout.blank).map_err(of_the_goal)?;
    }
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
