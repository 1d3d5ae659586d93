//! The figures of a group of graded answers.

use super::{Grade, Quantity, Verdict, sums::Mean};

#[derive(Clone, Copy, Default)]
pub struct GroupGrades {
    answers: u64,
    solved: u64,
    unread: u64,
    optimal: Mean,
    excess: Mean,
    progress: Mean,
}

/// A column of the leaderboard, and its name.
type Figure = (&'static str, fn(&GroupGrades) -> Option<Quantity>);

impl GroupGrades {
    pub const FIGURES: [Figure; 8] = [
        ("answers", |it| Some(Quantity::Count(it.answers))),
        ("solved_share", |it| Some(it.share(it.solved))),
        ("solved_low", |it| Some(it.wilson(-1.0))),
        ("solved_high", |it| Some(it.wilson(1.0))),
        ("optimal_share", |it| {
            it.optimal
                .get()
                .filter(|_| it.optimal.count() == it.answers)
                .map(Quantity::Share)
        }),
        ("unread_share", |it| Some(it.share(it.unread))),
        ("mean_excess", |it| it.excess.get().map(Quantity::Real)),
        ("mean_progress", |it| it.progress.get().map(Quantity::Share)),
    ];

    pub fn of(grade: &Grade) -> Self {
        Self {
            answers: 1,
            solved: grade.verdict.passes().into(),
            unread: matches!(grade.verdict, Verdict::Invalid | Verdict::Unclear).into(),
            optimal: Mean::of(grade.is_best().map(f64::from)),
            excess: Mean::of(grade.excess()),
            progress: Mean::of(grade.progress()),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.answers += other.answers;
        self.solved += other.solved;
        self.unread += other.unread;
        self.optimal.merge(other.optimal);
        self.excess.merge(other.excess);
        self.progress.merge(other.progress);
    }

    /// The answers that `mean_progress` leaves out, since a distance is not known.
    pub fn without_progress(&self) -> u64 {
        self.answers - self.progress.count()
    }

    /// The lower or the upper end of Wilson's 95% interval for the solved share.
    fn wilson(&self, side: f64) -> Quantity {
        const Z: f64 = 1.959_963_984_540_054;
        let (all, solved) = (self.answers as f64, self.solved as f64);
        let spread = Z * (solved * (all - solved) / all + Z * Z / 4.0).sqrt();
        Quantity::Share(((solved + Z * Z / 2.0 + side * spread) / (all + Z * Z)).clamp(0.0, 1.0))
    }

    fn share(&self, count: u64) -> Quantity {
        Quantity::Share(count as f64 / self.answers as f64)
    }
}
