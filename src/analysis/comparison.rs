//! Running statistics of several methods on the same boards.
//!
//! Sums are whole numbers, so the report is the same for any number of threads.

use std::collections::BTreeMap;

use super::histogram::Histogram;
use crate::solver::Outcome;

/// Fractions are summed in these units.
const UNIT: f64 = (1 << 24) as f64;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: i128,
    count: u64,
}

/// One method on some boards.
#[derive(Clone, Default)]
pub struct Stats {
    pub boards: u64,
    pub solved: u64,
    pub total_time_ns: u64,
    // The rest covers only the boards that every method solved.
    pub length: Mean,
    /// The length over the shortest.
    pub stretch: Mean,
    pub expanded: Mean,
    pub generated: Mean,
    pub time_ns: Mean,
    pub branching: Mean,
    pub spread: Histogram,
    pub most_expanded: Option<u64>,
    pub estimate: Mean,
    /// The estimate over the true distance.
    pub estimate_share: Mean,
    pub error: Mean,
    pub overestimates: u64,
    /// The estimate's largest error, with its sign, and the earliest row that has it.
    pub worst: Option<(f64, u64)>,
}

/// One line of the report: a method, or a column of estimates, which has no algorithm.
#[derive(Clone)]
pub struct Series {
    pub algorithm: String,
    pub heuristic: String,
    /// By the shortest length, where that is known.
    pub by_depth: BTreeMap<Option<u32>, Stats>,
    /// The time of each board that it solved.
    pub times: Histogram,
}

#[derive(Clone, Default)]
pub struct Comparison {
    pub series: Vec<Series>,
    /// The solvable boards, those that every method solved, and those whose shortest length is known.
    pub boards: u64,
    pub common: u64,
    pub measured: u64,
    pub unsolvable: u64,
    pub invalid: u64,
}

impl Mean {
    #[inline]
    fn add(&mut self, value: f64) {
        self.merge(Self {
            sum: ((value * UNIT) as i64).into(),
            count: 1,
        });
    }

    #[inline]
    fn add_whole(&mut self, value: u64) {
        self.merge(Self {
            sum: i128::from(value) * UNIT as i128,
            count: 1,
        });
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / UNIT / self.count as f64)
    }
}

/// The b with b + b^2 + ... + b^depth = `generated` (Russell and Norvig), by Newton's method from above.
fn effective_branching_factor(generated: f64, depth: usize) -> f64 {
    let mut factor = generated.max(1.0).powf(1.0 / depth as f64);
    for _ in 0..100 {
        let power = factor.powi(depth as i32);
        let sum = factor * (power - 1.0) / (factor - 1.0);
        let slope = ((depth + 1) as f64 * power - 1.0 - sum) / (factor - 1.0);
        // Logarithms make the curve nearly straight.
        let step = (sum / generated).ln() * sum / slope;
        if factor - step <= 1.0 || step.is_nan() {
            return 1.0;
        }
        factor -= step;
        if step.abs() < 1e-4 {
            break;
        }
    }
    factor
}

impl Stats {
    fn add_estimate(&mut self, estimate: f64, depth: Option<u32>, row: u64) {
        self.estimate.add(estimate);
        let Some(depth) = depth.map(f64::from) else {
            return;
        };
        if depth > 0.0 {
            self.estimate_share.add(estimate / depth);
        }
        self.error.add((estimate - depth).abs());
        self.overestimates += u64::from(estimate > depth);
        self.note_worst((estimate - depth, row));
    }

    fn note_worst(&mut self, (error, row): (f64, u64)) {
        if self
            .worst
            .is_none_or(|(worst, its_row)| (error.abs(), its_row) > (worst.abs(), row))
        {
            self.worst = Some((error, row));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.boards += other.boards;
        self.solved += other.solved;
        self.total_time_ns += other.total_time_ns;
        self.length.merge(other.length);
        self.stretch.merge(other.stretch);
        self.expanded.merge(other.expanded);
        self.generated.merge(other.generated);
        self.time_ns.merge(other.time_ns);
        self.branching.merge(other.branching);
        self.spread.merge(&other.spread);
        self.most_expanded = self.most_expanded.max(other.most_expanded);
        self.estimate.merge(other.estimate);
        self.estimate_share.merge(other.estimate_share);
        self.error.merge(other.error);
        self.overestimates += other.overestimates;
        other
            .worst
            .into_iter()
            .for_each(|worst| self.note_worst(worst));
    }
}

impl Series {
    pub fn new(algorithm: String, heuristic: String) -> Self {
        Self {
            algorithm,
            heuristic,
            by_depth: BTreeMap::new(),
            times: Histogram::coarse(),
        }
    }

