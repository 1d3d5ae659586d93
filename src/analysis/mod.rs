//! What outcomes amount to: grades for somebody's answers, and statistics of many boards.
//!
//! Sums come to the same figures in any order, and so for any number of threads.

mod comparison;
mod extract;
mod grade;
mod histogram;
mod leaderboard;
mod method;
mod statistics;
mod sums;
mod tally;
mod trial;

pub(crate) use self::{
    comparison::{Comparison, Coverage, Group, Grouping, Series},
    extract::{Extracted, final_answer},
    grade::{Claim, Extras, Grade, Grader, GraderState, Verdict, most_cells_to_prove},
    histogram::Histogram,
    leaderboard::Standing,
    method::Method,
    statistics::{Cohort, Quantity, Role, STATISTICS, Statistic},
    sums::Sums,
    tally::{FirstTrouble, GradeTally, OutcomeTally},
    trial::{Contest, FoundPath, Trial, Trials},
};
