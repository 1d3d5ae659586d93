//! The functions on arrays of boards. They read numpy's memory in place and fill arrays that
//! `_arrays.py` has made, all without the GIL.

use numpy::{
    PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::PyDict,
};
use tilesolve::{Goal, Shape, ops::BoardArray};

use crate::{
    call::{Call, Listener, exception},
    keywords::{Keywords, bad_value},
    options, without_panics,
};

type Array<'py> = Bound<'py, PyUntypedArray>;

/// Evaluates `$work` with `$boards` as a [`BoardArray`], and `$tile` as the type of its integers.
macro_rules! with_boards {
    ($boards:ident of $tile:ident, $work:expr) => {
        with_boards!($boards of $tile, $work, i16 i64 u8 i32 i8 u16 u32 u64)
    };
    ($boards:ident of $tile:ident, $work:expr, $($integer:ty)*) => {
        without_panics(|| {
            $(if let Ok(typed) = $boards.cast::<PyArrayDyn<$integer>>() {
                type $tile = $integer;
                let tiles = typed.try_readonly()?;
                let boards = BoardArray::<$tile>::new(shape($boards)?, tiles.as_slice()?);
                let $boards = boards.map_err(|why| exception(&why))?;
                return $work;
            })*
            Err(PyTypeError::new_err("an array of boards must hold integers"))
        })
    };
}

fn shape(boards: &Array<'_>) -> PyResult<Shape> {
    Shape::new(boards.shape()[1], boards.shape()[2]).map_err(|why| bad_value("boards", why))
}

fn detached(py: Python<'_>, work: impl FnOnce() -> anyhow::Result<()> + Send) -> PyResult<()> {
    py.detach(work).map_err(|why| exception(&why))
}

/// The rows and columns that the keyword `size`, or else `goal`, states.
#[pyfunction]
pub fn shape_of(keywords: &Bound<'_, PyDict>) -> PyResult<Option<(usize, usize)>> {
    let mut given = Keywords::new(keywords)?;
    // A flat goal has no shape of its own. Any other fault is found when the goal is used.
    let goal = options::goal(&mut given, None).ok().flatten();
    let of_the_goal = goal.and_then(|goal| goal.shape());
    let shape = given.shape("size")?.or(of_the_goal);
    Ok(shape.map(|shape| (shape.rows(), shape.cols())))
}

#[pyfunction]
pub fn children(
    py: Python<'_>,
    boards: &Array<'_>,
    children: &Array<'_>,
    mut legal: PyReadwriteArray2<'_, bool>,
) -> PyResult<()> {
    let legal = legal.as_slice_mut()?;
    with_boards!(boards of Tile, {
        let mut children = children.cast::<PyArrayDyn<Tile>>()?.try_readwrite()?;
        let children = children.as_slice_mut()?;
        detached(py, || boards.children(children, legal))
    })
}

#[pyfunction]
pub fn step(
    py: Python<'_>,
    boards: &Array<'_>,
    moves: PyReadonlyArray1<'_, u8>,
    after: &Array<'_>,
) -> PyResult<()> {
    let moves = moves.as_slice()?;
    with_boards!(boards of Tile, {
        let mut after = after.cast::<PyArrayDyn<Tile>>()?.try_readwrite()?;
        let after = after.as_slice_mut()?;
        detached(py, || boards.step(moves, after))
    })
}

fn goal(given: &mut Keywords<'_>, boards: &Array<'_>) -> PyResult<Goal> {
    let shape = shape(boards)?;
    let goal = options::goal(given, Some(shape))?.unwrap_or_default();
    goal.board(shape)
        .map_err(|why| PyValueError::new_err(why.to_string()))?;
    Ok(goal)
}

#[pyfunction]
pub fn is_solvable(
    py: Python<'_>,
    boards: &Array<'_>,
    keywords: &Bound<'_, PyDict>,
    mut solvable: PyReadwriteArray1<'_, bool>,
) -> PyResult<()> {
    let goal = goal(&mut Keywords::new(keywords)?, boards)?;
    let solvable = solvable.as_slice_mut()?;
    with_boards!(boards of Tile, detached(py, || boards.is_solvable(&goal, solvable)))
}

/// The values of the keyword `heuristic`, or without one the true distances.
#[pyfunction]
pub fn measure(
    py: Python<'_>,
    boards: &Array<'_>,
    keywords: &Bound<'_, PyDict>,
    mut values: PyReadwriteArray1<'_, i64>,
    listener: Listener,
) -> PyResult<()> {
    let mut given = Keywords::new(keywords)?;
    let (goal, limits) = (goal(&mut given, boards)?, options::limits(&mut given)?);
    let heuristic: Option<String> = given.named("heuristic")?;
    given.finish()?;
    let values = values.as_slice_mut()?;
    with_boards!(boards of Tile, {
        let mut operation = |session: &_| match &heuristic {
            Some(name) => boards.estimate(name, &goal, &limits.machine, values, session),
            None => boards.distance(&goal, &limits, values, session),
        };
        Call::new().run_borrowing(py, &mut operation, listener)
    })
}
