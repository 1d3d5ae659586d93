//! A result's Arrow columns as numpy arrays.

use numpy::{IntoPyArray, PyArray1, PyArray3, PyArrayMethods};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyString};
use tilesolve::ops::{
    arrow_array::{
        Array, ArrayRef, ArrowNativeTypeOp, RecordBatch,
        cast::AsArray,
        types::{Int16Type, Int32Type},
    },
    arrow_schema::{DataType, Field},
    cell_text, holds_json,
};

use crate::input::INDEX_KEY;

/// A column's name, kind, values and mask. The kind tells `_call.py` how to convert the values. For
/// the kind `input`, the value is the index of the user's column. Only numbers with gaps have a mask.
pub type Column<'py> = (
    String,
    String,
    Bound<'py, PyAny>,
    Option<Bound<'py, PyArray1<bool>>>,
);

/// The `batches` are a whole result. The first has its schema and no rows.
pub fn columns<'py>(py: Python<'py>, batches: &[RecordBatch]) -> PyResult<Vec<Column<'py>>> {
    let mut columns = Vec::new();
    if let Some(first) = batches.first() {
        for (index, field) in first.schema_ref().fields().iter().enumerate() {
            let parts = Vec::from_iter(batches.iter().map(|batch| batch.column(index)));
            columns.push(column(py, field, &parts)?);
        }
    }
    Ok(columns)
}

fn column<'py>(py: Python<'py>, field: &Field, parts: &[&ArrayRef]) -> PyResult<Column<'py>> {
    let (name, mut kind, mut missing) = (field.name().clone(), String::new(), None);
    if let Some(index) = field.metadata().get(INDEX_KEY) {
        return Ok((name, "input".into(), index.into_bound_py_any(py)?, None));
    }
    let values = match field.data_type() {
        DataType::Int64 => numbers(py, parts, -1_i64, &mut missing),
        DataType::Float64 => numbers(py, parts, f64::NAN, &mut missing),
        DataType::Timestamp(unit, _) => {
            kind = format!("datetime64[{}]", ["s", "ms", "us", "ns"][*unit as usize]);
            // The least integer is numpy's "not a time".
            numbers(py, parts, i64::MIN, &mut None)
        }
        DataType::Utf8 => {
            kind.extend(holds_json(field).then_some("json"));
            strings(py, parts.iter().flat_map(|it| it.as_string::<i32>()))?
        }
        DataType::FixedSizeList(..) if name == "grid" && is_a_grid(field) => grids(py, parts)?,
        DataType::List(item) if *item.data_type() == DataType::Int32 && !item.is_nullable() => {
            let lists = parts.iter().flat_map(|it| it.as_list::<i32>().iter());
            let tiles = |list: ArrayRef| list.as_primitive::<Int32Type>().values().to_vec();
            let objects = lists.map(|list| list.map(tiles).into_py_any(py));
            objects
                .collect::<PyResult<Vec<_>>>()?
                .into_pyarray(py)
                .into_any()
        }
        other => {
            kind = kind_of(other).into();
            let cells = parts
                .iter()
                .flat_map(|it| (0..it.len()).map(|row| cell_text(it, row)));
            strings(py, cells)?
        }
    };
    Ok((name, kind, values, missing))
}

/// What the text of a column of a rarer type stands for.
fn kind_of(kind: &DataType) -> &'static str {
    match kind {
        DataType::Dictionary(_, values) => kind_of(values),
        DataType::Date32 | DataType::Date64 => "date",
        DataType::Float16 | DataType::Float32 => "float32",
        DataType::Float64 => "float64",
        _ if kind.is_binary() => "bytes",
        _ if kind.is_decimal() => "decimal",
        _ if kind.is_integer() || kind.is_nested() || *kind == DataType::Boolean => "json",
        _ => "",
    }
}

/// A missing number becomes `filler`, so that it is never taken for 0 once its mask is lost.
fn numbers<'py, T: numpy::Element + ArrowNativeTypeOp>(
    py: Python<'py>,
    parts: &[&ArrayRef],
    filler: T,
    missing: &mut Option<Bound<'py, PyArray1<bool>>>,
) -> Bound<'py, PyAny> {
    let mut all = Vec::with_capacity(parts.iter().map(|part| part.len()).sum());
    for part in parts {
        all.extend_from_slice(&part.to_data().buffer(0)[..part.len()]);
    }
    if parts.iter().any(|part| part.null_count() > 0) {
        let nulls = parts
            .iter()
            .map(|it| (0..it.len()).map(|row| it.is_null(row)));
        let mask = Vec::from_iter(nulls.flatten());
        for (value, _) in all.iter_mut().zip(&mask).filter(|(_, is_null)| **is_null) {
            *value = filler;
        }
        *missing = Some(mask.into_pyarray(py));
    }
    all.into_pyarray(py).into_any()
}

/// A run of equal texts, as in `status`, shares one object.
fn strings<'py, T: AsRef<str> + PartialEq>(
    py: Python<'py>,
    texts: impl Iterator<Item = Option<T>>,
) -> PyResult<Bound<'py, PyAny>> {
    const BETWEEN_CHECKS: usize = 1 << 16;
    let mut objects = Vec::new();
    let (mut last_text, mut last) = (None, py.None());
    for text in texts {
        if objects.len() % BETWEEN_CHECKS == BETWEEN_CHECKS - 1 {
            py.check_signals()?;
        }
        if text != last_text {
            last = text
                .as_ref()
                .map(|it| PyString::new(py, it.as_ref()))
                .into_py_any(py)?;
            last_text = text;
        }
        objects.push(last.clone_ref(py));
    }
    Ok(objects.into_pyarray(py).into_any())
}

fn is_a_grid(field: &Field) -> bool {
    let item = |kind: &DataType| match kind {
        DataType::FixedSizeList(item, _) if !item.is_nullable() => Some(item.data_type().clone()),
        _ => None,
    };
    item(field.data_type()).and_then(|rows| item(&rows)) == Some(DataType::Int16)
}

/// The boards of `generate`, as one array.
fn grids<'py>(py: Python<'py>, parts: &[&ArrayRef]) -> PyResult<Bound<'py, PyAny>> {
    let (mut sides, mut tiles) = ((0, 0), Vec::new());
    for boards in parts.iter().map(|part| part.as_fixed_size_list()) {
        let rows = boards.values().as_fixed_size_list();
        sides = (boards.value_length() as usize, rows.value_length() as usize);
        tiles.extend_from_slice(rows.values().as_primitive::<Int16Type>().values());
    }
    Ok(boards(py, sides, tiles)?.into_any())
}

/// The tiles are signed, so that subtracting from one holds no surprise. The largest is 16,383.
pub fn boards(
    py: Python<'_>,
    (rows, cols): (usize, usize),
    tiles: Vec<i16>,
) -> PyResult<Bound<'_, PyArray3<i16>>> {
    let count = tiles.len() / (rows * cols);
    tiles.into_pyarray(py).reshape([count, rows, cols])
}
