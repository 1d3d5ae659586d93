//! Runs an operation on a thread of its own, while the calling thread does all that needs Python:
//! it notices Ctrl-C, shows the progress, logs the messages and calls the heuristic functions.

use std::{
    io, mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};
use tilesolve::{
    Board, Heuristic, Observer, Shape,
    ops::{Finished, Reporter, Session},
};

/// The time between two looks at signals and progress.
const TICK: Duration = Duration::from_millis(50);
/// Nothing interrupts a read from a silent pipe, so a stop waits no longer than this for one.
const PATIENCE_WITH_A_PIPE: Duration = Duration::from_millis(500);
/// As much as the main thread of the command line has.
const STACK_BYTES: usize = 8 << 20;
/// The levels of Python's `logging`.
const INFO: u8 = 20;
const WARNING: u8 = 30;

/// The last call's session, with its tables. A call takes it out, so that others which run
/// meanwhile, on another thread or in a forked child, never wait for it. It is locked only under the
/// GIL, as `fork` is.
static IDLE_SESSION: Mutex<Option<(Session, Arc<Mailbox>)>> = Mutex::new(None);

pub type Operation = Box<dyn FnOnce(&Session) -> anyhow::Result<Finished> + Send>;

/// What the operation's threads need of the calling one.
enum Request {
    Estimate {
        function: usize,
        shape: Shape,
        tiles: Vec<u16>,
        answer: Sender<Vec<f64>>,
    },
    End,
}

/// Holds what an operation reports, until the calling thread next looks.
#[derive(Default)]
struct Mailbox(Mutex<Mail>);

#[derive(Default)]
struct Mail {
    messages: Vec<(u8, String)>,
    progress: (u64, Option<u64>),
    /// The table that is being built, and how much of it is there.
    building: Option<(String, f64)>,
    failure: Option<PyErr>,
}

