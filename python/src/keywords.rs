//! Takes typed values out of a call's keywords.

use std::{fmt::Display, path::PathBuf, str::FromStr, time::Duration};

use pyo3::{
    conversion::FromPyObjectOwned,
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyBool, PyDict, PyString},
};
use tilesolve::{Shape, ops::parse};

/// A keyword that is `None` counts as not given.
pub struct Keywords<'py> {
    unused: Vec<(String, Bound<'py, PyAny>)>,
}

pub fn bad_value(name: &str, why: impl Display) -> PyErr {
    PyValueError::new_err(format!("{name}: {why}"))
}

/// A value as a person would write it. A number becomes its digits.
fn text_of(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    match value.is_instance_of::<PyBool>() {
        true => Err(PyValueError::new_err(format!("{name} needs a value"))),
        false => Ok(value.str()?.to_string_lossy().into_owned()),
    }
}

impl<'py> Keywords<'py> {
    pub fn new(given: &Bound<'py, PyDict>) -> PyResult<Self> {
        let given = given.iter().filter(|(_, value)| !value.is_none());
        let unused = given.map(|(name, value)| Ok((name.extract()?, value)));
        Ok(Self {
            unused: unused.collect::<PyResult<_>>()?,
        })
    }

    fn take(&mut self, name: &'static str) -> Option<Bound<'py, PyAny>> {
        let index = self.unused.iter().position(|(given, _)| given == name)?;
        Some(self.unused.swap_remove(index).1)
    }

    /// Fails if a keyword of a signature is left that nothing has taken.
    pub fn finish(self) -> PyResult<()> {
        let refuse = |(name, _): &_| Err(PyTypeError::new_err(format!("{name} has no use here")));
        self.unused.first().map_or(Ok(()), refuse)
    }

    /// True, false, or not given.
    pub fn truth(&mut self, name: &'static str) -> PyResult<Option<bool>> {
        let refusal = |_| PyValueError::new_err(format!("{name} is either true or false"));
        self.take(name)
            .map(|it| it.extract().map_err(refusal))
            .transpose()
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        Ok(self.truth(name)?.unwrap_or(false))
    }

    /// A value that only text can spell, such as the name of an algorithm.
    pub fn parsed<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let parse = |value| parse(&text_of(name, &value)?).map_err(|why| bad_value(name, why));
        self.take(name).map(parse).transpose()
    }

    pub fn named<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.parsed(name, T::from_str)
    }

    /// A value that Python has a type for, or else the command line's spelling of it, such as `"4G"`.
    pub fn typed<T: FromPyObjectOwned<'py>, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let convert = |value: Bound<'py, PyAny>| match value.extract() {
            Ok(typed) if !value.is_instance_of::<PyBool>() => Ok(typed),
            _ => parse(&text_of(name, &value)?).map_err(|why| bad_value(name, why)),
        };
        self.take(name).map(convert).transpose()
    }

    pub fn count<T: TryFrom<u64> + FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
    ) -> PyResult<Option<T>> {
        self.typed(name, parse::count)
    }

    pub fn time(&mut self, name: &'static str) -> PyResult<Option<Duration>> {
        self.typed(name, parse::time)
    }

    pub fn path(&mut self, name: &'static str) -> PyResult<Option<PathBuf>> {
        self.take(name).map(|path| path.extract()).transpose()
    }

    /// `"4x5"` or `(4, 5)`.
    pub fn shape(&mut self, name: &'static str) -> PyResult<Option<Shape>> {
        let convert = |value: Bound<'py, PyAny>| {
            let shape = match value.extract::<[usize; 2]>() {
                Ok([rows, cols]) => Shape::new(rows, cols),
                Err(_) => text_of(name, &value)?.parse(),
            };
            shape.map_err(|why| bad_value(name, why))
        };
        self.take(name).map(convert).transpose()
    }

    /// The items of an iterable, or a lone value as the only item.
    fn items(&mut self, name: &'static str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let Some(value) = self.take(name) else {
            return Ok(Vec::new());
        };
        let items = match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
            _ => vec![value],
        };
        match items.is_empty() {
            true => Err(PyValueError::new_err(format!("{name} is an empty list"))),
            false => Ok(items),
        }
    }

    pub fn paths(&mut self, name: &'static str) -> PyResult<Vec<PathBuf>> {
        self.items(name)?
            .iter()
            .map(|path| path.extract())
            .collect()
    }

    /// Values that `_call.py` has made ready.
    pub fn prepared<T: FromPyObjectOwned<'py> + Default>(
        &mut self,
        name: &'static str,
    ) -> PyResult<T> {
        self.take(name)
            .map_or(Ok(T::default()), |it| it.extract().map_err(Into::into))
    }

    /// A list in which a comma is part of its item.
    pub fn each<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Vec<T>> {
        let parse = |item| parse(&text_of(name, item)?).map_err(|why| bad_value(name, why));
        self.items(name)?.iter().map(parse).collect()
    }

    /// A list, or a text with commas between its items.
    pub fn list<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Vec<T>> {
        let split = |text: &str| text.split(',').map(&parse).collect::<Result<Vec<T>, E>>();
        Ok(self.each(name, split)?.into_iter().flatten().collect())
    }
}
