//! Settles what is known of a typed result only once all of its rows are there.
//!
//! A column of text becomes a column of numbers only if every value would print back the same, so
//! `3.10` and `007` stay text. Each batch notes in its metadata which types its own values allow,
//! and which shape and goal its boards share. [`Inference`] combines those notes.

use std::{collections::HashMap, sync::Arc};

use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, cast::AsArray,
};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde_json::value::RawValue;

use crate::input::{FieldType, GOAL_KEY, SHAPE_KEY};

/// In a batch: the [`Candidates`] of an untyped column.
const CANDIDATES_KEY: &str = "tilesolve.candidates";
/// In a result: the name of the type that was inferred for an untyped column.
const INFERRED_KEY: &str = "tilesolve.inferred";
/// In a batch: the value of [`SHAPE_KEY`] or [`GOAL_KEY`] if the boards differ.
pub(super) const MIXED: &str = "";

/// The set of types that can hold every value so far unchanged. Text always can.
#[derive(Clone, Copy)]
pub(super) struct Candidates(u8);

const INTEGER: u8 = 1;
/// Floats that print as `2` and `0.5`.
const FLOAT: u8 = 2;
/// Floats that print as `2.0` and `1e-07`, as in Python.
const PYTHON_FLOAT: u8 = 4;
const BOOLEAN: u8 = 8;
/// Any JSON value but a string. It is stored as its text.
const JSON: u8 = 16;

/// In the order of preference.
const TYPES: [(u8, &str, DataType); 5] = [
    (INTEGER, "integer", DataType::Int64),
    (FLOAT, "float", DataType::Float64),
    (PYTHON_FLOAT, "python-float", DataType::Float64),
    (BOOLEAN, "boolean", DataType::Boolean),
    (JSON, "json", DataType::Utf8),
];

impl Candidates {
    /// Before the first value.
    pub const ALL: Self = Self(u8::MAX);

    pub fn narrow(&mut self, text: &str, kind: FieldType) {
        if self.0 != 0 {
            self.0 &= match kind {
                FieldType::String => 0,
                FieldType::Untyped => number_types(text),
                FieldType::Json => json_types(text),
            };
        }
    }

    pub fn metadata(self) -> HashMap<String, String> {
        HashMap::from([(CANDIDATES_KEY.into(), self.0.to_string())])
    }
}

/// The types of number that would print back as this text.
fn number_types(text: &str) -> u8 {
    /// A double holds every whole number up to this one.
    const LARGEST_EXACT: u64 = 1 << 53;
    if let Ok(whole) = text.parse::<i64>() {
        return match whole.unsigned_abs() {
            _ if itoa::Buffer::new().format(whole) != text => 0,
            ..=LARGEST_EXACT => INTEGER | FLOAT,
            _ => INTEGER,
        };
    }
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && text.contains(['.', 'e']) => {
            let if_printed_as = |printed: String, bit| if printed == text { bit } else { 0 };
            if_printed_as(number.to_string(), FLOAT)
                | if_printed_as(python_float(number), PYTHON_FLOAT)
        }
        _ => 0,
    }
}

fn json_types(text: &str) -> u8 {
    match number_types(text) {
        0 if matches!(text, "true" | "false" | "True" | "False") => BOOLEAN,
        0 if serde_json::from_str::<&RawValue>(text).is_ok() => JSON,
        0 => 0,
        INTEGER => INTEGER | JSON,
        // To JSON, `2` and `2.0` are the same number, so they may share a column.
        number => number | FLOAT | JSON,
    }
}

/// Rust's `{:?}` is the same but for the exponent, which Python gives a sign and two digits.
fn python_float(number: f64) -> String {
    let text = format!("{number:?}");
    match text
        .split_once('e')
        .map(|(digits, power)| (digits, power.parse::<i32>()))
    {
        Some((digits, Ok(power))) => format!("{digits}e{power:+03}"),
        _ => text,
    }
}

/// Whether a program that reads this text as a double would print it back the same.
pub(super) fn is_exact_double(text: &str) -> bool {
    number_types(text) & (FLOAT | PYTHON_FLOAT) != 0
}

/// Combines the notes of all the batches of one result.
pub(super) struct Inference {
    fields: Vec<Field>,
}

impl Inference {
    /// Starts from the schema of the first batch.
    pub fn new(first: &Schema) -> Self {
        let fields = first.fields().iter().map(|field| Field::clone(field));
        Self {
            fields: fields.collect(),
        }
    }

    pub fn add(&mut self, batch: &Schema) {
        for (field, next) in self.fields.iter_mut().zip(batch.fields()) {
            for key in [CANDIDATES_KEY, SHAPE_KEY, GOAL_KEY] {
                let combined = match (field.metadata().get(key), next.metadata().get(key)) {
                    (Some(known), Some(new)) if known == new => continue,
                    (Some(_), Some(_)) if key == CANDIDATES_KEY => {
                        (candidates_of(field) & candidates_of(next)).to_string()
                    }
                    (Some(_), Some(_)) => MIXED.into(),
                    (None, Some(new)) => new.clone(),
                    (_, None) => continue,
                };
                field.metadata_mut().insert(key.to_owned(), combined);
            }
        }
    }

