//! The module `tilesolve._native`: a [`Call`] made from Python's values, and run without the GIL.
//! What a user sees is written in Python, in the folder `tilesolve`.

mod callbacks;
mod input;
mod output;

use std::{
    ffi::OsString,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Mutex,
};

use pyo3::{
    exceptions::{PyRuntimeError, PyTypeError, PyValueError},
    prelude::*,
};
use tilesolve::{Call, CallError, ResultColumn, Session};

use crate::{
    callbacks::Callbacks,
    input::{Cells, Column},
};

/// The last call's tables. A call takes them out, so that others which run meanwhile, on another
/// thread or in a forked child, never wait for it. It is locked only under the GIL, as `fork` is.
static IDLE_SESSION: Mutex<Option<Session>> = Mutex::new(None);

#[derive(FromPyObject)]
enum Setting {
    Flag(bool),
    Values(Vec<OsString>),
}

#[derive(FromPyObject)]
enum Heuristic {
    BuiltIn(String),
    Function {
        estimate: Py<PyAny>,
        batch: usize,
        admissible: bool,
    },
}

/// `_call.Request`, attribute by attribute.
#[derive(FromPyObject)]
struct Request {
    command: String,
    options: Vec<(String, Setting)>,
    paths: Vec<PathBuf>,
    heuristics: Vec<(String, Heuristic)>,
    log: Py<PyAny>,
    progress: Option<Py<PyAny>>,
}

impl Request {
    fn run(
        &self,
        columns: Vec<(String, Cells<'_>)>,
        session: &mut Session,
    ) -> PyResult<Vec<ResultColumn>> {
        let callbacks = Callbacks::new(&self.log, self.progress.as_ref());
        let mut call = Call::new(&self.command).on_event(|event| callbacks.tell(event));
        for (name, setting) in &self.options {
            call = match setting {
                Setting::Flag(is_on) => call.flag(name, *is_on),
                Setting::Values(values) => call.option(name, values),
            };
        }
        for path in &self.paths {
            call = call.path(path);
        }
        for (name, cells) in columns {
            call = cells.add_to(call, &name);
        }
        for (label, heuristic) in &self.heuristics {
            call = match heuristic {
                Heuristic::BuiltIn(name) => call.heuristic(label, name),
                Heuristic::Function {
                    estimate,
                    batch,
                    admissible,
                } => call.function(label, *batch, *admissible, |shape, tiles| {
                    callbacks.estimate(estimate, shape, tiles)
                }),
            };
        }
        let result = call.run(session);
        result.map_err(|error| callbacks.into_raised().unwrap_or_else(|| exception(error)))
    }
}

fn exception(error: CallError) -> PyErr {
    match error {
        CallError::UnknownOption(message) => PyTypeError::new_err(message),
        CallError::Refused(message) => PyValueError::new_err(message),
        CallError::Io(kind, message) => io::Error::new(kind, message).into(),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

/// Runs a command on these columns, and returns those of its result.
#[pyfunction]
fn run<'py>(
    py: Python<'py>,
    request: Request,
    mut columns: Vec<(String, Column<'py>)>,
) -> PyResult<Vec<output::Column<'py>>> {
    let work = || {
        let borrowed = (columns.iter_mut()).map(|(name, it)| Ok((name.clone(), it.cells()?)));
        let cells = borrowed.collect::<PyResult<Vec<_>>>()?;
        let idle = IDLE_SESSION.lock().ok().and_then(|mut idle| idle.take());
        let mut session = idle.unwrap_or_default();
        let result = py.detach(|| request.run(cells, &mut session));
        if let Ok(mut idle) = IDLE_SESSION.lock() {
            *idle = Some(session);
        }
        let results = result?.into_iter();
        results.map(|column| output::convert(py, column)).collect()
    };
    // A `PanicException` would pass every `except Exception`.
    let bug = |_| PyRuntimeError::new_err("the call failed; this is a bug in tilesolve");
    catch_unwind(AssertUnwindSafe(work)).map_err(bug)?
}

/// The command line, whose exit status it returns.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tilesolve::run_command_line(arguments))
}

/// The native part of tilesolve.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
