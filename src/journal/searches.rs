//! Keeps the checkpoints of hard boards in the run record.

use std::{collections::BTreeMap, sync::Weak};

use super::record::{Journal, Note};
use crate::search::checkpoint::{Checkpoint, Checkpoints};

#[derive(Debug)]
pub(super) struct Searches {
    pub earlier: BTreeMap<u64, Checkpoint>,
    /// A solver may outlive its run, and must not keep the record open.
    pub journal: Weak<Journal>,
}

impl Checkpoints for Searches {
    fn load(&self, board: u64) -> Option<Checkpoint> {
        self.earlier.get(&board).cloned()
    }

    fn save(&self, board: u64, checkpoint: &Checkpoint) {
        if let Some(journal) = self.journal.upgrade() {
            // The journal remembers a failure, and the sink reports it.
            let _ = journal.append(&[Note::Search(board, checkpoint.clone())]);
        }
    }
}
