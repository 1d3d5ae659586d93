//! The running sums of one method on some boards.
//!
//! They are whole numbers, so the figures are the same in whatever order the boards come.

use super::{
    histogram::Histogram,
    trial::{FoundPath, Trial, Trials},
};
use crate::board::Cost;

/// Fractions are summed in these units.
const UNIT: f64 = (1 << 24) as f64;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: i128,
    count: u64,
}

#[derive(Clone, Default)]
pub struct Sums {
    pub boards: u64,
    pub solved: u64,
    pub total_time_ns: u64,
    /// Over the boards whose true distance is known.
    pub distance: Mean,
    /// Over the boards that every method solved.
    pub search: SearchSums,
    /// Over the other boards that this one solved.
    rest: SearchSums,
    pub accuracy: AccuracySums,
}

#[derive(Clone, Default)]
pub struct SearchSums {
    pub length: Mean,
    pub cost: Mean,
    /// The cost over the true distance.
    pub stretch: Mean,
    pub expanded: Mean,
    pub generated: Mean,
    pub time_ns: Mean,
    pub branching: Mean,
    pub spread: Histogram,
    pub most_expanded: Option<u64>,
}

/// Over the boards that every heuristic and column has an estimate for. All but `estimate` need
/// the true distance too.
#[derive(Clone, Default)]
pub struct AccuracySums {
    pub estimate: Mean,
    /// The estimate over the true distance.
    pub share: Mean,
    /// The estimate less the true distance: as it is, without its sign, and squared.
    pub bias: Mean,
    pub error: Mean,
    pub squared_error: Mean,
    pub overestimates: u64,
    /// The largest error, with its sign, and the earliest row that has it.
    pub worst: Option<(f64, u64)>,
}

impl Mean {
    /// Of one value, or of none.
    pub(super) fn of(value: Option<f64>) -> Self {
        let mut mean = Self::default();
        mean.extend(value);
        mean
    }

    /// Adds the value, if there is one.
    #[inline]
    pub(super) fn extend(&mut self, value: Option<f64>) {
        value.into_iter().for_each(|value| self.add(value));
    }

    #[inline]
    fn add(&mut self, value: f64) {
        let units = value * UNIT;
        // The wide conversion is a slow call, and only the square of a wild estimate needs it.
        let sum = match units.abs() < i64::MAX as f64 {
            true => i128::from(units as i64),
            false => units as i128,
        };
        self.merge(Self { sum, count: 1 });
    }

    #[inline]
    fn add_whole(&mut self, value: u64) {
        let sum = i128::from(value) * UNIT as i128;
        self.merge(Self { sum, count: 1 });
    }

    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        self.sum = self.sum.saturating_add(other.sum);
        self.count += other.count;
    }

    pub fn total(self) -> f64 {
        self.sum as f64 / UNIT
    }

    pub fn count(self) -> u64 {
        self.count
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.total() / self.count as f64)
    }
}

impl Sums {
    /// Adds one of a board's trials.
    pub(super) fn add(
        &mut self,
        trial: &Trial,
        board: &Trials,
        is_solved_by_all: bool,
        cost: Cost,
    ) {
        self.boards += 1;
        self.solved += u64::from(trial.path.is_some());
        self.total_time_ns = self.total_time_ns.saturating_add(trial.time_ns);
        self.distance.extend(board.distance);
        match &trial.path {
            Some(path) if is_solved_by_all => self.search.add(path, trial.time_ns, board.distance),
            Some(path) => self.rest.add(path, trial.time_ns, board.distance),
            None => {}
        }
        if let Some(estimate) = trial.estimate {
            self.accuracy.add(estimate, board.distance, cost, board.row);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.boards += other.boards;
        self.solved += other.solved;
        self.total_time_ns = self.total_time_ns.saturating_add(other.total_time_ns);
        self.distance.merge(other.distance);
        self.search.merge(&other.search);
        self.rest.merge(&other.rest);
        self.accuracy.merge(&other.accuracy);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.search.spread.bytes() + self.rest.spread.bytes()
    }

    /// The same, with figures of search that cover all of its boards or none.
    pub(super) fn as_a_group(&self) -> Self {
        let mut group = self.clone();
        let rest = std::mem::take(&mut group.rest);
        match self.solved == self.boards {
            true => group.search.merge(&rest),
            false => group.search = SearchSums::default(),
        }
        group
    }
}

impl SearchSums {
    fn add(&mut self, path: &FoundPath, time_ns: u64, distance: Option<f64>) {
        self.length.add_whole(path.length);
        self.cost.add(path.cost);
        self.expanded.add_whole(path.expanded);
        self.generated.add_whole(path.generated);
        self.time_ns.add_whole(time_ns);
        self.spread.add(path.expanded, 1);
        self.most_expanded = self.most_expanded.max(Some(path.expanded));
        let distance = distance.filter(|&distance| distance > 0.0);
        self.stretch.extend(distance.map(|it| path.cost / it));
        self.branching.extend(path.branching);
    }

    fn merge(&mut self, other: &Self) {
        self.length.merge(other.length);
        self.cost.merge(other.cost);
        self.stretch.merge(other.stretch);
        self.expanded.merge(other.expanded);
        self.generated.merge(other.generated);
        self.time_ns.merge(other.time_ns);
        self.branching.merge(other.branching);
        self.spread.merge(&other.spread);
        self.most_expanded = self.most_expanded.max(other.most_expanded);
    }
}

impl AccuracySums {
    fn add(&mut self, estimate: f64, distance: Option<f64>, cost: Cost, row: u64) {
        self.estimate.add(estimate);
        let Some(distance) = distance else {
            return;
        };
        if distance > 0.0 {
            self.share.add(estimate / distance);
        }
        let error = estimate - distance;
        self.bias.add(error);
        self.error.add(error.abs());
        self.squared_error.add(error * error);
        self.overestimates += u64::from(cost.exceeds(estimate, distance));
        self.note_worst((error, row));
    }

    pub fn rms_error(&self) -> Option<f64> {
        self.squared_error.get().map(f64::sqrt)
    }

    /// The standard deviation of the error. At one depth, that is the estimate's too.
    pub fn deviation(&self) -> Option<f64> {
        let variance = self.squared_error.get()? - self.bias.get()?.powi(2);
        Some(variance.max(0.0).sqrt())
    }

    fn note_worst(&mut self, (error, row): (f64, u64)) {
        let is_worse = |(worst, its_row): (f64, u64)| (error.abs(), its_row) > (worst.abs(), row);
        if self.worst.is_none_or(is_worse) {
            self.worst = Some((error, row));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.estimate.merge(other.estimate);
        self.share.merge(other.share);
        self.bias.merge(other.bias);
        self.error.merge(other.error);
        self.squared_error.merge(other.squared_error);
        self.overestimates += other.overestimates;
        if let Some(worst) = other.worst {
            self.note_worst(worst);
        }
    }
}
