//! The figures of a comparison.

use clap::{ValueEnum, builder::PossibleValue};

use super::{
    chart::{Axis, Chart, Point, Scale, Trace, boxes, lines},
    labels::{
        accuracy_caveat, depth_caveat, label_parts, limit_caveat, search_caveat, settings_note,
        swept_setting,
    },
};
use crate::{
    analysis::{Comparison, Method, Sums},
    error::{Error, excerpt},
    report::figures::{TimeUnit, counted},
};

/// The rest of a longer name would not fit in a legend.
const LONGEST_NAME: usize = 40;

/// What a plot of a comparison shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum PlotKind {
    /// Mean nodes expanded against depth
    Nodes,
    /// A box plot of the nodes expanded
    Spread,
    /// Each heuristic's mean against the true distance
    Accuracy,
    /// Boards solved against the time allowed for each
    Time,
    /// Mean path length against mean time
    Tradeoff,
    /// Mean nodes expanded against the weight or the beam width
    Sweep,
    /// The distribution of each heuristic's values
    Values,
}

impl std::str::FromStr for PlotKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let kinds = Vec::from_iter(
            Self::value_variants()
                .iter()
                .flat_map(Self::to_possible_value),
        );
        let known = kinds.iter().map(PossibleValue::get_name);
        ValueEnum::from_str(name, false).map_err(|_| Error::unknown("plot kind", name, known))
    }
}

impl PlotKind {
    /// What is drawn if no kind is named.
    pub(crate) fn usual(comparison: &Comparison) -> Self {
        match comparison.has_searches() {
            true if has_a_sweep(comparison) => Self::Sweep,
            true => Self::Nodes,
            false => Self::Accuracy,
        }
    }

    pub(super) fn title(self, comparison: &Comparison) -> &'static str {
        match self {
            Self::Nodes => "Nodes expanded against depth",
            Self::Spread => "The spread of nodes expanded",
            Self::Accuracy => "The estimate against the true distance",
            Self::Time => "Boards solved against time",
            Self::Tradeoff if comparison.counts_moves() => "Path length against time",
            Self::Tradeoff => "Path cost against time",
            Self::Sweep => "Nodes expanded against the weight or the width",
            Self::Values => "The distribution of each heuristic's values",
        }
    }

    /// `None` if no board has the figures that it needs.
    pub(super) fn draw(self, comparison: &Comparison, has_footer: bool) -> Option<String> {
        let draw = match self {
            Self::Nodes => nodes_by_depth,
            Self::Spread => spread_of_nodes,
            Self::Accuracy => estimates_by_depth,
            Self::Time => solved_by_time,
            Self::Tradeoff => cost_by_time,
            Self::Sweep => nodes_by_setting,
            Self::Values => boards_by_estimate,
        };
        let mut chart = draw(comparison)?;
        chart.notes.retain(|_| has_footer);
        Some(chart.svg(self.title(comparison)))
    }

    /// A picture in any case, and whether it has anything on it.
    pub(crate) fn picture(self, comparison: &Comparison, has_footer: bool) -> (String, bool) {
        match self.draw(comparison, has_footer) {
            Some(plot) => (plot, true),
            None => (Chart::empty().svg(self.title(comparison)), false),
        }
    }
}

fn nodes_by_depth(comparison: &Comparison) -> Option<Chart> {
    let traces = traces(comparison, |place| {
        Some(by_depth(comparison, place, nodes_at))
    });
    let chart = lines(distance_axis(comparison), nodes_axis(), traces, false)?;
    let boards = counted(comparison.coverage.boards, "board");
    let caveats = [
        settings_note(comparison),
        limit_caveat(comparison.coverage),
        depth_caveat(comparison),
    ];
    Some(chart.with_notes(format!("{MEAN_NODES}, over {boards}."), caveats))
}

fn spread_of_nodes(comparison: &Comparison) -> Option<Chart> {
    let overall = comparison.overall();
    let five_numbers = |place: usize| {
        let spread = &overall[place].search.spread;
        let numbers = spread.quantiles([0.0, 0.25, 0.5, 0.75, 1.0]);
        numbers.filter(|&[.., greatest]| greatest > 0.0)
    };
    let chart = boxes(nodes_axis(), &traces(comparison, five_numbers))?;
    Some(with_search_notes(
        chart,
        "Minimum, quartiles and maximum",
        comparison,
    ))
}

fn estimates_by_depth(comparison: &Comparison) -> Option<Chart> {
    let point = |depth, sums: &Sums| {
        let (mean, deviation) = (sums.accuracy.estimate.get()?, sums.accuracy.deviation()?);
        let y_spread = Some([(mean - deviation).max(mean.min(0.0)), mean + deviation]);
        Some(Point {
            y_spread,
            ..Point::at(depth, mean)
        })
    };
    let traces = heuristic_traces(comparison, |place| by_depth(comparison, place, point));
    let y = amount_axis("Estimate", comparison);
    let chart = lines(distance_axis(comparison), y, traces, true)?;
    let overall = comparison.overall();
    let scored = overall.iter().map(|sums| sums.accuracy.error.count());
    let what = format!(
        "Means, shaded by one standard deviation, over {}. The diagonal is the truth.",
        counted(scored.max()?, "board")
    );
    let caveats = [
        accuracy_caveat(comparison.coverage),
        depth_caveat(comparison),
    ];
    Some(chart.with_notes(what, caveats))
}

