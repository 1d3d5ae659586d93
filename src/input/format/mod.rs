//! The formats of text. To add one, write a file with a `FORMAT` and list it in [`FORMATS`].
//!
//! A format proposes [`Reading`]s of a sample, each with the [`Syntax`](super::layout::Syntax)
//! that yields its records and their fields. Which fields are the board and the goal, and which
//! reading wins, is decided for all formats alike.

mod aligned;
mod arrows;
mod delimited;
mod grid;
mod grids;
pub mod json;
mod label_line;
mod labelled;
pub mod lines;
mod pair_lines;
pub mod pattern;
mod quoted;
mod row;
mod scramble;

use super::detect::{Reading, Sample};

pub struct Format {
    /// The values of `--input-format` under which it is tried.
    pub names: &'static [&'static str],
    /// Whether it is also tried when no format is named.
    pub is_detected: bool,
    pub propose: fn(&Sample<'_>) -> Vec<Reading>,
}

/// Of equally good readings, that of the earlier format is taken.
pub const FORMATS: &[Format] = &[
    json::FORMAT,
    lines::FORMAT,
    arrows::FORMAT,
    delimited::FORMAT,
    aligned::FORMAT,
    pair_lines::FORMAT,
    grids::FORMAT,
    labelled::FORMAT,
    scramble::FORMAT,
];

/// The values of `--input-format`.
pub fn input_formats() -> Vec<&'static str> {
    let names = FORMATS.iter().flat_map(|format| format.names);
    let mut names: Vec<&str> = names.copied().collect();
    names.sort_unstable();
    names.dedup();
    names
}
