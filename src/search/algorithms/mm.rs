//! MM (Holte, Felner, Sharon and Sturtevant, 2016): A* from both ends, by the priority max(f, 2g).
//! So neither side expands a board beyond the middle of the cheapest path.
//!
//! The heuristic must never overestimate, towards the goal or towards the start.

use crate::search::{
    Buffers, Spec, Stop, Takes, Task,
    space::{BACKWARDS, FORWARDS, Graph, Id, Queue, TieBreak, Towards, TwoEnded},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "mm",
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
    let mut ends = TwoEnded::new(task, [towards_goal, &towards_start]);
    let ties = task.tie_break();
    let mut open = ends.graphs.each_ref().map(|graph| Open::new(graph, ties));
    let least_price = u64::from(task.tables.metric.least_price());
    loop {
        let least = [FORWARDS, BACKWARDS].map(|side| open[side].least(&ends.graphs[side]));
        let [Some(forwards), Some(backwards)] = least else {
            ends.finish(task);
            return Ok(());
        };
        let side = usize::from(backwards.priority < forwards.priority);
        let best = [&forwards, &backwards][side];
        let across_the_gap = forwards.g + least_price + backwards.g;
        let bound = best
            .priority
            .max(forwards.f)
            .max(backwards.f)
            .max(across_the_gap);
        if ends.is_done(bound, task) {
            return Ok(());
        }
        for child in ends.expand(side, best.id, best.priority, task)? {
            open[side].push(&ends.graphs[side], child);
        }
    }
}

/// One side's open boards, in the three orders that bound a path's cost.
struct Open {
    by_priority: Queue,
    by_f: Queue,
    by_g: Queue,
}

/// The least of each among a side's open boards.
struct Least {
    /// The board with that priority.
    id: Id,
    priority: u64,
    f: u64,
    g: u64,
}

impl Open {
    fn new(graph: &Graph<'_>, ties: TieBreak) -> Self {
        let mut open = Self {
            by_priority: Queue::new(ties),
            by_f: Queue::new(ties),
            by_g: Queue::new(ties),
        };
        open.push(graph, Graph::ROOT);
        open
    }

    fn push(&mut self, graph: &Graph<'_>, id: Id) {
        let node = &graph[id];
        self.by_priority.push(graph, id, node.f().max(2 * node.g));
        self.by_f.push(graph, id, node.f());
        self.by_g.push(graph, id, node.g);
    }

    /// `None` once this side has met every board.
    fn least(&mut self, graph: &Graph<'_>) -> Option<Least> {
        let (id, priority) = self.by_priority.first(graph)?;
        let (_, f) = self.by_f.first(graph)?;
        let (_, g) = self.by_g.first(graph)?;
        Some(Least { id, priority, f, g })
    }
}
