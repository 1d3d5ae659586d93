//! What outlasts one operation: who listens, the means to stop, and the tables in memory.

use std::{
    collections::HashMap,
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};

use anyhow::Result;

use super::MachineOptions;
use crate::{
    batch::Capacity,
    cancel::CancelToken,
    observer::Silent,
    reporter::Reporter,
    solver::Solver,
    system::{Cores, lock, make_allocator_thrifty, memory_limit},
    tables::{Cache, Store},
};

/// Runs operations one after another, and keeps the last one's tables for the next.
///
/// An operation that fails or is stopped may cancel the token, so the next needs a new session if
/// [`Self::cancel_token`] is cancelled.
pub struct Session {
    pub(crate) reporter: Arc<dyn Reporter>,
    pub(crate) cancel: CancelToken,
    /// Only the command line may change how the whole process allocates.
    pub(crate) owns_the_process: bool,
    /// The default memory limit and threads. Asking the system takes longer than a small operation.
    defaults: OnceLock<(u64, usize)>,
    store: Mutex<Option<(StoreSettings, Arc<Store>)>>,
    /// The solvers of `estimate` on that store, by heuristic. A named heuristic's tables are its solver's own.
    pub(super) estimators: Mutex<HashMap<String, Solver>>,
}

/// All that a store is made from.
#[derive(PartialEq)]
struct StoreSettings {
    memory: u64,
    reserved: u64,
    threads: usize,
    cache: PathBuf,
}

/// The machine, divided between the batch engine and the solvers.
pub(crate) struct Machine {
    pub capacity: Capacity,
    pub store: Arc<Store>,
}

impl Session {
    /// A session that speaks to the `reporter`.
    pub fn new(reporter: Arc<dyn Reporter>) -> Self {
        Self {
            reporter,
            cancel: CancelToken::new(),
            owns_the_process: false,
            defaults: OnceLock::new(),
            store: Mutex::new(None),
            estimators: Mutex::default(),
        }
    }

    /// Cancelling it makes the running operation save what is finished, and return an error.
    pub fn cancel_token(&self) -> &CancelToken {
        &self.cancel
    }

    fn defaults(&self) -> (u64, usize) {
        *(self.defaults).get_or_init(|| (memory_limit(None), Cores::new(None).total()))
    }

    /// The limit for the whole operation, in bytes.
    pub(crate) fn memory(&self, options: &MachineOptions) -> u64 {
        (options.memory).map_or_else(|| self.defaults().0, |given| memory_limit(Some(given)))
    }

    /// For workers that each have a workspace for so many `solvers`.
    pub(crate) fn machine(&self, options: &MachineOptions, solvers: usize) -> Result<Machine> {
        /// The program itself, and the reader's buffers.
        const BASE: u64 = 8 << 20;
        /// A worker's stack, its queued input and its rows.
        const PER_THREAD: u64 = 3 << 20;
        /// Its arrays of 9! entries.
        const PER_WORKSPACE: u64 = 2 << 20;
        /// With this much for each thread, what the allocator keeps back is under a tenth.
        const PLENTY: u64 = 1 << 30;
        options.check()?;
        let memory = self.memory(options);
        let per_thread = PER_THREAD + solvers as u64 * PER_WORKSPACE;
        let wanted = match options.threads {
            Some(given) => Cores::new(Some(given)).total(),
            None => self.defaults().1,
        };
        let threads = (wanted as u64).min(memory / 3 / per_thread).max(1);
        if self.owns_the_process && memory / threads < PLENTY {
            make_allocator_thrifty();
        }
        let waiting_bytes = (memory / 32).min(Capacity::MOST_WAITING_BYTES as u64);
        let settings = StoreSettings {
            memory,
            reserved: BASE + threads * per_thread + waiting_bytes,
            threads: threads as usize,
            cache: Cache::new(options.cache_dir.clone()).folder().into(),
        };
        let capacity = Capacity {
            threads: settings.threads,
            waiting_bytes: waiting_bytes as usize,
        };
        let store = self.store(settings);
        Ok(Machine { capacity, store })
    }

    /// The last operation's store, with its tables, if it was made from the same settings.
    fn store(&self, settings: StoreSettings) -> Arc<Store> {
        let mut kept = lock(&self.store);
        if kept.take_if(|(earlier, _)| *earlier != settings).is_some() {
            lock(&self.estimators).clear();
        }
        let make = || {
            let builder = Solver::builder()
                .memory(settings.memory)
                .reserve(settings.reserved)
                .threads(settings.threads)
                .cache_dir(&settings.cache)
                .observer(self.reporter.clone())
                .cancel_token(self.cancel.clone());
            (settings, builder.store())
        };
        Arc::clone(&kept.get_or_insert_with(make).1)
    }
}

/// A session that tells nobody anything.
impl Default for Session {
    fn default() -> Self {
        Self::new(Arc::new(Silent))
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
