//! What is said about many boards at once, and the pictures.

mod animation;
mod chart;
mod markup;
mod page;
mod plots;
mod steps;
mod summary;
mod table;
mod text_table;

pub use self::{
    animation::Animation,
    page::page,
    plots::nodes_by_depth,
    steps::{Step, side_by_side, steps},
    summary::{point_to_trouble, summarise_grades, summarise_inputs, summarise_outcomes},
    table::{ComparisonTable, TableFormat},
};
