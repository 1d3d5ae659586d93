//! The command line. A board travels one way: `input`, `batch`, the solver, `output`.

// Each module imports only from those above it.
mod figures;

pub(crate) mod console;

pub(crate) mod signals;

mod report;

mod commands;

use std::{io, process::ExitCode, sync::Arc};

use clap::Parser;

use self::{
    commands::{Cli, Ending},
    console::Console,
};
#[cfg(fuzzing)]
pub use crate::read::read_everything;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Arc::new(Console::new(cli.quiet));
    signals::watch(Arc::clone(&console));
    let ending = cli.command.run(&console).unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return Ending::Answered;
        }
        console.error(&error);
        Ending::Failed
    });
    signals::yield_to_a_stop();
    console.clear();
    ExitCode::from(ending as u8)
}
