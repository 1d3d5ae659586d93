//! The figures of a group of graded answers.

use super::{Grade, Quantity, Verdict, sums::Mean};

#[derive(Clone, Copy, Default)]
pub struct GroupGrades {
    answers: u64,
    solved: u64,
    optimal: u64,
    excess: Mean,
    progress: Mean,
}

/// A column of the leaderboard, and its name.
type Figure = (&'static str, fn(&GroupGrades) -> Option<Quantity>);

impl GroupGrades {
    pub const FIGURES: [Figure; 5] = [
        ("answers", |it| Some(Quantity::Count(it.answers))),
        ("solved_share", |it| Some(it.share(it.solved))),
        ("optimal_share", |it| Some(it.share(it.optimal))),
        ("mean_excess", |it| it.excess.get().map(Quantity::Real)),
        ("mean_progress", |it| it.progress.get().map(Quantity::Share)),
    ];

    pub fn of(grade: &Grade) -> Self {
        Self {
            answers: 1,
            solved: grade.verdict.passes().into(),
            optimal: (grade.verdict == Verdict::Optimal).into(),
            excess: Mean::of(grade.excess()),
            progress: Mean::of(grade.progress()),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.answers += other.answers;
        self.solved += other.solved;
        self.optimal += other.optimal;
        self.excess.merge(other.excess);
        self.progress.merge(other.progress);
    }

    /// The answers that `mean_progress` leaves out, since a distance is not known.
    pub fn without_progress(&self) -> u64 {
        self.answers - self.progress.count()
    }

    fn share(&self, count: u64) -> Quantity {
        Quantity::Share(count as f64 / self.answers as f64)
    }
}
