//! The figures of a group of graded answers.

use super::{Grade, Quantity, Verdict, sums::Mean};

/// A share is the mean of a 0 or a 1 for each answer.
#[derive(Clone, Copy, Default)]
pub struct GroupGrades {
    solved: Mean,
    unread: Mean,
    optimal: Mean,
    excess: Mean,
    progress: Mean,
}

/// A column of the leaderboard, and its name.
type Figure = (&'static str, fn(&GroupGrades) -> Option<Quantity>);

impl GroupGrades {
    pub const FIGURES: [Figure; 8] = [
        ("answers", |it| Some(Quantity::Count(it.solved.count()))),
        ("solved_share", |it| it.share(it.solved)),
        ("solved_low", |it| Some(it.wilson(-1.0))),
        ("solved_high", |it| Some(it.wilson(1.0))),
        ("optimal_share", |it| it.share(it.optimal)),
        ("unread_share", |it| it.share(it.unread)),
        ("mean_excess", |it| it.excess.get().map(Quantity::Real)),
        ("mean_progress", |it| it.progress.get().map(Quantity::Share)),
    ];

    pub fn of(grade: &Grade) -> Self {
        let is_unread = matches!(grade.verdict, Verdict::Invalid | Verdict::Unclear);
        Self {
            solved: Mean::of(Some(grade.verdict.passes().into())),
            unread: Mean::of(Some(is_unread.into())),
            optimal: Mean::of(grade.is_best().map(f64::from)),
            excess: Mean::of(grade.excess()),
            progress: Mean::of(grade.progress()),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.solved.merge(other.solved);
        self.unread.merge(other.unread);
        self.optimal.merge(other.optimal);
        self.excess.merge(other.excess);
        self.progress.merge(other.progress);
    }

    /// The answers that `mean_progress` leaves out, since a distance is not known.
    pub fn without_progress(&self) -> u64 {
        self.solved.count() - self.progress.count()
    }

    /// The lower or the upper end of Wilson's 95% interval for the solved share.
    fn wilson(&self, side: f64) -> Quantity {
        const Z: f64 = 1.959_963_984_540_054;
        let (all, solved) = (self.solved.count() as f64, self.solved.total());
        let spread = Z * (solved * (all - solved) / all + Z * Z / 4.0).sqrt();
        Quantity::Share(((solved + Z * Z / 2.0 + side * spread) / (all + Z * Z)).clamp(0.0, 1.0))
    }

    /// `None` unless it is known of every answer.
    fn share(&self, mean: Mean) -> Option<Quantity> {
        let is_whole = mean.count() == self.solved.count();
        mean.get().filter(|_| is_whole).map(Quantity::Share)
    }
}
