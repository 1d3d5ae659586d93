//! Depth-first graph search, as courses teach it: a stack, and no board is pushed twice.
//!
//! It uses no heuristic and proves nothing. Its paths have thousands of moves.

use crate::{
    heuristic::Zero,
    search::{Buffers, Spec, Stop, Takes, Task, space::Graph, states::Reopening},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "dfs",
    takes: &[Takes::Cost, Takes::Trace],
    search,
};

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    task.begin_graph_search(0);
    let mut graph = Graph::new(task, &Zero, task.tiles);
    graph.reopening = Reopening::Never;
    let mut stack = vec![Graph::ROOT];
    while let Some(top) = stack.pop() {
        task.note_waiting(graph.waiting());
        if graph.is_goal(top) {
            *task.moves = graph.path(top);
            return Ok(());
        }
        let children = graph.expand(top, graph[top].g, task)?;
        // The first move in move order ends up on top.
        stack.extend(children.into_iter().rev());
    }
    unreachable!("a solvable board has a path")
}
