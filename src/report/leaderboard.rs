//! The table of `verify --by`.

use super::{
    figures::counted,
    table::{Table, TableColumn, holds_text},
};
use crate::{
    analysis::{GroupGrades, Quantity, listing_order},
    output::{ColumnType, OutputColumn},
};

/// A line for each group, in the order of the values that make it. Each has a value for each column of `by`.
pub fn leaderboard(
    by: &[OutputColumn],
    mut lines: Vec<(Vec<Option<String>>, GroupGrades)>,
) -> Table {
    lines.sort_by(|(a, _), (b, _)| {
        let [a, b] = [a, b].map(|values| values.iter().map(Option::as_deref));
        listing_order(a, b)
    });
    let labels = by.iter().enumerate().map(|(place, column)| {
        let is_text = match &column.kind {
            ColumnType::Arrow(field) => holds_text(field),
            own => *own == ColumnType::Text,
        };
        let cells = lines.iter().map(|(it, _)| it[place].as_deref().map(label));
        TableColumn {
            is_text,
            ..TableColumn::of_groups(&column.name, cells)
        }
    });
    let figures = GroupGrades::FIGURES.map(|(name, of)| TableColumn {
        name: name.into(),
        title: name.split('_').map(str::to_owned).collect(),
        is_label: false,
        is_text: false,
        figure: name,
        cells: lines.iter().map(|(_, grades)| of(grades)).collect(),
    });
    let unknown: u64 = lines.iter().map(|(_, it)| it.without_progress()).sum();
    let note = format!(
        "mean_progress leaves out {} whose distance to the goal is not known.",
        counted(unknown, "answer")
    );
    Table {
        columns: labels.chain(figures).collect(),
        notes: Vec::from_iter((unknown > 0).then_some(note)),
    }
}

fn label(text: &str) -> Quantity {
    let spelt_alike = text
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && it.to_string() == text);
    spelt_alike.map_or_else(|| Quantity::Name(text.into()), Quantity::Setting)
}
