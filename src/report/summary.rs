//! The closing summary of a run.

use std::time::Duration;

use super::figures::{counted, duration, grouped, pace, rounded};
use crate::{
    analysis::{FirstTrouble, GradeTally, OutcomeTally, Verdict},
    board::Cost,
    input::Findings,
    reporter::Reporter,
    solver::Status,
};

pub fn summarise_outcomes(tally: &OutcomeTally, elapsed: Duration, reporter: &dyn Reporter) {
    let statuses = [
        Status::Optimal,
        Status::Solved,
        Status::Unsolvable,
        Status::Limit,
    ];
    let counts = statuses.map(|status| (status.name(), tally.count(status)));
    let counts = counts.into_iter().chain([("invalid", tally.invalid)]);
    summarise_counts("board", counts, elapsed, reporter);
    let has_several = tally.count(Status::Optimal) + tally.count(Status::Solved) > 1;
    if let Some(mean) = tally.mean_length().filter(|_| has_several) {
        let nodes = counted(tally.expanded, "node");
        let cost = tally.mean_cost();
        let cost = cost.map_or(String::new(), |cost| format!(", mean cost {cost:.2}"));
        reporter.note(&format!(
            "  mean length {mean:.2}{cost}; {nodes} expanded in all"
        ));
    }
    point_to_trouble(tally, reporter);
}

/// Names the first bad row, and the goal that was probably meant.
pub fn point_to_trouble(tally: &OutcomeTally, reporter: &dyn Reporter) {
    name_the_first(&tally.first_trouble, reporter);
    let goals = tally.goals_probably_meant();
    if !goals.is_empty() {
        reporter.hint(&format!(
            "every board is unsolvable, but would be solvable with --goal {}",
            goals.join(" or --goal ")
        ));
    } else if tally.are_all_unsolvable() && tally.count(Status::Unsolvable) > 0 {
        reporter.note(
            "  no move changes a board's parity, so half of all boards cannot reach a given goal; \
             swapping two tiles changes it",
        );
    }
}

pub fn summarise_grades(
    tally: &GradeTally,
    cost: Cost,
    elapsed: Duration,
    reporter: &dyn Reporter,
) {
    let counts = Verdict::ALL.map(|verdict| (verdict.name(), tally.count(verdict)));
    summarise_counts("answer", counts.into_iter(), elapsed, reporter);
    let excess = tally.excess.total();
    if excess > 0.0 {
        reporter.note(&match cost {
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
    if tally.not_found > 0 {
        let answers = counted(tally.not_found, "answer");
        reporter.note(&format!("  {answers} could not be found in the text"));
    }
    if tally.unusable_known > 0 {
        let cells = counted(tally.unusable_known, "cell");
        reporter.caveat(&format!(
            "  --known has {cells} with no distance in them, which are not used"
        ));
    }
    name_the_first(&tally.first_trouble, reporter);
    if let Some(goal) = tally.goal_probably_meant() {
        let goal = goal
            .name()
            .map_or_else(|| format!("'{goal}'"), String::from);
        reporter.hint(&format!(
            "every legal path ends on the same board; if that is the goal, give --goal {goal}"
        ));
    }
    if let Some((notation, count)) = tally.notation_probably_meant() {
        reporter.hint(&format!(
            "{} of the failed answers would pass with --notation {notation}",
            grouped(count)
        ));
    }
}

pub fn name_the_first(trouble: &FirstTrouble, reporter: &dyn Reporter) {
    if let Some(why) = trouble.why() {
        reporter.note(&format!("  the first problem: {why}"));
    }
}

/// `3 boards in 1.20 ms (2,500 a second): 2 optimal, 1 invalid`.
fn summarise_counts<'a>(
    noun: &str,
    counts: impl Iterator<Item = (&'a str, u64)>,
    elapsed: Duration,
    reporter: &dyn Reporter,
) {
    let counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    if total == 0 {
        return reporter.note(&format!("the input has no {noun}s"));
    }
    let rate = pace(total as f64 / elapsed.as_secs_f64().max(1e-9)).filter(|_| total > 1);
    let rate = rate.map(|rate| format!(" ({rate})")).unwrap_or_default();
    let counts: Vec<String> = counts
        .iter()
        .map(|(name, count)| format!("{} {name}", grouped(*count)))
        .collect();
    reporter.note(&format!(
        "{} in {}{rate}: {}",
        counted(total, noun),
        duration(elapsed),
        counts.join(", ")
    ));
}

/// Says what was skipped or assumed in each input.
pub fn summarise_inputs(findings: &Findings, reporter: &dyn Reporter) {
    const MOST_LINES: usize = 20;
    let shared = findings.layouts.iter().filter(|(.., count)| *count > 1);
    let layouts = shared.map(|(layout, first, count)| {
        format!("{first} and {} more: {layout}", grouped(*count as u64 - 1))
    });
    let repairs = findings.lost_zeros().map(|(input, count)| {
        let boards = counted(count, "board");
        format!("{input}: put back the leading 0 of {boards}, which a spreadsheet drops")
    });
    let notes = Vec::from_iter(findings.notes.iter().cloned().chain(repairs));
    let say_all = |lines: &[String], say: &dyn Fn(&str)| {
        lines.iter().take(MOST_LINES).for_each(|line| say(line));
        if lines.len() > MOST_LINES {
            let others = grouped((lines.len() - MOST_LINES) as u64);
            reporter.note(&format!("and {others} more like these"));
        }
    };
    say_all(&Vec::from_iter(layouts), &|line| reporter.note(line));
    say_all(&notes, &|line| reporter.caveat(line));
    say_all(&findings.hints, &|line| reporter.doubt(line));
    if findings.failures > 0 {
        reporter.note(&format!(
            "{} could not be read to the end",
            counted(findings.failures as u64, "input")
        ));
    }
}
