//! What a command has in place of a terminal, standard input and standard output when it runs
//! inside another program. The `call` module is the other end.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, mpsc::Sender},
};

use crate::{
    cancel::CancelToken,
    input::{GivenRecords, Source},
    observer::Observer,
    output::MemoryOutput,
    solver::Solver,
    system::{Turn, Turns, lock},
    tables::Store,
};

/// What the command's threads need of the calling one.
pub enum Request {
    Records(Sender<GivenRecords>),
    /// Every search is waiting for a guide.
    Estimates(Turn),
    Note(String),
    Warning(String),
    /// The command has ended.
    End,
}

/// What outlasts a call.
#[derive(Default)]
pub struct Host {
    pub token: CancelToken,
    /// The way to the call that is running.
    pub messenger: Arc<Messenger>,
    store: Mutex<Option<(Machine, Arc<Store>)>>,
}

/// All that a store is made from.
#[derive(PartialEq)]
pub struct Machine {
    pub memory: u64,
    pub reserved: u64,
    pub cores: usize,
    pub cache: PathBuf,
}

#[derive(Default)]
pub struct Messenger {
    requests: Mutex<Option<Sender<Request>>>,
    /// The table that is being built, and how much of it is there.
    pub building: Mutex<Option<(String, f64)>>,
}

/// One call.
pub struct Guest {
    pub host: Arc<Host>,
    /// Unless the boards are in files.
    pub input: Option<Source>,
    pub output: Mutex<MemoryOutput>,
    /// How many searches should be under way at once, if they wait for a guide.
    pub guided_searches: Option<u64>,
    /// The boards that are done, and how many there are.
    pub progress: Mutex<(u64, Option<u64>)>,
    /// The first error that did not end the command at once.
    pub failure: Mutex<Option<super::CallError>>,
}

impl Machine {
    pub fn store(&self, observer: Arc<dyn Observer>, token: &CancelToken) -> Arc<Store> {
        Solver::builder()
            .memory(self.memory)
            .reserve(self.reserved)
            .threads(self.cores)
            .cache_dir(&self.cache)
            .observer(observer)
            .cancel_token(token.clone())
            .store()
    }
}

impl Host {
    /// The last call's store, with its tables, if it was made for the same machine.
    pub fn store(&self, machine: Machine) -> Arc<Store> {
        let mut kept = lock(&self.store);
        kept.take_if(|(made_for, _)| *made_for != machine);
        let make = || {
            let store = machine.store(self.messenger.clone(), &self.token);
            (machine, store)
        };
        Arc::clone(&kept.get_or_insert_with(make).1)
    }
}

impl Messenger {
    pub fn connect(&self, requests: Sender<Request>) {
        *lock(&self.requests) = Some(requests);
    }

    /// Gives the request back if the caller has gone.
    fn try_to_send(&self, request: Request) -> Result<(), Request> {
        match &*lock(&self.requests) {
            Some(requests) => requests.send(request).map_err(|unsent| unsent.0),
            None => Err(request),
        }
    }

    pub fn send(&self, request: Request) {
        if let Err(Request::Estimates(turn)) = self.try_to_send(request) {
            // Dropping it would only declare the same standstill again.
            std::mem::forget(turn);
        }
    }

    /// Turns on so many `cores`, whose standstills the caller hears of.
    pub fn turns(self: &Arc<Self>, cores: usize) -> Arc<Turns> {
        let messenger = Arc::clone(self);
        Turns::new(cores, move |turn| messenger.send(Request::Estimates(turn)))
    }
}

impl Observer for Messenger {
    fn building(&self, table: &str, done: f64) {
        *lock(&self.building) = Some((table.to_owned(), done));
    }

    fn built(&self, table: &str) {
        *lock(&self.building) = None;
        self.send(Request::Note(format!("built {table}")));
    }

    fn warn(&self, message: &str) {
        self.send(Request::Warning(message.to_owned()));
    }
}

impl Guest {
    pub fn note_progress(&self, done: u64, total: Option<u64>) {
        let total = match &self.input {
            Some(Source::Given(given)) => Some(given.count),
            _ => total,
        };
        *lock(&self.progress) = (done, total);
    }

    pub fn note_failure(&self, error: &anyhow::Error) {
        lock(&self.failure).get_or_insert_with(|| super::CallError::of(error));
    }

    /// Takes what the command would write to standard output.
    pub fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        let (_, total) = *lock(&self.progress);
        lock(&self.output).write(bytes, total.unwrap_or(0))
    }
}
