//! How an operation speaks to the person or the program that started it.

use std::{io, path::Path};

use crate::observer::Observer;

/// Hears an operation's progress and messages, besides what an [`Observer`] hears of its searches.
/// Every method may be called from any thread, and does nothing by default.
pub trait Reporter: Observer {
    /// So many boards are `done`. For a file, the `total` is an estimate.
    fn progress(&self, _done: u64, _total: Option<u64>) {}

    /// The work on the boards has ended, and only the summary follows.
    fn end_progress(&self) {}

    /// A line of the summary.
    fn note(&self, _text: &str) {}

    /// A suggestion, such as an option that was probably meant.
    fn hint(&self, text: &str) {
        self.note(text);
    }

    /// A line of the summary that tells how an input was changed, guessed at or left unused. A front
    /// end that shows no summary must show these.
    fn caveat(&self, text: &str) {
        self.note(text);
    }

    /// A hint that an input was probably not taken as it was meant. It too must be shown.
    fn doubt(&self, text: &str) {
        self.hint(text);
    }

    /// An input cannot be read to its end. The operation goes on with the other inputs.
    fn input_failed(&self, _error: &anyhow::Error) {}

    /// Rows are being written to this `part` file, where they stay if the operation does not finish.
    fn writing_to(&self, _part: &Path, _can_resume: bool) {}

    /// Calls `write`, which prints on the terminal. A progress bar should be hidden meanwhile.
    fn suspend(&self, write: &dyn Fn() -> io::Result<()>) -> io::Result<()> {
        write()
    }
}

impl Reporter for crate::observer::Silent {}
