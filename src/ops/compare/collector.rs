//! The one comparison that all workers add to, so that its memory does not grow with their number.

use std::sync::{Arc, Mutex};

use crate::{
    analysis::{BoardResults, Comparison},
    error::Error,
    system::{Budget, Lease, lock},
};

/// A table with more is of use to nobody, and each costs memory.
const MOST_GROUPS: usize = 10_000;

pub struct Collector(Mutex<Collected>);

struct Collected {
    comparison: Comparison,
    memory: Lease,
    /// Measuring takes a walk over all sums, so it waits until the records are this many.
    measure_at: u64,
    refusal: Option<Error>,
}

impl Collector {
    pub fn new(comparison: Comparison, budget: &Arc<Budget>) -> Self {
        Self(Mutex::new(Collected {
            comparison,
            memory: budget.lease(),
            measure_at: 0,
            refusal: None,
        }))
    }

    /// Fails, from then on, once the comparison has passed a limit.
    pub fn add(&self, results: impl IntoIterator<Item = BoardResults>) -> Result<(), Error> {
        let state = &mut *lock(&self.0);
        if state.refusal.is_none() {
            for board_results in results {
                state.comparison.add(board_results);
            }
            state.refusal = state.keep_to_the_limits().err().map(Error::Options);
        }
        state.refusal.clone().map_or(Ok(()), Err)
    }

    pub(super) fn change<R>(&self, change: impl FnOnce(&mut Comparison) -> R) -> R {
        change(&mut lock(&self.0).comparison)
    }

    /// Leaves it empty.
    pub fn take(&self) -> Comparison {
        self.change(std::mem::take)
    }
}

impl Collected {
    fn keep_to_the_limits(&mut self) -> Result<(), String> {
        if self.comparison.group_count() > MOST_GROUPS {
            return Err(format!("--by makes more than {MOST_GROUPS} groups"));
        }
        let records = self.comparison.records();
        if records < self.measure_at {
            return Ok(());
        }
        self.measure_at = records + records / 16;
        (self.memory).keep(self.comparison.bytes(), "the sums of the comparison")
    }
}
