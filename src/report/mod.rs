//! What is said about many boards at once, and the pictures.

mod animation;
mod chart;
mod comparison_table;
pub mod figures;
mod labels;
mod leaderboard;
mod markup;
mod page;
mod plots;
mod row_table;
mod steps;
mod still;
mod summary;
mod table;
mod text_table;

pub use self::{
    animation::Animation,
    comparison_table::TableLayout,
    labels::{caveats, rename},
    leaderboard::leaderboard,
    page::page,
    plots::PlotKind,
    row_table::RowTable,
    steps::{Step, side_by_side, steps},
    still::still,
    summary::{
        name_the_first, point_to_trouble, summarise_grades, summarise_inputs, summarise_outcomes,
    },
    text_table::{PAGE_WIDTH, terminal_width, wrapped},
};
