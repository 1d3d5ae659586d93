//! The command line. It is glue: flags, signals, the bar and reports.

// Each module imports only from those above it.
mod figures;

mod console;

mod signals;

mod report;

mod commands;

use std::{io, process::ExitCode, sync::Arc};

use clap::Parser;

use self::{
    commands::{Cli, Ending},
    console::Console,
};
#[cfg(fuzzing)]
pub use crate::read::{ReadOptions, read_everything};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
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
    ExitCode::from(ending as u8)
}