    /// The result's schema.
    pub fn finish(mut self) -> SchemaRef {
        for field in &mut self.fields {
            if field.metadata().contains_key(CANDIDATES_KEY) {
                let candidates = candidates_of(field);
                let is_empty = candidates == Candidates::ALL.0;
                let best = TYPES
                    .iter()
                    .find(|(bit, ..)| candidates & bit != 0 && !is_empty);
                let (_, name, kind) = best.unwrap_or(&(0, "text", DataType::Utf8));
                let metadata = HashMap::from([(INFERRED_KEY.to_owned(), (*name).to_owned())]);
                *field = Field::new(field.name(), kind.clone(), true).with_metadata(metadata);
            }
            for key in [SHAPE_KEY, GOAL_KEY] {
                if field
                    .metadata()
                    .get(key)
                    .is_some_and(|value| value == MIXED)
                {
                    field.metadata_mut().remove(key);
                }
            }
        }
        Arc::new(Schema::new(self.fields))
    }
}

fn candidates_of(field: &Field) -> u8 {
    let noted = field.metadata().get(CANDIDATES_KEY);
    noted.and_then(|bits| bits.parse().ok()).unwrap_or(0)
}

/// The batch's columns, with the types of the result's `schema`. A dictionary of texts stays one.
pub(super) fn convert(batch: &RecordBatch, schema: &Schema) -> Vec<ArrayRef> {
    let converted = |(array, field): (&ArrayRef, &Arc<Field>)| -> ArrayRef {
        let texts = || array.as_string::<i32>().iter();
        match field.data_type() {
            kind if kind == array.data_type() || *kind == DataType::Utf8 => Arc::clone(array),
            DataType::Int64 => Arc::new(Int64Array::from_iter(texts().map(|it| it?.parse().ok()))),
            DataType::Float64 => {
                Arc::new(Float64Array::from_iter(texts().map(|it| it?.parse().ok())))
            }
            _ => {
                let truths = texts().map(|it| Some(it?.eq_ignore_ascii_case("true")));
                Arc::new(BooleanArray::from_iter(truths))
            }
        }
    };
    batch
        .columns()
        .iter()
        .zip(schema.fields())
        .map(converted)
        .collect()
}

fn inferred_type(field: &Field) -> Option<&str> {
    field.metadata().get(INFERRED_KEY).map(String::as_str)
}

/// Whether a result's column had no type of its own, and got one from its values.
#[cfg(feature = "parquet")]
pub(crate) fn is_inferred(field: &Field) -> bool {
    inferred_type(field).is_some()
}

/// Whether a result's column of text holds JSON values, such as lists or very large integers.
pub fn holds_json(field: &Field) -> bool {
    inferred_type(field) == Some("json")
}

/// The text from which a cell of a result was inferred. `None` for null.
#[cfg(feature = "parquet")]
pub(crate) fn original_text(
    field: &Field,
    array: &ArrayRef,
    row: usize,
) -> Option<(Vec<u8>, FieldType)> {
    use arrow_array::types::Float64Type;

    let (text, kind) = crate::input::Value::Arrow(array, row).text()?;
    let float = array
        .as_primitive_opt::<Float64Type>()
        .map(|it| it.value(row));
    Some(match (float, inferred_type(field)) {
        (Some(number), Some("python-float")) => (python_float(number).into(), FieldType::Untyped),
        (Some(number), _) => (number.to_string().into(), FieldType::Json),
        (None, Some("json")) => (text.into(), FieldType::Json),
        (None, _) => (text.into(), kind),
    })
}

/// Drops from a shard's column the shape or the goal that another shard's does not share.
#[cfg(feature = "parquet")]
pub(crate) fn keep_shared_puzzle(field: &mut Field, other: &Field) {
    for key in [SHAPE_KEY, GOAL_KEY] {
        if field.metadata().get(key) != other.metadata().get(key) {
            field.metadata_mut().remove(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inferred(values: &[&str], kind: FieldType) -> String {
        let schema_of = |value: &&str| {
            let mut candidates = Candidates::ALL;
            candidates.narrow(value, kind);
            let field = Field::new("x", DataType::Utf8, true);
            Schema::new(vec![field.with_metadata(candidates.metadata())])
        };
        let mut inference = Inference::new(&schema_of(&values[0]));
        values.iter().for_each(|it| inference.add(&schema_of(it)));
        inferred_type(inference.finish().field(0)).unwrap().into()
    }

    #[test]
    fn text_becomes_numbers_only_if_all_of_them_print_back_the_same() {
        for (values, expected) in [
            (&["7", "-3", "9223372036854775807"][..], "integer"),
            (&["2", "0.5"], "float"),
            (&["2.0", "0.5", "1e-07", "1.5e+300"], "python-float"),
            (&["3.1", "3.10"], "text"),
            (&["3", "3.0"], "text"),
            (&["007"], "text"),
            (&["+1"], "text"),
            (&["-0"], "text"),
            (&["1e5"], "text"),
            (&["inf"], "text"),
            (&["0.5", "9007199254740993"], "text"),
            (&["100000000000000000000"], "text"),
            (&["true"], "text"),
        ] {
            assert_eq!(inferred(values, FieldType::Untyped), expected, "{values:?}");
        }
    }

    #[test]
    fn json_values_keep_the_type_that_they_had() {
        for (values, expected) in [
            (&["2", "2.0", "1e-07"][..], "float"),
            (&["true", "False"], "boolean"),
            (&["[1, 2]", "100000000000000000000"], "json"),
            (&["3.10"], "json"),
        ] {
            assert_eq!(inferred(values, FieldType::Json), expected, "{values:?}");
        }
        assert_eq!(inferred(&["12"], FieldType::String), "text");
    }
}
