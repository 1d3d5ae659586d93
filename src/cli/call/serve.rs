//! The calling thread's part: it starts the command on a thread, and serves that until it ends.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use super::{Call, Event, OnEvent, arguments::Parsed};
use crate::{
    cli::{
        CallError,
        console::Console,
        guest::{Guest, Host, Messenger, Request},
    },
    input::{Given, Source},
    output::{MemoryOutput, ResultColumn},
    system::lock,
};

/// The time between two [`Event::Progress`].
pub(super) const TICK: Duration = Duration::from_millis(50);
/// Nothing interrupts a read from a silent pipe, so a stop waits no longer than this for one.
const PATIENCE_WITH_A_PIPE: Duration = Duration::from_millis(500);
/// As much as the main thread of the command line has.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn run(
    mut call: Call<'_>,
    command: Parsed,
    host: &Arc<Host>,
) -> Result<Vec<ResultColumn>, CallError> {
    let (sender, requests) = mpsc::channel();
    host.messenger.connect(sender);
    let guest = Arc::new(guest_of(&call, host));
    let console = Arc::new(Console::for_guest(Arc::clone(&guest)));
    let messenger = Arc::clone(&host.messenger);
    let work = move || {
        let ending = catch_unwind(AssertUnwindSafe(|| command.run(&console)));
        messenger.send(Request::End);
        ending
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    let no_thread = |error| CallError::Failed(format!("cannot start a thread: {error}"));
    let thread = thread.map_err(no_thread)?;

    let served = catch_unwind(AssertUnwindSafe(|| serve(&mut call, &guest, &requests)));
    let Ok(Ok(())) = served else {
        if stop(&call, host, &requests) {
            let _ = thread.join();
        }
        let stopped = served.unwrap_or_else(|panic| resume_unwind(panic));
        return stopped.map(|()| Vec::new());
    };
    let bug = |_| CallError::Failed("a thread failed; this is a bug in tilesolve".into());
    let ending = thread.join().flatten().map_err(bug)?;
    if let Err(error) = &ending {
        guest.note_failure(error);
    }
    if let Some(failure) = lock(&guest.failure).take() {
        return Err(failure);
    }
    // The engine reports only while it is at work.
    let (done, total) = *lock(&guest.progress);
    guest.note_progress(total.unwrap_or(done), total);
    tell_progress(&mut call.on_event, &guest)?;
    Ok(lock(&guest.output).take())
}

fn guest_of(call: &Call<'_>, host: &Arc<Host>) -> Guest {
    let has_paths = !call.arguments.paths.is_empty();
    let makes_boards = call.arguments.command == "generate";
    let input = (!has_paths && !makes_boards).then(|| source_of(call, &host.messenger));
    let output = match makes_boards {
        true => MemoryOutput::of_boards(),
        false => MemoryOutput::of_rows(),
    };
    let guest = Guest {
        host: Arc::clone(host),
        input,
        output: Mutex::new(output),
        guided_searches: call.functions.searches(),
        progress: Mutex::default(),
        failure: Mutex::default(),
    };
    guest.note_progress(0, None);
    guest
}

fn source_of(call: &Call<'_>, messenger: &Arc<Messenger>) -> Source {
    let messenger = Arc::clone(messenger);
    let fetch = move || {
        let (reply, records) = mpsc::channel();
        messenger.send(Request::Records(reply));
        records.recv().ok()
    };
    Source::Given(Arc::new(Given {
        names: call.input.names.clone(),
        count: call.input.count() as u64,
        fetch: Box::new(fetch),
    }))
}

/// Returns once the command has ended, or else with the reason to stop it.
fn serve(
    call: &mut Call<'_>,
    guest: &Guest,
    requests: &Receiver<Request>,
) -> Result<(), CallError> {
    let mut next_tick = Instant::now() + TICK;
    loop {
        match requests.recv_timeout(next_tick.saturating_duration_since(Instant::now())) {
            Ok(Request::Records(reply)) => _ = reply.send(call.input.next_records()),
            Ok(Request::Estimates(_turn)) => {
                let mut questions = call.functions.take_questions();
                // Before the searches wake, or one that has no answer would be taken for finished.
                let guard = CancelOnDrop(guest);
                call.functions.answer(&mut questions)?;
                std::mem::forget(guard);
            }
            Ok(Request::Note(text)) => tell(&mut call.on_event, Event::Note(&text))?,
            Ok(Request::Warning(text)) => tell(&mut call.on_event, Event::Warning(&text))?,
            Ok(Request::End) => return Ok(()),
            Err(_) => {}
        }
        if Instant::now() >= next_tick {
            tell_progress(&mut call.on_event, guest)?;
            next_tick = Instant::now() + TICK;
        }
    }
}

struct CancelOnDrop<'a>(&'a Guest);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.host.token.cancel();
    }
}

/// Cancels the command, and refuses its requests. Returns whether it has ended.
fn stop(call: &Call<'_>, host: &Host, requests: &Receiver<Request>) -> bool {
    host.token.cancel();
    let is_a_stream = |path: &std::path::PathBuf| !path.is_file() && !path.is_dir();
    let patience = match call.arguments.paths.iter().any(is_a_stream) {
        true => PATIENCE_WITH_A_PIPE,
        false => Duration::MAX,
    };
    while let Ok(request) = requests.recv_timeout(patience) {
        match request {
            Request::End => return true,
            Request::Estimates(_turn) => drop(call.functions.take_questions()),
            _ => {}
        }
    }
    false
}

fn tell_progress(on_event: &mut OnEvent<'_>, guest: &Guest) -> Result<(), CallError> {
    let (done, total) = *lock(&guest.progress);
    let building = lock(&guest.host.messenger.building).clone();
    let progress = Event::Progress {
        done,
        total,
        building: building.as_ref().map(|(table, done)| (&**table, *done)),
    };
    tell(on_event, progress)
}

pub(super) fn tell(on_event: &mut OnEvent<'_>, event: Event<'_>) -> Result<(), CallError> {
    on_event(event).continue_value().ok_or(CallError::Stopped)
}
