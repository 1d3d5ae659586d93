//! Answers that are lists, with a move to an item.

use super::runs::{Run, Runs};
use crate::board::Notation;

/// An item's number, unless it has a bullet, and its text.
fn item(line: &str) -> Option<(Option<u32>, &str)> {
    let line = line.trim_start();
    let unbulleted = line
        .strip_prefix(['-', '*', '•'])
        .filter(|rest| rest.starts_with(' '));
    let plain = unbulleted
        .unwrap_or(line)
        .trim_start_matches([' ', '*', '#', '|']);
    let is_label = |label: &&str| {
        plain
            .get(..label.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(label))
    };
    let label = ["step ", "move "].into_iter().find(is_label);
    let numbered = &plain[label.map_or(0, str::len)..];
    let after = numbered.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number = numbered[..numbered.len() - after.len()].parse().ok();
    let text = match after.trim_start_matches([' ', '*']) {
        // A row of a table, and not of a board that is drawn with bars.
        cells if line.starts_with('|') => cells
            .strip_prefix('|')
            .filter(|it| it.contains(char::is_alphabetic)),
        _ if label.is_some() => after.trim_start_matches('*').strip_prefix(':'),
        _ => after.strip_prefix(['.', ')', ':']),
    };
    match number.zip(text) {
        Some((number, text)) => Some((Some(number), text)),
        None => unbulleted.map(|text| (None, text)),
    }
}

/// The moves of the last list in which every item has one, but for closing remarks.
pub fn last_list(text: &str, notation: Notation) -> Option<Run<'_>> {
    let mut last = None;
    // The list so far, and its last number. It is closed once an item has had no move.
    let (mut open, mut number_before, mut is_closed): (Option<Run<'_>>, _, _) = (None, None, false);
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let Some((number, content)) = item(line) else {
            // Boards may be drawn between numbered items, but prose ends a list of bullets.
            is_closed |= number_before.is_none() && !line.trim().is_empty();
            continue;
        };
        let goes_on = match (number_before, number) {
            (Some(_), None) if line.starts_with([' ', '\t']) => continue,
            (Some(before), Some(number)) => Some(number) == u32::checked_add(before, 1),
            (None, None) => !is_closed,
            _ => false,
        };
        if !goes_on {
            last = open.take().or(last);
            is_closed = false;
        }
        number_before = number;
        let first_run = Runs::of(content, notation).runs.into_iter().next();
        match (first_run, &mut open) {
            (None, _) => is_closed = true,
            // A move after an item without one: this is reasoning, not an answer.
            (Some(_), _) if is_closed => open = None,
            (Some(run), Some(list)) => list.append(run.ending_at(end)),
            (Some(run), None) => open = Some(run.ending_at(end)),
        }
    }
    open.or(last)
}

/// The length of the list that `text` starts with, if it does.
pub fn leading_list(text: &str) -> Option<usize> {
    item(text.lines().next()?)?;
    let is_prose = |line: &&str| {
        item(line).is_none() && line.starts_with(char::is_alphabetic) && line.split(' ').count() > 3
    };
    let lines = text
        .split_inclusive('\n')
        .take_while(|line| !is_prose(line));
    Some(lines.map(str::len).sum())
}
