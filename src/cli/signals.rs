//! Ctrl-C and SIGTERM.
//!
//! No search, table build or read has to notice a signal. A thread of its own saves what is
//! finished and ends the process, so work in progress is simply never recorded.

use std::{
    process,
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use super::console::Console;
use crate::system::lock;

const POLL: Duration = Duration::from_millis(25);
/// How long saving may take. It blocks if the output is a pipe that nobody reads.
const GRACE: Duration = Duration::from_millis(600);

static EXIT_STATUS: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static SAVE: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
static ADVICE: Mutex<Option<String>> = Mutex::new(None);

/// Starts the thread that handles the first signal. A second one ends the process at once.
pub fn watch(console: Arc<Console>) {
    let stop = move || {
        while EXIT_STATUS.load(Relaxed) == 0 {
            thread::sleep(POLL);
        }
        let (finished, wait) = mpsc::channel::<()>();
        thread::spawn(move || {
            let _finished = finished;
            lock(&SAVE).take().into_iter().for_each(|save| save());
            console.clear();
            lock(&ADVICE)
                .iter()
                .for_each(|advice| console.stopped(advice));
        });
        let _ = wait.recv_timeout(GRACE);
        process::exit(EXIT_STATUS.load(Relaxed) as i32);
    };
    // If any of this fails, the signal keeps its default effect, which `--resume` also survives.
    if thread::Builder::new().spawn(stop).is_ok() {
        let is_stopping = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            let _ =
                flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&is_stopping));
            let _ = flag::register(signal, Arc::clone(&is_stopping));
            let _ = flag::register_usize(signal, Arc::clone(&EXIT_STATUS), 128 + signal as usize);
        }
    }
}

/// Sets what to do before stopping.
pub fn on_stop(save: impl FnOnce() + Send + 'static) {
    *lock(&SAVE) = Some(Box::new(save));
}

/// Sets what to say on stopping.
pub fn advise(advice: String) {
    *lock(&ADVICE) = Some(advice);
}

/// Never returns if a signal has come. Ctrl-C also ends the program that feeds a pipe, and that
/// end of the input must not pass for the end of the run.
pub fn yield_to_a_stop() {
    while EXIT_STATUS.load(Relaxed) != 0 {
        thread::park();
    }
}
