//! Ctrl-C and SIGTERM.
//!
//! The handler cancels the session's token, so that a batch saves what is finished and joins
//! its workers. A thread of its own then ends the process, because the main one may be in a call
//! that no token can interrupt, such as a write to a pipe that nobody reads.

use std::{
    ffi::c_int,
    mem, process,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicI32, Ordering::SeqCst, fence},
        mpsc,
    },
    thread,
    time::Duration,
};

use libc::{SIGINT, SIGTERM};

use super::console::Console;
use crate::{cancel::CancelToken, system::lock};

const POLL: Duration = Duration::from_millis(25);
/// GNU `timeout` signals the process and then its group. A second signal this soon is the same one.
const ECHO: Duration = Duration::from_millis(200);
const TIME_TO_SAVE: Duration = Duration::from_millis(600);
const TIME_TO_SPEAK: Duration = Duration::from_millis(100);

/// 0 until a signal has come.
static EXIT_STATUS: AtomicI32 = AtomicI32::new(0);
static WAS_TYPED: AtomicBool = AtomicBool::new(false);
static IS_PAST_THE_ECHO: AtomicBool = AtomicBool::new(false);
/// Held while the command runs, and so may have finished rows to save.
static RUNNING: Mutex<()> = Mutex::new(());

/// Handles the first signal gently. A second one ends the process at once.
pub fn watch(console: Arc<Console>, token: &CancelToken) {
    // A write past `ulimit -f` then fails like any other, instead of killing the process.
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    // If any of this fails, the signal keeps its default effect, which `--resume` also survives.
    if thread::Builder::new().spawn(|| stop(console)).is_err() {
        return;
    }
    for signal in [SIGINT, SIGTERM] {
        let token = token.clone();
        handle(signal, move |was_typed| {
            WAS_TYPED.fetch_or(was_typed, SeqCst);
            if IS_PAST_THE_ECHO.load(SeqCst) {
                return end_at_once(signal, was_typed);
            }
            EXIT_STATUS.store(128 + signal, SeqCst);
            // Whoever sees the cancellation must see its cause too.
            fence(SeqCst);
            token.cancel();
        });
    }
}

/// `handler` hears whether the signal was typed on the terminal. It must be async-signal-safe.
#[cfg(unix)]
fn handle(signal: c_int, handler: impl Fn(bool) + Send + Sync + 'static) {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    let inherited = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    // A script starts its background jobs so, to keep its own Ctrl-C from them.
    if signal == SIGINT && inherited == libc::SIG_IGN {
        return;
    }
    let action = move |info: &libc::siginfo_t| handler(signal == SIGINT && is_from_kernel(info));
    // SAFETY: the handler only uses atomics, `signal`, `raise` and `_exit`.
    let _ = unsafe { signal_hook_registry::register_sigaction(signal, action) };
}

#[cfg(not(unix))]
fn handle(signal: c_int, handler: impl Fn(bool) + Send + Sync + 'static) {
    // SAFETY: the handler only uses atomics and `_exit`.
    let _ = unsafe { signal_hook_registry::register(signal, move || handler(false)) };
}

#[cfg(unix)]
fn is_from_kernel(info: &libc::siginfo_t) -> bool {
    if cfg!(target_os = "linux") {
        return info.si_code > 0;
    }
    // SAFETY: SIGINT always has a sender's id, which is 0 for the kernel.
    unsafe { info.si_pid() == 0 }
}

/// A shell ends its loop on Ctrl-C only if the command died of that signal. Inside a handler, the
/// death comes when the handler returns.
fn die_of_ctrl_c() {
    // SAFETY: both calls are async-signal-safe, and the default action runs no code.
    unsafe {
        libc::signal(SIGINT, libc::SIG_DFL);
        libc::raise(SIGINT);
    }
}

fn end_at_once(signal: c_int, was_typed: bool) {
    if was_typed {
        return die_of_ctrl_c();
    }
    // SAFETY: unlike `exit`, it runs nothing that may be in the middle of a change.
    unsafe { libc::_exit(128 + signal) }
}

fn stop(console: Arc<Console>) {
    while EXIT_STATUS.load(SeqCst) == 0 {
        thread::sleep(POLL);
    }
    let _ = thread::Builder::new().spawn(|| {
        thread::sleep(ECHO);
        IS_PAST_THE_ECHO.store(true, SeqCst);
    });
    // The lock is never given back, so that no command can begin to write.
    allow(TIME_TO_SAVE, || mem::forget(lock(&RUNNING)));
    allow(TIME_TO_SPEAK, move || {
        console.clear();
        console.point_to_unfinished_files();
    });
    if WAS_TYPED.load(SeqCst) {
        die_of_ctrl_c();
    }
    process::exit(EXIT_STATUS.load(SeqCst));
}

/// Waits for `work`, but no longer than `time`.
fn allow(time: Duration, work: impl FnOnce() + Send + 'static) {
    let (finished, wait) = mpsc::channel::<()>();
    let _ = thread::Builder::new().spawn(move || {
        work();
        drop(finished);
    });
    let _ = wait.recv_timeout(time);
}

/// Runs the command, which a stop gives a moment to save its rows. Never returns after a signal, so
/// that what the signal cut short is reported neither as a result nor as an error.
pub fn run_until_stopped<T>(command: impl FnOnce() -> T) -> T {
    let running = lock(&RUNNING);
    let result = command();
    drop(running);
    fence(SeqCst);
    while EXIT_STATUS.load(SeqCst) != 0 {
        thread::park();
    }
    result
}
