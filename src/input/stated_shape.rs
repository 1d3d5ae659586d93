//! Fields that say what shape a record's board has: `rows` and `cols`, or a `size` of `2x8`.

use super::fields::Fields;
use crate::board::Shape;

#[derive(Clone, Copy)]
pub enum StatedShape {
    Sides { rows: usize, cols: usize },
    Whole(usize),
}

impl StatedShape {
    /// Where the fields of these names state it, if they do.
    pub fn among(names: &[String]) -> Option<Self> {
        let field = |known: &[&str]| {
            let is_known = |name: &String| known.iter().any(|it| name.eq_ignore_ascii_case(it));
            names.iter().position(is_known)
        };
        let rows = field(&["rows", "nrows", "n_rows", "height"]);
        let cols = field(&["cols", "columns", "ncols", "n_cols", "width"]);
        match rows.zip(cols) {
            Some((rows, cols)) => Some(Self::Sides { rows, cols }),
            None => field(&["size", "shape"]).map(Self::Whole),
        }
    }

    /// `None` if the values are no shape, since such names can mean other things.
    pub fn of(self, fields: &Fields) -> Option<Shape> {
        let text = |field| str::from_utf8(fields.get(field).trim_ascii()).ok();
        // pandas writes whole numbers as floats in a column that has gaps.
        let side = |field| {
            let number: f64 = text(field)?.parse().ok()?;
            (number.fract() == 0.0).then_some(number as usize)
        };
        match self {
            Self::Sides { rows, cols } => Shape::new(side(rows)?, side(cols)?).ok(),
            Self::Whole(field) => text(field)?.parse().ok(),
        }
    }
}
