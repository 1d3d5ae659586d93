//! How the library tells a front end about slow work and trouble. It prints nothing itself.

/// Every method may be called from any thread.
pub(crate) trait Observer: Send + Sync {
    /// A table is being built, and `done` of it (0 to 1) is there.
    fn building(&self, _table: &str, _done: f64) {}

    fn built(&self, _table: &str) {}

    /// A long search has no path shorter than `bound` after expanding `nodes`.
    fn searching(&self, _bound: u32, _nodes: u64) {}

    fn warn(&self, _message: &str) {}
}

pub(crate) struct Silent;

impl Observer for Silent {}
