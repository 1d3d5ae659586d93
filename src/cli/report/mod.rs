//! What is said about many boards at once, and the pictures.

mod animation;
mod chart;
mod comparison;
mod histogram;
mod markup;
mod page;
mod plots;
mod steps;
mod summary;
mod table;

pub use self::{
    animation::animation,
    comparison::{Comparison, Series},
    page::page,
    plots::nodes_by_depth,
    steps::{Step, side_by_side, steps},
    summary::{FirstTrouble, Tally, summarise_counts, summarise_inputs},
    table::{Table, TableFormat},
};
