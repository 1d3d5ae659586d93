//! A path drawn on a terminal, a board for each step.

use console::{Alignment, Style, pad_str};

use crate::board::{Board, Move, Notation, Tile};

pub struct Step {
    number: usize,
    pub(super) board: Board,
    /// The number of the move that led here, and that move as it is written.
    pub(super) caption: String,
    pub(super) moved: Option<Tile>,
}

/// The start, then the board after each move. The moves must be legal.
pub fn steps<'a>(
    start: &Board,
    moves: &'a [Move],
    notation: Notation,
) -> impl Iterator<Item = Step> + use<'a> {
    let first = Step {
        number: 0,
        board: start.clone(),
        caption: "start".into(),
        moved: None,
    };
    std::iter::successors(Some(first), move |before| {
        let number = before.number + 1;
        let step = moves.get(before.number..number)?;
        let mut board = before.board.clone();
        let mut moved = None;
        board.play_each(step, |tile| moved = Some(tile)).ok()?;
        // The picture is the board, so a caption need not be.
        let notation = if notation == Notation::Boards {
            Notation::Blank
        } else {
            notation
        };
        let written = notation.format(step, &before.board).ok()?;
        // Two numbers side by side would read as one.
        let mark = if matches!(notation, Notation::Numbers | Notation::Cells) {
            ":"
        } else {
            ""
        };
        Some(Step {
            number,
            board,
            caption: format!("{number}{mark} {written}"),
            moved,
        })
    })
}

impl Step {
    /// A caption and a frame, all lines equally wide. The moved tile stands out, and those at home are green.
    pub fn lines(&self, goal: &Board) -> Vec<String> {
        let shape = self.board.shape();
        let tiles = self.board.tiles();
        let digits = (shape.cells() - 1).to_string().len();
        let cell = |(&tile, &wanted): (&Tile, &Tile)| {
            let (text, style) = match tile {
                0 => ("·".to_owned(), Style::new().dim()),
                _ if self.moved == Some(tile) => (tile.to_string(), Style::new().bold().reverse()),
                _ if tile == wanted => (tile.to_string(), Style::new().green()),
                _ => (tile.to_string(), Style::new()),
            };
            format!(" {}", style.apply_to(format!("{text:>digits$}")))
        };
        let rule = "─".repeat(shape.cols() * (digits + 1) + 1);
        let mut lines = vec![
            pad_str(
                &self.caption,
                rule.chars().count() + 2,
                Alignment::Center,
                None,
            )
            .into(),
            format!("┌{rule}┐"),
        ];
        for (row, wanted) in tiles
            .chunks(shape.cols())
            .zip(goal.tiles().chunks(shape.cols()))
        {
            lines.push(format!(
                "│{} │",
                row.iter().zip(wanted).map(cell).collect::<String>()
            ));
        }
        lines.push(format!("└{rule}┘"));
        lines
    }
}

/// Takes as many of the steps as fit in `width` columns, and draws them in a row. `None` once there are no more.
pub fn side_by_side(
    steps: &mut impl Iterator<Item = Step>,
    goal: &Board,
    width: usize,
) -> Option<String> {
    let mut lines = steps.next()?.lines(goal);
    for step in steps.take(((width + 1) / (lines[1].chars().count() + 1)).saturating_sub(1)) {
        lines
            .iter_mut()
            .zip(step.lines(goal))
            .for_each(|(line, more)| *line += &format!(" {more}"));
    }
    Some(
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect(),
    )
}
