//! What the standard library has no call for.

use std::{fs::File, io};

/// Dropping a file hides the error of `close`, which is where NFS reports a write that failed.
#[cfg(unix)]
pub(crate) fn close(file: File) -> io::Result<()> {
    let descriptor = std::os::fd::IntoRawFd::into_raw_fd(file);
    // SAFETY: the file has given up its descriptor, so nothing else uses or closes it.
    match unsafe { libc::close(descriptor) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(not(unix))]
pub(crate) fn close(_file: File) -> io::Result<()> {
    Ok(())
}

/// The tighter of `ulimit -v` and `ulimit -d`, in bytes.
#[cfg(unix)]
pub(super) fn address_space() -> Option<u64> {
    let soft_limit = |resource| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the call only writes to `limit`.
        let is_known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        (is_known && limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as _)
    };
    let resources = [libc::RLIMIT_AS, libc::RLIMIT_DATA];
    resources.into_iter().filter_map(soft_limit).min()
}

#[cfg(not(unix))]
pub(super) fn address_space() -> Option<u64> {
    None
}

/// Stops glibc from hoarding. It keeps up to 64 MiB of freed blocks for each thread, and reserves
/// as much address space. This holds for the whole process, so only the tool may call it.
pub(crate) fn make_allocator_thrifty() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: `mallopt` takes plain numbers, and locks the allocator itself.
        let set = |option, value| unsafe { libc::mallopt(option, value) };
        set(libc::M_MMAP_THRESHOLD, 512 << 10);
        set(libc::M_TRIM_THRESHOLD, 1 << 20);
        if address_space().is_some() {
            set(libc::M_ARENA_MAX, 1);
        }
    }
}
