//! The operations that the command line and Python share.
//!
//! Each takes its options, an [`Input`], an [`Output`] and a [`Session`]. An option has the name
//! and the meaning of its flag, and the messages name the flags.
//!
//! ```
//! use tilesolve::ops::{self, Input, Output, Session, SolveOptions};
//! use tilesolve::ops::arrow_array::{cast::AsArray, types::Int64Type};
//!
//! let options = SolveOptions { columns: vec!["path_length".into()], ..Default::default() };
//! let input = Input { boards: vec!["8 6 7/2 5 4/3 0 1".into()], ..Default::default() };
//! let finished = ops::solve(&options, input, &Output::memory(), &Session::default())?;
//! let last_batch = finished.batches.last().expect("the first has only the schema");
//! assert_eq!(last_batch.column(0).as_primitive::<Int64Type>().value(0), 31);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod arrays;
mod compare;
mod dataset;
mod generate;
mod inputs;
mod job;
mod merge;
pub(crate) mod names;
mod options;
mod outputs;
pub mod parse;
mod pipeline;
mod read;
mod session;
mod solve;
mod verify;

use anyhow::Result;
use arrow_array::RecordBatch;
pub use {arrow_array, arrow_schema};

pub(crate) use self::outputs::{Outputs, width_of};
pub use self::{
    arrays::BoardArray,
    compare::{CompareOptions, MethodLists, ReportOptions, compare},
    dataset::{DatasetOptions, Split, dataset},
    generate::{Depths, Exclusions, GenerateOptions, generate},
    inputs::Input,
    merge::merge,
    options::{LimitOptions, MachineOptions, MethodOptions},
    outputs::{Destination, Output},
    read::read,
    session::Session,
    solve::{SolveOptions, solve},
    verify::{Extract, VerifyOptions, verify},
};
use crate::output::ResultWriter;
pub use crate::{
    input::ReadOptions,
    journal::Shard,
    output::{Format, holds_json},
    report::PlotKind,
    reporter::Reporter,
};

/// A cell of a result as text, as CSV would have it. Lists and structs are JSON. `None` for null.
pub fn cell_text(column: &arrow_array::ArrayRef, row: usize) -> Option<String> {
    let (text, _) = crate::input::Value::Arrow(column, row).text()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

/// What an operation that ran to its end returns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How well it went.
    pub completion: Completion,
    /// The result, if its destination is [`Destination::Memory`]. The first batch has no rows.
    pub batches: Vec<RecordBatch>,
}

/// How well an operation went. Its number is the command's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Completion {
    /// Every board got an answer.
    Answered = 0,
    /// The result is complete, but a row is `invalid` or `limit`, or an answer does not pass.
    BadRows = 1,
    /// An input could not be read, as [`Reporter::input_failed`] has heard. No file was replaced.
    Failed = 2,
}

impl Completion {
    pub(crate) fn with_trouble(has_trouble: bool) -> Self {
        match has_trouble {
            true => Self::BadRows,
            false => Self::Answered,
        }
    }

    /// If an input failed, a file is left as it was.
    fn leaves_untouched(self, out: &ResultWriter) -> bool {
        self == Self::Failed && out.is_a_file()
    }

    /// Completes an output that was made from the whole input.
    pub(crate) fn finish(self, out: ResultWriter, session: &Session) -> Result<Vec<RecordBatch>> {
        match self.leaves_untouched(&out) {
            true => Ok(Vec::new()),
            false => out.finish(&session.cancel),
        }
    }

    fn with(self, batches: Vec<RecordBatch>) -> Finished {
        Finished {
            completion: self,
            batches,
        }
    }
}

impl From<Completion> for Finished {
    fn from(completion: Completion) -> Self {
        completion.with(Vec::new())
    }
}
