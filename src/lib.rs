//! Solves sliding-tile puzzles, from 2x2 to 128x128.
//!
//! Four types carry the library. A [`Board`] is valid by construction. A [`Solver`] holds the
//! options and the tables, and is shared between threads. A [`Workspace`] is one thread's scratch
//! memory. An [`Outcome`] is the path and what it cost.
//!
//! ```
//! use tilesolve::{Board, Notation, Solver, Workspace};
//!
//! let board: Board = "1 2 3/0 4 6/7 5 8".parse()?;
//! let outcome = Solver::new().solve(&board, &mut Workspace::new())?;
//! let moves = outcome.moves().expect("this board is solvable");
//! assert_eq!(Notation::Blank.format(moves, &board)?, "rdr");
//! # Ok::<(), tilesolve::Error>(())
//! ```
//!
//! A [`Batch`] solves many boards in parallel. The module `ops` runs whole commands, on files or on
//! Arrow tables in memory.
//!
//! The default `cli` feature builds the command-line tool and `ops`. The library alone needs
//! `default-features = false`.

// The command line uses more of the crate than the public names do.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only from those above it, except for the beam's trainer.
mod error;

mod named;

mod observer;

mod system;

mod cancel;

mod board;

mod rank;

mod tables;

mod heuristic;

mod search;

mod solver;

mod batch;

mod generate;

#[cfg(feature = "cli")]
mod analysis;

#[cfg(feature = "cli")]
mod reporter;

#[cfg(feature = "cli")]
mod input;

#[cfg(feature = "cli")]
mod output;

#[cfg(feature = "cli")]
mod journal;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
pub mod ops;

// Public only so that the binary can call it. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
mod manual {}

#[cfg(feature = "cli")]
pub use crate::cli::run_command_line;
// Public only so that the `train` binary can call it.
#[cfg(feature = "train")]
#[doc(hidden)]
pub use crate::search::train_beam_guide;
pub use crate::{
    batch::{Batch, BatchError},
    board::{Board, Cost, Goal, Move, Notation, Shape, Template},
    cancel::CancelToken,
    error::Error,
    generate::Generator,
    heuristic::Heuristic,
    observer::Observer,
    search::{Algorithm, TieBreak},
    solver::{Outcome, Solver, SolverBuilder, Status, Workspace},
};
