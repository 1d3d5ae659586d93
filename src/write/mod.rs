//! From typed rows to bytes, and the places that they go to.
//!
//! A [`column`] says what a cell holds, a [`format`] how each type of value is spelt, and a
//! [`RowWriter`] joins the two. Workers format rows straight into their own buffers, because one
//! shared writer would be slower than the lookups that feed it.

mod carried;
mod cell;
mod column;
mod destination;
mod escape;
mod format;
pub mod paths;
mod reread;
mod row_writer;
mod solve_columns;
mod verify_columns;

pub use self::{
    carried::Carried,
    column::Column,
    destination::{Destination, EarlierResult, Screen, stdout_as_a_file, sync},
    escape::{guarded, printable, unguarded},
    format::Format,
    reread::{Blocks, RowEnds, RowReader},
    row_writer::RowWriter,
    solve_columns::{SolveColumn, SolveRow},
    verify_columns::{VerifyColumn, VerifyRow},
};
