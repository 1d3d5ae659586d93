//! One allowance of memory, shared by all tables and searches.

use std::sync::{
    Arc, OnceLock, PoisonError, RwLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::memory_limit;

#[derive(Debug)]
pub(crate) struct Budget {
    /// Found on first need: asking the system costs more than solving a small board.
    limit: OnceLock<u64>,
    overhead: u64,
    used: AtomicU64,
    /// Held shared by searches that grow, and alone by one that needs all there is.
    crowd: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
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
            crowd: RwLock::default(),
            started: 0.into(),
            ended: 0.into(),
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

    /// Runs `work` beside other searches, and if it is `starved` there, once more on its own.
    pub fn share<R>(&self, mut work: impl FnMut() -> R, starved: impl Fn(&R) -> bool) -> R {
        let beside_others = self.crowd.read().unwrap_or_else(PoisonError::into_inner);
        let started = self.started.fetch_add(1, Relaxed);
        let began_alone = started == self.ended.load(Relaxed);
        let result = work();
        let stayed_alone = began_alone && self.started.load(Relaxed) == started + 1;
        self.ended.fetch_add(1, Relaxed);
        drop(beside_others);
        if starved(&result) && !stayed_alone {
            self.alone(work)
        } else {
            result
        }
    }

    /// Runs `work` once no search holds any memory.
    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _alone = self.crowd.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

impl Lease {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Grows or shrinks to `bytes`. Returns false, unchanged, if the budget has no room.
    pub fn resize(&mut self, bytes: u64) -> bool {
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
}
