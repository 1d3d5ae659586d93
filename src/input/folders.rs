//! The `key=value` folders of a partitioned data set. Each is a column of all the files below it.

use std::path::Path;

use percent_encoding::percent_decode;

use super::{names::GoalWords, options::ReadOptions};

/// What Hive, Spark and pandas write for null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

#[derive(Default)]
pub struct Folders {
    /// The name and the value of each, but for the goal.
    pub columns: Vec<(String, String)>,
    pub goal: Option<String>,
}

impl Folders {
    /// The folders above a file. If `--goal-column` names one, that option is used up.
    pub fn above(path: &Path, options: &mut ReadOptions) -> Self {
        let decoded = |text: &str| percent_decode(text.as_bytes()).decode_utf8_lossy().into();
        let mut columns: Vec<(String, String)> = Vec::new();
        for folder in path.parent().into_iter().flatten() {
            let pair = folder.to_str().and_then(|name| name.split_once('='));
            if let Some((key, value)) = pair.filter(|(key, _)| !key.is_empty()) {
                let (key, value) = (decoded(key), if value == NULL { "" } else { value });
                columns.retain(|(outer, _)| *outer != key);
                columns.push((key, decoded(value)));
            }
        }
        let is_goal = |(key, value): &(String, String)| match &options.goal_column {
            Some(given) => key.eq_ignore_ascii_case(given),
            None => GoalWords::of(options).states_a_goal(key, value.as_bytes()),
        };
        let goal = columns.iter().position(is_goal);
        if goal.is_some() {
            options.goal_column = None;
        }
        Self {
            goal: goal.map(|index| columns.remove(index).1),
            columns,
        }
    }
}
