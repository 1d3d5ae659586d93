//! One allowance of memory, shared by all tables and searches.
//!
//! Whatever grows with the input or the options takes a [`Lease`] first. If there is no room, unused
//! tables are evicted from the [`TableLru`]. If that is not enough the lease is refused. Where other
//! boards may be the cause, [`ExclusiveRetry`] notes it, so that the board is tried again alone.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{exclusive_retry::ExclusiveRetry, memory_limit, table_lru::TableLru};

#[derive(Debug)]
pub(crate) struct Budget {
    /// Found on first need: asking the system costs more than solving a small board.
    limit: OnceLock<u64>,
    overhead: u64,
    used: AtomicU64,
    pub lru: TableLru,
    pub retry: ExclusiveRetry,
}

/// A share of the budget, given back on drop.
#[derive(Debug)]
pub(crate) struct Lease {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Budget {
    /// Any machine has this much, so smaller needs are granted without asking.
    const ALWAYS_THERE: u64 = 32 << 20;

    /// `overhead` is what the rest of the process needs out of `limit`.
    pub fn new(limit: Option<u64>, overhead: u64) -> Arc<Self> {
        let limit = limit.map_or_else(OnceLock::new, |_| memory_limit(limit).into());
        Arc::new(Self {
            limit,
            overhead,
            used: AtomicU64::new(overhead),
            lru: TableLru::default(),
            retry: ExclusiveRetry::default(),
        })
    }

    pub fn limit(&self) -> u64 {
        *self.limit.get_or_init(|| memory_limit(None))
    }

    /// Whether `bytes` would fit if nothing else were leased.
    pub fn could_hold(&self, bytes: u64) -> bool {
        self.allows(self.overhead.saturating_add(bytes))
    }

    fn allows(&self, total: u64) -> bool {
        (total <= Self::ALWAYS_THERE && self.limit.get().is_none()) || total <= self.limit()
    }

    /// The message for something that does not fit.
    pub fn refusal(&self, need: &str) -> String {
        let limit = format_bytes(self.limit());
        format!("{need} would pass the memory limit of {limit}; see --memory")
    }

    pub fn lease(self: &Arc<Self>) -> Lease {
        Lease {
            budget: Arc::clone(self),
            bytes: 0,
        }
    }
}

impl Lease {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Grows or shrinks to `bytes`. Returns false, unchanged, if the budget has no room.
    pub fn resize(&mut self, bytes: u64) -> bool {
        self.resize_in_spare_room(bytes) || self.resize_by_evicting(bytes)
    }

    /// For what no board can do without: it is taken even if no room can be made.
    pub fn insist(&mut self, bytes: u64) {
        if !self.resize(bytes) {
            self.budget.used.fetch_add(bytes - self.bytes, Relaxed);
            self.bytes = bytes;
        }
    }

    /// For what a whole run keeps. A search that is short of memory for a moment must not end the
    /// run, so this fails only if the `need` could never fit.
    pub fn keep(&mut self, bytes: u64, need: &str) -> Result<(), String> {
        if !self.budget.could_hold(bytes) {
            return Err(self.refusal(need));
        }
        self.insist(bytes);
        Ok(())
    }

    pub fn refusal(&self, need: &str) -> String {
        self.budget.refusal(need)
    }

    /// Like [`Self::resize`], but as little as an 8-puzzle's table is never refused.
    pub fn resize_unless_small(&mut self, bytes: u64) -> bool {
        const SMALL: u64 = 512 << 10;
        if bytes <= SMALL {
            self.insist(bytes);
        }
        self.resize(bytes)
    }

    #[cold]
    fn resize_by_evicting(&mut self, bytes: u64) -> bool {
        let budget = Arc::clone(&self.budget);
        if !budget.could_hold(bytes) {
            return false;
        }
        let had_rivals = budget.retry.has_several_boards();
        while budget.lru.evict_one() {
            if self.resize_in_spare_room(bytes) {
                return true;
            }
        }
        let has_rivals = budget.retry.has_several_boards();
        // Another thread may have made room, or left, since the first look.
        let is_granted = self.resize_in_spare_room(bytes);
        if !is_granted && (had_rivals || has_rivals) {
            budget.retry.note_a_shortage();
        }
        is_granted
    }

    /// For what only saves time, and so is not worth another table's place.
    pub fn resize_in_spare_room(&mut self, bytes: u64) -> bool {
        let resized = |used: u64| {
            let total = (used - self.bytes).saturating_add(bytes);
            (bytes <= self.bytes || self.budget.allows(total)).then_some(total)
        };
        let granted = self
            .budget
            .used
            .fetch_update(Relaxed, Relaxed, resized)
            .is_ok();
        if granted {
            self.bytes = bytes;
        }
        granted
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// A size as `--memory` takes it: `196M`, `1.5G`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let amount = bytes as f64 / (1u64 << (10 * power)) as f64;
    let decimals = usize::from(amount < 10.0 && amount.fract() != 0.0);
    format!(
        "{amount:.decimals$}{}",
        ["B", "K", "M", "G", "T"][power as usize]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_share_one_limit() {
        let budget = Budget::new(Some(100), 10);
        let (mut first, mut second) = (budget.lease(), budget.lease());
        assert!(first.resize(60) && !second.resize(31) && second.resize(30));
        drop(first);
        assert!(second.resize(90) && !second.resize(91));
    }

    #[test]
    fn the_table_that_has_been_unused_for_longest_makes_room() {
        let budget = Budget::new(Some(100), 10);
        let [in_use, used_again, old] = [(); 3].map(|()| {
            let mut table = budget.lease();
            assert!(table.resize(30));
            let table = Arc::new(table);
            budget.lru.keep(&table);
            table
        });
        budget.lru.keep(&used_again);
        let tables = [&in_use, &used_again, &old].map(Arc::downgrade);
        let alive = || tables.each_ref().map(|table| table.strong_count() > 0);
        drop((used_again, old));

        let mut search = budget.lease();
        assert!(!search.resize(91) && !search.resize_in_spare_room(1));
        assert_eq!(alive(), [true; 3]);
        assert!(search.resize(30));
        assert_eq!(alive(), [true, true, false]);
        assert!(!search.resize(61) && search.resize(60));
        assert_eq!(alive(), [true, false, false]);
    }

    #[test]
    fn only_a_refusal_beside_others_is_worth_another_try() {
        let budget = Budget::new(Some(100), 0);
        let mut held = budget.lease();
        assert!(held.resize(50));
        let retry = &budget.retry;
        let ask = |bytes| retry.shared(1, || retry.watch(|| budget.lease().resize(bytes)));
        let beside_another = |bytes| {
            retry.shared(1, || {
                std::thread::scope(|scope| scope.spawn(|| ask(bytes)).join())
            })
        };
        assert_eq!(ask(60), (false, false));
        assert_eq!(beside_another(60).unwrap(), (false, true));
        assert_eq!(beside_another(101).unwrap(), (false, false));
    }
}
