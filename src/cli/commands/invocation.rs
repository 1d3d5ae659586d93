//! This process's own command line, for a person to run again.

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
    std::env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect()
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
