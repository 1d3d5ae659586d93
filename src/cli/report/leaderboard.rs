//! The table of `verify --by`.

use std::cmp::Ordering;

use anyhow::Result;
use serde_json::{Map, Value};

use super::table::{Table, TableColumn};
use crate::{
    analysis::{Quantity, Standing},
    cli::figures::counted,
    run::Groups,
};

/// A line for each group, in the order of the values that make it.
pub fn leaderboard(by: &[String], groups: Groups) -> Result<Table> {
    let mut lines = Vec::new();
    for (key, standing) in groups {
        let key: Map<String, Value> = serde_json::from_slice(&key)?;
        let values: Vec<Value> = by.iter().map(|name| key[name].clone()).collect();
        lines.push((values, standing));
    }
    lines.sort_by(|(a, _), (b, _)| {
        let mut orders = a.iter().zip(b).map(|(a, b)| order(a, b));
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
            .map(|(values, _)| label(&values[place]))
            .collect(),
    });
    let figures = Standing::FIGURES.iter().map(|figure| TableColumn {
        name: figure.name.into(),
        title: figure.name.split('_').map(str::to_owned).collect(),
        is_label: false,
        figure: figure.name,
        cells: lines
            .iter()
            .map(|(_, standing)| (figure.of)(standing))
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

/// Numbers by their size, then text, then what is missing.
fn order(a: &Value, b: &Value) -> Ordering {
    let size = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
    let text = |value: &Value| (value.is_null(), value.to_string());
    size(a)
        .total_cmp(&size(b))
        .then_with(|| text(a).cmp(&text(b)))
}

fn label(value: &Value) -> Option<Quantity> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(Quantity::Name(text.clone())),
        other => Some(
            other
                .as_f64()
                .map_or_else(|| Quantity::Name(other.to_string()), Quantity::Setting),
        ),
    }
}
