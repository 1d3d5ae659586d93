//! Why the engine ended early.

/// Why a [`Batch`](crate::Batch) ended early.
///
/// ```
/// use tilesolve::{Batch, BatchError, CancelToken, Solver};
///
/// let token = CancelToken::new();
/// let solver = Solver::builder().cancel_token(token.clone()).build()?;
/// token.cancel();
/// let ending = Batch::new(&solver).run(["1 2/0 3".parse()?], |_, _| {});
/// assert_eq!(ending, Err(BatchError::Cancelled));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The solver's token was cancelled.
    #[error("the batch was cancelled")]
    Cancelled,
    /// The system would not start a thread.
    #[error("cannot start a thread: {0}")]
    NoThreads(String),
}
