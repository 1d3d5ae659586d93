//! One way to read an input, be it text or a typed table, and how it is picked among others.

use std::{ops::Range, sync::Arc};

use anyhow::{Result, bail};

use super::{
    evidence::{Evidence, Fit},
    lead::Lead,
    roles::Remarks,
};
use crate::{
    board::Shape,
    input::{
        blank::Blank,
        fields::Fields,
        goals::{check_equal_tiles, read_goal},
        layout::{Fielding, Layout},
        options::ReadOptions,
        tiles::TileReader,
    },
};

#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    pub evidence: Evidence,
    pub fit: Fit,
    pub remarks: Remarks,
    /// The text of a goal that the input states once for all its boards.
    pub stated_goal: Option<Vec<u8>>,

    /// Where the first record starts, in a text.
    pub start: usize,
    /// The parts of the text before it that are no titles, such as the header.
    pub preface: Vec<Range<usize>>,
    pub lead: Option<Lead>,
    /// The text to read in place of the input's, for one whose records are not in one piece.
    pub rewritten: Option<Vec<u8>>,
}

impl Reading {
    /// Tests a layout on its first rows.
    pub fn new(mut layout: Layout, rows: &[Fields], is_cut: bool, remarks: Remarks) -> Self {
        layout.stated_shape = layout.stated_shape.with(layout.places());
        let evidence = Evidence::of(&layout, rows, is_cut);
        let mut fit = evidence.fit(&layout, remarks.is_named);
        // A blank is guessed only if that gives boards, and if no board has a usual one.
        if layout.blank.is_guessed() {
            let usual = layout.with_blank(Blank::Usual);
            if evidence.found() == 0 || Evidence::of(&usual, rows, is_cut).found() > 0 {
                fit = Fit::None;
            }
        }
        Self {
            layout,
            evidence,
            fit,
            remarks,
            stated_goal: None,
            start: 0,
            preface: Vec::new(),
            lead: None,
            rewritten: None,
        }
    }

    /// Puts a lead above this reading of the rest, if the boards bear out all but a count. Several
    /// numbers may as well be the first row of a grid, which leaves the first record torn.
    pub fn with_lead(mut self, mut lead: Lead) -> Option<Self> {
        lead.shape = self.evidence.shape();
        lead.is_above_grids = self.layout.fielding == Fielding::Fixed;
        let is_borne_out = lead.counts().next().is_some() || lead.give_the_size(&lead.numbers);
        if !is_borne_out || lead.numbers.len() > 1 && !self.evidence.starts_with_a_board {
            return None;
        }
        // pandas heads an unnamed column with 0. And where later boards have a size, this is the first's.
        let is_own_size = self.evidence.has_size_lines && lead.give_the_size(&lead.numbers);
        self.preface.push(lead.place.clone());
        self.lead = (lead.numbers != [0] && !is_own_size).then_some(lead);
        Some(self)
    }

    /// Completes the layout of the reading that was picked, or says what the user must settle.
    pub fn settle(&mut self) -> Result<()> {
        if let Some(doubt) = self.remarks.doubt.take() {
            bail!(doubt);
        }
        let (layout, evidence) = (&mut self.layout, &self.evidence);
        if let Some(&tiles) = evidence.shapeless.get(evidence.boards.len())
            && 2 * evidence.shapeless.len() >= evidence.records
        {
            bail!(which_shape(tiles));
        }
        learn_spelling(layout, evidence);
        let context = Arc::clone(&layout.context);
        let has_goals = layout.goal.is_some() || self.stated_goal.is_some();
        layout.is_paired = context.options.pairs && !has_goals;
        // Any goal may turn out to have equal tiles. The parser refuses them under any other.
        layout.allows_equal_tiles |= has_goals || context.folder_goal.is_some();
        let (text, place) = match (&self.stated_goal, &context.folder_goal) {
            (Some(stated), _) => (&stated[..], ""),
            (None, Some(folder)) => (folder.as_bytes(), "in its folder's name, "),
            (None, None) => return Ok(()),
        };
        let shape = layout.shape.or(evidence.shape());
        let mut tiles = TileReader::default();
        let goal = read_goal(&mut tiles, text, shape, None, layout);
        let goal = goal.and_then(|goal| match evidence.boards.first() {
            Some(board) => check_equal_tiles(board, goal.as_ref(), layout).map(|()| goal),
            None => Ok(goal),
        });
        match goal {
            Ok(goal) => {
                (layout.shared_goal, layout.shared_goal_lost_zero) = (goal, tiles.lost_zeros > 0)
            }
            Err(_) if context.options.goal.is_some() => {}
            Err(why) => bail!("{place}{why}; give --goal"),
        }
        Ok(())
    }
}

/// How most boards are spelt decides what a record that lacks its 0 means.
fn learn_spelling(layout: &mut Layout, evidence: &Evidence) {
    let is_usual = |count| count > 0 && 2 * count >= evidence.boards.len();
    if layout.blank == Blank::Usual && is_usual(evidence.written_blanks) {
        layout.blank = Blank::Written;
        let cells = evidence.shape().map(|shape| shape.cells());
        layout.packed_cells = cells.filter(|_| is_usual(evidence.packed));
    } else if layout.blank == Blank::Odd && !is_usual(evidence.written_blanks) {
        layout.blank = Blank::Gap;
    }
}

/// The first reading in which most records are meant as boards, or else the best.
pub fn first_fit(readings: impl IntoIterator<Item = Reading>) -> Option<Reading> {
    first_or_best(readings, Fit::Named)
}

/// The first reading that fits well `enough`, or else the first of those that fit best.
fn first_or_best(readings: impl IntoIterator<Item = Reading>, enough: Fit) -> Option<Reading> {
    let rank = |reading: &Reading| (reading.fit, !reading.evidence.boards.is_empty());
    let mut best: Option<Reading> = None;
    for reading in readings.into_iter().filter(|it| it.fit > Fit::None) {
        if reading.fit >= enough {
            return Some(reading);
        }
        if best.as_ref().is_none_or(|best| rank(&reading) > rank(best)) {
            best = Some(reading);
        }
    }
    best
}

/// Reads with the blank that the user names, or else with the first that fits.
pub fn with_any_blank(
    options: &ReadOptions,
    read: impl Fn(Blank) -> Option<Reading>,
) -> Option<Reading> {
    let blanks = match &options.blank {
        Some(name) => vec![Blank::Named(name.clone())],
        None => vec![Blank::Usual, Blank::Highest, Blank::Odd],
    };
    first_or_best(blanks.into_iter().filter_map(read), Fit::Most)
}

/// What to say of boards whose tiles make no square.
fn which_shape(tiles: usize) -> String {
    let rows = (2..=tiles.isqrt()).rfind(|rows| tiles.is_multiple_of(*rows));
    let (rows, cols) = rows.map_or((1, tiles), |rows| (rows, tiles / rows));
    if let Err(fault) = Shape::new(rows, cols) {
        return format!("{tiles} tiles do not make a board: {fault}");
    }
    format!(
        "{tiles} tiles can make more than one shape; give --size {rows}x{cols}, or --size {cols}x{rows}"
    )
}