fn solved_by_time(comparison: &Comparison) -> Option<Chart> {
    let all = comparison.series.iter();
    let unit = TimeUnit::for_all(all.filter_map(|series| series.all_times.median()))?;
    let point = |(time, boards): (u64, u64)| Point::at(unit.count(time as f64), boards as f64);
    let steps = |place: usize| {
        let steps = comparison.series[place].all_times.cumulative();
        Some(steps.into_iter().map(point).collect())
    };
    let x = time_axis("Time allowed for each board", unit);
    let y = axis("Boards solved", Scale::Whole);
    let chart = lines(x, y, traces(comparison, steps), false)?;
    let boards = counted(comparison.coverage.boards, "solvable board");
    let what = format!("Of {boards}. Further left is faster.");
    Some(chart.with_notes(what, [settings_note(comparison)]))
}

fn cost_by_time(comparison: &Comparison) -> Option<Chart> {
    const QUARTILES: [f64; 2] = [0.25, 0.75];
    let overall = comparison.overall();
    let unit = TimeUnit::for_all(overall.iter().filter_map(|sums| sums.search.time_ns.get()))?;
    let cost = |ticks| ticks / f64::from(comparison.cost.ticks());
    let point = |place: usize| {
        let (series, sums) = (&comparison.series[place], &overall[place].search);
        Some(Point {
            x: unit.count(sums.time_ns.get()?),
            y: sums.cost.get()?,
            x_spread: Some(series.times.quantiles(QUARTILES)?.map(|it| unit.count(it))),
            y_spread: Some(series.ticks.quantiles(QUARTILES)?.map(cost)),
            tag: swept_setting(&series.method, comparison),
        })
    };
    let x = time_axis("Time for each board", unit);
    let y = match comparison.counts_moves() {
        true => axis("Path length (moves)", Scale::Linear),
        false => axis(&format!("Path cost ({})", comparison.cost), Scale::Linear),
    };
    let chart = lines(x, y, family_traces(comparison, point), false)?;
    Some(with_search_notes(
        chart,
        "Means, with caps at the quartiles",
        comparison,
    ))
}

fn nodes_by_setting(comparison: &Comparison) -> Option<Chart> {
    let overall = comparison.overall();
    let point =
        |place: usize| nodes_at(setting(&comparison.series[place].method)?, &overall[place]);
    let has_weights = comparison.methods().any(|it| it.weight.is_some());
    let has_widths = comparison.methods().any(|it| it.beam_width.is_some());
    let x = match (has_weights, has_widths) {
        (true, true) => axis("Weight, or beam width", Scale::Log),
        (false, _) => axis("Beam width", Scale::Log),
        _ if comparison.methods().any(|it| it.weight > Some(10.0)) => axis("Weight", Scale::Log),
        _ => axis("Weight", Scale::Linear),
    };
    let chart = lines(x, nodes_axis(), family_traces(comparison, point), false)?;
    (comparison.is_sweep).then(|| with_search_notes(chart, MEAN_NODES, comparison))
}

fn boards_by_estimate(comparison: &Comparison) -> Option<Chart> {
    const MOST_BINS: f64 = 80.0;
    let all = Vec::from_iter(comparison.series.iter().map(|it| it.estimates()));
    let values = || all.iter().flatten().map(|&(value, _)| value);
    let span = values().reduce(f64::max)? - values().reduce(f64::min)?;
    let finest = if comparison.cost.has_fractions() {
        0.1
    } else {
        1.0
    };
    let width = finest * (span / finest / MOST_BINS).ceil().max(1.0);
    let boards = comparison.coverage.estimated;
    let bins = |place: usize| {
        let bin = |&(value, _): &(f64, u64)| (value / width).round() as u64;
        let up_to = |last: u64| {
            let within = &all[place][..all[place].partition_point(|it| bin(it) < last)];
            within.last().map_or(0, |&(_, boards)| boards)
        };
        let share = |bin: u64| 100.0 * (up_to(bin + 1) - up_to(bin)) as f64 / boards as f64;
        let ends = all[place].first().zip(all[place].last());
        let bins = ends
            .into_iter()
            .flat_map(|(low, high)| bin(low)..=bin(high));
        Vec::from_iter(bins.map(|bin| Point::at(bin as f64 * width, share(bin))))
    };
    let x = amount_axis("Estimate", comparison);
    let y = axis("Share of boards (%)", Scale::Whole);
    let chart = lines(x, y, heuristic_traces(comparison, bins), false)?;
    let what = format!(
        "The start's estimate, to the nearest {}, over {}.",
        (width * 10.0).round() / 10.0,
        counted(boards, "board")
    );
    Some(chart.with_notes(what, [accuracy_caveat(comparison.coverage)]))
}

