//! Learns from a sample which labels name columns, and where a record has its goal.

use super::{
    super::grid::GridStyle,
    syntax::{Column, GoalPlace, Labelled},
    units::{Entry, Slot, Unit, Units},
};
use crate::{
    board::BoardReader,
    input::{
        detect::{Reading, Sample, SampleEnd},
        layout::{Fielding, Layout},
        line_kind::{is_word, prefix},
        names::is_role,
        parser::read_goal,
    },
};

const MOST_UNITS: usize = 512;
const MOST_COLUMNS: usize = 64;

pub fn propose(sample: &Sample<'_>) -> Vec<Reading> {
    let options = sample.options;
    let has_words = |line: &[u8]| {
        prefix(line)
            .split(|mark: char| !mark.is_alphanumeric())
            .any(is_word)
    };
    let mut first_lines = sample.content().take(MOST_UNITS);
    if options.names_a_column()
        || options.delimiter.is_some()
        || !first_lines.any(|(_, line, _)| has_words(line))
    {
        return Vec::new();
    }
    let mut styles = GridStyle::candidates(sample);
    if styles.is_empty() {
        styles.push(GridStyle::default());
    }
    let readings = styles
        .into_iter()
        .filter_map(|style| reading(sample, style));
    readings.filter(|reading| reading.score.tiles > 0).collect()
}

fn units<'a>(
    sample: &Sample<'a>,
    style: GridStyle,
    is_column: &dyn Fn(&str) -> bool,
) -> Vec<Unit<'a>> {
    let units = Units {
        cursor: &sample.cursor(sample.start),
        layout: &sample.layout(Labelled::default(), Fielding::Fixed),
        style,
        is_column,
        has_labels: true,
    };
    let from = |at: usize| units.at(units.content_from(at)??.0);
    std::iter::successors(from(sample.start), |unit| from(unit.place.end + 1))
        .take(MOST_UNITS)
        .collect()
}

fn entries<'a, 'b>(units: &'b [Unit<'a>]) -> impl Iterator<Item = &'b Entry<'a>> + Clone {
    units.iter().flat_map(|unit| &unit.entries)
}

/// The labels that recur, or all that are below the board if there is just one.
fn columns(units: &[Unit<'_>]) -> Vec<Column> {
    let slots: Vec<Slot<'_>> = entries(units).map(|entry| entry.slot).collect();
    let count = |slot| slots.iter().filter(|other| **other == slot).count();
    let first_board = slots
        .iter()
        .position(|slot| *slot == Slot::Board)
        .unwrap_or(0);
    let mut columns: Vec<Column> = Vec::new();
    for (index, &slot) in slots.iter().enumerate() {
        let Slot::Column(name) = slot else { continue };
        let is_above = index < first_board;
        let is_new = !columns
            .iter()
            .any(|known| known.name.eq_ignore_ascii_case(name));
        if is_new
            && columns.len() < MOST_COLUMNS
            && (count(slot) > 1 || count(Slot::Board) == 1 && !is_above)
        {
            columns.push(Column {
                name: name.into(),
                is_above,
            });
        }
    }
    columns
}

fn goal_place(sample: &Sample<'_>, units: &[Unit<'_>]) -> GoalPlace {
    let is_either = |entry: &&Entry<'_>| matches!(entry.slot, Slot::Board | Slot::Goal);
    let boards_and_goals: Vec<&Entry<'_>> = entries(units).filter(is_either).collect();
    let is_goal = |entry: &&Entry<'_>| entry.slot == Slot::Goal;
    let is_whole = sample.end == SampleEnd::End && units.len() < MOST_UNITS;
    let goals = boards_and_goals.iter().copied().filter(is_goal).count();
    let shared = |goal: &Entry<'_>| GoalPlace::Shared(goal.value.into());
    match boards_and_goals[..] {
        _ if goals == 0 => GoalPlace::Nowhere,
        [first, _, _, ..] if goals == 1 && is_goal(&first) => shared(first),
        [_, _, .., last] if goals == 1 && is_goal(&last) && is_whole => shared(last),
        [first, ..] if is_goal(&first) => GoalPlace::Above,
        _ => GoalPlace::Below,
    }
}

/// Whether most boards have a label. A single one has a title instead.
fn has_labels(units: &[Unit<'_>], goal: &GoalPlace) -> bool {
    let (mut boards, mut labelled, mut has_label) = (0, 0, false);
    for entry in entries(units) {
        match entry.slot {
            Slot::Label => {
                has_label |= *goal == GoalPlace::Nowhere || !is_role(prefix(entry.value))
            }
            Slot::Board => {
                boards += 1;
                labelled += usize::from(std::mem::take(&mut has_label));
            }
            _ => {}
        }
    }
    labelled > 1 && 4 * labelled >= 3 * boards
}

fn reading(sample: &Sample<'_>, style: GridStyle) -> Option<Reading> {
    let columns = columns(&units(sample, style, &|_| true));
    let is_column = |name: &str| columns.iter().any(|it| it.name.eq_ignore_ascii_case(name));
    let units = units(sample, style, &is_column);
    let goal = goal_place(sample, &units);
    let syntax = Labelled {
        style,
        has_labels: has_labels(&units, &goal),
        goal,
        columns,
    };
    let first = units.iter().position(|unit| !unit.is_heading())?;
    let is_own_label =
        |entry: &Entry<'_>| entry.slot == Slot::Label && !is_role(prefix(entry.value));
    let has_own_label = units[first].entries.iter().any(is_own_label);
    let takes_heading = syntax.has_labels && !has_own_label && syntax.goal != GoalPlace::Nowhere
        || syntax.has_labels && !units[first].has(Slot::Label);
    let start = units[first.saturating_sub(usize::from(takes_heading))]
        .place
        .start;

    // With nothing to tell, this format is only of use for labels on the boards' own lines.
    let is_on_one_line = |unit: &Unit<'_>| {
        unit.has(Slot::Label)
            && unit.has(Slot::Board)
            && !sample.text[unit.place.clone()].contains(&b'\n')
    };
    let tells_nothing =
        syntax.goal == GoalPlace::Nowhere && !syntax.has_labels && syntax.columns.is_empty();
    if tells_nothing && !units.iter().any(is_on_one_line) {
        return None;
    }

    let mut layout = Layout {
        goal: Some(Labelled::GOAL..Labelled::GOAL + 1),
        ..sample
            .layout(syntax.clone(), Fielding::Fixed)
            .with_names(syntax.names())
    };
    let mut doubt = None;
    if let GoalPlace::Shared(_) = syntax.goal {
        let goal = entries(&units).find(|entry| entry.slot == Slot::Goal)?;
        let text = syntax.text_of(goal, &layout).ok()?.0;
        match read_goal(&mut BoardReader::default(), &text, layout.shape, &layout) {
            Ok(goal) => layout.shared_goal = goal,
            Err(why) => doubt = Some(why.to_string()),
        }
    }
    let mut reading = sample.reading(layout, start);
    // A goal that is mistyped still tells that the board below its label is no start.
    if syntax.goal != GoalPlace::Nowhere {
        reading.score.goals = reading.score.goals.max(1);
    }
    Some(Reading { doubt, ..reading })
}
