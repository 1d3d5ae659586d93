//! Everything that looks for a path. A search works on a solvable board inside a frame.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | [`algorithms`] | One published algorithm to a file, written to be read |
//! | [`kernels`] | Tuned searches that stand in for some of those algorithms |
//! | [`beam`] | Beam search, for boards that are too large for a proof |
//! | [`packed`], [`space`] | Two ways to store boards: for moves that cost 1, and for any cost |
//!
//! A search leaves its path in the [`Task`], and tells the [`Meter`] each lower bound that it
//! proves. A path is called optimal only if that bound reaches its length.

mod algorithms;
mod beam;
mod buffers;
pub(crate) mod checkpoint;
mod fetch;
mod guided;
mod kernels;
pub(crate) mod labels;
mod meter;
mod open_list;
mod packed;
mod parameters;
pub(crate) mod short_try;
mod shortest_paths;
mod space;
mod spec;
mod states;
mod tables;
mod task;
mod watch;
mod weight;

#[cfg(feature = "train")]
pub use self::beam::train_beam_guide;
use self::spec::Spec;
pub use self::{algorithms::Algorithm, open_list::TieBreak};
pub(crate) use self::{
    algorithms::{fast_idastar, lookup},
    beam::{GUIDES, improve},
    buffers::Buffers,
    guided::{GuidedSearch, Step},
    meter::{Counts, Meter, Stop},
    parameters::Parameters,
    shortest_paths::ShortestPaths,
    spec::Takes,
    tables::PuzzleTables,
    task::Task,
    watch::{Expansion, Extent, Tracer, Watch},
    weight::Weight,
};
