//! The flags that limit a search, and say how much of the machine a run may use.

use std::{path::PathBuf, sync::Arc, time::Duration};

use clap::Args;

use super::values::{bytes, count, count_from_1_to, time};
use crate::{
    batch::Capacity,
    cli::{console::Console, guest::Machine},
    solver::{Solver, SolverBuilder},
    system::{Cores, make_allocator_thrifty, memory_limit},
    tables::{Cache, Store},
};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Give up on a board rather than expand more nodes
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_nodes: Option<u64>,
    /// Give up on a board after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub timeout: Option<Duration>,
    #[command(flatten)]
    pub machine: MachineFlags,
}

#[derive(Args)]
pub struct MachineFlags {
    /// For the whole run, such as 4G [default: 3/4 of what there is]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<u64>,
    /// Worker threads [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = count_from_1_to(Cores::MOST))]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub cache: CacheDir,
}

#[derive(Args)]
pub struct CacheDir {
    /// Where tables are kept [default: $TILESOLVE_CACHE_DIR, else the platform's cache folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub cache_dir: Option<PathBuf>,
}

impl LimitFlags {
    pub fn builder(&self) -> SolverBuilder {
        Solver::builder()
            .maybe(SolverBuilder::max_nodes, self.max_nodes)
            .maybe(SolverBuilder::timeout, self.timeout)
    }
}

impl MachineFlags {
    /// Divides the machine between the pipeline and the solvers' store.
    pub fn share(&self, console: &Arc<Console>) -> (Capacity, Arc<Store>) {
        self.share_among(1, console)
    }

    /// The same for workers that each have a workspace for so many `solvers`.
    pub fn share_among(&self, solvers: usize, console: &Arc<Console>) -> (Capacity, Arc<Store>) {
        /// The program itself, and the reader's buffers.
        const BASE: u64 = 8 << 20;
        /// A worker's stack, its queued input and its rows.
        const PER_THREAD: u64 = 3 << 20;
        /// Its arrays of 9! entries.
        const PER_WORKSPACE: u64 = 2 << 20;
        /// With this much for each thread, what the allocator keeps back is under a tenth.
        const PLENTY: u64 = 1 << 30;
        let memory = memory_limit(self.memory);
        let per_thread = PER_THREAD + solvers as u64 * PER_WORKSPACE;
        let wanted = Cores::new(self.threads).total() as u64;
        let most_threads = (memory / 3 / per_thread).max(1);
        let cores = wanted.min(most_threads);
        let guest = console.guest();
        if memory / cores < PLENTY && guest.is_none() {
            make_allocator_thrifty();
        }
        let searches = guest.and_then(|guest| guest.guided_searches);
        let threads = searches.unwrap_or(0).clamp(cores, most_threads);
        let waiting_bytes = (memory / 32).min(Capacity::MOST_WAITING_BYTES as u64);
        let machine = Machine {
            memory,
            reserved: BASE + threads * per_thread + waiting_bytes,
            cores: cores as usize,
            cache: Cache::new(self.cache.cache_dir.clone()).folder().into(),
        };
        let capacity = Capacity {
            threads: threads as usize,
            turns: (guest.filter(|_| searches.is_some()))
                .map(|guest| guest.host.messenger.turns(machine.cores)),
            waiting_bytes: waiting_bytes as usize,
        };
        let store = match guest {
            Some(guest) => guest.host.store(machine),
            None => machine.store(console.clone(), console.token()),
        };
        (capacity, store)
    }
}