/// What the points of [`nodes_at`] are.
const MEAN_NODES: &str = "Means, shaded from the 10th to the 90th percentile";

fn nodes_at(x: f64, sums: &Sums) -> Option<Point> {
    // A logarithmic axis has no place for the goal itself, or for a lookup.
    let mean = sums.search.expanded.get().filter(|nodes| *nodes > 0.0)?;
    let y_spread = sums.search.spread.quantiles([0.1, 0.9]);
    Some(Point {
        y_spread,
        ..Point::at(x, mean)
    })
}

/// What a sweep varies.
fn setting(method: &Method) -> Option<f64> {
    let width = method.beam_width.map(|width| width as f64);
    method.weight.or(width)
}

/// Whether some method runs with several weights or widths.
fn has_a_sweep(comparison: &Comparison) -> bool {
    let point = |place: usize| setting(&comparison.series[place].method);
    let traces = family_traces(comparison, point);
    traces.iter().any(|it| it.data.len() > 1)
}

/// The methods of one sweep share a trace, in the order of their settings.
fn family_traces<T>(
    comparison: &Comparison,
    point: impl Fn(usize) -> Option<T>,
) -> Vec<Trace<Vec<T>>> {
    let method = |place: usize| &comparison.series[place].method;
    let family = |place: usize| joined(method(place).family());
    let mut places = Vec::from_iter(0..comparison.series.len());
    let size = |place: usize| setting(method(place)).unwrap_or_default();
    places.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
    let mut traces: Vec<Trace<Vec<T>>> = Vec::new();
    for name in (0..places.len()).map(family) {
        if traces.iter().all(|trace| trace.name != name) {
            let members = places.iter().copied().filter(|&it| family(it) == name);
            let (style, data) = (traces.len(), members.filter_map(&point).collect());
            traces.push(Trace { name, style, data });
        }
    }
    traces
}

/// A heuristic is drawn once, however many methods use it.
fn heuristic_traces<T>(comparison: &Comparison, data: impl Fn(usize) -> T) -> Vec<Trace<T>> {
    let trace = |(place, method): (usize, &Method)| {
        let repeats = |other: &Method| method.is_search() && other.heuristic == method.heuristic;
        let heuristic = method.heuristic.as_ref()?;
        let new_name = method.name.as_ref().filter(|_| !method.is_search());
        (!comparison.methods().take(place).any(repeats)).then(|| Trace {
            name: excerpt(new_name.unwrap_or(heuristic), LONGEST_NAME),
            style: place,
            data: data(place),
        })
    };
    comparison.methods().enumerate().filter_map(trace).collect()
}

fn axis(name: &str, scale: Scale) -> Axis {
    let name = name.to_owned();
    Axis { name, scale }
}

fn nodes_axis() -> Axis {
    axis("Nodes expanded", Scale::Log)
}

fn time_axis(name: &str, unit: TimeUnit) -> Axis {
    axis(&format!("{name} ({})", unit.symbol), Scale::Log)
}

fn distance_axis(comparison: &Comparison) -> Axis {
    match comparison.counts_moves() {
        true => amount_axis("Shortest path", comparison),
        false => amount_axis("Cheapest path", comparison),
    }
}

/// In moves, or in the comparison's cost.
fn amount_axis(name: &str, comparison: &Comparison) -> Axis {
    let unit = match comparison.counts_moves() {
        true => "moves".into(),
        false => format!("{} cost", comparison.cost),
    };
    axis(&format!("{name} ({unit})"), Scale::Whole)
}

fn joined(parts: Vec<String>) -> String {
    Vec::from_iter(parts.iter().map(|part| excerpt(part, LONGEST_NAME))).join(", ")
}

/// A trace for each series that has `data`, which is given the series' place.
fn traces<T>(comparison: &Comparison, data: impl Fn(usize) -> Option<T>) -> Vec<Trace<T>> {
    let trace = |(place, method)| {
        Some(Trace {
            name: joined(label_parts(method, comparison)),
            style: place,
            data: data(place)?,
        })
    };
    comparison.methods().enumerate().filter_map(trace).collect()
}

/// A point stands at the mean distance of its boards, since a depth holds all fractions above it.
fn by_depth(
    comparison: &Comparison,
    place: usize,
    point: impl Fn(f64, &Sums) -> Option<Point>,
) -> Vec<Point> {
    let point = |(_, sums): (_, Vec<Sums>)| point(sums[place].distance.get()?, &sums[place]);
    Vec::from_iter(comparison.depths().into_iter().filter_map(point))
}

/// Says `what` a plot of the searches shows, and of which boards.
fn with_search_notes(chart: Chart, what: &str, comparison: &Comparison) -> Chart {
    let boards = counted(comparison.coverage.solved, "board");
    let caveats = [
        settings_note(comparison),
        search_caveat(comparison.coverage),
    ];
    chart.with_notes(format!("{what}, over {boards}."), caveats)
}
