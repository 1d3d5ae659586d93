//! The formats of text. Each has a [`Syntax`](super::layout::Syntax), which yields records and
//! their fields, and a probe, which [`probes`](super::detect::probes) runs in its turn.

pub mod answers;
pub mod blocks;
pub mod json;
pub mod lines;
pub mod pattern;
mod quoted;
pub mod scramble;
pub mod table;

/// The values of `--input-format`.
pub fn input_formats() -> Vec<&'static str> {
    vec!["csv", "grids", "json", "lines", "scramble"]
}
