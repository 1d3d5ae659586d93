//! The one step that picks the board and the goal among a record's fields, whatever its format:
//! by option, then by name, then by content.

use std::{ops::Range, sync::Arc};

use super::spans::{Span, Spans, overlap};
use crate::{
    board::Goal,
    error::Error,
    input::{
        fields::Fields,
        layout::Layout,
        line_kind::{is_meant_as_board, is_missing, near_board, prefix},
        names::{GoalWords, board_rank, is_in_a_list, surely_means_board},
        options::ReadOptions,
    },
};

type Fieldset = Range<usize>;

/// What there is to say of a layout.
#[derive(Clone, Default)]
pub struct Remarks {
    /// Whether a name or an option picked the board or the goal.
    pub is_named: bool,
    /// What the user should know, such as boards that are not used.
    pub warnings: Vec<String>,
    /// Why the layout cannot be taken without an option.
    pub doubt: Option<String>,
}

impl Remarks {
    pub fn named(is_named: bool) -> Self {
        Self {
            is_named,
            ..Self::default()
        }
    }
}

/// Whether a field with this name is the board even if none of its values is one.
pub fn is_board_name(name: &str, options: &ReadOptions) -> bool {
    match &options.board_column {
        Some(given) => name.eq_ignore_ascii_case(given) && given.parse::<usize>().is_err(),
        None => surely_means_board(name),
    }
}

/// Sets the board and the goal of a layout that has its names. `None` if nothing speaks for a
/// board in these rows.
pub fn assign(layout: &mut Layout, rows: &[Fields], spans: &Spans) -> Option<Remarks> {
    let options = &Arc::clone(&layout.context).options;
    if options.answer_column.is_some() {
        (layout.board, layout.spare_goals) = (0..0, None);
        return Some(Remarks::named(true));
    }
    let found = candidates(layout, rows, spans);
    // Under a doubt, the layout is still tested with this board.
    let given = options.board_column.as_ref().map(|_| 0..1);
    layout.board = found.first().cloned().or(given)?;
    // Names tell where a run of tiles starts, and so do two boards that fill their row.
    let fill_the_row = found.iter().map(Range::len).sum::<usize>() == layout.width;
    let is_clear = fill_the_row || families(&layout.names).iter().any(|it| found.contains(it));
    let rival = spans.rival.clone().filter(|_| !is_clear);
    let remarks = pick(layout, rows, found, rival).unwrap_or_else(|doubt| Remarks {
        doubt: Some(doubt),
        ..Remarks::default()
    });

    let (board, goal) = (&layout.board, layout.goal.as_ref());
    let spread_goal = goal.filter(|goal| goal.len() > 1);
    let end = spread_goal.map_or(board.end, |goal| goal.end.max(board.end));
    let has_figure = |row: &Fields| row.len() == layout.width && row.is_number(end);
    layout.has_figure_after_tiles = rows.iter().any(has_figure);
    layout.tile_orders = [Some(board), goal].map(|span| tile_order(&layout.names, span?));
    if let Some(goal) = goal {
        let has_equal_tiles = |row: &Fields| {
            let text = prefix(row.get(goal.start));
            Goal::parse(text, layout.shape).is_ok_and(|goal| goal.has_equal_tiles())
        };
        layout.allows_equal_tiles |= rows.iter().any(has_equal_tiles);
    }
    layout.spare_goals = (options.goal_column.is_none()).then(|| spare_goals(layout, rows));
    Some(remarks)
}

