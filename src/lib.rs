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
//! A [`Batch`] solves many boards in parallel. A `Call` runs a whole command on columns in memory.
//!
//! The default `cli` feature builds the command-line tool and `Call`. The library alone needs
//! `default-features = false`.

// The command line uses more of the crate than the public names do.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only from those above it.
mod error;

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

mod analysis;

#[cfg(feature = "cli")]
mod input;

#[cfg(feature = "cli")]
mod output;

#[cfg(feature = "cli")]
mod run;

// Public only so that the binary can call it. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
mod manual {}

pub use crate::{
    batch::{Batch, BatchError},
    board::{Board, Cost, Goal, Move, Notation, Shape},
    cancel::CancelToken,
    error::Error,
    generate::Generator,
    heuristic::Heuristic,
    observer::Observer,
    search::{Algorithm, TieBreak},
    solver::{Outcome, Solver, SolverBuilder, Status, Workspace},
};
#[cfg(feature = "cli")]
pub use crate::{
    cli::{Call, CallError, Event, Session, run_command_line},
    output::{ResultColumn, Values},
};
