//! What makes two runs of `solve` the same run.

use std::collections::BTreeMap;

use clap::ValueEnum;

use super::{Solve, options};
use crate::board::{Goal, Move, Notation};

impl Solve {
    /// The flags that shape the rows, where they differ from their defaults. The names and
    /// spellings are part of the run record's format.
    pub(super) fn settings(&self, goal: &Goal) -> BTreeMap<String, String> {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let Self {
            input,
            method,
            limits,
            ..
        } = self;
        let flag = |is_set: bool| is_set.then(String::new);
        let move_order = method.tuning.move_order.filter(|order| *order != Move::ALL);
        let input_format = input
            .input_format
            .and_then(|format| format.to_possible_value());
        let settings = [
            ("algorithm", text(method.algorithm)),
            ("heuristic", text(method.heuristic.as_ref())),
            ("optimal", flag(method.optimal)),
            (
                "weight",
                text(method.tuning.weight.filter(|weight| *weight != 1.0)),
            ),
            ("beam-width", text(method.tuning.beam_width)),
            (
                "move-order",
                move_order.map(|order| order.iter().map(Move::to_string).collect()),
            ),
            ("max-nodes", text(limits.max_nodes)),
            (
                "timeout",
                text(
                    limits
                        .timeout
                        .map(|timeout| format!("{}s", timeout.as_secs_f64())),
                ),
            ),
            ("goal", text(Some(goal).filter(|goal| **goal != Goal::Last))),
            (
                "notation",
                text(Some(self.notation).filter(|notation| *notation != Notation::Blank)),
            ),
            ("unordered", flag(self.unordered)),
            ("size", text(input.size)),
            (
                "input-format",
                text(input_format.as_ref().map(|format| format.get_name())),
            ),
            ("board-column", input.board_column.clone()),
            ("goal-column", input.goal_column.clone()),
            ("delimiter", text(input.delimiter.map(char::from))),
            ("header", flag(input.header)),
            ("no-header", flag(input.no_header)),
        ];
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect()
    }
}

/// This process's own command, with `--resume`, as a shell would take it.
pub(super) fn resume_command() -> String {
    let mut arguments = options::arguments();
    arguments.retain(|argument| argument != "--force" && argument != "--resume");
    arguments.insert(
        arguments
            .iter()
            .position(|argument| argument == "--")
            .unwrap_or(arguments.len()),
        "--resume".into(),
    );
    options::quoted(&arguments)
}
