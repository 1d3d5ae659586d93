//! What a heuristic is made ready from.

use std::sync::Arc;

use crate::{
    board::{Frame, Metric, Puzzle},
    tables::Store,
};

pub(crate) struct Context<'a> {
    pub puzzle: &'a Arc<Puzzle>,
    pub metric: &'a Metric,
    pub frame: &'a Frame,
    pub store: &'a Store,
}
