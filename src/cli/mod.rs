//! The command line: flags, signals and the progress bar, around the operations of [`crate::ops`].

mod commands;
mod completions;
mod console;
mod flags;
mod invocation;
mod judge;
mod show;
mod signals;
mod tables;

use std::{env, ffi::OsString, io, process::ExitCode, sync::Arc};

use clap::Parser;

use self::{commands::Cli, console::Console};
#[cfg(fuzzing)]
pub use crate::input::{ReadOptions, read_everything};
use crate::ops::{Completion, Session};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(run_command_line(env::args_os().collect()))
}

/// Is the `tilesolve` command, for a program that carries it. Returns the exit status.
///
/// The first argument is the program's name. Call it once, and last: it takes over the process's
/// signals, and ends the process itself after one of them, `--help` or bad usage. The functions of
/// [`ops`](crate::ops) do none of that.
///
/// ```
/// let arguments = ["tilesolve", "solve", "--board", "1 2/0 3"].map(Into::into);
/// assert_eq!(tilesolve::run_command_line(arguments.into()), 0);
/// ```
pub fn run_command_line(arguments: Vec<OsString>) -> u8 {
    invocation::remember(&arguments);
    let cli = Cli::parse_from(arguments);
    let console = Arc::new(Console::new(cli.quiet));
    let mut session = Session::new(console.clone());
    session.owns_the_process = true;
    signals::watch(Arc::clone(&console), session.cancel_token());
    let result = signals::run_until_stopped(|| cli.command.run(&session, &console));
    console.clear();
    let completion = result.unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>();
        if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return Completion::Answered;
        }
        console.error(&error);
        Completion::Failed
    });
    console.point_to_unfinished_files();
    completion as u8
}
