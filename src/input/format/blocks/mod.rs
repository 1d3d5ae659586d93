//! Records that take several lines: grids, and boards among labels.
//!
//! ```text
//! Puzzle 1
//! Start:
//! 1 2
//! 0 3
//! Goal: 1 2/3 0
//! Moves: 1
//! ```

mod grid;
mod labels;
mod probe;
mod syntax;
mod units;

pub use self::probe::probe;
