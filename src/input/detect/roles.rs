//! The one step that picks the board and the goal among a record's fields, whatever its format:
//! by option, then by name, then by content.

use std::ops::Range;

use super::spans::{Span, Spans};
use crate::{
    error::Error,
    input::{
        fields::Fields,
        layout::Layout,
        line_kind::{holds_a_board, is_meant_as_board},
        names::{board_rank, may_state_a_goal, means_goal, states_a_goal, surely_means_board},
        options::ReadOptions,
    },
};

type Fieldset = Range<usize>;

pub struct Roles {
    board: Fieldset,
    goal: Option<Fieldset>,
    /// Whether a name or an option picked the board.
    pub is_named: bool,
    /// The other fields that hold boards.
    unused: Vec<Fieldset>,
}

impl Roles {
    pub fn warnings(&self, layout: &Layout) -> Vec<String> {
        let warning = |fields| {
            let fields = layout.describe_fields(fields);
            format!("there are boards in {fields} too, which are not solved")
        };
        self.unused.iter().map(warning).collect()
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
/// board in these rows. An error says what the user must settle.
pub fn assign(
    layout: &mut Layout,
    rows: &[Fields],
    spans: &Spans,
    options: &ReadOptions,
) -> Option<Result<Roles, String>> {
    let has_names = layout.names.iter().any(|name| !name.is_empty());
    let rows_agree = |best: &Span| best.rows.len() >= 2 && 2 * best.rows.len() >= rows.len();
    let is_believable = |best: &Span| !best.is_among_figures || has_names || rows_agree(best);
    let is_wanted = options.board_column.is_some()
        || layout.names.iter().any(|name| is_board_name(name, options));
    if !is_wanted && !spans.best().is_some_and(is_believable) {
        return None;
    }

    let roles = pick(layout, rows, spans, options);
    let best = spans.best().map_or(0..1, |best| best.fields.clone());
    layout.board = roles.as_ref().map_or(best, |roles| roles.board.clone());
    layout.goal = roles.as_ref().ok().and_then(|roles| roles.goal.clone());
    if layout.board.start < layout.first_part {
        layout.width = layout.width.max(layout.board.end);
    }
    let width = layout.names.len().max(layout.width);
    layout.names.resize(width, String::new());
    layout.spare_goals = (options.goal_column.is_none()).then(|| spare_goals(layout, rows));
    let spans = [Some(&layout.board), layout.goal.as_ref()];
    layout.tile_orders = spans.map(|span| tile_order(&layout.names, span?));
    Some(roles)
}

fn is_empty(field: usize, rows: &[Fields]) -> bool {
    rows.iter()
        .all(|row| row.get(field).trim_ascii().is_empty())
}

/// The fields that are named like a goal, and that the first rows do not show to be something else.
fn spare_goals(layout: &Layout, rows: &[Fields]) -> Vec<usize> {
    let lacks_goals = layout
        .goal
        .as_ref()
        .is_none_or(|goal| is_empty(goal.start, rows));
    let is_spare = |&field: &usize| {
        let name = &layout.names[field];
        let has_one = || rows.iter().any(|row| states_a_goal(name, row.get(field)));
        !layout.has_role(field)
            && may_state_a_goal(name)
            && (is_empty(field, rows) || lacks_goals && has_one())
    };
    (0..layout.names.len()).filter(is_spare).collect()
}

fn pick(
    layout: &Layout,
    rows: &[Fields],
    spans: &Spans,
    options: &ReadOptions,
) -> Result<Roles, String> {
    let names = &layout.names;
    let name = |span: &Fieldset| names.get(span.start).map_or("", |name| &**name);
    let given = |column: &Option<String>, flag: &str| {
        let resolved = column.as_ref().map(|given| resolve(given, names));
        resolved.transpose().map_err(|why| format!("{flag}: {why}"))
    };
    let given_board = given(&options.board_column, "--board-column")?;
    let given_goal = given(&options.goal_column, "--goal-column")?;
    let (mut found, rival) = candidates(layout, rows, spans, options);

    let named_goal =
        || named_goal(layout, &found, rows).filter(|goal| Some(goal) != given_board.as_ref());
    let mut goal = given_goal.or_else(named_goal);
    found.retain(|span| Some(span) != goal.as_ref());
    let best_named = found
        .iter()
        .filter_map(|span| Some((board_rank(name(span))?, span)))
        .min_by_key(|(rank, _)| *rank);
    let named_board = given_board.or(best_named.map(|(_, span)| span.clone()));
    let is_named = named_board.is_some() || found.is_empty();
    let board = match (named_board, &found[..], rival) {
        (Some(board), ..) => board,
        (None, [one], None) => one.clone(),
        // Two boards that fill the row leave no doubt, though a run across both may be a board too.
        (None, [first, second], rival)
            if options.pairs
                && goal.is_none()
                && (rival.is_none() || first.len() + second.len() == names.len()) =>
        {
            first.clone()
        }
        (None, [one], Some(other)) => return Err(either(layout, one, &other)),
        (None, [one, other, ..], _) => return Err(either(layout, one, other)),
        (None, [], _) => {
            let sure = names.iter().position(|name| is_board_name(name, options));
            one_field(sure.ok_or("no column holds the board; give --board-column")?)
        }
    };
    found.retain(|span| span.end <= board.start || board.end <= span.start);
    if options.pairs && found.len() == 1 && goal.as_ref().is_none_or(|it| it.start >= layout.width)
    {
        goal = found.pop();
    }
    found.extend(lists_of_boards(layout, rows));
    found.retain(|span| *span != board && Some(span) != goal.as_ref());
    Ok(Roles {
        board,
        goal,
        is_named,
        unused: found,
    })
}

fn one_field(index: usize) -> Fieldset {
    index..index + 1
}

fn either(layout: &Layout, one: &Fieldset, other: &Fieldset) -> String {
    format!(
        "the board could be in {} or in {}; give --board-column, or --pairs if the second is the goal",
        layout.describe_fields(one),
        layout.describe_fields(other)
    )
}

/// The fields that hold boards, from left to right, and any that overlap the best and are as good.
fn candidates(
    layout: &Layout,
    rows: &[Fields],
    spans: &Spans,
    options: &ReadOptions,
) -> (Vec<Fieldset>, Option<Fieldset>) {
    // A column of figures holds a small board now and then, by chance.
    let is_no_chance = |span: &&Span| {
        let best = &spans.found[0];
        2 * span.rows.len() > best.rows.len() && 2 * span.tiles > best.tiles
            || span.fields.len() == 1 && span.tiles > 4 * span.rows.len()
    };
    let spans_found = spans.found.iter().filter(is_no_chance);
    let mut found: Vec<Fieldset> = spans_found.map(|span| span.fields.clone()).collect();

    // A name counts even if every board under it is mistyped.
    for (field, name) in layout.names.iter().enumerate().take(layout.first_part) {
        let has_role = is_board_name(name, options) || means_goal(name);
        let is_new = !found.iter().any(|span| span.contains(&field));
        if has_role && is_new && rows.iter().any(|row| is_meant_as_board(row.get(field))) {
            found.push(one_field(field));
        }
    }
    found.sort_by_key(|span| span.start);

    let families = families(&layout.names);
    let rival = spans.rival.clone().filter(|rival| match &mut found[..] {
        [best, ..] if families.contains(rival) => {
            *best = rival.clone();
            false
        }
        _ => !found.iter().any(|span| families.contains(span)),
    });
    (found, rival)
}

fn named_goal(layout: &Layout, found: &[Fieldset], rows: &[Fields]) -> Option<Fieldset> {
    let names = &layout.names;
    let is_goal = |span: &&Fieldset| names.get(span.start).is_some_and(|name| means_goal(name));
    let with_boards = found.iter().find(is_goal).filter(|_| found.len() > 1);
    // A column called just that may hold names of goals, or be empty in the first rows.
    let exact = names
        .iter()
        .position(|name| name.eq_ignore_ascii_case("goal"));
    let exact = exact.filter(|&field| field < layout.width || with_boards.is_none());
    // So may the columns of a goal that has a column for each tile.
    let is_late_goal = |run: &Fieldset| is_goal(&run) && run.clone().all(|it| is_empty(it, rows));
    (exact.map(one_field).or(with_boards.cloned()))
        .or_else(|| families(names).into_iter().find(is_late_goal))
}

/// The fields that hold a list of boards, such as the states along a path.
fn lists_of_boards(layout: &Layout, rows: &[Fields]) -> Vec<Fieldset> {
    const SEARCHED_ROWS: usize = 8;
    let is_list = |field: &[u8]| {
        let first_item = |end: &[u8]| {
            let length = memchr::memmem::find(field, end).unwrap_or(0);
            holds_a_board(&field[..length])
        };
        field.starts_with(b"[")
            && !is_meant_as_board(field)
            && [&b"]]"[..], b"]", b"\","].into_iter().any(first_item)
    };
    let searched = rows.iter().take(SEARCHED_ROWS);
    (0..layout.names.len().min(layout.first_part))
        .filter(|&field| searched.clone().any(|row| is_list(row.get(field))))
        .map(one_field)
        .collect()
}

/// A name, a number from 1, a range of either, or what the names of a run of columns start with.
fn resolve(given: &str, names: &[String]) -> Result<Fieldset, String> {
    const MOST_SUGGESTED: usize = 30;
    let by_name = |given: &str| {
        let exact = names.iter().position(|name| name == given);
        exact.or_else(|| {
            names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(given))
        })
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
    let run = || {
        let mut runs = families(names).into_iter();
        runs.find(|run| names[run.start].starts_with(given))
    };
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
