//! The figures of a comparison.

use clap::ValueEnum;

use super::{
    chart::{Axis, LineChart, Point, Scale, Trace, boxes, nothing_to_draw},
    labels::{
        accuracy_caveat, depth_caveat, family_parts, label_parts, search_caveat, settings_note,
        swept_setting,
    },
};
use crate::{
    analysis::{Comparison, Histogram, Method, Sums},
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
    /// A box of the nodes expanded
    Spread,
    /// Each heuristic's mean against the true distance
    Accuracy,
    /// Boards solved against the time allowed for each
    Time,
    /// Mean path length against mean time
    Tradeoff,
}

impl std::str::FromStr for PlotKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = ["nodes", "spread", "accuracy", "time", "tradeoff"];
        ValueEnum::from_str(name, false).map_err(|_| Error::unknown("plot kind", name, known))
    }
}

impl PlotKind {
    pub(super) fn title(self, comparison: &Comparison) -> &'static str {
        match self {
            Self::Nodes => "Nodes expanded against depth",
            Self::Spread => "The spread of nodes expanded",
            Self::Accuracy => "The estimate against the true distance",
            Self::Time => "Boards solved against time",
            Self::Tradeoff if comparison.counts_moves() => "Path length against time",
            Self::Tradeoff => "Path cost against time",
        }
    }

    /// `None` if no board has the figures that it needs.
    pub(super) fn draw(self, comparison: &Comparison) -> Option<String> {
        let draw = match self {
            Self::Nodes => nodes_by_depth,
            Self::Spread => spread_of_nodes,
            Self::Accuracy => estimates_by_depth,
            Self::Time => solved_by_time,
            Self::Tradeoff => cost_by_time,
        };
        draw(comparison, self.title(comparison))
    }

    /// A picture in any case, and whether it has anything on it.
    pub(crate) fn picture(self, comparison: &Comparison) -> (String, bool) {
        match self.draw(comparison) {
            Some(plot) => (plot, true),
            None => (nothing_to_draw(self.title(comparison)), false),
        }
    }
}

fn nodes_by_depth(comparison: &Comparison, title: &str) -> Option<String> {
    let point = |depth, sums: &Sums| {
        Some(Point {
            x: depth,
            // A logarithmic axis has no place for the goal itself, or for a lookup.
            y: sums.search.expanded.get().filter(|nodes| *nodes > 0.0)?,
            y_spread: quantiles(&sums.search.spread, [0.1, 0.9]),
            ..Point::default()
        })
    };
    let mut notes = search_notes(
        comparison,
        "Means, shaded from the 10th to the 90th percentile",
    );
    notes.extend(depth_caveat(comparison));
    let chart = LineChart {
        title,
        x: distance_axis(comparison),
        y: axis("Nodes expanded", Scale::Log),
        traces: traces(comparison, |place| Some(by_depth(comparison, place, point))),
        has_diagonal: false,
        notes,
    };
    chart.draw()
}

fn spread_of_nodes(comparison: &Comparison, title: &str) -> Option<String> {
    let overall = comparison.overall();
    let five_numbers = |place: usize| {
        let numbers = quantiles(&overall[place].search.spread, [0.0, 0.25, 0.5, 0.75, 1.0]);
        numbers.filter(|&[.., greatest]| greatest > 0.0)
    };
    let notes = search_notes(comparison, "The least, the quartiles and the most");
    let nodes = axis("Nodes expanded", Scale::Log);
    boxes(title, &nodes, &traces(comparison, five_numbers), &notes)
}

/// A heuristic is drawn once, however many methods use it.
fn estimates_by_depth(comparison: &Comparison, title: &str) -> Option<String> {
    let point = |depth, sums: &Sums| {
        let (mean, deviation) = (sums.accuracy.estimate.get()?, sums.accuracy.deviation()?);
        Some(Point {
            x: depth,
            y: mean,
            y_spread: Some([(mean - deviation).max(mean.min(0.0)), mean + deviation]),
            ..Point::default()
        })
    };
    let methods: Vec<&Method> = comparison.series.iter().map(|it| &it.method).collect();
    let trace = |(place, method): (usize, &&Method)| {
        let repeats = |other: &&Method| method.is_search() && other.heuristic == method.heuristic;
        let name = method.heuristic.as_ref()?;
        (!methods[..place].iter().any(repeats)).then(|| Trace {
            name: excerpt(name, LONGEST_NAME),
            style: place,
            data: by_depth(comparison, place, point),
        })
    };
    let coverage = comparison.coverage;
    let overall = comparison.overall();
    let scored = overall
        .iter()
        .map(|sums| sums.accuracy.error.count())
        .max()?;
    let mut notes = vec![format!(
        "Means, shaded by one standard deviation, over {}. The diagonal is the truth.",
        counted(scored, "board")
    )];
    notes.extend(accuracy_caveat(coverage));
    notes.extend(depth_caveat(comparison));
    let chart = LineChart {
        title,
        x: distance_axis(comparison),
        y: amount_axis("Estimate", comparison),
        traces: methods.iter().enumerate().filter_map(trace).collect(),
        has_diagonal: true,
        notes,
    };
    chart.draw()
}

