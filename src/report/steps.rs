//! A path drawn on a terminal, a board for each step.

use console::Style;

use crate::board::{Board, Move, Notation, Target};

pub struct Step {
    pub(super) board: Board,
    /// The number of the step that led here, and its moves as they are written.
    pub(super) caption: String,
    /// Where the tiles are that it moved.
    moved: Vec<usize>,
}

/// How a cell is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Blank,
    Moved,
    /// The goal does not care where this tile ends.
    Free,
    AtHome,
    Astray,
}

/// The start, then the board after each of the `slides`, whose moves must be legal.
pub fn steps<'a>(
    start: &Board,
    slides: impl Iterator<Item = &'a [Move]>,
    notation: Notation,
) -> impl Iterator<Item = Step> {
    let first = Step {
        board: start.clone(),
        caption: "start".into(),
        moved: Vec::new(),
    };
    let mut slides = (1..).zip(slides);
    std::iter::successors(Some(first), move |before| {
        let (number, slide) = slides.next()?;
        let (mut board, mut moved) = (before.board.clone(), Vec::new());
        board.play_on(0, slide, |_, it| moved.push(it.to)).ok()?;
        let (notation, mark) = match notation {
            // The picture is the board, so a caption need not be.
            Notation::Boards => (Notation::Blank, ""),
            // Two numbers side by side would read as one.
            Notation::Numbers | Notation::Cells => (notation, ":"),
            _ => (notation, ""),
        };
        let written = notation.format(slide, &before.board).ok()?;
        let caption = format!("{number}{mark} {written}");
        Some(Step {
            board,
            caption,
            moved,
        })
    })
}

impl Step {
    pub(super) fn look(&self, cell: usize, target: &Target) -> Look {
        match target.class_of(self.board.tiles()[cell]) {
            0 => Look::Blank,
            _ if self.moved.contains(&cell) => Look::Moved,
            class if target.homes(class).is_empty() => Look::Free,
            class if target.wanted(cell) == Some(class) => Look::AtHome,
            _ => Look::Astray,
        }
    }

    /// A caption and a frame, all lines equally wide. The moved tiles stand out, and those at home
    /// are green. If only some tiles matter, each has a star.
    pub fn lines(&self, target: &Target) -> Vec<String> {
        let shape = self.board.shape();
        let digits = (shape.cells() - 1).to_string().len();
        let marks = if target.free_tiles() > 0 {
            [" ", "*"]
        } else {
            [""; 2]
        };
        let cell = |(cell, &tile): (usize, _)| {
            let style = match self.look(cell, target) {
                Look::Blank | Look::Free => Style::new().dim(),
                Look::Moved => Style::new().bold().reverse(),
                Look::AtHome => Style::new().green(),
                Look::Astray => Style::new(),
            };
            let text = if tile == 0 {
                "·".into()
            } else {
                format!("{tile}")
            };
            let matters = tile != 0 && !target.homes(target.class_of(tile)).is_empty();
            format!(
                " {}{}",
                style.apply_to(format!("{text:>digits$}")),
                marks[usize::from(matters)]
            )
        };
        let rule = "─".repeat(shape.cols() * (digits + 1 + marks[0].len()) + 1);
        let width = rule.chars().count() + 2;
        let mut lines = vec![
            format!("{:^width$.width$}", self.caption),
            format!("┌{rule}┐"),
        ];
        let cells = Vec::from_iter(self.board.tiles().iter().enumerate().map(cell));
        let rows = cells.chunks(shape.cols());
        lines.extend(rows.map(|row| format!("│{} │", row.concat())));
        lines.push(format!("└{rule}┘"));
        lines
    }
}

/// Takes as many of the steps as fit in `width` columns, and draws them in a row. `None` once there are no more.
pub fn side_by_side(
    steps: &mut impl Iterator<Item = Step>,
    target: &Target,
    width: usize,
) -> Option<String> {
    let mut lines = steps.next()?.lines(target);
    for step in steps.take(((width + 1) / (lines[1].chars().count() + 1)).saturating_sub(1)) {
        for (line, more) in lines.iter_mut().zip(step.lines(target)) {
            *line += &format!(" {more}");
        }
    }
    let ended = lines.iter().map(|line| format!("{}\n", line.trim_end()));
    Some(ended.collect())
}
