//! The columns of a comparison's table, whatever they are then written as.

use super::{Comparison, Method, Sums};
use crate::board::Cost;

/// One method on the boards that a line of the table covers.
#[derive(Clone, Copy)]
pub struct Cohort<'a> {
    pub method: &'a Method,
    pub sums: &'a Sums,
}

#[derive(Clone, PartialEq)]
pub enum Quantity {
    Name(String),
    /// A number that is a name too, and so is never rounded.
    Setting(f64),
    Count(u64),
    Real(f64),
    Share(f64),
    Nanoseconds(f64),
    /// In place of a figure that a limit has cost.
    Dash,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Says which method a line is of.
    Label,
    /// Is the same for every method that has it.
    Shared,
    Figure,
}

/// When a program gets a statistic without asking for it.
#[derive(Clone, Copy)]
enum Given {
    Always,
    InASweep,
    WithoutSearch,
    UnderACost,
    IfAny(fn(&Method) -> bool),
    OnRequest,
}

/// When it is worth a person's attention, provided that some line has a value for it.
#[derive(Clone, Copy)]
enum Shown {
    /// Whenever a program gets it.
    AsGiven,
    If(fn(&Cohort<'_>) -> bool),
    Never,
}

pub struct Statistic {
    /// For programs.
    pub name: &'static str,
    /// For people. A narrow table breaks it at its space.
    pub title: &'static str,
    pub role: Role,
    given: Given,
    shown: Shown,
    pub of: fn(&Cohort<'_>) -> Option<Quantity>,
}

use Quantity::{Count, Name, Nanoseconds, Real, Setting, Share};

const fn figure(
    name: &'static str,
    title: &'static str,
    of: fn(&Cohort<'_>) -> Option<Quantity>,
) -> Statistic {
    Statistic {
        name,
        title,
        role: Role::Figure,
        given: Given::Always,
        shown: Shown::AsGiven,
        of,
    }
}

/// Errors are shown only beside a heuristic that guides no search, or a column of estimates.
const WITH_ESTIMATES: Shown = Shown::If(|it| !it.method.is_search());

/// Within each role, this is the order of the columns.
#[rustfmt::skip]
pub const STATISTICS: &[Statistic] = &[
    figure("name", "method", |it| Some(Name(it.method.family().join(", "))))
        .role(Role::Label).given(Given::IfAny(|it| it.name.is_some())),
    figure("algorithm", "algorithm", |it| it.method.algorithm.clone().map(Name)).role(Role::Label),
    figure("heuristic", "heuristic", |it| it.method.guide().map(Name)).role(Role::Label),
    figure("boards", "boards", |it| Some(Count(it.sums.boards))).role(Role::Shared),
    figure("solved", "solved", |it| it.of_a_search(Count(it.sums.solved))).shown(Shown::Never),
    figure("limits", "limits", |it| it.of_a_search(Count(it.sums.boards - it.sums.solved)))
        .shown(Shown::If(|it| it.method.is_search() && it.sums.solved < it.sums.boards)),
    figure("mean_length", "mean length", |it| it.sums.search.length.get().map(Real)),
    figure("length_ratio", "of shortest", |it| it.stretch().filter(|_| it.method.counts_moves()))
        .shown(Shown::If(|it| it.is_stretched())),
    figure("mean_cost", "mean cost", |it| it.sums.search.cost.get().map(Real))
        .given(Given::UnderACost),
    figure("cost_ratio", "of cheapest", |it| it.stretch())
        .given(Given::UnderACost)
        .shown(Shown::If(|it| it.is_stretched() && !it.method.counts_moves())),
    figure("mean_initial_h", "mean h", |it| it.sums.accuracy.estimate.get().map(Real)),
    figure("h_share", "h/true", |it| it.sums.accuracy.share.get().map(Share)),
    figure("mean_error", "mean error", |it| it.sums.accuracy.error.get().map(Real))
        .shown(WITH_ESTIMATES),
    figure("overestimates", "too high", |it| {
        it.sums.accuracy.worst.map(|_| Count(it.sums.accuracy.overestimates))
    })
    .shown(WITH_ESTIMATES),
    figure("worst_error", "worst error", |it| it.sums.accuracy.worst.map(|(error, _)| Real(error)))
        .shown(WITH_ESTIMATES),
    figure("worst_row", "worst row", |it| it.sums.accuracy.worst.map(|(_, row)| Count(row)))
        .shown(WITH_ESTIMATES),
    figure("mean_expanded", "mean expanded", |it| it.sums.search.expanded.get().map(Real)),
    figure("median_expanded", "median expanded", |it| it.sums.search.spread.quantile(0.5).map(Real)),
    figure("max_expanded", "max expanded", |it| it.sums.search.most_expanded.map(Count)),
    figure("mean_generated", "mean generated", |it| it.sums.search.generated.get().map(Real)),
    figure("branching_factor", "mean b*", |it| {
        let has_a_tree = it.sums.search.generated.get()? > 0.0;
        it.sums.search.branching.get().filter(|_| has_a_tree).map(Real)
    }),
    figure("mean_time_ns", "mean time", |it| it.sums.search.time_ns.get().map(Nanoseconds)),
    figure("total_time_ns", "total time", |it| {
        it.of_a_search(Nanoseconds(it.sums.total_time_ns as f64))
    })
    .shown(Shown::Never),

    figure("weight", "weight", |it| it.method.weight.map(Setting))
        .role(Role::Label).given(Given::InASweep),
    figure("beam_width", "beam width", |it| it.method.beam_width.map(|width| Count(width as u64)))
        .role(Role::Label).given(Given::InASweep),
    figure("tie_break", "tie break", |it| it.method.tie_break.clone().map(Name))
        .role(Role::Label).given(Given::IfAny(|it| it.tie_break.is_some())),
    figure("reopen", "reopen", |it| it.method.no_reopen.then(|| Name("no".into())))
        .role(Role::Label).given(Given::IfAny(|it| it.no_reopen)),
    figure("cost", "cost", |it| Some(Name(it.cost_followed().to_string())))
        .role(Role::Label).given(Given::UnderACost),
    figure("mean_bias", "mean bias", |it| it.sums.accuracy.bias.get().map(Real))
        .given(Given::WithoutSearch),
    figure("rms_error", "rms error", |it| it.sums.accuracy.rms_error().map(Real))
        .given(Given::WithoutSearch),
    figure("compared", "boards compared", |it| it.compared().map(Count))
        .role(Role::Shared).given(Given::OnRequest)
        .shown(Shown::If(|it| it.compared().is_some_and(|boards| boards < it.sums.boards))),
    figure("scored", "boards scored", |it| it.scored().map(Count))
        .role(Role::Shared).given(Given::OnRequest)
        .shown(Shown::If(|it| it.scored().is_some_and(|boards| boards < it.sums.boards))),
    figure("method", "method", |it| Some(Name(it.method.to_string())))
        .role(Role::Label).given(Given::OnRequest),
];

impl Cohort<'_> {
    fn of_a_search(&self, quantity: Quantity) -> Option<Quantity> {
        self.method.is_search().then_some(quantity)
    }

    /// Whether a limit has left it with no figures of search.
    pub fn is_cut_short(&self) -> bool {
        self.method.is_search() && self.sums.solved < self.sums.boards && self.compared().is_none()
    }

    fn cost_followed(&self) -> Cost {
        if self.method.ignores_its_cost() {
            Cost::Unit
        } else {
            self.method.cost
        }
    }

    fn stretch(&self) -> Option<Quantity> {
        self.sums.search.stretch.get().map(Share)
    }

    fn is_stretched(&self) -> bool {
        self.stretch().is_some_and(|ratio| ratio != Share(1.0))
    }

    /// The boards that its figures of search cover.
    fn compared(&self) -> Option<u64> {
        Some(self.sums.search.length.count()).filter(|&boards| boards > 0)
    }

    /// The boards that its errors cover.
    fn scored(&self) -> Option<u64> {
        let boards = self.sums.accuracy.error.count();
        self.method.is_scored().then_some(boards)
    }
}

impl Statistic {
    const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    const fn given(self, given: Given) -> Self {
        Self { given, ..self }
    }

    const fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    pub fn is_given(&self, comparison: &Comparison) -> bool {
        match self.given {
            Given::Always => true,
            Given::InASweep => {
                comparison.is_sweep
                    || comparison
                        .series
                        .iter()
                        .any(|it| it.method.beam_width.is_some())
            }
            Given::WithoutSearch => !comparison.has_searches(),
            Given::UnderACost => !comparison.counts_moves(),
            Given::IfAny(holds) => comparison.series.iter().any(|it| holds(&it.method)),
            Given::OnRequest => false,
        }
    }

    /// Whether it tells a person anything about these cohorts of the comparison.
    pub fn is_shown(&self, comparison: &Comparison, cohorts: &[Cohort<'_>]) -> bool {
        let is_worth_it = match self.shown {
            Shown::AsGiven => self.is_given(comparison),
            Shown::If(holds) => cohorts.iter().any(holds),
            Shown::Never => false,
        };
        is_worth_it && cohorts.iter().any(|cohort| (self.of)(cohort).is_some())
    }
}
