//! A command, run inside another program: boards from its memory, and typed columns back.
//!
//! Nothing is written twice for this. The options become [`arguments`] for the command's own
//! parser, and the command's own code runs on a thread, as a [`Guest`](super::guest::Guest). So a
//! new option or column reaches a caller by itself. The calling thread meanwhile does all that
//! touches the caller ([`serve`]): it hands out the [`input`], asks the [`functions`], and tells of
//! events.

mod arguments;
mod functions;
mod input;
mod lengths;
mod serve;

use std::{ffi::OsString, fmt, ops::ControlFlow, path::PathBuf, sync::Arc};

use self::{
    arguments::{Arguments, Setting},
    functions::Functions,
    input::Input,
};
use super::{CallError, guest::Host};
use crate::{board::Shape, heuristic::Heuristic, output::ResultColumn};

/// One run of `solve`, `verify`, `compare` or `generate` inside this process, with the options,
/// checks and columns of the command line. One more command, `read`, gives a file's own columns.
///
/// It prints nothing and installs no signal handler. Its closures are called on the thread that
/// calls [`Self::run`], and its workers have ended when that returns.
///
/// ```
/// use tilesolve::{Call, Session, Values};
///
/// let tiles: [u8; 18] = [1, 2, 3, 4, 5, 6, 0, 7, 8, 8, 6, 7, 2, 5, 4, 3, 0, 1];
/// let mut columns = Call::new("solve")
///     .array("board", &tiles, &[3, 3])
///     .option("algorithm", ["idastar"])
///     .option("columns", ["moves", "path_length"])
///     .run(&mut Session::new())?;
/// let lengths = columns.remove(1).into_values();
/// assert!(matches!(lengths, Values::Integers(lengths) if lengths == [2, 31]));
/// # Ok::<(), tilesolve::CallError>(())
/// ```
#[must_use]
pub struct Call<'a> {
    arguments: Arguments,
    input: Input<'a>,
    functions: Functions<'a>,
    on_event: OnEvent<'a>,
    /// The first fault in what was given, which [`Self::run`] reports.
    refusal: Option<CallError>,
}

type OnEvent<'a> = Box<dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a>;

/// Keeps tables in memory from one [`Call`] to the next. It has no thread of its own.
///
/// ```
/// use tilesolve::{Call, Session};
///
/// let mut session = Session::new();
/// for board in ["8 6 7/2 5 4/3 0 1", "6 4 7/8 5 0/3 2 1"] {
///     Call::new("solve").column("board", vec![board.into()]).run(&mut session)?;
/// }
/// # Ok::<(), tilesolve::CallError>(())
/// ```
#[derive(Default)]
pub struct Session(Arc<Host>);

