//! Several methods on the same boards.
//!
//! The figures in one column must cover the same boards, or a method that gives up on the hard
//! ones would be flattered. So a board counts for the figures of search only if every method
//! solved it, and for those of accuracy only if every heuristic and column has an estimate for it.
//! Within a group or a depth, a method has figures of search over all its boards, or has none.

use std::{cmp::Ordering, collections::BTreeMap};

use super::{BoardResults, Method, Sums, Trials, histogram::Histogram};
use crate::board::Cost;

/// One method, with the spreads that are only drawn.
pub struct Series {
    pub method: Method,
    /// Of each board that it solved.
    pub all_times: Histogram,
    /// Of each board that every method solved.
    pub times: Histogram,
    /// The costs of the same boards' paths, in ticks.
    pub ticks: Histogram,
    /// Of each board that has every estimate, in hundredths.
    estimates: Histogram,
}

/// What the boards are split by, so that each part gets lines of its own.
#[derive(Clone, Default)]
pub struct Grouping {
    /// Of the input.
    pub columns: Vec<String>,
    pub by_depth: bool,
}

/// One part of the boards.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub values: Vec<String>,
    /// The true distance, rounded down so that boards share a depth under any cost.
    pub depth: Option<u32>,
}

/// How many records each kind of figure covers.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// The solvable boards.
    pub boards: u64,
    /// Those that every method solved.
    pub solved: u64,
    /// Those that every heuristic and column has an estimate for.
    pub estimated: u64,
    /// Those whose true distance is known.
    pub measured: u64,
    pub unsolvable: u64,
    pub invalid: u64,
}

/// Each `Vec<Sums>` has an entry for each series.
#[derive(Default)]
pub struct Comparison {
    pub series: Vec<Series>,
    pub grouping: Grouping,
    /// That of every series.
    pub cost: Cost,
    /// Whether weights or beam widths were given, so that all lines say theirs.
    pub is_sweep: bool,
    pub coverage: Coverage,
    /// By the true distance alone, whatever the grouping.
    by_depth: BTreeMap<Group, Vec<Sums>>,
    /// Empty unless the grouping has columns.
    by_group: BTreeMap<Group, Vec<Sums>>,
}

/// The boards of one group, with the sums of each series.
type Part = (Group, Vec<Sums>);

impl Series {
    pub fn new(method: Method) -> Self {
        Self {
            method,
            all_times: Histogram::coarse(),
            times: Histogram::coarse(),
            ticks: Histogram::default(),
            estimates: Histogram::default(),
        }
    }

    /// Each value of its heuristic, in rising order, with how many boards have no greater one.
    pub fn estimates(&self) -> Vec<(f64, u64)> {
        let whole = |(hundredths, boards)| (hundredths as f64 / 100.0, boards);
        self.estimates.cumulative().into_iter().map(whole).collect()
    }

    /// For a method that saved rows reveal only bit by bit.
    pub fn rename(&mut self, method: Method) {
        let guides = self.method.guides;
        self.method = Method { guides, ..method };
    }
}

impl Comparison {
    pub fn new(methods: Vec<Method>, grouping: Grouping, cost: Cost, is_sweep: bool) -> Self {
        Self {
            series: methods.into_iter().map(Series::new).collect(),
            grouping,
            cost,
            is_sweep,
            ..Self::default()
        }
    }

    pub fn add(&mut self, board_results: BoardResults) {
        match board_results {
            BoardResults::Invalid => self.coverage.invalid += 1,
            BoardResults::Unsolvable => self.coverage.unsolvable += 1,
            BoardResults::Solvable(trials) => self.add_trials(trials),
        }
    }

