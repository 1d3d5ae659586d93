//! The four figures of a comparison.

use super::chart::{PlotAxis, Scale, Trace, boxes, lines};
use crate::{
    analysis::{Comparison, Series, Stats},
    cli::figures::grouped,
};

const DEPTH: PlotAxis = PlotAxis {
    name: "Shortest path (moves)",
    scale: Scale::Linear,
    label: whole,
};
const NODES: PlotAxis = PlotAxis {
    name: "Nodes expanded",
    scale: Scale::Log,
    label: power_of_ten,
};

fn whole(number: f64) -> String {
    format!(
        "{}{}",
        if number < 0.0 { "-" } else { "" },
        grouped(number.abs() as u64)
    )
}

fn power_of_ten(number: f64) -> String {
    let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
    let power = (number.log10().round() as u32).to_string();
    if number < 100.0 {
        whole(number)
    } else {
        "10".chars()
            .chain(power.bytes().filter_map(raised))
            .collect()
    }
}

fn time(nanoseconds: f64) -> String {
    let thousands = (nanoseconds.log10().round() as usize / 3).min(3);
    format!(
        "{} {}",
        whole((nanoseconds / 1000f64.powi(thousands as i32)).round()),
        ["ns", "µs", "ms", "s"][thousands]
    )
}

fn traces<T>(comparison: &Comparison, data: impl Fn(&Series) -> Option<T>) -> Vec<Trace<T>> {
    let trace = |(style, series): (usize, &Series)| {
        Some(Trace {
            name: series.label(),
            style,
            data: data(series)?,
        })
    };
    comparison
        .series
        .iter()
        .enumerate()
        .filter_map(trace)
        .collect()
}

fn by_depth(
    comparison: &Comparison,
    value: fn(&Stats) -> Option<f64>,
) -> Vec<Trace<Vec<(f64, f64)>>> {
    let point = |(depth, stats): (&Option<u32>, &Stats)| depth.map(f64::from).zip(value(stats));
    traces(comparison, |series| {
        Some(series.by_depth.iter().filter_map(point).collect())
    })
}

pub fn nodes_by_depth(comparison: &Comparison) -> String {
    // A logarithmic axis has no place for the goal itself, or for a lookup.
    let traces = by_depth(comparison, |stats| {
        stats.expanded.get().filter(|nodes| *nodes > 0.0)
    });
    lines(
        "Nodes expanded against depth",
        [
            DEPTH,
            PlotAxis {
                name: "Mean nodes expanded",
                ..NODES
            },
        ],
        &traces,
        false,
    )
}

pub(super) fn spread_of_nodes(comparison: &Comparison) -> String {
    let five_numbers = |series: &Series| {
        let spread = series.overall().spread;
        spread
            .quantile(0.0)
            .map(|_| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| spread.quantile(share).unwrap_or(0.0)))
    };
    boxes(
        "The spread of nodes expanded",
        NODES,
        &traces(comparison, five_numbers),
    )
}

pub(super) fn estimates_by_depth(comparison: &Comparison) -> String {
    let estimate = PlotAxis {
        name: "Mean initial h",
        ..DEPTH
    };
    lines(
        "The estimate against the true distance",
        [DEPTH, estimate],
        &by_depth(comparison, |stats| stats.estimate.get()),
        true,
    )
}

pub(super) fn solved_by_time(comparison: &Comparison) -> String {
    let steps = |series: &Series| {
        Some(
            series
                .times
                .cumulative()
                .iter()
                .map(|&(time, boards)| (time as f64, boards as f64))
                .collect(),
        )
    };
    let axes = [
        PlotAxis {
            name: "Time allowed for each board",
            scale: Scale::Log,
            label: time,
        },
        PlotAxis {
            name: "Boards solved",
            ..DEPTH
        },
    ];
    lines(
        "Boards solved against time",
        axes,
        &traces(comparison, steps),
        false,
    )
}
