//! The one way to stop work from outside.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::system::CacheAligned;

/// Stops every search and table build of the solvers that hold it. Its clones are the same token.
///
/// A cancelled search ends as if its time had run out: with the best path in hand, or else as
/// [`Status::Limit`](crate::Status::Limit). A token cannot be reset.
///
/// ```
/// use tilesolve::{CancelToken, Solver, Workspace};
///
/// let token = CancelToken::new();
/// let solver = Solver::builder().cancel_token(token.clone()).build()?;
/// token.cancel();
/// let outcome = solver.solve(&"8 6 7/2 5 4/3 0 1".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.reason(), Some("cancelled"));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<CacheAligned<AtomicBool>>);

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop, and returns without waiting for it.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether any clone has been cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// For work that already fails with I/O errors.
    pub(crate) fn check(&self) -> io::Result<()> {
        if self.is_cancelled() {
            return Err(io::Error::other("cancelled"));
        }
        Ok(())
    }
}
