//! A path drawn on a terminal, a board for each step.

use console::Style;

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
        board.play_on(0, step, |tile, _| moved = Some(tile)).ok()?;
        let (notation, mark) = match notation {
            // The picture is the board, so a caption need not be.
            Notation::Boards => (Notation::Blank, ""),
            // Two numbers side by side would read as one.
            Notation::Numbers | Notation::Cells => (notation, ":"),
            _ => (notation, ""),
        };
        let written = notation.format(step, &before.board).ok()?;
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
        let width = rule.chars().count() + 2;
        let mut lines = vec![format!("{:^width$}", self.caption), format!("┌{rule}┐")];
        let cells = Vec::from_iter(tiles.iter().zip(goal.tiles()).map(cell));
        let rows = cells.chunks(shape.cols());
        lines.extend(rows.map(|row| format!("│{} │", row.concat())));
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
        for (line, more) in lines.iter_mut().zip(step.lines(goal)) {
            *line += &format!(" {more}");
        }
    }
    let ended = lines.iter().map(|line| format!("{}\n", line.trim_end()));
    Some(ended.collect())
}