/// The fields that hold boards, from left to right.
fn candidates(layout: &Layout, rows: &[Fields], spans: &Spans) -> Vec<Fieldset> {
    let options = &layout.context.options;
    let is_ever_meant = |fields: &Fieldset| {
        (rows.iter()).any(|row| is_meant_as_board(layout.joined(row, fields, &mut Vec::new())))
    };
    let has_board = |fields: &Fieldset| spans.found.iter().any(|span| span.fields == *fields);
    // Names count even if every board under them is mistyped.
    let is_whole_run = |run: &Fieldset| {
        // Across a board and its goal, other runs of as many fields are permutations too.
        let is_as_good =
            |best: &Span| !overlap(run, &best.fields) || best.fields.len() == run.len();
        has_board(run) || spans.best().is_none_or(is_as_good) && run.len() > 4 && is_ever_meant(run)
    };
    let mut found = Vec::from_iter(families(&layout.names).into_iter().filter(is_whole_run));
    let add = |found: &mut Vec<Fieldset>, fields: Fieldset| {
        if !found.iter().any(|known| overlap(known, &fields)) {
            found.push(fields);
        }
    };

    // Figures make a permutation now and then, by chance: four of them often, and 15 never.
    let is_in_a_span = |field| spans.found.iter().any(|span| span.fields.contains(&field));
    let has_figures = (0..layout.width)
        .any(|field| !is_in_a_span(field) && rows.iter().any(|row| row.is_number(field)));
    let is_no_chance = |span: &&Span| {
        let (first, count) = (span.fields.start, span.rows.len());
        let is_small = span.tiles <= 4 * count && layout.shape.is_none();
        let is_told = board_rank(layout.name(first)).is_some() || !has_figures;
        let is_number = || rows.iter().all(|row| row.get(first).len() <= 4);
        let is_steady = 2 * count >= rows.len() && (count > 1 || layout.has_names());
        let is_common = 2 * count > spans.found[0].rows.len();
        match span.fields.len() {
            1 => !is_small || is_told || is_steady && !is_number(),
            _ => is_common && (is_told || is_steady && !is_small || span.tiles > 14 * count),
        }
    };
    for span in spans.found.iter().filter(is_no_chance) {
        add(&mut found, span.fields.clone());
    }
    for (field, name) in layout.names.iter().enumerate() {
        let has_role = is_board_name(name, options) || GoalWords::ALL.may_name(name);
        if has_role && is_ever_meant(&one_field(field)) {
            add(&mut found, one_field(field));
        }
    }
    if found.is_empty() {
        let sure = (layout.names.iter()).position(|name| is_board_name(name, options));
        let first = &rows[..rows.len().min(8)];
        let is_mistyped = |&field: &usize| {
            !is_in_a_list(layout.name(field))
                && first.iter().any(|row| near_board(row.get(field)).is_some())
        };
        let field = sure.or_else(|| (0..layout.width).find(is_mistyped));
        found.extend(field.map(one_field));
    }
    found.sort_by_key(|span| span.start);
    found
}

/// `rival` overlaps one of the fields that were `found`, and holds as many boards.
fn pick(
    layout: &mut Layout,
    rows: &[Fields],
    mut found: Vec<Fieldset>,
    rival: Option<Fieldset>,
) -> Result<Remarks, String> {
    let options = &layout.context.options;
    let given = |column: &Option<String>, flag: &str| {
        let resolved = column.as_ref().map(|given| resolve(given, &layout.names));
        resolved.transpose().map_err(|why| format!("{flag}: {why}"))
    };
    let given_board = given(&options.board_column, "--board-column")?;
    let named_goal =
        || named_goal(layout, &found, rows).filter(|goal| Some(goal) != given_board.as_ref());
    let mut goal = given(&options.goal_column, "--goal-column")?.or_else(named_goal);
    found.retain(|span| goal.as_ref().is_none_or(|goal| !overlap(span, goal)));
    let ranked = |span: &Fieldset| Some((board_rank(layout.name(span.start))?, span.clone()));
    let best_named = found
        .iter()
        .filter_map(ranked)
        .min_by_key(|(rank, _)| *rank);
    let named = given_board.or(best_named.map(|(_, span)| span));
    let is_named = named.is_some();
    let board = match (named, &found[..], &rival) {
        (Some(board), ..) => board,
        (None, [], _) => return Err("no column holds the board; give --board-column".into()),
        (None, [one], None) => one.clone(),
        (None, [first, _], _) if options.pairs && goal.is_none() => first.clone(),
        (None, [one], Some(other)) | (None, [one, other, ..], _) => {
            return Err(format!(
                "the board could be in {} or in {}; give --board-column, or --pairs if the second is the goal",
                layout.describe_fields(one),
                layout.describe_fields(other)
            ));
        }
    };
    let is_named = is_named || board.len() >= 9 && families(&layout.names).contains(&board);
    found.retain(|span| !overlap(span, &board));
    if options.pairs && found.len() == 1 && goal.is_none() {
        goal = found.pop();
    }
    // A dataset has each board twice: as text, and as a list of tiles.
    let numbers = |row: &Fields, fields: &Fieldset| {
        let cells = fields.clone().map(|field| row.get(field));
        let runs = cells.flat_map(|cell| cell.split(|byte| !byte.is_ascii_digit()));
        Vec::from_iter(runs.filter(|it| !it.is_empty()).map(<[u8]>::to_vec))
    };
    let differs = |span: &Fieldset| {
        rows.iter()
            .any(|it| numbers(it, span) != numbers(it, &board))
    };
    found.retain(differs);
    let warning = |fields: &Fieldset| {
        let advice = match goal.is_none() && GoalWords::ALL.may_name(layout.name(fields.start)) {
            true => "; if they are the goals, give --goal-column",
            false => "",
        };
        let fields = layout.describe_fields(fields);
        format!("there are boards in {fields} too, which are not solved{advice}")
    };
    let warnings = found.iter().map(warning).collect();
    (layout.board, layout.goal) = (board, goal);
    Ok(Remarks {
        is_named,
        warnings,
        doubt: None,
    })
}