    /// `is_common` says whether every method solved this board. No mean takes in any other, since
    /// that would flatter a method that gave up on the hard ones.
    fn add(&mut self, outcome: &Outcome, depth: Option<u32>, is_common: bool, row: u64) {
        let stats = self.by_depth.entry(depth).or_default();
        let time_ns = outcome.elapsed().as_nanos() as u64;
        stats.boards += 1;
        stats.total_time_ns += time_ns;
        let Some(length) = outcome.moves().map(<[_]>::len) else {
            return;
        };
        stats.solved += 1;
        self.times.add(time_ns, 1);
        if !is_common {
            return;
        }
        stats.length.add_whole(length as u64);
        stats.expanded.add_whole(outcome.nodes_expanded());
        stats.generated.add_whole(outcome.nodes_generated());
        stats.time_ns.add_whole(time_ns);
        stats.spread.add(outcome.nodes_expanded(), 1);
        stats.most_expanded = stats.most_expanded.max(Some(outcome.nodes_expanded()));
        if let Some(depth @ 1..) = depth {
            stats.stretch.add(length as f64 / f64::from(depth));
        }
        if length > 0 && outcome.nodes_generated() > 0 {
            stats.branching.add(effective_branching_factor(
                outcome.nodes_generated() as f64,
                length,
            ));
        }
        if let Some(estimate) = outcome.initial_h() {
            stats.add_estimate(estimate.into(), depth, row);
        }
    }

    pub fn add_estimate(&mut self, estimate: f64, depth: Option<u32>, row: u64) {
        let stats = self.by_depth.entry(depth).or_default();
        stats.boards += 1;
        stats.add_estimate(estimate, depth, row);
    }

    pub fn is_method(&self) -> bool {
        !self.algorithm.is_empty()
    }

    pub fn label(&self) -> String {
        let parts = [&*self.algorithm, &*self.heuristic]
            .into_iter()
            .filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(", ")
    }

    pub fn overall(&self) -> Stats {
        let mut overall = Stats::default();
        self.by_depth
            .values()
            .for_each(|stats| overall.merge(stats));
        overall
    }
}

impl Comparison {
    /// Takes in each method's outcome for a solvable board, and returns whether all solved it.
    pub fn add_board<'a>(
        &mut self,
        outcomes: impl Iterator<Item = &'a Outcome> + Clone,
        depth: Option<u32>,
        row: u64,
    ) -> bool {
        let is_common = outcomes.clone().all(|outcome| outcome.moves().is_some());
        self.boards += 1;
        self.common += u64::from(is_common);
        self.measured += u64::from(depth.is_some());
        for (series, outcome) in self.series.iter_mut().zip(outcomes) {
            series.add(outcome, depth, is_common, row);
        }
        is_common
    }

    pub fn merge(&mut self, other: &Self) {
        for (series, other) in self.series.iter_mut().zip(&other.series) {
            other
                .by_depth
                .iter()
                .for_each(|(depth, stats)| series.by_depth.entry(*depth).or_default().merge(stats));
            series.times.merge(&other.times);
        }
        self.boards += other.boards;
        self.common += other.common;
        self.measured += other.measured;
        self.unsolvable += other.unsolvable;
        self.invalid += other.invalid;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_branching_factor_solves_its_equation() {
        // The textbook's example: 52 nodes at depth 5.
        assert!((effective_branching_factor(52.0, 5) - 1.92).abs() < 0.005);
        for (generated, depth) in [
            (3.0, 1),
            (20.0, 20),
            (21.0, 20),
            (45.0, 20),
            (1e11, 66),
            (1e7, 300_000),
        ] {
            let factor = effective_branching_factor(generated, depth);
            let sum = |factor: f64| {
                (1..=depth)
                    .map(|power| factor.powi(power as i32))
                    .sum::<f64>()
            };
            assert!(
                sum(factor - 1e-3) < generated && generated < sum(factor + 1e-3),
                "{generated} at {depth}: {factor}"
            );
        }
    }
}
