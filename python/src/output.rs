//! A result's columns as numpy arrays. Numbers are handed over without a copy.

use numpy::{IntoPyArray, PyArray1, PyArray3, PyArrayMethods};
use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyString};
use tilesolve::{ResultColumn, Shape, Values};

/// The name, whether each value is JSON, the values, and which are missing if any is.
pub type Column<'py> = (
    String,
    bool,
    Bound<'py, PyAny>,
    Option<Bound<'py, PyArray1<bool>>>,
);

pub fn convert(py: Python<'_>, column: ResultColumn) -> PyResult<Column<'_>> {
    let name = column.name().to_owned();
    let missing = column.missing().map(|it| PyArray1::from_slice(py, it));
    let values = column.into_values();
    let is_json = matches!(values, Values::Json(_));
    let array = match values {
        Values::Integers(numbers) => numbers.into_pyarray(py).into_any(),
        Values::Reals(numbers) => numbers.into_pyarray(py).into_any(),
        Values::Texts(texts) | Values::Json(texts) => strings(py, texts)?.into_any(),
        Values::Boards(shape, tiles) => boards(py, shape, tiles)?.into_any(),
        other => return Err(PyRuntimeError::new_err(format!("no array for {other:?}"))),
    };
    Ok((name, is_json, array, missing))
}

/// Signed, so that subtracting from a tile holds no surprise. The largest tile is 16,383.
pub fn boards(py: Python<'_>, shape: Shape, tiles: Vec<u16>) -> PyResult<Bound<'_, PyArray3<i16>>> {
    let count = tiles.len() / shape.cells();
    let tiles: Vec<i16> = tiles.into_iter().map(u16::cast_signed).collect();
    (tiles.into_pyarray(py)).reshape([count, shape.rows(), shape.cols()])
}

/// A run of equal texts, as in `status`, shares one object.
fn strings(
    py: Python<'_>,
    texts: impl Iterator<Item = String>,
) -> PyResult<Bound<'_, PyArray1<Py<PyAny>>>> {
    const BETWEEN_CHECKS: usize = 1 << 16;
    let mut objects = Vec::with_capacity(texts.size_hint().0);
    let mut last_text = String::new();
    let mut last = PyString::new(py, &last_text);
    for text in texts {
        if objects.len().is_multiple_of(BETWEEN_CHECKS) {
            py.check_signals()?;
        }
        if text != last_text {
            last = PyString::new(py, &text);
            last_text = text;
        }
        objects.push(last.clone().into_any().unbind());
    }
    Ok(objects.into_pyarray(py))
}
