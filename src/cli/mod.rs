//! The command line. It is glue: flags, signals, the bar and reports.

// Each module imports only from those above it.
mod figures;

mod call_error;

mod guest;

mod console;

mod signals;

mod report;

mod commands;

mod call;

use std::{env, ffi::OsString, io, process::ExitCode, sync::Arc};

use clap::Parser;

pub use self::{
    call::{Call, Event, Session},
    call_error::CallError,
};
use self::{
    commands::{Cli, Ending},
    console::Console,
};
#[cfg(fuzzing)]
pub use crate::input::{ReadOptions, read_everything};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(run_command_line(env::args_os().collect()))
}

/// Is the `tilesolve` command, for a program that carries it. Returns the exit status.
///
/// The first argument is the program's name. Call it once, and last: it takes over the process's
/// signals, and ends the process itself after one of them, `--help` or bad usage. A [`Call`] does
/// none of that.
///
/// ```
/// let arguments = ["tilesolve", "solve", "--board", "1 2/0 3"].map(Into::into);
/// assert_eq!(tilesolve::run_command_line(arguments.into()), 0);
/// ```
pub fn run_command_line(arguments: Vec<OsString>) -> u8 {
    commands::remember_arguments(&arguments);
    let cli = Cli::parse_from(arguments);
    let console = Arc::new(Console::new(cli.quiet));
    signals::watch(Arc::clone(&console));
    let result = cli.command.run(&console);
    signals::yield_to_a_stop();
    let ending = result.unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>();
        if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return Ending::Answered;
        }
        console.error(&error);
        Ending::Failed
    });
    console.clear();
    ending as u8
}
