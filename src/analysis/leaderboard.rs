//! The figures of a group of graded answers.

use super::{Grade, Quantity, Verdict, sums::Mean};

/// Progress is summed in whole parts, so that the order of the sum does not matter.
const PARTS: f64 = (1u64 << 24) as f64;

#[derive(Clone, Copy, Default)]
pub struct Standing {
    answers: u64,
    solved: u64,
    optimal: u64,
    excess: Mean,
    progress: Sum,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    total: u64,
    count: u64,
}

impl Sum {
    fn add(&mut self, other: Self) {
        self.total += other.total;
        self.count += other.count;
    }

    fn of(value: Option<u64>) -> Self {
        Self {
            total: value.unwrap_or(0),
            count: value.is_some().into(),
        }
    }

    fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.total as f64 / self.count as f64)
    }
}

/// A column of the leaderboard.
pub struct Figure {
    pub name: &'static str,
    pub of: fn(&Standing) -> Option<Quantity>,
}

impl Standing {
    pub const FIGURES: [Figure; 5] = [
        Figure {
            name: "answers",
            of: |it| Some(Quantity::Count(it.answers)),
        },
        Figure {
            name: "solved_share",
            of: |it| Some(it.share(it.solved)),
        },
        Figure {
            name: "optimal_share",
            of: |it| Some(it.share(it.optimal)),
        },
        Figure {
            name: "mean_excess",
            of: |it| it.excess.get().map(Quantity::Real),
        },
        Figure {
            name: "mean_progress",
            of: |it| {
                it.progress
                    .mean()
                    .map(|parts| Quantity::Share(parts / PARTS))
            },
        },
    ];

    pub fn of(grade: &Grade) -> Self {
        let mut excess = Mean::default();
        if let Some(amount) = grade.excess() {
            excess.add(amount);
        }
        Self {
            answers: 1,
            solved: grade.verdict.passes().into(),
            optimal: (grade.verdict == Verdict::Optimal).into(),
            excess,
            progress: Sum::of(grade.progress().map(|share| (share * PARTS).round() as u64)),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.answers += other.answers;
        self.solved += other.solved;
        self.optimal += other.optimal;
        self.excess.merge(other.excess);
        self.progress.add(other.progress);
    }

    /// The answers that `mean_progress` leaves out, since a distance is not known.
    pub fn without_progress(&self) -> u64 {
        self.answers - self.progress.count
    }

    fn share(&self, count: u64) -> Quantity {
        Quantity::Share(count as f64 / self.answers as f64)
    }
}
