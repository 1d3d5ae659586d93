//! Decides which columns hold the board and the goal: by option, then by name, then by content.

use std::ops::Range;

use super::{
    super::{ReadOptions, layout::Layout},
    spans::Span,
};
use crate::error::Error;

/// Words that mark the board's column, the surest first.
const BOARD_WORDS: [&str; 12] = [
    "board",
    "start",
    "initial",
    "init",
    "scramble",
    "scrambled",
    "puzzle",
    "state",
    "tiles",
    "position",
    "grid",
    "input",
];
const GOAL_WORDS: [&str; 5] = ["goal", "target", "end", "final", "solved"];

/// A name in lower case, split at anything but letters, and before capitals as in `goalState`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (character, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((character.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(character.to_lowercase());
    }
    spaced
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn names_a_goal(name: &str) -> bool {
    words(name).iter().any(|word| GOAL_WORDS.contains(&&**word))
}

/// How surely a name means the board; less is surer.
fn board_rank(name: &str) -> Option<(usize, usize)> {
    let words = words(name);
    let rank = BOARD_WORDS
        .iter()
        .position(|known| words.iter().any(|word| word == known))?;
    (!names_a_goal(name)).then_some((rank, words.len()))
}

/// Whether a header with this name can be trusted even if no row below it is a board.
pub(super) fn is_board_name(name: &str, options: &ReadOptions) -> bool {
    match &options.board_column {
        Some(given) => name.eq_ignore_ascii_case(given) && given.parse::<usize>().is_err(),
        None => ["board", "puzzle", "state", "start", "tiles"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known)),
    }
}

/// A name, a number from 1, a range of either, or what the names of a run of columns start with.
fn resolve(given: &str, names: &[String]) -> Result<Range<usize>, String> {
    let by_name = |given: &str| {
        let exact = names.iter().position(|name| name == given);
        exact.or_else(|| {
            names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(given))
        })
    };
    let by_number = |given: &str| {
        given
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|&index| index < names.len())
    };
    let one = |given| by_name(given).or_else(|| by_number(given));
    let range = || {
        let (first, last) = given.split_once('-')?;
        let (first, last) = by_number(first)
            .zip(by_number(last))
            .or_else(|| by_name(first).zip(by_name(last)))?;
        (first <= last).then_some(first..last + 1)
    };
    let run = || {
        families(names)
            .into_iter()
            .find(|run| names[run.start].starts_with(given))
    };
    one(given).map(|index| index..index + 1).or_else(range).or_else(run).ok_or_else(|| {
        let known: Vec<&str> = names.iter().map(|name| &**name).filter(|name| !name.is_empty()).take(30).collect();
        match known[..] {
            [] => format!(
                "there is no column '{given}'; the columns have no names, so give a number from 1 to {}",
                names.len()
            ),
            _ => Error::unknown("column", given, known).to_string(),
        }
    })
}

/// The runs of four or more columns whose names differ only in their digits, such as `t0` to `t8`.
fn families(names: &[String]) -> Vec<Range<usize>> {
    let stem = |name: &String| {
        name.contains(char::is_numeric)
            .then(|| name.replace(char::is_numeric, ""))
    };
    let runs = names.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b));
    runs.scan(0, |next, run| {
        Some(std::mem::replace(next, *next + run.len())..*next)
    })
    .filter(|run| run.len() >= 4)
    .collect()
}

/// Sets the layout's board and goal. An error says what the user must settle.
pub(super) fn assign(
    layout: &mut Layout,
    spans: &[Span],
    rival: Option<Range<usize>>,
    options: &ReadOptions,
) -> Result<(), String> {
    let names = &layout.names;
    let name = |span: &Range<usize>| names.get(span.start).map_or("", |name| &**name);
    let most = spans.first().map_or(0, |best| best.rows.len());
    // A column of figures holds a small board now and then, by chance.
    let mut found: Vec<Range<usize>> = (spans.iter())
        .filter(|span| {
            2 * span.rows.len() > most && 2 * span.tiles > spans[0].tiles
                || span.fields.len() == 1 && span.tiles > 4 * span.rows.len()
        })
        .map(|span| span.fields.clone())
        .collect();
    found.sort_by_key(|span| span.start);
    let families = families(names);
    let rival = rival.filter(|rival| match &mut found[..] {
        [best, ..] if families.contains(rival) => {
            *best = rival.clone();
            false
        }
        _ => !found.iter().any(|span| families.contains(span)),
    });

    let given_board = options
        .board_column
        .as_ref()
        .map(|given| resolve(given, names))
        .transpose();
    let given_board = given_board.map_err(|why| format!("--board-column: {why}"))?;
    layout.goal = match &options.goal_column {
        Some(given) => Some(resolve(given, names).map_err(|why| format!("--goal-column: {why}"))?),
        None => (names
            .iter()
            .position(|name| name.eq_ignore_ascii_case("goal"))
            .map(|index| index..index + 1))
        .filter(|exact| {
            exact.start < layout.width || !found.iter().any(|span| names_a_goal(name(span)))
        })
        .or_else(|| {
            found
                .iter()
                .find(|span| names_a_goal(name(span)) && found.len() > 1)
                .cloned()
        })
        .filter(|goal| Some(goal) != given_board.as_ref()),
    };
    found.retain(|span| Some(span) != layout.goal.as_ref());
    let best_named = found
        .iter()
        .filter_map(|span| Some((board_rank(name(span))?, span)))
        .min_by_key(|(rank, _)| *rank);
    let sure_name = names
        .iter()
        .position(|name| is_board_name(name, options))
        .map(|index| index..index + 1);
    let either = |a: &Range<usize>, b: &Range<usize>| {
        let (a, b) = (layout.describe_fields(a), layout.describe_fields(b));
        format!(
            "the board could be in {a} or in {b}; give --board-column, and --goal-column if one is the goal"
        )
    };
    layout.board = match (
        given_board.or(best_named.map(|(_, span)| span.clone())),
        &found[..],
        rival,
    ) {
        (Some(board), ..) => board,
        (None, [one], None) => one.clone(),
        (None, [one], Some(other)) => return Err(either(one, &other)),
        (None, [one, other, ..], _) => return Err(either(one, other)),
        (None, [], _) => sure_name.ok_or("no column holds the board; give --board-column")?,
    };
    Ok(())
}
