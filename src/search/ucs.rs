//! Uniform-cost search (Dijkstra, 1959): always the board that was cheapest to reach, and of equals
//! the oldest. It uses no heuristic.

use super::{
    Spec, Takes, Weight,
    space::{Order, TieBreak, best_first},
};
use crate::heuristic::Zero;

pub(super) const SPEC: Spec = Spec {
    name: "ucs",
    takes: &[Takes::Optimal, Takes::Cost, Takes::TieBreak, Takes::Trace],
    search: |task, _| {
        best_first(
            task,
            &Zero,
            Order::CostAndEstimate(Weight::ONE),
            TieBreak::Fifo,
        )
    },
};