/// One call, before it runs.
pub struct Call {
    sender: Sender<Request>,
    requests: Receiver<Request>,
    functions: Vec<Py<PyAny>>,
    log: Py<PyAny>,
    progress: Option<Py<PyAny>>,
    /// Whether an input may be a pipe.
    pub may_block: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Call {
    pub fn new(log: Py<PyAny>, progress: Option<Py<PyAny>>) -> Self {
        let (sender, requests) = mpsc::channel();
        Self {
            sender,
            requests,
            functions: Vec::new(),
            log,
            progress,
            may_block: false,
        }
    }

    /// A heuristic that asks this Python function, on the calling thread.
    pub fn heuristic(
        &mut self,
        name: &str,
        estimate: Py<PyAny>,
        batch: usize,
        admissible: bool,
    ) -> PyResult<Heuristic> {
        let (function, sender) = (self.functions.len(), self.sender.clone());
        self.functions.push(estimate);
        let ask = move |shape, tiles: &[u16]| {
            let (answer, answered) = mpsc::channel();
            let tiles = tiles.to_vec();
            sender
                .send(Request::Estimate {
                    function,
                    shape,
                    tiles,
                    answer,
                })
                .ok()?;
            answered.recv().ok()
        };
        Heuristic::from_batch_fn(name, batch, admissible, ask).map_err(|why| exception(&why.into()))
    }

    pub fn run(self, py: Python<'_>, operation: Operation) -> PyResult<Finished> {
        let (session, mailbox) = lock(&IDLE_SESSION).take().unwrap_or_else(|| {
            let mailbox = Arc::new(Mailbox::default());
            (Session::new(mailbox.clone()), mailbox)
        });
        let cancel = session.cancel_token().clone();
        let end = EndOnDrop(self.sender.clone());
        let work = move || {
            let _end = end;
            (operation(&session), session)
        };
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
        let ((result, session), call) = py.detach(|| {
            if let Err(stop) = self.serve(&mailbox) {
                cancel.cancel();
                if self.wait_for_the_end() {
                    let _ = thread.join();
                }
                return Err(stop);
            }
            let bug = |_| PyRuntimeError::new_err("a thread failed; this is a bug in tilesolve");
            Ok((thread.join().map_err(bug)?, self))
        })?;
        let delivered = call.deliver(py, &mailbox);
        *lock(&mailbox.0) = Mail::default();
        // A token cannot be reset, so the session of a cancelled call is dropped.
        if !cancel.is_cancelled() {
            *lock(&IDLE_SESSION) = Some((session, mailbox));
        }
        delivered?;
        result.map_err(|error| exception(&error))
    }

    /// Returns once the operation has ended, or else with the reason to stop it.
    fn serve(&self, mailbox: &Mailbox) -> PyResult<()> {
        let mut next_tick = Instant::now() + TICK;
        loop {
            match (self.requests).recv_timeout(next_tick.saturating_duration_since(Instant::now()))
            {
                Ok(Request::Estimate {
                    function,
                    shape,
                    tiles,
                    answer,
                }) => {
                    _ = answer.send(Python::attach(|py| {
                        self.estimate(py, function, shape, tiles)
                    })?);
                }
                Ok(Request::End) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if Instant::now() >= next_tick {
                Python::attach(|py| self.deliver(py, mailbox))?;
                next_tick = Instant::now() + TICK;
            }
        }
    }

    /// Refuses all further requests. Returns whether the operation has ended.
    fn wait_for_the_end(&self) -> bool {
        let patience = if self.may_block {
            PATIENCE_WITH_A_PIPE
        } else {
            Duration::MAX
        };
        let mut requests = std::iter::from_fn(|| self.requests.recv_timeout(patience).ok());
        requests.any(|request| matches!(request, Request::End))
    }

    /// Runs Python's signal handlers first, so this is where Ctrl-C is noticed.
    fn deliver(&self, py: Python<'_>, mailbox: &Mailbox) -> PyResult<()> {
        py.check_signals()?;
        let mut mail = lock(&mailbox.0);
        let (messages, failure) = (mem::take(&mut mail.messages), mail.failure.take());
        let ((done, total), building) = (mail.progress, mail.building.clone());
        drop(mail);
        for message in messages {
            self.log.call1(py, message)?;
        }
        if let Some(progress) = &self.progress {
            progress.call1(py, (done, total, building))?;
        }
        failure.map_or(Ok(()), Err)
    }

    /// Each call gets an array of its own, which the function may keep or change.
    fn estimate(
        &self,
        py: Python<'_>,
        function: usize,
        shape: Shape,
        tiles: Vec<u16>,
    ) -> PyResult<Vec<f64>> {
        py.check_signals()?;
        let signed = tiles.iter().map(|&tile| tile.cast_signed()).collect();
        let boards = crate::output::boards(py, (shape.rows(), shape.cols()), signed)?;
        let values = self.functions[function].bind(py).call1((boards,))?;
        let values = values.cast::<PyArray1<f64>>()?.to_vec()?;
        let mut pairs = tiles.chunks(shape.cells()).zip(&values);
        match pairs.find(|(_, value)| value.is_nan()) {
            Some((tiles, _)) => {
                let board = Board::new(shape, tiles).expect("a search has only valid boards");
                Err(PyValueError::new_err(format!(
                    "the heuristic gave NaN for {board}"
                )))
            }
            None => Ok(values),
        }
    }
}

/// Tells the calling thread of the end, also after a panic.
struct EndOnDrop(Sender<Request>);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        let _ = self.0.send(Request::End);
    }
}

/// `OSError` for a file that cannot be opened or written, and `ValueError` for all else.
pub fn exception(error: &anyhow::Error) -> PyErr {
    use io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
    let message = format!("{error:#}");
    let kind = error
        .chain()
        .find_map(|cause| cause.downcast_ref())
        .map(io::Error::kind);
    match kind {
        None | Some(InvalidData | InvalidInput | Other | UnexpectedEof) => {
            PyValueError::new_err(message)
        }
        Some(kind) => io::Error::new(kind, message).into(),
    }
}

impl Observer for Mailbox {
    fn building(&self, table: &str, done: f64) {
        lock(&self.0).building = Some((table.to_owned(), done));
    }

    fn built(&self, table: &str) {
        lock(&self.0).building = None;
        self.note(&format!("built {table}"));
    }

    fn warn(&self, message: &str) {
        lock(&self.0).messages.push((WARNING, message.to_owned()));
    }
}

impl Reporter for Mailbox {
    fn progress(&self, done: u64, total: Option<u64>) {
        lock(&self.0).progress = (done, total);
    }

    fn note(&self, text: &str) {
        lock(&self.0).messages.push((INFO, text.to_owned()));
    }

    fn input_failed(&self, error: &anyhow::Error) {
        lock(&self.0)
            .failure
            .get_or_insert_with(|| exception(error));
    }
}
