//! BAE* (Sadhukhan, 2013), also known as DIBBS (Sewell and Jacobson, 2021): A* from both ends by
//! turns, on b = f + d. Here d is by how much the other side's heuristic underestimates the way
//! that a board has come.
//!
//! The heuristic must be consistent. Then no unknown path costs less than the mean of the two
//! sides' least b.

use crate::{
    heuristic::evaluate,
    search::{
        Buffers, Spec, Stop, Takes, Task,
        space::{BACKWARDS, FORWARDS, Graph, Id, Queue, Towards, TwoEnded},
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
    let ties = task.tie_break();
    let push = |open: &mut [Queue; 2], ends: &TwoEnded<'_>, side: usize, id: Id| {
        let graph = &ends.graphs[side];
        let d = graph[id].g - u64::from(evaluate(estimators[1 - side], graph.tiles(id)));
        open[side].push(graph, id, graph[id].f() + d);
    };
    let mut open = [Queue::new(ties), Queue::new(ties)];
    push(&mut open, &ends, FORWARDS, Graph::ROOT);
    push(&mut open, &ends, BACKWARDS, Graph::ROOT);
    let mut side = FORWARDS;
    loop {
        let first = [FORWARDS, BACKWARDS].map(|side| open[side].first(&ends.graphs[side]));
        let [Some(forwards), Some(backwards)] = first else {
            ends.finish(task);
            return Ok(());
        };
        let bound = (forwards.1 + backwards.1).div_ceil(2);
        if ends.is_done(bound, task) {
            return Ok(());
        }
        let (best, b) = [forwards, backwards][side];
        for child in ends.expand(side, best, b, task)? {
            push(&mut open, &ends, side, child);
        }
        side = 1 - side;
    }
}
