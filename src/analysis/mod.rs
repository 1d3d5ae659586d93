//! What outcomes amount to: grades for somebody's answers, and statistics of many boards.
//!
//! Each worker keeps sums of its own, and they merge to the same figures in any order.

mod comparison;
mod grade;
mod histogram;
mod statistics;
mod tally;

pub(crate) use self::{
    comparison::{Comparison, Series, Stats},
    grade::{Claim, Grade, Grader, GraderState, Verdict, most_cells_to_prove},
    statistics::{Cohort, Quantity, STATISTICS, Statistic},
    tally::{FirstTrouble, GradeTally, OutcomeTally},
};
