//! Learns from a sample how tall its grids are, which labels name columns, and where the goal is.

use super::{
    grid::{self, GridStyle},
    labels,
    syntax::Blocks,
    units::{Entry, Slot, Unit, next_content},
};
use crate::{
    board::{Board, Shape, Tokens},
    input::{
        detect::{Reading, Sample, SampleEnd, commonest, first_fit, roles::Remarks},
        layout::{Fielding, Layout},
        line_kind::{LineKind, prefix},
    },
};

const MOST_UNITS: usize = 512;
const MOST_SLOTS: usize = 64;

/// Reads the sample as boards among labels that give them goals, names or columns; or else, if not
/// `wants_labels`, as grids with no such labels.
pub fn probe(sample: &Sample<'_>, wants_labels: bool) -> Option<Reading> {
    let may_be_label = |(_, line, kind)| kind == LineKind::Prose || labels::are_in(line);
    if wants_labels && !sample.content().take(MOST_UNITS).any(may_be_label) {
        return None;
    }
    let plain = sample.layout(Blocks::default(), Fielding::Fixed);
    let styles = styles(sample, &plain).into_iter();
    first_fit(styles.filter_map(|style| reading(sample, style, &plain, wants_labels)))
}

/// The styles worth trying, given the first run of rows.
fn styles(sample: &Sample<'_>, layout: &Layout) -> Vec<GridStyle> {
    let plain = GridStyle::default();
    let is_row = |line| grid::row_width(line, layout).is_some();
    let rows = match sample.content().find(|(_, line, _)| is_row(line)) {
        Some((at, ..)) => plain.run(&sample.cursor(at), at, layout).0,
        None => Vec::new(),
    };
    let (width, mut tokens) = (grid::width_of(&rows), Tokens::default());
    let height_of =
        |shape: Shape| Some(shape.cells() / width).filter(|height| height * width == shape.cells());
    let highest = rows.iter().filter_map(|row| {
        tokens.scan(row.text).ok()?;
        tokens.filled().max()
    });
    let by_tiles = highest.max().map(|tile| (usize::from(tile) + 1) / width);
    let mut heights = match layout.shape {
        Some(shape) => vec![height_of(shape)],
        None => vec![sample.announced.and_then(height_of), None, by_tiles],
    };
    for height in &mut heights {
        *height = height.filter(|&it| it != width && (2..=Shape::MAX_SIDE).contains(&it));
    }
    heights.dedup();
    let style = |is_double_spaced| {
        heights.iter().map(move |&height| GridStyle {
            height,
            is_double_spaced,
            ..plain
        })
    };
    let double_spaced = style(true).filter(|_| rows.len() == 1);
    style(false).chain(double_spaced).collect()
}

fn reading(
    sample: &Sample<'_>,
    style: GridStyle,
    plain: &Layout,
    wants_labels: bool,
) -> Option<Reading> {
    let mut syntax = Blocks {
        style,
        goal_label: sample.options().goal_column.clone(),
        ..Blocks::default()
    };
    let cursor = sample.cursor(sample.start);
    let unit_from = |at| {
        let start = next_content(&cursor, at, plain)??;
        Some((start, syntax.unit(&cursor, start, plain)?))
    };
    let units = std::iter::successors(unit_from(sample.start), |(_, unit)| unit_from(unit.end + 1));
    let (starts, units): (Vec<usize>, Vec<Unit<'_>>) = units.take(MOST_UNITS).unzip();
    let is_whole = sample.end == SampleEnd::End && units.len() < MOST_UNITS;
    syntax.survey(&units, is_whole)?;
    let has_goal = syntax.field(&Slot::Goal).is_some() || syntax.shared_goal.is_some();
    if syntax.has_labels() != wants_labels || syntax.goal_label.is_some() && !has_goal {
        return None;
    }

    // The heading right above the first board is its own, and any others are titles.
    let mut first = units.iter().position(|unit| !syntax.is_heading(unit))?;
    let is_name = |it: &Entry<'_>| it.slot == Slot::Heading && !syntax.is_bare_role(it.text);
    let is_own = |unit: &Unit<'_>| unit.entries.iter().any(is_name);
    while syntax.field(&Slot::Heading).is_some() && first > 0 && !is_own(&units[first]) {
        first -= 1;
    }
    let start = starts[first];
    let name = |(slot, _): &(Slot, bool)| match slot {
        Slot::Board | Slot::Goal => String::new(),
        Slot::Heading => "label".into(),
        Slot::Column(name) => name.clone(),
    };
    let mut layout = sample.layout(syntax.clone(), Fielding::Fixed);
    layout.set_names(syntax.slots.iter().map(name).collect(), syntax.slots.len());
    layout.goal = syntax.field(&Slot::Goal).map(|field| field..field + 1);
    layout.has_headings = sample.has_title_above(start);
    let mut reading = sample.reading(layout, start, Remarks::named(has_goal));

    // Of shapes that are equally common, a square is taken, or else the tallest.
    let shapes = reading.evidence.boards.iter().map(Board::shape);
    let shapes = shapes.map(|it| (it.rows() == it.cols(), it.rows(), it.cols()));
    syntax.style.usual = commonest(shapes.collect()).map(|(_, rows, cols)| (rows, cols));
    let text_of = |goal: &Vec<u8>| style.board(goal, plain).unwrap_or_default().0;
    reading.stated_goal = syntax.shared_goal.as_ref().map(text_of);
    reading.layout.syntax = std::sync::Arc::new(syntax);
    Some(reading)
}

impl Blocks {
    /// Finds the slots that the records have. `None` if there is no board.
    fn survey(&mut self, units: &[Unit<'_>], is_whole: bool) -> Option<()> {
        let entries: Vec<&Entry<'_>> = units.iter().flat_map(|unit| &unit.entries).collect();
        let places = |slot: &Slot| {
            Vec::from_iter((0..entries.len()).filter(|&at| entries[at].slot.is(slot)))
        };
        let boards = places(&Slot::Board);
        let (first, last) = (*boards.first()?, *boards.last()?);
        self.slots.push((Slot::Board, false));
        match places(&Slot::Goal)[..] {
            [] => {}
            [only] if boards.len() > 1 && (only < first || only > last && is_whole) => {
                self.shared_goal = Some(entries[only].text.into());
            }
            [at, ..] => self.slots.push((Slot::Goal, at > first)),
        }

        // Headings are a column if most boards have one. That of a single board is a title.
        let is_heading = |entry: &&Entry<'_>| {
            entry.slot == Slot::Heading
                && prefix(entry.text).contains(char::is_alphanumeric)
                && !self.is_bare_role(entry.text)
        };
        let above_each = entries[..last].split(|entry| entry.slot == Slot::Board);
        let headed = above_each.filter(|it| it.iter().any(is_heading)).count();
        if headed > 1 && 4 * headed >= 3 * boards.len() {
            self.slots.push((Slot::Heading, false));
        }
        // So are the labels that recur, or all that are below the board if there is just one.
        for (at, Entry { slot, .. }) in entries.iter().enumerate() {
            let is_new = matches!(slot, Slot::Column(_))
                && self.slots.len() < MOST_SLOTS
                && self.field(slot).is_none();
            let has_both = |unit: &Unit<'_>| unit.has(slot) && unit.has(&Slot::Board);
            let is_column = || places(slot).len() > 1 || units.iter().any(has_both);
            if is_new && (boards.len() == 1 && at > first || is_column()) {
                self.slots.push((slot.clone(), at > first));
            }
        }
        Some(())
    }
}