fn one_field(index: usize) -> Fieldset {
    index..index + 1
}

fn is_empty(field: usize, rows: &[Fields]) -> bool {
    rows.iter().all(|row| is_missing(row.get(field)))
}

fn named_goal(layout: &Layout, found: &[Fieldset], rows: &[Fields]) -> Option<Fieldset> {
    let is_goal = |span: &&Fieldset| layout.goal_words.may_name(layout.name(span.start));
    // A column called just that may hold names of goals, or be empty in the first rows.
    let exact = (layout.names.iter()).position(|name| name.eq_ignore_ascii_case("goal"));
    let with_boards = found.iter().find(is_goal).filter(|_| found.len() > 1);
    // So may the columns of a goal that has a column for each tile.
    let is_late = |run: &Fieldset| is_goal(&run) && run.clone().all(|it| is_empty(it, rows));
    (exact.map(one_field).or(with_boards.cloned()))
        .or_else(|| families(&layout.names).into_iter().find(is_late))
}

/// The fields that are named like a goal, and that the first rows do not show to be something else.
fn spare_goals(layout: &Layout, rows: &[Fields]) -> Vec<usize> {
    let is_spare = |&field: &usize| {
        let (name, words) = (layout.name(field), layout.goal_words);
        let mut values = rows.iter().map(|row| row.get(field));
        let mut has_one = || values.any(|value| words.states_a_goal(name, value));
        let is_needed = |goal: &Fieldset| rows.iter().any(|row| is_missing(row.get(goal.start)));
        !layout.has_role(field)
            && words.may_name(name)
            && (is_empty(field, rows) || layout.goal.as_ref().is_none_or(is_needed) && has_one())
    };
    (0..layout.names.len()).filter(is_spare).collect()
}

/// A name, a number from 1, a range of either, or what the names of a run of columns start with.
fn resolve(given: &str, names: &[String]) -> Result<Fieldset, String> {
    const MOST_SUGGESTED: usize = 30;
    let by_name = |given: &str| {
        let exact = names.iter().position(|name| name == given);
        exact.or_else(|| names.iter().position(|it| it.eq_ignore_ascii_case(given)))
    };
    let by_number = |given: &str| {
        let index = given.parse::<usize>().ok()?.checked_sub(1)?;
        (index < names.len()).then_some(index)
    };
    let range = || {
        let (first, last) = given.split_once('-')?;
        let numbered = by_number(first).zip(by_number(last));
        let (first, last) = numbered.or_else(|| by_name(first).zip(by_name(last)))?;
        (first <= last).then_some(first..last + 1)
    };
    let run = || (families(names).into_iter()).find(|run| names[run.start].starts_with(given));
    let one = by_name(given).or_else(|| by_number(given)).map(one_field);
    one.or_else(range).or_else(run).ok_or_else(|| {
        let known = names.iter().map(|name| &**name).filter(|name| !name.is_empty());
        if known.clone().next().is_none() {
            return format!(
                "there is no column '{given}'; the columns have no names, so give a number from 1 to {}",
                names.len()
            );
        }
        Error::unknown("column", given, known.take(MOST_SUGGESTED)).to_string()
    })
}

/// The runs of four or more columns whose names differ only in their digits, such as `t0` to `t8`.
pub fn families(names: &[String]) -> Vec<Fieldset> {
    let stem = |name: &String| {
        name.contains(char::is_numeric)
            .then(|| name.replace(char::is_numeric, ""))
    };
    let mut next = 0;
    names
        .chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b))
        .map(|run| {
            next += run.len();
            next - run.len()..next
        })
        .filter(|run| run.len() >= 4)
        .collect()
}

/// The order of fields that are numbered out of turn, as `t0, t1, t10, t2` are when sorted as text.
fn tile_order(names: &[String], span: &Fieldset) -> Option<Vec<usize>> {
    let names = names.get(span.clone())?;
    let is_a_family = families(names).first() == Some(&(0..names.len()));
    let numbers = |name: &str| -> Vec<u32> {
        let runs = name.split(|other: char| !other.is_ascii_digit());
        runs.flat_map(str::parse).collect()
    };
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_cached_key(|&place| numbers(&names[place]));
    (is_a_family && !order.is_sorted()).then_some(order)
}