fn solved_by_time(comparison: &Comparison, title: &str) -> Option<String> {
    let all = comparison.series.iter();
    let unit = TimeUnit::for_all(all.filter_map(|series| series.all_times.quantile(0.5)))?;
    let point = |(time, boards): (u64, u64)| Point {
        x: unit.count(time as f64),
        y: boards as f64,
        ..Point::default()
    };
    let steps = |place: usize| {
        let steps = comparison.series[place].all_times.cumulative();
        Some(steps.into_iter().map(point).collect())
    };
    let boards = counted(comparison.coverage.boards, "solvable board");
    let mut notes = vec![format!("Of {boards}. Further left is faster.")];
    notes.extend(settings_note(comparison));
    let chart = LineChart {
        title,
        x: time_axis("Time allowed for each board", unit),
        y: axis("Boards solved", Scale::Whole),
        traces: traces(comparison, steps),
        has_diagonal: false,
        notes,
    };
    chart.draw()
}

/// The methods of one sweep lie on one line, in the order of their settings.
fn cost_by_time(comparison: &Comparison, title: &str) -> Option<String> {
    let overall = comparison.overall();
    let unit = TimeUnit::for_all(overall.iter().filter_map(|sums| sums.search.time_ns.get()))?;
    let setting = |method: &Method| (method.weight, method.beam_width);
    let mut places: Vec<usize> = (0..overall.len()).collect();
    places.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|place| setting(&comparison.series[place].method));
        a.partial_cmp(&b).unwrap_or(std::cmp::Ordering::Equal)
    });
    let family = |place: usize| joined(family_parts(&comparison.series[place].method));
    let point = |place: usize| {
        let (series, sums) = (&comparison.series[place], &overall[place].search);
        let times = quantiles(&series.times, [0.25, 0.75])?;
        Some(Point {
            x: unit.count(sums.time_ns.get()?),
            y: sums.cost.get()?,
            x_spread: Some(times.map(|time| unit.count(time))),
            y_spread: Some([series.cost_quantile(0.25)?, series.cost_quantile(0.75)?]),
            tag: swept_setting(&series.method, comparison),
        })
    };
    let mut traces: Vec<Trace<Vec<Point>>> = Vec::new();
    for name in (0..overall.len()).map(family) {
        if traces.iter().all(|trace| trace.name != name) {
            let members = places.iter().copied().filter(|&it| family(it) == name);
            let data = members.filter_map(point).collect();
            let style = traces.len();
            traces.push(Trace { name, style, data });
        }
    }
    let chart = LineChart {
        title,
        x: time_axis("Time for each board", unit),
        y: match comparison.counts_moves() {
            true => axis("Path length (moves)", Scale::Linear),
            false => axis(&format!("Path cost ({})", comparison.cost), Scale::Linear),
        },
        traces,
        has_diagonal: false,
        notes: search_notes(comparison, "Means, with caps at the quartiles"),
    };
    chart.draw()
}

fn axis(name: &str, scale: Scale) -> Axis {
    let name = name.to_owned();
    Axis { name, scale }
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

fn quantiles<const N: usize>(values: &Histogram, shares: [f64; N]) -> Option<[f64; N]> {
    values.quantile(0.0)?;
    Some(shares.map(|share| values.quantile(share).unwrap_or_default()))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let parts: Vec<String> = parts.map(|part| excerpt(&part, LONGEST_NAME)).collect();
    parts.join(", ")
}

/// A trace for each series that has `data`, which is given the series' place.
fn traces<T>(comparison: &Comparison, data: impl Fn(usize) -> Option<T>) -> Vec<Trace<T>> {
    let trace = |place: usize| {
        let method = &comparison.series[place].method;
        Some(Trace {
            name: joined(label_parts(method, comparison).into_iter()),
            style: place,
            data: data(place)?,
        })
    };
    (0..comparison.series.len()).filter_map(trace).collect()
}

/// A point stands at the mean distance of its boards, since a depth holds all fractions above it.
fn by_depth(
    comparison: &Comparison,
    place: usize,
    point: impl Fn(f64, &Sums) -> Option<Point>,
) -> Vec<Point> {
    let point = |(_, sums): (_, &[Sums])| point(sums[place].distance.get()?, &sums[place]);
    comparison.depths().filter_map(point).collect()
}

/// What a plot of the searches shows, and of which boards.
fn search_notes(comparison: &Comparison, what: &str) -> Vec<String> {
    let boards = counted(comparison.coverage.solved, "board");
    let notes = [
        Some(format!("{what}, over {boards}.")),
        settings_note(comparison),
        search_caveat(comparison.coverage),
    ];
    notes.into_iter().flatten().collect()
}
