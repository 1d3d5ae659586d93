//! The table of `verify --by`.

use std::cmp::Ordering;

use super::{
    figures::counted,
    table::{Table, TableColumn},
};
use crate::{
    analysis::{GroupGrades, Quantity},
    output::{ColumnType, OutputColumn},
};

/// A line for each group, in the order of the values that make it. Each has a value for each column of `by`.
pub fn leaderboard(
    by: &[OutputColumn],
    mut lines: Vec<(Vec<Option<String>>, GroupGrades)>,
) -> Table {
    lines.sort_by(|(a, _), (b, _)| {
        let mut orders = a
            .iter()
            .zip(b)
            .map(|(a, b)| order(a.as_deref(), b.as_deref()));
        orders
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    });

    let labels = by.iter().enumerate().map(|(place, column)| TableColumn {
        name: column.name.clone(),
        title: vec![column.name.clone()],
        is_label: true,
        is_text: match &column.kind {
            ColumnType::Arrow(field) => super::table::holds_text(field),
            own => *own == ColumnType::Text,
        },
        figure: "",
        cells: lines
            .iter()
            .map(|(values, _)| values[place].as_deref().map(label))
            .collect(),
    });
    let figures = GroupGrades::FIGURES.iter().map(|figure| TableColumn {
        name: figure.name.into(),
        title: figure.name.split('_').map(str::to_owned).collect(),
        is_label: false,
        is_text: false,
        figure: figure.name,
        cells: lines
            .iter()
            .map(|(_, grades)| (figure.of)(grades))
            .collect(),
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

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Numbers by their size, then text, then what is missing.
fn order(a: Option<&str>, b: Option<&str>) -> Ordering {
    let size = |text: Option<&str>| text.and_then(number).unwrap_or(f64::INFINITY);
    let by_text = (a.is_none(), a).cmp(&(b.is_none(), b));
    size(a).total_cmp(&size(b)).then(by_text)
}

fn label(text: &str) -> Quantity {
    let spelt_alike = number(text).filter(|number| number.to_string() == text);
    spelt_alike.map_or_else(|| Quantity::Name(text.into()), Quantity::Setting)
}
