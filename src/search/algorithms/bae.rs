//! BAE* (Sadhukhan, 2013), also known as DIBBS (Sewell and Jacobson, 2021): A* from both ends by
//! turns, on b = f + d. Here d is by how much the other side's heuristic underestimates the way
//! that a board has come.
//!
//! The heuristic must be consistent. Then no unknown path costs less than the mean of the two
//! sides' least b.

use crate::{
    heuristic::{Estimator, evaluate},
    search::{
        Buffers, Spec, Stop, Takes, Task,
        space::{BACKWARDS, FORWARDS, Graph, Id, Queue, TieBreak, Towards, TwoEnded},
    },
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "bae",
    takes: &[
        Takes::Heuristic,
        Takes::BackwardHeuristic,
        Takes::Optimal,
        Takes::Cost,
        Takes::TieBreak,
        Takes::Trace,
    ],
    search,
};

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let towards_goal = task.evaluator()?.as_dyn();
    let towards_start = Towards::start(task)?;
    let estimators = [towards_goal, &towards_start];
    let mut ends = TwoEnded::new(task, estimators);
    let ties = task.parameters.tie_break.unwrap_or(TieBreak::Deep);
    let mut open = [Queue::new(ties), Queue::new(ties)];
    for side in [FORWARDS, BACKWARDS] {
        push(
            &mut open[side],
            &ends.graphs[side],
            Graph::ROOT,
            estimators[1 - side],
        );
    }
    let mut side = FORWARDS;
    loop {
        let first = [FORWARDS, BACKWARDS].map(|side| open[side].first(&ends.graphs[side]));
        let [Some(forwards), Some(backwards)] = first else {
            ends.finish(task);
            return Ok(());
        };
        let least_b = [forwards, backwards].map(|(_, b)| b);
        let bound = (least_b[FORWARDS] + least_b[BACKWARDS]).div_ceil(2);
        if ends.is_done(bound, task) {
            return Ok(());
        }
        let (best, b) = [forwards, backwards][side];
        for child in ends.expand(side, best, b, task)? {
            push(
                &mut open[side],
                &ends.graphs[side],
                child,
                estimators[1 - side],
            );
        }
        side = 1 - side;
    }
}

fn push(open: &mut Queue, graph: &Graph<'_>, id: Id, towards_root: &dyn Estimator) {
    let node = &graph[id];
    let d = node.g - u64::from(evaluate(towards_root, graph.tiles(id)));
    open.push(graph, id, node.f() + d);
}
