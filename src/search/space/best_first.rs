//! Best-first search (Pearl, 1984) under any cost and any tie-break.

use super::{Graph, Queue, TieBreak};
use crate::{
    heuristic::Estimator,
    search::{Stop, Task, Weight},
};

/// What a search takes for best.
#[derive(Clone, Copy)]
pub(in crate::search) enum Order {
    /// The least g + w * h.
    CostAndEstimate(Weight),
    /// The least h.
    Estimate,
}

pub(in crate::search) fn best_first<'a>(
    task: &mut Task<'a>,
    estimator: &'a dyn Estimator,
    order: Order,
    usual_ties: TieBreak,
) -> Result<(), Stop> {
    let mut graph = Graph::new(task, estimator, task.tiles);
    if let Order::Estimate = order {
        graph = graph.without_reopening();
    }
    task.begin_graph_search(graph[Graph::ROOT].h);
    let mut open = Queue::new(task.parameters.tie_break.unwrap_or(usual_ties));
    let mut children = vec![Graph::ROOT];
    loop {
        for child in children {
            let node = &graph[child];
            let rank = match order {
                Order::CostAndEstimate(weight) => node.g + weight.inflate_ticks(node.h.into()),
                Order::Estimate => node.h.into(),
            };
            open.push(&graph, child, rank);
        }
        let (best, rank) = open.first(&graph).expect("a solvable board has a path");
        task.note_waiting(graph.waiting());
        if let Order::CostAndEstimate(weight) = order {
            // Some board of a cheapest path is always open, and none that is open ranks lower.
            task.meter.prove_ticks(weight.deflate_ticks(rank));
        }
        if graph.is_goal(best) {
            *task.moves = graph.path(best);
            return Ok(());
        }
        children = graph.expand(best, rank, task)?;
    }
}
