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

pub struct Statistic {
    /// For programs.
    pub name: &'static str,
    /// For people. A narrow table breaks it at its space.
    pub title: &'static str,
    pub role: Role,
    /// Whether a program gets it without asking for it.
    pub is_given: fn(&Comparison) -> bool,
    /// Whether a line makes it worth a person's attention. With `None`, `is_given` decides.
    is_worth_showing: Option<fn(&Cohort<'_>) -> bool>,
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
        is_given: |_| true,
        is_worth_showing: None,
        of,
    }
}

const ON_REQUEST: fn(&Comparison) -> bool = |_| false;
const WITHOUT_SEARCH: fn(&Comparison) -> bool = |it| !it.has_searches();
const UNDER_A_COST: fn(&Comparison) -> bool = |it| !it.counts_moves();
const IN_A_SWEEP: fn(&Comparison) -> bool =
    |it| it.is_sweep || it.methods().any(|method| method.beam_width.is_some());

const NEVER: fn(&Cohort<'_>) -> bool = |_| false;
/// Errors are shown only beside a heuristic that guides no search, or a column of estimates.
const WITH_ESTIMATES: fn(&Cohort<'_>) -> bool = |it| !it.method.is_search();

/// Within each role, this is the order of the columns.
#[rustfmt::skip]
pub const STATISTICS: &[Statistic] = &[
    figure("name", "method", |it| Some(Name(it.method.family().join(", "))))
        .role(Role::Label).given(|all| all.methods().any(|it| it.name.is_some())),
    figure("algorithm", "algorithm", |it| it.method.algorithm.clone().map(Name)).role(Role::Label),
    figure("heuristic", "heuristic", |it| it.method.guide().map(Name)).role(Role::Label),
    figure("boards", "boards", |it| Some(Count(it.sums.boards))).role(Role::Shared),
    figure("solved", "solved", |it| it.of_a_search(Count(it.sums.solved))).shown(NEVER),
    figure("limits", "limits", |it| it.of_a_search(Count(it.sums.boards - it.sums.solved)))
        .shown(|it| it.method.is_search() && it.sums.solved < it.sums.boards),
    figure("mean_length", "mean length", |it| it.sums.search.length.get().map(Real)),
    figure("length_ratio", "of shortest", |it| it.stretch().filter(|_| it.method.counts_moves()))
        .shown(|it| it.is_stretched()),
    figure("mean_cost", "mean cost", |it| it.sums.search.cost.get().map(Real))
        .given(UNDER_A_COST),
    figure("cost_ratio", "of cheapest", |it| it.stretch())
        .given(UNDER_A_COST)
        .shown(|it| it.is_stretched() && !it.method.counts_moves()),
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
    figure("median_expanded", "median expanded", |it| it.sums.search.spread.median().map(Real)),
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
    .shown(NEVER),

    figure("weight", "weight", |it| it.method.weight.map(Setting))
        .role(Role::Label).given(IN_A_SWEEP),
    figure("beam_width", "beam width", |it| it.method.beam_width.map(|width| Count(width as u64)))
        .role(Role::Label).given(IN_A_SWEEP),
    figure("tie_break", "tie break", |it| it.method.tie_break.clone().map(Name))
        .role(Role::Label).given(|all| all.methods().any(|it| it.tie_break.is_some())),
    figure("reopen", "reopen", |it| it.method.no_reopen.then(|| Name("no".into())))
        .role(Role::Label).given(|all| all.methods().any(|it| it.no_reopen)),
    figure("cost", "cost", |it| Some(Name(it.cost_followed().to_string())))
        .role(Role::Label).given(UNDER_A_COST),
    figure("mean_bias", "mean bias", |it| it.sums.accuracy.bias.get().map(Real))
        .given(WITHOUT_SEARCH),
    figure("rms_error", "rms error", |it| it.sums.accuracy.rms_error().map(Real))
        .given(WITHOUT_SEARCH),
    figure("compared", "boards compared", |it| it.compared().map(Count))
        .role(Role::Shared).given(ON_REQUEST)
        .shown(|it| it.compared().is_some_and(|boards| boards < it.sums.boards)),
    figure("scored", "boards scored", |it| it.scored().map(Count))
        .role(Role::Shared).given(ON_REQUEST)
        .shown(|it| it.scored().is_some_and(|boards| boards < it.sums.boards)),
    figure("method", "method", |it| Some(Name(it.method.to_string())))
        .role(Role::Label).given(ON_REQUEST),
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

    const fn given(self, is_given: fn(&Comparison) -> bool) -> Self {
        Self { is_given, ..self }
    }

    const fn shown(mut self, is_worth_showing: fn(&Cohort<'_>) -> bool) -> Self {
        self.is_worth_showing = Some(is_worth_showing);
        self
    }

    /// Whether it tells a person anything about these cohorts of the comparison.
    pub fn is_shown(&self, comparison: &Comparison, cohorts: &[Cohort<'_>]) -> bool {
        let is_worth_it = match self.is_worth_showing {
            Some(holds) => cohorts.iter().any(holds),
            None => (self.is_given)(comparison),
        };
        is_worth_it && cohorts.iter().any(|cohort| (self.of)(cohort).is_some())
    }
}
