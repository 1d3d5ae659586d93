//! A call's options, spelt as a command line and read by the command's own parser.

use std::{
    any::TypeId,
    ffi::{OsStr, OsString},
    path::PathBuf,
    sync::Arc,
};

use anyhow::Result;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Subcommand};

use crate::{
    cli::{
        CallError,
        commands::{self, Command, Ending, Read},
        console::Console,
    },
    error::Error,
    heuristic::Heuristic,
};

const COMMANDS: [&str; 5] = ["solve", "verify", "compare", "generate", "read"];

/// The options of standard input and output, which a call has replaced.
const NOT_FOR_A_CALL: [&str; 7] = [
    "board",
    "moves",
    "output",
    "format",
    "resume",
    "unordered",
    "help",
];

/// The heuristics that a call adds go into the arguments by their number, after this.
const ADDED_HEURISTIC: &str = "#";

#[derive(Debug)]
pub(super) enum Setting {
    Flag(bool),
    Values(Vec<OsString>),
}

#[derive(Debug)]
pub(super) struct Arguments {
    pub command: String,
    /// By the names that the caller used.
    pub settings: Vec<(String, Setting)>,
    pub paths: Vec<PathBuf>,
    pub heuristics: Vec<Heuristic>,
}

/// A command that is ready to run.
pub(super) struct Parsed {
    action: Action,
    /// What a person would type for it.
    words: Vec<OsString>,
}

enum Action {
    Command(Box<Command>),
    Read(Box<Read>),
}

impl Parsed {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        commands::remember_arguments(&self.words);
        match self.action {
            Action::Command(command) => command.run(console),
            Action::Read(read) => read.run(console),
        }
    }
}

impl Arguments {
    pub fn new(command: &str) -> Self {
        Self {
            command: command.to_owned(),
            settings: Vec::new(),
            paths: Vec::new(),
            heuristics: Vec::new(),
        }
    }

    pub fn set(&mut self, name: &str, setting: Setting) {
        self.settings.push((name.to_owned(), setting));
    }

    pub fn parse(&self, has_columns: bool) -> Result<Parsed, CallError> {
        let name = self.command.as_str();
        if !COMMANDS.contains(&name) {
            let error = Error::unknown("command", name, COMMANDS);
            return Err(CallError::Refused(error.to_string()));
        }
        if has_columns && !self.paths.is_empty() {
            return Err(CallError::Refused("give columns or paths, not both".into()));
        }
        let parser = Command::augment_subcommands(clap::Command::new("tilesolve"));
        let parser = parser.subcommand(Read::command().name("read"));
        let own = parser.find_subcommand(name).expect("it is listed");

        let mut words = vec!["tilesolve".into(), name.into()];
        for (option, setting) in &self.settings {
            spell(own, option, setting, &mut words)?;
        }
        self.spell_heuristics(own, &mut words)?;
        if !self.paths.is_empty() {
            words.push("--".into());
            words.extend(self.paths.iter().map(OsString::from));
        }

        let parser = parser.mut_subcommand(name, |own| own.mut_args(|arg| self.adapt(arg)));
        let matches = parser.try_get_matches_from(&words).map_err(refusal)?;
        let action = match matches.subcommand_matches("read") {
            Some(read) => Read::from_arg_matches(read).map(|it| Action::Read(it.into())),
            None => Command::from_arg_matches(&matches).map(|it| Action::Command(it.into())),
        };
        let action = action.map_err(refusal)?;
        Ok(Parsed { action, words })
    }

    fn spell_heuristics(
        &self,
        command: &clap::Command,
        words: &mut Vec<OsString>,
    ) -> Result<(), CallError> {
        for number in 0..self.heuristics.len() {
            let value = format!("{ADDED_HEURISTIC}{number}").into();
            spell(command, "heuristic", &Setting::Values(vec![value]), words)?;
        }
        // The other heuristics of a comparison are searched with the only algorithm that a function has.
        let has_a_guide = self.heuristics.iter().any(|it| it.guide().is_some());
        let settles_the_search = |word: &OsString| {
            word == "--no-search" || word.as_encoded_bytes().starts_with(b"--algorithm")
        };
        if has_a_guide && self.command == "compare" && !words.iter().any(settles_the_search) {
            words.push("--algorithms=astar".into());
        }
        Ok(())
    }

    /// Teaches an option the heuristics that the call has added.
    fn adapt(&self, arg: Arg) -> Arg {
        let makes = |wanted: TypeId| arg.get_value_parser().type_id() == wanted;
        let added = self.heuristics.clone();
        let added = move |text: &str| {
            let number: usize = text.strip_prefix(ADDED_HEURISTIC)?.parse().ok()?;
            added.get(number).cloned()
        };
        if makes(TypeId::of::<Heuristic>()) {
            arg.value_parser(move |text: &str| added(text).map_or_else(|| text.parse(), Ok))
        } else if makes(TypeId::of::<Vec<Heuristic>>()) {
            arg.value_parser(move |text: &str| match added(text) {
                Some(heuristic) => Ok(vec![heuristic]),
                None => Heuristic::parse_list(text),
            })
        } else {
            arg
        }
    }
}

fn find<'a>(command: &'a clap::Command, long: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        arg.get_long() == Some(long) || arg.get_all_aliases().is_some_and(|it| it.contains(&long))
    })
}

fn spell(
    command: &clap::Command,
    name: &str,
    setting: &Setting,
    words: &mut Vec<OsString>,
) -> Result<(), CallError> {
    let long = name.replace('_', "-");
    let arg = find(command, &long).filter(|_| !NOT_FOR_A_CALL.contains(&&*long));
    let arg = arg.ok_or_else(|| unknown_option(command, name))?;
    let refuse = |why: &str| Err(CallError::Refused(format!("{name} {why}")));
    let with_value =
        |value: &OsStr| [OsStr::new(&format!("--{long}=")), value].join(OsStr::new(""));
    match (setting, arg.get_action()) {
        (Setting::Flag(_), action) if action.takes_values() => return refuse("needs a value"),
        (Setting::Flag(true), _) => words.push(format!("--{long}").into()),
        (Setting::Flag(false), _) => {
            let twin = format!("no-{long}");
            words.extend(find(command, &twin).map(|_| format!("--{twin}").into()));
        }
        (Setting::Values(_), action) if !action.takes_values() => {
            return refuse("is either true or false");
        }
        (Setting::Values(values), _) if values.is_empty() => return refuse("is an empty list"),
        (Setting::Values(values), ArgAction::Append) => {
            words.extend(values.iter().map(|value| with_value(value)));
        }
        (Setting::Values(values), _) => words.push(with_value(&values.join(OsStr::new(",")))),
    }
    Ok(())
}

fn unknown_option(command: &clap::Command, name: &str) -> CallError {
    if NOT_FOR_A_CALL.contains(&name) {
        return CallError::UnknownOption(format!("'{name}' is for the command line only"));
    }
    let known = command.get_arguments().filter_map(Arg::get_long);
    let known = known.filter(|long| !NOT_FOR_A_CALL.contains(long));
    let known: Vec<String> = known.map(|long| long.replace('-', "_")).collect();
    let error = Error::unknown("option", name, known.iter().map(String::as_str));
    CallError::UnknownOption(error.to_string())
}

/// The parser's complaint, without the usage that follows it.
fn refusal(error: clap::Error) -> CallError {
    let text = error.render().to_string();
    let complaint = text.split("\n\n").next().unwrap_or_default();
    let words: Vec<&str> = complaint
        .trim_start_matches("error:")
        .split_whitespace()
        .collect();
    CallError::Refused(words.join(" "))
}
