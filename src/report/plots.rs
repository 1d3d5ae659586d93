//! The figures of a comparison.

use clap::ValueEnum;

use super::{
    chart::{Axis, LineChart, Point, Scale, Trace, boxes, nothing_to_draw},
    labels::{
        accuracy_caveat, depth_caveat, label_parts, limit_caveat, search_caveat, settings_note,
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

/// The words round a plot.
struct Caption {
    title: &'static str,
    has_footer: bool,
}

impl Caption {
    fn footer(&self, notes: Vec<String>) -> Vec<String> {
        if self.has_footer { notes } else { Vec::new() }
    }
}

impl std::str::FromStr for PlotKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = [
            "nodes", "spread", "accuracy", "time", "tradeoff", "sweep", "values",
        ];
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
        let title = self.title(comparison);
        draw(comparison, &Caption { title, has_footer })
    }

    /// A picture in any case, and whether it has anything on it.
    pub(crate) fn picture(self, comparison: &Comparison, has_footer: bool) -> (String, bool) {
        match self.draw(comparison, has_footer) {
            Some(plot) => (plot, true),
            None => (nothing_to_draw(self.title(comparison)), false),
        }
    }
}

fn nodes_by_depth(comparison: &Comparison, caption: &Caption) -> Option<String> {
    let point = |depth, sums: &Sums| {
        Some(Point {
            x: depth,
            // A logarithmic axis has no place for the goal itself, or for a lookup.
            y: sums.search.expanded.get().filter(|nodes| *nodes > 0.0)?,
            y_spread: quantiles(&sums.search.spread, [0.1, 0.9]),
            ..Point::default()
        })
    };
    let boards = counted(comparison.coverage.boards, "board");
    let mut notes = vec![format!(
        "Means, shaded from the 10th to the 90th percentile, over {boards}."
    )];
    notes.extend(settings_note(comparison));
    notes.extend(limit_caveat(comparison.coverage));
    notes.extend(depth_caveat(comparison));
    let chart = LineChart {
        title: caption.title,
        x: distance_axis(comparison),
        y: axis("Nodes expanded", Scale::Log),
        traces: traces(comparison, |place| Some(by_depth(comparison, place, point))),
        has_diagonal: false,
        notes: caption.footer(notes),
    };
    chart.draw()
}

fn spread_of_nodes(comparison: &Comparison, caption: &Caption) -> Option<String> {
    let overall = comparison.overall();
    let five_numbers = |place: usize| {
        let numbers = quantiles(&overall[place].search.spread, [0.0, 0.25, 0.5, 0.75, 1.0]);
        numbers.filter(|&[.., greatest]| greatest > 0.0)
    };
    let notes = search_notes(comparison, "Minimum, quartiles and maximum");
    let nodes = axis("Nodes expanded", Scale::Log);
    boxes(
        caption.title,
        &nodes,
        &traces(comparison, five_numbers),
        &caption.footer(notes),
    )
}

