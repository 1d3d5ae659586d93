//! From typed rows to bytes, and the places that they go to.
//!
//! A [`column`] says what a cell holds, a [`format`] how each type of value is spelt, and a
//! [`RowWriter`] joins the two. Workers format rows straight into their own buffers, because one
//! shared writer would be slower than the lookups that feed it.

mod asked;
mod carried;
mod cell;
mod column;
mod destination;
mod escape;
mod format;
mod generate_columns;
mod memory;
mod packed;
pub mod paths;
mod read_columns;
mod reread;
mod row_writer;
mod solve_columns;
mod verify_columns;

pub use self::{
    asked::AskedColumns,
    carried::Carried,
    cell::ValueType,
    column::Column,
    destination::{Catcher, Destination, EarlierResult, Screen, stdout_as_a_file, sync},
    escape::{guarded, printable, unguarded},
    format::{Format, RowFormat, spool::TypedLines},
    generate_columns::{GenerateColumn, GenerateRow},
    memory::{MemoryOutput, ResultColumn, Values},
    packed::npy,
    read_columns::{ReadColumn, ReadRow},
    reread::{Blocks, CellReader, RowEnds, RowReader},
    row_writer::{Defaults, RowWriter},
    solve_columns::{PathStep, SolveColumn, SolveRow},
    verify_columns::{VerifyColumn, VerifyRow},
};
