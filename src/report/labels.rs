//! The words with which every table and plot of a comparison says what it is of.

use crate::{
    analysis::{Comparison, Coverage, Method},
    report::figures::{counted, grouped},
};

/// The options that tell a method from the others: `astar`, `manhattan`, `weight 2`.
pub(super) fn label_parts(method: &Method, comparison: &Comparison) -> Vec<String> {
    let parts = method.family().into_iter();
    parts.chain(swept_setting(method, comparison)).collect()
}

/// Gives the method whose label has the words `old` the name `new`, with all its weights or widths.
pub fn rename(comparison: &mut Comparison, old: &str, new: &str) -> Result<(), String> {
    let bare = |words: &str| format!(",{},", words.replace(' ', ""));
    let label = |method: &Method| method.family().join(", ");
    let mut labels = Vec::from_iter(comparison.methods().map(label));
    labels.dedup();
    let all = labels.join("', '");
    let refusal = |how_many| format!("'{old}' names {how_many} method; the labels are '{all}'");
    let mut picked = labels.iter().filter(|it| bare(it).contains(&bare(old)));
    let first = picked.next().ok_or_else(|| refusal("no"))?;
    if picked.any(|other| other != first) {
        return Err(refusal("more than one"));
    }
    if labels.iter().any(|other| other == new && other != first) {
        return Err(format!("two methods would have the name '{new}'"));
    }
    for series in &mut comparison.series {
        if label(&series.method) == *first {
            series.method.name = Some(new.into());
        }
    }
    Ok(())
}

pub(super) fn swept_setting(method: &Method, comparison: &Comparison) -> Option<String> {
    let weight = method.weight.filter(|_| comparison.is_sweep);
    let weight = weight.map(|weight| format!("weight {weight}"));
    let width = (method.beam_width).map(|width| format!("width {}", grouped(width as u64)));
    weight.or(width)
}

/// The options that all searches share.
pub(super) fn settings_note(comparison: &Comparison) -> Option<String> {
    let mut flags = Vec::new();
    for (name, value) in comparison.methods().flat_map(|it| &it.others) {
        let flag = format!("--{name} {value}").trim_end().to_owned();
        if !flags.contains(&flag) {
            flags.push(flag);
        }
    }
    (!flags.is_empty()).then(|| format!("Searched with {}.", flags.join(" ")))
}

pub(super) fn search_caveat(Coverage { boards, solved, .. }: Coverage) -> Option<String> {
    let part = part_of(solved, boards)?;
    Some(format!(
        "Paths, nodes and times cover only the {part} that every method solved."
    ))
}

/// The same for figures by group or depth.
pub(super) fn limit_caveat(Coverage { boards, solved, .. }: Coverage) -> Option<String> {
    (solved < boards).then(|| "Where a method met a limit, it has no paths, nodes or times.".into())
}

pub(super) fn accuracy_caveat(coverage: Coverage) -> Option<String> {
    let part = part_of(coverage.estimated, coverage.boards)?;
    Some(format!(
        "Figures of h cover only the {part} that have every estimate."
    ))
}

pub(super) fn depth_caveat(comparison: &Comparison) -> Option<String> {
    let part = part_of(comparison.coverage.measured, comparison.coverage.boards)?;
    let distance = match comparison.counts_moves() {
        true => "shortest length",
        false => "cheapest cost",
    };
    Some(format!("The {distance} is known for {part}."))
}

/// What a depth is, unless it is the shortest length.
pub(super) fn depth_note(comparison: &Comparison) -> Option<String> {
    let rounding = match comparison.cost.has_fractions() {
        true => ", rounded down",
        false => "",
    };
    (!comparison.counts_moves()).then(|| format!("A depth is the cheapest cost{rounding}."))
}

/// What the figures of a table do not cover.
pub fn caveats(comparison: &Comparison) -> Vec<String> {
    let coverage = comparison.coverage;
    let left_out =
        |count, noun| (count > 0).then(|| format!("Left out: {}.", counted(count, noun)));
    let caveats = [
        if comparison.is_grouped() {
            limit_caveat(coverage)
        } else {
            search_caveat(coverage)
        },
        accuracy_caveat(coverage),
        depth_caveat(comparison),
        left_out(coverage.unsolvable, "unsolvable board"),
        left_out(coverage.invalid, "invalid record"),
    ];
    caveats.into_iter().flatten().collect()
}

/// `3 of 5 boards`, unless that is all of them.
fn part_of(part: u64, boards: u64) -> Option<String> {
    (part < boards).then(|| format!("{} of {}", grouped(part), counted(boards, "board")))
}
