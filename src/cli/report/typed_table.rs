//! A table of figures as a call receives it: unrounded, and with its text unguarded.

use super::table::{Table, TableColumn};
use crate::{
    analysis::Quantity,
    input::FieldType,
    output::{RowFormat, TypedLines, ValueType},
};

impl Table {
    pub(super) fn typed(&self) -> Vec<u8> {
        let format = TypedLines::new(false);
        let names: Vec<String> = self.columns.iter().map(|it| it.name.clone()).collect();
        let types: Vec<ValueType> = self.columns.iter().map(type_of).collect();
        let mut out = format.header(&names, &types);
        for line in 0..self.columns.first().map_or(0, |first| first.cells.len()) {
            let start = out.len();
            for column in &self.columns {
                match column.cells[line].as_ref().map(|it| spelt(it, column)) {
                    Some((text, kind)) if !text.is_empty() => {
                        format.text(&mut out, text.as_bytes(), kind);
                    }
                    _ => format.null(&mut out),
                }
                format.end_cell(&mut out);
            }
            format.end_row(&mut out, start);
        }
        out
    }
}

/// It counts only if every cell is empty.
fn type_of(column: &TableColumn) -> ValueType {
    match column.is_label {
        true => ValueType::Text,
        false => ValueType::Any,
    }
}

fn spelt(quantity: &Quantity, column: &TableColumn) -> (String, FieldType) {
    // A column that is no figure is one of the input's, and may hold numbers.
    let is_the_inputs = column.figure.is_empty();
    match *quantity {
        Quantity::Name(ref name) if is_the_inputs => (name.clone(), FieldType::Untyped),
        Quantity::Name(ref name) => (name.clone(), FieldType::String),
        Quantity::Count(count) => (count.to_string(), FieldType::Json),
        Quantity::Setting(number)
        | Quantity::Real(number)
        | Quantity::Share(number)
        | Quantity::Nanoseconds(number) => (format!("{number:?}"), FieldType::Json),
    }
}
