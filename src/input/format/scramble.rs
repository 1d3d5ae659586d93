//! A speed solver's scrambles: on each line, compact moves to be made from the goal.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::lines;
use crate::{
    board::{Board, Goal, Notation},
    error::Error,
    input::{
        context::InputContext,
        cursor::Cursor,
        fields::{FieldType, Fields},
        layout::{Fielding, Layout, Syntax},
        line_kind::{LineKind, prefix, without_comment},
    },
};

struct Scrambles {
    solved: Board,
}

pub fn layout(context: &Arc<InputContext>) -> Result<Layout> {
    let options = &context.options;
    let goal = options.goal.clone().unwrap_or(Goal::Last);
    let shape = options.size.or(goal.shape());
    let shape = shape.context("a scramble does not show its board's shape; give --size")?;
    // A speed solver scrambles the usual board, whatever part of it is then solved.
    let solved = match goal.is_one_board() || goal.has_equal_tiles() {
        true => goal.board(shape)?,
        false => Goal::Last.board(shape)?,
    };
    let mut layout = Layout::new(Scrambles { solved }, Fielding::Fixed, context);
    layout.set_names(vec![String::new(), "scramble".into()], 2);
    layout.lists_positions = false;
    Ok(layout)
}

/// Whether a line is nothing but moves and their counts.
pub fn is_scramble(line: &[u8]) -> bool {
    let mut letters = prefix(line).chars().filter(|letter| letter.is_alphabetic());
    letters.clone().count() > 1 && letters.all(|letter| "UDLRudlr".contains(letter))
}

impl Scrambles {
    fn scrambled(&self, moves: &[u8]) -> Result<Board, Error> {
        let mut board = self.solved.clone();
        let moves = Notation::Compact.parse(&String::from_utf8_lossy(moves), &board)?;
        board.play(&moves)?;
        Ok(board)
    }
}

impl Syntax for Scrambles {
    fn name(&self) -> String {
        "scrambles, made from the goal".into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        lines::cut(cursor, layout, |_, kind| kind == LineKind::Prose);
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        /// Counts make a line stand for many more moves than it has bytes.
        const LONGEST: usize = 1 << 20;
        let line = without_comment(record).trim_ascii();
        if line.len() > LONGEST {
            return Err(format!("the scramble is longer than {} MiB", LONGEST >> 20));
        }
        // Timers number their scrambles: `12. R2 D`.
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_numbered = digits > 0 && line.get(digits).is_some_and(|mark| b".):".contains(mark));
        let moves = line[if is_numbered { digits + 1 } else { 0 }..].trim_ascii();
        let board = self.scrambled(moves).map_err(|why| why.to_string())?;
        fields.push(board.to_string().as_bytes(), FieldType::String);
        fields.push(moves, FieldType::String);
        Ok(())
    }
}
