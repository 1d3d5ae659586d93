//! Why a command that ran inside another program gave no result.

use std::io;

/// Why a [`Call`](crate::Call) gave no result. The messages are those of the command line.
///
/// ```
/// use tilesolve::{Call, CallError, Session};
///
/// let error = Call::new("generate").option("sise", ["4x4"]).run(&mut Session::new());
/// let message = "unknown option 'sise'; did you mean 'size'?";
/// assert_eq!(error.unwrap_err(), CallError::UnknownOption(message.into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The command has no option of that name.
    #[error("{0}")]
    UnknownOption(String),
    /// An option, an input or a function's answer is wrong.
    #[error("{0}")]
    Refused(String),
    /// A file cannot be read or written.
    #[error("{1}")]
    Io(io::ErrorKind, String),
    /// One of the caller's closures asked to stop.
    #[error("the call was stopped")]
    Stopped,
    /// The system would not start a thread, or a thread failed.
    #[error("{0}")]
    Failed(String),
}

impl CallError {
    pub(super) fn of(error: &anyhow::Error) -> Self {
        let message = format!("{error:#}");
        let mut causes = error.chain();
        match causes.find_map(|cause| cause.downcast_ref::<io::Error>()) {
            Some(cause) if cause.raw_os_error().is_some() => Self::Io(cause.kind(), message),
            _ => Self::Refused(message),
        }
    }
}
