//! The moments at which a call takes the GIL again. They all come on the thread that made the call.

use std::{cell::OnceCell, ops::ControlFlow};

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use tilesolve::{Event, Shape};

/// The levels of Python's `logging`.
const INFO: u8 = 20;
const WARNING: u8 = 30;

pub struct Callbacks<'a> {
    log: &'a Py<PyAny>,
    progress: Option<&'a Py<PyAny>>,
    /// The exception that stopped the call.
    raised: OnceCell<PyErr>,
}

impl<'a> Callbacks<'a> {
    pub fn new(log: &'a Py<PyAny>, progress: Option<&'a Py<PyAny>>) -> Self {
        Self {
            log,
            progress,
            raised: OnceCell::new(),
        }
    }

    pub fn into_raised(self) -> Option<PyErr> {
        self.raised.into_inner()
    }

    /// Runs Python's signal handlers first, so this is where Ctrl-C is noticed.
    fn attached<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        let result = Python::attach(|py| py.check_signals().and_then(|()| work(py)));
        result.map_err(|error| self.raised.set(error)).ok()
    }

    pub fn tell(&self, event: Event<'_>) -> ControlFlow<()> {
        let told = self.attached(|py| match (event, self.progress) {
            (Event::Note(text), _) => self.log.call1(py, (INFO, text)),
            (Event::Warning(text), _) => self.log.call1(py, (WARNING, text)),
            (
                Event::Progress {
                    done,
                    total,
                    building,
                    ..
                },
                Some(progress),
            ) => progress.call1(py, (done, total, building)),
            _ => Ok(py.None()),
        });
        match told {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        }
    }

    /// Each call gets an array of its own, which the function may keep or change.
    pub fn estimate(&self, function: &Py<PyAny>, shape: Shape, tiles: &[u16]) -> Option<Vec<f64>> {
        self.attached(|py| {
            let boards = crate::output::boards(py, shape, tiles.to_vec())?;
            let values = function.bind(py).call1((boards,))?;
            let values: PyReadonlyArray1<'_, f64> =
                values.cast::<PyArray1<f64>>()?.try_readonly()?;
            Ok(values.as_array().to_vec())
        })
    }
}
