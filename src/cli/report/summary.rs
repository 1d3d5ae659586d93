//! The closing summary of a run.

use std::time::Duration;

use crate::{
    analysis::{FirstTrouble, GradeTally, OutcomeTally, Verdict},
    board::Cost,
    cli::{
        console::Console,
        figures::{counted, duration, grouped, rounded},
    },
    input::Findings,
    solver::Status,
};

pub fn summarise_outcomes(tally: &OutcomeTally, elapsed: Duration, console: &Console) {
    let statuses = [
        Status::Optimal,
        Status::Solved,
        Status::Unsolvable,
        Status::Limit,
    ];
    let counts = statuses.map(|status| (status.name(), tally.count(status)));
    let counts = counts.into_iter().chain([("invalid", tally.invalid)]);
    summarise_counts("board", counts, elapsed, console);
    if let Some(mean) = tally.mean_length() {
        let nodes = counted(tally.expanded, "node");
        let cost = tally
            .mean_cost()
            .map(|cost| format!(", mean cost {cost:.2}"));
        let cost = cost.unwrap_or_default();
        console.note(&format!("  mean length {mean:.2}{cost}, {nodes} expanded"));
    }
    point_to_trouble(tally, console);
}

/// Names the first bad row, and the goal that was probably meant.
pub fn point_to_trouble(tally: &OutcomeTally, console: &Console) {
    name_the_first(&tally.first_trouble, console);
    let goals = tally.goals_probably_meant();
    if !goals.is_empty() {
        console.hint(&format!(
            "every board is unsolvable, but would be solvable with --goal {}",
            goals.join(" or --goal ")
        ));
    }
}

pub fn summarise_grades(tally: &GradeTally, cost: Cost, elapsed: Duration, console: &Console) {
    let counts = Verdict::ALL.map(|verdict| (verdict.name(), tally.count(verdict)));
    summarise_counts("answer", counts.into_iter(), elapsed, console);
    let excess = tally.excess.total();
    if excess > 0.0 {
        console.note(&match cost {
            Cost::Unit => format!(
                "  {} more than the shortest, in all",
                counted(excess as u64, "move")
            ),
            _ => format!(
                "  a cost of {} more than the cheapest, in all",
                rounded(excess)
            ),
        });
    }
    if tally.missing > 0 {
        let missing = counted(tally.missing, "answer");
        console.note(&format!("  {missing} could not be found in the text"));
    }
    if tally.unusable_known > 0 {
        let cells = counted(tally.unusable_known, "cell");
        console.note(&format!(
            "  --known has {cells} with no distance in them, which are not used"
        ));
    }
    name_the_first(&tally.first_trouble, console);
    if let Some((notation, count)) = tally.notation_probably_meant() {
        console.hint(&format!(
            "{} of the failed answers would pass with --notation {notation}",
            grouped(count)
        ));
    }
}

pub fn name_the_first(trouble: &FirstTrouble, console: &Console) {
    if let Some(why) = trouble.why() {
        console.note(&format!("  the first trouble: {why}"));
    }
}

/// `3 boards in 1.20 ms (2,500 a second): 2 optimal, 1 invalid`.
fn summarise_counts<'a>(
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

/// Says what was skipped or assumed in each input.
pub fn summarise_inputs(findings: &Findings, console: &Console) {
    const MOST_LINES: usize = 20;
    let shared = findings.layouts.iter().filter(|(.., count)| *count > 1);
    let layouts = shared.map(|(layout, first, count)| {
        format!("{first} and {} more: {layout}", grouped(*count as u64 - 1))
    });
    let notes: Vec<String> = layouts.chain(findings.notes.iter().cloned()).collect();
    let say_all = |lines: &[String], say: fn(&Console, &str)| {
        lines
            .iter()
            .take(MOST_LINES)
            .for_each(|line| say(console, line));
        if lines.len() > MOST_LINES {
            let others = grouped((lines.len() - MOST_LINES) as u64);
            console.note(&format!("and {others} more like these"));
        }
    };
    say_all(&notes, Console::note);
    say_all(&findings.hints, Console::hint);
    if findings.failures > 0 {
        console.note(&format!(
            "{} could not be read to the end",
            counted(findings.failures as u64, "input")
        ));
    }
}
