//! The columns that a caller is handed.

use std::fmt;

use crate::board::Shape;

/// One column of what a [`Call`](crate::Call) gives.
///
/// ```
/// use tilesolve::{Call, Session, Values};
///
/// let boards = vec!["1 2 3/4 5 6/0 7 8".into(), "2 1 3/4 5 6/7 8 0".into()];
/// let call = Call::new("solve").column("board", boards).option("columns", ["path_length"]);
/// let lengths = call.run(&mut Session::new())?.remove(0);
/// assert_eq!(lengths.name(), "path_length");
/// assert_eq!(lengths.missing(), Some(&[false, true][..]));
/// assert!(matches!(lengths.into_values(), Values::Integers(values) if values[0] == 2));
/// # Ok::<(), tilesolve::CallError>(())
/// ```
#[derive(Debug)]
pub struct ResultColumn {
    name: String,
    values: Values,
    /// Empty if none is.
    missing: Vec<bool>,
}

/// The values of a [`ResultColumn`], one for each row. A missing one is 0, NaN or empty.
#[non_exhaustive]
pub enum Values {
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Numbers that may have fractions.
    Reals(Vec<f64>),
    /// Text, unchanged.
    Texts(Box<dyn Iterator<Item = String> + Send + Sync>),
    /// What none of the others can hold, such as lists and huge numbers, each as JSON.
    Json(Box<dyn Iterator<Item = String> + Send + Sync>),
    /// The tiles of boards of one shape, end to end.
    Boards(Shape, Vec<u16>),
}

impl ResultColumn {
    pub(crate) fn new(name: String, values: Values, missing: Vec<bool>) -> Self {
        Self {
            name,
            values,
            missing,
        }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// For each row, whether it has no value. `None` if all have one.
    pub fn missing(&self) -> Option<&[bool]> {
        Some(&self.missing[..]).filter(|missing| !missing.is_empty())
    }

    /// Hands the values over without a copy.
    pub fn into_values(self) -> Values {
        self.values
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integers(values) => f.debug_tuple("Integers").field(values).finish(),
            Self::Reals(values) => f.debug_tuple("Reals").field(values).finish(),
            Self::Texts(_) => f.debug_tuple("Texts").finish_non_exhaustive(),
            Self::Json(_) => f.debug_tuple("Json").finish_non_exhaustive(),
            Self::Boards(shape, tiles) => {
                f.debug_tuple("Boards").field(shape).field(tiles).finish()
            }
        }
    }
}
