//! Boards among labels, which say what each is and give it columns:
//!
//! ```text
//! Puzzle 1
//! Start:
//! 1 2
//! 0 3
//! Goal: 1 2/3 0
//! Moves: 1
//! ```
//!
//! A record is a run of [`units`] that fills no slot twice.

mod survey;
mod syntax;
mod units;

use super::Format;

pub const FORMAT: Format = Format {
    names: &["grids", "lines"],
    is_detected: true,
    propose: survey::propose,
};
