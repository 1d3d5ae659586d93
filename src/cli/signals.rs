//! Ctrl-C and SIGTERM.
//!
//! The handler cancels the process's one token, so that a batch saves what is finished and joins
//! its workers. A thread of its own then ends the process, because the main one may be in a call
//! that no token can interrupt, such as a write to a pipe that nobody reads.

use std::{
    mem, process,
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicI32, Ordering::SeqCst, fence},
        mpsc,
    },
    thread,
    time::Duration,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    low_level,
};

use super::console::Console;
use crate::{cancel::CancelToken, system::lock};

const POLL: Duration = Duration::from_millis(25);
const TIME_TO_SAVE: Duration = Duration::from_millis(600);
const TIME_TO_SPEAK: Duration = Duration::from_millis(100);

static TOKEN: LazyLock<CancelToken> = LazyLock::new(CancelToken::new);
/// 0 until a signal has come.
static EXIT_STATUS: AtomicI32 = AtomicI32::new(0);
/// Held while there may be finished rows to save.
static UNSAVED: Mutex<()> = Mutex::new(());
static ADVICE: Mutex<Option<String>> = Mutex::new(None);

/// The token of every solver and batch in this process.
pub fn token() -> &'static CancelToken {
    &TOKEN
}

/// Handles the first signal gently. A second one ends the process at once.
pub fn watch(console: Arc<Console>) {
    // If any of this fails, the signal keeps its default effect, which `--resume` also survives.
    if thread::Builder::new().spawn(|| stop(console)).is_err() {
        return;
    }
    let token = token();
    for signal in [SIGINT, SIGTERM] {
        let handler = move || {
            if EXIT_STATUS.swap(128 + signal, SeqCst) != 0 {
                low_level::exit(128 + signal);
            }
            // Whoever sees the cancellation must see its cause too.
            fence(SeqCst);
            token.cancel();
        };
        // SAFETY: the handler only uses atomics and `_exit`, which are async-signal-safe.
        let _ = unsafe { low_level::register(signal, handler) };
    }
}

fn stop(console: Arc<Console>) {
    while EXIT_STATUS.load(SeqCst) == 0 {
        thread::sleep(POLL);
    }
    // The lock is never given back, so that no batch can begin to write.
    allow(TIME_TO_SAVE, || mem::forget(lock(&UNSAVED)));
    allow(TIME_TO_SPEAK, move || {
        console.clear();
        if let Some(advice) = &*lock(&ADVICE) {
            console.stopped(advice);
        }
    });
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

/// Runs work that notices the token, and that a stop should wait for. Never returns after a signal.
pub fn let_it_save<T>(work: impl FnOnce() -> T) -> T {
    let unsaved = lock(&UNSAVED);
    let result = work();
    drop(unsaved);
    yield_to_a_stop();
    result
}

/// Sets what to say on stopping.
pub fn advise(advice: String) {
    *lock(&ADVICE) = Some(advice);
}

/// Never returns if a signal has come, so that what it cut short is not reported as a result.
pub fn yield_to_a_stop() {
    fence(SeqCst);
    while EXIT_STATUS.load(SeqCst) != 0 {
        thread::park();
    }
}
