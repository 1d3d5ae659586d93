//! Python's columns as an Arrow table.

use std::{collections::HashMap, sync::Arc};

use numpy::{
    Element, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods, ndarray::ArrayViewD,
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyList, PyString},
};
use tilesolve::ops::{
    arrow_array::{
        Array, ArrayRef, FixedSizeListArray, Int16Array, Int64Array, RecordBatch,
        builder::LargeStringBuilder,
    },
    arrow_schema::{Field, Schema},
};

/// A column's metadata has its index under this key. A result's column that passed through has it
/// too, and Python takes the values from its own column, whatever their type.
pub const INDEX_KEY: &str = "tilesolve.python_column";

/// Each column is a list of texts and `None`s, or an array of any integers. An array
/// with more than one axis has a board for each index of the first.
pub fn table(columns: &[(String, Bound<'_, PyAny>)]) -> PyResult<RecordBatch> {
    let (mut fields, mut arrays) = (Vec::new(), Vec::<ArrayRef>::new());
    for (index, (name, values)) in columns.iter().enumerate() {
        let array = match values.cast::<PyList>() {
            Ok(texts) => strings(texts)?,
            Err(_) => numbers(values.cast()?)?,
        };
        if let Some(first) = arrays.first().filter(|first| first.len() != array.len()) {
            let (first_name, rows, own_rows) = (&columns[0].0, first.len(), array.len());
            let message = format!("'{first_name}' has {rows} rows, but '{name}' has {own_rows}");
            return Err(PyValueError::new_err(message));
        }
        let metadata = HashMap::from([(INDEX_KEY.to_owned(), index.to_string())]);
        fields.push(Field::new(name, array.data_type().clone(), true).with_metadata(metadata));
        arrays.push(array);
    }
    RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays).map_err(invalid)
}

fn invalid(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}

fn strings(texts: &Bound<'_, PyList>) -> PyResult<ArrayRef> {
    let mut array = LargeStringBuilder::with_capacity(texts.len(), 0);
    for text in texts {
        match text.is_none() {
            true => array.append_null(),
            // A Python string may hold a lone surrogate, which UTF-8 cannot.
            false => array.append_value(text.cast::<PyString>()?.to_string_lossy()),
        }
    }
    Ok(Arc::new(array.finish()))
}

fn numbers(array: &Bound<'_, PyUntypedArray>) -> PyResult<ArrayRef> {
    let converters = [
        integers::<i16>,
        integers::<i64>,
        integers::<u8>,
        integers::<i32>,
        integers::<i8>,
        integers::<u16>,
        integers::<u32>,
        integers::<u64>,
    ];
    let flat = converters.into_iter().find_map(|convert| convert(array));
    let flat = flat.ok_or_else(|| invalid("an array of boards must hold integers"))?;
    array.shape()[1..]
        .iter()
        .rev()
        .try_fold(flat, |items, &side| {
            let item = Arc::new(Field::new_list_field(items.data_type().clone(), false));
            let lists =
                FixedSizeListArray::try_new(item, side.try_into().map_err(invalid)?, items, None);
            Ok(Arc::new(lists.map_err(invalid)?) as ArrayRef)
        })
}

/// `None` if the array has another type. Tiles take 16 bits each, unless a bad one needs more.
fn integers<T: Element + Copy + Into<i128>>(array: &Bound<'_, PyUntypedArray>) -> Option<ArrayRef> {
    let array = array.extract::<PyReadonlyArrayDyn<'_, T>>().ok()?;
    let view: ArrayViewD<'_, T> = array.as_array();
    let values = view.as_slice()?.iter().map(|&value| value.into());
    let fits = |all: bool, value: i128| all & i16::try_from(value).is_ok();
    Some(match values.clone().fold(true, fits) {
        true => Arc::new(Int16Array::from(Vec::from_iter(
            values.map(|value| value as i16),
        ))),
        false => Arc::new(Int64Array::from(Vec::from_iter(
            values.map(|value| value.min(i64::MAX.into()) as i64),
        ))),
    })
}