fn estimates_by_depth(comparison: &Comparison, caption: &Caption) -> Option<String> {
    let point = |depth, sums: &Sums| {
        let (mean, deviation) = (sums.accuracy.estimate.get()?, sums.accuracy.deviation()?);
        Some(Point {
            x: depth,
            y: mean,
            y_spread: Some([(mean - deviation).max(mean.min(0.0)), mean + deviation]),
            ..Point::default()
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
        title: caption.title,
        x: distance_axis(comparison),
        y: amount_axis("Estimate", comparison),
        traces: heuristic_traces(comparison, |place| by_depth(comparison, place, point)),
        has_diagonal: true,
        notes: caption.footer(notes),
    };
    chart.draw()
}

fn solved_by_time(comparison: &Comparison, caption: &Caption) -> Option<String> {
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
        title: caption.title,
        x: time_axis("Time allowed for each board", unit),
        y: axis("Boards solved", Scale::Whole),
        traces: traces(comparison, steps),
        has_diagonal: false,
        notes: caption.footer(notes),
    };
    chart.draw()
}

fn cost_by_time(comparison: &Comparison, caption: &Caption) -> Option<String> {
    let overall = comparison.overall();
    let unit = TimeUnit::for_all(overall.iter().filter_map(|sums| sums.search.time_ns.get()))?;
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
    let chart = LineChart {
        title: caption.title,
        x: time_axis("Time for each board", unit),
        y: match comparison.counts_moves() {
            true => axis("Path length (moves)", Scale::Linear),
            false => axis(&format!("Path cost ({})", comparison.cost), Scale::Linear),
        },
        traces: family_traces(comparison, point),
        has_diagonal: false,
        notes: caption.footer(search_notes(
            comparison,
            "Means, with caps at the quartiles",
        )),
    };
    chart.draw()
}

fn nodes_by_setting(comparison: &Comparison, caption: &Caption) -> Option<String> {
    let overall = comparison.overall();
    let point = |place: usize| {
        let search = &overall[place].search;
        Some(Point {
            x: setting(&comparison.series[place].method)?,
            y: search.expanded.get().filter(|nodes| *nodes > 0.0)?,
            y_spread: quantiles(&search.spread, [0.1, 0.9]),
            ..Point::default()
        })
    };
    let methods = || comparison.series.iter().map(|it| &it.method);
    let has_weights = methods().any(|it| it.weight.is_some());
    let has_widths = methods().any(|it| it.beam_width.is_some());
    let notes = search_notes(
        comparison,
        "Means, shaded from the 10th to the 90th percentile",
    );
    let chart = LineChart {
        title: caption.title,
        x: match (has_weights, has_widths) {
            (true, true) => axis("Weight, or beam width", Scale::Log),
            (false, _) => axis("Beam width", Scale::Log),
            _ if methods().any(|it| it.weight > Some(10.0)) => axis("Weight", Scale::Log),
            _ => axis("Weight", Scale::Linear),
        },
        y: axis("Nodes expanded", Scale::Log),
        traces: family_traces(comparison, point),
        has_diagonal: false,
        notes: caption.footer(notes),
    };
    chart.draw().filter(|_| comparison.is_sweep)
}

fn boards_by_estimate(comparison: &Comparison, caption: &Caption) -> Option<String> {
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
        let point = |bin: u64| Point {
            x: bin as f64 * width,
            y: 100.0 * (up_to(bin + 1) - up_to(bin)) as f64 / boards as f64,
            ..Point::default()
        };
        let ends = all[place].first().zip(all[place].last());
        ends.into_iter()
            .flat_map(|(low, high)| bin(low)..=bin(high))
            .map(point)
            .collect()
    };
    let mut notes = vec![format!(
        "The start's estimate, to the nearest {}, over {}.",
        (width * 10.0).round() / 10.0,
        counted(boards, "board")
    )];
    notes.extend(accuracy_caveat(comparison.coverage));
    let chart = LineChart {
        title: caption.title,
        x: amount_axis("Estimate", comparison),
        y: axis("Share of boards (%)", Scale::Whole),
        traces: heuristic_traces(comparison, bins),
        has_diagonal: false,
        notes: caption.footer(notes),
    };
    chart.draw()
}

/// What a sweep varies.
fn setting(method: &Method) -> Option<f64> {
    method
        .weight
        .or(method.beam_width.map(|width| width as f64))
}

/// Whether some method runs with several weights or widths.
fn has_a_sweep(comparison: &Comparison) -> bool {
    let point = |place: usize| setting(&comparison.series[place].method);
    family_traces(comparison, point)
        .iter()
        .any(|it| it.data.len() > 1)
}

/// The methods of one sweep share a trace, in the order of their settings.
fn family_traces<T>(
    comparison: &Comparison,
    point: impl Fn(usize) -> Option<T>,
) -> Vec<Trace<Vec<T>>> {
    let method = |place: usize| &comparison.series[place].method;
    let family = |place: usize| joined(method(place).family().into_iter());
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
    let methods = Vec::from_iter(comparison.series.iter().map(|it| &it.method));
    let trace = |(place, method): (usize, &&Method)| {
        let repeats = |other: &&Method| method.is_search() && other.heuristic == method.heuristic;
        let name = method.heuristic.as_ref()?;
        let name = method
            .name
            .as_ref()
            .filter(|_| !method.is_search())
            .unwrap_or(name);
        (!methods[..place].iter().any(repeats)).then(|| Trace {
            name: excerpt(name, LONGEST_NAME),
            style: place,
            data: data(place),
        })
    };
    methods.iter().enumerate().filter_map(trace).collect()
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
    let point = |(_, sums): (_, Vec<Sums>)| point(sums[place].distance.get()?, &sums[place]);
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
