//! A library for `LD_PRELOAD` that makes a local disk behave like the one named in `DISK`.
//!
//! | `DISK` | Behaviour |
//! | --- | --- |
//! | `no-locks` | `flock` is missing, as on some Lustre mounts |
//! | `strict-locks` | NFS's, Windows' and SMB's rules for locks, all at once |
//! | `smb` | Those locks, and no file that this process has open is renamed or replaced |
//! | `fails-at-sync`, `fails-at-close` | The quota is found to be full only then |
//! | `hangs-at-sync` | The server has gone away |

use std::{
    env,
    ffi::{CStr, c_char, c_int, c_void},
    fs, mem,
    path::PathBuf,
    ptr,
    sync::Mutex,
};

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn fcntl(descriptor: c_int, command: c_int, ...) -> c_int;
    fn __errno_location() -> *mut c_int;
}

const EBADF: c_int = 9;
const EACCES: c_int = 13;
const ENOSYS: c_int = 38;
const EDQUOT: c_int = 122;
const F_GETFL: c_int = 3;
const O_ACCMODE: c_int = 3;
const O_APPEND: c_int = 0o2000;
const LOCK_EX_NB: c_int = 2 | 4;

static LOCKED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The C library's own function of that name, whose type must be `F`.
unsafe fn original<F>(name: &CStr) -> F {
    let rtld_next = ptr::without_provenance_mut(usize::MAX);
    unsafe { mem::transmute_copy(&dlsym(rtld_next, name.as_ptr())) }
}

fn real_flock(descriptor: c_int, how: c_int) -> c_int {
    unsafe { original::<extern "C" fn(c_int, c_int) -> c_int>(c"flock")(descriptor, how) }
}

fn call(name: &CStr, descriptor: c_int) -> c_int {
    unsafe { original::<extern "C" fn(c_int) -> c_int>(name)(descriptor) }
}

fn disk_is(kind: &str) -> bool {
    env::var("DISK").is_ok_and(|disk| disk == kind)
}

fn fail(why: c_int) -> c_int {
    unsafe { *__errno_location() = why };
    -1
}

fn flags(descriptor: c_int) -> c_int {
    unsafe { fcntl(descriptor, F_GETFL) }
}

fn path(descriptor: c_int) -> PathBuf {
    fs::read_link(format!("/proc/self/fd/{descriptor}")).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn flock(descriptor: c_int, how: c_int) -> c_int {
    if disk_is("no-locks") {
        return fail(ENOSYS);
    }
    if disk_is("strict-locks") || disk_is("smb") {
        if flags(descriptor) & O_ACCMODE == 0 || flags(descriptor) & O_APPEND != 0 {
            return fail(EBADF);
        }
        LOCKED.lock().unwrap().push(path(descriptor));
    }
    real_flock(descriptor, how)
}

#[unsafe(no_mangle)]
extern "C" fn read(descriptor: c_int, buffer: *mut c_void, count: usize) -> isize {
    // Only the handle that has the lock can take it again.
    let is_locked = LOCKED.lock().unwrap().contains(&path(descriptor));
    if is_locked && real_flock(descriptor, LOCK_EX_NB) != 0 {
        return fail(EACCES) as isize;
    }
    type Read = extern "C" fn(c_int, *mut c_void, usize) -> isize;
    unsafe { original::<Read>(c"read")(descriptor, buffer, count) }
}

fn is_open(name: *const c_char) -> bool {
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap();
    let mut descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
    fs::canonicalize(name)
        .is_ok_and(|file| descriptors.any(|it| fs::read_link(it.path()).is_ok_and(|it| it == file)))
}

#[unsafe(no_mangle)]
extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    if disk_is("smb") && (is_open(from) || is_open(to)) {
        return fail(EACCES);
    }
    type Rename = extern "C" fn(*const c_char, *const c_char) -> c_int;
    unsafe { original::<Rename>(c"rename")(from, to) }
}

#[unsafe(no_mangle)]
extern "C" fn fsync(descriptor: c_int) -> c_int {
    if disk_is("fails-at-sync") {
        return fail(EDQUOT);
    }
    while disk_is("hangs-at-sync") {
        std::thread::park();
    }
    call(c"fsync", descriptor)
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(descriptor: c_int) -> c_int {
    fsync(descriptor)
}

#[unsafe(no_mangle)]
extern "C" fn close(descriptor: c_int) -> c_int {
    let was_written = flags(descriptor) & O_ACCMODE != 0;
    let result = call(c"close", descriptor);
    if was_written && disk_is("fails-at-close") {
        return fail(EDQUOT);
    }
    result
}
