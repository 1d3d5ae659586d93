//! What outcomes amount to: grades for somebody's answers, and statistics of many boards.
//!
//! Sums come to the same figures in any order, and so for any number of threads.

mod claim;
mod comparison;
mod extract;
mod grade;
mod grader;
mod histogram;
mod leaderboard;
mod method;
mod statistics;
mod sums;
mod tally;
mod trial;

pub(crate) use self::{
    claim::Claim,
    comparison::{Comparison, Coverage, Group, Grouping, Series, listing_order},
    extract::{Extracted, final_answer},
    grade::{Grade, Rejection, Verdict},
    grader::{Extras, Grader, GraderState, most_cells_to_prove},
    leaderboard::GroupGrades,
    method::Method,
    statistics::{Cohort, Quantity, Role, STATISTICS, Statistic},
    sums::Sums,
    tally::{FirstTrouble, GradeTally, OutcomeTally},
    trial::{BoardResults, FoundPath, Trial, Trials},
};
