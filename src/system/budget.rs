//! One allowance of memory, shared by all tables and searches.

use std::{
    fs,
    path::Path,
    sync::{
        Arc, OnceLock, PoisonError, RwLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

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
        let limit = limit.map_or_else(OnceLock::new, OnceLock::from);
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
        *self.limit.get_or_init(|| system_memory() / 4 * 3)
    }

    /// Whether `bytes` would fit if nothing else were leased.
    pub fn could_hold(&self, bytes: u64) -> bool {
        self.allows(self.overhead.saturating_add(bytes))
    }

    fn allows(&self, total: u64) -> bool {
        (total <= Self::ALWAYS_THERE && self.limit.get().is_none()) || total <= self.limit()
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

/// The machine's memory, or the limit of this process's cgroup if that is less.
fn system_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory())
        .filter(|&bytes| bytes > 0)
        .unwrap_or(4 << 30);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(machine, |limit| limit.min(machine))
}

/// The tightest limit on the groups listed in `groups` or on their parents, in cgroup v1 or v2.
/// Slurm and systemd set theirs below the root, which is the only place where `sysinfo` looks.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (base, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| {
            fs::read_to_string(base.join(group).join(file))
                .ok()?
                .trim()
                .parse::<u64>()
                .ok()
        };
        Path::new(group).ancestors().filter_map(read).min()
    });
    limits.min()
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
    fn the_tightest_cgroup_on_the_way_up_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "4096\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/old/memory.limit_in_bytes", "2048\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        assert_eq!(cgroup_limit("0::/job/step\n", root.path()), Some(4096));
        assert_eq!(
            cgroup_limit("5:cpu:/job\n4:memory:/old\n", root.path()),
            Some(2048)
        );
        assert_eq!(cgroup_limit("0::/\n", root.path()), None);
    }
}
