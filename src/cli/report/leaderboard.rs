//! The table of `verify --by`.

use std::{cmp::Ordering, collections::HashMap};

use anyhow::Result;
use serde_json::value::RawValue;

use super::table::{Table, TableColumn};
use crate::{
    analysis::{GroupGrades, Quantity},
    cli::figures::counted,
    run::Groups,
};

/// A line for each group, in the order of the values that make it.
pub fn leaderboard(by: &[String], groups: Groups) -> Result<Table> {
    // A value is its text, so that `1` and `"1"` are one group, and `3.1` and `3.10` are two.
    let mut merged: HashMap<Vec<Option<String>>, GroupGrades> = HashMap::new();
    for (key, grades) in groups {
        let key: HashMap<String, &RawValue> = serde_json::from_slice(&key)?;
        let values = by.iter().map(|name| text_of(key[name])).collect();
        merged.entry(values).or_default().add(&grades);
    }
    let mut lines = Vec::from_iter(merged);
    lines.sort_by(|(a, _), (b, _)| {
        let mut orders = a
            .iter()
            .zip(b)
            .map(|(a, b)| order(a.as_deref(), b.as_deref()));
        orders
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    });

    let labels = by.iter().enumerate().map(|(place, name)| TableColumn {
        name: name.clone(),
        title: vec![name.clone()],
        is_label: true,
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
    Ok(Table {
        columns: labels.chain(figures).collect(),
        notes: Vec::from_iter((unknown > 0).then_some(note)),
    })
}

/// `None` for null.
fn text_of(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).unwrap_or_else(|_| Some(value.get().to_owned()))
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
