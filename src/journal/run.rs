//! What a run writes, and where.

use std::path::Path;

use super::Identity;
use crate::output::Encoder;

/// A run on a file whose lock this process holds.
pub struct Run<'a> {
    /// The output as the user named it.
    pub path: &'a Path,
    pub identity: Identity,
    pub encoder: &'a Encoder,
    pub is_ordered: bool,
    /// Whether the record stays after a normal end.
    pub keeps_record: bool,
}
