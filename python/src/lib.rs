//! The module `tilesolve._native`: it turns keywords into an operation's `options` and arrays into
//! its `input`, makes the `call` without the GIL, and turns the `output` into arrays. The
//! functions on `arrays` need no table. What a user sees is written in Python, in the folder `tilesolve`.

mod arrays;
mod call;
mod input;
mod keywords;
mod options;
mod output;

use std::{
    ffi::OsString,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
};

use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyDict};
use tilesolve::{
    Heuristic,
    ops::{self, Finished, Input, Output},
};

use crate::{
    call::{Call, Listener, Operation, Tables},
    keywords::{Keywords, bad_value},
};

#[derive(FromPyObject)]
enum GivenHeuristic {
    BuiltIn(String),
    Function {
        estimate: Py<PyAny>,
        batch: usize,
        admissible: bool,
    },
}

/// `_call.Request`, attribute by attribute.
#[derive(FromPyObject)]
struct Request<'py> {
    operation: String,
    keywords: Bound<'py, PyDict>,
    paths: Vec<PathBuf>,
    columns: Vec<(String, Bound<'py, PyAny>)>,
    heuristics: Vec<(String, GivenHeuristic)>,
    listener: Listener,
}

impl<'py> Request<'py> {
    fn run(self, py: Python<'py>) -> PyResult<Vec<Vec<output::Column<'py>>>> {
        let mut call = Call::new();
        let may_block = |path: &PathBuf| !path.is_file() && !path.is_dir();
        call.may_block = self.paths.iter().any(may_block);
        let mut heuristics = Vec::new();
        for (label, given) in self.heuristics {
            heuristics.push(match given {
                GivenHeuristic::BuiltIn(name) => {
                    let heuristic = name.parse::<Heuristic>();
                    heuristic
                        .map_err(|why| bad_value("heuristic", why))?
                        .labelled(&label)
                }
                GivenHeuristic::Function {
                    estimate,
                    batch,
                    admissible,
                } => call.heuristic(&label, estimate, batch, admissible)?,
            });
        }

        let mut given = Keywords::new(&self.keywords)?;
        let mut output = Output::memory();
        output.force = given.flag("force")?;
        let input_from = |given: &mut Keywords<'_>| {
            PyResult::Ok(Input {
                table: self
                    .paths
                    .is_empty()
                    .then(|| input::table(&self.columns))
                    .transpose()?,
                paths: self.paths,
                boards: Vec::new(),
                options: options::read(given)?,
            })
        };
        let operation: Operation = match &*self.operation {
            "solve" => {
                let options = options::solve(&mut given, heuristics.pop())?;
                let input = input_from(&mut given)?;
                call.reports_throughout = input.table.is_some() && options.trace.is_none();
                Box::new(move |session| {
                    ops::solve(&options, input, &output, session).map(one_table)
                })
            }
            "verify" => {
                let (options, input) = (options::verify(&mut given)?, input_from(&mut given)?);
                call.reports_throughout = input.table.is_some() && options.key.is_none();
                call.may_block |= options.key.iter().any(may_block);
                Box::new(move |session| {
                    ops::verify(&options, input, &output, session).map(one_table)
                })
            }
            "compare" => {
                let lists = Vec::from_iter((!heuristics.is_empty()).then_some(heuristics));
                let options = options::compare(&mut given, lists)?;
                let input = input_from(&mut given)?;
                Box::new(move |session| {
                    ops::compare(&options, input, &output, session).map(one_table)
                })
            }
            "generate" => {
                let options = options::generate(&mut given)?;
                Box::new(move |session| ops::generate(&options, &output, session).map(one_table))
            }
            "dataset" => {
                let options = options::dataset(&mut given)?;
                Box::new(move |session| ops::dataset(&options, &output, session))
            }
            _ => {
                let input = input_from(&mut given)?;
                Box::new(move |session| ops::read(input, &output, session).map(one_table))
            }
        };
        given.finish()?;
        let tables = call.run(py, operation, self.listener)?;
        tables.iter().map(|it| output::columns(py, it)).collect()
    }
}

fn one_table(finished: Finished) -> Tables {
    vec![finished.batches]
}

/// A `PanicException` would pass every `except Exception`.
fn without_panics<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let bug = |_| PyRuntimeError::new_err("the call failed; this is a bug in tilesolve");
    catch_unwind(AssertUnwindSafe(work)).map_err(bug)?
}

/// Runs an operation, and returns the columns of each table of its result.
#[pyfunction]
fn run<'py>(py: Python<'py>, request: Request<'py>) -> PyResult<Vec<Vec<output::Column<'py>>>> {
    without_panics(|| request.run(py))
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
    module.add_function(wrap_pyfunction!(arrays::shape_of, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::children, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::step, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::is_solvable, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::measure, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
