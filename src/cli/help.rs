//! Keeps `-h` to one screen. `--help` has every flag.

use clap::{Arg, Command};

/// What most people need of each command that has many flags.
const COMMON: [(&str, &[&str]); 6] = [
    (
        "solve",
        &[
            "board",
            "goal",
            "algorithm",
            "heuristic",
            "optimal",
            "output",
        ],
    ),
    (
        "compare",
        &[
            "goal",
            "heuristics",
            "algorithms",
            "max-nodes",
            "output",
            "plot",
            "report",
        ],
    ),
    (
        "verify",
        &[
            "board",
            "goal",
            "moves",
            "moves-column",
            "notation",
            "extract",
            "key",
            "by",
            "output",
        ],
    ),
    (
        "generate",
        &["size", "count", "seed", "goal", "depth", "unique", "output"],
    ),
    (
        "dataset",
        &[
            "size", "depth", "count", "seed", "split", "goal", "exclude", "output", "format",
        ],
    ),
    ("show", &["board", "goal", "moves", "play", "output"]),
];

pub fn shorten(command: Command) -> Command {
    let Some((_, common)) = COMMON.iter().find(|(name, _)| *name == command.get_name()) else {
        return command;
    };
    command.mut_args(|flag: Arg| {
        let is_rare = flag.get_long().is_some_and(|name| !common.contains(&name));
        flag.hide_short_help(is_rare)
    })
}