    fn add_trials(&mut self, mut trials: Trials) {
        let each = || self.methods().zip(&trials.each);
        let is_solved = each().all(|(it, trial)| !it.is_search() || trial.path.is_some());
        let is_estimated = each().all(|(it, trial)| !it.is_scored() || trial.estimate.is_some());
        self.coverage.boards += 1;
        self.coverage.solved += u64::from(is_solved);
        self.coverage.estimated += u64::from(is_estimated);
        self.coverage.measured += u64::from(trials.distance.is_some());

        for (series, trial) in self.series.iter_mut().zip(&mut trials.each) {
            if let Some(guide) = trial.guide {
                series.method.guides[usize::from(guide)] = true;
            }
            trial.estimate = trial.estimate.filter(|_| is_estimated);
            if let Some(estimate) = trial.estimate {
                series.estimates.add((100.0 * estimate + 0.5) as u64, 1);
            }
            let Some(path) = &trial.path else { continue };
            series.all_times.add(trial.time_ns, 1);
            if is_solved {
                series.times.add(trial.time_ns, 1);
                let ticks = path.cost * f64::from(self.cost.ticks());
                series.ticks.add(ticks as u64, 1);
            }
        }
        let depth = trials.distance.map(|distance| distance as u32);
        let values = std::mem::take(&mut trials.group);
        let add_to = |parts: &mut BTreeMap<Group, Vec<Sums>>, values, depth| {
            let all_sums = parts.entry(Group { values, depth }).or_default();
            all_sums.resize_with(trials.each.len(), Sums::default);
            for (sums, trial) in all_sums.iter_mut().zip(&trials.each) {
                sums.add(trial, &trials, is_solved, self.cost);
            }
        };
        add_to(&mut self.by_depth, Vec::new(), depth);
        if !self.grouping.columns.is_empty() {
            let depth = depth.filter(|_| self.grouping.by_depth);
            add_to(&mut self.by_group, values, depth);
        }
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.series.iter().map(|series| &series.method)
    }

    /// Whether the boards are split into parts that have lines of their own.
    pub fn is_grouped(&self) -> bool {
        self.grouping.by_depth || !self.grouping.columns.is_empty()
    }

    /// Whether every move costs 1.
    pub fn counts_moves(&self) -> bool {
        self.cost == Cost::Unit
    }

    pub fn has_searches(&self) -> bool {
        self.methods().any(Method::is_search)
    }

    /// Whether a record is invalid, or a method or a column has no answer for a board.
    pub fn has_trouble(&self) -> bool {
        let coverage = self.coverage;
        coverage.invalid > 0 || coverage.solved.min(coverage.estimated) < coverage.boards
    }

    pub fn records(&self) -> u64 {
        self.coverage.boards + self.coverage.unsolvable + self.coverage.invalid
    }

    /// Each series' sums over all boards.
    pub fn overall(&self) -> Vec<Sums> {
        let mut overall = vec![Sums::default(); self.series.len()];
        for at_one_depth in self.by_depth.values() {
            for (sums, more) in overall.iter_mut().zip(at_one_depth) {
                sums.merge(more);
            }
        }
        overall
    }

    /// By the true distance, which is `None` where it is unknown.
    pub fn depths(&self) -> Vec<Part> {
        listed(&self.by_depth)
    }

    /// By the grouping's columns.
    pub fn groups(&self) -> Vec<Part> {
        listed(&self.by_group)
    }

    pub fn group_count(&self) -> usize {
        self.by_group.len()
    }

    pub fn bytes(&self) -> u64 {
        let sums = self.by_depth.values().chain(self.by_group.values());
        let values = self.by_group.keys().flat_map(|group| &group.values);
        let bytes = sums.flatten().map(Sums::bytes);
        bytes.chain(values.map(String::len)).sum::<usize>() as u64
    }
}

/// In the order in which a person would list them.
fn listed(parts: &BTreeMap<Group, Vec<Sums>>) -> Vec<Part> {
    let part = |(group, sums): (&Group, &Vec<Sums>)| {
        (group.clone(), sums.iter().map(Sums::as_a_group).collect())
    };
    let mut parts: Vec<Part> = parts.iter().map(part).collect();
    // The sort is stable, so depths stay in order.
    parts.sort_by(|(a, _), (b, _)| {
        let [a, b] = [a, b].map(|group| group.values.iter().map(|it| Some(&**it)));
        listing_order(a, b)
    });
    parts
}

/// Orders groups by their values: numbers by their size, then text, then what is missing.
pub fn listing_order<'a, I: Iterator<Item = Option<&'a str>>>(first: I, second: I) -> Ordering {
    let size = |value: Option<&str>| {
        let number = value.and_then(|text| text.parse::<f64>().ok());
        number.filter(|it| it.is_finite()).unwrap_or(f64::INFINITY)
    };
    let orders = first.zip(second).map(|(a, b)| {
        let by_text = (a.is_none(), a).cmp(&(b.is_none(), b));
        size(a).total_cmp(&size(b)).then(by_text)
    });
    orders.fold(Ordering::Equal, Ordering::then)
}
