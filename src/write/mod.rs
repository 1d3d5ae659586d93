//! From outcomes to rows, and the places that rows go to.

mod carried;
mod cell;
mod columns;
mod destination;
mod format;
mod rows;

pub use self::{
    carried::Carried,
    cell::{Cell, guarded},
    columns::{Answer, COLUMNS, Columns},
    destination::{Destination, check_is_not_an_input, is_terminal},
    format::{Format, RowWriter},
    rows::{RowReader, row_length},
};
