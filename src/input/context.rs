//! What is known of an input before its records are seen: the options, and what its path says.

use std::path::Path;

use percent_encoding::percent_decode;

use super::{names::GoalWords, options::ReadOptions, source::Source};

#[derive(Clone, Default)]
pub struct InputContext {
    pub name: String,
    pub options: ReadOptions,
    /// The delimiter that the file's extension stands for.
    pub extension: Option<u8>,
    /// The name and the value of each `key=value` folder above the file, but for the goal's. Each
    /// is a column of all the files below it.
    pub folders: Vec<(String, String)>,
    pub folder_goal: Option<String>,
    /// The sheet that the text was made from, and whether some formulas in it have no saved value.
    pub sheet: Option<String>,
    pub has_unsaved_formulas: bool,
    /// What the user should know of the other sheets.
    pub hints: Vec<String>,
}

impl InputContext {
    /// If `--goal-column` names a folder, that option is used up.
    pub fn of(source: &Source, options: &ReadOptions) -> Self {
        let (name, mut options) = (source.name(), options.clone());
        let mut folders = source.regular_file().map(folders_above).unwrap_or_default();
        let is_goal = |(key, value): &(String, String)| match &options.goal_column {
            Some(given) => key.eq_ignore_ascii_case(given),
            None => GoalWords::of(&options).states_a_goal(key, value.as_bytes()),
        };
        let goal = folders.iter().position(is_goal);
        options.goal_column.take_if(|_| goal.is_some());
        Self {
            extension: delimiter_of(&name),
            name,
            options,
            folder_goal: goal.map(|index| folders.remove(index).1),
            folders,
            ..Self::default()
        }
    }
}

/// The extension may stand before one that says the file is compressed.
fn delimiter_of(name: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
    match Path::new(name).extension()?.to_str()? {
        "csv" => Some(b','),
        "tsv" | "tab" => Some(b'\t'),
        _ => None,
    }
}

fn folders_above(file: &Path) -> Vec<(String, String)> {
    /// What Hive, Spark and pandas write for null.
    const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
    let decoded = |text: &str| percent_decode(text.as_bytes()).decode_utf8_lossy().into();
    let mut folders: Vec<(String, String)> = Vec::new();
    for folder in file.parent().into_iter().flatten() {
        let pair = folder.to_str().and_then(|name| name.split_once('='));
        if let Some((key, value)) = pair.filter(|(key, _)| !key.is_empty()) {
            let (key, value) = (decoded(key), if value == NULL { "" } else { value });
            folders.retain(|(outer, _)| *outer != key);
            folders.push((key, decoded(value)));
        }
    }
    folders
}
