//! The parallel engine: boards in, typed results out, in order.
//!
//! ```text
//!  calling thread          workers, on a rayon pool
//!  Feed ──Work──> queue ──> Job ──Piece──> order ──> Sink
//! ```
//!
//! A front end supplies the [`Feed`], the [`Job`] and the [`Sink`], and [`run`] does the rest.
//! Inputs are numbered from 0 by their *place* in the output. [`boards`] is the front end for
//! boards in memory, and the smallest example of the three.

mod boards;
mod engine;
mod error;
mod order;
mod outcomes;
mod queue;
mod stages;
mod work;
mod worker;

pub use self::{boards::Batch, error::BatchError};
pub(crate) use self::{
    engine::{Capacity, run},
    outcomes::Outcomes,
    stages::{Feed, Job, Next, Piece, RowBuffer, Sink, Waiting, Window},
    work::{Block, Work},
};
