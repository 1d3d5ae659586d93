//! Runs an operation without the GIL, while the calling thread does all that needs Python: it
//! notices Ctrl-C, shows the progress, logs the messages and calls the heuristic functions.
//!
//! It does so whenever the operation reports progress. An operation that may be silent for long, or
//! that asks a function, therefore gets a thread of its own.

use std::{
    io, mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};
use tilesolve::{
    Board, CancelToken, Heuristic, Observer, Shape,
    ops::{Reporter, Session, arrow_array::RecordBatch},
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

/// The batches of each table of a result.
pub type Tables = Vec<Vec<RecordBatch>>;
pub type Operation = Box<dyn FnOnce(&Session) -> anyhow::Result<Tables> + Send>;

/// `_call.Listener`, attribute by attribute.
#[derive(FromPyObject)]
pub struct Listener {
    log: Py<PyAny>,
    progress: Option<Py<PyAny>>,
}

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
    /// The first reason to raise an exception.
    failure: Option<PyErr>,
    caller: Option<Arc<Caller>>,
    last_look: Option<Instant>,
}

/// The calling thread, and those that it passes the mail on to.
struct Caller {
    thread: ThreadId,
    listener: Listener,
    cancel: CancelToken,
}

/// One call, before it runs.
pub struct Call {
    sender: Sender<Request>,
    requests: Receiver<Request>,
    functions: Vec<Py<PyAny>>,
    /// Whether the operation reports its progress during all of its long work.
    pub reports_throughout: bool,
    /// Whether an input may be a pipe.
    pub may_block: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Call {
    pub fn new() -> Self {
        let (sender, requests) = mpsc::channel();
        Self {
            sender,
            requests,
            functions: Vec::new(),
            reports_throughout: false,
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

    pub fn run(self, py: Python<'_>, operation: Operation, listener: Listener) -> PyResult<Tables> {
        in_session(py, listener, move |session, mailbox, cancel| {
            let work = move || (operation(&session), session);
            if self.reports_throughout && self.functions.is_empty() {
                return Ok(Some(work()));
            }
            let thread = thread_builder().spawn(self.telling_the_end(work))?;
            Ok(self
                .serve(mailbox, cancel)
                .then(|| thread.join().ok())
                .flatten())
        })
    }

    /// The same for an operation on borrowed arrays, whose thread cannot be left behind.
    pub fn run_borrowing(
        self,
        py: Python<'_>,
        operation: &mut (dyn FnMut(&Session) -> anyhow::Result<()> + Send),
        listener: Listener,
    ) -> PyResult<()> {
        in_session(py, listener, move |session, mailbox, cancel| {
            let work = self.telling_the_end(move || (operation(&session), session));
            thread::scope(|scope| {
                let thread = thread_builder().spawn_scoped(scope, work)?;
                self.serve(mailbox, cancel);
                Ok(thread.join().ok())
            })
        })
    }

    fn telling_the_end<T, F: FnOnce() -> T>(&self, work: F) -> impl FnOnce() -> T + use<T, F> {
        let end = EndOnDrop(self.sender.clone());
        move || {
            let _end = end;
            work()
        }
    }

    /// Serves the operation's thread until it ends or has to be stopped. Returns whether it has ended.
    fn serve(&self, mailbox: &Mailbox, cancel: &CancelToken) -> bool {
        while !cancel.is_cancelled() {
            match self.requests.recv_timeout(TICK) {
                Ok(Request::Estimate {
                    function,
                    shape,
                    tiles,
                    answer,
                }) => match Python::attach(|py| self.estimate(py, function, shape, tiles)) {
                    Ok(values) => _ = answer.send(values),
                    Err(failure) => mailbox.stop(failure, cancel),
                },
                Ok(Request::End) | Err(RecvTimeoutError::Disconnected) => return true,
                Err(RecvTimeoutError::Timeout) => {}
            }
            mailbox.look();
        }
        self.wait_for_the_end()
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

fn thread_builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Lends the idle session to `drive`, without the GIL. That gives `None` if its thread is lost.
fn in_session<T: Send, F>(py: Python<'_>, listener: Listener, drive: F) -> PyResult<T>
where
    F: FnOnce(Session, &Mailbox, &CancelToken) -> io::Result<Option<(anyhow::Result<T>, Session)>>,
    F: Send,
{
    let (session, mailbox) = lock(&IDLE_SESSION).take().unwrap_or_else(|| {
        let mailbox = Arc::new(Mailbox::default());
        (Session::new(mailbox.clone()), mailbox)
    });
    let caller = Arc::new(Caller {
        thread: thread::current().id(),
        listener,
        cancel: session.cancel_token().clone(),
    });
    *lock(&mailbox.0) = Mail {
        caller: Some(caller.clone()),
        last_look: Some(Instant::now()),
        ..Mail::default()
    };
    let ended = py.detach(|| drive(session, &mailbox, &caller.cancel));
    let delivered = mailbox.deliver(py, &caller);
    *lock(&mailbox.0) = Mail::default();
    // A token cannot be reset, so the session of a cancelled call is dropped.
    let result = ended?.map(|(result, session)| {
        if !caller.cancel.is_cancelled() {
            *lock(&IDLE_SESSION) = Some((session, mailbox));
        }
        result
    });
    delivered?;
    let bug = || PyRuntimeError::new_err("a thread failed; this is a bug in tilesolve");
    result.ok_or_else(bug)?.map_err(|error| exception(&error))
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

impl Mailbox {
    /// Passes on the mail, if this is the calling thread and it has not just done so.
    fn look(&self) {
        let mut mail = lock(&self.0);
        let is_due = mail.last_look.is_some_and(|last| last.elapsed() >= TICK);
        let is_ours = |it: &Arc<Caller>| {
            is_due && it.thread == thread::current().id() && !it.cancel.is_cancelled()
        };
        let Some(caller) = mail.caller.clone().filter(is_ours) else {
            return;
        };
        mail.last_look = Some(Instant::now());
        drop(mail);
        if let Err(failure) = Python::attach(|py| self.deliver(py, &caller)) {
            self.stop(failure, &caller.cancel);
        }
    }

    fn stop(&self, failure: PyErr, cancel: &CancelToken) {
        lock(&self.0).failure.get_or_insert(failure);
        cancel.cancel();
    }

    /// Runs Python's signal handlers first, so this is where Ctrl-C is noticed.
    fn deliver(&self, py: Python<'_>, caller: &Caller) -> PyResult<()> {
        py.check_signals()?;
        let mut mail = lock(&self.0);
        let (messages, failure) = (mem::take(&mut mail.messages), mail.failure.take());
        let ((done, total), building) = (mail.progress, mail.building.clone());
        drop(mail);
        for message in messages {
            caller.listener.log.call1(py, message)?;
        }
        if let Some(progress) = caller
            .listener
            .progress
            .as_ref()
            .filter(|_| failure.is_none())
        {
            progress.call1(py, (done, total, building))?;
        }
        failure.map_or(Ok(()), Err)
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
        self.look();
    }

    fn note(&self, text: &str) {
        lock(&self.0).messages.push((INFO, text.to_owned()));
    }

    fn caveat(&self, text: &str) {
        self.warn(text.trim());
    }

    fn doubt(&self, text: &str) {
        self.warn(text);
    }

    fn input_failed(&self, error: &anyhow::Error) {
        lock(&self.0)
            .failure
            .get_or_insert_with(|| exception(error));
    }
}
