//! The command line that is running, for a person to run again.

use std::{ffi::OsString, sync::OnceLock};

/// Not the process's own, which under Python begin with the interpreter.
static ARGUMENTS: OnceLock<Vec<String>> = OnceLock::new();

pub fn remember(arguments: &[OsString]) {
    let as_text = |argument: &OsString| argument.to_string_lossy().into_owned();
    ARGUMENTS.get_or_init(|| arguments.iter().map(as_text).collect());
}

/// The same command with `--resume`.
pub fn resume_command() -> String {
    let mut arguments = arguments();
    arguments.retain(|argument| argument != "--force" && argument != "--resume");
    let end_of_flags = arguments.iter().position(|argument| argument == "--");
    arguments.insert(end_of_flags.unwrap_or(arguments.len()), "--resume".into());
    quoted(&arguments)
}

/// The command, without the folder that this machine keeps the program in.
pub fn portable_command() -> String {
    let mut command = vec!["tilesolve".to_owned()];
    command.extend(arguments().into_iter().skip(1));
    quoted(&command)
}

fn arguments() -> Vec<String> {
    ARGUMENTS.get().cloned().unwrap_or_default()
}

/// A command as a shell would take it.
fn quoted(arguments: &[String]) -> String {
    let is_plain = |argument: &str| {
        !argument.is_empty()
            && argument
                .chars()
                .all(|c| c.is_alphanumeric() || "-_=,./:".contains(c))
    };
    let quoted = |argument: &String| match shlex::try_quote(argument) {
        Ok(quoted) if !is_plain(argument) => quoted.into_owned(),
        _ => argument.clone(),
    };
    arguments.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