/// What a [`Call`] tells its caller while it runs.
///
/// ```
/// use std::ops::ControlFlow;
/// use tilesolve::{Call, Event, Session};
///
/// let call = Call::new("generate").on_event(|event| {
///     if let Event::Progress { done, .. } = event {
///         eprintln!("{done} boards");
///     }
///     ControlFlow::Continue(())
/// });
/// call.run(&mut Session::new())?;
/// # Ok::<(), tilesolve::CallError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Comes about 20 times a second, whether or not anything has changed.
    #[non_exhaustive]
    Progress {
        /// The boards that are finished.
        done: u64,
        /// How many there are, or for a file a guess.
        total: Option<u64>,
        /// The table that is being built, and how much of it (0 to 1) is there.
        building: Option<(&'a str, f64)>,
    },
    /// A line of the command's summary, or a hint.
    Note(&'a str),
    /// What the command would warn of.
    Warning(&'a str),
}

impl Session {
    /// A session with no tables yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'a> Call<'a> {
    /// A call of the command with this name.
    pub fn new(command: &str) -> Self {
        Self {
            arguments: Arguments::new(command),
            input: Input::default(),
            functions: Functions::default(),
            on_event: Box::new(|_| ControlFlow::Continue(())),
            refusal: None,
        }
    }

    /// Gives an option one value or several, as the command line spells them. Its name has no
    /// leading dashes, and `_` may stand for `-`.
    pub fn option(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let values = values.into_iter().map(Into::into).collect();
        self.arguments.set(name, Setting::Values(values));
        self
    }

    /// Turns an option that has no value on, or off.
    pub fn flag(mut self, name: &str, is_on: bool) -> Self {
        self.arguments.set(name, Setting::Flag(is_on));
        self
    }

    /// Reads this file or folder, in place of columns.
    pub fn path(mut self, path: impl Into<PathBuf>) -> Self {
        self.arguments.paths.push(path.into());
        self
    }

    /// Adds a column to the input, with cells as a CSV file would have them. The one called `board`
    /// holds the boards, and `goal` their own goals.
    pub fn column(mut self, name: &str, cells: Vec<String>) -> Self {
        let added = self.input.add_texts(name, cells);
        self.unless_refused(added)
    }

    /// Adds a column of boards, end to end. `sides` are those of one: its rows and columns, or only
    /// its number of cells.
    pub fn array<T: Copy + Into<i128>>(
        mut self,
        name: &str,
        tiles: &'a [T],
        sides: &[usize],
    ) -> Self {
        let added = self.input.add_array(name, tiles, sides);
        self.unless_refused(added)
    }

    /// Adds a built-in heuristic, which the results call `label`. Only `compare` takes several.
    pub fn heuristic(mut self, label: &str, name: &str) -> Self {
        let parsed = name.parse::<Heuristic>();
        let added = parsed.map(|it| self.arguments.heuristics.push(it.labelled(label)));
        self.unless_refused(added.map_err(|error| error.to_string()))
    }

    /// Adds a function as a heuristic. It guides a weighted A* that expands `batch` boards between
    /// two questions, and it proves nothing unless `is_admissible`.
    ///
    /// It is given the tiles of boards of one shape, end to end, from many searches at once. It
    /// returns a number for each board, or `None` to stop the call.
    pub fn function(
        mut self,
        label: &str,
        batch: usize,
        is_admissible: bool,
        estimate: impl FnMut(Shape, &[u16]) -> Option<Vec<f64>> + 'a,
    ) -> Self {
        let guide = self.functions.add(batch, is_admissible, Box::new(estimate));
        let heuristic = guide.map(|guide| Heuristic::of_guide(label, guide));
        let added = heuristic.map(|it| self.arguments.heuristics.push(it));
        self.unless_refused(added)
    }

    /// Tells `listen` of each event. It stops the call by returning `Break`.
    pub fn on_event(mut self, listen: impl FnMut(Event<'_>) -> ControlFlow<()> + 'a) -> Self {
        self.on_event = Box::new(listen);
        self
    }

    fn unless_refused(mut self, result: Result<(), String>) -> Self {
        self.refusal = self.refusal.or(result.err().map(CallError::Refused));
        self
    }

    /// Runs the command, and returns the columns that it would write. A bad board is an `invalid`
    /// row, not an error.
    ///
    /// # Panics
    ///
    /// If a closure panics, the workers are stopped and the panic goes on from here.
    pub fn run(mut self, session: &mut Session) -> Result<Vec<ResultColumn>, CallError> {
        if let Some(refusal) = self.refusal {
            return Err(refusal);
        }
        let command = self.arguments.parse(!self.input.is_empty())?;
        if let Some(result) = lengths::look_up(&self.arguments, &self.input, &mut self.on_event) {
            return result.map(|lengths| vec![lengths]);
        }
        // A token cannot be reset, so a call that was stopped takes its host along.
        let host = std::mem::take(&mut session.0);
        let result = serve::run(self, command, &host);
        if !host.token.is_cancelled() {
            session.0 = host;
        }
        result
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_tuple("Call").field(&self.arguments)).finish_non_exhaustive()
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
