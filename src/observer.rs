//! How the library tells a front end about slow work and trouble. It prints nothing itself.

use std::time::Duration;

/// Hears of slow work and of trouble. Every method may be called from any thread, and does nothing
/// by default.
///
/// ```
/// use std::sync::Arc;
/// use tilesolve::{Observer, Solver};
///
/// struct Log;
///
/// impl Observer for Log {
///     fn warn(&self, message: &str) {
///         eprintln!("warning: {message}");
///     }
/// }
///
/// let solver = Solver::builder().observer(Arc::new(Log)).build()?;
/// # Ok::<(), tilesolve::Error>(())
/// ```
pub trait Observer: Send + Sync {
    /// A table is being built, and `done` of it (0 to 1) is there.
    fn building(&self, _table: &str, _done: f64) {}

    /// That table is complete.
    fn built(&self, _table: &str) {}

    /// A long search has no path shorter than `bound` after expanding `nodes`.
    fn searching(&self, _bound: u32, _nodes: u64) {}

    /// A large iteration with this `bound` is predicted to take `time` in all, and `done` of it
    /// (0 to 1) is over. `shortest` is the length of the best path that is known meanwhile.
    fn iterating(&self, _bound: u32, _shortest: Option<usize>, _done: f64, _time: Duration) {}

    /// Spare time is going into a board whose best path so far has this many moves.
    fn improving(&self, _length: usize) {}

    /// Something went wrong that costs time but changes no answer, such as a damaged table.
    fn warn(&self, _message: &str) {}
}

pub(crate) struct Silent;

impl Observer for Silent {}
