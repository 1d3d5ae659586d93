//! The closing summary of a run.

use std::time::Duration;

use crate::{
    board::Goal,
    cli::{
        console::Console,
        figures::{counted, duration, grouped, rounded},
    },
    error::Error,
    read::{Findings, ParsedRecord, advice},
    search::lookup,
    solver::{Outcome, Status},
};

/// What one worker has seen.
#[derive(Clone, Default)]
pub struct Tally {
    /// By [`Status`].
    statuses: [u64; 4],
    invalid: u64,
    moves: u64,
    expanded: u64,
    small_boards: u64,
    first_trouble: FirstTrouble,
    /// For each of [`Goal::NAMED`], whether some board is unsolvable for it too.
    goal_fails: [bool; Goal::NAMED.len()],
}

/// The earliest row that went wrong, and why.
#[derive(Clone, Default)]
pub struct FirstTrouble(Option<(u64, String)>);

impl FirstTrouble {
    /// `why` is called only if the row is the earliest so far.
    #[cold]
    pub fn note(&mut self, entry: &ParsedRecord<'_>, why: impl FnOnce() -> String) {
        if self
            .0
            .as_ref()
            .is_none_or(|(row, _)| entry.record.row < *row)
        {
            self.0 = Some((
                entry.record.row,
                format!(
                    "{}, line {}: {}",
                    entry.origin.name,
                    entry.record.line,
                    why()
                ),
            ));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0 = self.0.iter().chain(&other.0).min().cloned();
    }

    pub fn report(&self, console: &Console) {
        self.0
            .iter()
            .for_each(|(_, trouble)| console.note(&format!("  the first trouble: {trouble}")));
    }
}

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, entry: &ParsedRecord<'_>, outcome: Result<&Outcome, &Error>) {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(fault) => {
                self.invalid += 1;
                return self.first_trouble.note(entry, || advice(fault));
            }
        };
        self.statuses[outcome.status() as usize] += 1;
        self.moves += outcome.moves().map_or(0, <[_]>::len) as u64;
        self.expanded += outcome.nodes_expanded();
        self.small_boards += u64::from(entry.item.board.shape().cells() <= lookup::MAX_CELLS);
        match outcome.status() {
            Status::Limit => self
                .first_trouble
                .note(entry, || outcome.reason().unwrap_or_default().into()),
            Status::Unsolvable if self.are_all_unsolvable() => self.try_other_goals(entry),
            _ => {}
        }
    }

    fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    fn are_all_unsolvable(&self) -> bool {
        self.statuses.iter().sum::<u64>() == self.count(Status::Unsolvable)
    }

    #[cold]
    fn try_other_goals(&mut self, entry: &ParsedRecord<'_>) {
        /// After so many boards, chance has had its say.
        const SAMPLED: u64 = 1000;
        if self.count(Status::Unsolvable) <= SAMPLED {
            for ((_, goal), fails) in Goal::NAMED.iter().zip(&mut self.goal_fails) {
                *fails = *fails || entry.item.goal.is_some() || !entry.item.board.is_solvable(goal);
            }
        }
    }

    pub fn sum<'a>(tallies: impl Iterator<Item = &'a Self>) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum.statuses
                .iter_mut()
                .zip(tally.statuses)
                .for_each(|(sum, count)| *sum += count);
            sum.goal_fails
                .iter_mut()
                .zip(tally.goal_fails)
                .for_each(|(any, fails)| *any |= fails);
            sum.invalid += tally.invalid;
            sum.moves += tally.moves;
            sum.expanded += tally.expanded;
            sum.small_boards += tally.small_boards;
            sum.first_trouble.merge(&tally.first_trouble);
            sum
        })
    }

    pub fn would_gain_from_lookup(&self) -> bool {
        self.small_boards >= 100_000
    }

    pub fn summarise(&self, elapsed: Duration, console: &Console) {
        let statuses = [
            Status::Optimal,
            Status::Solved,
            Status::Unsolvable,
            Status::Limit,
        ];
        let counts = statuses.map(|status| (status.name(), self.count(status)));
        summarise_counts(
            "board",
            counts.into_iter().chain([("invalid", self.invalid)]),
            elapsed,
            console,
        );
        let paths = self.count(Status::Optimal) + self.count(Status::Solved);
        if paths > 0 {
            let mean = self.moves as f64 / paths as f64;
            console.note(&format!(
                "  mean length {mean:.2}, {} expanded",
                counted(self.expanded, "node")
            ));
        }
        self.warn(console);
    }

    /// Points to the first bad row, and to the goal that was probably meant.
    pub fn warn(&self, console: &Console) {
        self.first_trouble.report(console);
        let others = Goal::NAMED
            .iter()
            .zip(self.goal_fails)
            .filter(|(_, fails)| !fails);
        let others: Vec<String> = others
            .map(|((name, _), _)| format!("--goal {name}"))
            .collect();
        if self.are_all_unsolvable() && self.count(Status::Unsolvable) > 0 && !others.is_empty() {
            console.hint(&format!(
                "every board is unsolvable, but would be solvable with {}",
                others.join(" or ")
            ));
        }
    }
}

/// `3 boards in 1.20 ms (2,500 a second): 2 optimal, 1 invalid`.
pub fn summarise_counts<'a>(
    noun: &str,
    counts: impl Iterator<Item = (&'a str, u64)>,
    elapsed: Duration,
    console: &Console,
) {
    let counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    if total == 0 {
        return console.note(&format!("there are no {noun}s to do"));
    }
    let rate = rounded(total as f64 / elapsed.as_secs_f64().max(1e-9));
    let counts: Vec<String> = counts
        .iter()
        .map(|(name, count)| format!("{} {name}", grouped(*count)))
        .collect();
    console.note(&format!(
        "{} in {} ({rate} a second): {}",
        counted(total, noun),
        duration(elapsed),
        counts.join(", ")
    ));
}

/// Says how each input was read, and what was skipped.
pub fn summarise_inputs(findings: &Findings, console: &Console) {
    const MOST_LINES: usize = 20;
    let layouts = findings
        .layouts
        .iter()
        .map(|(layout, first, count)| match count {
            1 => format!("{first}: {layout}"),
            _ => format!("{first} and {} more: {layout}", grouped(*count as u64 - 1)),
        });
    let lines: Vec<String> = layouts.chain(findings.notes.iter().cloned()).collect();
    lines
        .iter()
        .take(MOST_LINES)
        .for_each(|line| console.note(line));
    if lines.len() > MOST_LINES {
        console.note(&format!(
            "and {} more like these",
            grouped((lines.len() - MOST_LINES) as u64)
        ));
    }
    if findings.failures > 0 {
        console.note(&format!(
            "{} could not be read to the end",
            counted(findings.failures as u64, "input")
        ));
    }
}
