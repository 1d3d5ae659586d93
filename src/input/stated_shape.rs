//! Where an input says what shape its boards have: in `rows` and `cols`, in a `size` of `2x8`, or
//! once for all of them.

use std::borrow::Cow;

use super::{fields::ValueSource, names::is_any_of};
use crate::board::Shape;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct StatedShape {
    rows: Option<ValueSource>,
    cols: Option<ValueSource>,
    size: Option<ValueSource>,
    /// The shape of the boards that state none themselves.
    pub of_all: Option<Shape>,
}

impl StatedShape {
    /// Takes note of those of the `columns` whose names speak of a shape. The first of a kind counts.
    pub fn with<'a>(mut self, columns: impl Iterator<Item = (&'a str, ValueSource)>) -> Self {
        for (name, place) in columns {
            let is_any = |known: &[&str]| is_any_of(known, name);
            if is_any(&["rows", "nrows", "n_rows", "height"]) {
                self.rows.get_or_insert(place);
            } else if is_any(&["cols", "columns", "ncols", "n_cols", "width"]) {
                self.cols.get_or_insert(place);
            } else if is_any(&["size", "shape"]) {
                self.size.get_or_insert(place);
            }
        }
        self
    }

    /// Whether no record can state a shape.
    #[inline]
    pub fn is_absent(&self) -> bool {
        (self.rows.is_none() || self.cols.is_none()) && self.size.is_none() && self.of_all.is_none()
    }

    /// The shape of the record that has these `values`. Values that are no shape are passed over,
    /// since such names can mean other things.
    pub fn of<'a>(&self, value: impl Fn(ValueSource) -> Cow<'a, [u8]>) -> Option<Shape> {
        let of_sides = || sides(&value(self.rows?), &value(self.cols?));
        let of_size = || {
            let size = value(self.size?);
            match size.trim_ascii() {
                // numpy's `(2, 8)`, or a list.
                [b'[' | b'(', inside @ .., b']' | b')'] => {
                    let comma = memchr::memchr(b',', inside)?;
                    sides(&inside[..comma], &inside[comma + 1..])
                }
                size => str::from_utf8(size).ok()?.parse().ok(),
            }
        };
        of_sides().or_else(of_size).or(self.of_all)
    }
}

fn sides(rows: &[u8], cols: &[u8]) -> Option<Shape> {
    // pandas writes whole numbers as floats in a column that has gaps.
    let side = |text: &[u8]| {
        let number: f64 = str::from_utf8(text.trim_ascii()).ok()?.parse().ok()?;
        (number.fract() == 0.0).then_some(number as usize)
    };
    Shape::new(side(rows)?, side(cols)?).ok()
}
