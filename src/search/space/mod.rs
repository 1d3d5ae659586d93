//! The puzzle as a weighted graph, for the searches that follow any cost.
//!
//! A depth-first search walks one [`Cursor`] up and down. One that remembers boards keeps them in
//! a [`Graph`], and orders them in [`Queue`]s. Costs are in the metric's ticks.

mod contour;
mod cursor;
mod graph;
mod queue;
mod two_ended;

pub(super) use self::{
    contour::{Contour, deepen},
    cursor::Cursor,
    graph::{Graph, Id},
    queue::Queue,
    two_ended::{BACKWARDS, FORWARDS, Towards, TwoEnded},
};
pub(super) use super::TieBreak;
