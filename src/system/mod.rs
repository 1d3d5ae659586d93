//! What the searches need from the machine: cores, memory, locks and processor features.

mod aligned;
mod allowance;
mod budget;
mod cores;
pub(crate) mod cpu;
mod exclusive_retry;
mod file_lock;
pub(crate) mod lanes;
mod libc_calls;
mod table_lru;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::{
    aligned::{AlignedVec, CacheAligned, aligned},
    allowance::memory_limit,
    budget::{Budget, Lease, format_bytes},
    cores::Cores,
    file_lock::LockedFile,
    libc_calls::{close, make_allocator_thrifty},
    words::{HugeArray, SharedWords, Words},
};

/// Locks a mutex even if its last holder panicked. That panic ends the run; a second would only hide it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
